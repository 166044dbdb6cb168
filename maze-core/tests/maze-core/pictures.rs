//! Pictures and their boxes, as people bring them.

use std::io::Cursor;

use wwm_maze_core::image::codecs::jpeg::JpegEncoder;
use wwm_maze_core::image::{DynamicImage, ImageEncoder, ImageFormat, Rgba, RgbaImage, imageops};
use wwm_maze_core::{BoxKind, Error, Page, PageBox};

use crate::pages::{first_stage, plain_page};

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn islands(bytes: &[u8]) -> usize {
    first_stage(&Page::from_bytes(bytes, None).unwrap()).islands.len()
}

#[test]
fn every_kind_of_picture_makes_the_same_maze_and_is_refused_when_cut_short() {
    let picture = DynamicImage::from(plain_page().picture().clone());
    let ink_on_clear = |ink: u8| {
        let mut clear = picture.to_rgba8();
        clear.pixels_mut().for_each(|pixel| {
            *pixel = if pixel[0] < 128 { Rgba([ink, ink, ink, 255]) } else { Rgba([0; 4]) }
        });
        encoded(clear, ImageFormat::Png)
    };
    for (name, bytes) in [
        ("grey", encoded(picture.to_luma8(), ImageFormat::Png)),
        ("16-bit", encoded(picture.to_rgb16(), ImageFormat::Png)),
        ("black on clear", ink_on_clear(0)),
        ("white on clear", ink_on_clear(255)),
        ("JPEG", encoded(picture.to_rgb8(), ImageFormat::Jpeg)),
        ("WebP", encoded(picture.clone(), ImageFormat::WebP)),
        ("GIF", encoded(picture.clone(), ImageFormat::Gif)),
    ] {
        assert_eq!(islands(&bytes), 20, "{name}");
        for length in [20, bytes.len() / 2, bytes.len() * 9 / 10] {
            let result = Page::from_bytes(&bytes[..length], None).map(drop);
            assert!(matches!(result, Err(Error::DamagedPicture(_))), "{name} cut at {length}: {result:?}");
        }
    }
}

#[test]
fn a_jpeg_is_turned_as_its_exif_data_says() {
    let lying = DynamicImage::from(imageops::rotate270(plain_page().picture())).into_rgb8();
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    // One tag: orientation 6, a quarter turn clockwise.
    encoder
        .set_exif_metadata(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".into())
        .unwrap();
    lying.write_with_encoder(encoder).unwrap();
    assert_eq!(Page::from_bytes(&bytes, None).unwrap().picture().dimensions(), (1280, 800));
}

#[test]
fn any_width_is_scaled_to_the_page() {
    for (width, kept) in [(750, 750), (1170, 1170), (3840, 2560)] {
        let picture = imageops::resize(plain_page().picture(), width, width * 5 / 8, imageops::Nearest);
        let page = Page::from_picture(picture).unwrap();
        let stage = first_stage(&page);
        assert_eq!((page.texture(&stage).width(), stage.islands.len()), (kept, 20));
        assert!(stage.height.abs_diff(800) <= 2);
    }
}

#[test]
fn an_enormous_picture_is_refused_by_its_header() {
    let mut gif = encoded(RgbaImage::new(4, 4), ImageFormat::Gif);
    gif[6..10].fill(0xff);
    assert!(matches!(Page::from_bytes(&gif, None), Err(Error::PictureSize { width: 65535, .. })));
    assert!(matches!(Page::from_picture(RgbaImage::new(2, 4000)), Err(Error::PictureSize { .. })));
    assert!(matches!(Page::from_picture(RgbaImage::new(0, 0)), Err(Error::PictureSize { .. })));
    assert!(matches!(Page::from_bytes(b"plain words", None), Err(Error::NotAPicture)));
}

#[test]
fn boxes_are_read_in_any_encoding_and_scaled_with_the_page() {
    let png = encoded(RgbaImage::new(64, 40), ImageFormat::Png);
    let json = r#"{"title": "Café\u001b[2J", "width": 640, "extra": 1, "boxes": [
        {"kind": "img", "x": 10, "y": -5, "width": 20.5, "height": 25, "alt": ""},
        {"kind": "video", "x": 9000, "y": 0, "width": 5, "height": 5}]}"#;
    let utf16 =
        |mark: &str, unit: fn(u16) -> [u8; 2]| [mark, json].concat().encode_utf16().flat_map(unit).collect();
    let spellings: [Vec<u8>; 6] = [
        json.into(),
        ["\u{feff}", json].concat().into(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        utf16("", u16::to_le_bytes),
        json.chars().map(|c| c as u8).collect(),
    ];
    for bytes in spellings {
        let page = Page::from_bytes(&png, Some(&bytes)).unwrap();
        assert_eq!(page.title(), "Café [2J");
        assert_eq!(page.boxes(), [PageBox::new(BoxKind::Image, 20.0, 0.0, 41.0, 40.0)]);
    }
    let refusal = |json: &str| Page::from_bytes(&png, Some(json.as_bytes())).unwrap_err();
    assert!(matches!(refusal(r#"{"format": 2, "boxes": 7}"#), Error::NewerFormat { found: 2, .. }));
    assert!(refusal(r#"{"width": 0}"#).to_string().contains("its width is 0"));
    assert!(refusal("{\n\"boxes\": [{}]}").to_string().contains("line 2"));
}

#[test]
fn a_saved_page_loads_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let boxes = [PageBox::new(BoxKind::Text, 1.5, 2.0, 30.0, 40.0)];
    let page = plain_page().with_title("Título").with_url("https://a.test/").with_boxes(boxes);
    page.save(folder.path().join("new")).unwrap();
    assert!(Page::load(folder.path().join("new")).unwrap() == page);

    let misnamed = folder.path().join("écran #1.jpg");
    std::fs::copy(folder.path().join("new/page.png"), &misnamed).unwrap();
    assert_eq!(Page::load(&misnamed).unwrap().title(), "écran #1");
    std::fs::write(misnamed.with_extension("json"), "{").unwrap();
    assert!(Page::load(&misnamed).unwrap_err().to_string().contains("écran #1.json"));
}
