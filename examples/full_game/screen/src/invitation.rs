//! How a phone joins.

use qrcode::{Color, EcLevel, QrCode};

/// The address, code and QR code by which a phone joins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Invitation {
    /// Whether this computer has other addresses to try.
    pub has_alternatives: bool,
    /// To type into the phone's browser.
    pub(crate) address: String,
    /// Six digits, to type after that.
    pub(crate) code: String,
    /// Rows without a margin; true is dark.
    pub(crate) qr: Vec<Vec<bool>>,
}

impl Invitation {
    /// For a relay's `link`, such as `https://192.168.1.20:8443/#CODE-KEY`, and its six digits.
    pub fn new(link: &str, code: &str) -> Self {
        let address = link.split('#').next().unwrap_or(link).trim_start_matches("https://");
        // A screen does not get dirty, so the least correction will do, and makes the largest modules.
        let qr = QrCode::with_error_correction_level(link, EcLevel::L).map(|qr| {
            let is_dark: Vec<_> = qr.to_colors().into_iter().map(|module| module == Color::Dark).collect();
            is_dark.chunks(qr.width()).map(<[bool]>::to_vec).collect()
        });
        Self {
            has_alternatives: false,
            address: address.trim_end_matches('/').into(),
            code: code.into(),
            qr: qr.unwrap_or_default(),
        }
    }
}
