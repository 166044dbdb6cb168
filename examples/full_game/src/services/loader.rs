//! Makes pages and recordings into levels, on other threads.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use wwm_game_screen::{Catalog, Cover, Event, Level, PageChoice, Progress};
use wwm_game_sim::Recording;
use wwm_maze_core::capture::{Cancel, find_browser};

use super::Mailbox;
use crate::pages::{BUNDLED, Book, Bundled, Material, Opener, Watcher};
use crate::storage::Home;

/// The page that the autopilot plays behind the title.
const BACKDROP: &str = "shop";
/// A recording's stages are unpacked only as the earlier ones have been watched, since each takes up to 35 MB.
const LEVELS_AT_ONCE: usize = 3;

/// Belongs to one load, and is void once that is cancelled. So a late answer cannot pass for the next load's.
#[derive(Clone, Debug, Default)]
pub(super) struct Ticket(Cancel);

impl Ticket {
    pub(super) fn is_valid(&self) -> bool {
        !self.0.is_cancelled()
    }
}

struct Errand {
    ticket: Ticket,
    mailbox: Mailbox,
}

impl Errand {
    fn post(&self, event: Event) {
        self.mailbox.post_for(Some(self.ticket.clone()), event);
    }
}

impl Watcher for Errand {
    fn progress(&self, progress: Progress) {
        self.post(Event::Progress(progress));
    }

    fn warn(&self, warning: String) {
        self.mailbox.warn(warning);
    }
}

pub(super) struct Loader {
    home: Home,
    seed: Option<u64>,
    mailbox: Mailbox,
    ticket: Ticket,
}

impl Loader {
    /// Begins with what the menus show.
    pub(super) fn start(home: &Home, seed: Option<u64>, mailbox: &Mailbox) -> Self {
        let theirs = mailbox.clone();
        std::thread::spawn(move || {
            furnish_menus(&theirs).unwrap_or_else(|error| theirs.warn(format!("{error:#}")))
        });
        Self { home: home.clone(), seed, mailbox: mailbox.clone(), ticket: Ticket::default() }
    }

    pub(super) fn cancel(&mut self) {
        std::mem::take(&mut self.ticket).0.cancel();
    }

    pub(super) fn load(&mut self, page: PageChoice) {
        let (home, seed) = (self.home.clone(), self.seed);
        self.send_on(move |errand| {
            let opener = Opener::new(&errand.ticket.0).cached_in(&home);
            let material = match &page {
                PageChoice::Bundled(name) => Material::Page(
                    Bundled::named(name.as_ref()).context("there is no such bundled page")?.page()?,
                ),
                PageChoice::File(path) => opener.open(path.as_os_str(), errand)?,
                PageChoice::Typed(text) => opener.open(&as_typed(text), errand)?,
                PageChoice::Linked(address) => opener.open_public(address, errand)?,
                other => anyhow::bail!("cannot open {other:?}"),
            };
            errand.progress(Progress::Building);
            let book = Book::new(material, seed)?;
            errand.progress(Progress::Testing);
            for index in (0..book.len()).take_while(|_| errand.ticket.is_valid()) {
                errand.post(Event::Level { level: Arc::new(book.proven_level(index)?), count: book.len() });
            }
            Ok(())
        });
    }

    pub(super) fn unpack(&mut self, parcel: wwm_game_sim::StageTransfer) {
        self.send_on(move |errand| {
            let level = Level::of_parcel(&parcel).context("the host's stage")?;
            errand.post(Event::Level { level: Arc::new(level), count: 1 });
            Ok(())
        });
    }

    pub(super) fn load_recording(&mut self, read: impl FnOnce() -> Result<Recording> + Send + 'static) {
        self.send_on(move |errand| {
            let mut sent = Vec::new();
            for take in read()?.takes.into_iter().take_while(|_| errand.ticket.is_valid()) {
                let level = Arc::new(Level::of_take(&take)?);
                sent.push(Arc::downgrade(&level));
                errand.post(Event::Take(level, Box::new(take)));
                while errand.ticket.is_valid() && sent.len() >= LEVELS_AT_ONCE {
                    std::thread::sleep(Duration::from_millis(100));
                    sent.retain(|level| level.strong_count() > 0);
                }
            }
            Ok(())
        });
    }

    fn send_on(&mut self, work: impl FnOnce(&Errand) -> Result<()> + Send + 'static) {
        self.cancel();
        let errand = Errand { ticket: self.ticket.clone(), mailbox: self.mailbox.clone() };
        std::thread::spawn(move || {
            if let Some(error) = work(&errand).err().filter(|_| errand.ticket.is_valid()) {
                crate::terminal::note(format_args!("error: {error:#}"));
                errand.post(Event::Failed(format!("{error:#}")));
            }
        });
    }
}

fn furnish_menus(mailbox: &Mailbox) -> Result<()> {
    let backdrop = Bundled::named(BACKDROP.as_ref()).context("the backdrop is not bundled")?.page()?;
    mailbox.post(Event::Backdrop(Arc::new(Book::new(Material::Page(backdrop), None)?.proven_level(0)?)));

    let mut catalog = Catalog::default();
    catalog.can_capture = find_browser().is_some();
    for bundled in &BUNDLED {
        catalog.covers.push(Cover::new(bundled.name, bundled.page()?.picture()));
    }
    mailbox.post(Event::Catalog(catalog));
    Ok(())
}

/// What a shell would have made of it: without the quotes of "Copy as path", and with `~` as the home folder.
fn as_typed(text: &str) -> OsString {
    let unquoted = ['"', '\'']
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(text);
    let in_home = unquoted.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    in_home.map_or(unquoted.into(), Into::into)
}

#[cfg(test)]
mod tests {
    #[test]
    fn pasted_paths_lose_their_quotes() {
        assert_eq!(super::as_typed(r#""C:\My pages\a.png""#), r"C:\My pages\a.png");
        assert_eq!(super::as_typed("example.org/~/it's"), "example.org/~/it's");
    }
}
