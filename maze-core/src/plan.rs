//! A stage seen from above.

use std::borrow::Cow;

use glam::Vec2;
use image::RgbaImage;

use crate::page::scaling;
use crate::plane::{self, Bounds, Segment};
use crate::stage::mouth;
use crate::stage::validate::MAX_SIDE;
use crate::{BridgeKind, Element, ElementKind, Navigator, Stage, Strictness};

type Colour = [u8; 3];

const SEA: Colour = [0xac, 0xc4, 0xd0];
const COAST: Colour = [0x2b, 0x62, 0xc9];
const DECK: Colour = [0x3f, 0xb5, 0x5c];
const LIFT: Colour = [0xe5, 0x3e, 0x3e];
const RAIL: Colour = [0xff, 0xcf, 0x26];
const ITEM: Colour = [0x31, 0xa4, 0xae];
const ROUTE: Colour = [0xe0, 0x2f, 0xb5];
const PORTAL: Colour = [0x85, 0x52, 0xe0];
const FERRY: Colour = [0xff, 0x8a, 0x1f];
const BOLD_ROUTE: Colour = [0xff, 0x6a, 0x00];
const WHITE: Colour = [0xff; 3];
const DARK: Colour = [0x1d, 0x27, 0x38];

/// Draws a stage over its texture, one pixel for each page pixel. A stage whose ball is not of the classic size
/// is drawn at the scale that gives it a radius of 6 pixels.
///
/// The sea veils the page, and higher islands cast longer shadows. Decks are green, lifts red, rails yellow,
/// items teal, portals violet, restart points small dark dots; a magenta line leads
/// from the white start to the chequered goal. Ferries and the bold way are orange, and each kind of element has a colour.
/// A stage that the builder has not finished is drawn as far as it goes.
pub fn draw_plan(stage: &Stage, texture: &RgbaImage) -> RgbaImage {
    // For a stage of another scale, the strokes and the marks must suit the ball.
    let stage = &*if stage.check_dimensions().is_ok() { stage.normalized() } else { Cow::Borrowed(stage) };
    let side = |pixels: u32| pixels.clamp(1, MAX_SIDE as u32);
    let page = scaling::resize(texture, side(stage.width), side(stage.height));
    let mut canvas = Canvas(page.clone());
    for pixel in canvas.0.pixels_mut() {
        blend(&mut pixel.0, SEA, 0.8);
    }

    let lowest = stage.islands.iter().map(|island| island.height).fold(f32::MAX, f32::min);
    for island in &stage.islands {
        let offset = Vec2::splat(2.0 + (island.height - lowest) / 16.0);
        let shadow = island.coast().map(|edge| Segment { a: edge.a + offset, b: edge.b + offset });
        canvas.fill(shadow, |pixel, _| blend(pixel, DARK, 0.3));
    }
    for island in &stage.islands {
        canvas.fill(island.coast(), |pixel, (x, y)| *pixel = page.get_pixel(x, y).0);
        for edge in island.coast() {
            canvas.stroke(edge, 1.5, COAST);
        }
    }
    for element in &stage.elements {
        canvas.draw_element(element, stage.ball_radius);
    }
    for bridge in stage.crossings() {
        let (colour, opacity) = match bridge.kind {
            BridgeKind::Deck => (DECK, 1.0),
            BridgeKind::Lift => (LIFT, 1.0),
            BridgeKind::Ferry => (FERRY, 1.0),
            BridgeKind::Gap if stage.spring_over(bridge).is_some() => continue,
            BridgeKind::Gap => (BOLD_ROUTE, 0.35),
        };
        if let Some(ends) = stage.mouths_of(bridge) {
            canvas.fill(plane::edges(&mouth::outline(&ends)), |pixel, _| blend(pixel, colour, opacity));
        }
    }
    for piece in stage.rails.iter().flat_map(|rail| plane::segments(&rail.points)) {
        canvas.stroke(piece, 0.9, RAIL);
    }
    if stage.check(Strictness::Playable).is_ok()
        && let Ok(navigator) = Navigator::new(stage)
    {
        let bold = navigator.bold_route(stage.start, stage.goal).filter(|_| !stage.shortcuts.is_empty());
        for (route, colour) in [(bold, BOLD_ROUTE), (navigator.route(stage.start, stage.goal), ROUTE)] {
            let waypoints = route.iter().flat_map(|route| &route.waypoints);
            let points: Vec<Vec2> = waypoints.map(|point| stage.from_world(point.position).0).collect();
            for piece in plane::segments(&points) {
                canvas.stroke(piece, 0.9, colour);
            }
        }
    }
    canvas.draw_spots(stage);
    canvas.0
}

fn blend(pixel: &mut [u8; 4], colour: Colour, opacity: f32) {
    for (value, new) in pixel.iter_mut().zip(colour) {
        *value = (f32::from(*value) + (f32::from(new) - f32::from(*value)) * opacity + 0.5) as u8;
    }
}

