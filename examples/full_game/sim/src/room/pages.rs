//! Pages that members bring to a room: an address to capture, or a screenshot.

use std::sync::Arc;

use super::Room;
use crate::{HostedStage, Role};

/// The longest address that a member may have captured, in bytes.
const MAX_ADDRESS: usize = 4096;
/// The characters of a failure that members are told.
const MAX_FAILURE: usize = 300;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum PageSource {
    Address(String),
    Screenshot(Vec<u8>),
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) enum PageJob {
    #[default]
    Idle,
    Failed(String),
    /// A screenshot is on its way from a member.
    Arriving,
    Wanted(PageSource),
    Awaited,
}

impl PageJob {
    pub(super) fn is_busy(&self) -> bool {
        !matches!(self, Self::Idle | Self::Failed(_))
    }

    pub(super) fn for_address(address: String) -> Self {
        match address.len() {
            ..=MAX_ADDRESS => Self::Wanted(PageSource::Address(address)),
            _ => Self::Failed(format!("an address may have {MAX_ADDRESS} bytes")),
        }
    }
}

impl Room {
    /// A page that a member has asked for. No other is taken until it is answered.
    pub(crate) fn poll_page(&mut self) -> Option<PageSource> {
        match std::mem::replace(&mut self.page, PageJob::Awaited) {
            PageJob::Wanted(source) => return Some(source),
            other => self.page = other,
        }
        None
    }

    pub(crate) fn finish_page(&mut self, outcome: Result<Vec<Arc<HostedStage>>, String>) {
        self.page = match &outcome {
            Ok(_) => PageJob::Idle,
            Err(failure) => PageJob::Failed(failure.chars().take(MAX_FAILURE).collect()),
        };
        self.arrivals = outcome.ok().filter(|stages| !stages.is_empty());
        self.change_age.get_or_insert(0);
    }

    /// Whoever was ready agreed to another stage, and is asked again.
    pub(super) fn take_arrivals(&mut self) {
        self.stages.truncate(self.offered);
        self.stages.extend(self.arrivals.take().unwrap_or_default());
        self.current = self.offered;
        for guest in self.guests.iter_mut().filter(|guest| guest.member.stance() == Role::Ready) {
            guest.member.set_stance(Role::Waiting);
        }
        self.change_age.get_or_insert(0);
    }
}
