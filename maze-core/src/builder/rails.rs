//! Step 7: run rails along the coasts.

use glam::Vec2;

use crate::plane::{self, Segment};
use crate::{Rail, Stage, StageFault};

/// A shorter piece of rail, in pixels, has no direction that rounding leaves alone.
const SHORTEST_PIECE: f32 = 0.1;

/// Replaces the stage's rails with ones along every coast, open at the bridges.
/// Each has its land to the right, as seen on the page.
///
/// # Errors
/// If a bridge does not meet a straight piece of coast at both ends.
pub fn run_rails(stage: &mut Stage) -> Result<(), StageFault> {
    run(stage, 1.0)
}

/// Runs rails along `share` of each stretch of coast between bridges, half from each of its ends.
pub(super) fn run(stage: &mut Stage, share: f32) -> Result<(), StageFault> {
    let shores = stage.shores(&stage.mouths()?);
    stage.rails.clear();
    for (island, shores) in shores.iter().enumerate() {
        for stretch in shores.iter().flat_map(|shore| shore.closed_stretches()) {
            if share >= 1.0 {
                stage.rails.push(Rail::new(island, stretch));
                continue;
            }
            let length = plane::segments(&stretch).map(Segment::length).sum::<f32>() * share / 2.0;
            let head = beginning(&stretch, length);
            let mut tail = beginning(&stretch.into_iter().rev().collect::<Vec<_>>(), length);
            tail.reverse();
            for points in [head, tail].into_iter().filter(|points| points.len() > 1) {
                stage.rails.push(Rail::new(island, points));
            }
        }
    }
    Ok(())
}

/// The first `length` pixels of a polyline.
fn beginning(line: &[Vec2], mut length: f32) -> Vec<Vec2> {
    let mut points = vec![line[0]];
    for piece in plane::segments(line) {
        if length < SHORTEST_PIECE {
            break;
        }
        points.push(if length < piece.length() { piece.a + piece.direction() * length } else { piece.b });
        length -= piece.length();
    }
    points
}
