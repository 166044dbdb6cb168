//! Which cameras see a match, and which balls they see.

use glam::Vec3;

use wwm_render::Camera;

use super::{MatchView, Seat};
use crate::scenery::{Ball, Viewport, ball_formed, map_camera, opening_camera};
use crate::theme::{CANVAS, PAUSE_MENU_WIDTH, UPRIGHT};

/// The share of an upright display that the pause menu takes, from the bottom.
const SHEET: f32 = 0.42;

impl MatchView {
    /// The share of the screen of the seat with this index: left, top, width and height.
    pub(crate) fn pane(&self, seat: usize) -> [f32; 4] {
        match self.seats.len() {
            0 | 1 => [0.0, 0.0, 1.0, 1.0],
            2 => [seat as f32 / 2.0, 0.0, 0.5, 1.0],
            _ => [(seat % 2) as f32 / 2.0, (seat / 2) as f32 / 2.0, 0.5, 0.5],
        }
    }

    pub(crate) fn viewports(&self, aspect: f32) -> Vec<Viewport> {
        // An upright display sees as far to the sides as a nearly square one, or the next bridge would be out of view.
        let widen = |camera: Camera| match aspect < UPRIGHT {
            true => camera.with_fov_y(2.0 * ((camera.fov_y / 2.0).tan() * UPRIGHT / aspect).atan()),
            false => camera,
        };
        let stage = self.stage();
        let Some(first) = self.seats.first() else { return vec![Viewport::map(map_camera(stage, aspect))] };
        if self.opening < 1.0 {
            return vec![Viewport::chase(opening_camera(
                stage,
                aspect,
                self.opening,
                &widen(first.chase.camera()),
            ))];
        }
        if self.overview > 0.0 {
            let camera = widen(self.camera(first)).blend(&self.overview_camera(aspect), self.overview);
            return vec![if self.overview > 0.6 { Viewport::map(camera) } else { Viewport::chase(camera) }];
        }
        let panes = self.seats.iter().enumerate();
        let mut viewports: Vec<_> = panes
            .map(|(index, seat)| Viewport {
                rect: self.pane(index),
                ..Viewport::chase(widen(self.camera(seat)))
            })
            .collect();
        if self.seats.len() == 3 {
            viewports.push(Viewport { rect: self.pane(3), ..Viewport::map(map_camera(stage, aspect)) });
        }
        viewports
    }

    /// The whole stage, in the room that the pause menu leaves.
    fn overview_camera(&self, aspect: f32) -> Camera {
        let is_live = self.session.seconds_left().is_none();
        let (left, below) = match is_live {
            true if aspect < UPRIGHT => (0.0, SHEET),
            true => (PAUSE_MENU_WIDTH / CANVAS.x.max(CANVAS.y * aspect), 0.0),
            false => (0.0, 0.0),
        };
        let camera = map_camera(self.stage(), aspect * (1.0 - left) / (1.0 - below));
        let ball = self.seats.first().and_then(|seat| self.balls.get(seat.player));
        let target = ball.map_or(camera.target, |ball| ball.position).lerp(camera.target, self.zoom.powi(-2));
        let camera = Camera::new(target + (camera.eye - camera.target) / self.zoom / (1.0 - below), target)
            .with_up(camera.up)
            .with_fov_y(camera.fov_y);
        let half_height = camera.eye.distance(camera.target) * (camera.fov_y / 2.0).tan();
        let shift = Vec3::new(-aspect * left, 0.0, below) * half_height;
        Camera::new(camera.eye + shift, camera.target + shift).with_up(camera.up).with_fov_y(camera.fov_y)
    }

    fn camera(&self, seat: &Seat) -> Camera {
        let chase = seat.chase.camera();
        let Some(ball) = self.balls.get(seat.player) else {
            return chase;
        };
        let chase = chase.with_fov_y(chase.fov_y * ball.lens());
        if let Some(then) = ball.finished_at {
            // Steps back to take in the fireworks.
            let goal = self.loaded.prepared.ball_at(self.stage().goal);
            let back = -Vec3::new(seat.chase.heading().x, 0.0, seat.chase.heading().y);
            let wide =
                Camera::new(goal + back * 14.0 + Vec3::Y * 9.0, goal + Vec3::Y * 5.0).with_fov_y(chase.fov_y);
            return chase.blend(&wide, (self.time - then - 0.2) / 1.4);
        }
        let seen = ball.splash.map_or(ball.position, |(place, _)| place);
        if let Some((turn, distance)) = self.orbit {
            let eye = seen + glam::Quat::from_rotation_y(turn) * (chase.eye - seen) * distance;
            return Camera::new(eye, seen + Vec3::Y * 0.6 * distance).with_fov_y(chase.fov_y);
        }
        // Straight above a falling ball, no island is in the way.
        let drop = seat.chase.focus().y - seen.y - 0.4;
        let ahead = Vec3::new(seat.chase.heading().x, 0.0, seat.chase.heading().y);
        let above = Camera::new(seen.with_y(chase.eye.y) - ahead * 0.6, seen).with_up(ahead);
        chase.blend(&above.with_fov_y(chase.fov_y), drop / 2.5)
    }

    /// The first seat's ball comes first, because it gets true reflections.
    pub(crate) fn drawn_balls(&self) -> Vec<Ball> {
        let shown = self.balls.iter().enumerate().take(self.motion().bodies.len());
        let mut balls: Vec<_> = shown.map(|(player, ball)| ball.look(player)).collect();
        if let Some(own) = self.seats.first().map(|seat| seat.player).filter(|&own| own < balls.len()) {
            balls.swap(0, own);
        }
        for ball in &mut balls {
            ball.formed = ball.formed.min(ball_formed(self.opening));
        }
        balls.extend(self.ghost.as_ref().and_then(|ghost| ghost.ball));
        balls
    }
}
