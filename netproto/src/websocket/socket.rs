//! What every WebSocket here has in common.

use std::net::SocketAddr;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_tungstenite::tungstenite::{Bytes, Message};

use super::background::Postbox;
use super::bucket::Bucket;

/// How long a handshake or one write may take.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);
/// How long a connection that is being closed waits for the other side to close too.
pub(crate) const LINGER: Duration = Duration::from_millis(500);
/// Longer messages go in pieces. Tungstenite's buffer stays as large as the largest frame that it has held, and
/// on a slow link one long write would outlast [`PATIENCE`].
const MAX_FRAME: usize = 16 << 10;

pub(crate) trait Io: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Io for T {}

pub(crate) type Socket = WebSocketStream<Box<dyn Io>>;

/// Tungstenite's defaults are a 128 KiB buffer for every connection, and 64 MiB messages.
pub(crate) fn config(max_message: usize) -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(1024)
        .write_buffer_size(4096)
        .max_message_size(Some(max_message))
        .max_frame_size(Some(max_message))
}

/// The next connection, with Nagle's algorithm off: it turns steady small messages into clumps.
pub(crate) async fn accept(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    loop {
        match listener.accept().await {
            Ok((stream, address)) if stream.set_nodelay(true).is_ok() => return (stream, address),
            Ok(_) => {}
            Err(error) => {
                // Usually out of file descriptors, and trying again at once would spin.
                tracing::warn!("cannot accept a connection: {error}");
                sleep(Duration::from_millis(200)).await;
            }
        }
    }
}

/// Carries binary messages both ways until either side ends. Beyond `limit`, reading slows down.
pub(super) async fn carry<T>(
    mut socket: Socket,
    mut outgoing: UnboundedReceiver<Vec<u8>>,
    mut limit: Option<Bucket>,
    postbox: &Postbox<T>,
    wrap: impl Fn(Vec<u8>) -> T,
) {
    let mut batch = Vec::new();
    loop {
        tokio::select! {
            count = outgoing.recv_many(&mut batch, 64) => {
                if count == 0 || write(&mut socket, batch.drain(..)).await.is_none() {
                    break;
                }
            }
            message = socket.next() => {
                if let Some(bucket) = &mut limit && !bucket.take(Instant::now()) {
                    sleep(bucket.interval).await;
                }
                match message {
                    Some(Ok(Message::Binary(bytes))) if postbox.post(wrap(bytes.to_vec())).await => {}
                    Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                    _ => break,
                }
            }
        }
    }
    hang_up(&mut socket).await;
}

async fn write(socket: &mut Socket, messages: impl Iterator<Item = Vec<u8>>) -> Option<()> {
    for mut rest in messages.map(Bytes::from) {
        for kind in std::iter::once(Data::Binary).chain(std::iter::repeat(Data::Continue)) {
            let piece = rest.split_to(rest.len().min(MAX_FRAME));
            let frame = Frame::message(piece, OpCode::Data(kind), rest.is_empty());
            timeout(PATIENCE, socket.feed(Message::Frame(frame))).await.ok()?.ok()?;
            if rest.is_empty() {
                break;
            }
        }
    }
    timeout(PATIENCE, socket.flush()).await.ok()?.ok()
}

/// Reads on until the other side closes too: dropping a socket with unread data resets it, and the last
/// message, which says why, could be lost.
pub(crate) async fn hang_up(socket: &mut Socket) {
    let close = async {
        if socket.close(None).await.is_ok() {
            while let Some(Ok(_)) = socket.next().await {}
        }
    };
    timeout(LINGER, close).await.ok();
}
