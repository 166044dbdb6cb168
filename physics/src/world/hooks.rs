//! Edits rapier's contacts before it solves them: swept planes for balls, smooth seams for props, and
//! materials for both.

use std::sync::Mutex;

use glam::Vec3;
use rapier3d::pipeline::ModifiableManifold;
use rapier3d::prelude::{
    ColliderHandle, ColliderSet, ContactModificationContext, PairFilterContext, PhysicsHooks, RigidBodySet,
    SolverFlags,
};

use super::Body;
use super::ball_manifolds::offer;
use super::balls::Ball;
use super::list::List;
use super::patches::{Encounter, Patches, TriangleLists};
use super::planes::{Plane, PlaneFinder};
use super::props::Prop;
use super::seams::Surroundings;
use super::surfaces::{Surface, belt_velocity};
use crate::Material;

pub(super) struct ContactHooks<'a> {
    pub balls: &'a List<Ball>,
    pub props: &'a List<Prop>,
    pub surfaces: &'a List<Surface>,
    pub planes: &'a PlaneFinder,
    /// Locked, because rapier shares its hooks.
    pub patches: Mutex<(&'a mut Patches, &'a mut TriangleLists)>,
    pub prediction: f32,
}

/// A manifold as one of its two bodies sees it.
struct Side<'a, 'm> {
    contacts: &'a mut ModifiableManifold<'m>,
    bodies: &'a RigidBodySet,
    colliders: &'a ColliderSet,
    own: ColliderHandle,
    other: ColliderHandle,
    is_first: bool,
}

impl Side<'_, '_> {
    /// Turns a vector that points from the other body to this one into rapier's direction, or back.
    fn orient(&self, vector: Vec3) -> Vec3 {
        if self.is_first { -vector } else { vector }
    }

    fn other_triangle(&self) -> u32 {
        if self.is_first { self.contacts.manifold.subshape2 } else { self.contacts.manifold.subshape1 }
    }

    fn velocity_at(&self, collider: ColliderHandle, point: Vec3) -> Vec3 {
        self.colliders[collider]
            .parent()
            .map_or(Vec3::ZERO, |body| self.bodies[body].velocity_at_point(point))
    }

    fn run_belt(&mut self, material: &Material) {
        if material.conveyor != Vec3::ZERO {
            let belt =
                self.orient(belt_velocity(material, &self.colliders[self.other], *self.contacts.normal));
            for contact in self.contacts.solver_contacts.iter_mut() {
                contact.tangent_velocity = belt;
            }
        }
    }

    /// Applies the rule for a prop against anything: the lesser friction, and the mean bounce.
    fn mix(&mut self, own: &Material, other: &Material, min_impact_speed: f32) {
        let normal = self.orient(*self.contacts.normal);
        let is_impact = self.contacts.solver_contacts.iter().any(|contact| {
            let closing =
                self.velocity_at(self.other, contact.anchor1) - self.velocity_at(self.own, contact.anchor1);
            closing.dot(normal) >= min_impact_speed
        });
        *self.contacts.friction = own.friction.min(other.friction);
        *self.contacts.restitution = if is_impact { own.bounce.midpoint(other.bounce) } else { 0.0 };
    }
}

