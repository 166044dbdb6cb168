//! Several hosts behind one link, through NATS. See "Several hosts" in docs/hosting.md.
//!
//! JetStream's key-value store holds the link's code, which host has which room, and the ranked times. A guest who
//! arrives at another host than their room's is tunnelled there, so no match is replicated.

mod nats;
mod notes;
mod placement;
mod runs;

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Result, bail};
use wwm_game_sim::RoomServer;
use wwm_netproto::websocket::{Hub, HubEvent};
use wwm_netproto::{ConnectionId, Transmit};

use self::nats::{Nats, News};
use self::notes::{HostId, Kind, Note};
pub(super) use self::runs::SharedRuns;
use super::PATH;
use super::stepper::{Alarm, feed};

/// Connections that come through a tunnel are numbered from here, far above the hub's.
const FIRST_TUNNELLED: u64 = 1 << 62;
/// A client says hello and pings until it is answered, so more than this is a flood.
const MAX_EARLY_MESSAGES: usize = 32;

/// Where a connection to this host leads, unless that is to one of its own rooms.
enum Outbound {
    /// Its room's host is being looked up. These events wait.
    Placing(Vec<HubEvent>),
    Tunnel(HostId),
}

pub(super) struct Cluster {
    nats: Nats,
    outbound: HashMap<ConnectionId, Outbound>,
    /// The connections of other hosts that lead here, each with its number here, and the other way round.
    inbound: HashMap<(HostId, u64), ConnectionId>,
    origins: HashMap<ConnectionId, (HostId, u64)>,
    next_tunnelled: u64,
    next_report: Duration,
}

impl Cluster {
    /// Offers `code` for the link, which a running cluster takes only if it `is_new`. `None` if NATS has no JetStream.
    pub(super) fn join(url: &str, code: &str, is_new: bool, alarm: &Alarm) -> Result<Option<Self>> {
        Ok(Nats::connect(url, code, is_new, alarm.clone())?.map(|nats| Self {
            nats,
            outbound: HashMap::new(),
            inbound: HashMap::new(),
            origins: HashMap::new(),
            next_tunnelled: FIRST_TUNNELLED,
            next_report: Duration::ZERO,
        }))
    }

    pub(super) fn code(&self) -> &str {
        &self.nats.code
    }

    pub(super) fn runs(&self) -> SharedRuns {
        self.nats.runs.clone()
    }

    /// Passes what has come from guests and from other hosts on to where it belongs.
    pub(super) fn receive(&mut self, now: Duration, hub: &mut Hub, rooms: &mut RoomServer) -> Result<()> {
        while let Some(event) = hub.poll_event() {
            self.route(now, event, hub, rooms);
        }
        while let Some(news) = self.nats.poll() {
            match news {
                News::Placed(connection, host) => self.connect(now, connection, host, rooms),
                News::Notes(from, notes) => {
                    for note in notes {
                        self.read(now, from, note, hub, rooms);
                    }
                }
                News::Lost(host) => self.close_tunnels(host, hub, rooms),
                News::NewLink => bail!("another host has made a new link; start this one again to serve it"),
            }
        }
        if now >= self.next_report {
            self.next_report = now + placement::HEARTBEAT / 2;
            self.nats.report(rooms.room_names().map(String::from).collect());
        }
        Ok(())
    }

    /// Takes what is for tunnels out of what the rooms have sent.
    pub(super) fn send(
        &mut self,
        transmits: &mut Vec<Transmit>,
        datagrams: &mut Vec<(ConnectionId, Vec<u8>)>,
        rooms: &mut RoomServer,
    ) {
        let is_tunnelled = |transmit: &mut Transmit| {
            let (Transmit::Send(connection, _) | Transmit::Close(connection)) = transmit;
            connection.0 >= FIRST_TUNNELLED
        };
        for transmit in transmits.extract_if(.., is_tunnelled) {
            match transmit {
                Transmit::Send(connection, bytes) => self.answer(connection, Kind::Reply, bytes),
                Transmit::Close(connection) => {
                    self.answer(connection, Kind::Dismiss, Vec::new());
                    self.end_inbound(connection, rooms);
                }
            }
        }
        for (connection, bytes) in datagrams.extract_if(.., |(connection, _)| connection.0 >= FIRST_TUNNELLED)
        {
            self.answer(connection, Kind::ReplyDatagram, bytes);
        }
        self.nats.flush();
    }

    fn answer(&mut self, connection: ConnectionId, kind: Kind, bytes: Vec<u8>) {
        if let Some(&(host, connection)) = self.origins.get(&connection) {
            self.nats.post(host, Note { kind, connection, bytes });
        }
    }

