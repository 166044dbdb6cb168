//! Moving through a menu, and what choosing does.

use wwm_game_sim::{Mode, Wish, clean_name};

use super::menu::{Choice, Look, RANKING_LINES};
use super::{Place, Ranking, Screen, TALLY_SECONDS};

use crate::sound::Sound;
use crate::{Board, Device, PageChoice, Request};

impl Screen {
    pub(super) fn move_focus(&mut self, down: isize, right: isize) {
        let menu = self.menu();
        let Some(item) = menu.get(self.focus) else { return self.focus = menu.first_focus() };
        if let (Choice::Change(setting), Look::Value(_) | Look::Slider(..), 0) =
            (&item.choice, &item.look, down)
        {
            return self.change(*setting, right, false);
        }
        let step =
            |index: usize, by: isize, count: usize| (index as isize + by).rem_euclid(count as isize) as usize;
        let row = step(self.focus.0, down, menu.rows.len());
        let (before, count) = (menu.rows[self.focus.0].len(), menu.rows[row].len());
        // Stays at about the same distance from the left, however many items the new row has.
        let column = if before == 1 { 0 } else { (2 * self.focus.1 + 1) * count / (2 * before) };
        self.set_focus((row, step(column, right, count)));
    }

    pub(crate) fn set_focus(&mut self, focus: (usize, usize)) {
        if std::mem::replace(&mut self.focus, focus) != focus {
            self.play_sound(Sound::Move);
        }
    }

    /// Whether keys go into a text field.
    pub(crate) fn is_typing(&self) -> bool {
        self.menu().get(self.focus).is_some_and(|item| item.look == Look::Field)
    }

    /// Moves the focus to the place's text field, if it has one: a player who starts typing means that.
    pub(crate) fn begin_typing(&mut self) {
        self.focus = self.menu().find(|item| item.look == Look::Field).unwrap_or(self.focus);
    }

    pub(crate) fn activate(&mut self, focus: (usize, usize)) {
        let Some(choice) = self.menu().get(focus).map(|item| item.choice.clone()) else { return };
        if self.place == Place::Result && self.dwell < TALLY_SECONDS {
            return self.dwell = TALLY_SECONDS;
        }
        self.focus = focus;
        if !matches!(choice, Choice::Back | Choice::Change(_)) {
            self.play_sound(Sound::Confirm);
        }
        match choice {
            Choice::Play | Choice::Enter(_) => {
                self.mode = Mode::Solo;
                self.destination = if let Choice::Enter(kind) = choice { Some(kind) } else { None };
                if self.has_phones() { self.begin_playing() } else { self.go(Place::Connect) }
            }
            Choice::Connect => self.go(Place::Connect),
            Choice::Capture => {
                self.spells_address = true;
                self.descend(Place::Spelling);
            }
            Choice::Race => {
                (self.mode, self.racers) = (Mode::Race, vec![self.device]);
                self.phones().collect::<Vec<_>>().into_iter().for_each(|phone| self.join_race(phone));
                self.go(Place::Lobby);
            }
            Choice::Quit => self.request(Request::Quit),
            Choice::Back => self.back(),
            Choice::Descend(place) => {
                if self.place == Place::Lobby {
                    self.name.clear();
                }
                self.spells_address = false;
                self.descend(place);
            }
            Choice::Proceed if self.place == Place::Lobby => self.go(Place::Choose),
            Choice::Proceed => self.begin_playing(),
            Choice::SwitchAddress => self.request(Request::SwitchAddress),
            Choice::Recalibrate => self.recalibrate(),
            Choice::Tutorial => self.begin_tutorial(),
            Choice::Open(page) => self.open(page),
            Choice::Field if self.device != Device::Keyboard && self.place != Place::Spelling => {
                self.descend(Place::Spelling)
            }
            Choice::Field | Choice::Submit => {
                if self.place == Place::Spelling {
                    self.ascend();
                }
                self.submit();
            }
            Choice::Spell(letter) => self.field().into_iter().for_each(|field| field.push(letter)),
            Choice::Erase => _ = self.field().map(String::pop),
            Choice::Resume => self.resume(),
            Choice::Stance(stance) => self.wish(Wish::Stance(stance.into())),
            Choice::GiveUp if self.online.is_some() => self.retire(),
            Choice::GiveUp => {
                self.end_match();
                self.finish_run(Place::Choose);
            }
            Choice::FollowPortal(portal) => self.follow_portal(portal),
            Choice::NextStage | Choice::Rematch => {
                self.run.iter_mut().for_each(|run| run.index += usize::from(choice == Choice::NextStage));
                self.start_stage();
            }
            Choice::AnotherPage => self.go(Place::Choose),
            Choice::Finish => {
                self.finish_run(if self.mode == Mode::Race { Place::Lobby } else { Place::Choose })
            }
            Choice::Board(board) => self.show_ranking(board, 0),
            Choice::Turn(pages) => {
                self.show_ranking(
                    self.ranking.board,
                    self.ranking.skip.saturating_add_signed(pages * RANKING_LINES as isize),
                );
            }
            Choice::Watch(recording) => {
                self.watch();
                self.request(Request::LoadRecording(recording));
            }
            Choice::Change(setting) => self.change(setting, 1, true),
            Choice::Rebind(binding) => self.rebinding = Some(binding),
        }
    }

