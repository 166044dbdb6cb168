//! Files that stand for an address: `.url` on Windows, `.desktop` on Linux and `.webloc` on macOS.

use crate::Error;

const GIVE_ADDRESS: &str = "give the page's address itself";

/// The address in a shortcut, given the file's first bytes and their text. `None` for a file of another kind.
pub(crate) fn address(head: &[u8], text: &str) -> Option<Result<String, Error>> {
    if head.starts_with(b"bplist0") || (text.starts_with('<') && text.contains("<plist")) {
        return Some(of_property_list(head, text));
    }
    // Other sections may name other addresses, such as the icon's.
    let mut lines = text.split(['\r', '\n']).map(str::trim);
    let is_section = |line: &str| {
        ["[InternetShortcut]", "[Desktop Entry]"].iter().any(|name| line.eq_ignore_ascii_case(name))
    };
    if !text.starts_with(['[', '#']) {
        return None;
    }
    lines.find(|line| is_section(line))?;
    let mut entries = lines.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='));
    // KDE writes `URL[$e]`.
    let url = entries.find(|(key, _)| key.trim().trim_end_matches("[$e]").eq_ignore_ascii_case("URL"));
    let url = url.map(|(_, value)| value.trim().trim_matches('"').to_owned());
    Some(url.ok_or(Error::Unsupported { kind: "a shortcut to no web page", cure: GIVE_ADDRESS }))
}

fn of_property_list(head: &[u8], text: &str) -> Result<String, Error> {
    if head.windows(15).any(|word| word == b"WebMainResource") || text.contains("WebResource") {
        let cure = "give the page's address, or export the page from Safari as a PDF";
        return Err(Error::Unsupported { kind: "a Safari web archive", cure });
    }
    // Only strings are read: nested lists can refer to one another, and so be vast in a few bytes.
    #[cfg(feature = "capture")]
    if let Ok(mut entries) = plist::from_bytes::<std::collections::BTreeMap<String, String>>(head)
        && let Some(url) = entries.remove("URL")
    {
        return Ok(url);
    }
    Err(Error::Unsupported { kind: "a macOS shortcut or property list", cure: GIVE_ADDRESS })
}
