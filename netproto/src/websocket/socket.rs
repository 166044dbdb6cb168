//! What every WebSocket here has in common.

use std::net::SocketAddr;
use std::time::Duration;

use futures_util::future::poll_immediate;
use futures_util::stream::SplitSink;
use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_tungstenite::tungstenite::{Bytes, Message};

use super::background::EventSender;
use super::bucket::Bucket;

/// How long a handshake or one write may take.
pub(crate) const IO_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a stream's connection may accept no bytes. A slow link frees the system's send buffer seldom and in large
/// steps, so only the other end's silence shows soon that it is dead.
pub(crate) const MAX_STALL: Duration = Duration::from_secs(180);
/// Messages that may wait behind a stalled write. A server's windows keep far below it.
const MAX_WAITING: usize = 1 << 14;
/// How long a connection that is being closed waits for the other side to close too.
pub(crate) const LINGER: Duration = Duration::from_millis(500);
/// Longer messages go in pieces. Tungstenite's buffer stays as large as the largest frame that it has held.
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

/// One message of a stream's connection.
#[derive(Debug)]
pub(crate) enum Content {
    Binary(Vec<u8>),
    /// An offer of datagrams.
    Text(String),
}

/// Carries messages both ways until either side ends, and posts what `read` makes of each. Reading goes on during a
/// long write, so that pings are heard. Beyond `limit`, it slows down.
pub(super) async fn carry<T>(
    socket: Socket,
    outgoing: UnboundedReceiver<Content>,
    mut limit: Option<Bucket>,
    event_sender: &EventSender<T>,
    mut read: impl FnMut(Content) -> Option<T>,
) {
    let (mut sink, mut stream) = socket.split();
    let reading = async {
        while let Some(Ok(message)) = stream.next().await {
            if let Some(bucket) = &mut limit {
                bucket.take_or_wait().await;
            }
            let content = match message {
                Message::Binary(bytes) => Content::Binary(bytes.to_vec()),
                Message::Text(text) => Content::Text(text.as_str().to_owned()),
                Message::Ping(_) | Message::Pong(_) => continue,
                _ => break,
            };
            if let Some(item) = read(content)
                && !event_sender.post(item).await
            {
                break;
            }
        }
    };
    tokio::select! {
        () = reading => {}
        _ = write_all(&mut sink, outgoing) => {}
    }
    if let Ok(mut socket) = sink.reunite(stream) {
        hang_up(&mut socket).await;
    }
}

type Sink = SplitSink<Socket, Message>;

async fn write_all(sink: &mut Sink, mut outgoing: UnboundedReceiver<Content>) -> Option<()> {
    let mut batch = Vec::new();
    while outgoing.recv_many(&mut batch, 64).await > 0 {
        for content in batch.drain(..) {
            match content {
                Content::Text(text) => await_write(sink.feed(Message::text(text)), &outgoing).await?.ok()?,
                Content::Binary(bytes) => {
                    for frame in pieces(bytes.into()) {
                        await_write(sink.feed(Message::Frame(frame)), &outgoing).await?.ok()?;
                    }
                }
            }
        }
        await_write(sink.flush(), &outgoing).await?.ok()?;
    }
    Some(())
}

fn pieces(bytes: Bytes) -> impl Iterator<Item = Frame> {
    (0..bytes.len().max(1)).step_by(MAX_FRAME).map(move |start| {
        let end = bytes.len().min(start + MAX_FRAME);
        let kind = if start == 0 { Data::Binary } else { Data::Continue };
        Frame::message(bytes.slice(start..end), OpCode::Data(kind), end == bytes.len())
    })
}

/// Waits for a write for as long as the connection is wanted, and its queue is within bounds.
async fn await_write<T>(write: impl Future<Output = T>, outgoing: &UnboundedReceiver<Content>) -> Option<T> {
    let mut write = std::pin::pin!(write);
    // Nearly every write ends at once, and then needs no clock.
    if let Some(result) = poll_immediate(&mut write).await {
        return Some(result);
    }
    let began = Instant::now();
    loop {
        match timeout(LINGER, &mut write).await {
            Ok(result) => return Some(result),
            Err(_) if outgoing.is_closed() || outgoing.len() > MAX_WAITING || began.elapsed() > MAX_STALL => {
                return None;
            }
            Err(_) => {}
        }
    }
}

/// Reads on until the other side closes too: dropping a socket with unread data resets it, and the last
/// message, which says why, could be lost.
pub(crate) async fn hang_up(socket: &mut Socket) {
    let close = async {
        if socket.close(None).await.is_ok() {
            while let Some(Ok(_)) = socket.next().await {}
        }
        // After an oversized message, the rest of it can only be read as bytes.
        let io = socket.get_mut();
        if io.shutdown().await.is_ok() {
            tokio::io::copy(io, &mut tokio::io::sink()).await.ok();
        }
    };
    timeout(LINGER, close).await.ok();
}
