//! Reads the meshes of a glTF file, with their base colour.

use std::collections::HashMap;
use std::path::Path;

use glam::{Mat4, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::{Mode, Semantic};

use crate::{Blend, Color, Error, Material, Mesh, ModelId, Scene, Vertex};

/// Why a glTF file cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GltfError {
    /// The file, or one that it names, cannot be read.
    #[error("cannot read {name}: {cause}")]
    Read {
        /// The file's path, or the buffer or image as the glTF file names it.
        name: String,
        /// What the system or the decoder said.
        cause: String,
    },
    /// The file is no valid glTF, or needs an extension such as Draco compression.
    #[error("this is not a glTF 2 file that can be used: {0}")]
    Invalid(String),
    /// The file is beyond one of [`Gltf`]'s limits.
    #[error("the glTF file is too large: it may have at most {limit} {what}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many there may be.
        limit: usize,
    },
}

/// A base colour texture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GltfImage {
    /// The width and height in pixels.
    pub size: [u32; 2],
    /// Rows of sRGB pixels from the top, as [`Scene::add_texture`] takes them.
    pub rgba: Vec<u8>,
}

/// All the triangles that share a texture and a kind of blending.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GltfPart {
    /// In the space of the file's scene. The vertices' colours include the material's base colour.
    pub mesh: Mesh,
    /// The index of its texture in [`Gltf::images`].
    pub image: Option<usize>,
    /// Whether the texture repeats.
    pub repeats: bool,
    /// Translucent for a material that blends or is cut out by its alpha.
    pub blend: Blend,
}

/// The scene of a `.gltf` or `.glb` file as plain meshes: at rest, without its skins, morphs, points and lines.
///
/// ```no_run
/// # fn load(scene: &mut wwm_render::Scene) -> Result<(), Box<dyn std::error::Error>> {
/// let models = scene.add_gltf(&wwm_render::Gltf::load("crate.glb")?)?;
/// // Each frame, place every one of `models` with the same transform.
/// # Ok(()) }
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gltf {
    /// The meshes, to merge into a level or to make models of.
    pub parts: Vec<GltfPart>,
    /// The textures that the parts use.
    pub images: Vec<GltfImage>,
}

impl Gltf {
    /// The most vertices, and the most triangles, counting a mesh as often as it is placed.
    pub const MAX_VERTICES: usize = 10_000_000;
    /// The most pixels in all base colour textures together.
    pub const MAX_PIXELS: usize = 1 << 28;

    /// Reads a file, and the buffers and images that it names.
    ///
    /// # Errors
    /// If a file cannot be read, is damaged, holds no triangles, or is beyond the limits.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, GltfError> {
        let path = path.as_ref();
        let bytes = std::fs::read(path).map_err(|error| unreadable(path.display(), &error))?;
        Self::read(&bytes, path.parent())
    }

    /// Reads a file's bytes. It opens no other file, so its buffers and images must be inside it.
    ///
    /// # Errors
    /// Those of [`Self::load`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, GltfError> {
        Self::read(bytes, None)
    }

    fn read(bytes: &[u8], folder: Option<&Path>) -> Result<Self, GltfError> {
        // The `gltf` crate trusts some offsets and indices, and panics on those that are wrong.
        let outcome = std::panic::catch_unwind(|| Reader::read(bytes, folder));
        outcome.unwrap_or_else(|_| Err(invalid("an offset or an index in it is out of range")))
    }
}

impl Scene {
    /// Adds a model, with a lit material, for each part of a glTF file.
    ///
    /// # Errors
    /// If a mesh is more than the device can hold.
    pub fn add_gltf(&mut self, gltf: &Gltf) -> Result<Vec<ModelId>, Error> {
        let textures = gltf.images.iter().map(|image| self.add_texture(image.size, &image.rgba));
        let textures = textures.collect::<Result<Vec<_>, _>>()?;
        let add = |part: &GltfPart| {
            let texture = part.image.and_then(|image| textures.get(image).copied());
            let material = texture.map_or(Material::PLASTIC, Material::textured);
            let material = self.add_material(material.with_repeats(part.repeats).with_blend(part.blend))?;
            self.add_model(&part.mesh, material)
        };
        gltf.parts.iter().map(add).collect()
    }
}

struct Reader<'a> {
    folder: Option<&'a Path>,
    buffers: Vec<gltf::buffer::Data>,
    /// From the file's index of an image, and from what sets a part apart, to their indices in the result.
    images: HashMap<usize, usize>,
    parts: HashMap<(Option<usize>, bool, Blend), usize>,
    /// The vertices, triangles and pixels so far.
    counts: [usize; 3],
    result: Gltf,
}

