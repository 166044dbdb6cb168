use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wwm_maze_core::image::Rgba;

use super::contrast::{DISTINCT, Seen};
use super::*;
use crate::theme as interface;

/// A ground with two bands of other colours, which cover a fifth and a tenth of it.
fn page([ground, first, second]: [[u8; 3]; 3]) -> PageColors {
    let pixel = |_, y| {
        let [r, g, b] = [first, first, second].get(y as usize).copied().unwrap_or(ground);
        Rgba([r, g, b, 255])
    };
    PageColors::of(&RgbaImage::from_fn(1, 10, pixel), ground[0].into())
}

fn contrast(a: Color, b: Color) -> f32 {
    Seen::of(a).contrast(&Seen::of(b))
}

fn any_color() -> impl Strategy<Value = [u8; 3]> {
    prop_oneof![3 => any::<[u8; 3]>(), 1 => any::<u8>().prop_map(|grey| [grey; 3])]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_matters_stands_out_on_any_page_for_every_kind_of_vision(
        colors in [any_color(), any_color(), any_color()]
    ) {
        let theme = Theme::from_page(&page(colors));
        let [r, g, b] = colors[0];
        let ground = Color([r, g, b, 255]);
        prop_assert!(contrast(theme.gem, ground) >= DISTINCT);
        prop_assert!(contrast(theme.goal, theme.haze) >= DISTINCT);
        for thing in [theme.deck[0], theme.air_gem] {
            prop_assert!(theme.sea.iter().all(|&sea| contrast(thing, sea) >= DISTINCT));
        }
        for backdrop in theme.sea.into_iter().chain([ground]) {
            for thing in [theme.goal, theme.rail, theme.deck[2]] {
                prop_assert!(contrast(thing, backdrop) >= DISTINCT, "{thing:?} on {backdrop:?}");
            }
            // The HUD is paper with an outline of ink, so one of the two shows on anything.
            let [ink, paper] =
                [interface::INK, interface::PAPER].map(|color| contrast(Color(color.to_array()), backdrop));
            prop_assert!(ink.max(paper) >= DISTINCT);
        }
    }
}

#[test]
fn the_huds_text_stands_out_from_its_outline() {
    use interface::{GREEN, INK, PAPER, RED, YELLOW};
    for text in [PAPER, YELLOW, PAPER.lerp_to_gamma(GREEN, 0.6), PAPER.lerp_to_gamma(RED, 0.7)] {
        assert!(contrast(Color(text.to_array()), Color(INK.to_array())) >= DISTINCT, "{text:?}");
    }
}

#[test]
fn a_red_and_a_green_that_deuteranopes_confuse_have_no_contrast() {
    assert!(contrast(Color::hex(0xd04030), Color::hex(0x608c20)) < DISTINCT / 3.0);
}

#[test]
fn a_dark_page_plays_at_night_and_a_page_gives_its_world_its_hue() {
    let [white, black, red, blue] = [[255; 3], [20; 3], [220, 30, 50], [20, 90, 230]];
    assert!(Theme::from_page(&page([black, white, blue])).is_night);
    let [warm, cool] = [red, blue].map(|accent| Theme::from_page(&page([white, accent, black])));
    assert!(!warm.is_night && !cool.is_night);
    assert!([warm.haze, warm.island_side].iter().all(|Color([r, _, b, _])| r > b));
    assert!([cool.haze, cool.island_side, cool.sea[0]].iter().all(|Color([r, _, b, _])| r < b));
}

#[test]
fn a_picture_without_pixels_counts_as_white() {
    assert_eq!(PageColors::of(&RgbaImage::new(0, 0), 0).ground, Color::WHITE);
}
