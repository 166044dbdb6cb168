//! Carries out the screen's requests in a browser.

use std::time::Duration;

use wwm_game_screen::sound::Mixer;
use wwm_game_screen::{Event, LocalMatch, Request, RoomKind, Screen};
use wwm_netproto::{LinkAction, Payload, Reconnector};

#[cfg(not(target_family = "wasm"))]
use self::tests::{Page, date, report};
#[cfg(target_family = "wasm")]
use crate::page::{Page, date, report};
use crate::site::Site;

/// A WebSocket, and then plain HTTP.
const TRANSPORTS: usize = 2;

pub(crate) struct Shell {
    pub page: Page,
    pub mixer: Mixer,
    pub link: Reconnector,
    pub is_visible: bool,
    pub site: Site,
    game: Option<LocalMatch>,
}

impl Shell {
    pub(crate) fn new(page: Page, sample_rate: u32) -> Self {
        Self {
            page,
            mixer: Mixer::new(sample_rate),
            link: Reconnector::new(),
            is_visible: true,
            site: Site::default(),
            game: None,
        }
    }

    /// Does what the screen has asked for, and moves the match and the link on to `now`.
    pub(crate) fn serve(&mut self, now: Duration, screen: &mut Screen) {
        self.mixer.set_soundscape(screen.soundscape());
        self.site.date = date() as i64;
        while let Some(request) = screen.poll_request() {
            if let Err(request) = self.handle(now, screen, request) {
                report(&format!("this page cannot do {:?}", std::mem::discriminant(&request)));
            }
        }
        for (job, details, bytes) in self.site.jobs.drain(..) {
            self.page.work(job, &details.to_string(), bytes);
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
            (Request::EndMatch, game) => {
                let played = game.take().and_then(|game| game.played());
                if let Some((stage, recorded)) = played.filter(|_| screen.capabilities().store_scores) {
                    self.site.store(&stage, recorded);
                }
            }
            (Request::Send(_) | Request::SetPaused(_) | Request::DiscardMatch, game) => *game = None,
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
            (other, _) => return self.site.handle(screen, other),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use wwm_game_screen::{Capabilities, LoadedStage, Settings};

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
        pub(super) fn work(&self, _: &str, _: &str, _: Vec<u8>) {}
    }

    pub(super) fn date() -> f64 {
        0.0
    }

    pub(super) fn report(_: &str) {}

    #[test]
    fn every_request_that_the_capabilities_cover_is_handled() {
        let stage = LoadedStage::from_files(
            include_bytes!("../../tests/samples/stage-1.json"),
            include_bytes!("../../pages/welcome/page.png"),
        );
        let stage = stage.unwrap().into();
        for (capabilities, place) in [(Capabilities::HOSTED, "room"), (Capabilities::SITE, "title")] {
            let mut shell = Shell::new(Page, 48_000);
            let mut screen = Screen::new(Settings::default(), "en").with_capabilities(capabilities);
            for request in Request::examples(&stage).into_iter().filter(|request| capabilities.cover(request))
            {
                shell.handle(Duration::ZERO, &mut screen, request).unwrap();
            }
            shell.serve(Duration::ZERO, &mut screen);
            assert_eq!(screen.place(), place);
        }
    }
}