impl<'a> Reader<'a> {
    fn read(bytes: &[u8], folder: Option<&'a Path>) -> Result<Gltf, GltfError> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let gltf::Gltf { document, mut blob } = gltf::Gltf::from_slice(bytes).map_err(invalid)?;
        let buffers = document.buffers().map(|buffer| {
            let uri = if let gltf::buffer::Source::Uri(uri) = buffer.source() { Some(uri) } else { None };
            gltf::buffer::Data::from_source_and_blob(buffer.source(), folder, &mut blob)
                .map_err(|error| unreadable(source_name("buffer", buffer.index(), uri), &error))
        });
        let buffers = buffers.collect::<Result<_, _>>()?;
        let mut reader = Self {
            folder,
            buffers,
            images: HashMap::new(),
            parts: HashMap::new(),
            counts: [0; 3],
            result: Gltf::default(),
        };

        let scene = document.default_scene().or_else(|| document.scenes().next());
        let mut waiting: Vec<_> =
            scene.iter().flat_map(gltf::Scene::nodes).map(|node| (node, Mat4::IDENTITY)).collect();
        let mut is_seen = vec![false; document.nodes().len()];
        while let Some((node, parent)) = waiting.pop() {
            if std::mem::replace(&mut is_seen[node.index()], true) {
                return Err(invalid(format!("node {} has two parents, or is its own", node.index())));
            }
            let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
            for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
                reader.add_primitive(&primitive, transform).map_err(|error| match error {
                    GltfError::Invalid(fault) => {
                        invalid(format!("in the mesh of node {}, {fault}", node.index()))
                    }
                    other => other,
                })?;
            }
            waiting.extend(node.children().map(|child| (child, transform)));
        }
        if reader.counts[1] == 0 { Err(invalid("its scene has no triangles")) } else { Ok(reader.result) }
    }

    fn add_primitive(&mut self, primitive: &gltf::Primitive<'_>, transform: Mat4) -> Result<(), GltfError> {
        if !matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
            return Ok(());
        }
        let material = primitive.material();
        let texture = material.pbr_metallic_roughness().base_color_texture();
        let mut mesh = self
            .mesh(primitive, texture.as_ref().map_or(0, gltf::texture::Info::tex_coord))?
            .transformed(transform);
        mesh.check().map_err(invalid)?;
        let is_opaque = material.alpha_mode() == gltf::material::AlphaMode::Opaque;
        if is_opaque {
            for vertex in &mut mesh.vertices {
                vertex.color.0[3] = u8::MAX;
            }
        }
        if material.double_sided() && is_opaque {
            let mut back = mesh.clone();
            back.indices.reverse();
            for vertex in &mut back.vertices {
                vertex.normal = vertex.normal.map(|part| -part);
            }
            mesh.append(&back);
        }
        let texture = texture.map(|info| info.texture());
        let image = texture.as_ref().map(|texture| self.image(&texture.source())).transpose()?;
        let repeats = texture
            .is_some_and(|texture| texture.sampler().wrap_s() != gltf::texture::WrappingMode::ClampToEdge);
        let blend = if is_opaque { Blend::Opaque } else { Blend::Translucent };
        let part = *self.parts.entry((image, repeats, blend)).or_insert_with(|| {
            self.result.parts.push(GltfPart { mesh: Mesh::default(), image, repeats, blend });
            self.result.parts.len() - 1
        });
        self.result.parts[part].mesh.append(&mesh);
        Ok(())
    }

    fn mesh(&mut self, primitive: &gltf::Primitive<'_>, uv_set: u32) -> Result<Mesh, GltfError> {
        let count = primitive.get(&Semantic::Positions).map_or(0, |accessor| accessor.count());
        let corners = primitive.indices().map_or(count, |accessor| accessor.count());
        self.count(0, count, "vertices", Gltf::MAX_VERTICES)?;
        let triangles =
            if primitive.mode() == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) };
        self.count(1, triangles, "triangles", Gltf::MAX_VERTICES)?;
        for (semantic, accessor) in primitive.attributes() {
            let is_vector =
                (accessor.data_type(), accessor.dimensions()) == (DataType::F32, Dimensions::Vec3);
            if accessor.count() != count
                || matches!(semantic, Semantic::Positions | Semantic::Normals) && !is_vector
            {
                return Err(invalid(format!("{semantic:?} have the wrong type or count")));
            }
        }
        let reader = primitive.reader(|buffer| self.buffers.get(buffer.index()).map(|data| &data[..]));
        // The reader gives nothing both for what is absent and for what lies outside its buffer.
        let has = |semantic| primitive.get(&semantic).is_some();
        let positions =
            reader.read_positions().ok_or_else(|| invalid("the positions lie outside their buffer"))?;
        let (normals, uvs, colors, indices) = (
            reader.read_normals(),
            reader.read_tex_coords(uv_set),
            reader.read_colors(0),
            reader.read_indices(),
        );
        let is_read = [normals.is_some(), uvs.is_some(), colors.is_some(), indices.is_some()];
        if is_read
            != [
                has(Semantic::Normals),
                has(Semantic::TexCoords(uv_set)),
                has(Semantic::Colors(0)),
                primitive.indices().is_some(),
            ]
        {
            return Err(invalid("the data lie outside their buffer"));
        }
        let base = Vec4::from(primitive.material().pbr_metallic_roughness().base_color_factor());
        let mut vertices: Vec<_> =
            positions.map(|at| Vertex::new(at.into(), Vec3::Y).with_color(encode(base))).collect();
        for (vertex, normal) in vertices.iter_mut().zip(normals.into_iter().flatten()) {
            vertex.normal = normal;
        }
        for (vertex, uv) in vertices.iter_mut().zip(uvs.into_iter().flat_map(|uvs| uvs.into_f32())) {
            vertex.uv = uv;
        }
        for (vertex, color) in
            vertices.iter_mut().zip(colors.into_iter().flat_map(|colors| colors.into_rgba_f32()))
        {
            vertex.color = encode(base * Vec4::from(color));
        }
        let order: Vec<u32> =
            indices.map_or_else(|| (0..count as u32).collect(), |indices| indices.into_u32().collect());
        let indices = match primitive.mode() {
            Mode::TriangleStrip => {
                (0..triangles).flat_map(|i| [i, i + 1 + i % 2, i + 2 - i % 2]).map(|at| order[at]).collect()
            }
            Mode::TriangleFan => (0..triangles).flat_map(|i| [0, i + 1, i + 2]).map(|at| order[at]).collect(),
            _ => order,
        };
        let mesh = Mesh { vertices, indices };
        mesh.check().map_err(invalid)?;
        Ok(if is_read[0] { mesh } else { mesh.faceted() })
    }

    fn image(&mut self, image: &gltf::Image<'_>) -> Result<usize, GltfError> {
        if let Some(&known) = self.images.get(&image.index()) {
            return Ok(known);
        }
        let uri = if let gltf::image::Source::Uri { uri, .. } = image.source() { Some(uri) } else { None };
        // The crate wants a folder even for an image that the file holds as text.
        let folder = self.folder.or(uri.filter(|uri| uri.starts_with("data:")).map(|_| Path::new("")));
        let data = gltf::image::Data::from_source(image.source(), folder, &self.buffers)
            .map_err(|error| unreadable(source_name("image", image.index(), uri), &error))?;
        let pixels = data.width as usize * data.height as usize;
        self.count(2, pixels, "pixels of texture", Gltf::MAX_PIXELS)?;
        let is_wide = {
            use gltf::image::Format::*;
            matches!(data.format, R16 | R16G16 | R16G16B16 | R16G16B16A16)
        };
        let narrow = |pair: &[u8; 2]| (u16::from_ne_bytes(*pair) >> 8) as u8;
        let channels =
            if is_wide { data.pixels.as_chunks().0.iter().map(narrow).collect() } else { data.pixels };
        let rgba = channels.chunks((channels.len() / pixels.max(1)).max(1)).flat_map(|pixel| match *pixel {
            [grey] => [grey, grey, grey, u8::MAX],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [pixel[0], pixel[1], pixel[2], pixel.get(3).copied().unwrap_or(u8::MAX)],
        });
        self.result.images.push(GltfImage { size: [data.width, data.height], rgba: rgba.collect() });
        self.images.insert(image.index(), self.result.images.len() - 1);
        Ok(self.result.images.len() - 1)
    }

    fn count(&mut self, kind: usize, more: usize, what: &'static str, limit: usize) -> Result<(), GltfError> {
        self.counts[kind] = self.counts[kind].saturating_add(more);
        if self.counts[kind] > limit { Err(GltfError::TooLarge { what, limit }) } else { Ok(()) }
    }
}

/// glTF's colours are linear, and the renderer's are sRGB-encoded.
fn encode(linear: Vec4) -> Color {
    let curve = |x: f32| if x <= 0.003_130_8 { 12.92 * x } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 };
    Color(
        [curve(linear.x), curve(linear.y), curve(linear.z), linear.w]
            .map(|share| (share * 255.0).round() as u8),
    )
}

fn source_name(kind: &str, index: usize, uri: Option<&str>) -> String {
    uri.filter(|uri| !uri.starts_with("data:"))
        .map_or(format!("{kind} {index}"), |uri| format!("the {kind} {uri:?}"))
}

fn unreadable(name: impl ToString, cause: &dyn std::error::Error) -> GltfError {
    GltfError::Read { name: name.to_string(), cause: cause.to_string() }
}

fn invalid(fault: impl ToString) -> GltfError {
    GltfError::Invalid(fault.to_string())
}
