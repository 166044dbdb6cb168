use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3};

use crate::error::{check_finite, check_index};
use crate::setters::setters;
use crate::{Color, Error};

/// A corner of a triangle, laid out as the GPU reads it: see [`Vertex::LAYOUT`].
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    /// Right-handed, with y up.
    pub position: [f32; 3],
    /// Of unit length, pointing out of the surface.
    pub normal: [f32; 3],
    /// From (0, 0) at a texture's top left to (1, 1) at its bottom right.
    pub uv: [f32; 2],
    /// The surface's colour, or a texture's tint.
    pub color: Color,
    /// How much of its colour the surface emits as glow, from 0 to 1.
    pub glow: f32,
    /// The part that it belongs to. [`Merger`](crate::Merger) fills this in.
    pub part: u32,
}

impl Vertex {
    /// The fields in order, at shader locations 0 to 5.
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4, 4 => Float32, 5 => Uint32
        ],
    };

    /// A white vertex that does not glow.
    pub fn new(position: Vec3, normal: Vec3) -> Self {
        let (position, normal) = (position.into(), normal.into());
        Self { position, normal, uv: [0.0; 2], color: Color::WHITE, glow: 0.0, part: 0 }
    }

    setters!(with_uv => uv: [f32; 2], with_color => color: Color, with_glow => glow: f32);

    fn is_finite(&self) -> bool {
        Vec3::from(self.position).is_finite()
            && Vec3::from(self.normal).is_finite()
            && Vec2::from(self.uv).is_finite()
            && self.glow.is_finite()
    }
}

/// Triangles in main memory. Seen from the front, their corners run counter-clockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

impl Mesh {
    /// A white mesh from separate lists, as `wwm-triangulate` and most generators give them. Vertices beyond the end of
    /// `normals` face up, and those beyond the end of `uvs` are at (0, 0).
    pub fn from_arrays(
        positions: &[[f32; 3]],
        normals: &[[f32; 3]],
        uvs: &[[f32; 2]],
        triangles: &[[u32; 3]],
    ) -> Self {
        let vertex = |(index, &position): (usize, &[f32; 3])| Vertex {
            uv: uvs.get(index).copied().unwrap_or_default(),
            ..Vertex::new(position.into(), normals.get(index).map_or(Vec3::Y, |&normal| normal.into()))
        };
        Self {
            vertices: positions.iter().enumerate().map(vertex).collect(),
            indices: triangles.as_flattened().to_vec(),
        }
    }

    /// Adds a flat triangle.
    pub fn push_triangle(&mut self, [a, b, c]: [Vec3; 3]) {
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
        let first = self.vertices.len() as u32;
        self.vertices.extend([a, b, c].map(|corner| Vertex::new(corner, normal)));
        self.indices.extend([first, first + 1, first + 2]);
    }

    /// Adds two triangles between four corners.
    pub fn push_quad(&mut self, corners: [Vertex; 4]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    /// Adds all of another mesh.
    pub fn append(&mut self, other: &Self) {
        let first = self.vertices.len() as u32;
        self.vertices.extend_from_slice(&other.vertices);
        self.indices.extend(other.indices.iter().map(|index| index.saturating_add(first)));
    }

    /// Gives every vertex this colour.
    #[must_use]
    pub fn with_color(mut self, color: Color) -> Self {
        for vertex in &mut self.vertices {
            vertex.color = color;
        }
        self
    }

    /// Gives every vertex this glow, from 0 to 1.
    #[must_use]
    pub fn with_glow(mut self, glow: f32) -> Self {
        for vertex in &mut self.vertices {
            vertex.glow = glow;
        }
        self
    }

    /// Moves the mesh.
    #[must_use]
    pub fn translated(self, offset: Vec3) -> Self {
        self.transformed(Mat4::from_translation(offset))
    }

    /// Moves, turns, scales or mirrors the mesh. Its faces keep pointing outward.
    #[must_use]
    pub fn transformed(mut self, transform: Mat4) -> Self {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = Mat3::from_mat4(transform);
        let mut cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        if x.dot(y.cross(z)) < 0.0 {
            cofactors = -cofactors;
            for triangle in self.indices.chunks_exact_mut(3) {
                triangle.swap(1, 2);
            }
        }
        for vertex in &mut self.vertices {
            vertex.position = transform.transform_point3(vertex.position.into()).into();
            vertex.normal = (cofactors * Vec3::from(vertex.normal)).normalize_or(Vec3::Y).into();
        }
        self
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if !self.indices.len().is_multiple_of(3) {
            return Err(Error::PartialTriangle(self.indices.len()));
        }
        if let Some(&last) = self.indices.iter().max() {
            check_index("vertex", last as usize, self.vertices.len())?;
        }
        check_finite("vertex", self.vertices.iter().map(Vertex::is_finite))
    }

    /// The least and greatest corner of the box around the vertices.
    pub(crate) fn bounds(&self) -> (Vec3, Vec3) {
        let positions = self.vertices.iter().map(|vertex| Vec3::from(vertex.position));
        positions.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)))
    }
}
