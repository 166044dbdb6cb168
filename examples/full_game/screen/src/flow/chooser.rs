//! The menu of pages: the tour, the daily stage and the player's own pages.

use wwm_maze_core::rules::Medal;

use super::menu::{Choice, Item, Look};
use super::options::Setting;
use super::run::{Party, Run};
use super::{Overlay, Screen};
use crate::ranking::Records;
use crate::tour::TourPage;
use crate::{Daily, KeptPage, PageChoice, Score, TOUR};

pub(crate) const CARDS_IN_ROW: usize = 6;

/// What the shell has told of the player's past.
#[derive(Debug, Default)]
pub(crate) struct History {
    pub scores: Vec<Score>,
    pub pages: Vec<KeptPage>,
    pub today: Option<Daily>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shelf {
    #[default]
    Tour,
    Own,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Card {
    /// The name of its thumbnail.
    pub picture: String,
    pub stars: Option<u32>,
    /// One for each stage.
    pub medals: Vec<Option<Medal>>,
    /// The sum of the best times, once every stage has one.
    pub seconds: Option<f32>,
}

impl Card {
    fn new(picture: &str, records: &[Records]) -> Self {
        let seconds = records.iter().map(|stage| stage.seconds).sum::<Option<f32>>();
        Self {
            picture: picture.into(),
            stars: None,
            medals: records.iter().map(|stage| stage.medal).collect(),
            seconds: seconds.filter(|_| !records.is_empty()),
        }
    }
}

impl History {
    /// The records of the stage that was finished last among those that `is_it` picks: another version of the builder
    /// may have made another of the same page.
    fn latest(&self, is_it: impl Fn(&Score) -> bool) -> Records {
        let latest = self.scores.iter().rfind(|score| score.is_ranked && score.is_finished && is_it(score));
        latest.map(|score| Records::of(&self.scores, score.stage)).unwrap_or_default()
    }
}

impl Screen {
    /// For each stage of a bundled page, at the chosen difficulty.
    fn tour_records(&self, name: &str) -> Vec<Records> {
        let page = TOUR.iter().find(|page| page.name == name);
        let records = |index| {
            self.history.latest(|score| {
                TourPage::at(&score.url) == page
                    && (score.index as usize, score.difficulty) == (index, self.settings.difficulty)
            })
        };
        (0..page.map_or(0, |page| page.stages)).map(records).collect()
    }

    fn tour_cards(&self) -> Vec<Item> {
        let card = |(index, thumbnail): (usize, &crate::Thumbnail)| {
            let name = &thumbnail.name;
            let records = self.tour_records(name);
            let choice = match records[..] {
                [first, _, ..] if first.seconds.is_some() => Choice::Overlay(Overlay::Stages(index)),
                _ => Choice::Open(PageChoice::Bundled(name.clone())),
            };
            let stars = TOUR.iter().find(|page| page.name == name).map(|page| page.stars);
            self.item(
                &format!("page-{name}"),
                Look::Card(Card { stars, ..Card::new(name, &records) }),
                choice,
            )
        };
        self.catalog.thumbnails.iter().enumerate().map(card).collect()
    }

    /// The stages that have been reached of the bundled page with this index.
    pub(super) fn stage_items(&self, page: usize) -> Vec<Item> {
        let Some(thumbnail) = self.catalog.thumbnails.get(page) else { return Vec::new() };
        let records = self.tour_records(&thumbnail.name);
        let reached = records.iter().rposition(|stage| stage.seconds.is_some()).map_or(1, |last| last + 2);
        let item = |(index, stage): (usize, &Records)| Item {
            label: self
                .words
                .with("stage-of", [("number", (index + 1).into()), ("count", records.len().into())]),
            look: Look::Record(*stage),
            choice: Choice::OpenStage(thumbnail.name.clone(), index),
        };
        records.iter().take(reached).enumerate().map(item).collect()
    }

    /// The cards of the player's own pages, and under each a button that takes it afresh.
    fn own_rows(&self) -> Vec<Vec<Item>> {
        let kept = self.history.pages.iter().map(|page| {
            let records: Vec<_> =
                page.stages.iter().map(|&stage| Records::of(&self.history.scores, stage)).collect();
            let choices = [PageChoice::Kept(page.id), PageChoice::Afresh(page.id)];
            (page.title.clone(), Card::new(&page.thumbnail.name, &records), choices)
        });
        // Earlier versions, and shells that keep no pages, remember only what was typed.
        let is_kept = |text: &&String| self.history.pages.iter().any(|page| page.source == **text);
        let typed = self.settings.recent.iter().filter(|text| !is_kept(text)).map(|text| {
            let name = text.trim_end_matches('/').rsplit(['/', '\\']).next().unwrap_or(text);
            (name.into(), Card::default(), [0, 1].map(|_| PageChoice::Typed(text.clone())))
        });
        let (cards, buttons) = kept
            .chain(typed)
            .take(CARDS_IN_ROW)
            .map(|(label, card, [open, afresh])| {
                let card = Item { label, look: Look::Card(card), choice: Choice::Open(open) };
                (card, self.item("afresh", Look::Plain, Choice::Open(afresh)))
            })
            .unzip();
        // A file that a dialog has handed over cannot be opened again.
        if self.capabilities.pick_files { vec![cards] } else { vec![cards, buttons] }
    }

    pub(super) fn chooser_rows(&self, run: &Run) -> Vec<Vec<Item>> {
        let tab = |key, shelf| self.item(key, Look::Tab(self.menus.shelf == shelf), Choice::Shelf(shelf));
        let mut rows = vec![vec![tab("tour", Shelf::Tour), tab("my-pages", Shelf::Own)]];
        if let Some(daily) = self.history.today {
            let url = daily.url();
            let records = self.history.latest(|score| score.url == url);
            rows[0].push(self.item("daily", Look::Record(records), Choice::Open(PageChoice::Daily(daily))));
        }
        match self.menus.shelf {
            Shelf::Tour => rows.extend(self.tour_cards().chunks(CARDS_IN_ROW).map(<[Item]>::to_vec)),
            Shelf::Own => rows.extend(self.own_rows()),
        }
        let hint = if self.catalog.can_capture { "address-hint" } else { "file-hint" };
        rows.push(vec![match self.capabilities.pick_files {
            true => self.item("pick-file", Look::Plain, Choice::PickFile),
            false => self.item(hint, Look::Field, Choice::Field),
        }]);

        let plain = |key: &str, choice| self.item(key, Look::Plain, choice);
        let difficulty = format!("difficulty-is-{}", self.settings.difficulty.name());
        let mut last = vec![plain(&difficulty, Choice::Change(Setting::Difficulty))];
        if run.carried.is_none() && !matches!(run.party, Party::Race(_)) {
            let key = if run.party == Party::Practice { "mode-practice" } else { "mode-solo" };
            last.extend([plain(key, Choice::Change(Setting::Mode)), plain("tutorial", Choice::Tutorial)]);
        }
        last.push(plain(if run.carried.is_some() { "finish" } else { "back" }, Choice::Back));
        rows.push(last);
        rows
    }

    /// The bundled page that follows the one on the screen.
    pub(super) fn next_tour_page(&self) -> Option<PageChoice> {
        let page = TourPage::at(&self.view()?.stage().url)?;
        let mut later = self.catalog.thumbnails.iter().skip_while(|thumbnail| thumbnail.name != page.name);
        later.nth(1).map(|thumbnail| PageChoice::Bundled(thumbnail.name.clone()))
    }
}
