//! The two ways to exchange DevTools messages with a browser. Threads do the blocking, so that callers can
//! keep their deadlines; they end when the browser does.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::thread;

/// Far above the largest picture. A longer message ends the connection.
const MAX_MESSAGE: u64 = 512 << 20;
/// A page that floods the connection is held back once this many messages wait.
const BACKLOG: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Transport {
    /// File descriptors 3 and 4. No other process can reach the browser.
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix can hand them over"))]
    Pipe,
    /// A loopback port, for Windows, where the standard library cannot hand over more pipes.
    #[cfg(any(not(unix), test))]
    WebSocket,
}

impl Transport {
    #[cfg(unix)]
    pub(super) const NATIVE: Self = Self::Pipe;
    #[cfg(not(unix))]
    pub(super) const NATIVE: Self = Self::WebSocket;
}

pub(super) struct Connection {
    pub(super) outgoing: Sender<String>,
    pub(super) incoming: Receiver<Vec<u8>>,
    /// The first lines of the browser's standard error.
    pub(super) error_lines: Receiver<String>,
}

impl Connection {
    pub(super) fn open(browser: &mut Child, transport: Transport) -> Self {
        let (outgoing, to_send) = channel::<String>();
        let (received, incoming) = sync_channel(BACKLOG);
        let (error_sender, error_lines) = sync_channel(200);
        let mut listen: Box<dyn FnMut(&str) + Send> = Box::new(|_| ());
        match (transport, browser.stdin.take(), browser.stdout.take()) {
            (Transport::Pipe, Some(mut input), Some(output)) => {
                thread::spawn(move || {
                    to_send.iter().try_for_each(|text| input.write_all((text + "\0").as_bytes()))
                });
                thread::spawn(move || records(output, 0).try_for_each(|message| received.send(message)));
            }
            #[cfg(any(not(unix), test))]
            (Transport::WebSocket, ..) => {
                let mut ends = Some((to_send, received));
                listen = Box::new(move |line| {
                    if let Some(url) = line.trim().strip_prefix("DevTools listening on ")
                        && let Some((to_send, received)) = ends.take()
                    {
                        let url = url.to_owned();
                        thread::spawn(move || talk_over_websocket(&url, to_send, &received));
                    }
                });
            }
            _ => {}
        }
        if let Some(errors) = browser.stderr.take() {
            thread::spawn(move || {
                for line in records(errors, b'\n').map(|line| String::from_utf8_lossy(&line).into_owned()) {
                    listen(&line);
                    let _ = error_sender.try_send(line);
                }
            });
        }
        Self { outgoing, incoming, error_lines }
    }
}

fn records(stream: impl Read, end: u8) -> impl Iterator<Item = Vec<u8>> {
    let mut stream = BufReader::with_capacity(1 << 16, stream);
    std::iter::from_fn(move || {
        let mut record = Vec::new();
        stream.by_ref().take(MAX_MESSAGE).read_until(end, &mut record).ok()?;
        (record.pop()? == end).then_some(record)
    })
}

#[cfg(any(not(unix), test))]
fn talk_over_websocket(
    url: &str,
    to_send: Receiver<String>,
    received: &std::sync::mpsc::SyncSender<Vec<u8>>,
) -> Option<()> {
    use tungstenite::protocol::{Role, WebSocket, WebSocketConfig};

    let stream = std::net::TcpStream::connect(url.strip_prefix("ws://")?.split('/').next()?).ok()?;
    stream.set_nodelay(true).ok()?;
    let mut writer = WebSocket::from_raw_socket(stream.try_clone().ok()?, Role::Client, None);
    let limit = Some(MAX_MESSAGE as usize);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    let (mut reader, _) = tungstenite::client::client_with_config(url, stream, Some(config)).ok()?;
    thread::spawn(move || to_send.iter().all(|text| writer.send(text.into()).is_ok()));
    loop {
        received.send(reader.read().ok()?.into_data().into()).ok()?;
    }
}
