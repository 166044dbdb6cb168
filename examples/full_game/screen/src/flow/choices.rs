//! What choosing a menu's item does.

use wwm_game_sim::{MAX_NAME, RoomRequest, clean_name};

use super::menu::{Choice, Look, RANKING_LINES};
use super::{Activity, Overlay, PlayPhase, Screen, TALLY_SECONDS};
use crate::sound::Sound;
use crate::{Board, Device, PageChoice, Request};

impl Screen {
    pub(crate) fn activate(&mut self, focus: (usize, usize)) {
        let Some(choice) = self.menu().get(focus).map(|item| item.choice.clone()) else { return };
        if self.is_tallying() {
            return self.menus.dwell = TALLY_SECONDS;
        }
        self.menus.focus = focus;
        if !matches!(choice, Choice::Back | Choice::Change(_)) {
            self.play_sound(Sound::Confirm);
        }
        match choice {
            Choice::Play(room) if self.can_pair() && !self.settings.skips_phone => {
                self.open_overlay(Overlay::Connect(room))
            }
            Choice::Proceed(room) if matches!(self.overlay(), Some(Overlay::Connect(_))) => {
                self.settings.skips_phone = true;
                self.save_settings();
                self.begin_playing(room);
            }
            Choice::Play(room) | Choice::Proceed(room) => self.begin_playing(room),
            Choice::Race => self.open_lobby(),
            Choice::Quit => self.request(Request::Quit),
            Choice::Back => self.back(),
            Choice::Overlay(Overlay::Spelling { is_address }) => {
                self.menus.text.clear();
                self.begin_spelling(is_address);
            }
            Choice::Overlay(overlay) => self.open_overlay(overlay),
            Choice::SwitchAddress => self.request(Request::SwitchAddress),
            Choice::Recalibrate => self.recalibrate(),
            Choice::Tutorial => self.begin_tutorial(),
            Choice::ChoosePage => self.choose_page(None),
            Choice::Open(page) => self.open(page),
            Choice::OpenStage(name, index) => {
                self.open(PageChoice::Bundled(name));
                if let Some(run) = self.activity.run_mut() {
                    run.index = index;
                }
            }
            Choice::Shelf(shelf) => self.menus.shelf = shelf,
            Choice::Field if self.devices.current != Device::Keyboard && self.overlay().is_none() => {
                self.begin_spelling(self.takes_address())
            }
            Choice::Field | Choice::Submit => self.submit(),
            Choice::Spell(_) if !self.takes_address() && self.menus.text.chars().count() >= MAX_NAME => {}
            Choice::Spell(letter) => self.menus.text.push(letter),
            Choice::Erase => _ = self.menus.text.pop(),
            Choice::Resume => self.resume(),
            Choice::Wait => {}
            Choice::Role(role) => {
                self.tell_room_name(&self.menus.text.clone());
                self.ask_room(RoomRequest::role(role));
            }
            Choice::Spectate => self.spectate(),
            Choice::StartAlone => self.start_alone(),
            Choice::Finish if self.activity.run().is_some() => self.finish_run(),
            Choice::Finish => self.return_to_room(),
            Choice::FollowPortal(portal) => self.follow_portal(portal),
            Choice::NextStage => self.start_stage(1),
            Choice::Retry => self.retry(),
            Choice::RaceExpert => {
                if let Some(run) = self.activity.run_mut() {
                    run.races_expert = true;
                }
                self.retry();
            }
            Choice::Rematch { is_same_stage } => self.get_ready_again(is_same_stage),
            Choice::Share => self.request(Request::ShareMatch(self.settings.name.clone())),
            Choice::PickFile if !self.capabilities.pick_files => {
                self.notify(self.words.get("drop-screenshot"))
            }
            Choice::PickFile => self.request(Request::PickFile),
            Choice::SavePicture => self.menus.wants_picture = true,
            Choice::Replay(control) => self.control_replay(control),
            Choice::Ranking(board, skip) => self.show_ranking(board, skip),
            Choice::Watch(recording) => {
                let name = match self.menu().get(focus).map(|item| &item.look) {
                    Some(Look::Entry(entry, _)) => entry.name.clone(),
                    _ => String::new(),
                };
                self.watch_run_of(name);
                self.request(Request::LoadRecording(recording));
            }
            Choice::Change(setting) => self.change(setting, 1, true),
            Choice::Rebind(binding) if matches!(self.overlay(), Some(Overlay::Buttons(_))) => {
                self.set_overlay(Overlay::Buttons(Some(binding)))
            }
            Choice::Rebind(binding) => self.set_overlay(Overlay::Keys(Some(binding))),
            Choice::ResetBindings => {
                match self.overlay() {
                    Some(Overlay::Buttons(_)) => self.settings.buttons = Default::default(),
                    _ => self.settings.keys = Default::default(),
                }
                self.save_settings();
            }
        }
    }

