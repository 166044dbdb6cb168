//! A client's connection.

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::Endpoint;
use super::background::{Background, Inbox, Wake, mailbox};
use super::socket::carry;
use crate::{Client, LinkAction, MAX_SERVER_MESSAGE, Protocol, Reconnector};

enum News {
    Opened,
    Message(Vec<u8>),
    Closed(String),
}

struct Attempt {
    inbox: Inbox<News>,
    sender: UnboundedSender<Vec<u8>>,
}

/// Keeps one [`Client`] connected, until it leaves or is refused.
pub struct Dialer {
    endpoint: Endpoint,
    wake: Wake,
    attempt: Option<Attempt>,
    reconnector: Reconnector,
    background: Background,
}

impl Dialer {
    /// `wake` is called, on another thread, whenever [`Dialer::pump`] has something to do.
    ///
    /// # Errors
    /// If the system cannot start a thread. A server that cannot be reached shows in [`Dialer::error`].
    pub fn new(endpoint: Endpoint, wake: impl Fn() + Send + Sync + 'static) -> io::Result<Self> {
        let background = Background::new(1)?;
        Ok(Self {
            endpoint,
            wake: Arc::new(wake),
            attempt: None,
            reconnector: Reconnector::new(),
            background,
        })
    }

    /// Moves messages both ways, and connects again when needed. Call it each frame, and at least once a second.
    pub fn pump<P: Protocol>(&mut self, now: Duration, client: &mut Client<P>) {
        if let Some(attempt) = &self.attempt {
            for news in attempt.inbox.try_iter() {
                match news {
                    News::Opened => self.reconnector.opened(client),
                    News::Message(bytes) => self.reconnector.receive(now, client, &bytes),
                    News::Closed(cause) => self.reconnector.closed(now, client, &cause),
                }
            }
            while let Some(bytes) = client.poll_transmit(now) {
                attempt.sender.send(bytes).ok();
            }
        }
        while let Some(action) = self.reconnector.poll(now, client) {
            self.attempt = match action {
                LinkAction::Open { .. } => Some(self.dial()),
                LinkAction::Close => None,
            };
        }
    }

    /// Why the last attempt failed or the last connection ended, until there is a new one.
    pub fn error(&self) -> Option<&str> {
        self.reconnector.error()
    }

    fn dial(&self) -> Attempt {
        let (postbox, inbox) = mailbox(256, Arc::clone(&self.wake));
        let (sender, outgoing) = unbounded_channel();
        let (endpoint, stop) = (self.endpoint.clone(), self.background.stop.clone());
        self.background.spawn(async move {
            let cause = match stop.run_until_cancelled(endpoint.dial(MAX_SERVER_MESSAGE)).await {
                None => return,
                Some(Err(cause)) => cause,
                Some(Ok(socket)) => {
                    postbox.post(News::Opened).await;
                    carry(socket, outgoing, None, &postbox, News::Message).await;
                    "the connection was lost".into()
                }
            };
            postbox.post(News::Closed(cause)).await;
        });
        Attempt { inbox, sender }
    }
}

impl fmt::Debug for Dialer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dialer")
            .field("endpoint", &self.endpoint)
            .field("error", &self.error())
            .finish_non_exhaustive()
    }
}
