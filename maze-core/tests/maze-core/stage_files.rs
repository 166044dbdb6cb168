//! Stage files, whole and damaged.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};
use wwm_maze_core::glam::Vec2;
use wwm_maze_core::{
    Bridge, BridgeKind, Error, Geometry, Island, Navigator, Rail, Stage, StageFault, Strictness, Surface,
    TexturedStage,
};

use crate::invariants::assert_playable;
use crate::pages::{first_stage, plain_page};

/// Two rectangles and a deck, wound against the builder's habit.
fn by_hand() -> Value {
    json!({"format": 1, "image": "stage-1.png", "width": 1280, "height": 200, "ball_radius": 6,
        "islands": [{"height": 0, "outline": [[0, 0], [0, 60], [200, 60], [200, 0]]},
                    {"height": 5, "outline": [[250, 0], [250, 60], [400, 60], [400, 0]]}],
        "bridges": [{"kind": "deck", "islands": [0, 1], "from": [200, 30], "to": [250, 30], "width": 30}],
        "rails": [{"island": 0, "points": [[200, 15], [200, 0], [0, 0], [0, 60], [200, 60], [200, 45]]},
                  {"island": 1, "points": [[250, 15], [250, 0], [400, 0], [400, 60], [250, 60], [250, 45]]}],
        "start": {"island": 0, "at": [30, 30]}, "goal": {"island": 1, "at": [370, 30]},
        "large_items": [], "small_items": [{"island": 0, "at": [90, 3]}],
        "restarts": [{"island": 0, "at": [30, 30]}, {"island": 1, "at": [280, 30]}]})
}

fn read(json: &Value) -> Result<Stage, Error> {
    Stage::from_json(json.to_string().as_bytes())
}

#[test]
fn a_stage_written_by_hand_can_be_played() {
    let stage = read(&by_hand()).unwrap();
    assert_playable(&stage);
    let position = stage.to_world(Vec2::new(24.0, 36.0), 6.0);
    assert_eq!(
        (position.to_array(), stage.from_world(position)),
        ([2.0, 0.5, 3.0], (Vec2::new(24.0, 36.0), 6.0))
    );
}

#[test]
fn each_fault_is_named() {
    let neck = json!([[0, 0], [0, 60], [95, 60], [100, 10], [105, 60], [200, 60], [200, 0]]);
    let rail = |points: Value| {
        let mut rails = by_hand()["rails"].take();
        rails.as_array_mut().unwrap().push(json!({"island": 0, "points": points}));
        rails
    };
    for (pointer, value, message) in [
        ("/format", json!(3), "format 3"),
        ("/ball_radius", json!(0), "radius is 0"),
        ("/height", json!(1e9 as u32), "the height is"),
        ("/image", json!("../secret.png"), "own folder"),
        ("/goal/island", json!(9), "island 9, which does not exist"),
        ("/goal/at", json!([1e30, 0]), "x coordinate"),
        ("/goal/at", json!([398, 30]), "cannot reach the goal"),
        ("/bridges", json!([]), "exactly one way"),
        ("/bridges/0/to", json!([245, 30]), "straight piece of coast"),
        ("/bridges/0/width", json!(10), "width of bridge 0"),
        ("/bridges/0/kind", json!("lift"), "rise of lift 0"),
        ("/islands/1/height", json!(20), "rise of bridge 0"),
        ("/islands/0/outline/1", json!([300, 30]), "polygon"),
        ("/islands/1/outline/0", json!([190, 20]), "touch"),
        ("/islands/0/outline", neck, "without a rail"),
        ("/rails", rail(json!([[100, 0], [100, 50]])), "cannot reach"),
        ("/rails", rail(json!([[200, 15], [200, 45]])), "runs into"),
        ("/restarts/1/island", json!(0), "no restart point"),
    ] {
        let mut json = by_hand();
        *json.pointer_mut(pointer).unwrap() = value;
        let error = read(&json).map(drop).expect_err(pointer).to_string();
        assert!(error.contains(message), "{pointer}: {error}");
    }
}

