use super::music::Piece;
use super::voice::{Hiss, Note, Voice, sine};
use super::{Music, Sound, Soundscape, effects};

/// Beyond this many voices of one kind, the oldest gives way.
const MAX_VOICES: usize = 48;
/// Frames are made in blocks of this many, which is also how exactly notes are timed.
const BLOCK: usize = 64;
/// The rate, per second, at which volumes and the rolling follow their targets, so that nothing clicks.
const SMOOTHING: f32 = 25.0;

/// The pieces' notes are quiet, so that their chords leave room for the effects.
const MUSIC_GAIN: f32 = 1.7;

/// Synthesises everything that is heard. It owns no device: call [`render`](Self::render) from one's callback.
#[derive(Debug)]
pub struct Mixer {
    sample_rate: f32,
    target: Soundscape,
    /// The volumes of music and effects, and the speed of rolling, on their way to the target's.
    current: [f32; 3],
    music: Vec<Voice>,
    effects: Vec<Voice>,
    playing: Option<Music>,
    step: usize,
    until_step: f32,
    rumble: Hiss,
    turn: f32,
    notes_played: u32,
}

impl Mixer {
    /// A silent mixer for this many frames a second.
    pub fn new(sample_rate: u32) -> Self {
        Self {
            sample_rate: sample_rate.max(8000) as f32,
            target: Soundscape::default(),
            current: [0.0; 3],
            music: Vec::with_capacity(MAX_VOICES),
            effects: Vec::with_capacity(MAX_VOICES),
            playing: None,
            step: 0,
            until_step: 0.0,
            rumble: Hiss::new(1),
            turn: 0.0,
            notes_played: 0,
        }
    }

    /// Sets what is heard all the time.
    pub fn set_soundscape(&mut self, soundscape: Soundscape) {
        self.target = soundscape;
        // After a pause a piece goes on where it was; another piece starts at its beginning.
        if soundscape.music.is_some()
            && std::mem::replace(&mut self.playing, soundscape.music) != soundscape.music
        {
            self.step = 0;
            self.until_step = 0.0;
        }
    }

    /// Starts a sound.
    pub fn play(&mut self, sound: Sound) {
        for note in effects::notes(sound) {
            self.start(note, false);
        }
    }

    /// Fills `samples` with the next frames: left, right, left, and so on, each from -1 to 1.
    pub fn render(&mut self, samples: &mut [f32]) {
        for frames in samples.as_chunks_mut::<2>().0.chunks_mut(BLOCK) {
            self.conduct(frames.len() as f32 / self.sample_rate);
            let mut music = [[0.0; 2]; BLOCK];
            frames.fill([0.0; 2]);
            self.music.retain_mut(|voice| voice.add_to(&mut music[..frames.len()]));
            self.effects.retain_mut(|voice| voice.add_to(frames));
            // The ear hears volume about as the square root of amplitude.
            let targets = [
                MUSIC_GAIN * self.target.music_volume.powi(2),
                self.target.effects_volume.powi(2),
                self.target.rolling.min(20.0),
            ];
            for (frame, music) in frames.iter_mut().zip(music) {
                for (current, target) in self.current.iter_mut().zip(targets) {
                    // Snapping to the target avoids denormal numbers, which are slow.
                    let gap = target - *current;
                    *current =
                        if gap.abs() < 1e-3 { target } else { *current + gap * SMOOTHING / self.sample_rate };
                }
                let (rolling, [music_gain, effects_gain, _]) = (self.roll(), self.current);
                *frame = [0, 1]
                    .map(|side| limit(music[side] * music_gain + (frame[side] + rolling) * effects_gain));
            }
        }
    }

    fn start(&mut self, note: Note, is_music: bool) {
        self.notes_played = self.notes_played.wrapping_add(1);
        let voices = if is_music { &mut self.music } else { &mut self.effects };
        if voices.len() == MAX_VOICES {
            voices.remove(0);
        }
        voices.push(Voice::new(note, self.sample_rate, self.notes_played.wrapping_mul(0x9E37_79B9)));
    }

