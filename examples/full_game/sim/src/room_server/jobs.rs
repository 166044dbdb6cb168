//! Slow work that rooms leave to their host: making a page into stages, and ranking a run.

use std::sync::Arc;

use super::{RoomServer, Route};
use crate::room::PageSource;
use crate::{HostedStage, Room, Submission};

/// Pages that wait for the one under way.
const MAX_WAITING_CAPTURES: usize = 8;
/// Submissions that wait to be polled.
const MAX_WAITING_SUBMISSIONS: usize = 256;

impl RoomServer {
    /// The next address to capture, unless a page is being made. A guest chose it, so it must lead only to the
    /// public web. Answer with [`finish_capture`](Self::finish_capture).
    pub fn poll_capture(&mut self) -> Option<String> {
        match self.poll_page(|source| matches!(source, PageSource::Address(_)))? {
            PageSource::Address(address) => Some(address),
            PageSource::Screenshot(_) => None,
        }
    }

    /// The next file that a guest has offered as a screenshot, unless a page is being made. Answer with
    /// [`finish_capture`](Self::finish_capture).
    pub fn poll_screenshot(&mut self) -> Option<Vec<u8>> {
        match self.poll_page(|source| matches!(source, PageSource::Screenshot(_)))? {
            PageSource::Screenshot(file) => Some(file),
            PageSource::Address(_) => None,
        }
    }

    fn poll_page(&mut self, is_wanted: fn(&PageSource) -> bool) -> Option<PageSource> {
        let (route, source) =
            self.captures.pop_front_if(|(_, source)| !self.is_capturing && is_wanted(source))?;
        self.is_capturing = true;
        self.capturing_for = Some(route);
        Some(source)
    }

    /// The stages of the page that was polled last, or why it has none.
    pub fn finish_capture(&mut self, outcome: Result<Vec<Arc<HostedStage>>, String>) {
        let shared = |stage: Arc<HostedStage>| {
            let known = self.rooms().flat_map(Room::stages).find(|known| *known == &stage);
            known.cloned().unwrap_or(stage)
        };
        let outcome = outcome.map(|stages| stages.into_iter().map(shared).collect());
        self.is_capturing = false;
        if let Some(room) = self.capturing_for.take().and_then(|route| self.room_at(&route)) {
            room.finish_page(outcome);
        }
    }

    /// The next match to rank, on a stage that [has a leaderboard](HostedStage::set_leaderboard). Answer with
    /// [`finish_submission`](Self::finish_submission).
    pub fn poll_submission(&mut self) -> Option<Submission> {
        self.submissions.pop_front()
    }

    /// Tells those who finished their place, from one and by player, or else why they have none.
    pub fn finish_submission(&mut self, submission: Submission, places: Result<Vec<u32>, String>) {
        if let Some(room) = self.room_at(&submission.room) {
            for (client, player) in submission.clients {
                room.tell_place(
                    client,
                    places.clone().map(|places| places.get(player).copied().unwrap_or(0)),
                );
            }
        }
    }

    fn room_at(&mut self, route: &Route) -> Option<&mut Room> {
        self.slots.get_mut(route)?.room.as_mut()
    }

    pub(super) fn collect_jobs(&mut self) {
        for (route, slot) in self.slots.iter_mut().filter(|(_, slot)| slot.is_current()) {
            let Some(room) = &mut slot.room else { continue };
            match room.poll_page() {
                Some(source) if self.captures.len() < MAX_WAITING_CAPTURES => {
                    self.captures.push_back((route.clone(), source))
                }
                Some(_) => {
                    room.finish_page(Err("the server is busy with other pages; try again in a minute".into()))
                }
                None => {}
            }
            for submission in room.take_submissions() {
                if self.submissions.len() < MAX_WAITING_SUBMISSIONS {
                    self.submissions.push_back(Submission { room: route.clone(), ..submission });
                    continue;
                }
                for (client, _) in submission.clients {
                    room.tell_place(client, Err("the host is busy with other runs".into()));
                }
            }
        }
    }
}
