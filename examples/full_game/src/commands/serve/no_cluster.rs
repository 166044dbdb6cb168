//! Takes the place of `cluster` in a build without the feature `nats`. None of its types has a value.

use std::time::Duration;

use anyhow::Result;
use wwm_game_sim::RoomServer;
use wwm_netproto::websocket::Hub;
use wwm_netproto::{ConnectionId, Transmit};

use super::stepper::Alarm;
use crate::storage::RankedRun;

pub(super) enum Cluster {}

impl Cluster {
    pub(super) fn join(_: &str, _: &str, _: bool, _: &Alarm) -> Result<Option<Self>> {
        anyhow::bail!("--nats needs a build with `--features nats`")
    }

    pub(super) fn code(&self) -> &str {
        match *self {}
    }

    pub(super) fn runs(&self) -> SharedRuns {
        match *self {}
    }

    pub(super) fn receive(&mut self, _: Duration, _: &mut Hub, _: &mut RoomServer) -> Result<()> {
        match *self {}
    }

    pub(super) fn send(
        &mut self,
        _: &mut Vec<Transmit>,
        _: &mut Vec<(ConnectionId, Vec<u8>)>,
        _: &mut RoomServer,
    ) {
        match *self {}
    }
}

pub(super) enum SharedRuns {}

impl SharedRuns {
    pub(super) fn follow(&self, _: impl Fn(RankedRun)) {
        match *self {}
    }

    pub(super) fn catch_up(&self, _: Vec<RankedRun>) {
        match *self {}
    }

    pub(super) fn publish(&self, _: RankedRun) {
        match *self {}
    }
}
