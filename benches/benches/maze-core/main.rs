//! The whole builder beside the first half of the 2013 method, done with imageproc.
//!
//! The page is the top of the bundled article, or of the screenshot that `WWM_BENCH_PAGE` names.

mod capture;

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use imageproc::contrast::ThresholdType;
use imageproc::distance_transform::Norm;
use peak_alloc::PeakAlloc;
use wwm_maze_core::image::imageops::{self, FilterType};
use wwm_maze_core::image::{GrayImage, Luma, RgbaImage};
use wwm_maze_core::{BuildOptions, Difficulty, Geometry, Navigator, Page, Stage, build};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const ARTICLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/full_game/pages/article");
/// The side of the builder's cells, in pixels.
const CELL: u32 = 4;

/// A page of 1280 × 1700 pixels, `times` over.
fn page(times: u32) -> Page {
    let source = Page::load(std::env::var("WWM_BENCH_PAGE").unwrap_or(ARTICLE.into())).unwrap();
    let scaled = imageops::resize(source.picture(), Page::WIDTH, source.height(), FilterType::Triangle);
    let pixel = |x, y| *scaled.get_pixel(x, y % Stage::MAX_HEIGHT % scaled.height());
    let mut boxes = Vec::new();
    for top in (0..times).map(|time| (time * Stage::MAX_HEIGHT) as f32) {
        let first = boxes.len();
        boxes.extend(
            source.boxes().iter().filter(|area| area.y + area.height < Stage::MAX_HEIGHT as f32).cloned(),
        );
        boxes[first..].iter_mut().for_each(|area| area.y += top);
    }
    Page::from_picture(RgbaImage::from_fn(Page::WIDTH, times * Stage::MAX_HEIGHT, pixel))
        .unwrap()
        .with_boxes(boxes)
}

/// Whatever differs from the background, whose colour is given for free.
fn mask_of_pixels(picture: &RgbaImage) -> GrayImage {
    let background = *picture.get_pixel(0, 0);
    imageproc::map::map_pixels(picture, |pixel| Luma([if pixel == background { 0_u8 } else { 255 }]))
}

/// The same for the builder's cells, in one pass that compares a cell's row at a time.
fn mask_of_cells(picture: &RgbaImage) -> GrayImage {
    const CELL_BYTES: usize = 4 * CELL as usize;
    let background: [u8; CELL_BYTES] = std::array::from_fn(|byte| picture.get_pixel(0, 0)[byte % 4]);
    let mut mask = GrayImage::new(picture.width() / CELL, picture.height() / CELL);
    let columns = mask.width() as usize;
    let bands = picture.chunks_exact(columns * CELL_BYTES * CELL as usize);
    for (cells, band) in mask.chunks_exact_mut(columns).zip(bands) {
        for row in band.chunks_exact(columns * CELL_BYTES) {
            for (cell, pixels) in cells.iter_mut().zip(row.as_chunks::<CELL_BYTES>().0) {
                *cell |= if *pixels == background { 0 } else { 255 };
            }
        }
    }
    mask
}

/// Dilate, blur, threshold, contours and distance transform, each with imageproc's quickest function for it.
fn segment_as_in_2013(mask: &GrayImage, radius: u8) -> (usize, GrayImage) {
    let thick = imageproc::morphology::dilate(mask, Norm::LInf, radius);
    let blurred = imageproc::filter::box_filter(&thick, radius.into(), radius.into());
    let land = imageproc::contrast::threshold(&blurred, 127, ThresholdType::Binary);
    let contours = imageproc::contours::find_contours::<i32>(&land);
    (contours.len(), imageproc::distance_transform::distance_transform(&land, Norm::L1))
}

fn ours(page: &Page) -> Vec<Stage> {
    build(black_box(page), &BuildOptions::DEFAULT).unwrap()
}

fn building(c: &mut Criterion) {
    for (name, times) in [("build_1280x1700", 1), ("build_1280x17000", 10)] {
        let page = page(times);
        let before = HEAP.current_usage();
        HEAP.reset_peak_usage();
        let stages = ours(&page).len();
        println!("{name}: {stages} stages, peak heap {} kB", (HEAP.peak_usage() - before) / 1000);

        let mut group = c.benchmark_group(name);
        group.sample_size(if times == 1 { 30 } else { 10 });
        group.bench_function("ours", |b| b.iter(|| ours(&page)));
        if times == 1 {
            let picture = || black_box(page.picture());
            group.bench_function("imageproc", |b| {
                b.iter(|| segment_as_in_2013(&mask_of_pixels(picture()), 4))
            });
            group.bench_function("imageproc_on_cells", |b| {
                b.iter(|| segment_as_in_2013(&mask_of_cells(picture()), 1))
            });
            for difficulty in [Difficulty::Normal, Difficulty::Hard] {
                let options = BuildOptions::DEFAULT.with_difficulty(difficulty);
                group.bench_function(difficulty.name(), |b| b.iter(|| build(black_box(&page), &options)));
            }
        }
        group.finish();
    }
}

fn playing(c: &mut Criterion) {
    let stage = ours(&page(1)).remove(0);
    let navigator = Navigator::new(&stage).unwrap();
    c.bench_function("meshes/ours", |b| b.iter(|| Geometry::new(black_box(&stage))));
    c.bench_function("navigator/ours", |b| b.iter(|| Navigator::new(black_box(&stage))));
    c.bench_function("route_to_goal/ours", |b| {
        b.iter(|| navigator.route(black_box(stage.start), stage.goal))
    });
}

criterion_group!(benches, building, playing, capture::capturing);
criterion_main!(benches);
