//! What each place offers, as rows of items. Every device works every screen because all go through these.

use wwm_game_sim::{Mode, Phase, Stance};

use super::options::Setting;
use super::{Place, Screen};
use crate::settings::Binding;
use crate::{Board, Device, PageChoice, RecordingId, RoomKind};

pub(crate) const RANKING_LINES: usize = 7;
const LETTERS: [&str; 4] = ["1234567890", "abcdefghij", "klmnopqrst", "uvwxyz.-/_"];

/// What choosing an item does.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Choice {
    Play,
    Race,
    /// A guest's way to play.
    Enter(RoomKind),
    Connect,
    /// Opens the letters, for an address that the room is to capture.
    Capture,
    Quit,
    Back,
    Descend(Place),
    /// Goes on with whatever device chose this.
    Proceed,
    SwitchAddress,
    Recalibrate,
    Tutorial,
    Open(PageChoice),
    /// The place's text field.
    Field,
    Submit,
    Spell(char),
    Erase,
    Resume,
    GiveUp,
    FollowPortal(usize),
    NextStage,
    Rematch,
    AnotherPage,
    Finish,
    Board(Board),
    Turn(isize),
    Watch(RecordingId),
    Change(Setting),
    Rebind(Binding),
    Stance(Stance),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Look {
    Plain,
    /// Stands out, and has the focus at first.
    Primary,
    /// One of several, which may be the current one.
    Tab(bool),
    /// Left and right change this value.
    Value(String),
    /// The same, with a bar that is this full.
    Slider(String, f32),
    /// A key's name.
    Key(String),
    /// The label is its hint.
    Field,
    /// The bundled page with this index.
    Cover(usize),
    /// The line of the ranking with this index.
    Entry(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub label: String,
    pub look: Look,
    pub choice: Choice,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Menu {
    pub rows: Vec<Vec<Item>>,
}

impl Menu {
    pub(crate) fn get(&self, (row, column): (usize, usize)) -> Option<&Item> {
        self.rows.get(row)?.get(column)
    }

    pub(super) fn find(&self, is_wanted: impl Fn(&Item) -> bool) -> Option<(usize, usize)> {
        self.rows.iter().enumerate().find_map(|(row, items)| Some((row, items.iter().position(&is_wanted)?)))
    }

    pub(super) fn first_focus(&self) -> (usize, usize) {
        self.find(|item| matches!(item.look, Look::Primary | Look::Tab(true))).unwrap_or((0, 0))
    }
}

impl Screen {
    pub(crate) fn menu(&self) -> Menu {
        let plain = |key, choice| self.item(key, Look::Plain, choice);
        let primary = |key, choice| self.item(key, Look::Primary, choice);
        let back = || plain("back", Choice::Back);
        let column = |items: Vec<Item>| items.into_iter().map(|item| vec![item]).collect();
        let other_address = self.invitation.iter().flatten().filter(|invitation| invitation.has_alternatives);
        let other_address = other_address.map(|_| plain("other-address", Choice::SwitchAddress));
        let mut rows: Vec<Vec<Item>> = match self.place {
            Place::Opening | Place::Play | Place::Resuming => Vec::new(),
            Place::Title if self.is_guest => column(vec![
                primary("join-race", Choice::Enter(RoomKind::Shared)),
                plain("play-alone", Choice::Enter(RoomKind::Own)),
                plain("settings", Choice::Descend(Place::Settings)),
            ]),
            Place::Title => column(vec![
                primary("play", Choice::Play),
                plain("race", Choice::Race),
                plain("ranking", Choice::Board(Board::Runs)),
                plain("settings", Choice::Descend(Place::Settings)),
                plain("quit", Choice::Quit),
            ]),
            Place::Connect => {
                let key =
                    if matches!(self.device, Device::Gamepad(_)) { "use-gamepad" } else { "use-keyboard" };
                vec![vec![primary(key, Choice::Proceed)], other_address.chain([back()]).collect()]
            }
            Place::Calibrate
                if self.controllers.get(&self.device).is_some_and(|own| own.has_failed_calibration) =>
            {
                column(vec![
                    primary("use-touch-or-keyboard", Choice::Proceed),
                    plain("try-again", Choice::Recalibrate),
                ])
            }
            Place::Calibrate => vec![vec![plain("skip", Choice::Proceed)]],
            Place::Lobby => vec![
                vec![
                    primary("choose-page", Choice::Proceed),
                    plain("rename", Choice::Descend(Place::Spelling)),
                ],
                other_address.chain([back()]).collect(),
            ],
            Place::Room => self.room_rows(),
            Place::Result if self.online.is_some() => vec![vec![primary("continue", Choice::Back)]],
            Place::Choose => self.chooser(),
            Place::Building => vec![vec![plain("cancel", Choice::Back)]],
            Place::Paused => {
                let recentre = self.phones().next().map(|_| plain("recentre", Choice::Recalibrate));
                let is_tutorial = self.run.as_ref().is_some_and(|run| run.lesson.is_some());
                let leave = plain(if is_tutorial { "skip-tutorial" } else { "give-up" }, Choice::GiveUp);
                let items = [primary("resume", Choice::Resume)].into_iter().chain(recentre);
                column(items.chain([plain("settings", Choice::Descend(Place::Settings)), leave]).collect())
            }
            Place::Portal(index) => vec![vec![
                plain("portal-go", Choice::FollowPortal(index)),
                primary("portal-stay", Choice::Resume),
            ]],
            Place::Result => vec![self.ways_on()],
            Place::NameEntry => vec![
                vec![self.item("name-hint", Look::Field, Choice::Field)],
                vec![plain("save", Choice::Submit)],
            ],
            Place::Ranking => self.ranking_rows(),
            Place::Watch => vec![vec![back()]],
            Place::Settings => {
                let last = vec![plain("keys", Choice::Descend(Place::Keys)), back()];
                Setting::ALL.iter().map(|&setting| vec![self.setting_item(setting)]).chain([last]).collect()
            }
            Place::Keys => {
                let key = |&(binding, _, key): &(Binding, _, &str)| {
                    let name = if self.rebinding == Some(binding) {
                        self.words.get("press-a-key")
                    } else {
                        self.settings.keys.name(binding).into()
                    };
                    self.item(key, Look::Key(name), Choice::Rebind(binding))
                };
                column(Binding::ALL.iter().map(key).chain([back()]).collect())
            }
            Place::Spelling => {
                let letter = |c: char| Item { label: c.into(), look: Look::Plain, choice: Choice::Spell(c) };
                let field = vec![Item { label: String::new(), look: Look::Field, choice: Choice::Field }];
                let last = vec![plain("erase", Choice::Erase), plain("done", Choice::Submit), back()];
                [field]
                    .into_iter()
                    .chain(LETTERS.map(|row| row.chars().map(letter).collect()))
                    .chain([last])
                    .collect()
            }
        };
        rows.retain(|row| !row.is_empty());
        Menu { rows }
    }

    pub(super) fn item(&self, key: &str, look: Look, choice: Choice) -> Item {
        Item { label: self.words.get(key), look, choice }
    }

    fn chooser(&self) -> Vec<Vec<Item>> {
        let covers = self.catalog.covers.iter().enumerate().map(|(index, cover)| {
            self.item(
                &format!("page-{}", cover.name),
                Look::Cover(index),
                Choice::Open(PageChoice::Bundled(cover.name.clone())),
            )
        });
        let recent = self.settings.recent.iter().take(3).map(|page| Item {
            label: page.trim_start_matches("https://").into(),
            look: Look::Plain,
            choice: Choice::Open(PageChoice::Typed(page.clone())),
        });
        let hint = if self.catalog.can_capture { "address-hint" } else { "file-hint" };
        let is_under_way = self.run.as_ref().is_some_and(|run| run.can_go_on && self.mode == Mode::Solo);
        let mut last = Vec::new();
        if !is_under_way && self.mode != Mode::Race {
            let is_practice = self.mode == Mode::Practice;
            last.push(self.item(
                if is_practice { "mode-practice" } else { "mode-solo" },
                Look::Plain,
                Choice::Change(Setting::Mode),
            ));
            last.push(self.item("tutorial", Look::Plain, Choice::Tutorial));
        }
        last.push(self.item(if is_under_way { "finish" } else { "back" }, Look::Plain, Choice::Back));
        vec![covers.collect(), vec![self.item(hint, Look::Field, Choice::Field)], recent.collect(), last]
    }

    fn ways_on(&self) -> Vec<Item> {
        let (Some(run), Some(game)) = (&self.run, &self.game) else { return Vec::new() };
        let is_game_over =
            self.mode == Mode::Solo && game.state.players.iter().all(|own| own.phase() == Phase::Out);
        let mut ways = Vec::new();
        if self.mode == Mode::Race {
            ways.push(("rematch", Choice::Rematch));
        }
        if run.lesson.is_some() {
            ways.push(("choose-page", Choice::Finish));
        } else {
            if !is_game_over {
                let has_next = run.index + 1 < run.count;
                ways.push(if has_next {
                    ("next-stage", Choice::NextStage)
                } else {
                    ("another-page", Choice::AnotherPage)
                });
            }
            ways.push(("finish", Choice::Finish));
        }
        let look = |index| if index == 0 { Look::Primary } else { Look::Plain };
        ways.into_iter()
            .enumerate()
            .map(|(index, (key, choice))| self.item(key, look(index), choice))
            .collect()
    }

    fn ranking_rows(&self) -> Vec<Vec<Item>> {
        let (board, entries) = (self.ranking.board, self.ranking.entries.as_deref().unwrap_or_default());
        let tab = |(key, own): (&str, Board)| {
            let is_current = own == board || own == Board::Stages && matches!(board, Board::Stage(_));
            self.item(key, Look::Tab(is_current), Choice::Board(own))
        };
        let tabs =
            [("board-runs", Board::Runs), ("board-stages", Board::Stages), ("board-recent", Board::Recent)];
        let lines = entries.iter().take(RANKING_LINES).enumerate().map(|(index, entry)| {
            let choice = if board == Board::Stages {
                Choice::Board(Board::Stage(entry.stage))
            } else {
                Choice::Watch(entry.recording)
            };
            vec![Item { label: String::new(), look: Look::Entry(index), choice }]
        });
        let earlier = (self.ranking.skip > 0).then(|| self.item("previous", Look::Plain, Choice::Turn(-1)));
        let later = (entries.len() > RANKING_LINES).then(|| self.item("more", Look::Plain, Choice::Turn(1)));
        let last =
            earlier.into_iter().chain(later).chain([self.item("back", Look::Plain, Choice::Back)]).collect();
        [tabs.map(tab).into()].into_iter().chain(lines).chain([last]).collect()
    }
}