    fn route(&mut self, now: Duration, event: HubEvent, hub: &mut Hub, rooms: &mut RoomServer) {
        let connection = match &event {
            &HubEvent::Opened { connection, ref path, .. } => {
                // A wrong link is refused here, and never reaches NATS.
                if let Some(name) = path.strip_prefix(PATH).and_then(|path| rooms.room_name(path)) {
                    self.outbound.insert(connection, Outbound::Placing(Vec::new()));
                    self.nats.place(connection, name);
                }
                connection
            }
            HubEvent::Message(connection, _)
            | HubEvent::Datagram(connection, _)
            | HubEvent::Closed(connection) => *connection,
            _ => return,
        };
        let is_last = matches!(event, HubEvent::Closed(_));
        match self.outbound.get_mut(&connection) {
            None => feed(rooms, now, event),
            Some(Outbound::Placing(early)) if early.len() < MAX_EARLY_MESSAGES => early.push(event),
            Some(Outbound::Placing(_)) => {
                self.outbound.remove(&connection);
                hub.send([Transmit::Close(connection)]);
            }
            Some(&mut Outbound::Tunnel(host)) => self.forward(host, event),
        }
        if is_last {
            self.outbound.remove(&connection);
        }
    }

    fn connect(&mut self, now: Duration, connection: ConnectionId, host: HostId, rooms: &mut RoomServer) {
        let Some(Outbound::Placing(early)) = self.outbound.remove(&connection) else { return };
        let is_here = host == self.nats.id;
        if !is_here {
            self.outbound.insert(connection, Outbound::Tunnel(host));
        }
        for event in early {
            if is_here { feed(rooms, now, event) } else { self.forward(host, event) }
        }
    }

    fn forward(&mut self, host: HostId, event: HubEvent) {
        let (kind, connection, bytes) = match event {
            HubEvent::Opened { connection, path, .. } => (Kind::Open, connection, path.into_bytes()),
            HubEvent::Message(connection, bytes) => (Kind::Message, connection, bytes),
            HubEvent::Datagram(connection, bytes) => (Kind::Datagram, connection, bytes),
            HubEvent::Closed(connection) => (Kind::Close, connection, Vec::new()),
            _ => return,
        };
        self.nats.post(host, Note { kind, connection: connection.0, bytes });
    }

    fn read(&mut self, now: Duration, from: HostId, note: Note, hub: &mut Hub, rooms: &mut RoomServer) {
        let Note { kind, connection: far, bytes } = note;
        let near = self.inbound.get(&(from, far)).copied();
        let own = ConnectionId(far);
        let is_tunnel = matches!(self.outbound.get(&own), Some(&Outbound::Tunnel(host)) if host == from);
        match (kind, near) {
            (Kind::Open, None) => {
                let near = ConnectionId(self.next_tunnelled);
                self.next_tunnelled += 1;
                self.inbound.insert((from, far), near);
                self.origins.insert(near, (from, far));
                rooms.connect(
                    now,
                    near,
                    String::from_utf8_lossy(&bytes).strip_prefix(PATH).unwrap_or_default(),
                );
            }
            (Kind::Message, Some(near)) => rooms.receive(now, near, &bytes),
            (Kind::Datagram, Some(near)) => rooms.receive_datagram(now, near, &bytes),
            (Kind::Close, Some(near)) => self.end_inbound(near, rooms),
            // This end has given the tunnel up, and the other has yet to learn it.
            (Kind::Message, None) => {
                self.nats.post(from, Note { kind: Kind::Dismiss, connection: far, bytes: Vec::new() })
            }
            (Kind::Reply, _) if is_tunnel => hub.send([Transmit::Send(own, bytes)]),
            (Kind::ReplyDatagram, _) if is_tunnel => hub.send_datagrams([(own, bytes)]),
            (Kind::Dismiss, _) if is_tunnel => hub.send([Transmit::Close(own)]),
            _ => {}
        }
    }

    fn end_inbound(&mut self, connection: ConnectionId, rooms: &mut RoomServer) {
        if let Some(origin) = self.origins.remove(&connection) {
            self.inbound.remove(&origin);
        }
        rooms.disconnect(connection);
    }

    /// The guests connect again by themselves, and go on from the last message that both ends have.
    fn close_tunnels(&mut self, host: HostId, hub: &mut Hub, rooms: &mut RoomServer) {
        let leads_there =
            |_: &_, outbound: &mut Outbound| matches!(outbound, Outbound::Tunnel(to) if *to == host);
        hub.send(self.outbound.extract_if(leads_there).map(|(connection, _)| Transmit::Close(connection)));
        for (_, connection) in self.inbound.extract_if(|(from, _), _| *from == host) {
            self.origins.remove(&connection);
            rooms.disconnect(connection);
        }
    }
}
