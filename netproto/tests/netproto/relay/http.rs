use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};

use wwm_netproto::relay::{Join, Limits, PeerEvent, Relay, Role, Security, Site};

use super::{PATIENCE, enter, find, loopback, plain, url};

fn send(address: SocketAddr, line: &str, headers: &str, body: &str) -> TcpStream {
    let mut tcp = TcpStream::connect(address).unwrap();
    tcp.set_read_timeout(Some(PATIENCE)).unwrap();
    let length = body.len();
    let request =
        format!("{line} HTTP/1.0\r\nHost: {address}\r\nContent-Length: {length}\r\n{headers}\r\n{body}");
    tcp.write_all(request.as_bytes()).unwrap();
    tcp
}

pub(super) fn fetch(address: SocketAddr, line: &str, headers: &str, body: &str) -> String {
    let mut response = String::new();
    send(address, line, headers, body).read_to_string(&mut response).unwrap();
    response
}

/// A fallback connection: its frames, and a way to post to it.
fn events(
    relay: &Relay,
    headers: &str,
) -> (impl Iterator<Item = String> + use<>, impl Fn(&str) -> String + use<>) {
    let address = relay.local_address();
    let lines = BufReader::new(send(address, "GET /relay/events", headers, "")).lines().map(Result::unwrap);
    let mut frames =
        lines.filter_map(|line| serde_json::from_str::<String>(line.strip_prefix("data: ")?).ok());
    let name = frames.next().unwrap();
    (frames, move |body: &str| fetch(address, &format!("POST /relay/send?{name}"), "", body))
}

fn hello(code: &str) -> String {
    serde_json::json!([format!(r#"h{{"version":1,"role":"phone","join":{{"code":"{code}"}}}}"#)]).to_string()
}

#[test]
fn the_fallback_carries_the_same_frames() {
    let relay = plain(Limits::DEFAULT);
    let (mut screen, room) = enter(&url(&relay), Role::Screen, Join::New);
    let (mut frames, post) = events(&relay, "");
    assert!(post(&hello(&room.code)).contains("204") && post(r#"["mone\ntwo"]"#).contains("204"));
    find(&mut screen, |event| {
        matches!(event, PeerEvent::Message(_, text) if text == "one\ntwo").then_some(())
    });
    screen.broadcast("a\n\ndata: b").unwrap();
    assert_eq!(frames.find(|frame| frame.starts_with('m')).unwrap(), "m0 a\n\ndata: b");
    assert!(post("{").contains("400"));
    assert!(fetch(relay.local_address(), "POST /relay/send?guess", "", "[]").contains("410"));
    drop(frames);
    find(&mut screen, |event| matches!(event, PeerEvent::Lost(_)).then_some(()));
    assert!(fetch(relay.local_address(), "GET /metrics", "", "").contains("\nwwm_relay_messages_total 2\n"));
}

#[test]
fn a_strangers_wrong_codes_do_not_lock_out_another_address() {
    let options = loopback().with_security(Security::Plain).with_behind_proxy(true);
    let relay = Relay::start(options.with_limits(Limits::DEFAULT.with_guesses(1))).unwrap();
    let (_screen, room) = enter(&url(&relay), Role::Screen, Join::New);
    let answer = |forwarded: &str, code: &str| {
        let (mut frames, post) = events(&relay, &format!("X-Forwarded-For: {forwarded}\r\n"));
        post(&hello(code));
        frames.next().unwrap()
    };
    assert_eq!(answer("2001:db8::1", "wrong"), "e\"wrong-code\"");
    assert_eq!(answer("192.0.2.9, 2001:db8::2", &room.code), "e\"too-many-guesses\"");
    assert!(answer("192.0.2.9", &room.code).starts_with('w'));
}

#[test]
fn other_origins_are_refused_unless_allowed() {
    let relay =
        Relay::start(loopback().with_security(Security::Plain).with_allowed_origin("https://game.test"))
            .unwrap();
    let address = relay.local_address();
    let from = |origin: &str| fetch(address, "GET /relay/socket", &format!("Origin: {origin}\r\n"), "");
    assert!(from("https://other.test").contains("403") && from("null").contains("403"));
    assert!(from(&format!("http://{address}")).contains("for WebSockets"));
    assert!(from("https://game.test").contains("access-control-allow-origin: https://game.test"));
}

#[test]
fn plain_http_is_sent_on_to_https_without_hsts() {
    let relay = Relay::start(loopback()).unwrap();
    let response = fetch(relay.local_address(), "GET /a?b", "", "");
    assert!(
        response.contains(&format!("location: {}a?b", relay.urls()[0]))
            && !response.contains("strict-transport")
    );
    assert!(fetch(relay.local_address(), "GET /healthz", "", "").ends_with("ok\n"));
}

#[test]
fn a_folder_is_served_and_nothing_outside_it() {
    let outer = tempfile::tempdir().unwrap();
    let folder = outer.path().join("site");
    fs::create_dir(&folder).unwrap();
    for (name, text) in
        [("index.html", "home"), ("a b.js", "code"), (".env", "secret"), ("../secret", "secret")]
    {
        fs::write(folder.join(name), text).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("../secret", folder.join("link")).unwrap();
    let site = Site::new().with_folder(folder);
    let relay = Relay::start(loopback().with_security(Security::Plain).with_site(site)).unwrap();
    let get = |path: &str| fetch(relay.local_address(), &format!("GET {path}"), "", "");
    assert!(get("/").ends_with("home") && get("/a%20b.js").contains("text/javascript"));
    for path in ["/../secret", "/%2e%2e/secret", "/.env", "/link", "/%00", "/%ff"] {
        assert!(get(path).contains("404"), "{path}");
    }
}

#[test]
fn a_file_is_sent_again_only_once_it_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.js"), "old").unwrap();
    let site = Site::new().with_folder(folder.path());
    let relay = Relay::start(loopback().with_security(Security::Plain).with_site(site)).unwrap();
    let first = fetch(relay.local_address(), "GET /game.js", "", "");
    let tag = first.lines().find_map(|line| line.strip_prefix("etag: ")).unwrap();
    let again = || fetch(relay.local_address(), "GET /game.js", &format!("If-None-Match: W/{tag}\r\n"), "");
    assert!(again().starts_with("HTTP/1.0 304") && again().ends_with("\r\n\r\n"), "{}", again());
    fs::write(folder.path().join("game.js"), "new").unwrap();
    assert!(again().starts_with("HTTP/1.0 200") && again().ends_with("new"));
}

#[test]
fn a_supplied_certificate_is_used_or_its_fault_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let [certificate, key] = ["chain.pem", "key.pem"].map(|name| folder.path().join(name));
    let start = || {
        Relay::start(
            loopback()
                .with_security(Security::Supplied { certificate: certificate.clone(), key: key.clone() }),
        )
    };
    assert!(start().unwrap_err().to_string().contains("chain.pem"));
    let [ours, other] = [(); 2].map(|()| rcgen::generate_simple_self_signed(["localhost".into()]).unwrap());
    fs::write(&certificate, format!("\u{feff}{}", ours.cert.pem().replace('\n', "\r\n"))).unwrap();
    fs::write(&key, other.signing_key.serialize_pem()).unwrap();
    assert!(start().unwrap_err().to_string().contains("the key does not belong"));
    fs::write(&key, ours.signing_key.serialize_pem()).unwrap();
    enter(&url(&start().unwrap()), Role::Screen, Join::New);
}
