use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use maudio::audio::sample_rate::SampleRate;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use wwm_game_screen::sound::{Mixer, Sound, Soundscape};

/// Plays sound if the machine can, and is silent if not.
#[derive(Debug)]
pub(crate) struct Speaker {
    mixer: Arc<Mutex<Mixer>>,
    /// Dropping it closes the device.
    _open: mpsc::Sender<()>,
}

fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Speaker {
    /// Opens the device on a thread of its own, because a sound server can take seconds to answer.
    pub(crate) fn open() -> Self {
        let mixer = Arc::new(Mutex::new(Mixer::new(48_000)));
        let (open, closed) = mpsc::channel();
        let theirs = Arc::clone(&mixer);
        let play = move || -> maudio::MaResult<()> {
            let mut device = DeviceBuilder::playback()
                .f32()
                .playback_channels(2)
                .sample_rate(SampleRate::Sr48000)
                .with_callback(move |_, samples| lock(&theirs).render(samples))?;
            device.device_start()?;
            _ = closed.recv();
            device.device_stop()
        };
        if may_have_device() {
            std::thread::spawn(|| {
                play()
                    .unwrap_or_else(|error| crate::terminal::note(format_args!("There is no sound: {error}")))
            });
        }
        Self { mixer, _open: open }
    }

    pub(crate) fn play(&self, sound: Sound) {
        lock(&self.mixer).play(sound);
    }

    pub(crate) fn set_soundscape(&self, soundscape: Soundscape) {
        lock(&self.mixer).set_soundscape(soundscape);
    }
}

/// On a Linux without sound, ALSA fills the terminal with errors before it gives up.
fn may_have_device() -> bool {
    let is_in = |variable, name| {
        std::env::var_os(variable).is_some_and(|folder| std::path::Path::new(&folder).join(name).exists())
    };
    !cfg!(target_os = "linux")
        || std::env::var_os("PULSE_SERVER").is_some()
        || is_in("XDG_RUNTIME_DIR", "pulse")
        || is_in("HOME", ".asoundrc")
        || std::fs::read_dir("/dev/snd").is_ok_and(|mut nodes| {
            nodes.any(|node| node.is_ok_and(|node| node.file_name().as_encoded_bytes().starts_with(b"pcm")))
        })
}
