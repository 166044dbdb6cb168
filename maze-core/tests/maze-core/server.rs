//! A web server on loopback that stops when it is dropped.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use wwm_maze_core::Source;

/// Browsers take turns, so that a small machine does not make them miss their deadlines.
pub(crate) fn turn() -> MutexGuard<'static, ()> {
    static BROWSER: Mutex<()> = Mutex::new(());
    BROWSER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A path, a status with any further header lines, and a body. An empty status never answers.
/// A request with `?delay=SECONDS` is answered that much later.
pub(crate) type Route<Body = String> = (&'static str, &'static str, Body);

pub(crate) fn html(path: &'static str, body: &str) -> Route {
    (
        path,
        "200 OK\r\nContent-Type: text/html; charset=utf-8",
        format!("<!doctype html><body style='margin:0'>{body}"),
    )
}

pub(crate) struct Server {
    address: SocketAddr,
    connections: Arc<AtomicUsize>,
    stopped: Arc<AtomicBool>,
}

impl Server {
    pub(crate) fn start(routes: impl IntoIterator<Item = Route>) -> Self {
        Self::start_with_bytes(
            routes.into_iter().map(|(path, status, body)| (path, status, body.into_bytes())),
        )
    }

    pub(crate) fn start_with_bytes(routes: impl IntoIterator<Item = Route<Vec<u8>>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let routes: Arc<[_]> = routes.into_iter().collect();
        let server = Self {
            address: listener.local_addr().unwrap(),
            connections: Arc::default(),
            stopped: Arc::default(),
        };
        let (connections, stopped) = (server.connections.clone(), server.stopped.clone());
        thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !stopped.load(SeqCst)).flatten() {
                connections.fetch_add(1, SeqCst);
                let routes = routes.clone();
                thread::spawn(move || answer(&stream, &routes));
            }
        });
        server
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub(crate) fn source(&self, path: &str) -> Source {
        Source::Url(self.url(path))
    }

    pub(crate) fn connections(&self) -> usize {
        self.connections.load(SeqCst)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stopped.store(true, SeqCst);
        let _ = TcpStream::connect(self.address);
    }
}

fn answer(mut stream: &TcpStream, routes: &[Route<Vec<u8>>]) -> Option<()> {
    stream.set_read_timeout(Some(Duration::from_secs(40))).ok()?;
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    let request = lines.next()?;
    lines.find(String::is_empty)?;
    let path = request.split([' ', '?']).nth(1)?;
    let route = routes.iter().find(|route| route.0 == path);
    let (status, body) = route.map_or(("404 Not Found", &b"Gone"[..]), |route| (route.1, &route.2));
    if status.is_empty() {
        return lines.next().map(drop);
    }
    if let Some((_, seconds)) = request.split(' ').nth(1)?.split_once("?delay=") {
        thread::sleep(Duration::from_secs(seconds.parse().ok()?));
    }
    write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len())
        .ok()?;
    stream.write_all(body).ok()
}
