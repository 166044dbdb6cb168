//! The connection to NATS and its tasks, for a caller that is not async and must never wait.

use std::collections::HashMap;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use async_nats::connection::State;
use async_nats::jetstream::kv::Store;
use async_nats::jetstream::stream::{Config, DiscardPolicy};
use async_nats::{Client, ConnectOptions, Subscriber, jetstream};
use futures_util::StreamExt;
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::time::{sleep, timeout};
use wwm_netproto::ConnectionId;
use wwm_netproto::websocket::random_token;

use super::super::stepper::Alarm;
use super::SharedRuns;
use super::notes::{HostId, Note, begin_batch, read_batch};
use super::placement::{HEARTBEAT, Placement, ROOM_LIFE};
use crate::terminal::note;

/// The version of what hosts say to each other is part of its subjects, and of the buckets' names.
const SUBJECT: &str = "wwm.host.v1";
/// Well below the 1 MB that NATS takes.
const BATCH_BYTES: usize = 256 << 10;
/// Batches that wait for NATS. Beyond it one is dropped, which its receiver notices.
const MAX_WAITING_BATCHES: usize = 1024;
/// After this a guest gets a room on the host that they came to.
const PLACING_TIME: Duration = Duration::from_secs(2);

pub(super) enum News {
    Placed(ConnectionId, HostId),
    Notes(HostId, Vec<Note>),
    /// The host has died, or some of its notes were lost.
    Lost(HostId),
    NewLink,
}

#[derive(Clone)]
struct NewsSender(mpsc::Sender<News>, Alarm);

impl NewsSender {
    fn send(&self, news: News) {
        self.0.send(news).ok();
        self.1.wake_if_idle();
    }
}

pub(super) struct Nats {
    pub id: HostId,
    pub code: String,
    pub runs: SharedRuns,
    client: Client,
    placement: Arc<Placement>,
    news: NewsSender,
    inbox: mpsc::Receiver<News>,
    /// For each host, the number of the next batch, and that batch if it has been begun.
    batches: HashMap<HostId, (u64, Vec<u8>)>,
    outbox: Sender<(HostId, Vec<u8>)>,
}

impl Nats {
    pub(super) fn connect(url: &str, code: &str, is_new: bool, alarm: Alarm) -> Result<Option<Self>> {
        // Its tasks last as long as the program, and so does the thread that ranks through it.
        let runtime: &Runtime = Box::leak(Box::new(
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?,
        ));
        runtime
            .block_on(Self::start(url, code, is_new, alarm))
            .context("cannot join the other hosts through NATS")
    }

    async fn start(url: &str, code: &str, is_new: bool, alarm: Alarm) -> Result<Option<Self>> {
        let client = connect(url).await?;
        if !client.server_info().jetstream {
            note(
                "warning: NATS runs without JetStream (-js), so this host has a link of its own and shares only phones",
            );
            return Ok(None);
        }
        let context = jetstream::new(client.clone());
        let link = bucket(&context, "wwm_link_v1", Duration::ZERO).await?;
        let times = bucket(&context, "wwm_times_v1", Duration::ZERO).await?;
        let rooms = bucket(&context, "wwm_rooms_v1", ROOM_LIFE).await?;
        let id = u128::from_le_bytes(random_token()) as HostId;
        let placement = Arc::new(Placement::new(id, rooms));
        let code = agree_on_code(&link, code, is_new).await?;

        let (sender, inbox) = mpsc::channel();
        let news = NewsSender(sender, alarm);
        let (outbox, unsent) = channel(MAX_WAITING_BATCHES);
        tokio::spawn(publish_batches(client.clone(), unsent));
        tokio::spawn(read_batches(client.subscribe(format!("{SUBJECT}.{id}")).await?, news.clone()));
        tokio::spawn(hear_beats(client.subscribe(format!("{SUBJECT}.alive")).await?, Arc::clone(&placement)));
        tokio::spawn(beat(client.clone(), id, Arc::clone(&placement), news.clone()));
        tokio::spawn(renew(Arc::clone(&placement)));
        tokio::spawn(watch_code(link, code.clone(), news.clone()));
        // A host that has not been heard yet would count as dead, and lose its rooms.
        sleep(HEARTBEAT * 2).await;
        let runs = SharedRuns { store: times, runtime: tokio::runtime::Handle::current() };
        Ok(Some(Self { id, code, runs, client, placement, news, inbox, batches: HashMap::new(), outbox }))
    }

    pub(super) fn poll(&mut self) -> Option<News> {
        self.inbox.try_recv().ok()
    }

    pub(super) fn report(&self, room_names: Vec<String>) {
        self.placement.set_own_rooms(room_names);
    }

