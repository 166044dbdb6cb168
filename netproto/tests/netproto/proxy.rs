//! A bad link between real sockets, on loopback.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use wwm_netproto::sim::{Conditions, Pipe};

const NAP: Duration = Duration::from_millis(1);

/// Passes TCP and UDP of one port on to `server`, as `Conditions` say, until it is dropped.
pub(crate) struct Proxy {
    pub(crate) address: SocketAddr,
    /// While it is set, datagrams vanish.
    pub(crate) blocks_udp: Arc<AtomicBool>,
    stop: Arc<AtomicBool>,
}

impl Proxy {
    pub(crate) fn start(server: SocketAddr, conditions: Conditions) -> Self {
        let bind = |_| {
            let listener = TcpListener::bind("127.0.0.1:0").ok()?;
            Some((UdpSocket::bind(listener.local_addr().ok()?).ok()?, listener))
        };
        let (udp, listener) = (0..20).find_map(bind).expect("a port is free for both TCP and UDP");
        let proxy = Self {
            address: listener.local_addr().unwrap(),
            blocks_udp: Arc::default(),
            stop: Arc::default(),
        };
        listener.set_nonblocking(true).unwrap();
        udp.set_nonblocking(true).unwrap();
        let stop = Arc::clone(&proxy.stop);
        thread::spawn(move || {
            while !stop.load(Relaxed) {
                let Ok((client, _)) = listener.accept() else {
                    thread::sleep(NAP);
                    continue;
                };
                let server = TcpStream::connect(server).unwrap();
                for (from, to) in
                    [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)]
                {
                    let stop = Arc::clone(&stop);
                    thread::spawn(move || carry_stream(from, to, conditions, &stop));
                }
            }
        });
        let stop = Arc::clone(&proxy.stop);
        let blocked = Arc::clone(&proxy.blocks_udp);
        thread::spawn(move || carry_datagrams(&udp, server, conditions, &blocked, &stop));
        proxy
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
    }
}

fn carry_stream(mut from: TcpStream, mut to: TcpStream, conditions: Conditions, stop: &AtomicBool) {
    /// Beyond this the proxy stops reading, so that the sender's writes stall as on a real link.
    const QUEUE: usize = 32 << 10;
    let began = Instant::now();
    let mut pipe = Pipe::new(conditions, 1);
    let mut queued = 0;
    let mut has_ended = false;
    from.set_nonblocking(false).unwrap();
    from.set_read_timeout(Some(NAP)).unwrap();
    to.set_nodelay(true).unwrap();
    while !(stop.load(Relaxed) || has_ended && queued == 0) {
        let mut buffer = [0; 1400];
        if has_ended || queued > QUEUE {
            thread::sleep(NAP);
        } else if let Ok(length) = from.read(&mut buffer) {
            has_ended = length == 0;
            queued += length;
            pipe.send(began.elapsed(), buffer[..length].to_vec());
        }
        while let Some(bytes) = pipe.receive(began.elapsed()) {
            queued -= bytes.len();
            has_ended |= to.write_all(&bytes).is_err();
        }
    }
    to.shutdown(Shutdown::Write).ok();
}

/// For one client at a time.
fn carry_datagrams(
    socket: &UdpSocket,
    server: SocketAddr,
    conditions: Conditions,
    blocked: &AtomicBool,
    stop: &AtomicBool,
) {
    let began = Instant::now();
    let mut up = Pipe::new(conditions, 2);
    let mut down = Pipe::new(conditions, 3);
    let mut client = server;
    while !stop.load(Relaxed) {
        let mut buffer = [0; 2000];
        while let Ok((length, from)) = socket.recv_from(&mut buffer) {
            if from != server {
                client = from;
            }
            if !blocked.load(Relaxed) {
                let pipe = if from == server { &mut down } else { &mut up };
                pipe.send_datagram(began.elapsed(), buffer[..length].to_vec());
            }
        }
        for (pipe, to) in [(&mut up, server), (&mut down, client)] {
            while let Some(bytes) = pipe.receive_datagram(began.elapsed()) {
                socket.send_to(&bytes, to).ok();
            }
        }
        thread::sleep(NAP);
    }
}
