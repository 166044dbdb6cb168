//! Carries out the screen's requests in a browser.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use wwm_game_screen::sound::Mixer;
use wwm_game_screen::{Event, LoadedStage, Request, RoomKind, Screen};
use wwm_game_sim::RecordedMatch;
use wwm_netproto::{LinkAction, Payload, Reconnector};

#[cfg(not(target_family = "wasm"))]
use self::tests::{Page, date, report};
#[cfg(target_family = "wasm")]
use crate::page::{Page, date, report};
use crate::site::Site;

/// A WebSocket, and then plain HTTP.
const TRANSPORTS: usize = 2;

enum Step {
    /// The match on this stage has ended, and the worker has yet to send its recording.
    Store(Arc<LoadedStage>),
    Request(Request),
}

pub(crate) struct Shell {
    pub page: Page,
    pub mixer: Mixer,
    pub link: Reconnector,
    pub is_visible: bool,
    pub site: Site,
    /// The stage of the match in the worker.
    playing: Option<Arc<LoadedStage>>,
    /// What concerns the scores waits here behind a match that is not stored yet.
    in_order: VecDeque<Step>,
}

impl Shell {
    pub(crate) fn new(page: Page, sample_rate: u32) -> Self {
        Self {
            page,
            mixer: Mixer::new(sample_rate),
            link: Reconnector::new(),
            is_visible: true,
            site: Site::default(),
            playing: None,
            in_order: VecDeque::new(),
        }
    }

    /// Does what the screen has asked for, and moves the link on to `now`.
    pub(crate) fn serve(&mut self, now: Duration, screen: &mut Screen) {
        self.mixer.set_soundscape(screen.soundscape());
        self.site.date = date() as i64;
        while let Some(request) = screen.poll_request() {
            self.handle(now, screen, request).unwrap_or_else(report_unknown);
        }
        for (job, details, bytes) in self.site.jobs.drain(..) {
            self.page.work(job, &details.to_string(), bytes);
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

    /// Takes the worker's answer to the oldest `Request::EndMatch`.
    pub(crate) fn take_recording(&mut self, screen: &mut Screen, recording: Option<&[u8]>) {
        let recorded = recording.and_then(|bytes| RecordedMatch::read(bytes).ok());
        if let (Some(Step::Store(stage)), Some(recorded)) = (self.in_order.pop_front(), recorded) {
            if screen.capabilities().store_scores {
                self.site.store(&stage, recorded.clone());
            }
            screen.handle(Event::Played(Box::new(recorded)));
        }
        while let Some(Step::Request(request)) =
            self.in_order.pop_front_if(|step| matches!(step, Step::Request(_)))
        {
            self.site.handle(screen, request).unwrap_or_else(report_unknown);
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
        match request {
            Request::Unpack(transfer) => self.page.unpack(transfer.to_bytes()),
            Request::CancelLoad => {
                self.in_order.retain(|step| {
                    !matches!(step, Step::Request(Request::Load(_) | Request::LoadRecording(_)))
                });
                self.page.cancel_unpack();
            }
            Request::StartMatch(stage, setup) => {
                self.page.start_match(stage.prepared.stage().to_json(), setup.to_bytes());
                self.playing = Some(stage);
            }
            Request::Send(bytes) => self.page.tell_match(bytes),
            Request::SetPaused(is_paused) => self.page.pause_match(is_paused),
            request @ (Request::EndMatch | Request::DiscardMatch) => {
                if let Some(stage) = self.playing.take() {
                    let is_kept = matches!(request, Request::EndMatch);
                    self.page.end_match(is_kept);
                    self.in_order.extend(is_kept.then_some(Step::Store(stage)));
                }
            }
            Request::EnterRoom(kind) => self.enter_room(screen, kind),
            Request::LeftRoom(mut session) => {
                session.client().leave();
                while let Some(bytes) = session.client().poll_transmit(now) {
                    self.page.send(bytes);
                }
                self.page.leave_room();
            }
            Request::TellPhone(peer, text) => self.page.tell_phone(peer as f64, &text),
            Request::SaveSettings(settings) => self.page.save_settings(&settings.to_file()),
            Request::Sound(sound) if self.is_visible => self.mixer.play(sound),
            Request::Sound(_) => {}
            Request::Report(failure) => report(&failure),
            other if self.in_order.is_empty() => return self.site.handle(screen, other),
            other => self.in_order.push_back(Step::Request(other)),
        }
        Ok(())
    }
}

fn report_unknown(request: Request) {
    report(&format!("this page cannot do {:?}", std::mem::discriminant(&request)));
}

#[cfg(test)]
mod tests {
    use wwm_game_screen::{Capabilities, Settings};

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
        pub(super) fn start_match(&self, _: String, _: Vec<u8>) {}
        pub(super) fn tell_match(&self, _: Vec<u8>) {}
        pub(super) fn pause_match(&self, _: bool) {}
        pub(super) fn end_match(&self, _: bool) {}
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
                shell.take_recording(&mut screen, None);
            }
            shell.serve(Duration::ZERO, &mut screen);
            assert_eq!(screen.place(), place);
        }
    }
}
