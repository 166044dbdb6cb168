//! QR codes for links.

use std::fmt;

/// Modules of light margin. The standard asks for four, and scanners need fewer.
const MARGIN: usize = 3;

/// The text does not fit a QR code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} bytes are too many for a QR code")]
pub struct QrError(usize);

/// A square of dark and light modules, its margin included.
///
/// `Display` draws it for a terminal, black on white whatever the theme. The alternate form, `{:#}`, has no
/// colour codes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QrCode {
    size: usize,
    dark: Vec<bool>,
}

impl QrCode {
    /// The code for `text`.
    ///
    /// # Errors
    /// If the text is too long for any QR code.
    pub fn new(text: &str) -> Result<Self, QrError> {
        // A screen does not get dirty, so the least correction will do, and makes the largest modules.
        let code = qrcode::QrCode::with_error_correction_level(text, qrcode::EcLevel::L)
            .map_err(|_| QrError(text.len()))?;
        let size = code.width() + 2 * MARGIN;
        let mut dark = vec![false; size * size];
        for (index, color) in code.to_colors().into_iter().enumerate() {
            let x = index % code.width() + MARGIN;
            let y = index / code.width() + MARGIN;
            dark[y * size + x] = color == qrcode::Color::Dark;
        }
        Ok(Self { size, dark })
    }

    /// Modules along a side.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Row by row from the top: true is dark.
    pub fn modules(&self) -> &[bool] {
        &self.dark
    }

    /// A picture of [`size`](Self::size) pixels on a side, as rows of RGBA bytes from the top. Enlarge it without
    /// smoothing.
    pub fn to_rgba(&self) -> Vec<u8> {
        self.dark.iter().flat_map(|&is_dark| if is_dark { [0, 0, 0, 255] } else { [255; 4] }).collect()
    }
}

impl fmt::Display for QrCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (on, off) = if f.alternate() { ("", "") } else { ("\x1b[38;5;16;48;5;231m", "\x1b[0m") };
        // A character is two modules high.
        for rows in self.dark.chunks(2 * self.size) {
            let half = |index: usize| usize::from(rows.get(index) == Some(&true));
            let line: String =
                (0..self.size).map(|x| [' ', '▀', '▄', '█'][half(x) + 2 * half(x + self.size)]).collect();
            writeln!(f, "{on}{line}{off}")?;
        }
        Ok(())
    }
}