#[test]
fn all_faults_are_listed_for_each_strictness() {
    let mut stage = read(&by_hand()).unwrap();
    assert_eq!(stage.faults(Strictness::Classic), []);
    stage.bridges.clear();
    stage.rails.pop();
    stage.restarts.remove(0);
    stage.goal.at.x = 398.0;
    let unplayable = [
        StageFault::NoRestart { island: 0 },
        StageFault::Disconnected { island: 1 },
        StageFault::Unreachable { island: 1, what: "the goal" },
    ];
    assert_eq!(stage.faults(Strictness::Sound), []);
    assert_eq!(stage.faults(Strictness::Playable), unplayable);
    let mut classic = stage.faults(Strictness::Classic);
    assert_eq!(stage.validate(), Err(classic[0].clone()));
    classic.retain(|fault| !unplayable.contains(fault));
    assert_eq!(
        classic,
        [StageFault::NotATree, StageFault::Unguarded { island: 0 }, StageFault::Unguarded { island: 1 }]
    );
}

#[test]
fn a_sound_stage_has_meshes_and_routes_whatever_rules_it_breaks() {
    let mut stage = read(&by_hand()).unwrap();
    stage.width = 400;
    stage.rails.clear();
    stage.restarts.clear();
    stage.islands[1].height = 25.0;
    // Two beams, one of them on the straight way.
    stage.bridges[0].width = 8.0;
    stage.bridges.insert(0, Bridge::new([1, 0], Vec2::new(250.0, 50.0), Vec2::new(200.0, 50.0), 8.0));
    assert_eq!(Geometry::new(&stage).unwrap().decks.len(), 2);
    let deck_taken = |stage: &Stage| {
        let route = Navigator::new(stage).unwrap().route(stage.start, stage.goal)?;
        route.waypoints.iter().map(|point| point.over).find(|over| matches!(over, Surface::Deck(_)))
    };
    assert_eq!(deck_taken(&stage), Some(Surface::Deck(1)));
    // A wall leaves only the way round, and rails leave no room on a beam.
    stage.rails.push(Rail::new(0, [[170.0, 0.0], [170.0, 38.0], [200.0, 38.0]].map(Vec2::from).into()));
    assert_eq!(deck_taken(&stage), Some(Surface::Deck(0)));
    wwm_maze_core::builder::run_rails(&mut stage).unwrap();
    assert_eq!(deck_taken(&stage), None);

    stage.bridges[0] = stage.bridges[1].clone();
    assert_eq!(Geometry::new(&stage), Err(StageFault::BridgeBlocked { bridge: 1 }));
    stage.bridges.clear();
    stage.rails.clear();
    stage.islands.pop();
    stage.goal = stage.small_items[0];
    assert!(Geometry::new(&stage).is_ok_and(|geometry| geometry.floor.triangles.len() == 2));
}

#[test]
fn a_lift_needs_room_to_get_off() {
    let mut stage = read(&by_hand()).unwrap();
    stage.bridges[0].kind = BridgeKind::Lift;
    stage.islands[1].height = 48.0;
    assert_playable(&stage);
    let wall = [[258.0, 8.0], [258.0, 52.0], [270.0, 52.0], [270.0, 8.0]].map(Vec2::from);
    stage.islands[1].holes.push(wall.into());
    wwm_maze_core::builder::run_rails(&mut stage).unwrap();
    assert_eq!(stage.validate(), Err(StageFault::Unreachable { island: 1, what: "a bridge" }));
    stage.islands.push(Island::new(Vec::new(), Vec::new()));
    assert!(Geometry::new(&stage).is_err());
}

