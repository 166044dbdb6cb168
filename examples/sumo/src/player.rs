//! One player: a client that runs the arena ahead of the host, so that its marble answers at once.

use std::time::Duration;

use anyhow::{Result, bail};
use glam::{Vec3, Vec3Swizzles};
use wwm_netproto::websocket::{Dialer, random_token};
use wwm_netproto::{sim::Conditions, *};

use crate::arena::{Arena, TILE_SPACING, tiles};
use crate::protocol::{Input, SEATS, Standings, Sumo};

pub(crate) struct Player {
    pub arena: Arena,
    pub standings: Standings,
    /// What to draw, and the effects that came in the last update.
    pub frame: Frame,
    pub effects: Vec<Effect>,
    pub dialer: Dialer,
    client: Client<Sumo>,
    predictor: Predictor<Sumo>,
}

impl Player {
    /// `loss` is the share of packets that the connection is to lose on purpose.
    pub(crate) fn join(address: &str, loss: f32) -> Result<Self> {
        let dialer = Dialer::new(format!("ws://{address}").parse()?, || {})?;
        let dialer = dialer.with_conditions(Conditions::PERFECT.with_loss(loss));
        let client = Client::new(random_token(), ClientOptions::DEFAULT);
        let (standings, frame, effects, predictor) = Default::default();
        Ok(Self { arena: Arena::new()?, standings, frame, effects, dialer, client, predictor })
    }

    pub(crate) fn update(&mut self, now: Duration, input: Input) -> Result<()> {
        self.dialer.pump(now, &mut self.client);
        if let Status::Refused(reason) = self.client.status() {
            bail!("{reason}");
        }
        self.effects.clear();
        while let Some(cue) = self.client.poll(now) {
            match cue {
                Cue::Snapshot(Serde(standings)) => self.standings = standings,
                Cue::Start(playing) => self.effects.push(*playing.effect()),
                _ => {}
            }
        }
        let seat_of = |id: ClientId| self.standings.clients.iter().position(|&client| client == Some(id.0));
        self.arena.own_seat = self.client.id().and_then(seat_of);
        let predicted = self.predictor.update(now, &mut self.client, &mut self.arena, |_| Serde(input))?;
        if let Some(frame) = predicted {
            self.frame.clone_from(frame);
        }
        self.dialer.pump(now, &mut self.client);
        Ok(())
    }

    /// The bout's clock, as it is drawn.
    pub(crate) fn seconds(&self) -> f32 {
        self.arena.bout.seconds_at(self.frame.tick())
    }

    pub(crate) fn own_marble(&self) -> Option<RigidBody> {
        self.frame.body(self.arena.own_seat? as u32)
    }

    /// What a bot does: it keeps off the edge, charges the nearest marble, and backs off after a dash.
    pub(crate) fn bot_input(&self) -> Option<Input> {
        let soon = |body: RigidBody| (Vec3::from(body.position) + Vec3::from(body.velocity) * 0.35).xz();
        let own = self.own_marble()?;
        let here = soon(own);
        let rivals = self.frame.bodies().take(SEATS).filter(|it| it.id != own.id && it.position[1] > 0.0);
        let rival = rivals.map(soon).min_by_key(|at| (at.distance(here) * 100.0) as u32).unwrap_or_default();
        let doomed = tiles().filter(|tile| tile.drops_at < self.seconds() + 2.5);
        let safe_rings = doomed.map(|tile| tile.ring - 1).min().unwrap_or(4).max(1);
        let danger = here.length() - 0.85 * TILE_SPACING * safe_rings as f32;
        // Near the bumper it goes round, and not through.
        let detour = here.perp() * here.perp_dot(rival).signum() * (3.0 - here.length()).max(0.0);
        let retreat = here.normalize_or_zero() * (danger + 1.0).max(0.0);
        let zeal = if *self.frame.values().get(own.id as usize)? > 30.0 { -0.6 } else { 1.0 };
        let dash = danger < -1.5 && here.distance(rival) < 2.5 && here.length() < rival.length() + 0.3;
        Some(Input::new((rival - here + detour).normalize_or_zero() * zeal - retreat, dash))
    }
}
