//! What each of the builder's options does.

use proptest::prelude::*;
use wwm_maze_core::{BridgeKind, BuildOptions, Error, Navigator, Stage, StageFault, Strictness, build_stage};

use crate::invariants::{assert_playable, seeded};
use crate::pages::{BLACK, Sheet, WHITE, plain_page};

const OPTIONS: BuildOptions = BuildOptions::DEFAULT;

fn built(options: BuildOptions) -> Stage {
    let stage =
        build_stage(&Sheet::new(1400, WHITE).columns(BLACK).page(), 0, &options.with_seed(3)).unwrap();
    assert_playable(&stage);
    stage
}

fn route_length(stage: &Stage) -> f32 {
    Navigator::new(stage).unwrap().route(stage.start, stage.goal).unwrap().length()
}

fn lifts(stage: &Stage) -> usize {
    stage.bridges.iter().filter(|bridge| bridge.kind == BridgeKind::Lift).count()
}

#[test]
fn bridges_have_the_width_asked_for_at_any_size_of_ball() {
    for (radius, diameters) in [(3.0, 8.0), (6.0, 1.5), (7.0, 5.0), (12.0, 2.5)] {
        let stage = built(OPTIONS.with_ball_radius(radius).with_bridge_width(diameters));
        assert_eq!((stage.width, stage.ball_radius), (1280, radius));
        let is_right = |width: f32| (width - 2.0 * radius * diameters).abs() < 0.01;
        let right = stage.bridges.iter().filter(|bridge| is_right(bridge.width)).count();
        assert!(right * 10 >= stage.bridges.len() * 8, "{radius}: {right} of {}", stage.bridges.len());
    }
}

#[test]
fn loops_add_bridges_to_the_same_tree_and_routes_take_them() {
    let tree = built(OPTIONS);
    for loops in [1, 5, 20] {
        let stage = built(OPTIONS.with_loops(loops));
        assert_eq!(stage.bridges.len(), tree.bridges.len() + loops);
        assert!(tree.bridges.iter().zip(&stage.bridges).all(|(a, b)| (a.from, a.to) == (b.from, b.to)));
        assert_eq!(stage.faults(Strictness::Classic), [StageFault::NotATree]);
    }
    assert!(route_length(&built(OPTIONS.with_loops(usize::MAX))) < 0.7 * route_length(&tree));
}

#[test]
fn rails_cover_their_share_of_the_coast() {
    let length = |stage: Stage| -> f32 {
        stage.rails.iter().flat_map(|rail| rail.points.windows(2)).map(|pair| pair[0].distance(pair[1])).sum()
    };
    let whole = length(built(OPTIONS));
    for share in [0.0, 0.3, 0.9] {
        assert!((length(built(OPTIONS.with_rails(share))) / whole - share).abs() < 0.01);
    }
}

#[test]
fn lifts_come_in_the_number_asked_for_and_a_stage_can_be_flat() {
    for count in [0, 1, 4, 15] {
        assert_eq!(lifts(&built(OPTIONS.with_lifts(count))), count);
    }
    assert!(built(OPTIONS.with_lifts(0).with_ramps(false)).islands.iter().all(|island| island.height == 0.0));
}

#[test]
fn the_route_is_about_as_long_as_asked() {
    for wanted in [60.0, 150.0, 300.0, 450.0] {
        let length = route_length(&built(OPTIONS.with_route_length(wanted)));
        assert!((length / wanted - 1.0).abs() < 0.2, "{length} for {wanted}");
    }
}

#[test]
fn an_option_out_of_range_is_named() {
    for (options, field) in [
        (OPTIONS.with_ball_radius(f32::NAN), "ball_radius"),
        (OPTIONS.with_ball_radius(100.0), "ball_radius"),
        (OPTIONS.with_bridge_width(0.5), "bridge_width"),
        (OPTIONS.with_rails(2.0), "rails"),
        (OPTIONS.with_route_length(-1.0), "route_length"),
    ] {
        let error = build_stage(&plain_page(), 0, &options).unwrap_err();
        assert!(matches!(error, Error::BadOption { name, .. } if name == field), "{error}");
    }
}

/// Everything but the ball's size.
pub(crate) fn any_options() -> impl Strategy<Value = BuildOptions> {
    let sizes = (prop::option::of(1.5..6.0_f32), prop::option::of(20.0..400.0_f32));
    let rails = prop_oneof![Just(1.0), 0.0..1.0_f32];
    (any::<u64>(), sizes, 0..8_usize, rails, prop::option::of(0..9_usize), any::<bool>()).prop_map(
        |(seed, (bridge_width, route_length), loops, rails, lifts, ramps)| {
            let mut options = OPTIONS.with_seed(seed).with_loops(loops).with_rails(rails).with_ramps(ramps);
            options.bridge_width = bridge_width;
            options.route_length = route_length;
            options.lifts = lifts;
            options
        },
    )
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_options_give_a_playable_stage(
        options in any_options(), radius in 3.0..18.0_f32,
        areas in prop::collection::vec([0..1200_u32, 0..700, 30..500, 12..300], 1..20),
    ) {
        let sheet = areas.into_iter().fold(Sheet::new(800, WHITE), |sheet, area| sheet.text(area, BLACK));
        assert_playable(&build_stage(&sheet.page(), 0, &options.with_ball_radius(radius)).unwrap());
    }
}
