//! What choosing a menu's item does.

use wwm_game_sim::{RoomRequest, clean_name};

use super::menu::{Choice, RANKING_LINES};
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
            Choice::Play(room) if !self.has_phones() => self.open_overlay(Overlay::Connect(room)),
            Choice::Play(room) | Choice::Proceed(room) => self.begin_playing(room),
            Choice::Race => {
                self.go(Activity::Lobby(vec![self.devices.current]));
                for phone in self.devices.connected_phones().collect::<Vec<_>>() {
                    self.join_race(phone);
                }
            }
            Choice::Quit => self.request(Request::Quit),
            Choice::Back => self.back(),
            Choice::Overlay(overlay) => {
                if let (Overlay::Spelling { is_address }, Activity::Lobby(_) | Activity::Room(..)) =
                    (overlay, &self.activity)
                {
                    let is_own_name = !is_address && self.activity.racers().is_none();
                    self.menus.text = if is_own_name { self.settings.name.clone() } else { String::new() };
                }
                self.open_overlay(overlay);
            }
            Choice::SwitchAddress => self.request(Request::SwitchAddress),
            Choice::Recalibrate => self.recalibrate(),
            Choice::Tutorial => self.begin_tutorial(),
            Choice::ChoosePage => self.choose_page(None),
            Choice::Open(page) => self.open(page),
            Choice::Field if self.devices.current != Device::Keyboard && self.overlay().is_none() => {
                let is_address = matches!(self.activity, Activity::Choosing { .. });
                self.open_overlay(Overlay::Spelling { is_address });
            }
            Choice::Field | Choice::Submit => self.submit(),
            Choice::Spell(letter) => self.menus.text.push(letter),
            Choice::Erase => _ = self.menus.text.pop(),
            Choice::Resume => self.resume(),
            Choice::Role(role) => self.ask_room(RoomRequest::role(role)),
            Choice::StartAlone => self.start_alone(),
            Choice::Finish if self.activity.run().is_some() => self.finish_run(),
            Choice::Finish => self.return_to_room(),
            Choice::FollowPortal(portal) => self.follow_portal(portal),
            Choice::NextStage => self.start_stage(1),
            Choice::Rematch => self.start_stage(0),
            Choice::Ranking(board, skip) => self.show_ranking(board, skip),
            Choice::Watch(recording) => {
                self.watch();
                self.request(Request::LoadRecording(recording));
            }
            Choice::Change(setting) => self.change(setting, 1, true),
            Choice::Rebind(binding) => self.set_overlay(Overlay::Keys(Some(binding))),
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
                self.devices.controllers.entry(self.devices.current).or_default().name = clean_name(&text)
            }
            Activity::Room(..) if is_address && text.is_empty() => {}
            Activity::Room(..) if is_address => {
                self.ask_room(RoomRequest::Capture(text));
                self.reset_focus();
            }
            Activity::Room(..) => {
                self.set_name(&text);
                self.ask_room(RoomRequest::Name(self.settings.name.clone()));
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
        self.go(Activity::Ranking { board, skip, entries: None });
        self.menus.dwell = dwell;
    }

    pub(super) fn back(&mut self) {
        self.play_sound(Sound::Back);
        match (self.overlay(), &self.activity) {
            (Some(Overlay::Keys(Some(_))), _) => self.set_overlay(Overlay::Keys(None)),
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
        if !matches!(key, egui::Key::Escape | egui::Key::Enter) {
            self.settings.keys.bind(binding, key);
            self.save_settings();
        }
        true
    }
}
