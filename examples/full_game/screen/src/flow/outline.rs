//! The open menu as plain text, for a shell that makes its own: for a small display, or for a screen reader.

use serde::Serialize;
use wwm_game_sim::{MAX_NAME, Mode, seconds};

use super::menu::{Choice, Item, Look};
use super::{Activity, Overlay, PlayPhase, Screen, TALLY_SECONDS};
use crate::ui::{gem_count, medal_key};
use crate::words::{difference, stopwatch};
use crate::{Device, MatchView};

/// What a menu says and offers.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outline {
    /// Its heading.
    pub heading: String,
    /// What it tells, a line each.
    pub lines: Vec<String>,
    /// Its items, row by row. A row may be empty.
    pub rows: Vec<Vec<OutlineItem>>,
    /// The row and column of the focus.
    pub focus: (usize, usize),
}

/// One item of an [`Outline`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OutlineItem {
    /// `button`, `primary`, `selected`, `value` (which steps both ways), `field` or `card`.
    pub kind: &'static str,
    /// What it is called.
    pub label: String,
    /// Its value, its record or its text.
    pub detail: String,
    /// The name of a card's [`Thumbnail`](crate::Thumbnail).
    pub picture: String,
}

impl Screen {
    /// Leaves it to the shell to show the [`notice`](Self::notice), and every menu that has an [`outline`](Self::outline).
    pub fn set_own_menus(&mut self, has_own_menus: bool) {
        self.has_own_menus = has_own_menus;
    }

    /// Whether no drawn menu is open that needs the whole canvas, so that a small display can enlarge the interface.
    pub fn is_compact(&self) -> bool {
        self.has_own_menus && !matches!(self.overlay(), Some(Overlay::Connect(_) | Overlay::Card))
    }

