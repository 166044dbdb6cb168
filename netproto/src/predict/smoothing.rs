//! Hides corrections: each body is shown where it was, and glides to where it is.

use std::collections::BTreeMap;

use crate::motion::rotation::{IDENTITY, inverse, product, slerp};
use crate::motion::vector::{difference, length, sum};
use crate::{Frame, RigidBody};

#[derive(Clone, Copy, Debug)]
struct Offset {
    position: [f32; 3],
    rotation: [f32; 4],
    /// The length of the correction in the last update, if there was one.
    correction: Option<f32>,
}

#[derive(Debug, Default)]
pub(super) struct Smoothing(BTreeMap<u32, Offset>);

impl Smoothing {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Keeps the share `kept` of every offset.
    pub(super) fn fade(&mut self, kept: f32) {
        for offset in self.0.values_mut() {
            offset.position = offset.position.map(|part| part * kept);
            offset.rotation = slerp(IDENTITY, offset.rotation, kept);
            offset.correction = None;
        }
    }

    /// `before` and `after` are the same tick, as predicted without and with the server's newest frame.
    pub(super) fn correct(&mut self, before: &Frame, after: &Frame, snap_distance: f32) {
        self.0.retain(|&id, _| after.body(id).is_some());
        for new in after.bodies() {
            let Some(old) = before.body(new.id) else { continue };
            let error = difference(old.position, new.position);
            let none = Offset { position: [0.0; 3], rotation: IDENTITY, correction: Some(length(error)) };
            let known = self.0.get(&new.id).unwrap_or(&none);
            let offset = Offset {
                position: sum(known.position, error),
                rotation: product(known.rotation, product(old.rotation, inverse(new.rotation))),
                ..none
            };
            self.0.insert(new.id, if length(offset.position) <= snap_distance { offset } else { none });
        }
    }

    pub(super) fn apply(&self, mut body: RigidBody) -> RigidBody {
        if let Some(offset) = self.0.get(&body.id) {
            body.position = sum(body.position, offset.position);
            body.rotation = product(offset.rotation, body.rotation);
        }
        body
    }

    pub(super) fn correction(&self, id: u32) -> Option<f32> {
        self.0.get(&id)?.correction
    }
}