struct Canvas(RgbaImage);

impl Canvas {
    fn draw_element(&mut self, element: &Element, ball_radius: f32) {
        let colour = match element.kind {
            ElementKind::Spring => BOLD_ROUTE,
            ElementKind::Bumper => [0xf5, 0x3d, 0x8d],
            ElementKind::Boost => [0xff, 0xb3, 0x00],
            ElementKind::Ice => [0x8f, 0xe3, 0xff],
            ElementKind::Conveyor => [0x55, 0x62, 0x7a],
            ElementKind::Fan => [0x2f, 0xd0, 0xa8],
            ElementKind::Sweeper => LIFT,
            ElementKind::Rough => [0xb0, 0x7c, 0x3f],
            ElementKind::Tiles | ElementKind::Letters => PORTAL,
        };
        let radius = element.size.x / 2.0;
        match element.kind {
            ElementKind::Letters => {
                let rings = crate::element::letters::oriented_rings(element);
                self.fill(rings.iter().flat_map(|ring| plane::edges(ring)), |pixel, _| {
                    blend(pixel, colour, 1.0)
                });
            }
            ElementKind::Sweeper => {
                for arm in [Vec2::X * radius, Vec2::Y * radius] {
                    self.stroke(Segment { a: element.at - arm, b: element.at + arm }, 2.5, colour);
                }
            }
            ElementKind::Spring | ElementKind::Bumper => {
                self.disc(element.at, radius + 1.5, WHITE);
                self.disc(element.at, radius, colour);
            }
            _ => {
                let corners = element.area().corners();
                self.fill(plane::edges(&corners), |pixel, _| blend(pixel, colour, 0.5));
                let tiles =
                    crate::element::tiles::cells(element, ball_radius).take(1000).map(Bounds::corners);
                for edge in
                    tiles.chain([corners]).flat_map(|corners| plane::edges(&corners).collect::<Vec<_>>())
                {
                    self.stroke(edge, 0.8, colour);
                }
            }
        }
        if let Some(target) = element.target {
            self.stroke(Segment { a: element.at, b: target.at }, 1.6, colour);
        } else if matches!(element.kind, ElementKind::Boost | ElementKind::Conveyor | ElementKind::Fan) {
            let tip = element.at + element.direction * 5.0;
            for side in [-6.0, 6.0] {
                let barb = tip - element.direction * 8.0 + element.direction.perp() * side;
                self.stroke(Segment { a: tip, b: barb }, 1.3, DARK);
            }
        }
    }

    fn draw_spots(&mut self, stage: &Stage) {
        for item in &stage.air_items {
            self.disc(item.at, 4.0, WHITE);
            self.disc(item.at, 3.0, ITEM);
        }
        for spot in &stage.restarts {
            self.disc(spot.at, 1.5, DARK);
        }
        for (spots, radius) in [(&stage.small_items, 3.0), (&stage.large_items, 8.0)] {
            for spot in spots {
                self.disc(spot.at, radius + 1.0, WHITE);
                self.disc(spot.at, radius, ITEM);
            }
        }
        for portal in &stage.portals {
            self.disc(portal.at, 11.0, PORTAL);
            self.disc(portal.at, 6.0, WHITE);
        }
        if stage.start != stage.goal {
            for spot in [stage.start, stage.goal] {
                self.disc(spot.at, 13.0, ROUTE);
                self.disc(spot.at, 10.0, WHITE);
            }
            self.disc(stage.start.at, stage.ball_radius, DARK);
            for side in [7.0, -7.0] {
                let square =
                    [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| stage.goal.at + corner * side);
                self.fill(plane::edges(&square), |pixel, _| blend(pixel, DARK, 1.0));
            }
        }
    }

    fn fill(&mut self, edges: impl Iterator<Item = Segment>, paint: impl Fn(&mut [u8; 4], (u32, u32))) {
        let (width, height) = self.0.dimensions();
        plane::scan(edges, (0.5, 1.0, height as usize), |y, left, right| {
            for x in (left + 0.5) as u32..width.min((right + 0.5) as u32) {
                paint(&mut self.0.get_pixel_mut(x, y as u32).0, (x, y as u32));
            }
        });
    }

    fn stroke(&mut self, line: Segment, radius: f32, colour: Colour) {
        let Bounds { min, max } = line.bounds().grown(radius + 1.0);
        for y in min.y as u32..self.0.height().min(max.y as u32) {
            for x in min.x as u32..self.0.width().min(max.x as u32) {
                let cover = radius + 0.5 - line.distance(Vec2::new(x as f32, y as f32) + 0.5);
                if cover > 0.0 {
                    blend(&mut self.0.get_pixel_mut(x, y).0, colour, cover.min(1.0));
                }
            }
        }
    }

    fn disc(&mut self, at: Vec2, radius: f32, colour: Colour) {
        self.stroke(Segment { a: at, b: at }, radius, colour);
    }
}
