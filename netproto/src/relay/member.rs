//! One connection's life, whatever carries it.

use std::future::poll_fn;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};

use super::frame::{BEAT, Down, Hello, Up};
use super::node::Node;
use super::rooms::Membership;
use super::wire::{Ending, Wire};
use super::{Join, Rejection, Role, lock};
use crate::websocket::{Bucket, IO_TIMEOUT};

/// Under Nagle's algorithm a client holds its next message until the last is acknowledged. Something sent to
/// it carries that acknowledgement, which would otherwise be delayed by up to half a second.
const FILLER_INTERVAL: Duration = Duration::from_millis(50);
/// A client counts as playing for this long after a message.
const PLAYING: Duration = Duration::from_secs(1);

/// `address` is `None` for the embedding program and for other nodes, whose limits are applied elsewhere.
pub(super) async fn serve(node: Arc<Node>, mut wire: Wire, address: Option<IpAddr>) {
    // Boxed, so that a connection's task is only as large as its long, idle middle needs.
    let ending = match Box::pin(admit(&node, &mut wire, address)).await {
        Ok((membership, hello)) => {
            pump(&node, &mut wire, &membership, &hello).await.unwrap_or_else(|ending| ending)
        }
        Err(ending) => ending,
    };
    Box::pin(async {
        if let Some(rejection) = ending {
            node.metrics.rejections.fetch_add(1, Relaxed);
            wire.send([Down::Rejected(rejection).to_frame()]).await.ok();
        }
        wire.close().await;
    })
    .await;
}

async fn admit(node: &Node, wire: &mut Wire, address: Option<IpAddr>) -> Result<(Membership, Hello), Ending> {
    let first = node.stop.run_until_cancelled(timeout(IO_TIMEOUT, wire.receive())).await;
    let frame = first.and_then(Result::ok).ok_or(None)??;
    let hello = Hello::parse(&frame)?;
    let guesser = address.filter(|_| matches!(hello.join, Join::Code(_)));
    if guesser.is_some_and(|address| !node.guard.pay_for_guess(address)) {
        return Err(Some(Rejection::TooManyGuesses));
    }
    let refund = || guesser.inspect(|&address| node.guard.refund_guess(address));

    #[cfg(feature = "nats")]
    if let Some(cluster) = node.cluster.get()
        && hello.join != Join::New
        && !lock(&node.rooms).holds(&hello.join)
        && let Some(home) = cluster.find(&hello.join).await
    {
        refund();
        return Err(cluster.tunnel(node, home, frame, wire).await);
    }

    let entered = {
        let mut rooms = lock(&node.rooms);
        if rooms.holds(&hello.join) {
            refund();
        }
        rooms
            .enter(hello.role, &hello.join, || address.is_none_or(|address| node.guard.pay_for_room(address)))
    };
    node.announce();
    if matches!(entered, Err(Rejection::WrongCode)) {
        node.metrics.wrong_codes.fetch_add(1, Relaxed);
    }
    Ok((entered?, hello))
}

async fn pump(
    node: &Node,
    wire: &mut Wire,
    membership: &Membership,
    hello: &Hello,
) -> Result<Ending, Ending> {
    let limits = &node.limits;
    let (max_message, seats) = match hello.role {
        Role::Screen => (limits.screen_message, u32::try_from(limits.phones_per_room).unwrap_or(u32::MAX)),
        Role::Phone => (limits.phone_message, 1),
    };
    let rate = limits.message_rate.saturating_mul(seats).max(1);
    let mut last_heard = Instant::now();
    let mut bucket = Bucket::new(last_heard, Duration::from_secs(1) / rate, rate.saturating_mul(5));
    let mut last_sent = last_heard;
    let mut playing_until = None;
    let mut batch = Vec::new();
    // Moved only when it fires: moving a timer for every message would cost more than the message.
    let mut timer = pin!(sleep(limits.idle_timeout));
    loop {
        tokio::select! {
            biased;
            closed = poll_fn(|context| membership.outbox.poll_take(context, &mut batch)) => {
                wire.send(batch.drain(..)).await?;
                if closed.is_some() {
                    return Ok(closed);
                }
                if hello.filler {
                    last_sent = Instant::now();
                }
            }
            frame = wire.receive() => {
                let frame = frame?;
                last_heard = Instant::now();
                if !bucket.take(last_heard) {
                    return Ok(Some(Rejection::TooFast));
                }
                match Up::parse(&frame).ok_or(Rejection::Malformed)? {
                    Up::Beat => membership.outbox.push(BEAT),
                    Up::Goodbye => {
                        membership.leave();
                        return Ok(None);
                    }
                    Up::Message(_, text) if text.len() > max_message => return Ok(Some(Rejection::TooLarge)),
                    Up::Message(to, text) => {
                        membership.forward(to, text);
                        node.metrics.messages.fetch_add(1, Relaxed);
                        node.metrics.bytes.fetch_add(text.len() as u64, Relaxed);
                        if hello.filler && playing_until.replace(last_heard + PLAYING).is_none() {
                            timer.as_mut().reset(last_sent + FILLER_INTERVAL);
                        }
                    }
                }
            }
            () = &mut timer => {
                let now = Instant::now();
                let Some(time_left) = limits.idle_timeout.checked_sub(now - last_heard) else { return Ok(None) };
                playing_until.take_if(|until| *until <= now);
                if playing_until.is_some() && now - last_sent >= FILLER_INTERVAL {
                    wire.send([BEAT]).await?;
                    last_sent = now;
                }
                match playing_until {
                    Some(_) => timer.as_mut().reset(last_sent + FILLER_INTERVAL),
                    None => timer.set(sleep(time_left)),
                }
            }
        }
    }
}
