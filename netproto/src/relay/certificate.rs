//! The server's certificate: made, kept, renewed or read.

use std::io::Write;
use std::net::IpAddr;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use time::{Duration, OffsetDateTime};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::{ClientHello, ResolvesServerCert};
use tokio_rustls::rustls::sign::CertifiedKey;
use tokio_rustls::rustls::{Error as TlsError, ServerConfig};

use super::{RelayError, Security, lock, random_text};
use crate::websocket::{fingerprint, provider};

const FILE_NAME: &str = "relay-certificate.json";
const FORMAT: u32 = 1;
/// Apple refuses certificates that last much over a year.
const VALIDITY: Duration = Duration::days(365);
const RENEWAL: Duration = Duration::days(14);
/// Earlier addresses stay in a renewed certificate, so that going back to a known network brings no new warning.
const REMEMBERED_NAMES: usize = 16;

#[derive(Clone, Serialize, Deserialize)]
struct SelfSigned {
    format: u32,
    names: Vec<String>,
    /// Seconds since 1970.
    expires: i64,
    certificate: String,
    key: String,
}

impl SelfSigned {
    fn generate(names: Vec<String>) -> Result<Self, rcgen::Error> {
        let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
        let mut params = rcgen::CertificateParams::new(names.clone())?;
        params.distinguished_name = rcgen::DistinguishedName::new();
        params.distinguished_name.push(rcgen::DnType::CommonName, "wwm relay");
        params.key_usages = vec![rcgen::KeyUsagePurpose::DigitalSignature];
        params.extended_key_usages = vec![rcgen::ExtendedKeyUsagePurpose::ServerAuth];
        // A day early, for phones whose clocks are behind.
        params.not_before = OffsetDateTime::now_utc() - Duration::DAY;
        params.not_after = params.not_before + VALIDITY;
        let certificate = params.self_signed(&key)?.pem();
        let expires = params.not_after.unix_timestamp();
        Ok(Self { format: FORMAT, names, expires, certificate, key: key.serialize_pem() })
    }

    /// A missing or damaged file is replaced: that costs the player one more warning, and nothing else.
    /// One of a newer format is an error, so that it stays as it is.
    fn load(folder: &Path) -> Result<Option<Self>, RelayError> {
        #[derive(Deserialize)]
        struct Versioned {
            format: f64,
        }
        let path = folder.join(FILE_NAME);
        let Ok(bytes) = fs::read(&path) else { return Ok(None) };
        if let Ok(Versioned { format }) = serde_json::from_slice(&bytes)
            && format > FORMAT.into()
        {
            let path = path.display();
            return Err(problem(format!(
                "{path} has format {format}, which is newer than this program; update it"
            )));
        }
        let is_usable = |kept: &Self| {
            let names_parse = rcgen::CertificateParams::new(kept.names.clone()).is_ok();
            kept.format == FORMAT && names_parse && kept.certified().is_ok()
        };
        Ok(serde_json::from_slice(&bytes).ok().filter(is_usable))
    }

    fn save(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let draft = folder.join(format!("{FILE_NAME}.{}", random_text(8)));
        let mut options = fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let written =
            options.write(true).create_new(true).open(&draft)?.write_all(&serde_json::to_vec(self)?);
        written
            .and_then(|()| fs::rename(&draft, folder.join(FILE_NAME)))
            .inspect_err(|_| drop(fs::remove_file(&draft)))
    }

    /// Only the address that phones are given counts. A new certificate for every VPN or container that comes up
    /// would bring their warning back, and break the links that pin the old one.
    fn serves(&self, best: Option<&IpAddr>) -> bool {
        let young = (OffsetDateTime::now_utc() + RENEWAL).unix_timestamp() < self.expires;
        young && best.is_none_or(|best| best.is_loopback() || self.names.contains(&best.to_string()))
    }

    fn certified(&self) -> Result<CertifiedKey, RelayError> {
        certified(self.certificate.as_bytes(), self.key.as_bytes())
    }
}

fn problem(cause: impl std::fmt::Display) -> RelayError {
    RelayError::Certificate(cause.to_string())
}

fn certified(chain: &[u8], key: &[u8]) -> Result<CertifiedKey, RelayError> {
    // Windows editors put a byte order mark first.
    let [chain, key] = [chain, key].map(|pem| pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem));
    // The parser's own messages quote the file as a list of numbers.
    let chain = CertificateDer::pem_slice_iter(chain).collect::<Result<Vec<_>, _>>();
    let chain =
        chain.map_err(|_| problem("the certificate file is damaged or cut short; save it again as PEM"))?;
    if chain.is_empty() {
        return Err(problem("the certificate file holds no PEM certificate"));
    }
    let key = PrivateKeyDer::from_pem_slice(key)
        .map_err(|_| problem("the key file holds no unencrypted PEM key"))?;
    CertifiedKey::from_der(chain, key, &provider()).map_err(|error| match error {
        TlsError::InconsistentKeys(_) => {
            problem("the key does not belong to the first certificate in its file")
        }
        TlsError::InvalidCertificate(_) => problem("the certificate file holds no valid X.509 certificate"),
        other => problem(other),
    })
}

