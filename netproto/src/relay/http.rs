//! The HTTP side: TLS, routes and the upgrade to WebSocket.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::uri::Authority;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::Role;
use url::Url;

use super::guard::Permit;
use super::node::Node;
use super::tcp::Tcp;
use super::wire::Wire;
use super::{Resource, fallback, lock, member};
use crate::MAX_CLIENT_MESSAGE;
use crate::websocket::{Acceptor, IO_TIMEOUT, Io, Socket, config};

pub(super) type Request = hyper::Request<Incoming>;
pub(super) type Response = hyper::Response<UnsyncBoxBody<Bytes, Infallible>>;

/// The first byte of every TLS connection.
const TLS_HANDSHAKE: u8 = 0x16;
/// How long a client that is over a limit has to ask, and be told so.
const REFUSAL_TIMEOUT: Duration = Duration::from_secs(2);

/// What the requests of one connection share.
#[derive(Clone)]
struct Connection {
    node: Arc<Node>,
    address: IpAddr,
    permit: Arc<Permit>,
    needs_https: bool,
}

pub(super) async fn serve(
    node: Arc<Node>,
    tcp: TcpStream,
    address: IpAddr,
    permit: Permit,
    tls: Option<TlsAcceptor>,
) {
    let opened = node.stop.run_until_cancelled(timeout(IO_TIMEOUT, open(tcp, tls))).await;
    let Some(Ok(Ok((io, needs_https)))) = opened else { return };
    run_connection(io, Connection { node, address, permit: Arc::new(permit), needs_https }).await.ok();
}

/// Answers one request with the reason why the connection is not served.
pub(super) async fn refuse(tcp: TcpStream, tls: Option<TlsAcceptor>) {
    let answer = async { answer_too_many(open(tcp, tls).await.ok()?.0).await.ok() };
    timeout(REFUSAL_TIMEOUT, answer).await.ok();
}

fn answer_too_many(io: Box<dyn Io>) -> impl Future<Output = hyper::Result<()>> + Send {
    let service = service_fn(|_: Request| {
        let reason =
            "too many connections are open, from this network or in all: try again in a few seconds\n";
        let mut response = text(StatusCode::TOO_MANY_REQUESTS, reason);
        set(&mut response, header::RETRY_AFTER, "10");
        std::future::ready(Ok::<_, Infallible>(response))
    });
    http1::Builder::new().keep_alive(false).max_buf_size(32 << 10).serve_connection(TokioIo::new(io), service)
}

/// Not `async`: the compiler cannot prove that hyper's connection is `Send` across an `await`.
fn run_connection(io: Box<dyn Io>, visit: Connection) -> impl Future<Output = hyper::Result<()>> + Send {
    let mut stop = Some(Box::pin(visit.node.stop.clone().cancelled_owned()));
    let service = service_fn(move |request| visit.clone().respond(request).map(Ok::<_, Infallible>));
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(IO_TIMEOUT).max_buf_size(32 << 10);
    let mut connection = Box::pin(builder.serve_connection(TokioIo::new(io), service).with_upgrades());
    std::future::poll_fn(move |context| {
        if stop.take_if(|stop| stop.poll_unpin(context).is_ready()).is_some() {
            connection.as_mut().graceful_shutdown();
        }
        connection.poll_unpin(context)
    })
}

/// Also says whether the client spoke plain HTTP to an HTTPS port, as people who type an address do.
async fn open(tcp: TcpStream, tls: Option<TlsAcceptor>) -> std::io::Result<(Box<dyn Io>, bool)> {
    let Some(tls) = tls else { return Ok((Box::new(tcp), false)) };
    let mut first = [0];
    tcp.peek(&mut first).await?;
    Ok(if first == [TLS_HANDSHAKE] {
        (Box::new(tls.accept(Tcp(tcp)).await?), false)
    } else {
        (Box::new(tcp), true)
    })
}

