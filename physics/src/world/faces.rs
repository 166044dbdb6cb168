//! The flat faces of convex shapes, and the points at which two of them meet.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};
use parry3d::math::Pose;
use parry3d::shape::{ConvexPolyhedron, Cylinder, Shape, TypedShape};

/// A face with more corners is thinned out to this many. A cylinder's cap has just as many.
const MAX_CORNERS: usize = 16;
/// The turn from one corner of a cap to the next.
const CAP_STEP: Vec2 = Vec2::new(0.923_879_5, 0.382_683_43);
/// The most points of one contact.
pub(super) const MAX_POINTS: usize = 8;

pub(super) type Points = ArrayVec<Vec3, MAX_POINTS>;

/// Clipping by each side of a face adds at most one corner, and the deepest point is one more.
type Polygon = ArrayVec<Vec3, { 2 * MAX_CORNERS + 1 }>;

/// A convex polygon, or the line along a cylinder's side.
pub(super) struct Face {
    pub normal: Vec3,
    corners: Polygon,
}

impl Face {
    /// The face of a prop or a triangle that looks most nearly along `direction`.
    pub(super) fn toward(shape: &dyn Shape, direction: Vec3) -> Option<Self> {
        match shape.as_typed_shape() {
            TypedShape::Triangle(triangle) => {
                let normal = triangle.normal()?;
                let corners = triangle.vertices().iter().copied().collect();
                Some(Self { normal: normal * normal.dot(direction).signum(), corners })
            }
            TypedShape::Cuboid(cuboid) => {
                let axis = direction.abs().max_position();
                let normal = Vec3::AXES[axis] * direction[axis].signum();
                let [u, v] = [1, 2].map(|offset| Vec3::AXES[(axis + offset) % 3]);
                let corners = [u + v, v - u, -u - v, u - v].map(|side| (normal + side) * cuboid.half_extents);
                Some(Self { normal, corners: corners.into_iter().collect() })
            }
            TypedShape::Cylinder(cylinder) => Some(Self::of_cylinder(cylinder, direction)),
            TypedShape::ConvexPolyhedron(hull) => Self::of_hull(hull, direction),
            _ => None,
        }
    }

    fn of_cylinder(cylinder: &Cylinder, direction: Vec3) -> Self {
        let to_cap = Vec3::Y * cylinder.half_height;
        if direction.y.abs() < std::f32::consts::FRAC_1_SQRT_2 {
            let normal = direction.with_y(0.0).normalize();
            let middle = normal * cylinder.radius;
            return Self { normal, corners: [middle - to_cap, middle + to_cap].into_iter().collect() };
        }
        let side = direction.y.signum();
        let rim =
            std::iter::successors(Some(Vec2::X * cylinder.radius), |&spoke| Some(CAP_STEP.rotate(spoke)));
        let corners = rim.take(MAX_CORNERS).map(|spoke| to_cap * side + Vec3::new(spoke.x, 0.0, spoke.y));
        Self { normal: Vec3::Y * side, corners: corners.collect() }
    }

    fn of_hull(hull: &ConvexPolyhedron, direction: Vec3) -> Option<Self> {
        let face =
            hull.faces().iter().max_by(|a, b| a.normal.dot(direction).total_cmp(&b.normal.dot(direction)))?;
        let count = face.num_vertices_or_edges as usize;
        let indices = &hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize..][..count];
        let kept = indices.iter().step_by(count.div_ceil(MAX_CORNERS));
        Some(Self {
            normal: face.normal,
            corners: kept.map(|&index| hull.points()[index as usize]).collect(),
        })
    }

    pub(super) fn is_flat(&self) -> bool {
        self.corners.len() > 2
    }

    /// How far a point is above the face's plane.
    pub(super) fn height_of(&self, point: Vec3) -> f32 {
        (point - self.corners[0]).dot(self.normal)
    }

    /// The point of `shape`, at `pose`, that is lowest against the face's normal.
    pub(super) fn deepest_point(&self, shape: &dyn Shape, pose: &Pose) -> Option<Vec3> {
        Some(shape.as_support_map()?.support_point(pose, -self.normal))
    }

    /// Up to eight points of `shape`, at `pose`, that are over this face and at most `reach` above it.
    /// Heights within `tolerance` count as equal, so that a resting body keeps its points.
    pub(super) fn points_under(
        &self,
        shape: &dyn Shape,
        pose: &Pose,
        reach: f32,
        tolerance: f32,
    ) -> Option<Points> {
        let facing = Self::toward(shape, pose.rotation.inverse() * -self.normal)?;
        let mut points: Polygon = facing.corners.iter().map(|&corner| pose.transform_point(corner)).collect();
        let mut deepest = self.deepest_point(shape, pose);
        let centre = self.corners.iter().sum::<Vec3>() / self.corners.len() as f32;
        for (&from, &to) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
            let across = self.normal.cross(to - from);
            let inward = across * across.dot(centre - from).signum();
            points = clip(&points, |point| (point - from).dot(inward));
            deepest = deepest.filter(|&point| (point - from).dot(inward) >= 0.0);
        }
        points = clip(&points, |point| reach - self.height_of(point));
        // A cap's rim bulges between its corners, and a hull's lowest corner may belong to another face.
        if let Some(deepest) = deepest.filter(|&point| self.height_of(point) <= reach)
            && !points.is_full()
        {
            points.push(deepest);
        }
        Some(self.spread_out(&points, tolerance))
    }

    /// The deepest point, the one farthest from it, and the farthest on each side of the line between those.
    /// The rest follow, each the farthest from all before it.
    fn spread_out(&self, points: &[Vec3], tolerance: f32) -> Points {
        let best = |score: &dyn Fn(Vec3) -> f32| {
            points
                .iter()
                .copied()
                .reduce(|best, next| if score(next) > score(best) + tolerance { next } else { best })
        };
        let mut chosen = ArrayVec::new();
        let Some(first) = best(&|point| -self.height_of(point)) else { return chosen };
        chosen.push(first);
        let second = best(&|point| point.distance(first)).unwrap_or(first);
        if second.distance(first) > tolerance {
            chosen.push(second);
            let aside = self.normal.cross(second - first).normalize_or_zero();
            for side in [aside, -aside] {
                let offset = |point: Vec3| (point - first).dot(side);
                chosen.extend(best(&offset).filter(|&point| offset(point) > tolerance));
            }
        }
        while !chosen.is_full() {
            let room =
                |point: Vec3| chosen.iter().map(|other| other.distance(point)).fold(f32::MAX, f32::min);
            let Some(next) =
                best(&room).filter(|&point| room(point) > first.distance(second) / 8.0 + tolerance)
            else {
                break;
            };
            chosen.push(next);
        }
        chosen
    }
}

/// The part of a convex polygon where `inside` is not negative (Sutherland and Hodgman).
fn clip(polygon: &Polygon, inside: impl Fn(Vec3) -> f32) -> Polygon {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let corners = edges.flat_map(|(&from, &to)| {
        let before = inside(from);
        let after = inside(to);
        let crosses = (before < 0.0) != (after < 0.0);
        [(before >= 0.0).then_some(from), crosses.then(|| from.lerp(to, before / (before - after)))]
    });
    // Rounding can make a thin polygon cross a line more than twice.
    corners.flatten().take(polygon.capacity()).collect()
}
