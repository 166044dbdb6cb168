//! A server and its clients, through the link simulator.

mod any_schedule;
mod behaviour;
mod timeline;

use std::time::Duration;

use wwm_netproto::sim::{Conditions, Network};
use wwm_netproto::{ClientId, ClientOptions, Cue, Effect, Server, ServerEvent, ServerOptions};

use crate::{History, Ledger, ms};

/// What one client has made of its cues.
#[derive(Default)]
struct Screen {
    values: Vec<i32>,
    snapshots: usize,
}

/// A game in which each command's value is appended to the state. An effect with a `target` above zero is for
/// the client one below that number alone.
struct World {
    net: Network<Ledger>,
    effects: Vec<Effect>,
    screens: Vec<Screen>,
    /// The events other than commands.
    log: Vec<String>,
}

fn sees(client: ClientId, effect: &Effect) -> bool {
    effect.target == 0 || effect.target == client.0 as i32 + 1
}

fn view(effects: &[Effect], client: ClientId) -> History {
    History {
        values: effects.iter().filter(|effect| sees(client, effect)).map(|effect| effect.value).collect(),
    }
}

impl World {
    fn new(options: ServerOptions, seed: u64) -> Self {
        Self {
            net: Network::new(Server::new(options), seed),
            effects: Vec::new(),
            screens: Vec::new(),
            log: Vec::new(),
        }
    }

    fn join(&mut self, conditions: Conditions) -> usize {
        self.screens.push(Screen::default());
        self.net.join(ClientOptions::DEFAULT, conditions)
    }

    fn happen(&mut self, effect: Effect) {
        self.effects.push(effect);
        self.net.server.publish_visible(self.effects.len() as u32, &[effect], sees);
    }

    fn step(&mut self, elapsed: Duration) {
        self.net.step(elapsed, |client| view(&self.effects, client)).unwrap();
        while let Some(event) = self.net.server.poll_event() {
            match event {
                ServerEvent::Command(_, effect) => self.happen(effect),
                ServerEvent::Input(_, input) => self.log.push(format!("Input {}", input.value)),
                ServerEvent::Finished { tick, effect, .. } => {
                    self.log.push(format!("Finished {tick} {}", effect.value))
                }
                other => self.log.push(format!("{other:?}")),
            }
        }
        let now = self.net.now();
        for (peer, screen) in self.net.peers.iter_mut().zip(&mut self.screens) {
            while let Some(cue) = peer.client.poll(now) {
                match cue {
                    Cue::Snapshot(state) => {
                        *screen = Screen { values: state.values, snapshots: screen.snapshots + 1 }
                    }
                    Cue::Start(playing) => screen.values.push(playing.effect().value),
                    _ => {}
                }
            }
        }
    }

    fn run(&mut self, milliseconds: u64) {
        for _ in 0..milliseconds / 10 {
            self.step(ms(10));
        }
    }
}
