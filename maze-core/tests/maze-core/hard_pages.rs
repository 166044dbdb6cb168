//! Pages that a single screenshot gets wrong. What must show is lime, in tiles of 100 × 50; what must not is red.

use std::time::Duration;

use wwm_maze_core::capture::{CaptureError, CaptureOptions, Captured, Warning};
use wwm_maze_core::image::Rgba;
use wwm_maze_core::{BoxKind, Page, Source};

use crate::capturing::{GREEN, RED, colour, shows, try_capture};
use crate::server::{Server, html};

const TILE: &str = "<div class=tile style='width: 100px; height: 50px; background: lime'></div>";

/// Each has a heading, words of its own and a tile at its end.
fn sections(count: usize, height: &str) -> String {
    let section = |number| {
        let words =
            format!("Chapter {number} tells of {} lighthouses, and of those who kept them. ", number * 7);
        format!(
            "<section style='height: {height}; display: flex; flex-direction: column; justify-content: space-between'>\
             <h2>Chapter {number}</h2><p style='width: 500px'>{}</p>{TILE}</section>",
            words.repeat(4)
        )
    };
    (1..=count).map(section).collect()
}

fn captured(source: &Source) -> Captured {
    let mut captured = try_capture(source, &CaptureOptions::default()).unwrap();
    captured.warnings.retain(|warning| *warning != Warning::NoSandbox);
    captured
}

fn tiles(page: &Page) -> f32 {
    // Another site's frame is drawn at half the density, which softens its edges.
    let is_lime = |&&Rgba([r, g, b, _]): &&Rgba<u8>| r < 128 && g == 255 && b < 128;
    page.picture().pixels().filter(is_lime).count() as f32 / (200.0 * 100.0)
}

