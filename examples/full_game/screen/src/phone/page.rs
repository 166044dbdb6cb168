//! The phone page, embedded.

use std::collections::BTreeMap;

macro_rules! files {
    ($($name:literal),*) => { [$((concat!("/", $name), include_str!(concat!("../../phone/", $name)))),*] };
}

pub(super) const FILES: [(&str, &str); 12] = files![
    "index.html",
    "icon.svg",
    "page.css",
    "controls.css",
    "board.js",
    "buttons.js",
    "dom.js",
    "entry.js",
    "frame.js",
    "main.js",
    "steering.js",
    "words.js"
];

/// Each language's tag and its `phone.ftl`.
const WORDS: [(&str, &str); 4] = [
    ("en", include_str!("../../locales/en/phone.ftl")),
    ("ja", include_str!("../../locales/ja/phone.ftl")),
    ("de", include_str!("../../locales/de/phone.ftl")),
    ("ru", include_str!("../../locales/ru/phone.ftl")),
];

/// The page that makes a phone a controller: each file's path and text, for the site of a `wwm-netproto` relay.
pub fn phone_page() -> impl Iterator<Item = (&'static str, String)> {
    let constants = super::message::constants().to_javascript().expect("the constants have valid names");
    let locales = serde_json::to_string(&locales()).expect("strings serialise");
    let fixed = FILES.into_iter().chain([("/sensor.js", wwm_tilt_input::SENSOR_JS)]);
    let generated = [("/constants.js", constants), ("/locales.js", format!("export default {locales};\n"))];
    fixed.map(|(path, source)| (path, source.into())).chain(generated)
}

/// The words by language and key.
pub(super) fn locales() -> BTreeMap<&'static str, BTreeMap<&'static str, &'static str>> {
    let parse = |source: &'static str| {
        let messages =
            source.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('='));
        messages.map(|(key, value)| (key.trim(), value.trim())).collect()
    };
    WORDS.iter().map(|(language, source)| (*language, parse(source))).collect()
}
