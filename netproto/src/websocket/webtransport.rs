//! Datagrams over WebTransport, beside a WebSocket that keeps the stream.

use std::error::Error;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep, timeout};
use wtransport::config::QuicTransportConfig;
use wtransport::endpoint::endpoint_side::Server;
use wtransport::endpoint::{IncomingSession, SessionRequest};
use wtransport::tls::self_signed::time::{self, OffsetDateTime};
use wtransport::{ClientConfig, Connection, Endpoint, Identity, ServerConfig, VarInt};

use super::bucket::Bucket;
use super::datagrams::DatagramSender;
use super::{Acceptor, HubEvent, lock, trust};
use crate::MAX_DATAGRAM;

/// Browsers trust a certificate by its fingerprint only if it lasts under two weeks.
const VALIDITY: time::Duration = time::Duration::days(13);
const RENEWAL: time::Duration = time::Duration::days(6);
const RENEWAL_CHECK: Duration = Duration::from_secs(60);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);
/// Handshakes under way. Beyond it a client stays on its WebSocket, and asks again later.
const MAX_HANDSHAKES: usize = 256;
/// A session's datagrams are read at one in this time, on average. More are dropped.
const DATAGRAM_INTERVAL: Duration = Duration::from_millis(4);
const DATAGRAM_BURST: u32 = 128;

/// Small buffers: a datagram that has waited is worth less than the next, and the streams carry only HTTP/3's setup.
fn transport() -> QuicTransportConfig {
    let mut transport = QuicTransportConfig::default();
    transport
        .datagram_send_buffer_size(4 * MAX_DATAGRAM)
        .datagram_receive_buffer_size(Some(64 << 10))
        .receive_window((64_u32 << 10).into())
        .max_concurrent_bidi_streams(4_u32.into())
        .max_concurrent_uni_streams(16_u32.into());
    transport
}

/// A configuration with a new certificate, and that certificate's fingerprint.
fn server_config(address: SocketAddr) -> io::Result<(ServerConfig, String)> {
    let identity = Identity::self_signed_builder()
        .subject_alt_names(["localhost"])
        // A day early, for phones whose clocks are behind.
        .not_before(OffsetDateTime::now_utc() - time::Duration::DAY)
        .offset_from_not_before(VALIDITY)
        .build()
        .map_err(io::Error::other)?;
    let fingerprint = trust::fingerprint(identity.certificate_chain().as_slice()[0].der());
    let config =
        ServerConfig::builder().with_bind_address(address).with_custom_transport(identity, transport());
    Ok((config.build(), fingerprint))
}

/// Binds `address`, and serves the tickets of `acceptor` for as long as the runtime lasts.
pub(super) async fn listen(address: SocketAddr, acceptor: Acceptor) -> io::Result<SocketAddr> {
    let (config, fingerprint) = server_config(address)?;
    let endpoint = Arc::new(Endpoint::server(config)?);
    let bound = endpoint.local_addr()?;
    lock(&acceptor.tickets).fingerprint = Some(fingerprint);
    tokio::spawn(renew(Arc::clone(&endpoint), bound, acceptor.clone()));
    tokio::spawn(async move {
        let handshakes = Arc::new(Semaphore::new(MAX_HANDSHAKES));
        loop {
            let incoming = endpoint.accept().await;
            // Under load, a client must first prove its address, so that forged ones cannot fill the places.
            if handshakes.available_permits() < MAX_HANDSHAKES / 2 && !incoming.remote_address_validated() {
                incoming.retry();
            } else if let Ok(permit) = Arc::clone(&handshakes).try_acquire_owned() {
                tokio::spawn(serve(incoming, permit, acceptor.clone()));
            } else {
                incoming.refuse();
            }
        }
    });
    Ok(bound)
}

/// By the calendar, since a timer stands still while a laptop sleeps.
async fn renew(endpoint: Arc<Endpoint<Server>>, address: SocketAddr, acceptor: Acceptor) {
    let mut issued = OffsetDateTime::now_utc();
    loop {
        sleep(RENEWAL_CHECK).await;
        if OffsetDateTime::now_utc() - issued > RENEWAL
            && let Ok((config, fingerprint)) = server_config(address)
            && endpoint.reload_config(config, false).is_ok()
        {
            issued = OffsetDateTime::now_utc();
            lock(&acceptor.tickets).fingerprint = Some(fingerprint);
        }
    }
}

async fn serve(incoming: IncomingSession, permit: OwnedSemaphorePermit, acceptor: Acceptor) {
    let handshake = async {
        let request: SessionRequest = incoming.await.ok()?;
        let grant = lock(&acceptor.tickets).grants.remove(request.path().trim_start_matches('/'));
        let Some(grant) = grant else {
            request.forbidden().await;
            return None;
        };
        Some((request.accept().await.ok()?, grant))
    };
    let Ok(Some((session, grant))) = timeout(HANDSHAKE_TIMEOUT, handshake).await else { return };
    drop(permit);
    let mut limit = Bucket::new(Instant::now(), DATAGRAM_INTERVAL, DATAGRAM_BURST);
    let deliver = |bytes| {
        if limit.take(Instant::now()) {
            acceptor.event_sender.try_post((HubEvent::Datagram(grant.connection, bytes), None));
        }
    };
    grant.revoked.run_until_cancelled(carry(session, &grant.sender, deliver)).await;
}

/// Takes up a server's offer, and carries datagrams until the session ends or the future is dropped.
pub(super) async fn connect(
    server: SocketAddr,
    offer: String,
    sender: DatagramSender,
    deliver: impl FnMut(Vec<u8>),
) {
    match timeout(HANDSHAKE_TIMEOUT, open(server, &offer)).await {
        Ok(Ok(session)) => carry(session, &sender, deliver).await,
        Ok(Err(error)) => tracing::debug!("no datagrams to {server}: {error}"),
        Err(_) => tracing::debug!("no datagrams to {server}: no answer"),
    }
}

async fn open(server: SocketAddr, offer: &str) -> Result<Connection, Box<dyn Error + Send + Sync>> {
    let (fingerprint, ticket) = offer.split_once(' ').ok_or("the offer is malformed")?;
    let mut tls = trust::client_config(Some(fingerprint.to_owned()))?;
    tls.alpn_protocols = vec![wtransport::tls::WEBTRANSPORT_ALPN.to_vec()];
    let any: IpAddr =
        if server.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let config = ClientConfig::builder().with_bind_address((any, 0).into());
    let endpoint = Endpoint::client(config.with_custom_tls_and_transport(tls, transport()).build())?;
    Ok(endpoint.connect(format!("https://{server}/{ticket}")).await?)
}

/// Closes its session when dropped, although a [`DatagramSender`] still holds a handle to it.
struct Closing(Connection);

impl Drop for Closing {
    fn drop(&mut self) {
        self.0.close(VarInt::from_u32(0), b"");
    }
}

async fn carry(session: Connection, sender: &DatagramSender, mut deliver: impl FnMut(Vec<u8>)) {
    let receiver = Closing(session.clone());
    // A datagram that cannot be sent is lost like any other.
    sender.attach(move |bytes| _ = session.send_datagram(bytes));
    while let Ok(datagram) = receiver.0.receive_datagram().await {
        deliver(datagram.to_vec());
    }
}
