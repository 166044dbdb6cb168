//! Addresses to connect to.

use std::error::Error;
use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

use tokio::net::TcpStream;
use tokio_tungstenite::client_async_with_config;
use tokio_util::io::InspectReader;
use url::{Host, ParseError, Position, Url};

use super::socket::{IO_TIMEOUT, Io, Socket, config};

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
    /// `http` or `https`, without a fragment.
    url: Url,
    pin: Option<String>,
}

impl FromStr for Endpoint {
    type Err = EndpointError;

    fn from_str(text: &str) -> Result<Self, EndpointError> {
        let fail = |reason| EndpointError { text: text.to_owned(), reason };
        let trimmed = text.trim();
        // The parser would drop these in silence.
        if trimmed.contains(char::is_control) {
            return Err(fail("it is not a URL"));
        }
        let parsed = if trimmed.contains("://") {
            Url::parse(trimmed)
        } else {
            Url::parse(&format!("https://{trimmed}"))
        };
        let mut url = parsed.map_err(|error| match error {
            ParseError::InvalidPort => fail("a port is a number up to 65535"),
            _ => fail("it is not a URL"),
        })?;
        let scheme = match url.scheme() {
            "https" | "wss" if cfg!(feature = "tls") => "https",
            "https" | "wss" => return Err(fail("this program was built without the `tls` feature")),
            "http" | "ws" => "http",
            _ => return Err(fail("it must begin with https://, wss://, http:// or ws://")),
        };
        url.set_scheme(scheme).map_err(|()| fail("it is not a URL"))?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(fail("it must not hold a user name"));
        }
        let pin = url.fragment().and_then(|fragment| fragment.strip_prefix("sha256="));
        let pin = pin.map(|hex| hex.replace(':', "").to_ascii_lowercase());
        if pin
            .as_ref()
            .is_some_and(|pin| pin.len() != 64 || !pin.bytes().all(|byte| byte.is_ascii_hexdigit()))
        {
            return Err(fail("a fingerprint has 64 hexadecimal digits"));
        }
        url.set_fragment(None);
        Ok(Self { url, pin })
    }
}

/// As a browser would want it: `https://host:port/path`.
impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.url.fmt(f)
    }
}

impl Endpoint {
    /// The same server and trust, at another path.
    #[must_use]
    pub fn with_path(mut self, path: &str) -> Self {
        let (path, query) = path.split_once('?').map_or((path, None), |(path, query)| (path, Some(query)));
        self.url.set_path(path.trim_start_matches('/'));
        self.url.set_query(query);
        self
    }

    /// The socket and the address that answered, or an error for people. `on_read` is called whenever bytes arrive.
    pub(crate) async fn dial(
        &self,
        max_message: usize,
        on_read: impl Fn() + Send + Unpin + 'static,
    ) -> Result<(Socket, SocketAddr), String> {
        let dialed = tokio::time::timeout(IO_TIMEOUT / 2, self.open(max_message, on_read)).await;
        dialed.unwrap_or_else(|_| Err("no answer".into())).map_err(|cause| {
            let mut text = format!("cannot reach {}: {cause}", self.url.authority());
            if text.contains("UnknownIssuer") {
                text += " (for a self-signed certificate, end the address with #sha256= and its fingerprint)";
            }
            text
        })
    }

    async fn open(
        &self,
        max_message: usize,
        on_read: impl Fn() + Send + Unpin + 'static,
    ) -> Result<(Socket, SocketAddr), Box<dyn Error + Send + Sync>> {
        let host = match self.url.host().ok_or("the address names no host")? {
            Host::Ipv6(address) => address.to_string(),
            other => other.to_string(),
        };
        let port = self.url.port_or_known_default().ok_or("the address names no port")?;
        let tcp = TcpStream::connect((host.as_str(), port)).await?;
        tcp.set_nodelay(true)?;
        let server = tcp.peer_addr()?;
        let tcp = InspectReader::new(tcp, move |_: &[u8]| on_read());
        let io: Box<dyn Io> = match self.url.scheme() {
            #[cfg(feature = "tls")]
            "https" => Box::new(super::trust::connect(&host, self.pin.clone(), tcp).await?),
            _ => Box::new(tcp),
        };
        let url = format!("ws://{}", &self.url[Position::BeforeHost..]);
        Ok((client_async_with_config(url, io, Some(config(max_message))).await?.0, server))
    }
}
