//! Medals: a coin with a star for each of its ranks, which hangs from a ribbon where there is room.

use std::f32::consts::TAU;

use egui::emath::Rot2;
use egui::{Color32, Pos2, Shape, Stroke, Vec2, vec2};
use wwm_maze_core::rules::Medal;

use super::pen::Pen;
use crate::theme::{BLUE, PAPER, PINK, YELLOW, darker};

/// A smaller coin has room for only one star.
const DETAILED_RADIUS: f32 = 20.0;

pub(super) fn medal_colour(medal: Medal) -> Color32 {
    match medal {
        Medal::Gold => YELLOW,
        Medal::Silver => Color32::from_rgb(0xb4, 0xc0, 0xd0),
        Medal::Bronze => Color32::from_rgb(0xd0, 0x86, 0x4e),
    }
}

impl Pen {
    pub(super) fn medal(&self, centre: Pos2, radius: f32, medal: Medal) {
        let colour = medal_colour(medal);
        self.0.circle_filled(centre + vec2(0.0, 0.08 * radius), radius, darker(colour));
        self.0.circle_filled(centre, radius, colour);
        if radius < DETAILED_RADIUS {
            return self.star(centre, 0.66 * radius, PAPER);
        }
        self.0.circle(
            centre,
            0.8 * radius,
            colour.lerp_to_gamma(darker(colour), 0.45),
            Stroke::new(0.06 * radius, PAPER),
        );
        let stars: &[(f32, f32, f32)] = match medal {
            Medal::Gold => &[(0.0, -0.3, 0.33), (-0.33, 0.24, 0.33), (0.33, 0.24, 0.33)],
            Medal::Silver => &[(-0.33, 0.0, 0.36), (0.33, 0.0, 0.36)],
            Medal::Bronze => &[(0.0, 0.0, 0.55)],
        };
        for &(x, y, size) in stars {
            self.star(centre + vec2(x, y) * radius, size * radius, PAPER);
        }
    }

    /// The medal under its ribbon, swung by `angle` from where it rests at `centre`.
    pub(super) fn hanging_medal(&self, centre: Pos2, radius: f32, medal: Medal, angle: f32) {
        let hook = centre - vec2(0.0, 1.6 * radius);
        let coin = hook + Rot2::from_angle(angle) * (centre - hook);
        for (side, colour) in [(-1.0, BLUE), (1.0, PINK)] {
            let across = |share: f32| vec2(side * share * radius, 0.0);
            let band =
                vec![hook + across(0.25), hook + across(0.85), coin + across(0.1), coin + across(-0.5)];
            self.0.add(Shape::convex_polygon(band, colour, Stroke::NONE));
        }
        self.medal(coin, radius, medal);
    }

    /// egui fills only convex shapes, so each point is one.
    fn star(&self, centre: Pos2, radius: f32, colour: Color32) {
        let corner =
            |tenth: f32, share: f32| centre + Vec2::angled(TAU * (tenth / 10.0 - 0.25)) * radius * share;
        for point in [0.0, 2.0, 4.0, 6.0, 8.0] {
            let corners = vec![
                corner(point, 1.0),
                corner(point + 1.0, 0.45),
                corner(point + 5.0, 0.2),
                corner(point - 1.0, 0.45),
            ];
            self.0.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
        }
    }
}
