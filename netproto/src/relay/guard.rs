//! Limits by address, so that what one stranger uses up is only their own share.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::Instant;

use super::{Limits, lock};
use crate::websocket::Bucket;

const MAX_ROOMS_A_MINUTE: u32 = 256;

#[derive(Debug)]
struct Account {
    connections: u32,
    guesses: Bucket,
    rooms: Bucket,
}

#[derive(Debug, Default)]
struct Ledger {
    accounts: HashMap<IpAddr, Account>,
    connections: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Guard {
    limits: Limits,
    ledger: Arc<Mutex<Ledger>>,
}

/// One open connection. It is counted in total and, if it has an address, against that.
#[derive(Debug)]
pub(super) struct Permit {
    ledger: Arc<Mutex<Ledger>>,
    address: Option<IpAddr>,
}

/// A household has a whole IPv6 /64.
fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

impl Ledger {
    fn account(&mut self, address: IpAddr, limits: &Limits) -> &mut Account {
        let now = Instant::now();
        let rooms = limits.connections_per_address.min(MAX_ROOMS_A_MINUTE);
        self.accounts.entry(network(address)).or_insert_with(|| Account {
            connections: 0,
            guesses: Bucket::new(now, limits.guess_interval, limits.guesses),
            rooms: Bucket::new(now, Duration::from_secs(60) / rooms.max(1), rooms),
        })
    }
}

impl Guard {
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, ledger: Arc::default() }
    }

    pub(super) fn admit(&self, address: Option<IpAddr>) -> Option<Permit> {
        let mut ledger = lock(&self.ledger);
        if ledger.connections >= self.limits.connections {
            return None;
        }
        if let Some(address) = address {
            let account = ledger.account(address, &self.limits);
            if account.connections >= self.limits.connections_per_address {
                return None;
            }
            account.connections += 1;
        }
        ledger.connections += 1;
        Some(Permit { ledger: Arc::clone(&self.ledger), address })
    }

    /// Paid before the code is looked up, so that guesses in parallel gain nothing.
    pub(super) fn pay_for_guess(&self, address: IpAddr) -> bool {
        lock(&self.ledger).account(address, &self.limits).guesses.take(Instant::now())
    }

    pub(super) fn refund_guess(&self, address: IpAddr) {
        let mut ledger = lock(&self.ledger);
        let guesses = &mut ledger.account(address, &self.limits).guesses;
        guesses.full_at = guesses.full_at.checked_sub(guesses.interval).unwrap_or(guesses.full_at);
    }

    pub(super) fn pay_for_room(&self, address: IpAddr) -> bool {
        lock(&self.ledger).account(address, &self.limits).rooms.take(Instant::now())
    }

    pub(super) fn connections(&self) -> usize {
        lock(&self.ledger).connections
    }

    /// Forgets the addresses that owe nothing.
    pub(super) fn sweep(&self, now: Instant) {
        let owes = |it: &Account| it.connections > 0 || it.guesses.full_at.max(it.rooms.full_at) > now;
        lock(&self.ledger).accounts.retain(|_, account| owes(account));
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut ledger = lock(&self.ledger);
        ledger.connections -= 1;
        if let Some(account) = self.address.and_then(|address| ledger.accounts.get_mut(&network(address))) {
            account.connections -= 1;
        }
    }
}
