//! Server-sent events and POST in place of a WebSocket, for browsers whose `wss:` hangs on a self-signed certificate.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http_body_util::{BodyExt, Limited, StreamBody};
use hyper::{StatusCode, body, header};
use tokio::sync::mpsc::Sender;
use tokio::time::timeout;

use super::frame::Frame;
use super::http::{Request, Response, set, text};
use super::node::Node;
use super::wire::{Channel, Wire};
use super::{lock, member, random_text};
use crate::websocket::{Acceptor, Content, HubEvent, IO_TIMEOUT, MAX_STALL};

/// The open event streams, by their secret names.
pub(super) type Fallback = Mutex<HashMap<String, Sender<Frame>>>;

/// Opens a connection to the relay's rooms.
pub(super) fn open_member(node: &Arc<Node>, address: IpAddr) -> Response {
    let own = Arc::clone(node);
    open(node, move |channel| member::serve(own, Wire::Channel(channel), Some(address)))
}

/// Opens a connection to a hub. Each frame is one message, in base64.
pub(super) fn open_game(node: &Arc<Node>, game: Acceptor, path: String, address: IpAddr) -> Response {
    let stop = node.stop.clone();
    open(node, move |Channel { sender, mut receiver }| async move {
        let Some(mut link) = game.open(path, address).await else { return };
        let reading = async {
            while let Some(frame) = receiver.recv().await {
                link.limit.take_or_wait().await;
                let Ok(bytes) = BASE64_STANDARD.decode(frame.as_str()) else { break };
                game.post(HubEvent::Message(link.connection, bytes)).await;
            }
        };
        let writing = async {
            while let Some(Content::Binary(bytes)) = link.outgoing.recv().await {
                if sender.send_timeout(BASE64_STANDARD.encode(bytes).into(), MAX_STALL).await.is_err() {
                    break;
                }
            }
        };
        tokio::select! {
            biased;
            () = reading => {}
            () = writing => {}
            () = sender.closed() => {}
            () = stop.cancelled() => {}
        }
        game.post(HubEvent::Closed(link.connection)).await;
    })
}

/// The response's first event is the name to post to, and every event is a JSON string.
fn open<F: Future<Output = ()> + Send + 'static>(
    node: &Arc<Node>,
    serve: impl FnOnce(Channel) -> F,
) -> Response {
    // Short, so that what a slow reader has not taken stays in its outbox, where bytes are counted.
    let (near, Channel { sender, mut receiver }) = Channel::pair(4);
    let name = random_text(25);
    lock(&node.fallback).insert(name.clone(), sender);
    let frames =
        stream::iter([Frame::from(&name)]).chain(stream::poll_fn(move |context| receiver.poll_recv(context)));
    let events = frames.map(|frame| {
        Ok(body::Frame::data(Bytes::from(format!("data: {}\n\n", serde_json::Value::from(frame.as_str())))))
    });
    let own = Arc::clone(node);
    let serving = serve(near);
    node.tasks.spawn(async move {
        serving.await;
        lock(&own.fallback).remove(&name);
    });

    let mut response = Response::new(StreamBody::new(events).boxed_unsync());
    set(&mut response, header::CONTENT_TYPE, "text/event-stream");
    // Without it nginx collects events before passing them on.
    set(&mut response, header::HeaderName::from_static("x-accel-buffering"), "no");
    response
}

/// Takes a JSON array of frames for the connection that the query names.
pub(super) async fn deliver(node: &Node, request: Request) -> Response {
    let gone = || text(StatusCode::GONE, "this connection has ended\n");
    let Some(sender) = lock(&node.fallback).get(request.uri().query().unwrap_or_default()).cloned() else {
        return gone();
    };
    // Twice a frame leaves room for JSON's escapes.
    let body = Limited::new(request.into_body(), node.limits.frame().saturating_mul(2)).collect();
    let Ok(Ok(body)) = timeout(IO_TIMEOUT, body).await else {
        return text(StatusCode::PAYLOAD_TOO_LARGE, "the body is too large, or did not arrive\n");
    };
    let Ok(frames) = serde_json::from_slice::<Vec<String>>(&body.to_bytes()) else {
        return text(StatusCode::BAD_REQUEST, "the body must be a JSON array of strings\n");
    };
    for frame in frames {
        if sender.send(frame.into()).await.is_err() {
            return gone();
        }
    }
    text(StatusCode::NO_CONTENT, "")
}
