//! A running relay.

use std::io;
use std::net::SocketAddr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep};
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::certificate::Certificates;
use super::fallback::Fallback;
use super::guard::Guard;
use super::metrics::Metrics;
use super::peer::Route;
use super::rooms::Rooms;
use super::{Join, Limits, Peer, RelayOptions, Role, Security, Site, addresses, http, lock};
use crate::websocket::{Background, accept};

/// Connections over a limit that are told so at one time. Any more are just closed.
const MAX_REFUSALS: usize = 128;

/// Why a relay could not start. Messages include their cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RelayError {
    /// The address is taken, or is not this machine's.
    #[error("cannot listen on {address}: {cause}")]
    Listen {
        /// The address asked for.
        address: SocketAddr,
        /// The system's reason for refusing the address.
        cause: io::Error,
    },
    /// The certificate or its key cannot be used.
    #[error("no usable certificate: {0}")]
    Certificate(String),
    /// The NATS server cannot be reached.
    #[error("cannot use NATS: {0}")]
    Nats(String),
    /// No thread could be started.
    #[error("cannot start the relay's threads: {0}")]
    Threads(io::Error),
}

/// What all of a relay's tasks share.
#[derive(Debug)]
pub(super) struct Node {
    pub(super) limits: Limits,
    pub(super) site: Site,
    pub(super) allowed_origins: Vec<String>,
    pub(super) behind_proxy: bool,
    pub(super) rooms: Mutex<Rooms>,
    pub(super) guard: Guard,
    pub(super) fallback: Fallback,
    pub(super) metrics: Metrics,
    pub(super) tasks: TaskTracker,
    pub(super) stop: CancellationToken,
    #[cfg(feature = "nats")]
    pub(super) cluster: std::sync::OnceLock<super::cluster::Cluster>,
}

impl Node {
    /// Tells the other nodes, if there are any, of new rooms and codes.
    pub(super) fn announce(&self) {
        let _fresh = std::mem::take(&mut lock(&self.rooms).fresh);
        #[cfg(feature = "nats")]
        if let Some(cluster) = self.cluster.get() {
            cluster.claim(None, _fresh);
        }
    }

    pub(super) fn is_healthy(&self) -> bool {
        #[cfg(feature = "nats")]
        if self.cluster.get().is_some_and(|cluster| !cluster.is_connected()) {
            return false;
        }
        !self.stop.is_cancelled()
    }
}

/// An HTTPS server that pairs phones with screens. It runs on threads of its own.
///
/// Dropping it shuts it down cleanly: members are told to resume elsewhere, which takes a second at most.
#[derive(Debug)]
pub struct Relay {
    node: Arc<Node>,
    address: SocketAddr,
    scheme: &'static str,
    certificates: Arc<Certificates>,
    background: Background,
}

impl Relay {
    /// Starts listening.
    ///
    /// # Errors
    /// If the address, the certificate or the NATS server cannot be used, or no thread can be started.
    pub fn start(options: RelayOptions) -> Result<Self, RelayError> {
        let RelayOptions { listen, security, site, limits, allowed_origins, behind_proxy, threads, nats } =
            options;
        let background =
            if site.sockets.is_empty() { Background::new(threads) } else { Background::coalescing(threads) };
        let background = background.map_err(RelayError::Threads)?;
        let (listener, address) = {
            let _context = background.handle.enter();
            bind(listen).map_err(|cause| RelayError::Listen { address: listen, cause })?
        };
        let scheme = if security == Security::Plain { "http" } else { "https" };
        let certificates = Arc::new(Certificates::new(security)?);
        certificates.refresh(&addresses::candidates(address.ip()))?;
        let node = Arc::new(Node {
            limits,
            site,
            allowed_origins,
            behind_proxy,
            rooms: Mutex::new(Rooms::new(limits)),
            guard: Guard::new(limits),
            fallback: Fallback::default(),
            metrics: Metrics::default(),
            tasks: background.tasks.clone(),
            stop: background.stop.clone(),
            #[cfg(feature = "nats")]
            cluster: std::sync::OnceLock::new(),
        });
        if let Some(_url) = nats {
            #[cfg(feature = "nats")]
            background.run(super::cluster::join(Arc::clone(&node), _url)).transpose()?;
            #[cfg(not(feature = "nats"))]
            return Err(RelayError::Nats("this program was built without the `nats` feature".into()));
        }
        background.spawn(listen_on(Arc::clone(&node), listener, certificates.acceptor()?));
        background.handle.spawn(sweep(Arc::clone(&node)));
        background.handle.spawn(renew(Arc::clone(&certificates), address));
        Ok(Self { node, address, scheme, certificates, background })
    }

