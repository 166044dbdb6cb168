//! The same frames over server-sent events and POST, for browsers whose `wss:` hangs on a self-signed certificate.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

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
use crate::websocket::PATIENCE;

/// The open event streams, by their secret names.
pub(super) type Fallback = Mutex<HashMap<String, Sender<Frame>>>;

/// Opens a connection. Its first event is the name to post to, and every event is a JSON string.
pub(super) fn open(node: &Arc<Node>, address: IpAddr) -> Response {
    // Short, so that what a slow reader has not taken stays in its outbox, where bytes are counted.
    let (wire, Channel { sender, mut receiver }) = Wire::channel(4);
    let name = random_text(25);
    lock(&node.fallback).insert(name.clone(), sender);
    let frames =
        stream::iter([Frame::from(&name)]).chain(stream::poll_fn(move |context| receiver.poll_recv(context)));
    let events = frames.map(|frame| {
        Ok(body::Frame::data(Bytes::from(format!("data: {}\n\n", serde_json::Value::from(frame.as_str())))))
    });
    let own = Arc::clone(node);
    node.tasks.spawn(async move {
        member::serve(Arc::clone(&own), wire, Some(address)).await;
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
    let Ok(Ok(body)) = timeout(PATIENCE, body).await else {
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