    fn begin_spelling(&mut self, is_address: bool) {
        self.menus.typist = Some(self.devices.current);
        self.open_overlay(Overlay::Spelling { is_address });
    }

    pub(super) fn tell_room_name(&mut self, name: &str) {
        if clean_name(name) != self.settings.name {
            self.set_name(name);
            self.ask_room(RoomRequest::Name(self.settings.name.clone()));
        }
    }

    /// Uses the text in the menu's field.
    pub(super) fn submit(&mut self) {
        let is_address = self.overlay() == Some(Overlay::Spelling { is_address: true });
        self.close_overlay();
        let text = self.menus.text.trim().to_owned();
        match self.activity {
            Activity::Choosing { .. } if text.is_empty() => {}
            // Someone with a phone may be a guest, so what they type can only be a public address.
            Activity::Choosing { .. } if matches!(self.devices.current, Device::Phone(_)) => {
                self.open(PageChoice::Linked(text))
            }
            Activity::Choosing { .. } => self.open(PageChoice::Typed(text)),
            Activity::Lobby(_) => {
                let typist = self.menus.typist.unwrap_or(self.devices.current);
                self.devices.controllers.entry(typist).or_default().name = clean_name(&text)
            }
            Activity::Room(..) => {
                match is_address {
                    true if text.is_empty() => {}
                    true => self.ask_room(RoomRequest::Capture(text)),
                    false => self.tell_room_name(&text),
                }
                self.menus.text.clone_from(&self.settings.name);
                self.reset_focus();
            }
            Activity::NameEntry { .. } => {
                self.set_name(&text);
                self.request(Request::NameRun(self.settings.name.clone()));
                self.show_ranking(Board::Runs, 0);
            }
            _ => {}
        }
    }

    fn set_name(&mut self, name: &str) {
        self.settings.name = clean_name(name);
        self.save_settings();
    }

    fn show_ranking(&mut self, board: Board, skip: usize) {
        // From one ranking to another, the panel does not slide in again.
        let dwell = if matches!(self.activity, Activity::Ranking { .. }) { self.menus.dwell } else { 0.0 };
        self.request(Request::LoadRanking { board, skip, count: RANKING_LINES + 1 });
        self.request(Request::LoadScores);
        self.go(Activity::Ranking { board, skip, entries: None });
        self.menus.dwell = dwell;
    }

    pub(super) fn back(&mut self) {
        self.play_sound(Sound::Back);
        match (self.overlay(), &self.activity) {
            (Some(Overlay::Keys(Some(_))), _) => self.set_overlay(Overlay::Keys(None)),
            (Some(Overlay::Buttons(Some(_))), _) => self.set_overlay(Overlay::Buttons(None)),
            (Some(_), Activity::Room(..)) => {
                self.close_overlay();
                self.menus.text.clone_from(&self.settings.name);
            }
            (Some(_), _) => self.close_overlay(),
            (_, Activity::Watching(_)) => {
                self.request(Request::CancelLoad);
                self.stop_watching();
            }
            (_, Activity::Ranking { board: Board::Stage(_), .. }) => self.show_ranking(Board::Stages, 0),
            (_, Activity::Lobby(_) | Activity::Ranking { .. }) => self.go(Activity::Title),
            (_, Activity::Choosing { .. }) => self.finish_run(),
            (_, Activity::Loading { .. }) => {
                self.request(Request::CancelLoad);
                self.choose_page(None);
            }
            (_, Activity::Playing(_, PlayPhase::Paused | PlayPhase::Portal(_))) => self.resume(),
            (_, Activity::NameEntry { .. }) => self.submit(),
            (_, Activity::Room(..)) => self.leave_room(),
            (_, Activity::Results(_)) => self.return_to_room(),
            (_, Activity::Title | Activity::Playing(..)) => {}
        }
    }

    /// Takes a key if one is awaited for a binding, and returns whether it was. Escape and Enter cancel.
    pub(crate) fn rebind(&mut self, key: egui::Key) -> bool {
        let Some(Overlay::Keys(Some(binding))) = self.overlay() else { return false };
        self.set_overlay(Overlay::Keys(None));
        match key {
            egui::Key::Escape | egui::Key::Enter => {}
            _ if self.settings.keys.bind(binding, key) => self.save_settings(),
            _ => self.notify(self.words.get("key-reserved")),
        }
        true
    }
}
