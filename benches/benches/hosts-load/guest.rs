//! A guest who races again and again in a room of their own, steered by the safe pilot.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use wwm_game_sim::{Autopilot, PreparedStage, Role, RoomRequest, Session};
use wwm_maze_core::Stage;
use wwm_netproto::websocket::{Dialer, random_token};

pub(crate) struct Guest {
    pub name: String,
    /// Whether a host has told them their place.
    pub is_ranked: bool,
    /// When they first stood in a lobby after losing their room.
    pub moved_at: Option<Duration>,
    session: Session,
    dialer: Dialer,
    pilot: Option<Autopilot>,
    has_asked: bool,
}

impl Guest {
    pub(crate) fn new(link: &str, number: usize) -> Self {
        let name = format!("guest-{number}");
        let dialer = Dialer::new(link.replace('#', &format!("/{name}#")).parse().unwrap(), || ()).unwrap();
        let session = Session::remote(random_token(), &name);
        Self { name, is_ranked: false, moved_at: None, session, dialer, pilot: None, has_asked: false }
    }

    /// Whether their host has spoken within the last second.
    pub(crate) fn is_served(&mut self, now: Duration) -> bool {
        self.session.lobby().is_some() && self.session.client().silence(now) < Duration::from_secs(1)
    }

    pub(crate) fn update(&mut self, now: Duration) -> Option<()> {
        static STAGE: OnceLock<Arc<PreparedStage>> = OnceLock::new();
        self.dialer.pump(now, self.session.client());
        self.session.advance(now, 0.0).unwrap();
        if let Some(transfer) = self.session.take_transfer() {
            let stage = STAGE.get_or_init(|| {
                PreparedStage::new(&Stage::from_json(&transfer.stage).unwrap()).unwrap().into()
            });
            self.session.set_stage(Arc::clone(stage));
        }
        if self.moved_at.is_none()
            && self.session.client().sessions_lost() > 0
            && self.session.state().is_none()
        {
            self.moved_at = Some(now);
            self.has_asked = false;
        }
        self.is_ranked |= self.session.lobby()?.placing.as_ref().is_some_and(|placing| placing.place > 0);
        let stage = STAGE.get().filter(|_| self.session.has_stage())?;
        let Some(state) = self.session.predicted_state() else {
            self.pilot = None;
            self.has_asked = self.has_asked || self.session.request(RoomRequest::role(Role::Ready));
            return None;
        };
        self.has_asked = false;
        let pilot = self.pilot.get_or_insert_with(|| Autopilot::new(Arc::clone(stage), 0));
        let command = pilot.steer(&state, self.session.motion())?;
        self.session.steer(command).then_some(())
    }
}
