//! The relay's text frames. A frame's first character says what it is; `docs/relay.md` lists them.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use tokio_tungstenite::tungstenite::Utf8Bytes;

pub(super) type Frame = Utf8Bytes;

pub(super) const VERSION: u32 = 1;
pub(super) const KEY_LENGTH: usize = 16;
pub(super) const SECRET_LENGTH: usize = 25;
/// A ping, its answer, and the filler.
pub(super) const BEAT: Frame = Frame::from_static(".");
pub(super) const GOODBYE: Frame = Frame::from_static("b");

/// Which side of a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The game. A room has one.
    Screen,
    /// A controller. It talks only to the screen.
    Phone,
}

/// A member of a room. It stays the same across reconnections.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PeerId(pub u64);

impl PeerId {
    /// The screen.
    pub const SCREEN: Self = Self(0);
}

/// Which room to enter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Join {
    /// A new one.
    #[default]
    New,
    /// The one with these six digits.
    Code(String),
    /// The one with this [`Seat::key`], as a link carries it.
    Key(String),
    /// The seat with this [`Seat::token`].
    Token(String),
}

impl Join {
    /// What a person typed or pasted: six digits, perhaps with spaces, or a [`Seat::link`].
    pub fn parse(text: &str) -> Option<Self> {
        let tail: String = text.rsplit('#').next()?.split_whitespace().collect();
        let (code, key) = tail.split_once('-').unwrap_or((&tail, ""));
        if key.len() == KEY_LENGTH {
            return Some(Self::Key(key.to_owned()));
        }
        let digits = format!("{code}{key}");
        (digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(Self::Code(digits))
    }
}

/// A member's place in a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seat {
    /// How the others know this member.
    pub id: PeerId,
    /// The six digits to type. They expire, and the relay then announces new ones.
    pub code: String,
    /// Opens the room for as long as it exists, however many wrong codes were tried.
    pub key: String,
    /// Resumes this seat. Keep it secret.
    pub token: String,
}

impl Seat {
    /// The link that joins this room through the page at `url`.
    pub fn link(&self, url: &str) -> String {
        format!("{url}#{}-{}", self.code, self.key)
    }
}

/// Why the relay ended a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says it")]
pub enum Rejection {
    #[error("no game has this code: check it, for codes change from time to time")]
    WrongCode,
    #[error("too many wrong codes: wait a little, or use the link")]
    TooManyGuesses,
    #[error("this link's game has ended")]
    ExpiredLink,
    #[error("the room is full")]
    RoomFull,
    #[error("this seat continues on another connection")]
    Replaced,
    #[error("the relay speaks another version")]
    Version,
    #[error("the relay could not read a message")]
    Malformed,
    #[error("a message was too large")]
    TooLarge,
    #[error("messages came too fast")]
    TooFast,
    #[error("messages were not read fast enough")]
    TooSlow,
    #[error("the relay is busy")]
    Busy,
    #[error("the room is moving to another relay")]
    Moved,
}

impl Rejection {
    /// Whether connecting again by itself may help.
    pub fn is_temporary(self) -> bool {
        matches!(self, Self::TooLarge | Self::TooFast | Self::TooSlow | Self::Busy | Self::Moved)
    }
}

/// The first frame of a connection.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Hello {
    pub(super) version: u32,
    pub(super) role: Role,
    #[serde(default)]
    pub(super) join: Join,
    /// Asked for by clients that cannot turn off Nagle's algorithm themselves.
    #[serde(default)]
    pub(super) filler: bool,
}

impl Hello {
    pub(super) fn parse(frame: &str) -> Result<Self, Rejection> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let json = frame.strip_prefix('h').filter(|json| json.len() <= 512).ok_or(Rejection::Malformed)?;
        if serde_json::from_str::<Versioned>(json).is_ok_and(|hello| hello.version != VERSION) {
            return Err(Rejection::Version);
        }
        serde_json::from_str(json).map_err(|_| Rejection::Malformed)
    }

    pub(super) fn to_frame(&self) -> Frame {
        tagged('h', self)
    }
}

/// A token is the room's key and then the seat's secret, so any relay can restore the seat from it alone.
pub(super) fn split_token(token: &str) -> Option<(&str, &str)> {
    let well_formed =
        token.len() == KEY_LENGTH + SECRET_LENGTH && token.bytes().all(|b| b.is_ascii_alphanumeric());
    well_formed.then(|| token.split_at(KEY_LENGTH))
}

/// A member's frame, after the hello.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Up<'a> {
    Beat,
    Goodbye,
    /// To one member of the other side, or to all of it.
    Message(Option<PeerId>, &'a str),
}

impl<'a> Up<'a> {
    pub(super) fn parse(frame: &'a str) -> Option<Self> {
        Some(match frame.split_at_checked(1)? {
            (".", "") => Self::Beat,
            ("b", "") => Self::Goodbye,
            ("m", text) => Self::Message(None, text),
            ("t", rest) => addressed(rest).map(|(to, text)| Self::Message(Some(to), text))?,
            _ => return None,
        })
    }
}

