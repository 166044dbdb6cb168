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
        ("example.org:80", "http://example.org:80"),
        ("192.168.0.2:443", "https://192.168.0.2:443"),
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
        "1234",
        "mailto:a@b.test",
        "my.folder\\notes",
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

#[test]
fn shortcuts_give_their_address_and_other_files_say_what_they_are() {
    let scratch = tempfile::tempdir().unwrap();
    let identify = |bytes: &[u8]| {
        std::fs::write(scratch.path().join("file"), bytes).unwrap();
        Source::identify(scratch.path().join("file"))
    };
    for shortcut in [
        "[DEFAULT]\r\nURL=https://icon.test/\r\n[InternetShortcut]\r\nIDList=\r\nURL=https://a.test/?b=1&c\r\n",
        "#!/usr/bin/env xdg-open\n[Desktop Entry]\nType=Link\nURL[$e] = https://a.test/?b=1&c\n",
        #[cfg(feature = "capture")]
        "<?xml version='1.0'?><plist><dict><key>URL</key><string>https://a.test/?b=1&amp;c</string></dict></plist>",
    ] {
        assert_eq!(identify(shortcut.as_bytes()).unwrap(), Source::Url("https://a.test/?b=1&c".into()));
    }
    for (bytes, message) in [
        (&b"[InternetShortcut]\nURL=file:///page.html"[..], "not a web address"),
        (b"[Desktop Entry]\nType=Application\nExec=true", "a shortcut to no web page"),
        (b"bplist00\xd1\x01\x02_\x10\x0fWebMainResource<html>", "Safari web archive"),
        (b"", "an empty file"),
        (b"PK\x03\x04index.html<html>", "ZIP archive"),
        (
            b"\0\0\0\x18ftypheic\0\0\0\0mif1heic",
            "HEIC picture, which cannot be played; save it as PNG or JPEG",
        ),
        (b"\0\0\0\x18ftypmif1\0\0\0\0mif1avif", "AVIF picture"),
    ] {
        let error = identify(bytes).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
