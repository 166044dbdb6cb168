//! The authoritative server: it seats players, runs bout after bout, and trusts nothing but inputs.

use std::time::Duration;

use anyhow::Result;
use wwm_netproto::{websocket::Hub, *};

use crate::arena::{Arena, SEA_LEVEL};
use crate::protocol::{BUMPED, Bout, FELL, SEATS, Standings, Sumo, TICK_RATE};

pub(crate) struct Host {
    pub standings: Standings,
    pub arena: Arena,
    pub frame: Frame,
    server: Server<Sumo>,
    hub: Hub,
}

impl Host {
    pub(crate) fn new(hub: Hub) -> Result<Self> {
        let options = ServerOptions::DEFAULT.with_tick_rate(TICK_RATE as f32).with_max_clients(SEATS);
        let server = Server::new(options.with_resume_window(Duration::from_secs(5)));
        Ok(Self { standings: Standings::default(), arena: Arena::new()?, frame: Frame::new(0), server, hub })
    }

    pub(crate) fn update(&mut self, now: Duration) -> Result<()> {
        let before = self.standings;
        self.hub.receive(now, &mut self.server);
        while let Some(event) = self.server.poll_event() {
            match event {
                ServerEvent::Joined { client, .. } => self.standings.replace(None, Some(client.0)),
                ServerEvent::Left(client) => self.standings.replace(Some(client.0), None),
                _ => {}
            }
        }
        while f64::from(self.frame.tick()) < now.as_secs_f64() * f64::from(TICK_RATE) {
            self.step(self.frame.tick())?;
        }
        if self.standings != before {
            self.server.resync_all();
        }
        self.hub.flush(now, &mut self.server, |_| Serde(self.standings));
        Ok(())
    }

    fn step(&mut self, tick: u32) -> Result<()> {
        let seats: Vec<_> = (0..SEATS).filter(|&seat| self.standings.clients[seat].is_some()).collect();
        let Bout { start, end, .. } = self.arena.bout;
        let before = heights(&self.frame);
        let has_newcomer = tick < start && seats.iter().any(|&seat| before[seat] < 0.0);
        if seats.len() >= 2 && (end == 0 || tick.saturating_sub(end) > 4 * TICK_RATE || has_newcomer) {
            self.arena.bout = Bout { start: tick + 3 * TICK_RATE, end: u32::MAX, ..Bout::default() };
            self.arena.line_up(&seats)?;
            self.standings.winner = None;
        }
        for (input, client) in self.arena.bout.inputs.iter_mut().zip(self.standings.clients) {
            let Some(client) = client.map(ClientId) else { continue };
            *input = self.server.take_inputs(client, tick).last().map_or(*input, |input| input.0);
        }
        self.arena.step(tick, &Serde::default())?;
        self.frame = Frame::new(tick + 1);
        self.arena.save(&mut self.frame);
        if (start..end).contains(&tick) {
            self.judge(before, heights(&self.frame));
        }
        for client in self.standings.clients.into_iter().flatten() {
            self.server.set_feedback(ClientId(client), &Serde(self.arena.bout));
        }
        self.server.publish_frame(&self.frame);
        Ok(())
    }

    /// Reports bumps and falls, and ends the bout when at most one marble is left.
    fn judge(&mut self, before: [f32; SEATS], after: [f32; SEATS]) {
        let fallen = (0..SEATS).filter(|&seat| before[seat] > SEA_LEVEL && after[seat] <= SEA_LEVEL);
        let mut effects: Vec<_> = fallen.map(|seat| Effect::new(FELL).with_target(seat as i32)).collect();
        let bumps = self.arena.world.contacts().iter().filter(|bump| bump.speed > 5.0 && bump.normal.y < 0.5);
        let seats = bumps.flat_map(|bump| self.arena.world.tag(bump.ball));
        effects.extend(seats.map(|seat| Effect::new(BUMPED).with_target(seat as i32)));
        self.server.publish(self.frame.tick(), &effects);
        if after.iter().filter(|&&height| height > SEA_LEVEL).count() < 2 {
            let highest = (0..SEATS).max_by(|&a, &b| after[a].total_cmp(&after[b])).unwrap_or_default();
            self.standings.winner = Some(highest);
            self.standings.wins[highest] += 1;
            self.arena.bout.end = self.frame.tick();
        }
    }
}

fn heights(frame: &Frame) -> [f32; SEATS] {
    std::array::from_fn(|seat| frame.body(seat as u32).map_or(f32::MIN, |body| body.position[1]))
}
