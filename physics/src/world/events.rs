//! Contacts that begin, last and end, from the touches of this step and the one before.

use std::cmp::Ordering;

use glam::Vec3;

use super::{Body, World};

/// Where a contact is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ContactPhase {
    /// The two met in the last step.
    Begin,
    /// They had met before, and still touch.
    Stay,
    /// They parted, or one was removed. The event's point and normal are those of the step before.
    End,
}

/// A ball or a prop touches another body, or has just stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactEvent {
    /// Whether the contact begins, lasts or ends.
    pub phase: ContactPhase,
    /// The ball or prop. Two of those that meet get an event each.
    pub body: Body,
    /// The body that it touches.
    pub other: Body,
    /// The tag of `body`.
    pub tag: u64,
    /// The tag of `other`.
    pub other_tag: u64,
    /// The [region](crate::Mesh::with_regions) of the surface that is touched, or else 0. Each region of
    /// a surface has a contact of its own.
    pub region: u32,
    /// The point where the two touch.
    pub point: Vec3,
    /// The unit normal, pointing at `body`. In a field it is the direction of the push, if there is one.
    pub normal: Vec3,
    /// How fast they were closing, in units/s. Zero at the end, and in a field.
    pub speed: f32,
    /// The impulse along the normal that kept them apart in this step. Zero at the end, and in a field.
    pub impulse: f32,
}

/// One body against another during one step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub body: Body,
    pub other: Body,
    pub tag: u64,
    pub other_tag: u64,
    pub region: u32,
    pub point: Vec3,
    pub normal: Vec3,
    /// The closing speed as the step began; negative if they were parting.
    pub speed: f32,
    pub impulse: f32,
    /// The least speed with which the body leaves, such as the other's [`Material::kick`](crate::Material::kick).
    pub kick: f32,
    pub other_velocity: Vec3,
}

type Key = (Body, Body, u32);

impl Touch {
    fn key(&self) -> Key {
        (self.body, self.other, self.region)
    }

    fn event(&self, phase: ContactPhase) -> ContactEvent {
        let Self { body, other, tag, other_tag, region, point, normal, .. } = *self;
        let has_ended = phase == ContactPhase::End;
        let speed = if has_ended { 0.0 } else { self.speed.max(0.0) };
        let impulse = if has_ended { 0.0 } else { self.impulse };
        ContactEvent { phase, body, other, tag, other_tag, region, point, normal, speed, impulse }
    }
}

/// Between steps both lists are sorted, with one touch for each key.
#[derive(Clone, Debug, Default)]
pub(super) struct Touches {
    pub current: Vec<Touch>,
    previous: Vec<Touch>,
}

impl Touches {
    pub(super) fn begin_step(&mut self) {
        std::mem::swap(&mut self.current, &mut self.previous);
        self.current.clear();
    }

    pub(super) fn record(&mut self, touch: Touch) {
        self.current.push(touch);
    }

    /// Records a touch without an impulse, which keeps a contact alive and never begins one. A contact
    /// therefore does not flicker when its load does.
    pub(super) fn prolong(&mut self, touch: Touch) {
        if self.previous.binary_search_by_key(&touch.key(), Touch::key).is_ok() {
            self.current.push(touch);
        }
    }

    /// Merges the touches of each pair into the fastest of them.
    pub(super) fn end_step(&mut self) {
        self.current.sort_unstable_by(|a, b| a.key().cmp(&b.key()).then(b.speed.total_cmp(&a.speed)));
        self.current.dedup_by(|later, kept| {
            let is_same = later.key() == kept.key();
            if is_same {
                kept.impulse += later.impulse;
            }
            is_same
        });
    }
}

impl World {
    /// Every contact that began, lasted or ended in the last step, ordered by body, other and region.
    /// Each `Begin` is followed in some later step by one `End`. Nothing is allocated.
    pub fn contact_events(&self) -> impl Iterator<Item = ContactEvent> + '_ {
        let mut current = self.touches.current.iter().peekable();
        let mut previous = self.touches.previous.iter().peekable();
        std::iter::from_fn(move || {
            let order = match (current.peek(), previous.peek()) {
                (Some(now), Some(before)) => now.key().cmp(&before.key()),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            Some(match order {
                Ordering::Less => current.next()?.event(ContactPhase::Begin),
                Ordering::Greater => previous.next()?.event(ContactPhase::End),
                Ordering::Equal => {
                    previous.next();
                    current.next()?.event(ContactPhase::Stay)
                }
            })
        })
    }
}
