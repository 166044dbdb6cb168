//! The phone page's translations, which live beside the screen's.

/// Each language's code and its `phone.ftl`.
pub const PHONE_WORDS: [(&str, &str); 4] = [
    ("en", include_str!("../locales/en/phone.ftl")),
    ("ja", include_str!("../locales/ja/phone.ftl")),
    ("de", include_str!("../locales/de/phone.ftl")),
    ("ru", include_str!("../locales/ru/phone.ftl")),
];