    /// Uses the text in the place's field.
    pub(super) fn submit(&mut self) {
        match self.place {
            Place::Choose if !self.address.trim().is_empty() => {
                let text = self.address.trim().to_owned();
                // Someone with a phone may be a guest, so what they type can only be a public address.
                self.open(if matches!(self.device, Device::Phone(_)) {
                    PageChoice::Linked(text)
                } else {
                    PageChoice::Typed(text)
                });
            }
            Place::Lobby => self.controllers.entry(self.device).or_default().name = clean_name(&self.name),
            Place::Room if self.spells_address && self.address.trim().is_empty() => {}
            Place::Room if self.spells_address => {
                self.wish(Wish::Capture(self.address.trim().into()));
                self.focus = self.menu().first_focus();
            }
            Place::Room => {
                self.settings.name = clean_name(&self.name);
                self.save_settings();
                self.wish(Wish::Name(self.settings.name.clone()));
            }
            Place::NameEntry => {
                self.settings.name = clean_name(&self.name);
                self.save_settings();
                self.request(Request::NameRun(self.settings.name.clone()));
                self.show_ranking(Board::Runs, 0);
            }
            _ => {}
        }
    }

    fn show_ranking(&mut self, board: Board, skip: usize) {
        self.ranking = Ranking { board, skip, entries: None };
        self.request(Request::LoadRanking { board, skip, count: RANKING_LINES + 1 });
        if self.place == Place::Ranking {
            self.focus = self.menu().first_focus()
        } else {
            self.go(Place::Ranking)
        }
    }

    pub(super) fn back(&mut self) {
        self.play_sound(Sound::Back);
        match self.place {
            Place::Keys if self.rebinding.is_some() => self.rebinding = None,
            Place::Watch => {
                self.request(Request::CancelLoad);
                self.ascend();
            }
            Place::Settings | Place::Keys | Place::Spelling => self.ascend(),
            Place::Ranking if matches!(self.ranking.board, Board::Stage(_)) => {
                self.show_ranking(Board::Stages, 0)
            }
            Place::Connect | Place::Calibrate if self.online.is_some() => self.go(Place::Room),
            Place::Connect | Place::Calibrate | Place::Lobby | Place::Ranking => {
                (self.game, self.destination) = (None, None);
                self.go(Place::Title);
            }
            Place::Choose => {
                self.finish_run(if self.mode == Mode::Race { Place::Lobby } else { Place::Title })
            }
            Place::Building if self.run.as_ref().is_some_and(|run| run.lesson.is_some()) => {
                self.finish_run(Place::Choose)
            }
            Place::Building => {
                self.request(Request::CancelLoad);
                self.go(Place::Choose);
            }
            Place::Paused | Place::Portal(_) => self.resume(),
            Place::NameEntry => self.submit(),
            Place::Room => self.leave_room(),
            Place::Result if self.online.is_some() => {
                self.game = None;
                self.go(Place::Room);
            }
            Place::Title | Place::Opening | Place::Play | Place::Resuming | Place::Result => {}
        }
    }

    /// Takes the key that the player pressed to bind it. Escape, which always pauses, cancels.
    pub(crate) fn rebind(&mut self, key: egui::Key) {
        if let Some(binding) =
            self.rebinding.take().filter(|_| !matches!(key, egui::Key::Escape | egui::Key::Enter))
        {
            self.settings.keys.bind(binding, key);
            self.save_settings();
        }
    }
}
