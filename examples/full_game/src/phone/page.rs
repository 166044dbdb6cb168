//! The phone page, embedded.

use std::collections::BTreeMap;

use wwm_netproto::relay::Site;

macro_rules! files {
    ($($name:literal),*) => { [$((concat!("/", $name), include_str!(concat!("../../phone/", $name)))),*] };
}

pub(super) const FILES: [(&str, &str); 11] = files![
    "index.html",
    "icon.svg",
    "page.css",
    "controls.css",
    "board.js",
    "buttons.js",
    "dom.js",
    "frame.js",
    "main.js",
    "steering.js",
    "words.js"
];

/// The phone page, with all that it loads. A host may add its own files and sockets.
pub fn site() -> Site {
    let constants = super::message::constants().to_javascript().expect("the constants have valid names");
    let locales = serde_json::to_string(&locales()).expect("strings serialise");
    FILES
        .iter()
        .fold(Site::new(), |site, (path, source)| site.with_file(path, *source))
        .with_file("/sensor.js", wwm_tilt_input::SENSOR_JS)
        .with_file("/constants.js", constants)
        .with_file("/locales.js", format!("export default {locales};\n"))
}

/// The words by language and key.
pub(super) fn locales() -> BTreeMap<&'static str, BTreeMap<&'static str, &'static str>> {
    let parse = |source: &'static str| {
        let messages =
            source.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('='));
        messages.map(|(key, value)| (key.trim(), value.trim())).collect()
    };
    wwm_game_screen::PHONE_WORDS.iter().map(|(language, source)| (*language, parse(source))).collect()
}
