//! `scores`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;
use wwm_game_screen::Board;

use crate::cli::Options;
use crate::storage::{Home, Scores, write_whole};
use crate::terminal::{note, say, say_json};

const MAX_LINES: usize = 100;

/// Prints the rankings, or writes the recording of the run with a rank.
pub(super) fn run(export: Option<(u32, PathBuf)>, options: &Options) -> Result<()> {
    let mut scores = Scores::open(&Home::find())?;
    if let Some(warning) = scores.take_warning() {
        note(format_args!("warning: {warning}"));
    }
    if let Some((rank, path)) = export {
        let entry = scores.ranking(Board::Runs, rank as usize - 1, 1)?.pop();
        let entry =
            entry.with_context(|| format!("no run has rank {rank}; `full_game scores` lists them"))?;
        write_whole(&path, &scores.recording(entry.recording)?.to_file())?;
        say(path.display());
        return Ok(());
    }
    for (board, name, heading) in
        [(Board::Runs, "runs", "Runs"), (Board::Stages, "stages", "The best of each stage")]
    {
        let entries = scores.ranking(board, 0, MAX_LINES)?;
        if entries.is_empty() && board == Board::Runs {
            note("There are no scores yet. Run the game without a command to play.");
        } else if !entries.is_empty() && !options.json {
            say(heading);
        }
        for (rank, entry) in (1..).zip(entries) {
            let seconds = (f64::from(entry.seconds) * 100.0).round() / 100.0;
            let medal = entry.medal.map(|medal| format!("{medal:?}").to_lowercase());
            if options.json {
                say_json(&json!({
                    "board": name, "rank": rank, "name": entry.name, "score": entry.score,
                    "seconds": seconds, "medal": medal, "title": entry.title, "finished": entry.is_finished,
                }));
            } else {
                let medal = medal.unwrap_or_default();
                let time = if entry.is_finished { format!("{seconds:.2} s") } else { "unfinished".into() };
                say(format_args!(
                    "{rank:4}. {:7}  {time:>10}  {medal:6}  {:16}  {}",
                    entry.score, entry.name, entry.title
                ));
            }
        }
    }
    Ok(())
}
