use std::path::Path;

use crate::phone::{message, page};

#[test]
fn every_language_has_every_word() {
    let locales = page::locales();
    for (language, words) in &locales {
        assert!(words.keys().eq(locales["en"].keys()), "{language} has other keys than English");
        assert!(
            words.values().all(|text| !text.is_empty() && !text.contains('{')),
            "{language} is not plain"
        );
    }
    let source = page::FILES.map(|(_, source)| source).concat();
    for opening in ["data-word=\"", "data-label=\"", "word(\""] {
        for key in source.split(opening).skip(1).filter_map(|rest| rest.split('"').next()) {
            assert!(locales["en"].contains_key(key), "the page uses {key}, which has no translation");
        }
    }
}

/// The game serves what it generates. The file is for the type checker.
#[test]
fn the_copy_of_the_constants_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("phone/constants.js");
    if std::env::var_os("WWM_UPDATE").is_some() {
        message::constants().write(&path).unwrap();
    }
    let copy = std::fs::read_to_string(path).unwrap().replace('\r', "");
    assert_eq!(copy, message::constants().to_javascript().unwrap(), "run this test with WWM_UPDATE=1");
}