    /// The address that was bound, with the port that was picked if 0 was asked for.
    pub fn local_address(&self) -> SocketAddr {
        self.address
    }

    /// The site's address on each of this machine's networks now, never none: Wi-Fi first, VPNs and
    /// containers last.
    pub fn urls(&self) -> Vec<String> {
        let url = |ip| format!("{}://{}/", self.scheme, SocketAddr::new(ip, self.address.port()));
        addresses::candidates(self.address.ip()).into_iter().map(url).collect()
    }

    /// The certificate's SHA-256, for an [`Endpoint`](crate::websocket::Endpoint) to trust it by.
    pub fn fingerprint(&self) -> Option<String> {
        self.certificates.fingerprint()
    }

    /// The best URL with the certificate's fingerprint: what a program elsewhere connects to, if the
    /// certificate is self-signed.
    pub fn pinned_url(&self) -> Option<String> {
        Some(format!("{}#sha256={}", self.urls().first()?, self.fingerprint()?))
    }

    /// A member in this process, with no socket in between. `wake` is as for [`Peer::connect`].
    ///
    /// # Errors
    /// If the system cannot start a thread.
    pub fn peer(&self, role: Role, join: Join, wake: impl Fn() + Send + Sync + 'static) -> io::Result<Peer> {
        Peer::start(Route::Embedded(Arc::clone(&self.node), self.background.handle.clone()), role, join, wake)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        lock(&self.node.rooms).close();
    }
}

fn bind(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let two programs share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    // When another node dies, all of its members arrive at once.
    let listener = socket.listen(4096)?;
    listener.local_addr().map(|bound| (listener, bound))
}

async fn listen_on(node: Arc<Node>, listener: TcpListener, tls: Option<TlsAcceptor>) {
    let refusals = Arc::new(Semaphore::new(MAX_REFUSALS));
    while let Some((tcp, from)) = node.stop.run_until_cancelled(accept(&listener)).await {
        // Behind a proxy every connection has the proxy's address.
        if let Some(permit) = node.guard.admit((!node.behind_proxy).then_some(from.ip())) {
            node.tasks.spawn(http::serve(Arc::clone(&node), tcp, from.ip(), permit, tls.clone()));
            continue;
        }
        node.metrics.turned_away.fetch_add(1, Relaxed);
        if let Ok(place) = Arc::clone(&refusals).try_acquire_owned() {
            let tls = tls.clone();
            tokio::spawn(async move {
                http::refuse(tcp, tls).await;
                drop(place);
            });
        }
    }
}

async fn sweep(node: Arc<Node>) {
    let shortest = node.limits.code_lifetime.min(node.limits.resume_window);
    loop {
        sleep((shortest / 20).clamp(Duration::from_millis(10), Duration::from_secs(5))).await;
        lock(&node.rooms).sweep(Instant::now());
        node.guard.sweep(Instant::now());
        node.announce();
    }
}

async fn renew(certificates: Arc<Certificates>, address: SocketAddr) {
    loop {
        sleep(Duration::from_secs(3)).await;
        let certificates = Arc::clone(&certificates);
        let refresh = move || certificates.refresh(&addresses::candidates(address.ip()));
        if let Ok(Err(error)) = tokio::task::spawn_blocking(refresh).await {
            tracing::warn!("{error}; the old one stays in use");
        }
    }
}
