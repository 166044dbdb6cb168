//! Standard output and standard error. Text from pages and files can neither move the cursor nor recolour
//! the terminal, and a reader that goes away (as `head` does) causes no panic.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;

use anyhow::{Result, bail};

/// Why a result was first lost.
static FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Prints a line of results. If that fails, the work goes on, and [`check_output`] tells.
pub(crate) fn say(line: impl Display) {
    // A reader that has closed its pipe has all that it wants.
    if let Err(error) = try_say(line)
        && error.kind() != ErrorKind::BrokenPipe
    {
        _ = FAILURE.set(error);
    }
}

/// Prints a line without which the command is of no use.
pub(crate) fn try_say(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", inert(&line.to_string()))
}

/// Fails if a result could not be printed.
pub(crate) fn check_output() -> Result<()> {
    match FAILURE.get() {
        Some(cause) => bail!("cannot write to standard output: {cause}"),
        None => Ok(()),
    }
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
