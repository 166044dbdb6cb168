//! The server: commands in, effects out.

/// Written from `skirmish.proto` by `generate::Protos`, as is `web/skirmish.js`. A game does that in its
/// `build.rs`; an example has none, so a test keeps both files current.
#[allow(dead_code, unreachable_pub, reason = "generated")]
mod messages {
    include!("skirmish.rs");
}
mod rules;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use messages::{Command, Fight, Kind, Side, Skill};
use wwm_netproto::relay::{Relay, RelayError, RelayOptions, Security, Site};
use wwm_netproto::websocket::Hub;
use wwm_netproto::{Effect, Protocol, Server, ServerEvent, ServerOptions};

/// The foe moves when a client has played the hero's turn to its end, or else after this long.
const PATIENCE: Duration = Duration::from_secs(4);

struct Skirmish;

impl Protocol for Skirmish {
    const VERSION: u32 = 1;
    type State = Fight;
    type Command = Command;
    type Effect = Effect;
    type Object = ();
    type Input = ();
    type Feedback = ();
}

pub(crate) struct Host {
    hub: Hub,
    web: Relay,
    server: Server<Skirmish>,
    fight: Fight,
    /// Counts moves, so that a late report of an earlier one is not mistaken.
    tick: u32,
    began: Instant,
    foe_moves_at: Duration,
}

impl Host {
    pub(crate) fn start(address: SocketAddr) -> Result<Self, RelayError> {
        let thread = std::thread::current();
        let hub = Hub::new(move || thread.unpark());
        let site = Site::new()
            .with_file("/index.html", include_str!("../web/index.html"))
            .with_file("/main.js", include_str!("../web/main.js"))
            .with_file("/skirmish.js", include_str!("../web/skirmish.js"))
            .with_socket("/fight", hub.acceptor());
        let options =
            RelayOptions::default().with_listen(address).with_security(Security::Plain).with_site(site);
        Ok(Self {
            hub,
            web: Relay::start(options)?,
            server: Server::new(ServerOptions::DEFAULT),
            fight: Fight::begin(),
            tick: 0,
            began: Instant::now(),
            foe_moves_at: Duration::ZERO,
        })
    }

    pub(crate) fn url(&self) -> String {
        self.web.urls().swap_remove(0)
    }

    /// Waits briefly for messages, and answers them.
    pub(crate) fn step(&mut self) {
        std::thread::park_timeout(Duration::from_millis(100));
        let now = self.began.elapsed();
        self.hub.receive(now, &mut self.server);
        while let Some(event) = self.server.poll_event() {
            match event {
                ServerEvent::Command(_, command) if command.again && self.fight.over => {
                    self.fight = Fight::begin();
                    self.server.resync_all();
                }
                ServerEvent::Command(_, command) if !command.again => {
                    self.act(now, Side::Hero, command.skill())
                }
                ServerEvent::Finished { tick, effect, .. }
                    if tick == self.tick && effect.kind == Kind::Turn as i32 =>
                {
                    self.foe_moves_at = now;
                }
                _ => {}
            }
        }
        if now >= self.foe_moves_at {
            self.act(now, Side::Foe, self.fight.foe_skill());
        }
        self.hub.send(self.server.flush(now, |_| self.fight.clone()));
    }

    fn act(&mut self, now: Duration, side: Side, skill: Skill) {
        if self.fight.turn() == side && !self.fight.over {
            self.tick += 1;
            self.server.publish(self.tick, &self.fight.take_turn(side, skill));
            self.foe_moves_at = now + PATIENCE;
        }
    }
}
