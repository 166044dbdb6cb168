//! `serve`: rooms for players on other machines, without a window.

mod batching;
mod bundle;
mod capture_queue;
#[cfg_attr(not(feature = "nats"), path = "no_cluster.rs")]
mod cluster;
mod load;
mod ranker;
mod stages;
mod stepper;
mod web_build;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use wwm_game_sim::{RoomServer, RoomServerOptions};
use wwm_netproto::websocket::{Hub, random_token};

use self::capture_queue::CaptureQueue;
use self::cluster::Cluster;
use self::ranker::Ranker;
use self::stages::hosted_stages;
use self::stepper::{Alarm, Stepper};
use super::open_stages;
use crate::cli::{Options, Serve};
use crate::pages::{BUNDLED, Bundled};
use crate::storage::{Home, HostStore};
use crate::terminal::{note, say, say_json};

const PATH: &str = "/play/";

pub(super) fn run(job: &Serve, options: &Options) -> Result<()> {
    ensure!(
        options.relay.is_none(),
        "a host is its own relay; to join it to others, use --nats in place of --relay"
    );
    let home = Home::find();
    let bundle = web_build::find_or_build(job, &home)
        .inspect_err(|error| note(format_args!("warning: browsers cannot play: {error:#}")))
        .ok();
    let stages = match &job.page {
        Some(page) => hosted_stages(&open_stages(page, options)?)?,
        None => {
            let host = |bundled: &Bundled| hosted_stages(&options.recipe().build(bundled.page()?)?);
            BUNDLED.iter().map(host).collect::<Result<Vec<_>>>()?.concat()
        }
    };
    let store = HostStore::open(&home).or_else(|error| {
        note(format_args!("warning: the link and the times last only until this host stops: {error:#}"));
        HostStore::in_memory()
    })?;
    if job.new_link {
        store.set_code(&random_code())?;
    }
    let alarm = Alarm::for_this_thread();
    let mut code = store.code_or(&random_code())?;
    let cluster = match &options.nats {
        Some(url) => Cluster::join(url, &code, job.new_link, &alarm)?,
        None => None,
    };
    if let Some(cluster) = &cluster {
        code = cluster.code().into();
        store.set_code(&code)?;
    }

    let mut limits = RoomServerOptions::default();
    limits.max_rooms = job.rooms.into();
    limits.allows_capture = job.allow_capture;
    limits.allows_screenshots = job.allow_screenshots;
    let first = Arc::clone(stages.first().context("the page has no stages")?);
    let ranker = Ranker::start(store, stages.clone(), cluster.as_ref().map(Cluster::runs))?;
    let rooms = RoomServer::new(stages, &code, limits).context("the page has no stages")?;

    let waker = alarm.clone();
    let mut hub = Hub::new(move || waker.wake_if_idle());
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
    let stopper = alarm.clone();
    crate::interrupt::on_interrupt(move || stopper.stop());
    let pin = relay.fingerprint().map_or(String::new(), |fingerprint| format!("#sha256={fingerprint}"));
    for url in relay.urls() {
        let link = format!("{}{PATH}{code}{pin}", url.trim_end_matches('/'));
        if options.json { say_json(&serde_json::json!({"link": link})) } else { say(link) }
    }
    let captures = CaptureQueue::new(options.recipe());
    Stepper { rooms, hub, captures, ranker, cluster, alarm }.run(options.json)
}

/// Fifty random bits, in letters that are not mistaken for each other.
fn random_code() -> String {
    let letter = |byte: &u8| char::from(b"23456789abcdefghijkmnpqrstuvwxyz"[usize::from(byte % 32)]);
    random_token().iter().take(10).map(letter).collect()
}
