//! The server's certificate: made, kept, renewed or read.

use std::io::Write;
use std::net::IpAddr;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use time::{Duration, OffsetDateTime};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::{ClientHello, ResolvesServerCert};
use tokio_rustls::rustls::sign::CertifiedKey;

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
    fn load(folder: &Path) -> Option<Self> {
        let kept: Self = serde_json::from_slice(&fs::read(folder.join(FILE_NAME)).ok()?).ok()?;
        let names_parse = rcgen::CertificateParams::new(kept.names.clone()).is_ok();
        (kept.format == FORMAT && names_parse && kept.certified().is_ok()).then_some(kept)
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

    fn serves(&self, names: &[String]) -> bool {
        let young = (OffsetDateTime::now_utc() + RENEWAL).unix_timestamp() < self.expires;
        young && names.iter().all(|name| self.names.contains(name))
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
    let chain: Vec<_> = CertificateDer::pem_slice_iter(chain).collect::<Result<_, _>>().map_err(problem)?;
    if chain.is_empty() {
        return Err(problem("the certificate file holds no PEM certificate"));
    }
    let key = PrivateKeyDer::from_pem_slice(key)
        .map_err(|_| problem("the key file holds no unencrypted PEM key"))?;
    CertifiedKey::from_der(chain, key, &provider()).map_err(problem)
}

pub(super) struct Certificates {
    security: Security,
    self_signed: Mutex<Option<SelfSigned>>,
    current: Mutex<Option<Arc<CertifiedKey>>>,
}

impl Certificates {
    pub(super) fn new(security: Security) -> Self {
        let kept = if let Security::Kept(folder) = &security { SelfSigned::load(folder) } else { None };
        let current = kept.as_ref().and_then(|kept| kept.certified().ok()).map(Arc::new);
        Self { security, self_signed: Mutex::new(kept), current: Mutex::new(current) }
    }

    /// Brings the certificate up to date. After an error the old one stays in use.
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
                if slot.as_ref().is_some_and(|old| old.serves(&names)) {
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
    fn a_kept_certificate_changes_only_for_a_new_address_old_age_or_damage() {
        let folder = tempfile::tempdir().unwrap();
        let run = |address: &str| {
            let certificates = Certificates::new(Security::Kept(folder.path().into()));
            certificates.refresh(&[address.parse().unwrap()]).unwrap();
            certificates.fingerprint().unwrap()
        };
        let home = run("192.168.1.2");
        assert_eq!(run("192.168.1.2"), home);
        let both = run("10.0.0.7");
        assert_ne!(both, home);
        assert_eq!(run("192.168.1.2"), both);

        let expires = OffsetDateTime::now_utc().unix_timestamp() + 3600;
        SelfSigned { expires, ..SelfSigned::load(folder.path()).unwrap() }.save(folder.path()).unwrap();
        let renewed = run("10.0.0.7");
        assert_ne!(renewed, both);
        fs::write(folder.path().join(FILE_NAME), "{\"format\": 1, \"na").unwrap();
        assert_ne!(run("10.0.0.7"), renewed);
    }
}
