//! Standard output and standard error. Text from pages and files can neither move the cursor nor recolour
//! the terminal, and a reader that goes away (as `head` does) causes no panic.

use std::fmt::Display;
use std::io::Write;

/// Prints a line of results.
pub(crate) fn say(line: impl Display) {
    let _ = writeln!(std::io::stdout(), "{}", inert(&line.to_string()));
}

/// Prints a line of progress, a warning or an error.
pub(crate) fn note(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", inert(&line.to_string()));
}

/// Prints one JSON object on a line.
pub(crate) fn say_json(value: &impl serde::Serialize) {
    if let Ok(line) = serde_json::to_string(value) {
        say(line);
    }
}

fn inert(text: &str) -> String {
    let is_active =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_active, " ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn escape_sequences_and_overrides_are_disarmed() {
        assert_eq!(super::inert("a\x1b[2J\u{9b}b\r\n\u{202e}é"), "a [2J b   é");
    }
}
