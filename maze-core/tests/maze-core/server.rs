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
pub(crate) type Route = (&'static str, &'static str, String);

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
    pub(crate) fn start(routes: impl Into<Arc<[Route]>>) -> Self {
        let (listener, routes) = (TcpListener::bind("127.0.0.1:0").unwrap(), routes.into());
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

fn answer(mut stream: &TcpStream, routes: &[Route]) -> Option<()> {
    stream.set_read_timeout(Some(Duration::from_secs(40))).ok()?;
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    let request = lines.next()?;
    lines.find(String::is_empty)?;
    let path = request.split([' ', '?']).nth(1)?;
    let (status, body) =
        routes.iter().find(|route| route.0 == path).map_or(("404 Not Found", "Gone"), |r| (r.1, &r.2));
    if status.is_empty() {
        return lines.next().map(drop);
    }
    write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
        .ok()
}
