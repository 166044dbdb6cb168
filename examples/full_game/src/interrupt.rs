//! Ctrl-C, and the system's request to end.

use std::sync::{Mutex, Once, PoisonError};

type Handler = Box<dyn FnMut() + Send>;

static HANDLER: Mutex<Option<Handler>> = Mutex::new(None);

/// Makes `handler` the answer, in place of any earlier one. It runs on a thread of its own.
pub(crate) fn on_interrupt(handler: impl FnMut() + Send + 'static) {
    static INSTALLED: Once = Once::new();
    let current = || HANDLER.lock().unwrap_or_else(PoisonError::into_inner);
    *current() = Some(Box::new(handler));
    INSTALLED.call_once(|| {
        let answer = move || {
            if let Some(handler) = current().as_mut() {
                handler();
            }
        };
        if let Err(error) = ctrlc::set_handler(answer) {
            crate::terminal::note(format_args!(
                "warning: Ctrl-C will end the program without cleaning up: {error}"
            ));
        }
    });
}