impl Connection {
    async fn respond(self, request: Request) -> Response {
        let origin = request.headers().get(header::ORIGIN).cloned();
        let trusted = self.trusts_origin(&request);
        let mut response = self.route(request, trusted).await;
        let headers = response.headers_mut();
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        if let Some(origin) = origin.filter(|_| trusted) {
            headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        }
        response
    }

    async fn route(self, request: Request, trusted: bool) -> Response {
        let node = &self.node;
        let path = request.uri().path();
        let is_below = |prefix: &str| {
            path.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let game = node
            .site
            .sockets
            .iter()
            .find(|(prefix, _)| is_below(prefix))
            .map(|(_, acceptor)| acceptor.clone());
        let wants_events = header(&request, header::ACCEPT) == Some("text/event-stream");
        let game = game.filter(|_| wants_events || request.headers().contains_key(header::UPGRADE));
        match (request.method(), path) {
            (_, "/healthz") if node.is_healthy() => text(StatusCode::OK, "ok\n"),
            (_, "/healthz") => text(StatusCode::SERVICE_UNAVAILABLE, "shutting down, or cut off from NATS\n"),
            (_, "/metrics") => {
                let rooms = lock(&node.rooms).len();
                text(StatusCode::OK, node.metrics.render(node.guard.connections(), rooms))
            }
            _ if self.needs_https => redirect(&request),
            _ if !trusted && (is_below("/relay") || game.is_some()) => {
                text(StatusCode::FORBIDDEN, "pages of this origin may not use the relay\n")
            }
            (&Method::GET, "/relay/socket") => self.upgrade(request, None),
            (&Method::GET, "/relay/events") => fallback::open_member(node, self.client_address(&request)),
            (&Method::POST, "/relay/send") => fallback::deliver(node, request).await,
            (&Method::GET, _) if wants_events && let Some(game) = &game => fallback::open_game(
                node,
                game.clone(),
                request.uri().to_string(),
                self.client_address(&request),
            ),
            (&Method::GET, _) if game.is_some() => self.upgrade(request, game),
            (&Method::GET | &Method::HEAD, _) => match self.look_up(path).await {
                Some(resource) => file_if_changed(&request, resource),
                None => text(StatusCode::NOT_FOUND, "not found\n"),
            },
            _ => text(StatusCode::METHOD_NOT_ALLOWED, "method not allowed\n"),
        }
    }

    /// Programs send no origin. A browser's must be this host, or one that was allowed.
    fn trusts_origin(&self, request: &Request) -> bool {
        if !request.headers().contains_key(header::ORIGIN) {
            return true;
        }
        let origin = header(request, header::ORIGIN).unwrap_or_default();
        let hosts = Url::parse(origin).ok().zip(header(request, header::HOST));
        hosts.is_some_and(|(theirs, ours)| theirs.authority().eq_ignore_ascii_case(ours))
            || self
                .node
                .allowed_origins
                .iter()
                .any(|allowed| allowed.trim_end_matches('/').eq_ignore_ascii_case(origin))
    }

    fn client_address(&self, request: &Request) -> IpAddr {
        // Only the last entry is the proxy's own word.
        let last = request.headers().get_all("x-forwarded-for").iter().next_back();
        let forwarded = last.and_then(|value| value.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        forwarded.filter(|_| self.node.behind_proxy).unwrap_or(self.address)
    }

    async fn look_up(&self, path: &str) -> Option<Resource> {
        let mut path = percent_encoding::percent_decode_str(path).decode_utf8().ok()?.into_owned();
        if path.ends_with('/') {
            path += "index.html";
        }
        if let Some(resource) = self.node.site.files.get(&path) {
            return Some(resource.clone());
        }
        let handlers = self.node.site.handlers.clone();
        tokio::task::spawn_blocking(move || handlers.iter().find_map(|handler| handler(&path))).await.ok()?
    }

    fn upgrade(&self, mut request: Request, game: Option<Acceptor>) -> Response {
        let is_websocket =
            header(&request, header::UPGRADE).is_some_and(|to| to.eq_ignore_ascii_case("websocket"));
        let Some(key) = header(&request, header::SEC_WEBSOCKET_KEY).filter(|_| is_websocket) else {
            return text(StatusCode::BAD_REQUEST, "this path is for WebSockets\n");
        };
        let mut response = text(StatusCode::SWITCHING_PROTOCOLS, "");
        set(&mut response, header::CONNECTION, "upgrade");
        set(&mut response, header::UPGRADE, "websocket");
        set(&mut response, header::SEC_WEBSOCKET_ACCEPT, &derive_accept_key(key.as_bytes()));

        let address = self.client_address(&request);
        let path = request.uri().to_string();
        let node = Arc::clone(&self.node);
        let permit = Arc::clone(&self.permit);
        let max_message = if game.is_some() { MAX_CLIENT_MESSAGE } else { node.limits.frame() };
        let socket = Box::pin(take_over(hyper::upgrade::on(&mut request), max_message));
        self.node.tasks.spawn(async move {
            let Some(socket) = socket.await else { return };
            match game {
                Some(game) => {
                    Box::pin(node.stop.run_until_cancelled(game.serve(*socket, path, address))).await;
                }
                None => member::serve(node, Wire::Socket(socket), Some(address)).await,
            }
            drop(permit);
        });
        response
    }
}

/// Takes the stream back from hyper, whose buffers an idle connection should not keep.
async fn take_over(upgrade: hyper::upgrade::OnUpgrade, max_message: usize) -> Option<Box<Socket>> {
    let parts = upgrade.await.ok()?.downcast::<TokioIo<Box<dyn Io>>>().ok()?;
    let io = parts.io.into_inner();
    let early = parts.read_buf.to_vec();
    Some(Box::new(Socket::from_partially_read(io, early, Role::Server, Some(config(max_message))).await))
}

fn header(request: &Request, name: HeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}

pub(super) fn set(response: &mut Response, name: HeaderName, value: &str) {
    if let Ok(value) = HeaderValue::from_str(value) {
        response.headers_mut().insert(name, value);
    }
}

/// Temporary, and without HSTS: a browser that remembered it would refuse to pass the certificate's warning.
fn redirect(request: &Request) -> Response {
    let host = header(request, header::HOST).and_then(|host| host.parse::<Authority>().ok());
    let Some(host) = host else { return text(StatusCode::BAD_REQUEST, "this port speaks HTTPS\n") };
    let mut response = text(StatusCode::TEMPORARY_REDIRECT, "this port speaks HTTPS\n");
    let path = request.uri().path_and_query().map_or("/", |path| path.as_str());
    set(&mut response, header::LOCATION, &format!("https://{host}{path}"));
    response
}

pub(super) fn text(status: StatusCode, body: impl AsRef<[u8]> + Send + 'static) -> Response {
    let mut response = file(Resource::new(".txt", body));
    *response.status_mut() = status;
    response
}

fn file_if_changed(request: &Request, resource: Resource) -> Response {
    let tag = resource.entity_tag();
    // The header is a list, and a proxy that compresses puts `W/` before a tag.
    let is_known = header(request, header::IF_NONE_MATCH).is_some_and(|known| known.contains(&tag));
    let mut response = if is_known { Response::default() } else { file(resource) };
    if is_known {
        *response.status_mut() = StatusCode::NOT_MODIFIED;
    }
    set(&mut response, header::ETAG, &tag);
    response
}

fn file(resource: Resource) -> Response {
    let mut response = Response::new(Full::new(resource.body).boxed_unsync());
    set(&mut response, header::CONTENT_TYPE, resource.content_type);
    if let Some(encoding) = resource.content_encoding {
        set(&mut response, header::CONTENT_ENCODING, encoding);
    }
    response
}
