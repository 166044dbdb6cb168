//! The pieces, in C major and A minor.

use super::Music;
use super::voice::Timbre::{Bell, Mallet, Noise, Reed, Sine};
use super::voice::{Note, Timbre, key};

const STEPS_PER_BAR: usize = 8;
const SCALE: [i32; 7] = [0, 2, 4, 5, 7, 9, 11];

/// Each part is a text with a character for every eighth note, and repeats on its own. Spaces mark the bars.
#[derive(Debug)]
pub(super) struct Piece {
    beats_per_minute: f32,
    lead: Timbre,
    /// `cdefgab` from middle C upward, capitals an octave higher, `.` a rest.
    melody: &'static str,
    /// A root for each bar.
    chords: &'static str,
    /// `1`, `3`, `5` and `8` are the chord's own tones.
    bass: &'static str,
    arpeggio: &'static str,
    /// `k` kick, `s` snare, `h` hi-hat.
    drums: &'static str,
}

const TITLE: Piece = Piece {
    beats_per_minute: 96.0,
    lead: Bell,
    melody: "E..G.E.D C...a... a..C.F.E D....... E..G.A.G E...C... D.C.a.b. C....... \
             ........ ........ ........ ........ G..E.D.E C...a... F.E.D.b. C.......",
    chords: "cafg cadc",
    bass: "1....5..",
    arpeggio: "1.585.3.",
    drums: "..h...h.",
};

const PLAY: Piece = Piece {
    beats_per_minute: 124.0,
    lead: Mallet,
    melody: "C.EG.E.G A.G.E.D. C.a.CD.E D...g... C.EG.E.G A.G.E.C. F.E.D.b. C....... \
             A.A.FG.A G.E...C. F.F.DE.F E.C...a. a.CF.C.F G.DG.D.G A.G.F.E. D...G... \
             ........ ........ ........ ........ ..g.C.E. ..a.C.E. ..a.C.F. ..b.D.G.",
    chords: "cafg cagc fcda fgfg cafg cafg",
    bass: "1..15.1. 1..1.58.",
    arpeggio: ".5.8.5.3",
    drums: "khshkksh khshkhsh khshkksh khshksss",
};

const NIGHT: Piece = Piece {
    beats_per_minute: 112.0,
    lead: Bell,
    melody: "E..A..G. E...C.D. C..F..E. C...a... g..C..E. G...E.C. D..b..g. b...D... \
             A..E..A. B...A.G. F..C..F. A...G.F. E..G..E. D...C.E. D..b.g.b a....... \
             ........ ....a.C. ........ ....a.F. ........ ....g.E. ........ ..b.D.E.",
    chords: "aaff ccge aaff ccga aaff ccge",
    bass: "1..1..1. 1..1..58",
    arpeggio: "158.58.5",
    drums: "k.h.s.hk .kh.s.hh",
};

const HURRY: Piece = Piece {
    beats_per_minute: 164.0,
    lead: Reed,
    melody: "aCEaCEAE aCFaCFAF bDGbDGBG E.E.bEGB AEC.AEC. AFC.AFC. GDb.GDb. E.E.E.EE",
    chords: "afge",
    bass: "18181818",
    arpeggio: "........",
    drums: "khshkhsh khshkkss",
};

const RESULT: Piece = Piece {
    beats_per_minute: 108.0,
    lead: Mallet,
    melody: "a.C.F..E D.b.g... b.E.G..E C....... F.E.D.a. b.C.D.G. E...D... C.......",
    chords: "fgea dgcc",
    bass: "1..5..1.",
    arpeggio: "..35..58",
    drums: "k.h.s.h.",
};

/// The character for this step of a part, going round.
fn symbol(part: &str, step: usize) -> u8 {
    let symbols = || part.bytes().filter(|&symbol| symbol != b' ');
    symbols().nth(step % symbols().count()).unwrap_or(b'.')
}

/// The steps of the scale from C up to a note's letter.
fn degree(letter: u8) -> Option<usize> {
    let index = b"cdefgab".iter().position(|&own| own == letter.to_ascii_lowercase())?;
    Some(index + if letter.is_ascii_uppercase() { 7 } else { 0 })
}

fn pitch(degree: usize, lowest_c: i32) -> f32 {
    key(lowest_c + 12 * (degree / 7) as i32 + SCALE[degree % 7])
}

impl Piece {
    pub(super) fn of(music: Music) -> &'static Self {
        match music {
            Music::Title => &TITLE,
            Music::Play => &PLAY,
            Music::Night => &NIGHT,
            Music::Hurry => &HURRY,
            Music::Result => &RESULT,
        }
    }

    pub(super) fn step_seconds(&self) -> f32 {
        30.0 / self.beats_per_minute
    }

    /// The notes that begin on this eighth.
    pub(super) fn notes(&self, step: usize) -> impl Iterator<Item = Note> {
        let root = degree(symbol(self.chords, step / STEPS_PER_BAR)).unwrap_or(0);
        let chord_tone =
            |part| (symbol(part, step) as char).to_digit(10).map(|interval| root + interval as usize - 1);
        let melody = degree(symbol(self.melody, step)).map(|degree| {
            let (length, gain) = if self.lead == Reed { (0.35, 0.11) } else { (1.1, 0.2) };
            Note::new(self.lead, pitch(degree, 60), length, gain).panned(0.15)
        });
        let bass = chord_tone(self.bass).map(|degree| Note::new(Reed, pitch(degree, 36), 0.7, 0.2));
        let arpeggio = chord_tone(self.arpeggio)
            .map(|degree| Note::new(Mallet, pitch(degree, 48), 0.5, 0.1).panned(-0.4));
        let pad =
            [0, 2, 4].into_iter().filter(move |_| step.is_multiple_of(STEPS_PER_BAR)).map(move |interval| {
                Note::new(Sine, pitch((root + interval) % 7, 60), 4.0, 0.04)
                    .swelling(0.3)
                    .panned(interval as f32 / 3.0 - 0.6)
            });
        let drum = match symbol(self.drums, step) {
            b'k' => Some(Note::new(Sine, 130.0, 0.25, 0.3).gliding(0.15)),
            b's' => Some(Note::new(Noise, 2800.0, 0.16, 0.2)),
            b'h' => Some(Note::new(Noise, 9000.0, 0.05, 0.07).panned(0.4)),
            _ => None,
        };
        [melody, bass, arpeggio, drum].into_iter().flatten().chain(pad)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bar_is_full_and_the_parts_come_round_together() {
        for piece in [&TITLE, &PLAY, &NIGHT, &HURRY, &RESULT] {
            for part in [piece.melody, piece.bass, piece.arpeggio, piece.drums] {
                assert!(part.split(' ').all(|bar| bar.len() == STEPS_PER_BAR), "{part}");
            }
            assert_eq!(piece.melody.split(' ').count() % piece.chords.replace(' ', "").len(), 0);
        }
    }
}
