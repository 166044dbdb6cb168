//! Pages that are hard to take a picture of, and pages that fail.

use std::time::Duration;

use wwm_maze_core::capture::{CaptureError, CaptureOptions, Captured, Step, Warning, capture};
use wwm_maze_core::{BoxKind, Page, Source};

use crate::server::{Route, Server, html, turn};

pub(crate) const GREEN: [u8; 3] = [0, 255, 0];
pub(crate) const RED: [u8; 3] = [255, 0, 0];
const WORDS: &str = "<p style='margin:0;height:100px'>Some words, so that this page is not a blank one.</p>";

pub(crate) fn try_capture(source: &Source, options: &CaptureOptions) -> Result<Captured, CaptureError> {
    let _turn = turn();
    capture(source, options, |_| ())
}

fn page_of(source: &Source) -> Page {
    try_capture(source, &CaptureOptions::default()).unwrap().page
}

pub(crate) fn colour(page: &Page, x: u32, y: u32) -> [u8; 3] {
    let [r, g, b, _] = page.picture().get_pixel(2 * x, 2 * y).0;
    [r, g, b]
}

pub(crate) fn shows(page: &Page, colour: [u8; 3]) -> bool {
    page.picture().pixels().any(|pixel| pixel.0[..3] == colour)
}

fn green_picture() -> Route {
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' width='99' height='99'><path d='M0 0h99v99H0z' fill='lime'/></svg>";
    ("/green.svg", "200 OK\r\nContent-Type: image/svg+xml", svg.into())
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn everything_that_waits_to_be_scrolled_to_is_in_the_picture() {
    let body = format!(
        "<style>img, .fade {{ display: block; width: 100px; height: 100px }}
        .fade {{ background: lime; opacity: 0; translate: 0; transition: opacity 5s }} .seen {{ opacity: 1 }}</style>
        <title>Lazy</title><div style='height: 100vh'>{WORDS}<a href='next?a=1'>Next page</a></div>
        <div style='height: 2200px'></div>
        <img loading=lazy src=green.svg><img data-src=green.svg?2><div class=fade></div><div style='height: 900px'></div>
        <script>const watcher = new IntersectionObserver((entries) => entries.forEach(({{ target, isIntersecting }}) => {{
          target.classList.toggle('seen', isIntersecting);
          if (isIntersecting && target.dataset.src) target.src = target.dataset.src;
        }}));
        document.querySelectorAll('[data-src], .fade').forEach((element) => watcher.observe(element));</script>"
    );
    let server = Server::start([html("/", &body), green_picture()]);
    let mut steps = Vec::new();
    let page = (turn(), capture(&server.source("/"), &CaptureOptions::default(), |step| steps.push(step)))
        .1
        .unwrap()
        .page;
    assert_eq!(steps, [Step::Starting, Step::Loading, Step::Scrolling, Step::Picturing]);
    assert_eq!((page.title(), page.picture().dimensions()), ("Lazy", (2560, 8400)));
    assert_eq!([3050, 3150, 3250].map(|y| colour(&page, 50, y)), [GREEN; 3]);

    let of_kind = |kind| page.boxes().iter().filter(move |area| area.kind == kind);
    assert_eq!(of_kind(BoxKind::Image).map(|area| area.y).collect::<Vec<_>>(), [3000.0, 3100.0]);
    let link = of_kind(BoxKind::Link).next().unwrap();
    assert_eq!((link.url.clone(), link.text.as_deref()), (Some(server.url("/next?a=1")), Some("Next page")));
    assert!(of_kind(BoxKind::Text).count() == 2 && of_kind(BoxKind::Block).count() == 4);
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn banners_and_dialogs_go_and_a_top_bar_shows_once() {
    let body = format!(
        "<style>body {{ position: fixed; overflow: hidden; width: 100% }} .over {{ position: fixed; background: red; z-index: 9 }}</style>
        <div style='height: 2000px'>{}</div>
        <nav style='position: fixed; inset: 0 0 auto; height: 50px; background: lime'>Menu</nav>
        <div class=over style='inset: 60px 0 auto'>We use cookies. <button>Accept</button></div>
        <div class=over style='inset: auto 0 0'>Get the app</div>
        <div class=over style='inset: 0'></div>
        <dialog style='background: red'>Subscribe</dialog><div id=host></div>
        <script>alert('one'); confirm('two'); prompt('three'); document.querySelector('dialog').showModal();
        host.attachShadow({{ mode: 'open' }}).innerHTML = '<div id=consent style=\"position: fixed; top: 90px; background: red\">OK?</div>';
        </script>",
        WORDS.repeat(12)
    );
    let page = page_of(&Server::start([html("/", &body)]).source("/"));
    assert_eq!(page.height(), 2000);
    assert!(!shows(&page, RED));
    assert!((0..2000).all(|y| (colour(&page, 900, y) == GREEN) == (y < 50)));
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn a_page_that_scrolls_inside_a_container_is_unrolled() {
    let content = format!("{}<div style='height: 100px; background: lime'></div>", WORDS.repeat(19));
    let server = Server::start([
        html("/app", &format!("<main style='position: fixed; inset: 0; overflow: auto'>{content}</main>")),
        html("/box", &format!("<main style='height: 700px; overflow: auto'>{content}</main>")),
    ]);
    for path in ["/app", "/box"] {
        let page = page_of(&server.source(path));
        assert_eq!([1895, 1905, 1995].map(|y| colour(&page, 600, y) == GREEN), [false, true, true], "{path}");
    }
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn an_endless_page_is_cut_off() {
    let body = format!(
        "<script>const more = () => document.body.insertAdjacentHTML('beforeend', `{WORDS}`.repeat(10));
        more(); onscroll = more;</script>"
    );
    let options = CaptureOptions::default().with_max_height(2500);
    let captured = try_capture(&Server::start([html("/", &body)]).source("/"), &options).unwrap();
    assert_eq!(captured.page.height(), 2500);
    assert!(captured.warnings.contains(&Warning::CutOff(2500)));
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn redirects_of_every_kind_are_followed_to_a_page_that_draws_itself_late() {
    let server = Server::start([
        ("/", "302 Found\r\nLocation: /meta", String::new()),
        html("/meta", &format!("<meta http-equiv=refresh content='1;url=/script'>{WORDS}")),
        html("/script", "<script>setTimeout(() => location.replace('/end'), 300)</script>"),
        html(
            "/end",
            &format!(
                "<script>setTimeout(() => document.body.innerHTML = `{WORDS}<img src=green.svg>`, 600)</script>"
            ),
        ),
        green_picture(),
    ]);
    let page = page_of(&server.source("/"));
    assert_eq!((page.url(), colour(&page, 50, 150)), (&*server.url("/end"), GREEN));
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn each_failure_has_its_own_message() {
    let server = Server::start([
        ("/broken", "503 Busy", String::new()),
        ("/file", "200 OK\r\nContent-Disposition: attachment", "data".into()),
        ("/loop", "302 Found\r\nLocation: /loop", String::new()),
        html("/restless", "<script>location.search = Math.random()</script>"),
        html("/blank", ""),
    ]);
    let closed = Server::start([]).source("/");
    for (source, message) in [
        (server.source("/missing"), "HTTP error 404"),
        (server.source("/broken"), "HTTP error 503"),
        (server.source("/file"), "a file to download"),
        (server.source("/loop"), "redirects in a circle"),
        (server.source("/restless"), "keeps reloading"),
        (server.source("/blank"), "the page is blank"),
        (closed, "nothing answers there"),
    ] {
        let error = try_capture(&source, &CaptureOptions::default()).map(drop).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn nothing_is_waited_for_beyond_its_deadline() {
    let server = Server::start([
        ("/silent", "", String::new()),
        html("/busy", "<script>for (;;);</script>"),
        html("/slow", &format!("{WORDS}<img src=silent>")),
    ]);
    let options = CaptureOptions::default().with_step_timeout(Duration::from_secs(5));
    for path in ["/silent", "/busy"] {
        let result = try_capture(&server.source(path), &options).map(drop);
        assert!(matches!(result, Err(CaptureError::Timeout { .. })), "{path}: {result:?}");
    }
    assert!(
        try_capture(&server.source("/slow"), &options).unwrap().warnings.contains(&Warning::StillLoading)
    );
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn no_page_shows_a_file_that_is_not_its_own() {
    let scratch = tempfile::tempdir().unwrap();
    let (secret, saved) = (scratch.path().join("secret.html"), scratch.path().join("saved/page.html"));
    std::fs::create_dir(saved.parent().unwrap()).unwrap();
    std::fs::write(&secret, "<body bgcolor=red>Secret").unwrap();
    std::fs::write(saved.with_file_name("own.html"), "<body bgcolor=lime>").unwrap();
    let url = format!("file://{}", secret.display());
    let body = format!(
        "{WORDS}<iframe src='{url}'></iframe><object data='{url}'></object><iframe src=own.html></iframe>"
    );
    std::fs::write(&saved, &body).unwrap();

    let server = Server::start([html("/", &format!("{body}<script>location = '{url}'</script>"))]);
    assert!(!shows(&page_of(&server.source("/")), RED));
    let page = page_of(&Source::Html(saved));
    assert!(!shows(&page, RED) && shows(&page, GREEN));
    assert!(try_capture(&Source::Url(url), &CaptureOptions::default()).is_err());
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn public_only_reaches_neither_this_machine_nor_its_files() {
    let server = Server::start([html("/", WORDS)]);
    let options = CaptureOptions::default().with_public_only(true);
    let by_name = Source::Url(server.url("/").replace("127.0.0.1", "localhost"));
    for source in [server.source("/"), by_name, Source::Html("page.html".into())] {
        assert!(matches!(try_capture(&source, &options), Err(CaptureError::NotPublic)), "{source:?}");
    }
    assert_eq!(server.connections(), 0);
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn saved_pages_work_in_any_encoding_and_under_any_name() {
    let scratch = tempfile::tempdir().unwrap();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let mhtml = "From: <Saved>\nMIME-Version: 1.0\nContent-Type: multipart/related; type=\"text/html\"; boundary=\"b\"\n\n\
        --b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\nContent-Location: https://a.test/\n\n\
        <meta charset=3Dutf-8><title>Caf=C3=A9</title><h1>Saved page</h1><script></script>\n--b--\n";
    for (name, bytes, title) in [
        ("é #1 100%.html", "<title>Café</title><h1>No charset is given".into(), "Café"),
        ("wide.htm", utf16("\u{feff}<title>Café</title><h1>Two bytes each"), "Café"),
        (
            "no extension",
            b"<meta charset=shift_jis><title>\x96\xc0\x98H</title><h1>Old but good".into(),
            "迷路",
        ),
        ("saved.html", mhtml.into(), "Café"),
        ("saved.html", mhtml.replacen('\n', " \r\n", 5).into(), "Café"),
    ] {
        std::fs::write(scratch.path().join(name), bytes).unwrap();
        let page = page_of(&Source::identify(scratch.path().join(name)).unwrap());
        assert_eq!(
            (page.title(), page.url()),
            (title, if name == "saved.html" { "https://a.test/" } else { "" })
        );
    }
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn captures_are_cached_within_their_limits() {
    let cache = tempfile::tempdir().unwrap();
    std::fs::write(cache.path().join("not ours"), "").unwrap();
    let server = Server::start([html("/", WORDS)]);
    let options = CaptureOptions::default().with_cache(cache.path());
    let first = try_capture(&server.source("/"), &options).unwrap();
    let without_browser = options.clone().with_browser("no-such-browser");
    let second = try_capture(&server.source("/"), &without_browser).unwrap();
    assert!(!first.cached && second.cached && first.page == second.page);

    let expired = without_browser.clone().with_cache_limits(1 << 30, Duration::ZERO);
    assert!(matches!(try_capture(&server.source("/"), &expired), Err(CaptureError::Launch { .. })));

    let entries =
        || std::fs::read_dir(&cache).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let size = entries().next().unwrap().join("page.png").metadata().unwrap().len();
    try_capture(&server.source("/?2"), &options.with_cache_limits(size * 3 / 2, Duration::MAX)).unwrap();
    assert!(entries().count() == 1 && cache.path().join("not ours").exists());
    assert!(try_capture(&server.source("/?2"), &without_browser).unwrap().cached);
}
