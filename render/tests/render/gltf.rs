use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use wwm_render::glam::Mat4;
use wwm_render::*;

use crate::studio::*;

/// A level square from -1 to 1 as a strip, in a node that doubles it, with a green texture at half its light.
fn sample() -> (Value, Vec<u8>) {
    let positions = [[-1.0_f32, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, -1.0], [1.0, 0.0, 1.0]];
    let mut buffer = bytemuck::cast_slice(&positions).to_vec();
    let mut png = Cursor::new(Vec::new());
    RgbImage::from_pixel(2, 2, Rgb([0, 255, 0])).write_to(&mut png, ImageFormat::Png).unwrap();
    buffer.extend(png.get_ref());
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"scale": [2, 2, 2], "children": [1]}, {"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1], "baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 1, "mimeType": "image/png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, 0, -1], "max": [1, 0, 1]}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": buffer.len() - 48}],
        "buffers": [{"byteLength": buffer.len()}],
    });
    (document, buffer)
}

fn glb(document: &Value, buffer: &[u8]) -> Vec<u8> {
    let chunk = |kind: &[u8], content: &[u8], filler: u8| {
        let length = content.len().next_multiple_of(4);
        [&(length as u32).to_le_bytes(), kind, content, &vec![filler; length - content.len()]].concat()
    };
    let body = [chunk(b"JSON", document.to_string().as_bytes(), b' '), chunk(b"BIN\0", buffer, 0)].concat();
    [b"glTF\x02\0\0\0".as_slice(), &(body.len() as u32 + 12).to_le_bytes(), &body].concat()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_file_is_drawn_where_its_nodes_put_it_and_in_its_base_colour() {
    let (document, buffer) = sample();
    let mut studio = Studio::new();
    let models = studio.scene.add_gltf(&Gltf::from_bytes(&glb(&document, &buffer)).unwrap()).unwrap();
    let placements = [Placement::new(models[0], Mat4::IDENTITY)];
    let image = studio.shoot(Frame::new(SIZE, &from_above(Color::WHITE)).with_placements(&placements));
    assert_eq!(
        [(83, 51), (109, 77), (116, 64)].map(|at| image[at].0),
        [[0, 188, 0, 255], [0, 188, 0, 255], [255; 4]]
    );
}

#[test]
fn a_text_file_with_a_buffer_beside_it_equals_the_binary_one() {
    let (mut document, buffer) = sample();
    let binary = Gltf::from_bytes(&glb(&document, &buffer)).unwrap();
    let folder =
        std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("gltf-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    document["buffers"][0]["uri"] = "my%20square.bin".into();
    std::fs::write(folder.join("square.gltf"), format!("\u{feff}{document:#}").replace('\n', "\r\n"))
        .unwrap();
    let missing = Gltf::load(folder.join("square.gltf")).unwrap_err().to_string();
    assert!(missing.contains("my%20square.bin"), "{missing}");
    std::fs::write(folder.join("my square.bin"), buffer).unwrap();
    assert_eq!(Gltf::load(folder.join("square.gltf")).unwrap(), binary);
    std::fs::remove_dir_all(folder).unwrap();
}

#[test]
fn faults_are_named() {
    for (pointer, value, expected) in [
        ("/nodes/0/children", json!([1, 0]), "node 0 has two parents"),
        ("/accessors/0/count", json!(400), "outside their buffer"),
        ("/accessors/0/count", json!(4_000_000_000_u32), "at most 10000000 vertices"),
        ("/accessors/0/type", json!("VEC2"), "wrong type"),
        ("/meshes/0/primitives/0/mode", json!(1), "no triangles"),
        ("/bufferViews/1/byteOffset", json!(40), "cannot read image 0"),
        ("/nodes/1/mesh", json!(7), "nodes[1].mesh"),
    ] {
        let (mut document, buffer) = sample();
        *document.pointer_mut(pointer).unwrap() = value;
        let message = Gltf::from_bytes(&glb(&document, &buffer)).unwrap_err().to_string();
        assert!(message.contains(expected), "{pointer}: {message}");
    }
    let (mut document, buffer) = sample();
    document["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert!(Gltf::from_bytes(&glb(&document, &buffer)).unwrap_err().to_string().contains("draco"));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_file_gives_an_error_or_sound_meshes(at: prop::sample::Index, byte in b'0'..=b'9') {
        let (document, buffer) = sample();
        let mut file = glb(&document, &buffer);
        let at = at.index(file.len());
        prop_assert!(Gltf::from_bytes(&file[..at]).is_err());
        file[at] = byte;
        for part in Gltf::from_bytes(&file).into_iter().flat_map(|gltf| gltf.parts) {
            let mut merger = Merger::new();
            let id = merger.new_part();
            prop_assert!(merger.add(id, (), &part.mesh).is_ok());
        }
    }
}
