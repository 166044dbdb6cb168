//! One client for all servers, so that it costs each the same.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use futures_util::{SinkExt, StreamExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_tungstenite::tungstenite::Utf8Bytes;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::server::{Program, Server};

pub(crate) struct Client {
    socket: WebSocketStream<TlsStream<TcpStream>>,
    program: Program,
}

impl Client {
    /// A screen in a new room, and the room's name.
    pub(crate) async fn screen(server: &Server, tls: &TlsConnector, number: usize) -> (Self, String) {
        if server.kind.program != Program::Ours {
            return (Self::join_peer(server, tls, &number.to_string()).await, number.to_string());
        }
        let mut client = Self::open(server, tls, "relay/socket").await;
        client.write(r#"h{"version":1,"role":"screen"}"#.into()).await;
        let seat: serde_json::Value = serde_json::from_str(&client.read_until("w").await[1..]).unwrap();
        (client, seat["key"].as_str().unwrap().to_owned())
    }

    pub(crate) async fn phone(server: &Server, tls: &TlsConnector, room: &str) -> Self {
        if server.kind.program != Program::Ours {
            return Self::join_peer(server, tls, room).await;
        }
        let mut client = Self::open(server, tls, "relay/socket").await;
        let filler = server.kind.filler;
        let hello = format!(r#"h{{"version":1,"role":"phone","join":{{"key":"{room}"}},"filler":{filler}}}"#);
        client.write(hello).await;
        client.read_until("p").await;
        client
    }

    /// Sends two numbers, padded to the 90 bytes of a real phone's message.
    pub(crate) async fn send(&mut self, sequence: u64, microseconds: u64) {
        let text = format!("|{sequence:08}|{microseconds:012}|{:67}", "");
        self.write(if self.program == Program::SocketIo {
            format!(r#"42["m","{text}"]"#)
        } else {
            format!("m{text}")
        })
        .await;
    }

    pub(crate) async fn receive(&mut self) -> (u64, u64) {
        let frame = self.read_until(if self.program == Program::SocketIo { "42" } else { "m" }).await;
        let mut numbers = frame.split('|').skip(1).map(|number| number.parse().unwrap());
        (numbers.next().unwrap(), numbers.next().unwrap())
    }

    async fn join_peer(server: &Server, tls: &TlsConnector, room: &str) -> Self {
        if server.kind.program == Program::Bun {
            let filler = if server.kind.filler { "&filler" } else { "" };
            let mut client = Self::open(server, tls, &format!("?room={room}{filler}")).await;
            client.read_until("w").await;
            return client;
        }
        let mut client = Self::open(server, tls, "socket.io/?EIO=4&transport=websocket").await;
        client.read_until("0").await;
        client.write(format!(r#"40{{"room":"{room}"}}"#)).await;
        client.read_until("40").await;
        client
    }

    async fn open(server: &Server, tls: &TlsConnector, path: &str) -> Self {
        // One address may open only so many rooms a minute, and loopback has millions.
        static OPENED: AtomicU8 = AtomicU8::new(0);
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 1, OPENED.fetch_add(1, Relaxed), 1], 0).into()).unwrap();
        let tcp = socket.connect(([127, 0, 0, 1], server.port).into()).await.unwrap();
        tcp.set_nodelay(true).unwrap();
        let stream = tls.connect("127.0.0.1".try_into().unwrap(), tcp).await.unwrap();
        let url = format!("ws://127.0.0.1:{}/{path}", server.port);
        let config = WebSocketConfig::default().read_buffer_size(1024);
        Self {
            socket: client_async_with_config(url, stream, Some(config)).await.unwrap().0,
            program: server.kind.program,
        }
    }

    async fn write(&mut self, frame: String) {
        self.socket.send(frame.into()).await.unwrap();
    }

    async fn read_until(&mut self, start: &str) -> Utf8Bytes {
        loop {
            let frame = self.socket.next().await.expect("the server hung up").unwrap().into_text().unwrap();
            if frame.starts_with(start) {
                return frame;
            }
        }
    }
}
