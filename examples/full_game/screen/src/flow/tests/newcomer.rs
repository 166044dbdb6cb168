//! A model of someone who has never played: eight directions on the arrow keys, relative to the camera, a slow
//! reaction, a poor eye for angles, and no plan but the guide's arrow.

use super::*;
use crate::view::way_to_goal;

/// Returns the seconds to the goal.
fn first_try(loaded: &Arc<LoadedStage>, reaction_frames: usize, seed: u32) -> f32 {
    let mut rig = Rig::new(false, 60);
    rig.screen.begin_playing(None);
    rig.screen.handle(Event::Stage(Arc::clone(loaded), 1));
    rig.press(Device::Keyboard, Action::Confirm);
    rig.wait(0.1);
    let (mut intentions, mut way) = (VecDeque::from(vec![Vec2::ZERO; reaction_frames]), Vec2::ZERO);
    for frame in 0..60 * 300 {
        let mut keys = intentions.back().copied().unwrap_or_default();
        if frame % 10 == 0 {
            let (ball, heading) = (&rig.view().balls[0], rig.view().seats[0].chase.heading());
            way = way_to_goal(loaded, ball.position).unwrap_or(way);
            let misjudgement = ((frame + seed).wrapping_mul(0x9E37_79B9) >> 16) as f32 / 65536.0 - 0.5;
            let velocity = Vec2::new(ball.velocity.x, ball.velocity.z);
            let push =
                Vec2::from_angle(0.6 * misjudgement).rotate(way * 6.0 - velocity * 0.6).normalize_or_zero();
            let pressed = |share: f32| if share.abs() > 0.38 { share.signum() } else { 0.0 };
            keys = Vec2::new(pressed(push.dot(heading.perp())), pressed(push.dot(heading)));
        }
        intentions.push_back(keys);
        rig.screen.set_steering(Device::Keyboard, Steering::stick(intentions.pop_front().unwrap(), 0.0));
        rig.frame();
        if let Some(ticks) = rig.view().state().players[0].goal_time {
            assert_eq!(rig.view().state().players[0].balls_lost, 0);
            return wwm_game_sim::seconds(ticks);
        }
    }
    panic!("stuck at {} with a reaction of {reaction_frames} frames", rig.view().balls[0].position);
}

#[test]
fn a_newcomer_finishes_the_welcome_page_at_the_first_try() {
    let page = Page::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../pages/welcome")).unwrap();
    let stage = wwm_maze_core::build_stage(&page, 0, &BuildOptions::DEFAULT).unwrap();
    let loaded = Arc::new(LoadedStage::new(TexturedStage::new(stage, &page)).unwrap());
    for (seed, reaction_frames) in (0..).zip([12, 18, 24]) {
        let seconds = first_try(&loaded, reaction_frames, seed * 7777);
        println!("{seconds:.0} s with a reaction of {reaction_frames} frames");
        assert!(seconds < 200.0, "{seconds} s");
    }
}
