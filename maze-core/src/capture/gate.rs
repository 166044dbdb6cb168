//! Keeps a browser on the public internet.
//!
//! The browser sends all of its traffic to this SOCKS5 proxy (RFC 1928), which looks up each name itself and
//! connects to the very address that it checked. So redirects, frames, workers and names that change their
//! address are all covered.

use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

const MOST_CONNECTIONS: usize = 256;
const PATIENCE: Duration = Duration::from_secs(30);
const CONNECT_PATIENCE: Duration = Duration::from_secs(5);

struct State {
    admits: fn(IpAddr) -> bool,
    closed: AtomicBool,
    has_refused: AtomicBool,
}

/// Dropping it closes its port. Connections end with the browser.
pub(super) struct Gate {
    address: SocketAddr,
    state: Arc<State>,
}

impl Gate {
    pub(super) fn open(admits: fn(IpAddr) -> bool) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let state = Arc::new(State { admits, closed: false.into(), has_refused: false.into() });
        let gate = Self { address: listener.local_addr()?, state: state.clone() };
        thread::spawn(move || {
            for client in listener.incoming().take_while(|_| !state.closed.load(Ordering::SeqCst)).flatten() {
                if Arc::strong_count(&state) < MOST_CONNECTIONS {
                    let state = state.clone();
                    thread::spawn(move || serve(client, &state));
                }
            }
        });
        Ok(gate)
    }

    pub(super) fn browser_flags(&self) -> [String; 3] {
        [
            format!("--proxy-server=socks5://{}", self.address),
            // Loopback and link-local addresses would otherwise go round the proxy, and so would WebRTC.
            "--proxy-bypass-list=<-loopback>".into(),
            "--webrtc-ip-handling-policy=disable_non_proxied_udp".into(),
        ]
    }

    pub(super) fn has_refused(&self) -> bool {
        self.state.has_refused.load(Ordering::SeqCst)
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.state.closed.store(true, Ordering::SeqCst);
        // Wakes the thread that waits for connections.
        let _ = TcpStream::connect_timeout(&self.address, CONNECT_PATIENCE);
    }
}

fn read<const N: usize>(client: &mut TcpStream) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    client.read_exact(&mut bytes).map(|()| bytes)
}

fn read_counted(client: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; read::<1>(client)?[0].into()];
    client.read_exact(&mut bytes).map(|()| bytes)
}

fn serve(mut client: TcpStream, state: &State) -> io::Result<()> {
    client.set_read_timeout(Some(PATIENCE))?;
    let _version = read::<1>(&mut client)?;
    let _methods = read_counted(&mut client)?;
    client.write_all(&[5, 0])?;
    // Browsers ask to connect (1) by name (3), even when the name is an address.
    if read(&mut client)? != [5, 1, 0, 3] {
        return Ok(());
    }
    let host = String::from_utf8_lossy(&read_counted(&mut client)?).into_owned();
    let port = u16::from_be_bytes(read(&mut client)?);
    let addresses: Vec<SocketAddr> = (host.trim_matches(['[', ']']), port).to_socket_addrs()?.collect();
    if !addresses.iter().all(|address| (state.admits)(address.ip())) {
        state.has_refused.store(true, Ordering::SeqCst);
        return client.write_all(&[5, 2, 0, 1, 0, 0, 0, 0, 0, 0]);
    }
    let connect = |address: &SocketAddr| TcpStream::connect_timeout(address, CONNECT_PATIENCE).ok();
    let server = addresses.iter().find_map(connect).ok_or(io::ErrorKind::HostUnreachable)?;
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
    client.set_read_timeout(None)?;
    thread::scope(|scope| {
        for (mut from, mut to) in [(&client, &server), (&server, &client)] {
            scope.spawn(move || {
                _ = to.set_nodelay(true);
                _ = io::copy(&mut from, &mut to);
                _ = to.shutdown(Shutdown::Both);
            });
        }
    });
    Ok(())
}

/// Whether an address is outside this machine, its local networks and the blocks that are set aside.
pub(super) fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => !matches!(
            v4.octets(),
            [0 | 10 | 127 | 224..=255, ..]
                | [100, 64..=127, ..]
                | [169, 254, ..]
                | [172, 16..=31, ..]
                | [192, 168, ..]
                | [192, 0, 0 | 2, _]
                | [198, 18 | 19, ..]
                | [198, 51, 100, _]
                | [203, 0, 113, _]
        ),
        IpAddr::V6(v6) => match v6.segments() {
            // NAT64 and 6to4 stand for an IPv4 address.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
            }
            [0x2001, 0 | 0xdb8, ..] => false,
            [first, ..] => first >> 13 == 1,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_global_addresses_are_public() {
        let all =
            |list: &str| list.split(' ').map(|text| is_public(text.parse().unwrap())).collect::<Vec<_>>();
        assert_eq!(all("9.1.2.3 172.32.0.1 100.128.0.1 2a00::1 64:ff9b::901:203"), [true; 5]);
        assert_eq!(
            all("127.0.0.2 0.0.0.0 10.1.2.3 172.31.0.1 192.168.7.7 169.254.7.7 100.64.0.1"),
            [false; 7]
        );
        assert_eq!(all("::1 :: fe80::1 fd00::1 ::ffff:127.0.0.1 64:ff9b::a00:1 2002:7f00:1::"), [false; 7]);
    }

    #[test]
    fn the_gate_relays_to_admitted_addresses_and_no_others() {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let ask = |gate: &Gate| {
            let mut client = TcpStream::connect(gate.address).unwrap();
            let port = server.local_addr().unwrap().port().to_be_bytes();
            client.write_all(&[&[5, 1, 0, 5, 1, 0, 3, 9][..], b"127.0.0.1", &port].concat()).unwrap();
            let status = read::<12>(&mut client).unwrap()[3];
            (client, status)
        };
        let strict = Gate::open(is_public).unwrap();
        assert_eq!((ask(&strict).1, strict.has_refused()), (2, true));

        let (mut client, status) = ask(&Gate::open(|address| address.is_loopback()).unwrap());
        let (mut peer, _) = server.accept().unwrap();
        client.write_all(b"ping").unwrap();
        peer.write_all(b"pong").unwrap();
        assert_eq!((status, &read(&mut peer).unwrap(), &read(&mut client).unwrap()), (0, b"ping", b"pong"));
    }
}
