//! Why phones cannot be used.

use wwm_netproto::relay::RelayError;
use wwm_netproto::websocket::EndpointError;

/// Why phones cannot be used. The game goes on with keys and gamepads.
#[derive(Debug, thiserror::Error)]
pub enum PhoneError {
    /// The embedded relay did not start.
    #[error("{0}{cure}", cure = cure(.0))]
    Relay(#[from] RelayError),
    /// The address of a relay elsewhere is wrong.
    #[error("--relay: {0}")]
    Address(#[from] EndpointError),
    /// No thread could be started.
    #[error("cannot start the phones' thread: {0}")]
    Thread(#[from] std::io::Error),
}

fn cure(error: &RelayError) -> &'static str {
    match error {
        RelayError::Listen { .. } => "; choose another address with --listen (port 0 picks a free one)",
        _ => "",
    }
}
