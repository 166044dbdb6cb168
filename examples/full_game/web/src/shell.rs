//! Carries out the screen's requests in a browser.

use std::time::Duration;

use wwm_game_screen::sound::Mixer;
use wwm_game_screen::{Capabilities, Event, LocalMatch, Request, RoomKind, Screen};
use wwm_netproto::{LinkAction, Payload, Reconnector};

#[cfg(not(target_family = "wasm"))]
use self::tests::{Page, report};
#[cfg(target_family = "wasm")]
use crate::page::{Page, report};

/// A WebSocket, and then plain HTTP.
const TRANSPORTS: usize = 2;

pub(crate) struct Shell {
    pub page: Page,
    pub mixer: Mixer,
    pub link: Reconnector,
    pub is_visible: bool,
    game: Option<LocalMatch>,
}

impl Shell {
    pub(crate) const CAPABILITIES: Capabilities = Capabilities::HOSTED;

    pub(crate) fn new(page: Page, sample_rate: u32) -> Self {
        Self { page, mixer: Mixer::new(sample_rate), link: Reconnector::new(), is_visible: true, game: None }
    }

    /// Does what the screen has asked for, and moves the match and the link on to `now`.
    pub(crate) fn serve(&mut self, now: Duration, screen: &mut Screen) {
        self.mixer.set_soundscape(screen.soundscape());
        while let Some(request) = screen.poll_request() {
            if let Err(request) = self.handle(now, screen, request) {
                report(&format!("this page cannot do {:?}", std::mem::discriminant(&request)));
            }
        }
        if let Some(game) = &mut self.game {
            game.advance(now);
            while let Some(event) = game.poll_event() {
                screen.handle(event);
            }
        }
        let Some(client) = screen.room_client() else { return };
        while let Some(bytes) = client.poll_transmit(now) {
            self.page.send(bytes);
        }
        while self.page.has_datagrams()
            && let Some(bytes) = client.poll_datagram(now)
        {
            self.page.send_datagram(bytes);
        }
        while let Some(action) = self.link.poll(now, client) {
            match action {
                LinkAction::Open { transport } => self.page.dial(transport),
                _ => self.page.hang_up(),
            }
        }
    }

    pub(crate) fn enter_room(&mut self, screen: &mut Screen, kind: RoomKind) {
        if let Ok(token) = self.page.enter_room(kind == RoomKind::Own).try_into() {
            screen.join_room(token, kind);
            self.link = Reconnector::new().with_transports(TRANSPORTS);
        }
    }

    /// Gives the request back if it is none that this shell knows.
    fn handle(&mut self, now: Duration, screen: &mut Screen, request: Request) -> Result<(), Request> {
        match (request, &mut self.game) {
            (Request::Unpack(transfer), _) => self.page.unpack(transfer.to_bytes()),
            (Request::CancelLoad, _) => self.page.cancel_unpack(),
            (Request::StartMatch(stage, setup), game) => {
                let started = LocalMatch::new(stage, &setup);
                *game = started.inspect_err(|error| screen.handle(Event::Notice(error.to_string()))).ok();
            }
            (Request::Send(bytes), Some(game)) => game.receive(&bytes),
            (Request::SetPaused(is_paused), Some(game)) => game.set_paused(is_paused),
            (Request::Send(_) | Request::SetPaused(_) | Request::EndMatch | Request::DiscardMatch, game) => {
                *game = None
            }
            (Request::EnterRoom(kind), _) => self.enter_room(screen, kind),
            (Request::LeftRoom(mut session), _) => {
                session.client().leave();
                while let Some(bytes) = session.client().poll_transmit(now) {
                    self.page.send(bytes);
                }
                self.page.leave_room();
            }
            (Request::TellPhone(peer, text), _) => self.page.tell_phone(peer as f64, &text),
            (Request::SaveSettings(settings), _) => self.page.save_settings(&settings.to_file()),
            (Request::Sound(sound), _) if self.is_visible => self.mixer.play(sound),
            (Request::Sound(_), _) => {}
            (Request::Report(failure), _) => report(&failure),
            (unknown, _) => return Err(unknown),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use wwm_game_screen::{LoadedStage, Settings};

    use super::*;

    pub(crate) struct Page;

    impl Page {
        pub(super) fn enter_room(&self, _: bool) -> Vec<u8> {
            vec![7; 16]
        }
        pub(super) fn leave_room(&self) {}
        pub(super) fn dial(&self, _: usize) {}
        pub(super) fn has_datagrams(&self) -> bool {
            false
        }
        pub(super) fn send_datagram(&self, _: Vec<u8>) {}
        pub(super) fn send(&self, _: Vec<u8>) {}
        pub(super) fn hang_up(&self) {}
        pub(super) fn unpack(&self, _: Vec<u8>) {}
        pub(super) fn cancel_unpack(&self) {}
        pub(super) fn tell_phone(&self, _: f64, _: &str) {}
        pub(super) fn save_settings(&self, _: &str) {}
    }

    pub(super) fn report(_: &str) {}

    #[test]
    fn every_request_that_the_capabilities_cover_is_handled() {
        let stage = LoadedStage::from_files(
            include_bytes!("../../tests/samples/stage-1.json"),
            include_bytes!("../../pages/welcome/page.png"),
        );
        let mut shell = Shell::new(Page, 48_000);
        let mut screen = Screen::new(Settings::default(), "en").with_capabilities(Shell::CAPABILITIES);
        for request in Request::examples(&stage.unwrap().into()) {
            assert_eq!(
                Shell::CAPABILITIES.cover(&request),
                shell.handle(Duration::ZERO, &mut screen, request).is_ok()
            );
        }
        shell.serve(Duration::ZERO, &mut screen);
        assert_eq!(screen.place(), "room");
    }
}