    fn conduct(&mut self, seconds: f32) {
        let Some(piece) = self.target.music.filter(|_| self.target.music_volume > 0.0).map(Piece::of) else {
            return;
        };
        if self.until_step <= 0.0 {
            for note in piece.notes(self.step) {
                self.start(note, true);
            }
            self.step += 1;
            self.until_step += piece.step_seconds();
        }
        self.until_step -= seconds;
    }

    /// A rumble that rises with speed, and swells twice in each turn of the ball.
    fn roll(&mut self) -> f32 {
        let speed = self.current[2];
        if speed == 0.0 {
            return 0.0;
        }
        self.turn = (self.turn + 2.0 * speed / std::f32::consts::PI / self.sample_rate).fract();
        self.rumble.next((70.0 + 38.0 * speed) / self.sample_rate)
            * (1.0 + 0.3 * sine(self.turn))
            * 0.075
            * speed.sqrt()
    }
}

/// Leaves quiet samples nearly alone, and rounds loud ones off toward ±1.
fn limit(sample: f32) -> f32 {
    sample / (1.0 + sample * sample).sqrt()
}

#[cfg(test)]
mod tests {
    use wwm_game_sim::Obstacle;

    use super::*;

    const RATE: u32 = 24_000;
    const LOUD: Soundscape = Soundscape { music: None, rolling: 0.0, music_volume: 1.0, effects_volume: 1.0 };

    fn listen(soundscape: Soundscape, sounds: &[Sound], seconds: u32) -> Vec<f32> {
        let mut mixer = Mixer::new(RATE);
        let mut samples = vec![0.0; (2 * RATE * seconds) as usize];
        mixer.set_soundscape(soundscape);
        mixer.render(&mut samples);
        for &sound in sounds.iter() {
            mixer.play(sound);
        }
        mixer.render(&mut samples);
        samples
    }

    fn peak(samples: &[f32]) -> f32 {
        samples
            .iter()
            .map(|sample| if sample.is_finite() { sample.abs() } else { f32::MAX })
            .fold(0.0, f32::max)
    }

    fn crossings(samples: &[f32]) -> usize {
        samples.chunks(2).zip(samples.chunks(2).skip(1)).filter(|(a, b)| a[0] * b[0] < 0.0).count()
    }

    #[test]
    fn sounds_are_heard_and_end() {
        use Sound::*;
        let in_play =
            [Jump, SmallItem(0), LargeItem, ExtraBall, Lift(true), Lift(false), Fall, Splash, Form, Portal];
        for sound in in_play
            .into_iter()
            .chain([Move, Confirm, Back, Tally, Countdown, Go, Warning, TimeUp, Goal, GameOver])
        {
            let samples = listen(LOUD, &[sound], 6);
            assert!((0.05..0.7).contains(&peak(&samples)), "{sound:?} peaks at {}", peak(&samples));
            assert_eq!(peak(&samples[10 * RATE as usize..]), 0.0, "{sound:?}");
        }
    }

    #[test]
    fn speed_raises_the_rolling_and_impact_the_knock() {
        let [slow, fast] = [3.0, 15.0].map(|rolling| listen(Soundscape { rolling, ..LOUD }, &[], 1));
        assert!(crossings(&fast) > crossings(&slow) * 3 / 2 && peak(&fast) > peak(&slow));
        let [soft, hard] =
            [2.0, 14.0].map(|speed| peak(&listen(LOUD, &[Sound::Knock(Obstacle::Rail, speed)], 1)));
        assert!(hard > 4.0 * soft);
    }

    #[test]
    fn music_obeys_its_volume_and_a_din_does_not_clip() {
        for music in [Music::Title, Music::Play, Music::Night, Music::Hurry, Music::Result].map(Some) {
            assert!((0.1..0.7).contains(&peak(&listen(Soundscape { music, ..LOUD }, &[], 4))));
            assert_eq!(peak(&listen(Soundscape { music, music_volume: 0.0, ..LOUD }, &[], 1)), 0.0);
        }
        assert!(peak(&listen(LOUD, &[Sound::Goal; 40], 2)) < 1.0);
    }
}