/// Whole tiles, nothing red and no warning.
#[track_caller]
fn assert_right(source: &Source, count: usize) -> Page {
    let Captured { page, warnings, .. } = captured(source);
    assert_eq!((tiles(&page), shows(&page, RED), warnings), (count as f32, false, vec![]), "{source:?}");
    page
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn the_window_keeps_its_size_and_what_is_drawn_only_in_it_shows() {
    let canvas = "<canvas id=chart width=100 height=50 style='display: block'></canvas><script>
        const pen = chart.getContext('2d'); pen.fillStyle = 'lime'; pen.fillRect(0, 0, 100, 50);
        onresize = () => { pen.fillStyle = 'red'; pen.fillRect(0, 0, 100, 50) }</script>";
    let list = format!(
        "<div id=list style='position: relative; height: 2400px'></div><script>
        const rows = [...Array(6)].map(() => list.appendChild(document.createElement('div')));
        const draw = () => rows.forEach((row, index) => {{
          const number = Math.min(11, Math.floor(scrollY / 200) + index);
          row.style.cssText = `position: absolute; top: ${{number * 200}}px`;
          row.innerHTML = `Row ${{number}} {TILE}`;
        }});
        let timer; onscroll = () => {{ clearTimeout(timer); timer = setTimeout(draw, 250) }}; draw()</script>"
    );
    let reveal = "<style>section { visibility: hidden } .in { visibility: visible }</style><script>
        let moved = true; onscroll = () => moved = true;
        setInterval(() => { if (moved) for (const part of document.querySelectorAll('section'))
          part.classList.toggle('in', part.getBoundingClientRect().top < innerHeight / 2); moved = false }, 200)</script>";
    let tween = "<style>section { opacity: 0 }</style><script>
        const watcher = new IntersectionObserver((entries) => entries.forEach(({ target, isIntersecting }) => {
          const began = performance.now();
          const step = () => (target.style.opacity = (performance.now() - began) / 1800) < 1 && requestAnimationFrame(step);
          if (isIntersecting) step(), watcher.unobserve(target);
        }), { threshold: 0.5 });
        document.querySelectorAll('section').forEach((part) => watcher.observe(part))</script>";
    let server = Server::start([
        html("/vh", &format!("{canvas}{}", sections(2, "100vh"))),
        html("/list", &list),
        html("/tween", &format!("{}{tween}", sections(2, "600px"))),
        html("/reveal", &format!("{}<div style='height: 400px'></div>{reveal}", sections(6, "250px"))),
    ]);
    assert_eq!(assert_right(&server.source("/vh"), 3).height(), 1650);
    assert_right(&server.source("/list"), 12);
    assert_right(&server.source("/reveal"), 6);
    assert_right(&server.source("/tween"), 2);
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn a_page_that_a_script_moves_is_followed() {
    let content = sections(3, "100vh");
    let stage = format!(
        "<div style='position: fixed; inset: 0; overflow: hidden'><div id=track>{content}</div></div>"
    );
    let eased = "<script>document.body.style.height = '2400px'; let at = 0;
        (function step() { at += (scrollY - at) / 3; track.style.translate = `0 ${-Math.round(at)}px`; requestAnimationFrame(step) })()</script>";
    let slides = "<script>let slide = 0, last = -1e9; track.style.transition = '0.7s'; onwheel = () => {
        if (performance.now() - last < 900) return;
        last = performance.now(); track.style.translate = `0 ${-800 * (slide = Math.min(2, slide + 1))}px` }</script>";
    let server = Server::start([
        html("/eased", &format!("{stage}{eased}")),
        html("/slides", &format!("{stage}{slides}")),
    ]);
    for path in ["/eased", "/slides"] {
        // The last pixel of an eased movement may come late.
        assert!(assert_right(&server.source(path), 3).height().abs_diff(2400) <= 2, "{path}");
    }
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn frames_show_wherever_they_are_and_one_that_holds_the_page_is_scrolled() {
    let bar = "<nav style='position: sticky; top: 0; height: 40px; background: blue'>Bar</nav>";
    let shell = |attributes: &str| {
        format!(
            "<header style='height: 100px'>Head</header><iframe {attributes} src=inner \
             style='display: block; border: 0; margin-left: 200px; width: 1080px; height: 650px'></iframe>\
             <footer>{TILE}</footer>"
        )
    };
    let embed = "<iframe sandbox=allow-scripts loading=lazy src=tile style='border: 0'></iframe>";
    let server = Server::start([
        html("/inner", &format!("{bar}{}", sections(3, "530px"))),
        html("/same", &shell("")),
        html("/foreign", &shell("sandbox=allow-scripts")),
        html("/tile", TILE),
        html("/below", &format!("{}{embed}", sections(2, "900px"))),
    ]);
    for path in ["/same", "/foreign"] {
        let page = assert_right(&server.source(path), 4);
        assert_eq!(page.height(), 100 + 1630 + 50, "{path}");
        assert!(
            (0..1780).all(|y| (colour(&page, 900, y) == [0, 0, 255]) == (100..140).contains(&y)),
            "{path}"
        );
    }
    assert_right(&server.source("/below"), 3);
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn content_that_comes_late_is_waited_for() {
    let content = sections(2, "400px");
    let spinner = "<div class=spinner style='width: 60px; height: 60px; background: red'></div>";
    let fetch =
        "<script>fetch('data?delay=3').then((r) => r.text()).then((text) => app.innerHTML = text)</script>";
    let server = Server::start([
        html("/data", &content),
        html("/fetching", &format!("{}<div id=app></div>{fetch}", sections(1, "300px").repeat(2))),
        html(
            "/splash",
            &format!(
                "{spinner}<script>setTimeout(() => document.body.innerHTML = `{content}`, 2000)</script>"
            ),
        ),
        html(
            "/moved",
            "<meta http-equiv=refresh content='3; url=data'><body bgcolor=red>We have a new home.",
        ),
        html(
            "/countdown",
            "<body bgcolor=red>Please wait.<script>let left = 4; setInterval(() => --left || (location = 'data'), 900)</script>",
        ),
        (
            "/busy",
            "503 Busy\r\nContent-Type: text/html\r\nRefresh: 2; url=data",
            "You are in the queue.".into(),
        ),
        html(
            "/framed",
            "<iframe src=splash style='position: fixed; inset: 0; border: 0; width: 100%; height: 100%'></iframe>",
        ),
        html("/beacon", &format!("{content}<script>fetch('data', {{ cache: 'no-store' }})</script>")),
        html("/live", &format!("<meta http-equiv=refresh content=3>{content}")),
    ]);
    assert_right(&server.source("/fetching"), 4);
    for path in ["/splash", "/moved", "/countdown", "/busy", "/framed", "/beacon", "/live"] {
        assert_right(&server.source(path), 2);
    }
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn a_spinner_that_stays_is_a_warning_and_a_test_for_humans_an_error() {
    let server = Server::start([
        html("/stuck", "<h1>Loading…</h1><script></script>"),
        html("/test", "<h1>Verify you are human</h1><button>Begin</button>"),
    ]);
    let options = CaptureOptions::default().with_step_timeout(Duration::from_secs(12));
    assert!(
        try_capture(&server.source("/stuck"), &options).unwrap().warnings.contains(&Warning::StillLoading)
    );
    let error = try_capture(&server.source("/test"), &options).map(drop).unwrap_err();
    assert!(
        matches!(error, CaptureError::Refused { .. }) && error.to_string().contains("screenshot"),
        "{error}"
    );
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn consent_goes_wherever_it_hides_and_takes_its_blur_with_it() {
    let content = format!("<main>{}</main>", sections(2, "600px"));
    let sheet = "<div style=\"position: fixed; inset: auto 0 0; height: 200px; background: red\"><button>Fine</button></div>";
    let wordy = format!(
        "<p style='background: red'>{}<a href=#>Agree</a>",
        "Our partners want to know. ".repeat(300)
    );
    let dimmed = "<style>main { filter: blur(4px) brightness(0.6); opacity: 0.8 }
        body::after { content: ''; position: fixed; inset: 0; background: #0006 }</style>";
    let server = Server::start([
        html(
            "/closed",
            &format!(
                "{content}{dimmed}<x-ask></x-ask><script>document.querySelector('x-ask').attachShadow({{ mode: 'closed' }}).innerHTML = '{sheet}'</script>"
            ),
        ),
        html(
            "/declared",
            &format!("{content}{dimmed}<div><template shadowrootmode=closed>{sheet}</template></div>"),
        ),
        html(
            "/wordy",
            &format!("{content}<div style='position: fixed; inset: 0; background: #0008'>{wordy}</div>"),
        ),
    ]);
    for path in ["/closed", "/declared", "/wordy"] {
        assert_right(&server.source(path), 2);
    }
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn a_wide_layout_is_shown_whole_but_one_wide_line_shrinks_nothing() {
    let server = Server::start([
        html(
            "/wide",
            "<div style='width: 2560px; height: 2000px; text-align: right'><button style='width: 400px; height: 100px; border: 0; background: lime'></button></div><h1>Words",
        ),
        html("/line", &format!("{}<pre>{}</pre>", sections(2, "600px"), "long ".repeat(80))),
    ]);
    let page = assert_right(&server.source("/wide"), 2);
    let button = page.boxes().iter().find(|area| area.kind == BoxKind::Button).unwrap();
    assert_eq!((button.x, button.width, colour(&page, 1270, 20)), (1080.0, 200.0, GREEN));
    assert_right(&server.source("/line"), 2);
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn a_saved_app_shows_what_was_saved() {
    let scratch = tempfile::tempdir().unwrap();
    std::fs::create_dir(scratch.path().join("Türme-Dateien")).unwrap();
    std::fs::write(scratch.path().join("Türme-Dateien/part.html"), TILE).unwrap();
    let saved = format!(
        "<meta charset=utf-8><noscript><p style='background: red'>No scripts</noscript>{}<iframe src='Türme-Dateien/part.html'></iframe>",
        sections(2, "600px")
    );
    let draw = format!("document.body.insertAdjacentHTML('beforeend', `{TILE}`)");
    for (script, count) in [
        ("document.body.innerHTML = '<h1 style=\"background: red\">No such route</h1>'", 3),
        ("location.replace('/login')", 3),
        (&draw, 4),
    ] {
        let path = scratch.path().join("Türme.html");
        std::fs::write(&path, format!("{saved}<script>{script}</script>")).unwrap();
        assert_right(&Source::Html(path), count);
    }
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn an_address_that_is_a_picture_or_a_pdf_is_read_as_that_file() {
    let plain = crate::pages::plain_page();
    let png = crate::pictures::encoded(plain.picture().clone(), wwm_maze_core::image::ImageFormat::Png);
    let files = Server::start_with_bytes([
        ("/a%20shot.png", "200 OK\r\nContent-Type: image/png", png.clone()),
        ("/stored", "200 OK\r\nContent-Type: application/octet-stream", png),
        ("/archive", "200 OK\r\nContent-Type: application/octet-stream", b"PK\x03\x04".into()),
        ("/paper", "200 OK\r\nContent-Type: application/pdf", crate::pictures::pdf(2)),
    ]);
    let pages =
        Server::start([html("/", &format!("<script>location = '{}'</script>", files.url("/a shot.png")))]);
    for source in [files.source("/stored"), pages.source("/")] {
        assert!(captured(&source).page.picture() == plain.picture(), "{source:?}");
    }
    assert_eq!(captured(&files.source("/a shot.png")).page.title(), "a shot.png");
    let archive = try_capture(&files.source("/archive"), &CaptureOptions::default());
    assert!(matches!(archive, Err(CaptureError::Download { .. })));
    let paper = try_capture(&files.source("/paper"), &CaptureOptions::default());
    assert_eq!(paper.ok().map(|paper| paper.page.height()), cfg!(feature = "pdf").then_some(1280));
}

#[test]
#[ignore = "needs Chrome, Chromium or Edge"]
fn each_kind_of_element_has_one_box_in_its_place() {
    use BoxKind::{Button, Code, Field, Frame, Heading, Rule, Table, Video};
    let parts = [
        (Heading, "<h2>Title</h2>"),
        (Button, "<input type=submit>"),
        (Field, "<input>"),
        (Code, "<pre><code>main()</code></pre>"),
        (Table, "<table><tr><td>Cell</table>"),
        (Rule, "<hr>"),
        (Frame, "<iframe></iframe>"),
        (Video, "<video></video>"),
    ];
    let body: String = parts
        .iter()
        .map(|(_, part)| format!("<div style='height: 350px; overflow: hidden'>{part}</div>"))
        .collect();
    let page = captured(&Server::start([html("/", &format!("{body}<script></script>"))]).source("/")).page;
    for (index, (kind, _)) in parts.iter().enumerate() {
        let rows: Vec<_> =
            page.boxes().iter().filter(|area| area.kind == *kind).map(|area| area.y as usize / 350).collect();
        assert_eq!(rows, [index], "{kind:?}");
    }
}
