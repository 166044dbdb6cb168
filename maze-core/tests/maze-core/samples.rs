//! Files that an earlier version wrote. They are never written anew: every later version must read them.

use wwm_maze_core::image::Rgba;
use wwm_maze_core::{BoxKind, BuildOptions, Page, PageBox, build};

#[test]
fn a_capture_of_format_1_is_still_read() {
    let page = Page::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/capture-1")).unwrap();
    assert_eq!((page.title(), page.height(), page.seed()), ("Tide table – café pier", 800, 717_029));

    use BoxKind::{Block, Image, Link, Text};
    assert!(page.boxes().iter().map(|area| area.kind).eq([Block, Text, Image, Block, Text, Link, Text]));
    assert_eq!(page.boxes()[2], PageBox::new(Image, 440.0, 60.0, 200.0, 120.0));
    let link = &page.boxes()[5];
    assert_eq!(link.url.as_deref(), Some("https://example.org/tomorrow"));
    assert_eq!(link.text.as_deref(), Some("Tides for tomorrow"));

    // The picture has twice the density of the boxes.
    let corner = [page.picture()[(879, 119)], page.picture()[(880, 120)]];
    assert_eq!(corner, [Rgba([255; 4]), Rgba([0x2a, 0x7f, 0xb8, 255])]);
    assert_eq!(build(&page, &BuildOptions::DEFAULT).unwrap().len(), 1);
}
