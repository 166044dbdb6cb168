use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use wwm_netproto::{ClientId, Effect, Protocol, Server, ServerEvent};

use crate::recording::Recorder;
use crate::{
    Autopilot, ClientMessage, Command, Entrant, Error, Feedback, Match, PreparedStage, RecordedMatch,
    RoomRequest, Setup, Skill, Snapshot, TICK_RATE,
};

/// Commands that may wait for their tick, for each player. More push the oldest through early.
const MAX_WAITING: usize = TICK_RATE as usize;

/// The game's types on the wire.
#[derive(Clone, Copy, Debug)]
pub struct MazeProtocol;

impl Protocol for MazeProtocol {
    const VERSION: u32 = 1;
    type State = Snapshot;
    type Command = ClientMessage;
    type Effect = Effect;
    type Object = ();
    /// A predicting client stamps [`Command`]s with ticks instead.
    type Input = ();
    type Feedback = Feedback;
}

/// Runs and records a match for the clients of a server, which the caller owns and feeds.
#[derive(Debug)]
pub struct Host {
    recorder: Recorder,
    /// The players that each client steers. Other clients watch.
    seats: BTreeMap<ClientId, Range<usize>>,
    waiting: Vec<VecDeque<Command>>,
    due: Vec<Command>,
    /// By player.
    bots: BTreeMap<usize, Autopilot>,
}

impl Host {
    /// A match in which nobody is seated yet.
    pub fn new(prepared: Arc<PreparedStage>, setup: &Setup) -> Result<Self, Error> {
        let bot = |(player, entrant): (usize, &Entrant)| {
            let skill = *Skill::ALL.get(entrant.bot.checked_sub(1)? as usize)?;
            Some((player, Autopilot::new(Arc::clone(&prepared), player).with_skill(skill)))
        };
        let bots = setup.entrants.iter().enumerate().filter_map(bot).collect();
        let recorder = Recorder::new(prepared, setup)?;
        let waiting = vec![VecDeque::new(); setup.entrants.len()];
        Ok(Self { recorder, seats: BTreeMap::new(), waiting, due: Vec::new(), bots })
    }

    /// Lets `client` steer these players: several, if they share a screen.
    pub fn seat(&mut self, client: ClientId, players: Range<usize>) {
        self.seats.insert(client, players.start..players.end.min(self.waiting.len()));
    }

    /// The match that is hosted.
    pub fn game(&self) -> &Match {
        self.recorder.game()
    }

    /// Whether people took part, and only bots are still playing.
    pub(crate) fn waits_for_bots(&self) -> bool {
        let players = self.game().state().players.iter().enumerate();
        let mut people = players.filter(|(index, _)| !self.bots.contains_key(index)).peekable();
        !self.bots.is_empty() && people.peek().is_some() && people.all(|(_, person)| !person.is_playing())
    }

    /// What has been played so far, without a texture.
    pub fn recording(&self) -> RecordedMatch {
        self.recorder.recording()
    }

    /// Takes an event of the server's. A client can steer only its own players; if it loses its
    /// connection they let go, and if it leaves they retire.
    pub fn handle(&mut self, event: &ServerEvent<MazeProtocol>) {
        let (ServerEvent::Command(client, _) | ServerEvent::Disconnected(client) | ServerEvent::Left(client)) =
            event
        else {
            return;
        };
        for player in self.seats.get(client).cloned().unwrap_or_default() {
            match event {
                ServerEvent::Command(_, ClientMessage { wish: Some(RoomRequest::Steer(command)) })
                    if command.player as usize == player =>
                {
                    self.waiting[player].push_back(*command);
                    if self.waiting[player].len() > MAX_WAITING {
                        // Merged, so that a flood of commands costs no memory.
                        let early = self.waiting[player].pop_front();
                        self.due.retain(|due| due.player as usize != player);
                        self.due.extend(early);
                    }
                }
                ServerEvent::Command(..) => {}
                _ => {
                    let retire = matches!(event, ServerEvent::Left(_));
                    self.waiting[player] = [Command { retire, ..Command::steer(player, None) }].into();
                }
            }
        }
    }

    /// Plays one tick and publishes it.
    pub fn step(&mut self, server: &mut Server<MazeProtocol>) -> Result<(), Error> {
        let tick = self.game().tick();
        for (&client, players) in &self.seats {
            for input in server.take_inputs_as::<Command>(client, tick) {
                if players.contains(&(input.player as usize)) {
                    // In front of commands that wait for a later tick, and behind those that are due.
                    let queue = &mut self.waiting[input.player as usize];
                    let place = queue.iter().take_while(|command| command.tick <= tick).count();
                    queue.insert(place, Command { tick, ..input });
                }
            }
        }
        for queue in &mut self.waiting {
            // One command a tick stands for all that are due, so that a recording's size has a bound.
            let due = std::iter::from_fn(|| queue.pop_front_if(|command| command.tick <= tick));
            self.due.extend(due.reduce(|a, b| Command {
                jump: a.jump || b.jump,
                retire: a.retire || b.retire,
                ..b
            }));
        }
        if tick.is_multiple_of(Autopilot::TICKS_PER_DECISION) {
            let (state, motion) = (self.recorder.game().state(), self.recorder.motion());
            self.due.extend(self.bots.values_mut().filter_map(|bot| bot.steer(state, motion)));
        }
        let effects = self.recorder.step(&self.due)?;
        self.due.clear();
        server.publish(self.game().tick(), &effects);
        self.publish_motion(server);
        Ok(())
    }

    /// Publishes the motion as it is, as clients need before the first tick.
    pub fn publish_motion(&self, server: &mut Server<MazeProtocol>) {
        server.publish_motion(self.recorder.motion());
        for (&client, players) in &self.seats {
            if let Some(feedback) = self.game().feedback(players.start) {
                server.set_feedback(client, &feedback);
            }
        }
    }
}
