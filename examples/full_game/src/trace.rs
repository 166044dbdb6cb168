//! What the libraries report through `tracing`: warnings for the terminal, and spans for `--trace`.

use std::fmt::Debug;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{self, SubscriberExt};

use crate::terminal::note;

/// The trace that is being written.
pub(crate) struct Trace {
    path: PathBuf,
    guard: tracing_chrome::FlushGuard,
    failure: Arc<OnceLock<io::Error>>,
}

/// Prints warnings from now on, and writes a trace to `path` if there is one.
pub(crate) fn start(path: Option<&Path>) -> Result<Option<Trace>> {
    let mut chrome = None;
    let mut trace = None;
    if let Some(path) = path {
        let file =
            File::create(path).with_context(|| format!("cannot write the trace {}", path.display()))?;
        let failure = Arc::default();
        let writer = Infallible { file: BufWriter::new(file), failure: Arc::clone(&failure) };
        let (layer, guard) = tracing_chrome::ChromeLayerBuilder::new().writer(writer).build();
        chrome = Some(layer);
        trace = Some(Trace { path: path.into(), guard, failure });
    }
    let warnings = Warnings.with_filter(Targets::new().with_target("wwm", Level::WARN));
    let subscriber = tracing_subscriber::registry().with(warnings).with(chrome);
    tracing::subscriber::set_global_default(subscriber)?;
    Ok(trace)
}

impl Trace {
    pub(crate) fn finish(self) -> Result<()> {
        drop(self.guard);
        match self.failure.get() {
            Some(cause) => bail!("cannot write the trace {}: {cause}", self.path.display()),
            None => Ok(()),
        }
    }
}

/// Keeps the first error for later, because tracing-chrome panics at any.
struct Infallible {
    file: BufWriter<File>,
    failure: Arc<OnceLock<io::Error>>,
}

impl Infallible {
    fn attempt(&mut self, work: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) {
        if self.failure.get().is_none()
            && let Err(error) = work(&mut self.file)
        {
            _ = self.failure.set(error);
        }
    }
}

impl Write for Infallible {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|file| file.write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(Write::flush);
        Ok(())
    }
}

impl Drop for Infallible {
    fn drop(&mut self) {
        self.attempt(Write::flush);
    }
}

struct Warnings;

impl<S: Subscriber> Layer<S> for Warnings {
    fn on_event(&self, event: &Event<'_>, _: layer::Context<'_, S>) {
        event.record(&mut |field: &Field, value: &dyn Debug| {
            if field.name() == "message" {
                note(format_args!("warning: {value:?}"));
            }
        });
    }
}
