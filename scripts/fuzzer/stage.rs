//! A stage file that is accepted has meshes and routes, and can be played.

use std::sync::Arc;

use glam::Vec2;
use serde_json::{Value, json};
use wwm_game_sim::{Autopilot, Match, Mode, PreparedStage, Setup, Skill};
use wwm_maze_core::{ElementKind, Geometry, Stage};
use wwm_netproto::Motion;

use crate::Dice;

/// A deck, a slanting deck and a lift, with a lake, a loose rail and a portal.
pub(crate) const VARIED: &[u8] = include_bytes!("varied-stage.json");

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    Stage::from_json(VARIED).expect("the seed is valid");
    vec![
        VARIED.into(),
        include_bytes!("../../examples/full_game/tests/samples/stage-1.json").into(),
        include_bytes!("../../maze-core/tests/samples/stage-format-2.json").into(),
    ]
}

pub(crate) fn run(bytes: &[u8]) {
    let Ok(stage) = Stage::from_json(bytes) else { return };
    let course = Arc::new(PreparedStage::new(&stage).unwrap());
    assert_eq!((course.stage(), course.stage().identity()), (&stage, stage.identity()));

    let geometry = Geometry::new(&stage).unwrap();
    for mesh in [&geometry.floor, &geometry.walls, &geometry.rails, &geometry.bridge_rails] {
        assert!(mesh.positions.iter().all(|position| position.is_finite()));
        assert!(mesh.triangles.as_flattened().iter().all(|&index| (index as usize) < mesh.positions.len()));
    }
    for &from in stage.restarts.iter().chain([&stage.start]) {
        assert!(course.navigator().route(from, stage.goal).unwrap().length().is_finite());
        assert!(course.navigator().bold_route(from, stage.goal).unwrap().length().is_finite());
    }

    let mode = [Mode::Solo, Mode::Practice, Mode::Race][bytes.len() % 3];
    let names = if mode == Mode::Race { vec![""; 8] } else { vec![""] };
    let mut game = Match::new(Arc::clone(&course), &Setup::new(mode, names)).unwrap();
    let skill = [Skill::Safe, Skill::Expert, Skill::Novice][bytes.len() / 3 % 3];
    let mut pilot = Autopilot::new(course, 0).with_skill(skill);
    let mut motion = Motion::default();
    for _ in 0..40 {
        game.write_motion(&mut motion);
        assert!(motion.bodies.iter().flat_map(|body| body.position).all(f32::is_finite));
        let _ = game.step(pilot.steer(game.state(), &motion).as_slice()).unwrap();
    }
}

pub(crate) fn mutate(bytes: &[u8], dice: &mut Dice) -> Option<Vec<u8>> {
    let mut stage: Value = serde_json::from_slice(bytes).ok()?;
    let mut pointers = Vec::new();
    list_pointers(&stage, String::new(), &mut pointers);
    let place = stage.pointer_mut(&pointers[dice.below(pointers.len())])?;
    let mut step = || dice.pick(&[0.0, 1e-5, 1e-3, 0.25, 1.0, 4.0, 11.0, 60.0]) * dice.pick(&[-1.0, 1.0]);
    let step = Vec2::new(step(), step());
    // A coast and its rail must change alike for the stage to stay valid, so points change wherever they occur.
    match (point(place), place) {
        (Some(old), _) => match dice.below(5) {
            0 => each_list(&mut stage, &mut |list| {
                if let Some(at) = list.iter().position(|entry| point(entry) == Some(old)) {
                    list.insert(at, json!((old + step).to_array()));
                }
            }),
            1 => move_points(&mut stage, |at| if at.x == old.x { at + step * Vec2::X } else { at }),
            2 => move_points(&mut stage, |at| at + step.abs() * at.perp().abs() / 400.0),
            _ => move_points(&mut stage, |at| if at == old { at + step } else { at }),
        },
        (_, Value::Array(list)) => dice.rearrange(list),
        (_, number @ Value::Number(_)) => {
            let old = number.as_f64()?;
            let new =
                dice.pick(&[old + f64::from(step.x), old + 1.0, old - 1.0, old * 2.0, 0.0, 1e-40, 5e3, 1e39]);
            *number = if new.fract() == 0.0 && new < 1e9 { json!(new as i64) } else { json!(new) };
        }
        (_, text @ Value::String(_)) => {
            let element = dice.pick(ElementKind::ALL).name();
            *text =
                dice.pick(&["deck", "lift", "ferry", "gap", "hard", element, "", "https://é\u{202e}"]).into();
        }
        _ => return None,
    }
    Some(stage.to_string().into())
}

fn point(value: &Value) -> Option<Vec2> {
    let [x, y] = value.as_array()?.as_slice() else { return None };
    Some(Vec2::new(x.as_f64()? as f32, y.as_f64()? as f32))
}

fn move_points(stage: &mut Value, to: impl Fn(Vec2) -> Vec2) {
    each_list(stage, &mut |list| {
        if let Some(at) = point(&Value::from(list.as_slice())) {
            *list = to(at).to_array().map(Value::from).into();
        }
    });
}

/// Every list but a bridge's pair of islands, which would pass for a point.
fn each_list(value: &mut Value, visit: &mut impl FnMut(&mut Vec<Value>)) {
    match value {
        Value::Array(list) => {
            for entry in list.iter_mut() {
                each_list(entry, visit);
            }
            visit(list);
        }
        Value::Object(fields) => fields
            .iter_mut()
            .filter(|(name, field)| *name != "islands" || point(field).is_none())
            .for_each(|(_, field)| each_list(field, visit)),
        _ => {}
    }
}

fn list_pointers(value: &Value, path: String, found: &mut Vec<String>) {
    for (index, entry) in value.as_array().into_iter().flatten().enumerate() {
        list_pointers(entry, format!("{path}/{index}"), found);
    }
    for (name, field) in value.as_object().into_iter().flatten() {
        list_pointers(field, format!("{path}/{name}"), found);
    }
    found.push(path);
}
