//! A client's connection.

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::Endpoint;
use super::background::{Background, Inbox, Wake, mailbox};
use super::socket::{carry, retry_delay};
use crate::{Client, MAX_SERVER_MESSAGE, Protocol, Status};

enum News {
    Opened,
    Message(Vec<u8>),
    Closed(String),
}

struct Attempt {
    inbox: Inbox<News>,
    sender: UnboundedSender<Vec<u8>>,
    opened: bool,
}

/// Keeps one [`Client`] connected, until it leaves or is refused.
pub struct Dialer {
    endpoint: Endpoint,
    wake: Wake,
    attempt: Option<Attempt>,
    retry_at: Duration,
    failures: u32,
    error: Option<String>,
    background: Background,
}

impl Dialer {
    /// `wake` is called, on another thread, whenever [`Dialer::pump`] has something to do.
    ///
    /// # Errors
    /// If the system cannot start a thread. A server that cannot be reached shows in [`Dialer::error`].
    pub fn new(endpoint: Endpoint, wake: impl Fn() + Send + Sync + 'static) -> io::Result<Self> {
        let (wake, background) = (Arc::new(wake), Background::new(1)?);
        Ok(Self {
            endpoint,
            wake,
            attempt: None,
            retry_at: Duration::ZERO,
            failures: 0,
            error: None,
            background,
        })
    }

    /// Moves messages both ways, and connects again when needed. Call it each frame, and at least once a second.
    pub fn pump<P: Protocol>(&mut self, now: Duration, client: &mut Client<P>) {
        if self.attempt.is_none() && *client.status() == Status::Disconnected && now >= self.retry_at {
            self.attempt = Some(self.dial());
        }
        let Some(attempt) = &mut self.attempt else { return };
        let mut error = None;
        for news in attempt.inbox.try_iter() {
            match news {
                News::Opened => {
                    attempt.opened = true;
                    client.connect();
                }
                News::Message(bytes) => {
                    error = error.or(client.receive(now, &bytes).err().map(|e| e.to_string()))
                }
                News::Closed(cause) => error = error.or(Some(cause)),
            }
        }
        while let Some(bytes) = client.poll_transmit(now) {
            attempt.sender.send(bytes).ok();
        }
        let error = match client.status() {
            Status::Refused(refusal) => Some(refusal.to_string()),
            Status::Disconnected | Status::Left if attempt.opened => {
                error.or(Some("the connection ended".into()))
            }
            _ => error,
        };
        if error.is_some() {
            client.disconnect();
            (self.attempt, self.error) = (None, error);
            self.retry_at = now + retry_delay(self.failures);
            self.failures = self.failures.saturating_add(1);
        } else if *client.status() == Status::Connected {
            (self.failures, self.error) = (0, None);
        }
    }

    /// Why the last attempt failed or the last connection ended, until there is a new one.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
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
        Attempt { inbox, sender, opened: false }
    }
}

impl fmt::Debug for Dialer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dialer")
            .field("endpoint", &self.endpoint)
            .field("error", &self.error)
            .finish_non_exhaustive()
    }
}
