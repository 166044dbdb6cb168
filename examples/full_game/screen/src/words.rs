//! The game's text, in the player's language.

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource, FluentValue};

/// Each language's tag, its own name for itself, and its messages. The first is the fallback.
pub(crate) const LANGUAGES: [(&str, &str, &str); 4] = [
    ("en", "English", include_str!("../locales/en/screen.ftl")),
    ("ja", "日本語", include_str!("../locales/ja/screen.ftl")),
    ("de", "Deutsch", include_str!("../locales/de/screen.ftl")),
    ("ru", "Русский", include_str!("../locales/ru/screen.ftl")),
];

/// The tag of the game's language that suits a locale such as `de-AT` or `ja_JP.UTF-8`, if it has one.
pub fn language_for(locale: &str) -> Option<&'static str> {
    let primary = locale.split(['-', '_', '.']).next()?;
    LANGUAGES.iter().map(|&(tag, ..)| tag).find(|tag| tag.eq_ignore_ascii_case(primary))
}

pub(crate) struct Words {
    pub tag: &'static str,
    bundle: FluentBundle<FluentResource>,
}

impl Words {
    pub(crate) fn new(locale: &str) -> Self {
        let wanted = language_for(locale);
        let (tag, _, source) =
            *LANGUAGES.iter().find(|&&(tag, ..)| Some(tag) == wanted).unwrap_or(&LANGUAGES[0]);
        let mut bundle = FluentBundle::new(tag.parse().into_iter().collect());
        bundle.set_use_isolating(false); // fonts draw the isolation marks as boxes
        bundle.add_resource_overriding(
            FluentResource::try_new(source.into()).unwrap_or_else(|(partial, _)| partial),
        );
        Self { tag, bundle }
    }

    /// A player's name or, if they have none, their number.
    pub(crate) fn name(&self, name: &str, index: usize) -> String {
        if name.is_empty() { self.with("player", [("number", (index + 1).into())]) } else { name.into() }
    }

    /// A player's name or, if they have none, the number that they entered the match with.
    pub(crate) fn player(&self, player: &wwm_game_sim::Player, index: usize) -> String {
        self.name(&player.name, player.number.checked_sub(1).map_or(index, |own| own as usize))
    }

    /// What is printed on a key.
    pub(crate) fn key_name(&self, key: Option<egui::Key>) -> String {
        let name = key.map_or("", egui::Key::name);
        let side = ["Left", "Right"].into_iter().find_map(|side| Some((name.strip_suffix(side)?, side)));
        match side.filter(|(modifier, _)| ["Shift", "Control", "Alt", "Super"].contains(modifier)) {
            Some((modifier, side)) => {
                let modifier = if modifier == "Control" { "Ctrl" } else { modifier };
                self.with(if side == "Left" { "left-key" } else { "right-key" }, [("key", modifier.into())])
            }
            None if key == Some(egui::Key::Space) => self.get("space-key"),
            None => key.map_or("", egui::Key::symbol_or_name).into(),
        }
    }

    /// A failure in the player's language. Its English `detail` is the more exact, so English has that.
    pub(crate) fn problem(&self, problem: crate::Problem, detail: &str) -> String {
        if self.tag == "en" { detail.into() } else { self.with(problem.key(), [("detail", detail.into())]) }
    }

    pub(crate) fn get(&self, key: &str) -> String {
        self.with(key, [])
    }

    pub(crate) fn with<const N: usize>(&self, key: &str, values: [(&str, FluentValue<'_>); N]) -> String {
        let pattern = self.bundle.get_message(key).and_then(|message| message.value());
        debug_assert!(pattern.is_some(), "no message {key} in {}", self.tag);
        let values = FluentArgs::from_iter(values);
        pattern.map_or(key.into(), |pattern| {
            self.bundle.format_pattern(pattern, Some(&values), &mut Vec::new()).into()
        })
    }
}

impl std::fmt::Debug for Words {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Words").field(&self.tag).finish()
    }
}

/// Such as `4:07`.
pub(crate) fn clock(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// Such as `0:48.25`.
pub(crate) fn stopwatch(seconds: f32) -> String {
    let hundredths = (seconds * 100.0).round() as u32;
    format!("{}.{:02}", clock(hundredths / 100), hundredths % 100)
}

/// Such as `+0.42` or `−1.30`.
pub(crate) fn difference(seconds: f32) -> String {
    format!("{}{:.2}", if seconds < 0.0 { '−' } else { '+' }, seconds.abs())
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    /// Each message's variables.
    fn messages(source: &str) -> BTreeMap<&str, BTreeSet<&str>> {
        let variables = |text| -> BTreeSet<&str> {
            str::split(text, '$').skip(1).filter_map(|rest| rest.split([' ', '}']).next()).collect()
        };
        source
            .lines()
            .filter_map(|line| line.split_once(" = "))
            .map(|(key, text)| (key, variables(text)))
            .collect()
    }

    #[test]
    fn every_language_has_every_message_with_the_same_variables() {
        let english = messages(LANGUAGES[0].2);
        assert!(english.len() > 100);
        for (tag, _, source) in LANGUAGES {
            assert!(FluentResource::try_new(source.into()).is_ok(), "{tag} has a syntax error");
            assert_eq!(messages(source), english, "{tag}");
        }
    }

    #[test]
    fn locales_of_every_system_are_understood() {
        let tags = ["de-AT", "ja_JP.UTF-8", "RU", "C", "fr"].map(language_for);
        assert_eq!(tags, [Some("de"), Some("ja"), Some("ru"), None, None]);
    }
}
