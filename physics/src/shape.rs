use glam::Vec3;
use parry3d::shape::{SharedShape, TypedShape};

use crate::Mesh;
use crate::error::{Error, is_bounded, positive};

/// The sides of a round shape's mesh. A ball bounces off it at most 4° from the true normal.
const SIDES: u32 = 48;
/// The most points that a hull is built from.
const MAX_HULL_POINTS: usize = 100_000;
/// A hull that is thinner than this share of its width has no usable inertia.
const MIN_THICKNESS: f32 = 1.0e-4;

/// A checked convex solid, for a prop or a [`Field`](crate::Field). Clones share the geometry.
#[derive(Clone)]
pub struct Shape {
    pub(crate) solid: SharedShape,
    /// The centre of mass, in the shape's own coordinates.
    pub(crate) centre: Vec3,
    /// The radius of the largest sphere around `centre` that fits inside.
    pub(crate) inner_radius: f32,
    /// The radius of a sphere around `centre` that holds the whole shape.
    pub(crate) outer_radius: f32,
}

impl Shape {
    /// A box around the origin, `size` from side to side.
    ///
    /// # Errors
    /// If a side is not positive.
    pub fn cuboid(size: Vec3) -> Result<Self, Error> {
        for side in size.to_array() {
            positive(side, "size")?;
        }
        let half = size / 2.0;
        Ok(Self::centred(SharedShape::cuboid(half.x, half.y, half.z), half.min_element(), half.length()))
    }

    /// A cylinder around the origin, `height` from end to end along y.
    ///
    /// # Errors
    /// If the height or the radius is not positive.
    pub fn cylinder(height: f32, radius: f32) -> Result<Self, Error> {
        positive(height, "height")?;
        positive(radius, "radius")?;
        let half = height / 2.0;
        Ok(Self::centred(SharedShape::cylinder(half, radius), half.min(radius), libm::hypotf(half, radius)))
    }

    /// A sphere around the origin. For one that rolls, add a ball instead of a prop.
    ///
    /// # Errors
    /// If the radius is not positive.
    pub fn sphere(radius: f32) -> Result<Self, Error> {
        positive(radius, "radius")?;
        Ok(Self::centred(SharedShape::ball(radius), radius, radius))
    }

    /// The convex hull of up to 100,000 points, which may be [`Vec3`]s or arrays.
    ///
    /// # Errors
    /// If a point is not finite, there are too many, or they all lie in one plane.
    pub fn hull<P: Copy + Into<Vec3>>(points: &[P]) -> Result<Self, Error> {
        crate::error::require(points.len() <= MAX_HULL_POINTS, "points", "at most 100,000")?;
        let points: Vec<Vec3> = points.iter().map(|&point| point.into()).collect();
        if let Some(vertex) = points.iter().position(|&point| !is_bounded(point)) {
            return Err(Error::BadVertex { vertex });
        }
        let (vertices, triangles) =
            parry3d::transformation::try_convex_hull(&points).map_err(|_| Error::FlatHull)?;
        let solid = SharedShape::convex_mesh(vertices.clone(), &triangles).ok_or(Error::FlatHull)?;
        let centre = solid.mass_properties(1.0).local_com;
        let outer_radius = vertices.iter().map(|vertex| vertex.distance(centre)).fold(0.0, f32::max);
        let mut inner_radius = outer_radius;
        for corners in triangles {
            let [a, b, c] = corners.map(|index| vertices[index as usize]);
            if let Some(normal) = (b - a).cross(c - a).try_normalize() {
                inner_radius = inner_radius.min((a - centre).dot(normal).abs());
            }
        }
        if !centre.is_finite() || inner_radius <= MIN_THICKNESS * outer_radius {
            return Err(Error::FlatHull);
        }
        Ok(Self { solid, centre, inner_radius, outer_radius })
    }

    /// The shape's surface: to draw it, or to add it as a static mesh or a platform. Round shapes get
    /// 48 sides, and triangles are counter-clockwise from outside.
    ///
    /// # Errors
    /// If the shape is so small that no triangle has any area.
    pub fn to_mesh(&self) -> Result<Mesh, Error> {
        let (vertices, triangles) = match self.solid.as_typed_shape() {
            TypedShape::Cuboid(cuboid) => cuboid.to_trimesh(),
            TypedShape::Cylinder(cylinder) => cylinder.to_trimesh(SIDES),
            TypedShape::Ball(sphere) => sphere.to_trimesh(SIDES, SIDES / 2),
            TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
            _ => unreachable!("the constructors make no other kind of shape"),
        };
        Mesh::new(&vertices, &triangles)
    }

    fn centred(solid: SharedShape, inner_radius: f32, outer_radius: f32) -> Self {
        Self { solid, centre: Vec3::ZERO, inner_radius, outer_radius }
    }
}

impl std::fmt::Debug for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Shape")
            .field("kind", &self.solid.shape_type())
            .field("size", &self.solid.compute_local_aabb().extents())
            .finish()
    }
}
