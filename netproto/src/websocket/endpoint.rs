//! Addresses to connect to.

use std::error::Error;
use std::fmt;
use std::str::FromStr;

use tokio::net::TcpStream;
use tokio_tungstenite::client_async_with_config;
use tokio_tungstenite::tungstenite::http::Uri;

use super::socket::{Io, PATIENCE, Socket, config};

/// Why some text is no [`Endpoint`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not a usable address: {reason}")]
pub struct EndpointError {
    text: String,
    reason: &'static str,
}

/// Where a server is: a `ws`, `wss`, `http` or `https` URL. Without a scheme, `https` is meant.
///
/// A certificate must be one that the system trusts, unless the URL ends in `#sha256=HEX`: then it must be the
/// one with that fingerprint. This is how to reach a relay with a self-signed certificate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    secure: bool,
    authority: String,
    host: String,
    port: u16,
    path: String,
    pin: Option<String>,
}

impl FromStr for Endpoint {
    type Err = EndpointError;

    fn from_str(text: &str) -> Result<Self, EndpointError> {
        let fail = |reason| EndpointError { text: text.to_owned(), reason };
        let (url, fragment) = text.trim().split_once('#').unwrap_or((text.trim(), ""));
        let (scheme, rest) = url.split_once("://").unwrap_or(("https", url));
        let secure = match scheme.to_ascii_lowercase().as_str() {
            "https" | "wss" if cfg!(feature = "tls") => true,
            "https" | "wss" => return Err(fail("this program was built without the `tls` feature")),
            "http" | "ws" => false,
            _ => return Err(fail("it must begin with https://, wss://, http:// or ws://")),
        };
        let uri: Uri = format!("ws://{rest}").parse().map_err(|_| fail("it is not a URL"))?;
        let authority =
            uri.authority().filter(|it| !it.host().is_empty()).ok_or_else(|| fail("it names no host"))?;
        let port = match authority.as_str().strip_prefix(authority.host()) {
            Some("") => {
                if secure {
                    443
                } else {
                    80
                }
            }
            Some(_) => authority.port_u16().ok_or_else(|| fail("a port is a number up to 65535"))?,
            None => return Err(fail("it must not hold a user name")),
        };
        let pin = fragment.strip_prefix("sha256=").map(|hex| hex.replace(':', "").to_ascii_lowercase());
        if pin
            .as_ref()
            .is_some_and(|pin| pin.len() != 64 || !pin.bytes().all(|byte| byte.is_ascii_hexdigit()))
        {
            return Err(fail("a fingerprint has 64 hexadecimal digits"));
        }
        Ok(Self {
            secure,
            authority: authority.to_string(),
            host: authority.host().trim_matches(['[', ']']).to_owned(),
            port,
            path: uri.query().map_or(uri.path().to_owned(), |query| format!("{}?{query}", uri.path())),
            pin,
        })
    }
}

/// As a browser would want it: `https://host:port/path`.
impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}{}", if self.secure { "https" } else { "http" }, self.authority, self.path)
    }
}

impl Endpoint {
    /// The same server and trust, at another path.
    #[must_use]
    pub fn with_path(self, path: &str) -> Self {
        Self { path: format!("/{}", path.trim_start_matches('/')), ..self }
    }

    /// The error is for people.
    pub(crate) async fn dial(&self, max_message: usize) -> Result<Socket, String> {
        let dialed = tokio::time::timeout(PATIENCE / 2, self.open(max_message)).await;
        dialed.unwrap_or_else(|_| Err("no answer".into())).map_err(|cause| {
            let mut text = format!("cannot reach {}: {cause}", self.authority);
            if text.contains("UnknownIssuer") {
                text += " (for a self-signed certificate, end the address with #sha256= and its fingerprint)";
            }
            text
        })
    }

    async fn open(&self, max_message: usize) -> Result<Socket, Box<dyn Error + Send + Sync>> {
        let tcp = TcpStream::connect((self.host.as_str(), self.port)).await?;
        tcp.set_nodelay(true)?;
        let io: Box<dyn Io> = match self.secure {
            #[cfg(feature = "tls")]
            true => Box::new(super::trust::connect(&self.host, self.pin.clone(), tcp).await?),
            _ => Box::new(tcp),
        };
        let url = format!("ws://{}{}", self.authority, self.path);
        Ok(client_async_with_config(url, io, Some(config(max_message))).await?.0)
    }
}