    /// Answers with [`News::Placed`].
    pub(super) fn place(&self, connection: ConnectionId, room: String) {
        let id = self.id;
        let placement = Arc::clone(&self.placement);
        let news = self.news.clone();
        if self.client.connection_state() != State::Connected {
            return news.send(News::Placed(connection, id));
        }
        self.runs.runtime.spawn(async move {
            let placed = timeout(PLACING_TIME, placement.place(&room)).await;
            news.send(News::Placed(connection, placed.ok().and_then(Result::ok).unwrap_or(id)));
        });
    }

    /// The note goes out with the next [`flush`](Self::flush).
    pub(super) fn post(&mut self, to: HostId, note: Note) {
        let (number, batch) = self.batches.entry(to).or_default();
        if batch.is_empty() {
            *batch = begin_batch(self.id, *number);
            *number += 1;
        }
        note.write(batch);
        if batch.len() > BATCH_BYTES {
            self.flush();
        }
    }

    pub(super) fn flush(&mut self) {
        for (&to, (_, batch)) in self.batches.iter_mut().filter(|(_, (_, batch))| !batch.is_empty()) {
            self.outbox.try_send((to, std::mem::take(batch))).ok();
        }
    }
}

/// The address holds any name and password, or a token, as they are spelled in a URL.
async fn connect(url: &str) -> Result<Client> {
    let address: async_nats::ServerAddr = url.parse()?;
    let decode = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let options = match (address.username().map(decode), address.password().map(decode)) {
        (Some(user), Some(password)) => ConnectOptions::with_user_and_password(user, password),
        (Some(token), None) => ConnectOptions::with_token(token),
        _ => ConnectOptions::new(),
    };
    Ok(options.no_echo().connect(address).await?)
}

/// Entries last for `max_age`, or with zero for ever. A bucket that exists keeps its settings, so that an operator can
/// give it replicas. `create_key_value` would do, but cannot read the account of a NATS 2.9, which Debian has.
async fn bucket(context: &jetstream::Context, name: &str, max_age: Duration) -> Result<Store> {
    let stream = Config {
        name: format!("KV_{name}"),
        subjects: vec![format!("$KV.{name}.>")],
        max_messages_per_subject: 1,
        max_age,
        allow_rollup: true,
        deny_delete: true,
        discard: DiscardPolicy::New,
        ..Config::default()
    };
    context.get_or_create_stream(stream).await?;
    Ok(context.get_key_value(name).await?)
}

async fn agree_on_code(link: &Store, own: &str, is_new: bool) -> Result<String> {
    if is_new {
        link.put("code", own.to_owned().into()).await?;
    } else {
        // It fails if another host has come first.
        link.create("code", own.to_owned().into()).await.ok();
    }
    Ok(String::from_utf8(link.get("code").await?.context("it does not store the link")?.into())?)
}

async fn watch_code(link: Store, code: String, news: NewsSender) {
    loop {
        sleep(HEARTBEAT * 4).await;
        if link.get("code").await.is_ok_and(|stored| stored.is_some_and(|stored| stored != code.as_bytes())) {
            return news.send(News::NewLink);
        }
    }
}

async fn publish_batches(client: Client, mut unsent: Receiver<(HostId, Vec<u8>)>) {
    while let Some((to, batch)) = unsent.recv().await {
        client.publish(format!("{SUBJECT}.{to}"), batch.into()).await.ok();
    }
}

/// NATS may lose a message, and a stream must not go on after a gap.
async fn read_batches(mut batches: Subscriber, news: NewsSender) {
    let mut expected = HashMap::new();
    while let Some(message) = batches.next().await {
        let Some((from, number, notes)) = read_batch(&message.payload) else { continue };
        if expected.insert(from, number.wrapping_add(1)).unwrap_or(0) != number {
            news.send(News::Lost(from));
        }
        news.send(News::Notes(from, notes));
    }
}

async fn hear_beats(mut beats: Subscriber, placement: Arc<Placement>) {
    while let Some(message) = beats.next().await {
        if let Ok((host, rooms)) = serde_json::from_slice(&message.payload) {
            placement.hear(host, rooms);
        }
    }
}

async fn beat(client: Client, id: HostId, placement: Arc<Placement>, news: NewsSender) {
    loop {
        let rooms = placement.count_own_rooms();
        placement.hear(id, rooms);
        if client.connection_state() == State::Connected {
            let alive = serde_json::json!([id, rooms]).to_string();
            timeout(HEARTBEAT, client.publish(format!("{SUBJECT}.alive"), alive.into())).await.ok();
        }
        sleep(HEARTBEAT).await;
        for host in placement.take_dead() {
            news.send(News::Lost(host));
        }
    }
}

async fn renew(placement: Arc<Placement>) {
    loop {
        sleep(ROOM_LIFE / 3).await;
        placement.renew().await;
    }
}