pub(super) struct Certificates {
    security: Security,
    self_signed: Mutex<Option<SelfSigned>>,
    current: Mutex<Option<Arc<CertifiedKey>>>,
}

impl Certificates {
    pub(super) fn new(security: Security) -> Result<Self, RelayError> {
        let kept = if let Security::Kept(folder) = &security { SelfSigned::load(folder)? } else { None };
        let current = kept.as_ref().and_then(|kept| kept.certified().ok()).map(Arc::new);
        Ok(Self { security, self_signed: Mutex::new(kept), current: Mutex::new(current) })
    }

    /// Brings the certificate up to date for `addresses`, which come best first. After an error the old one stays in use.
    pub(super) fn refresh(&self, addresses: &[IpAddr]) -> Result<(), RelayError> {
        let key = match &self.security {
            Security::Plain => return Ok(()),
            Security::Supplied { certificate, key } => {
                let read = |path: &Path| {
                    fs::read(path)
                        .map_err(|error| problem(format!("cannot read {}: {error}", path.display())))
                };
                certified(&read(certificate)?, &read(key)?)?
            }
            Security::Temporary | Security::Kept(_) => {
                let mut names: Vec<_> = addresses.iter().map(IpAddr::to_string).collect();
                names.push("localhost".into());
                let mut slot = lock(&self.self_signed);
                if slot.as_ref().is_some_and(|old| old.serves(addresses.first())) {
                    return Ok(());
                }
                let mut earlier = slot.as_ref().map(|old| old.names.clone()).unwrap_or_default();
                earlier.retain(|name| !names.contains(name));
                names.extend(earlier.into_iter().take(REMEMBERED_NAMES));
                let new = slot.insert(SelfSigned::generate(names).map_err(problem)?);
                if let Security::Kept(folder) = &self.security
                    && let Err(error) = new.save(folder)
                {
                    tracing::warn!(
                        "cannot keep the certificate in {}, so phones will warn again: {error}",
                        folder.display()
                    );
                }
                new.certified()?
            }
        };
        *lock(&self.current) = Some(Arc::new(key));
        Ok(())
    }

    /// `None` for plain HTTP.
    pub(super) fn acceptor(self: &Arc<Self>) -> Result<Option<TlsAcceptor>, RelayError> {
        let builder = ServerConfig::builder_with_provider(provider()).with_safe_default_protocol_versions();
        let config = builder.map_err(problem)?.with_no_client_auth().with_cert_resolver(self.clone());
        Ok((self.security != Security::Plain).then(|| Arc::new(config).into()))
    }

    pub(super) fn fingerprint(&self) -> Option<String> {
        Some(fingerprint(lock(&self.current).as_ref()?.cert.first()?))
    }
}

impl ResolvesServerCert for Certificates {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        lock(&self.current).clone()
    }
}

/// Leaves out the private key.
impl std::fmt::Debug for Certificates {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.security.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kept_certificate_changes_only_for_a_new_best_address_old_age_or_damage() {
        let folder = tempfile::tempdir().unwrap();
        let run = |addresses: &str| {
            let certificates = Certificates::new(Security::Kept(folder.path().into())).unwrap();
            let addresses: Vec<_> = addresses.split(' ').map(|address| address.parse().unwrap()).collect();
            certificates.refresh(&addresses).unwrap();
            certificates.fingerprint().unwrap()
        };
        let home = run("192.168.1.2");
        assert_eq!(run("192.168.1.2 172.17.0.1"), home);
        assert_eq!(run("127.0.0.1"), home);
        let both = run("10.0.0.7");
        assert_ne!(both, home);
        assert_eq!(run("192.168.1.2"), both);

        let expires = OffsetDateTime::now_utc().unix_timestamp() + 3600;
        SelfSigned { expires, ..SelfSigned::load(folder.path()).unwrap().unwrap() }
            .save(folder.path())
            .unwrap();
        let renewed = run("10.0.0.7");
        assert_ne!(renewed, both);
        fs::write(folder.path().join(FILE_NAME), "{\"format\": 1, \"na").unwrap();
        assert_ne!(run("10.0.0.7"), renewed);
    }
}