    /// What the player is being told in passing.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_ref().map(|(text, _)| text.as_str())
    }

    /// The open menu; `None` during play, and for those that are pictures.
    pub fn outline(&self) -> Option<Outline> {
        let word = |key| self.words.get(key);
        let title = self.view().map(|view| view.stage().title.clone());
        let (heading, lines) = match (self.overlay(), &self.activity) {
            (Some(Overlay::Connect(_) | Overlay::Card), _) => return None,
            (Some(Overlay::Calibrate(_)), _) => ("calibrate", vec![word("calibrate-hold")]),
            (Some(Overlay::Settings), _) => ("settings", Vec::new()),
            (Some(Overlay::Controls | Overlay::Keys(_) | Overlay::Buttons(_)), _) => ("controls", Vec::new()),
            (Some(Overlay::GiveUp), _) => ("give-up-question", Vec::new()),
            (Some(Overlay::Stages(_)), _) => ("choose-stage", Vec::new()),
            (Some(Overlay::Photo), _) => ("photo", Vec::new()),
            (Some(Overlay::DeadLink), _) => ("dead-link", vec![word("dead-link-note")]),
            (Some(Overlay::Spelling { is_address: true }), _) => ("enter-address", Vec::new()),
            (Some(Overlay::Spelling { .. }), _) => ("your-name-hint", Vec::new()),
            (_, Activity::Title) => ("tagline", Vec::new()),
            (_, Activity::Lobby(lineup)) => (
                "lobby",
                (0..).zip(&lineup.racers).map(|(seat, &racer)| self.racer_name(seat, racer)).collect(),
            ),
            (_, Activity::Choosing { failure, .. }) => {
                ("choose-page", failure.iter().map(|it| it.reason.clone()).collect())
            }
            (_, Activity::Loading { .. }) => ("building", Vec::new()),
            (_, Activity::Playing(_, PlayPhase::Paused)) => ("paused", title.into_iter().collect()),
            (_, Activity::Playing(_, PlayPhase::Portal(_))) => ("portal", vec![word("portal-offer")]),
            (_, Activity::Results(game)) => self.result_lines(&game.view, game.records.seconds),
            (_, Activity::NameEntry { score }) => ("your-name", vec![score.to_string()]),
            (_, Activity::Ranking { entries, .. }) => (
                "ranking",
                entries.iter().filter(|entries| entries.is_empty()).map(|_| word("no-scores")).collect(),
            ),
            (_, Activity::Watching(_)) => ("board-recent", title.into_iter().collect()),
            (_, Activity::Room(room, session)) => {
                return Some(
                    self.outline_with(self.room_heading(room, session), self.room_lines(room, session)),
                );
            }
            (_, Activity::Playing(..)) => return None,
        };
        Some(self.outline_with(word(heading), lines))
    }

    fn outline_with(&self, heading: String, lines: Vec<String>) -> Outline {
        // A page has a real keyboard, and needs no letters to pick from.
        let is_letter = |item: &Item| matches!(item.choice, Choice::Spell(_));
        let rows = self
            .menu()
            .rows
            .into_iter()
            .map(|row| if row.iter().all(is_letter) { Vec::new() } else { row })
            .map(|row| row.into_iter().map(|item| self.outline_item(item)).collect());
        Outline { heading, lines, rows: rows.collect(), focus: self.menus.focus }
    }

    /// Chooses the item at this row and column of the outline or, with a `step`, changes its value.
    pub fn choose(&mut self, at: (usize, usize), step: isize) {
        self.devices.current = Device::Keyboard;
        if self.is_tallying() {
            self.menus.dwell = TALLY_SECONDS;
        }
        match self.menu().get(at).map(|item| &item.choice) {
            Some(&Choice::Change(setting)) if step != 0 => self.change(setting, step, false),
            _ => self.activate(at),
        }
        self.prefer_phone();
    }

    /// Replaces the text in the menu's field.
    pub fn set_text(&mut self, text: &str) {
        let most = if self.takes_address() { usize::MAX } else { MAX_NAME };
        self.menus.text = text.chars().filter(|c| !c.is_control()).take(most).collect();
    }

    fn result_lines(&self, view: &MatchView, best: Option<f32>) -> (&'static str, Vec<String>) {
        let state = view.state();
        let time = |ticks: Option<u32>| {
            ticks.map_or(self.words.get("unfinished"), |ticks| stopwatch(seconds(ticks)))
        };
        let Some(player) = state.players.first().filter(|_| state.mode() != Mode::Race) else {
            let line = |(place, index): (u32, usize)| {
                let player = &state.players[index];
                format!("{place}. {} · {}", self.words.player(player, index), time(player.goal_time))
            };
            return ("standings", (1..).zip(state.standings()).map(line).collect());
        };
        let mut lines = Vec::new();
        if let Some(ticks) = player.goal_time {
            let medal = view.loaded.medal_times().and_then(|times| times.medal_for(ticks));
            lines.push(format!("{} · {}", time(Some(ticks)), self.words.get(medal_key(medal))));
            lines.extend(best.map(|best| seconds(ticks) - best).map(|gain| {
                self.words.with(
                    if gain < 0.0 { "new-best-by" } else { "behind-best" },
                    [("seconds", difference(gain).into())],
                )
            }));
        }
        lines.push(format!(
            "{} · {} {}",
            gem_count(view, &self.words),
            self.words.get("total"),
            player.score
        ));
        (if view.has_winner() { "stage-clear" } else { "game-over" }, lines)
    }

    fn outline_item(&self, Item { label, look, .. }: Item) -> OutlineItem {
        let record = |seconds: Option<f32>, medal| {
            seconds.map_or(String::new(), |seconds| {
                format!("{} · {}", stopwatch(seconds), self.words.get(medal_key(medal)))
            })
        };
        let item = |kind, detail| OutlineItem { kind, label: label.clone(), detail, picture: String::new() };
        match look {
            Look::Plain | Look::Tab(false) | Look::Toggle(false) => item("button", String::new()),
            Look::Primary => item("primary", String::new()),
            Look::Tab(true) | Look::Toggle(true) => item("selected", String::new()),
            Look::Value(text) | Look::Slider(text, _) => item("value", text),
            Look::Key(text) => item("button", text),
            Look::Field => item("field", self.menus.text.clone()),
            Look::Record(records) => item("button", record(records.seconds, records.medal)),
            Look::Card(card) => {
                let detail = record(card.seconds, card.medals.first().copied().flatten());
                OutlineItem { picture: card.picture, ..item("card", detail) }
            }
            Look::Entry(entry, rank) => {
                let time =
                    if entry.is_finished { stopwatch(entry.seconds) } else { self.words.get("unfinished") };
                let label = format!(
                    "{}{} {}",
                    rank.map_or(String::new(), |rank| format!("{rank}. ")),
                    entry.name,
                    entry.title
                );
                OutlineItem { label, ..item("button", format!("{} · {time}", entry.score)) }
            }
        }
    }
}