#[test]
fn a_folder_of_stages_loads_as_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let page = plain_page();
    let first = TexturedStage::new(first_stage(&page), &page);
    let mut second = first.clone();
    second.stage.image = "stage-2.png".into();
    let stages = [first, second];
    TexturedStage::save_all(&stages, &folder).unwrap();
    assert!(TexturedStage::load_all(&folder).unwrap() == stages);

    TexturedStage::save_all(&stages[..1], &folder).unwrap();
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 3);
    std::fs::remove_file(folder.path().join("stage-1.png")).unwrap();
    assert!(TexturedStage::load_all(&folder).unwrap_err().to_string().contains("stage-1.png"));
}

#[test]
fn what_no_page_makes_is_refused_before_it_is_unpacked() {
    let folder = tempfile::tempdir().unwrap();
    for number in 1..=101 {
        std::fs::write(folder.path().join(format!("stage-{number}.json")), "").unwrap();
    }
    assert!(TexturedStage::load_all(&folder).unwrap_err().to_string().contains("more than 100 stages"));
    assert!(Stage::from_json(&vec![b' '; 17 << 20]).unwrap_err().to_string().contains("limit of 16 MB"));

    let page = plain_page();
    let mut strip = TexturedStage::new(first_stage(&page), &page);
    strip.texture = wwm_maze_core::image::RgbaImage::new(100_001, 1);
    let read = TexturedStage::from_bytes(strip.stage.to_json().as_bytes(), &strip.texture_png().unwrap());
    assert!(read.unwrap_err().to_string().contains("100000 a side"));
}

fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            for (n, v) in items.iter().enumerate() {
                pointers(v, format!("{path}/{n}"), found);
            }
        }
        Value::Object(fields) => {
            for (key, v) in fields.iter() {
                pointers(v, format!("{path}/{key}"), found);
            }
        }
        _ => {}
    }
    found.push(path);
}

#[test]
fn whatever_is_accepted_has_meshes_and_a_route() {
    assert_edits_are_refused_or_playable(&by_hand(), 16);
}

/// Tries `rounds` times the usual number of cases.
pub(crate) fn assert_edits_are_refused_or_playable(original: &Value, rounds: u32) {
    let mut places = Vec::new();
    pointers(original, String::new(), &mut places);
    let odd = prop::sample::select(vec![
        json!([]),
        json!([[]]),
        json!(null),
        json!(-1),
        json!(1e39),
        json!(u64::MAX),
    ]);
    let value = prop_oneof![odd, (0..3_u32).prop_map(Value::from), (0.0..420.0).prop_map(|n: f64| json!(n))];
    let edits = prop::collection::vec((prop::sample::select(places), value), 1..4);
    let config =
        ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
    let outcome =
        TestRunner::new(ProptestConfig { cases: config.cases * rounds, ..config }).run(&edits, |edits| {
            let mut json = original.clone();
            for (pointer, value) in edits {
                if let Some(place) = json.pointer_mut(&pointer) {
                    *place = value.clone();
                }
            }
            if let Ok(stage) = serde_json::from_value::<Stage>(json.clone()) {
                for strictness in [Strictness::Sound, Strictness::Playable, Strictness::Classic] {
                    let first = |faults: Vec<StageFault>| faults.first().map(ToString::to_string);
                    let checked = stage.check(strictness).err().map(|fault| fault.to_string());
                    prop_assert_eq!(first(stage.faults(strictness)), checked);
                }
                prop_assert_eq!(Geometry::new(&stage).is_ok(), stage.check(Strictness::Sound).is_ok());
                let route = Navigator::new(&stage).ok().and_then(|it| it.route(stage.start, stage.goal));
                prop_assert!(route.is_some() || stage.check(Strictness::Playable).is_err());
            }
            if let Ok(stage) = read(&json) {
                prop_assert!(Geometry::new(&stage).is_ok());
                prop_assert!(Navigator::new(&stage).unwrap().route(stage.start, stage.goal).is_some());
            }
            Ok(())
        });
    outcome.unwrap();
}
