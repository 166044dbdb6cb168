//! One note or noise, from its start until it has died away.

/// A voice is dropped once it has decayed to this share of its level.
const SILENCE: f32 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Timbre {
    Sine,
    /// Wood, like a marimba: a fourth harmonic that fades first.
    Mallet,
    /// Glass: frequency modulation at an inharmonic ratio.
    Bell,
    /// Hollow, like a toy organ: the first odd harmonics.
    Reed,
    /// Noise through a low-pass filter at the note's frequency.
    Noise,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    timbre: Timbre,
    hertz: f32,
    /// The factor by which the frequency changes over the note's length.
    glide: f32,
    delay: f32,
    attack: f32,
    /// The seconds in which it fades to silence.
    length: f32,
    gain: f32,
    /// From -1, left, to 1, right.
    pan: f32,
}

/// The frequency of a key of the piano, where 69 is the A of 440 Hz.
pub(super) fn key(number: i32) -> f32 {
    440.0 * ((number - 69) as f32 / 12.0).exp2()
}

impl Note {
    pub(super) fn new(timbre: Timbre, hertz: f32, length: f32, gain: f32) -> Self {
        Self { timbre, hertz, glide: 1.0, delay: 0.0, attack: 0.003, length, gain, pan: 0.0 }
    }

    pub(super) fn gliding(self, glide: f32) -> Self {
        Self { glide, ..self }
    }

    pub(super) fn after(self, delay: f32) -> Self {
        Self { delay, ..self }
    }

    pub(super) fn swelling(self, attack: f32) -> Self {
        Self { attack, ..self }
    }

    pub(super) fn panned(self, pan: f32) -> Self {
        Self { pan, ..self }
    }
}

/// White noise through two one-pole low-pass filters.
#[derive(Clone, Debug)]
pub(super) struct Hiss {
    state: u32,
    poles: [f32; 2],
}

impl Hiss {
    pub(super) fn new(seed: u32) -> Self {
        Self { state: seed | 1, poles: [0.0; 2] }
    }

    /// `cutoff` is in cycles a sample. The loudness is about the same at every cutoff.
    pub(super) fn next(&mut self, cutoff: f32) -> f32 {
        self.state ^= self.state << 13; // Marsaglia's xorshift32
        self.state ^= self.state >> 17;
        self.state ^= self.state << 5;
        let share = (cutoff * std::f32::consts::TAU).clamp(1e-4, 1.0);
        self.poles[0] += (self.state.cast_signed() as f32 / i32::MAX as f32 - self.poles[0]) * share;
        self.poles[1] += (self.poles[0] - self.poles[1]) * share;
        self.poles[1] / share.sqrt()
    }
}

/// The sine of a phase in cycles, to within 0.1%: a parabola with one correction.
pub(super) fn sine(phase: f32) -> f32 {
    let x = 1.0 - 2.0 * (phase + 64.0 - ((phase + 64.0) as u32) as f32);
    let parabola = 4.0 * x * (1.0 - x.abs());
    parabola * (0.775 + 0.225 * parabola.abs())
}

/// A note that is sounding. Its rates are for one sample.
#[derive(Clone, Debug)]
pub(super) struct Voice {
    timbre: Timbre,
    wait: u32,
    phase: f32,
    step: f32,
    glide: f32,
    rise: f32,
    rise_step: f32,
    level: f32,
    decay: f32,
    gains: [f32; 2],
    hiss: Hiss,
}

impl Voice {
    pub(super) fn new(note: Note, sample_rate: f32, seed: u32) -> Self {
        let each_sample = |factor: f32| factor.powf(1.0 / (note.length * sample_rate));
        Self {
            timbre: note.timbre,
            wait: (note.delay * sample_rate) as u32,
            phase: 0.0,
            step: note.hertz / sample_rate,
            glide: each_sample(note.glide),
            rise: 0.0,
            rise_step: 1.0 / (note.attack * sample_rate),
            level: 1.0,
            decay: each_sample(SILENCE),
            gains: [1.0 - note.pan, 1.0 + note.pan].map(|side| (side / 2.0).sqrt() * note.gain),
            hiss: Hiss::new(seed),
        }
    }

    /// Adds to `frames`, and returns whether there is more to come.
    pub(super) fn add_to(&mut self, frames: &mut [[f32; 2]]) -> bool {
        let skipped = frames.len().min(self.wait as usize);
        self.wait -= skipped as u32;
        for frame in &mut frames[skipped..] {
            let phase = self.phase;
            let level = self.level;
            let wave = match self.timbre {
                Timbre::Sine => sine(phase),
                Timbre::Mallet => sine(phase) + 0.45 * level * level * level * sine(4.0 * phase),
                Timbre::Bell => sine(phase + 0.22 * level * sine(3.5 * phase)),
                Timbre::Reed => sine(phase) + 0.3 * sine(3.0 * phase) + 0.14 * level * sine(5.0 * phase),
                Timbre::Noise => self.hiss.next(self.step),
            };
            let sample = wave * level * self.rise;
            *frame = [frame[0] + sample * self.gains[0], frame[1] + sample * self.gains[1]];
            // Two cycles are a whole number of the bell's three and a half.
            self.phase = if phase + self.step >= 2.0 { phase + self.step - 2.0 } else { phase + self.step };
            self.step = (self.step * self.glide).min(0.45);
            self.rise = (self.rise + self.rise_step).min(1.0);
            self.level *= if self.rise < 1.0 { 1.0 } else { self.decay };
        }
        self.level > SILENCE
    }
}