/// The relay's frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Down<'a> {
    Beat,
    Welcome(Seat),
    Code(&'a str),
    Present(PeerId),
    Lost(PeerId),
    Left(PeerId),
    Message(PeerId, &'a str),
    Rejected(Rejection),
}

impl<'a> Down<'a> {
    pub(super) fn parse(frame: &'a str) -> Option<Self> {
        Some(match frame.split_at_checked(1)? {
            (".", "") => Self::Beat,
            ("w", json) => Self::Welcome(serde_json::from_str(json).ok().filter(is_printable)?),
            ("c", code) if is_alphanumeric(code) => Self::Code(code),
            ("p", id) => Self::Present(PeerId(id.parse().ok()?)),
            ("l", id) => Self::Lost(PeerId(id.parse().ok()?)),
            ("g", id) => Self::Left(PeerId(id.parse().ok()?)),
            ("m", rest) => addressed(rest).map(|(from, text)| Self::Message(from, text))?,
            ("e", json) => Self::Rejected(serde_json::from_str(json).ok()?),
            _ => return None,
        })
    }

    pub(super) fn to_frame(&self) -> Frame {
        match self {
            Self::Beat => BEAT,
            Self::Welcome(seat) => tagged('w', seat),
            Self::Code(code) => format!("c{code}").into(),
            Self::Present(id) => format!("p{}", id.0).into(),
            Self::Lost(id) => format!("l{}", id.0).into(),
            Self::Left(id) => format!("g{}", id.0).into(),
            Self::Message(from, text) => {
                // `format!` would grow its buffer three times.
                let mut frame = String::with_capacity(22 + text.len());
                write!(frame, "m{} {text}", from.0).expect("a string takes any text");
                frame.into()
            }
            Self::Rejected(rejection) => tagged('e', rejection),
        }
    }
}

/// Games print codes and links, so a strange relay must not be able to put terminal commands in them.
fn is_printable(seat: &Seat) -> bool {
    is_alphanumeric(&seat.code) && is_alphanumeric(&seat.key)
}

fn is_alphanumeric(text: &str) -> bool {
    text.len() <= 64 && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn addressed(rest: &str) -> Option<(PeerId, &str)> {
    let (id, text) = rest.split_once(' ')?;
    Some((PeerId(id.parse().ok()?), text))
}

fn tagged(tag: char, value: &impl Serialize) -> Frame {
    format!("{tag}{}", serde_json::to_string(value).expect("plain data serialises")).into()
}

/// Reads any text as every kind of frame. What parses must survive being written again.
#[cfg_attr(not(test), allow(dead_code, reason = "the fuzz target includes this file"))]
pub(super) fn check(text: &str) {
    if let Some(frame) = Down::parse(text) {
        assert_eq!(Down::parse(&frame.to_frame()), Some(frame));
    }
    if let Ok(hello) = Hello::parse(text) {
        assert_eq!(
            serde_json::from_str::<Hello>(&hello.to_frame()[1..]).ok().map(|it| it.join),
            Some(hello.join)
        );
    }
    if let Some(Up::Message(_, message)) = Up::parse(text) {
        assert!(text.ends_with(message));
    }
    assert!(split_token(text).is_none_or(|(key, _)| key.len() == KEY_LENGTH));
    assert!(!matches!(Join::parse(text), Some(Join::Code(code)) if code.parse::<u32>().is_err()));
}

/// The sample is never written anew: peers of version 1 send these frames.
#[test]
fn the_frames_of_version_1_are_still_read_and_written() {
    let sample = include_str!("../../tests/samples/relay-1.txt");
    let frames = |prefix| sample.lines().filter_map(move |line| line.strip_prefix(prefix));
    let key = "k3v9q2m8x5c7b4n6";
    let token = "k3v9q2m8x5c7b4n6s1d2f3g4h5j6k7m8p9q0r1t2v";

    let hellos = frames("hello ").map(|frame| Hello::parse(frame).unwrap());
    assert!(hellos.map(|hello| (hello.role, hello.join, hello.filler)).eq([
        (Role::Screen, Join::New, false),
        (Role::Phone, Join::Code("042917".into()), true),
        (Role::Phone, Join::Key(key.into()), true),
        (Role::Phone, Join::Token(token.into()), false),
    ]));
    assert_eq!(split_token(token).unwrap().0, key);

    let phone = PeerId(7);
    let up = [Up::Beat, Up::Message(None, "to all"), Up::Message(Some(phone), "to one"), Up::Goodbye];
    assert!(frames("up ").map(Up::parse).eq(up.map(Some)));

    let down = [
        Down::Welcome(Seat { id: phone, code: "042917".into(), key: key.into(), token: token.into() }),
        Down::Code("550031"),
        Down::Present(PeerId::SCREEN),
        Down::Message(phone, "é 😀"),
        Down::Beat,
        Down::Lost(phone),
        Down::Left(phone),
    ];
    let rejections = {
        use Rejection::*;
        let lasting = [WrongCode, TooManyGuesses, ExpiredLink, RoomFull, Replaced, Version, Malformed];
        lasting.into_iter().chain([TooLarge, TooFast, TooSlow, Busy, Moved])
    };
    let down: Vec<_> = down.into_iter().chain(rejections.map(Down::Rejected)).collect();
    assert_eq!(frames("down ").map(|frame| Down::parse(frame).unwrap()).collect::<Vec<_>>(), down);
    assert_eq!(down.iter().map(Down::to_frame).collect::<Vec<_>>(), frames("down ").collect::<Vec<_>>());
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        ..Default::default()
    })]

    #[test]
    fn any_text_is_read_or_refused(text in r#"[.bmthwcplgeé]([0-9]{1,22}|[ #\-{}:,"]|"version":1|.){0,12}"#) {
        check(&text);
    }
}
