//! Runs async tasks for a caller that is not async.

use std::sync::mpsc::{self, TrySendError};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fmt, io};

use tokio::runtime::{Builder, Handle, Runtime};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::lock;

/// How long tasks get to say goodbye.
const GRACE: Duration = Duration::from_secs(1);

/// A runtime that, when dropped, asks its tasks to stop and briefly waits for them.
#[derive(Debug)]
pub(crate) struct Background {
    runtime: Option<Runtime>,
    pub(crate) handle: Handle,
    pub(crate) tasks: TaskTracker,
    pub(crate) stop: CancellationToken,
}

impl Background {
    pub(crate) fn new(threads: usize) -> io::Result<Self> {
        Self::build(&mut Builder::new_multi_thread(), threads)
    }

    /// For a game's server: when it is busy, it serves its sockets in [batches](super::coalesce).
    pub(crate) fn coalescing(threads: usize) -> io::Result<Self> {
        Self::build(Builder::new_multi_thread().on_thread_park(super::coalesce::before_waiting), threads)
    }

    fn build(builder: &mut Builder, threads: usize) -> io::Result<Self> {
        let runtime = builder.worker_threads(threads.max(1)).thread_name("wwm-net").enable_all().build()?;
        let handle = runtime.handle().clone();
        Ok(Self { runtime: Some(runtime), handle, tasks: TaskTracker::new(), stop: CancellationToken::new() })
    }

    /// Spawns a task that ends by itself soon after `stop`.
    pub(crate) fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn_on(task, &self.handle);
    }

    /// Like `block_on`, but allowed on any thread, even one of another runtime.
    pub(crate) fn run<T: Send + 'static>(&self, task: impl Future<Output = T> + Send + 'static) -> Option<T> {
        let (sender, receiver) = mpsc::channel();
        self.handle.spawn(async move { sender.send(task.await).ok() });
        receiver.recv().ok()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.stop.cancel();
        self.tasks.close();
        let tasks = self.tasks.clone();
        self.run(async move { tokio::time::timeout(GRACE, tasks.wait()).await.is_ok() });
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

/// The caller's end of a [`mailbox`]. The mutex makes it `Sync`, as the resources of an ECS must be.
#[derive(Debug)]
pub(crate) struct Inbox<T>(Mutex<mpsc::Receiver<T>>);

impl<T> Inbox<T> {
    pub(crate) fn poll(&self) -> Option<T> {
        lock(&self.0).try_recv().ok()
    }

    #[cfg(feature = "relay")]
    pub(crate) fn wait(&self, timeout: Duration) -> Option<T> {
        lock(&self.0).recv_timeout(timeout).ok()
    }
}

/// A bounded queue towards the caller, who is woken for each item.
pub(crate) fn mailbox<T>(capacity: usize, wake: Wake) -> (EventSender<T>, Inbox<T>) {
    let (sender, receiver) = mpsc::sync_channel(capacity);
    (EventSender { sender, wake }, Inbox(Mutex::new(receiver)))
}

pub(crate) struct EventSender<T> {
    sender: mpsc::SyncSender<T>,
    wake: Wake,
}

impl<T> EventSender<T> {
    /// Waits while the caller is behind, which pushes back on the socket. False once the caller is gone.
    pub(crate) async fn post(&self, mut item: T) -> bool {
        loop {
            match self.sender.try_send(item) {
                Ok(()) => break,
                Err(TrySendError::Disconnected(_)) => return false,
                Err(TrySendError::Full(back)) => item = back,
            }
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        (self.wake)();
        true
    }

    /// Drops the item if the caller is behind.
    #[cfg(feature = "webtransport")]
    pub(crate) fn try_post(&self, item: T) {
        if self.sender.try_send(item).is_ok() {
            (self.wake)();
        }
    }
}

impl<T> Clone for EventSender<T> {
    fn clone(&self) -> Self {
        Self { sender: self.sender.clone(), wake: Arc::clone(&self.wake) }
    }
}

impl<T> fmt::Debug for EventSender<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("EventSender")
    }
}
