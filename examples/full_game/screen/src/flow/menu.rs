//! What each menu offers, as rows of items. Every device works every menu because all go through these.

use wwm_game_sim::{Role, Session};

use super::activity::{Game, Origin};
use super::chooser::{Card, Shelf};
use super::options::Setting;
use super::replay::Control;
use super::run::Party;
use super::{Activity, Overlay, PlayPhase, Room, Screen};
use crate::bindings::Binding;
use crate::ranking::Records;
use crate::{Board, Capabilities, Device, Entry, PageChoice, RecordingId, RoomKind};

pub(crate) const RANKING_LINES: usize = 7;
const RENAME: Choice = Choice::Overlay(Overlay::Spelling { is_address: false });
const USE_PHONE: Choice = Choice::Overlay(Overlay::Connect(None));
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
    /// Opens the bundled page of this name at the stage with this index.
    OpenStage(String, usize),
    Shelf(Shelf),
    /// The menu's text field.
    Field,
    Submit,
    Spell(char),
    Erase,
    Resume,
    FollowPortal(usize),
    NextStage,
    /// Plays the same stage again.
    Retry,
    /// The same, against the expert's ghost.
    RaceExpert,
    /// Goes back to the room, ready for the same stage or for the next.
    Rematch {
        is_same_stage: bool,
    },
    /// Shows the room's race again.
    Spectate,
    Share,
    PickFile,
    SavePicture,
    /// Stays in the pause for a lost device.
    Wait,
    Replay(Control),
    ResetBindings,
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
    Card(Card),
    /// With a stage's best time and medal.
    Record(Records),
    /// With a box that is ticked or not.
    Toggle(bool),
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
        let unfinished = |item: &Item| matches!(&item.look, Look::Card(card) if card.seconds.is_none());
        self.find(unfinished)
            .or_else(|| self.find(|item| matches!(item.look, Look::Card(_))))
            .or_else(|| {
                self.find(|item| matches!(item.look, Look::Primary | Look::Tab(true) | Look::Toggle(_)))
            })
            .unwrap_or((0, 0))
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
        match &self.activity {
            Activity::Title => column(self.buttons([
                (open_pages, "play", Choice::Play(None)),
                (open_pages, "race", Choice::Race),
                (enter_rooms, "join-race", Choice::Play(Some(RoomKind::Shared))),
                (enter_rooms, "play-alone", Choice::Play(Some(RoomKind::Own))),
                (self.settings.skips_phone && self.can_pair(), "use-phone", USE_PHONE),
                (store_scores, "ranking", Choice::Ranking(Board::Runs, 0)),
                (true, "settings", Choice::Overlay(Overlay::Settings)),
                (quit, "quit", Choice::Quit),
            ])),
            Activity::Lobby(_) => vec![
                vec![self.setting_item(Setting::Keyboards)],
                vec![self.setting_item(Setting::Bots)],
                vec![self.setting_item(Setting::Skill)],
                self.buttons([(true, "choose-page", Choice::ChoosePage), (true, "rename", RENAME)]),
                self.pairing_row(),
            ],
            Activity::Choosing { run, .. } => self.chooser_rows(run),
            Activity::Loading { .. } => vec![vec![self.plain("cancel", Choice::Back)]],
            Activity::Playing(_, PlayPhase::Opening | PlayPhase::Rolling | PlayPhase::Resuming) => Vec::new(),
            Activity::Playing(game, PlayPhase::Paused) => self.pause_rows(game),
            Activity::Playing(_, PlayPhase::Portal(index)) => vec![vec![
                self.plain("portal-go", Choice::FollowPortal(*index)),
                self.item("portal-stay", Look::Primary, Choice::Resume),
            ]],
            Activity::Results(game) => self.result_rows(game),
            Activity::NameEntry { .. } => column(vec![
                self.item("name-hint", Look::Field, Choice::Field),
                self.plain("save", Choice::Submit),
            ]),
            Activity::Ranking { board, skip, entries } => {
                self.ranking_rows(*board, *skip, entries.as_deref().unwrap_or_default())
            }
            Activity::Watching(playlist) => vec![self.replay_row(playlist)],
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
                let last = vec![self.plain("controls", Choice::Overlay(Overlay::Controls)), back];
                Setting::GENERAL
                    .iter()
                    .map(|&setting| vec![self.setting_item(setting)])
                    .chain([last])
                    .collect()
            }
            Overlay::Controls => {
                let keys = self.plain("keys", Choice::Overlay(Overlay::Keys(None)));
                let last = vec![keys, self.plain("gamepad", Choice::Overlay(Overlay::Buttons(None))), back];
                Setting::CONTROLS
                    .iter()
                    .map(|&setting| vec![self.setting_item(setting)])
                    .chain([last])
                    .collect()
            }
            Overlay::Keys(rebinding) => {
                let key = |&(binding, _, key): &(Binding, _, &str)| {
                    let awaited = (rebinding == Some(binding)).then(|| self.words.get("press-a-key"));
                    let name =
                        awaited.unwrap_or_else(|| self.words.key_name(self.settings.keys.get(binding)));
                    vec![self.item(key, Look::Key(name), Choice::Rebind(binding))]
                };
                Binding::ALL
                    .iter()
                    .map(key)
                    .chain([vec![self.plain("reset", Choice::ResetBindings), back]])
                    .collect()
            }
            Overlay::Buttons(rebinding) => {
                let button = |&(binding, _, _, key): &(Binding, _, _, &str)| {
                    let bound = self.settings.buttons.get(binding).key();
                    let name =
                        self.words.get(if rebinding == Some(binding) { "press-a-button" } else { bound });
                    vec![self.item(key, Look::Key(name), Choice::Rebind(binding))]
                };
                let last = vec![self.plain("reset", Choice::ResetBindings), back];
                Binding::PRESSES.iter().map(button).chain([last]).collect()
            }
            Overlay::GiveUp => {
                vec![self.buttons([(true, "keep-playing", Choice::Back), (true, "give-up", Choice::Finish)])]
            }
            Overlay::DeadLink => vec![vec![back]],
            Overlay::Stages(page) => column(self.stage_items(page).into_iter().chain([back]).collect()),
            Overlay::Photo => vec![
                vec![self.setting_item(Setting::Orbit)],
                vec![self.setting_item(Setting::Distance)],
                vec![self.item("save", Look::Primary, Choice::SavePicture), back],
            ],
            Overlay::Card => vec![vec![self.item("save", Look::Primary, Choice::SavePicture), back]],
            Overlay::Spelling { is_address } => {
                let hint = if is_address { "address-example" } else { "name-hint" };
                let letter = |c: char| Item { label: c.into(), look: Look::Plain, choice: Choice::Spell(c) };
                let mut rows = vec![vec![self.item(hint, Look::Field, Choice::Field)]];
                rows.extend(LETTERS.map(|row| row.chars().map(letter).collect()));
                rows.push(vec![self.plain("erase", Choice::Erase), self.plain("done", Choice::Submit), back]);
                rows
            }
        }
    }

    /// Whether a phone could be offered as the controller. A site without a relay never invites any.
    pub(super) fn can_pair(&self) -> bool {
        let has_relay =
            self.capabilities.run_relay || self.capabilities.enter_rooms || self.devices.invitation.is_some();
        has_relay && !self.has_phones()
    }

    fn pairing_row(&self) -> Vec<Item> {
        let has_others =
            matches!(&self.devices.invitation, Some(Ok(invitation)) if invitation.has_alternatives);
        let other = has_others.then(|| self.plain("other-address", Choice::SwitchAddress));
        other.into_iter().chain([self.plain("back", Choice::Back)]).collect()
    }

    fn pause_rows(&self, game: &Game) -> Vec<Vec<Item>> {
        let is_remote = self.activity.remote_race().is_some();
        let is_waiting = self.missing_device().is_some();
        let can_pair = self.can_pair() && !is_waiting;
        let leave = match self.activity.run() {
            Some(run) if run.lesson.is_some() => ("skip-tutorial", Choice::Finish),
            _ if !game.view.is_steered => ("to-lobby", Choice::Finish),
            _ => ("give-up", Choice::Overlay(Overlay::GiveUp)),
        };
        let mut rows = column(self.buttons([
            // A tap that was meant for JUMP lands here, so it must do nothing.
            (is_waiting, "wait", Choice::Wait),
            (true, if is_waiting { "go-on-without" } else { "resume" }, Choice::Resume),
            (self.can_retry(), "retry", Choice::Retry),
            (!is_waiting && self.has_phones(), "recentre", Choice::Recalibrate),
            (can_pair, "use-phone", USE_PHONE),
            (
                !is_waiting && !is_remote && self.capabilities.save_pictures,
                "photo",
                Choice::Overlay(Overlay::Photo),
            ),
            (!is_waiting, "settings", Choice::Overlay(Overlay::Settings)),
            (true, leave.0, leave.1),
        ]));
        if !is_waiting {
            rows.insert(rows.len() - 2, vec![self.setting_item(Setting::Zoom)]);
        }
        rows
    }

    fn result_rows(&self, game: &Game) -> Vec<Vec<Item>> {
        let is_alone = game.view.state().mode() != wwm_game_sim::Mode::Race;
        let has_won = is_alone && game.view.has_winner() && game.view.is_steered;
        let is_ranked = has_won && game.view.state().mode() == wwm_game_sim::Mode::Solo;
        let run = match &game.origin {
            Origin::Run(run) => run,
            Origin::Alone(..) => {
                return vec![self.buttons([
                    (true, "continue", Choice::Finish),
                    (self.can_retry(), "retry", Choice::Retry),
                ])];
            }
            Origin::Race(_) => {
                return vec![self.buttons([
                    (true, "continue", Choice::Finish),
                    (true, "rematch", Choice::Rematch { is_same_stage: true }),
                    (true, "next-race", Choice::Rematch { is_same_stage: false }),
                ])];
            }
        };
        let can_go_on = run.lesson.is_none() && !game.view.is_game_over();
        let has_next = run.index + 1 < run.count;
        let next_page = self.next_tour_page().filter(|_| can_go_on && !has_next).map(Choice::Open);
        let first = self.buttons([
            (matches!(run.party, Party::Race(_)), "rematch", Choice::Retry),
            (can_go_on && has_next, "next-stage", Choice::NextStage),
            (next_page.is_some(), "next-page", next_page.unwrap_or(Choice::Back)),
            (is_alone && run.lesson.is_none(), "retry", Choice::Retry),
            (can_go_on && !has_next, "another-page", Choice::ChoosePage),
            (true, if run.lesson.is_some() { "choose-page" } else { "finish" }, Choice::Finish),
        ]);
        let extras = [
            (is_ranked && game.view.loaded.expert.is_some(), "race-expert", Choice::RaceExpert),
            (is_ranked && self.capabilities.store_scores, "share", Choice::Share),
            (is_ranked && self.capabilities.save_pictures, "result-card", Choice::Overlay(Overlay::Card)),
        ];
        let extras =
            extras.into_iter().filter(|extra| extra.0).map(|(_, key, choice)| self.plain(key, choice));
        vec![first, extras.collect()]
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
        let stored = entries.first().filter(|_| matches!(board, Board::Stage(_)));
        let play =
            stored.map(|entry| self.plain("play-stage", Choice::Open(PageChoice::Played(entry.recording))));
        let last =
            [play, earlier, later, Some(self.plain("back", Choice::Back))].into_iter().flatten().collect();
        [tabs.map(tab).into()].into_iter().chain(lines).chain([last]).collect()
    }

    fn room_rows(&self, room: &Room, session: &Session) -> Vec<Vec<Item>> {
        let leave = self.plain("leave", Choice::Back);
        let Some(lobby) = session.lobby() else { return vec![vec![leave]] };
        let toggle = |key, role| {
            let is_on = lobby.members.get(lobby.you as usize).is_some_and(|own| own.stance() == role);
            self.item(key, Look::Toggle(is_on), Choice::Role(if is_on { Role::Waiting } else { role }))
        };
        let is_under_way = session.state().is_some_and(|state| state.end.is_none());
        let is_shared = room.kind == RoomKind::Shared;
        let name =
            (is_shared || room.is_ranked).then(|| self.item("your-name-hint", Look::Field, Choice::Field));
        let first = match room.kind {
            RoomKind::Shared => vec![toggle("ready", Role::Ready), toggle("watch", Role::Watching)],
            RoomKind::Own => vec![self.item("start", Look::Primary, Choice::StartAlone)],
        };
        let stage = Look::Value(format!("{} / {}", lobby.index.saturating_add(1), lobby.count));
        let others = [
            lobby
                .can_capture
                .then(|| self.plain("other-page", Choice::Overlay(Overlay::Spelling { is_address: true }))),
            lobby.takes_screenshots.then(|| self.plain("own-screenshot", Choice::PickFile)),
            (is_shared && is_under_way).then(|| self.plain("spectate", Choice::Spectate)),
            (!self.has_phones()).then(|| self.plain("phone", USE_PHONE)),
            Some(leave),
        ];
        vec![
            name.into_iter().collect(),
            first,
            vec![self.item("stage", stage, Choice::Change(Setting::Stage))],
            others.into_iter().flatten().collect(),
        ]
    }
}

fn column(items: Vec<Item>) -> Vec<Vec<Item>> {
    items.into_iter().map(|item| vec![item]).collect()
}
