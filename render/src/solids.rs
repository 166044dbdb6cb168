//! Simple meshes, centred on the origin.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::{Mesh, Vertex};

impl Mesh {
    /// A level rectangle that faces up, `size.x` along x and `size.y` along z. A texture's top edge lies toward −z.
    pub fn plane(size: Vec2) -> Self {
        let mut mesh = Self::default();
        mesh.push_face(Vec3::ZERO, Vec3::X * size.x / 2.0, Vec3::NEG_Z * size.y / 2.0);
        mesh
    }

    /// A box with a whole texture on each face.
    pub fn cuboid(size: Vec3) -> Self {
        let half = size / 2.0;
        let mut mesh = Self::default();
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|out| (out, Vec3::Y));
        for (out, up) in sides.into_iter().chain([(Vec3::Y, Vec3::NEG_Z), (Vec3::NEG_Y, Vec3::Z)]) {
            mesh.push_face(out * half, up.cross(out) * half, up * half);
        }
        mesh
    }

    fn push_face(&mut self, center: Vec3, right: Vec3, up: Vec3) {
        let normal = right.cross(up).normalize_or(Vec3::Y);
        self.push_quad([[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].map(|[u, v]| {
            Vertex::new(center + right * (2.0 * u - 1.0) + up * (1.0 - 2.0 * v), normal).with_uv([u, v])
        }));
    }

    /// A smooth sphere of `20 × frequency²` nearly equal triangles. The frequency is held within 1 to 256.
    pub fn sphere(radius: f32, frequency: u32) -> Self {
        let steps = frequency.clamp(1, 256);
        let ring = |i: u32| {
            let (sin, cos) = (i as f32 * TAU / 10.0).sin_cos();
            Vec3::new(2.0 * cos, if i.is_multiple_of(2) { 1.0 } else { -1.0 }, -2.0 * sin).normalize()
        };
        let faces = (0..10).step_by(2).flat_map(|i| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|k| ring((i + k) % 10));
            [[Vec3::Y, a, c], [a, b, c], [b, d, c], [Vec3::NEG_Y, d, b]]
        });
        let mut mesh = Self::default();
        for [a, b, c] in faces {
            for row in 0..=steps {
                for column in 0..=row {
                    let here = mesh.vertices.len() as u32;
                    let blend = a * (steps - row) as f32 + b * (row - column) as f32 + c * column as f32;
                    mesh.vertices.push(Vertex::new(blend.normalize() * radius, blend.normalize()));
                    if column > 0 {
                        mesh.indices.extend([here - row - 1, here - 1, here]);
                    }
                    if column > 0 && column < row {
                        mesh.indices.extend([here - row - 1, here, here - row]);
                    }
                }
            }
        }
        mesh
    }

    /// A smooth surface swept round the y axis by a profile of (radius, height) points that runs from
    /// bottom to top on the outside. Repeat a point for a crease. `u` goes round, and `v` along the profile.
    pub fn lathe(profile: &[Vec2], sides: u32) -> Self {
        let sides = sides.clamp(3, 4096);
        let mut mesh = Self::default();
        for (row, &point) in profile.iter().enumerate() {
            let (before, after) = (profile[row.saturating_sub(1)], *profile.get(row + 1).unwrap_or(&point));
            let tangent = (point - before).normalize_or_zero() + (after - point).normalize_or_zero();
            let tangent = tangent.normalize_or(Vec2::Y);
            for side in 0..=sides {
                let uv = [side as f32 / sides as f32, row as f32 / (profile.len() - 1).max(1) as f32];
                let (sin, cos) = (uv[0] * TAU).sin_cos();
                let out = Vec3::new(cos, 0.0, -sin);
                let here = mesh.vertices.len() as u32;
                let normal = out * tangent.y - Vec3::Y * tangent.x;
                mesh.vertices.push(Vertex::new(out * point.x + Vec3::Y * point.y, normal).with_uv(uv));
                if side > 0 && before != point {
                    let below = here - sides - 1;
                    if before.x != 0.0 {
                        mesh.indices.extend([below - 1, below, here]);
                    }
                    if point.x != 0.0 {
                        mesh.indices.extend([below - 1, here, here - 1]);
                    }
                }
            }
        }
        mesh
    }

    /// A level ring of the given radius, made of a tube of radius `tube`.
    pub fn torus(radius: f32, tube: f32) -> Self {
        let point = |i: u8| Vec2::X * radius + Vec2::from_angle((f32::from(i) / 10.0 - 0.25) * TAU) * tube;
        Self::lathe(&(0..=10).map(point).collect::<Vec<_>>(), 40)
    }

    /// The same triangles, each flat-shaded, like a cut gem.
    #[must_use]
    pub fn faceted(self) -> Self {
        let mut mesh = Self::default();
        for triangle in self.indices.chunks_exact(3) {
            let corner = |i: usize| self.vertices.get(triangle[i] as usize).copied();
            // A broken mesh stays as it is, and is reported where it is used.
            let (Some(a), Some(b), Some(c)) = (corner(0), corner(1), corner(2)) else { return self };
            mesh.push_triangle([a, b, c].map(|vertex| vertex.position.into()));
            for (flat, original) in mesh.vertices.iter_mut().rev().zip([c, b, a]) {
                *flat = Vertex { normal: flat.normal, ..original };
            }
        }
        mesh
    }
}
