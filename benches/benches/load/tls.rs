//! A load generator's end of TLS.

use std::path::Path;
use std::sync::Arc;

use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::crypto::aws_lc_rs::default_provider;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

/// Trusts the certificate that is kept in `home`.
pub(crate) fn connector(home: &Path) -> TlsConnector {
    let kept: serde_json::Value =
        serde_json::from_slice(&std::fs::read(home.join("relay-certificate.json")).unwrap()).unwrap();
    let mut roots = RootCertStore::empty();
    roots
        .add(CertificateDer::from_pem_slice(kept["certificate"].as_str().unwrap().as_bytes()).unwrap())
        .unwrap();
    let builder = ClientConfig::builder_with_provider(default_provider().into());
    Arc::new(
        builder
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(roots)
            .with_no_client_auth(),
    )
    .into()
}
