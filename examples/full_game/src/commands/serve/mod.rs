//! `serve`: rooms for players on other machines, without a window.

mod bundle;
mod capture_queue;
mod load;
mod stages;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wwm_game_sim::{RoomServer, RoomServerOptions, TICK_RATE};
use wwm_netproto::websocket::{Hub, HubEvent, random_token};
use wwm_physics::FixedClock;

use self::bundle::Bundle;
use self::capture_queue::CaptureQueue;
use self::load::Load;
use self::stages::hosted_stages;
use super::open_stages;
use crate::cli::{Options, Serve};
use crate::pages::{BUNDLED, Bundled};
use crate::storage::Home;
use crate::terminal::{note, say, say_json};

const PATH: &str = "/play/";

/// What other threads tell the one that steps the rooms.
#[derive(Debug, Default)]
struct Flags {
    should_stop: AtomicBool,
    /// While there are rooms, the next tick is soon enough for any message, and nothing need wake the thread.
    is_idle: AtomicBool,
}

pub(super) fn run(job: &Serve, options: &Options) -> Result<()> {
    ensure!(
        options.relay.is_none(),
        "a host is its own relay; to join it to others, use --nats in place of --relay"
    );
    let home = Home::find();
    let code = random_code();
    let bundle = Bundle::load(&job.web.clone().unwrap_or_else(|| home.folder().join("web")))
        .inspect_err(|error| note(format_args!("warning: browsers cannot play: {error:#}")))
        .ok();
    let stages = match &job.page {
        Some(page) => hosted_stages(&open_stages(page, options)?)?,
        None => {
            let host = |bundled: &Bundled| hosted_stages(&options.recipe().build(bundled.page()?)?);
            BUNDLED.iter().map(host).collect::<Result<Vec<_>>>()?.concat()
        }
    };
    let mut limits = RoomServerOptions::default();
    limits.max_rooms = job.rooms.into();
    limits.allows_capture = job.allow_capture;
    let first = Arc::clone(stages.first().context("the page has no stages")?);
    let rooms = RoomServer::new(stages, &code, limits).context("the page has no stages")?;

    let thread = std::thread::current();
    let flags = Arc::new(Flags::default());
    let waker = thread.clone();
    let shared = Arc::clone(&flags);
    let mut hub = Hub::new(move || {
        if shared.is_idle.load(Ordering::SeqCst) {
            waker.unpark()
        }
    });
    note(if bundle.is_some() {
        "Whoever has a link can open it in a browser, or join with `full_game join \"LINK\"`:"
    } else {
        "Whoever has a link can join with `full_game join \"LINK\"`:"
    });
    let site = bundle::site(bundle, &format!("{PATH}{code}"), &first).with_socket(PATH, hub.acceptor());
    let relay = options.for_phones(&home).start_relay(site)?;
    if let Err(error) = hub.listen_webtransport(relay.local_address()) {
        let address = relay.local_address();
        note(format_args!("warning: cannot listen for UDP on {address}, so guests use only TCP: {error}"));
    }
    let shared = Arc::clone(&flags);
    crate::interrupt::on_interrupt(move || {
        shared.should_stop.store(true, Ordering::Relaxed);
        thread.unpark();
    });
    let pin = relay.fingerprint().map_or(String::new(), |fingerprint| format!("#sha256={fingerprint}"));
    for url in relay.urls() {
        let link = format!("{}{PATH}{code}{pin}", url.trim_end_matches('/'));
        if options.json { say_json(&serde_json::json!({"link": link})) } else { say(link) }
    }
    step_rooms(rooms, hub, &flags, options)
}

/// Fifty random bits, in letters that are not mistaken for each other.
fn random_code() -> String {
    let letter = |byte: &u8| char::from(b"23456789abcdefghijkmnpqrstuvwxyz"[usize::from(byte % 32)]);
    random_token().iter().take(10).map(letter).collect()
}

/// Steps all rooms on this thread, until it is told to stop.
fn step_rooms(mut rooms: RoomServer, mut hub: Hub, flags: &Flags, options: &Options) -> Result<()> {
    let started = Instant::now();
    let mut clock = FixedClock::new(TICK_RATE)?;
    let mut last = Duration::ZERO;
    let mut captures = CaptureQueue::new(options.recipe());
    let mut load = Load::default();
    let mut outgoing = Vec::new();
    let mut datagrams = Vec::new();
    while !flags.should_stop.load(Ordering::Relaxed) {
        let now = started.elapsed();
        let was_empty = rooms.is_empty();
        flags.is_idle.store(was_empty, Ordering::SeqCst);
        while let Some(event) = hub.poll_event() {
            match event {
                HubEvent::Opened { connection, path, .. } => {
                    rooms.connect(now, connection, path.strip_prefix(PATH).unwrap_or_default())
                }
                HubEvent::Message(connection, bytes) => rooms.receive(now, connection, &bytes),
                HubEvent::Datagram(connection, bytes) => rooms.receive_datagram(now, connection, &bytes),
                HubEvent::Closed(connection) => rooms.disconnect(connection),
                _ => {}
            }
        }
        captures.serve(&mut rooms);
        let ticks = clock.advance(now - std::mem::replace(&mut last, now));
        for _ in 0..ticks {
            for failure in rooms.step(now, |transmit| outgoing.push(transmit)) {
                note(format_args!("warning: a room was closed: {failure}"));
            }
            datagrams.extend(rooms.drain_datagrams());
        }
        // All at once, so that the sockets' thread is woken once and not for each room.
        hub.send(outgoing.drain(..));
        hub.send_datagrams(datagrams.drain(..));
        let busy = started.elapsed() - now;
        if was_empty {
            load = Load::since(now);
        } else if let Some(report) = load.record(now, ticks, busy, &rooms).filter(|_| options.json) {
            say_json(&report);
        }
        let is_asleep = was_empty && rooms.is_empty();
        let wait =
            if is_asleep { Duration::from_secs(1) } else { clock.until_next_step().saturating_sub(busy) };
        std::thread::park_timeout(wait);
    }
    Ok(())
}