impl ContactHooks<'_> {
    fn modify(&self, context: &mut ContactModificationContext<'_>) -> Option<()> {
        let ContactModificationContext { bodies, colliders, collider1, collider2, .. } = *context;
        let first = Body::of(&colliders[collider1]);
        let second = Body::of(&colliders[collider2]);
        // A ball's point of view is taken before a prop's, and a prop's before a surface's.
        let is_first =
            matches!((first, second), (Body::Ball(_), _) | (Body::Prop(_), Body::Prop(_) | Body::Surface(_)));
        let contacts = context.rigid_mut()?;
        let own = if is_first { collider1 } else { collider2 };
        let other = if is_first { collider2 } else { collider1 };
        let side = &mut Side { contacts, bodies, colliders, own, other, is_first };
        match if is_first { (first, second) } else { (second, first) } {
            (Body::Ball(ball), Body::Surface(surface)) => {
                self.ball_on_surface(side, self.balls.get(ball).ok()?, self.surfaces.get(surface).ok()?)?;
            }
            (Body::Ball(a), Body::Ball(b)) => {
                ball_on_ball(side, self.balls.get(a).ok()?, self.balls.get(b).ok()?)
            }
            (Body::Ball(ball), Body::Prop(prop)) => {
                let ball = self.balls.get(ball).ok()?;
                let prop = self.props.get(prop).ok()?.options;
                self.use_plane(side, ball, 0)?;
                side.mix(
                    &ball.options.material,
                    &prop.material,
                    ball.options.min_impact_speed.max(prop.min_impact_speed),
                );
            }
            (Body::Prop(prop), Body::Surface(surface)) => {
                self.prop_on_surface(side, self.props.get(prop).ok()?, self.surfaces.get(surface).ok()?);
            }
            (Body::Prop(a), Body::Prop(b)) => {
                let a = self.props.get(a).ok()?.options;
                let b = self.props.get(b).ok()?.options;
                side.mix(&a.material, &b.material, a.min_impact_speed.max(b.min_impact_speed));
            }
            _ => {}
        }
        Some(())
    }

    /// Replaces rapier's contact with the ball's swept plane, or drops it if no such plane was chosen.
    fn use_plane(&self, side: &mut Side<'_, '_>, ball: &Ball, triangle: u32) -> Option<(&Plane, Vec3)> {
        let mut contact = side.contacts.solver_contacts.pop()?; // a ball touches a convex shape in one point
        let plane = self.planes.chosen(ball, side.other, triangle)?;
        let (on_ball, on_other) = plane.anchors(ball.from, ball.options.radius);
        contact.dist = plane.gap;
        contact.anchor1 = if side.is_first { on_ball } else { on_other };
        contact.anchor2 = if side.is_first { on_other } else { on_ball };
        *side.contacts.normal = side.orient(plane.normal);
        side.contacts.solver_contacts.push(contact);
        Some((plane, on_other))
    }

    fn ball_on_surface(&self, side: &mut Side<'_, '_>, ball: &Ball, surface: &Surface) -> Option<()> {
        let triangle = side.other_triangle();
        let (plane, point) = self.use_plane(side, ball, triangle)?;
        let material = surface.material_of(surface.mesh.region_of(triangle));
        *side.contacts.friction = material.friction;
        *side.contacts.restitution = ball.bounce_off(material, plane, side.velocity_at(side.other, point));
        side.run_belt(material);
        Some(())
    }

    fn prop_on_surface(&self, side: &mut Side<'_, '_>, prop: &Prop, surface: &Surface) {
        let index = side.other_triangle();
        let triangle =
            surface.mesh.trimesh().triangle(index).transformed(side.colliders[side.other].position());
        let contacts = side.contacts.solver_contacts.iter();
        let points = contacts.map(|contact| if side.is_first { contact.anchor2 } else { contact.anchor1 });
        let surroundings = Surroundings { prop, surfaces: self.surfaces, colliders: side.colliders };
        if surroundings.hide(&triangle, points, side.orient(*side.contacts.normal)) {
            side.contacts.solver_contacts.clear();
        }
        let material = surface.material_of(surface.mesh.region_of(index));
        *side.contacts.friction = prop.options.material.friction.min(material.friction);
        // rapier bounces one corner after another, which spins a crate that lands flat. See `read_prop`.
        *side.contacts.restitution = 0.0;
        side.run_belt(material);
    }
}

fn ball_on_ball(side: &mut Side<'_, '_>, first: &Ball, second: &Ball) {
    let closing = (first.launch - second.launch).dot(*side.contacts.normal);
    let is_impact = closing >= first.options.min_impact_speed.max(second.options.min_impact_speed);
    let first = &first.options.material;
    let second = &second.options.material;
    *side.contacts.friction = first.friction.midpoint(second.friction);
    *side.contacts.restitution = if is_impact { first.bounce.midpoint(second.bounce) } else { 0.0 };
}

impl PhysicsHooks for ContactHooks<'_> {
    /// Picks the triangles that a ball gets manifolds for, and passes over a surface that has none.
    fn filter_contact_pair(&self, context: &PairFilterContext<'_>) -> Option<SolverFlags> {
        let first = &context.colliders[context.collider1];
        let second = &context.colliders[context.collider2];
        let (ball, surface, ball_is_first) = match (Body::of(first), Body::of(second)) {
            (Body::Ball(ball), Body::Surface(surface)) => (ball, surface, true),
            (Body::Surface(surface), Body::Ball(ball)) => (ball, surface, false),
            _ => return Some(SolverFlags::default()),
        };
        let ball = self.balls.get(ball).ok()?;
        let surface = self.surfaces.get(surface).ok()?;
        let pose = first.position().inv_mul(second.position());
        let mesh = (&surface.mesh, self.planes.nearby(ball));
        let encounter = Encounter::new(mesh, pose, ball_is_first, ball.options.radius, self.prediction);
        let (patches, lists) = &mut *self.patches.lock().ok()?;
        let patch = patches.pair(ball.id, surface.id);
        patch.follow(&encounter, lists);
        let triangles = patch.chosen(&encounter, (self.planes.of(ball), surface.collider), lists);
        offer(triangles.iter().map(|&triangle| (triangle, patch.load(triangle))));
        (!triangles.is_empty()).then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext<'_>) {
        // rapier asks about every triangle near a body, and most are out of reach.
        if context.rigid_mut().is_some_and(|contacts| !contacts.solver_contacts.is_empty()) {
            self.modify(context);
        }
    }
}
