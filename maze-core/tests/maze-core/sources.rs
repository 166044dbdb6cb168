//! Telling what a user means.

use wwm_maze_core::{Error, Source, TexturedStage};

use crate::pages::{first_stage, plain_page};

#[test]
fn addresses_get_their_scheme() {
    for (typed, url) in [
        ("example.org", "https://example.org"),
        (" HTTP://example.org/a b ", "http://example.org/a b"),
        ("example.org/shot.png", "https://example.org/shot.png"),
        ("example.org/?next=http://b.test", "https://example.org/?next=http://b.test"),
        ("bücher.example", "https://bücher.example"),
        ("localhost", "http://localhost"),
        ("127.0.0.1:8000/x", "http://127.0.0.1:8000/x"),
        ("[::1]:8000", "http://[::1]:8000"),
    ] {
        assert_eq!(Source::identify(typed).unwrap(), Source::Url(url.into()));
    }
}

#[test]
fn text_from_elsewhere_is_never_a_file() {
    for typed in [
        "",
        "file:///page.html",
        "/page.html",
        "javascript:alert(1.0)",
        "chrome://version",
        "two words.",
        "word",
    ] {
        assert!(matches!(Source::web(typed), Err(Error::NotAnAddress(_))), "{typed}");
    }
}

#[test]
fn a_missing_file_is_not_taken_for_a_host() {
    for typed in ["shot.png", "Page.HTML", "./missing", "../a.b/c", "folder/stage-1.json", "file:///missing"]
    {
        let error = Source::identify(typed).unwrap_err();
        assert!(matches!(error.root_cause(), Error::Io(_)), "{typed}: {error}");
    }
}

#[test]
fn files_are_known_by_their_content() {
    let scratch = tempfile::tempdir().unwrap();
    let at = |name: &str| scratch.path().join(name);
    let page = plain_page();
    page.save(at("captured")).unwrap();
    TexturedStage::save_all(&[TexturedStage::new(first_stage(&page), &page)], at("built")).unwrap();
    std::fs::copy(at("captured/page.png"), at("shot.html")).unwrap();
    std::fs::write(at("é #1.txt"), "\u{feff}\n<!DOCTYPE html>").unwrap();
    std::fs::write(at("saved.html"), "From: <Saved>\nContent-Type: multipart/related;\n\n<html>").unwrap();
    std::fs::write(at("notes"), "plain words").unwrap();

    let identify = |name: &str| Source::identify(at(name));
    assert_eq!(identify("captured").unwrap(), Source::Picture(at("captured")));
    assert_eq!(identify("captured/page.json").unwrap(), Source::Picture(at("captured/page.png")));
    assert_eq!(identify("shot.html").unwrap(), Source::Picture(at("shot.html")));
    assert_eq!(identify("built").unwrap(), Source::StageFolder(at("built")));
    assert_eq!(identify("built/stage-1.json").unwrap(), Source::StageFile(at("built/stage-1.json")));
    assert_eq!(identify("é #1.txt").unwrap(), Source::Html(at("é #1.txt")));
    assert_eq!(identify("saved.html").unwrap(), Source::Mhtml(at("saved.html")));
    assert!(matches!(identify("notes").unwrap_err().root_cause(), Error::UnknownFile));
    assert!(matches!(identify("").unwrap_err().root_cause(), Error::EmptyFolder));
    if cfg!(unix) {
        let url = format!("file://{}/%C3%A9%20%231.txt#top", scratch.path().display());
        assert_eq!(Source::identify(url).unwrap(), Source::Html(at("é #1.txt")));
    }
}
