//! What each menu offers, as rows of items. Every device works every menu because all go through these.

use wwm_game_sim::{Role, Session};

use super::activity::Game;
use super::options::Setting;
use super::run::{Party, Run};
use super::{Activity, Overlay, PlayPhase, Room, Screen};
use crate::settings::Binding;
use crate::{Board, Capabilities, Device, Entry, PageChoice, RecordingId, RoomKind};

pub(crate) const RANKING_LINES: usize = 7;
const RENAME: Choice = Choice::Overlay(Overlay::Spelling { is_address: false });
const LETTERS: [&str; 4] = ["1234567890", "abcdefghij", "klmnopqrst", "uvwxyz.-/_"];

/// What choosing an item does.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Choice {
    /// Plays here or in this room, after offering to connect a phone.
    Play(Option<RoomKind>),
    /// Goes on from that offer with whatever device chose this.
    Proceed(Option<RoomKind>),
    Race,
    Quit,
    Back,
    Overlay(Overlay),
    SwitchAddress,
    Recalibrate,
    Tutorial,
    ChoosePage,
    Open(PageChoice),
    /// The menu's text field.
    Field,
    Submit,
    Spell(char),
    Erase,
    Resume,
    FollowPortal(usize),
    NextStage,
    Rematch,
    /// Leaves the match and its run, or goes back to its room.
    Finish,
    /// Shows a ranking from the line with this index on.
    Ranking(Board, usize),
    Watch(RecordingId),
    Change(Setting),
    Rebind(Binding),
    Role(Role),
    StartAlone,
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
    Thumbnail(usize),
    /// A line of a ranking, and its rank if the board has ranks.
    Entry(Entry, Option<usize>),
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
        let mut rows =
            self.overlay().map_or_else(|| self.activity_rows(), |overlay| self.overlay_rows(overlay));
        rows.retain(|row| !row.is_empty());
        Menu { rows }
    }

    pub(super) fn item(&self, key: &str, look: Look, choice: Choice) -> Item {
        Item { label: self.words.get(key), look, choice }
    }

    fn plain(&self, key: &str, choice: Choice) -> Item {
        self.item(key, Look::Plain, choice)
    }

    /// Buttons for those `offers` that apply. The first stands out.
    fn buttons<const N: usize>(&self, offers: [(bool, &str, Choice); N]) -> Vec<Item> {
        let offered = offers.into_iter().filter(|(applies, ..)| *applies).enumerate();
        let look = |index| if index == 0 { Look::Primary } else { Look::Plain };
        offered.map(|(index, (_, key, choice))| self.item(key, look(index), choice)).collect()
    }

    fn activity_rows(&self) -> Vec<Vec<Item>> {
        let Capabilities { open_pages, enter_rooms, store_scores, quit, .. } = self.capabilities;
        let is_tutorial = self.activity.run().is_some_and(|run| run.lesson.is_some());
        match &self.activity {
            Activity::Title => column(self.buttons([
                (open_pages, "play", Choice::Play(None)),
                (open_pages, "race", Choice::Race),
                (enter_rooms, "join-race", Choice::Play(Some(RoomKind::Shared))),
                (enter_rooms, "play-alone", Choice::Play(Some(RoomKind::Own))),
                (store_scores, "ranking", Choice::Ranking(Board::Runs, 0)),
                (true, "settings", Choice::Overlay(Overlay::Settings)),
                (quit, "quit", Choice::Quit),
            ])),
            Activity::Lobby(_) => vec![
                self.buttons([(true, "choose-page", Choice::ChoosePage), (true, "rename", RENAME)]),
                self.pairing_row(),
            ],
            Activity::Choosing { run, .. } => self.chooser_rows(run),
            Activity::Loading { .. } => vec![vec![self.plain("cancel", Choice::Back)]],
            Activity::Playing(_, PlayPhase::Opening | PlayPhase::Rolling | PlayPhase::Resuming) => Vec::new(),
            Activity::Playing(_, PlayPhase::Paused) => column(self.buttons([
                (true, "resume", Choice::Resume),
                (self.has_phones(), "recentre", Choice::Recalibrate),
                (true, "settings", Choice::Overlay(Overlay::Settings)),
                (true, if is_tutorial { "skip-tutorial" } else { "give-up" }, Choice::Finish),
            ])),
            Activity::Playing(_, PlayPhase::Portal(index)) => vec![vec![
                self.plain("portal-go", Choice::FollowPortal(*index)),
                self.item("portal-stay", Look::Primary, Choice::Resume),
            ]],
            Activity::Results(game) => vec![self.result_row(game)],
            Activity::NameEntry { .. } => column(vec![
                self.item("name-hint", Look::Field, Choice::Field),
                self.plain("save", Choice::Submit),
            ]),
            Activity::Ranking { board, skip, entries } => {
                self.ranking_rows(*board, *skip, entries.as_deref().unwrap_or_default())
            }
            Activity::Watching(_) => vec![vec![self.plain("back", Choice::Back)]],
            Activity::Room(room, session) => self.room_rows(room, session),
        }
    }

    fn overlay_rows(&self, overlay: Overlay) -> Vec<Vec<Item>> {
        let back = self.plain("back", Choice::Back);
        match overlay {
            Overlay::Connect(room) => {
                let key = if matches!(self.devices.current, Device::Gamepad(_)) {
                    "use-gamepad"
                } else {
                    "use-keyboard"
                };
                vec![vec![self.item(key, Look::Primary, Choice::Proceed(room))], self.pairing_row()]
            }
            Overlay::Calibrate(room) if self.devices.current_controller().has_failed_calibration => {
                column(self.buttons([
                    (true, "use-touch-or-keyboard", Choice::Proceed(room)),
                    (true, "try-again", Choice::Recalibrate),
                ]))
            }
            Overlay::Calibrate(room) => vec![vec![self.plain("skip", Choice::Proceed(room))]],
            Overlay::Settings => {
                let last = vec![self.plain("keys", Choice::Overlay(Overlay::Keys(None))), back];
                Setting::ALL.iter().map(|&setting| vec![self.setting_item(setting)]).chain([last]).collect()
            }
            Overlay::Keys(rebinding) => {
                let key = |&(binding, _, key): &(Binding, _, &str)| {
                    let awaited = (rebinding == Some(binding)).then(|| self.words.get("press-a-key"));
                    let name = awaited.unwrap_or_else(|| self.settings.keys.name(binding).into());
                    self.item(key, Look::Key(name), Choice::Rebind(binding))
                };
                column(Binding::ALL.iter().map(key).chain([back]).collect())
            }
            Overlay::Spelling { .. } => {
                let letter = |c: char| Item { label: c.into(), look: Look::Plain, choice: Choice::Spell(c) };
                let mut rows =
                    vec![vec![Item { label: String::new(), look: Look::Field, choice: Choice::Field }]];
                rows.extend(LETTERS.map(|row| row.chars().map(letter).collect()));
                rows.push(vec![self.plain("erase", Choice::Erase), self.plain("done", Choice::Submit), back]);
                rows
            }
        }
    }

    fn pairing_row(&self) -> Vec<Item> {
        let has_others =
            matches!(&self.devices.invitation, Some(Ok(invitation)) if invitation.has_alternatives);
        let other = has_others.then(|| self.plain("other-address", Choice::SwitchAddress));
        other.into_iter().chain([self.plain("back", Choice::Back)]).collect()
    }

    fn chooser_rows(&self, run: &Run) -> Vec<Vec<Item>> {
        let thumbnails = self.catalog.thumbnails.iter().enumerate().map(|(index, page)| {
            let choice = Choice::Open(PageChoice::Bundled(page.name.clone()));
            self.item(&format!("page-{}", page.name), Look::Thumbnail(index), choice)
        });
        let recent = self.settings.recent.iter().take(3).map(|page| Item {
            label: page.trim_start_matches("https://").into(),
            look: Look::Plain,
            choice: Choice::Open(PageChoice::Typed(page.clone())),
        });
        let hint = if self.catalog.can_capture { "address-hint" } else { "file-hint" };
        let back = self.plain("back", Choice::Back);
        let key = format!("difficulty-is-{}", self.settings.difficulty.name());
        let mut last = match run.party {
            _ if run.carried.is_some() => vec![self.plain("finish", Choice::Back)],
            Party::Race(_) => vec![back],
            _ => {
                let key = if run.party == Party::Practice { "mode-practice" } else { "mode-solo" };
                vec![
                    self.plain(key, Choice::Change(Setting::Mode)),
                    self.plain("tutorial", Choice::Tutorial),
                    back,
                ]
            }
        };
        last.insert(0, self.plain(&key, Choice::Change(Setting::Difficulty)));
        vec![thumbnails.collect(), vec![self.item(hint, Look::Field, Choice::Field)], recent.collect(), last]
    }

    fn result_row(&self, game: &Game) -> Vec<Item> {
        let Some(run) = self.activity.run() else {
            return self.buttons([(true, "continue", Choice::Finish)]);
        };
        let can_go_on = run.lesson.is_none() && !game.view.is_game_over();
        let has_next = run.index + 1 < run.count;
        self.buttons([
            (matches!(run.party, Party::Race(_)), "rematch", Choice::Rematch),
            (can_go_on && has_next, "next-stage", Choice::NextStage),
            (can_go_on && !has_next, "another-page", Choice::ChoosePage),
            (true, if run.lesson.is_some() { "choose-page" } else { "finish" }, Choice::Finish),
        ])
    }

    fn ranking_rows(&self, board: Board, skip: usize, entries: &[Entry]) -> Vec<Vec<Item>> {
        let tab = |(key, own): (&str, Board)| {
            let is_current = own == board || own == Board::Stages && matches!(board, Board::Stage(_));
            self.item(key, Look::Tab(is_current), Choice::Ranking(own, 0))
        };
        let tabs =
            [("board-runs", Board::Runs), ("board-stages", Board::Stages), ("board-recent", Board::Recent)];
        let lines = (skip + 1..).zip(entries).take(RANKING_LINES).map(|(rank, entry)| {
            let rank = matches!(board, Board::Runs | Board::Stage(_)).then_some(rank);
            let choice = match board {
                Board::Stages => Choice::Ranking(Board::Stage(entry.stage), 0),
                _ => Choice::Watch(entry.recording),
            };
            vec![Item { label: String::new(), look: Look::Entry(entry.clone(), rank), choice }]
        });
        let turn = |key, skip| self.plain(key, Choice::Ranking(board, skip));
        let earlier = skip.checked_sub(RANKING_LINES).map(|skip| turn("previous", skip));
        let later = (entries.len() > RANKING_LINES).then(|| turn("more", skip + RANKING_LINES));
        let last = earlier.into_iter().chain(later).chain([self.plain("back", Choice::Back)]).collect();
        [tabs.map(tab).into()].into_iter().chain(lines).chain([last]).collect()
    }

    fn room_rows(&self, room: &Room, session: &Session) -> Vec<Vec<Item>> {
        let leave = self.plain("leave", Choice::Back);
        let Some(lobby) = session.lobby() else { return vec![vec![leave]] };
        let toggle = |key, role| {
            let is_on = lobby.members.get(lobby.you as usize).is_some_and(|own| own.stance() == role);
            self.item(key, Look::Tab(is_on), Choice::Role(if is_on { Role::Waiting } else { role }))
        };
        let first = match room.kind {
            RoomKind::Shared => vec![toggle("ready", Role::Ready), toggle("watch", Role::Watching)],
            RoomKind::Own => vec![self.item("start", Look::Primary, Choice::StartAlone)],
        };
        let stage = Look::Value(format!("{} / {}", lobby.index.saturating_add(1), lobby.count));
        let others = [
            lobby
                .can_capture
                .then(|| self.plain("other-page", Choice::Overlay(Overlay::Spelling { is_address: true }))),
            (room.kind == RoomKind::Shared).then(|| self.plain("rename", RENAME)),
            (!self.has_phones()).then(|| self.plain("phone", Choice::Overlay(Overlay::Connect(None)))),
            Some(leave),
        ];
        vec![
            first,
            vec![self.item("stage", stage, Choice::Change(Setting::Stage))],
            others.into_iter().flatten().collect(),
        ]
    }
}

fn column(items: Vec<Item>) -> Vec<Vec<Item>> {
    items.into_iter().map(|item| vec![item]).collect()
}
