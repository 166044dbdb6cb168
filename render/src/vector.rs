//! Meshes from outlines and polylines, tessellated by lyon.

use std::collections::HashSet;

use glam::{Vec2, Vec3};
use lyon_tessellation::math::point;
use lyon_tessellation::path::Path;
use lyon_tessellation::{
    BuffersBuilder, FillOptions, FillTessellator, FillVertex, LineJoin, StrokeOptions, StrokeTessellator,
    StrokeVertex, TessellationError, VertexBuffers,
};

use crate::error::check_finite;
use crate::{Error, Mesh, Vertex};

impl Mesh {
    /// A flat shape at height 0 that faces up. The rings hold (x, z) points in either winding,
    /// may cross, and are filled by the even-odd rule. `uv` is (x, z).
    ///
    /// # Errors
    /// If a number is not finite, or lyon refuses the shape.
    pub fn fill(rings: &[impl AsRef<[Vec2]>]) -> Result<Self, Error> {
        check_finite("ring", rings.iter().map(|ring| ring.as_ref().iter().all(|at| at.is_finite())))?;
        let mut path = Path::builder();
        for (first, rest) in rings.iter().filter_map(|ring| ring.as_ref().split_first()) {
            path.begin(point(first.x, first.y));
            for at in rest {
                path.line_to(point(at.x, at.y));
            }
            path.close();
        }
        let mut buffers = VertexBuffers::new();
        let mut output = BuffersBuilder::new(&mut buffers, |vertex: FillVertex<'_>| {
            let [x, z] = vertex.position().to_array();
            Vertex::new(Vec3::new(x, 0.0, z), Vec3::Y).with_uv([x, z])
        });
        // lyon merges points closer than its tolerance, whose default suits pixels.
        let options = FillOptions::even_odd().with_tolerance(1e-4);
        let result = FillTessellator::new().tessellate_path(&path.build(), &options, &mut output);
        Self::facing_up(result, buffers)
    }

    /// A bar whose top follows a polyline, which may slope, and is closed if it ends where it began.
    /// It is shaded as if round, from six triangles a segment. `u` is the distance along it.
    ///
    /// # Errors
    /// If a number is not finite, or lyon refuses the shape.
    pub fn rail(points: &[Vec3], width: f32, depth: f32) -> Result<Self, Error> {
        check_finite("point", points.iter().map(|at| at.is_finite()))?;
        check_finite("rail size", [width.is_finite(), depth.is_finite()])?;
        let [first, rest @ ..] = points else { return Ok(Self::default()) };
        let is_closed = rest.len() > 2 && rest.last() == Some(first);
        let mut path = Path::builder_with_attributes(1);
        path.begin(point(first.x, first.z), &[first.y]);
        for at in &rest[..rest.len() - usize::from(is_closed)] {
            path.line_to(point(at.x, at.z), &[at.y]);
        }
        path.end(is_closed);

        let mut buffers = VertexBuffers::new();
        let mut output = BuffersBuilder::new(&mut buffers, |mut vertex: StrokeVertex<'_, '_>| {
            let position =
                Vec3::new(vertex.position().x, vertex.interpolated_attributes()[0], vertex.position().y);
            let out = Vec3::new(vertex.normal().x, 0.0, vertex.normal().y).normalize_or_zero();
            Vertex::new(position, (out * 0.7 + Vec3::Y).normalize()).with_uv([vertex.advancement(), 0.0])
        });
        let options = StrokeOptions::tolerance((width.abs() * 0.05).max(1e-6))
            .with_line_width(width.abs())
            .with_line_join(LineJoin::MiterClip)
            .with_miter_limit(2.0);
        let result = StrokeTessellator::new().tessellate_path(&path.build(), &options, &mut output);
        let mut mesh = Self::facing_up(result, buffers)?;

        let rim = mesh.rim();
        let count = mesh.vertices.len();
        mesh.vertices.extend_from_within(..);
        for vertex in &mut mesh.vertices[count..] {
            vertex.position[1] -= depth;
            vertex.normal = Vec3::from(vertex.normal).with_y(-0.2).normalize().into();
        }
        for [a, b] in rim {
            mesh.indices.extend([a, a + count as u32, b + count as u32, a, b + count as u32, b]);
        }
        Ok(mesh)
    }

    /// Flat walls that hang `depth` down from the rim of a surface that faces up, such as one made by
    /// [`Mesh::fill`]. `v` runs from 0 at their top to 1 at their foot.
    ///
    /// # Errors
    /// If the mesh has a number that is not finite, a partial triangle or an index without a vertex.
    pub fn skirt(&self, depth: f32) -> Result<Self, Error> {
        self.check()?;
        let mut walls = Self::default();
        for edge in self.rim() {
            let [a, b] = edge.map(|index| Vec3::from(self.vertices[index as usize].position));
            let normal = (b - a).cross(Vec3::Y).normalize_or(Vec3::Y);
            walls.push_quad(
                [(a, 0.0, 0.0), (a, 0.0, 1.0), (b, 1.0, 1.0), (b, 1.0, 0.0)]
                    .map(|(top, u, v)| Vertex::new(top - Vec3::Y * depth * v, normal).with_uv([u, v])),
            );
        }
        Ok(walls)
    }

    fn facing_up(
        result: Result<(), TessellationError>,
        VertexBuffers { vertices, mut indices }: VertexBuffers<Vertex, u32>,
    ) -> Result<Self, Error> {
        result.map_err(|error| Error::Tessellation(error.to_string()))?;
        for triangle in indices.chunks_exact_mut(3) {
            let [a, b, c] = [0, 1, 2].map(|i| Vec3::from(vertices[triangle[i] as usize].position));
            if (b - a).cross(c - a).y < 0.0 {
                triangle.swap(1, 2);
            }
        }
        Ok(Self { vertices, indices })
    }

    /// The directed edges that have a triangle on one side only.
    fn rim(&self) -> Vec<[u32; 2]> {
        let edges = self.indices.chunks_exact(3).flat_map(|t| [[t[0], t[1]], [t[1], t[2]], [t[2], t[0]]]);
        let all: HashSet<_> = edges.clone().collect();
        edges.filter(|&[a, b]| !all.contains(&[b, a])).collect()
    }
}
