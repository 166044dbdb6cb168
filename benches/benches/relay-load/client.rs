//! One client for both servers, so that it costs each the same.

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_tungstenite::tungstenite::Utf8Bytes;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::server::{Kind, Server};

pub(crate) struct Client {
    socket: WebSocketStream<TlsStream<TcpStream>>,
    kind: Kind,
}

impl Client {
    /// A screen in a new room, and the room's name.
    pub(crate) async fn screen(server: &Server, tls: &TlsConnector, number: usize) -> (Self, String) {
        let mut client = Self::open(server, tls).await;
        if server.kind == Kind::SocketIo {
            client.join_socket_io(&number.to_string()).await;
            return (client, number.to_string());
        }
        client.write(r#"h{"version":1,"role":"screen"}"#.into()).await;
        let seat: serde_json::Value = serde_json::from_str(&client.read_until("w").await[1..]).unwrap();
        (client, seat["key"].as_str().unwrap().to_owned())
    }

    pub(crate) async fn phone(server: &Server, tls: &TlsConnector, room: &str) -> Self {
        let mut client = Self::open(server, tls).await;
        if server.kind == Kind::SocketIo {
            client.join_socket_io(room).await;
        } else {
            let filler = server.kind == Kind::OursWithFiller;
            client
                .write(format!(
                    r#"h{{"version":1,"role":"phone","join":{{"key":"{room}"}},"filler":{filler}}}"#
                ))
                .await;
            client.read_until("p").await;
        }
        client
    }

    /// Sends two numbers, padded to the 90 bytes of a real phone's message.
    pub(crate) async fn send(&mut self, sequence: u64, microseconds: u64) {
        let text = format!("|{sequence:08}|{microseconds:012}|{:67}", "");
        self.write(if self.kind == Kind::SocketIo {
            format!(r#"42["m","{text}"]"#)
        } else {
            format!("m{text}")
        })
        .await;
    }

    pub(crate) async fn receive(&mut self) -> (u64, u64) {
        let frame = self.read_until(if self.kind == Kind::SocketIo { "42" } else { "m" }).await;
        let mut numbers = frame.split('|').skip(1).map(|number| number.parse().unwrap());
        (numbers.next().unwrap(), numbers.next().unwrap())
    }

    async fn open(server: &Server, tls: &TlsConnector) -> Self {
        let tcp = TcpStream::connect(("127.0.0.1", server.port)).await.unwrap();
        tcp.set_nodelay(true).unwrap();
        let stream = tls.connect("127.0.0.1".try_into().unwrap(), tcp).await.unwrap();
        let path = if server.kind == Kind::SocketIo {
            "socket.io/?EIO=4&transport=websocket"
        } else {
            "relay/socket"
        };
        let url = format!("ws://127.0.0.1:{}/{path}", server.port);
        let config = WebSocketConfig::default().read_buffer_size(1024);
        Self {
            socket: client_async_with_config(url, stream, Some(config)).await.unwrap().0,
            kind: server.kind,
        }
    }

    async fn join_socket_io(&mut self, room: &str) {
        self.read_until("0").await;
        self.write(format!(r#"40{{"room":"{room}"}}"#)).await;
        self.read_until("40").await;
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
