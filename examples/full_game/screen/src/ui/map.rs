//! The small map in a corner, and the marks on the large one.

use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};
use glam::Vec3;
use wwm_maze_core::ElementKind;

use super::Canvas;
use super::hud::player_colour;
use super::pen::{Pen, take_left};
use crate::MatchView;
use crate::theme::{BLUE, GREEN, INK, PAPER, PINK, RED, SOFT_INK, TEAL, UPRIGHT, VIOLET, regular};
use crate::view::Seat;

/// Where a point of the world is seen in the pane with this index, if it is in front of its camera.
pub(super) fn projection(view: &MatchView, full: Rect, pane: usize) -> impl Fn(Vec3) -> Option<Pos2> + use<> {
    let viewport = view.viewports(full.aspect_ratio()).into_iter().nth(pane);
    move |point| {
        let viewport = viewport.as_ref()?;
        let [x, y, width, height] = viewport.rect;
        let at = viewport.camera.project(point, glam::vec2(width * full.width(), height * full.height()))?;
        Some(full.lerp_inside(vec2(x, y)) + vec2(at.x, at.y))
    }
}

/// Each kind has a shape of its own, for those who cannot tell the colours apart.
fn element_mark(pen: &Pen, centre: Pos2, kind: ElementKind) {
    let colour = match kind {
        ElementKind::Spring | ElementKind::Boost => GREEN,
        ElementKind::Bumper | ElementKind::Sweeper | ElementKind::Tiles => RED,
        ElementKind::Ice | ElementKind::Fan | ElementKind::Conveyor => BLUE,
        _ => SOFT_INK,
    };
    pen.0.circle(centre, 9.0, colour, Stroke::new(1.5, PAPER));
    let stroke = Stroke::new(1.8, PAPER);
    let lines: &[&[[f32; 2]]] = match kind {
        ElementKind::Spring => &[&[[-3.5, 4.5], [3.5, 2.0], [-3.5, -1.0], [3.5, -4.0]]],
        ElementKind::Boost => {
            &[&[[-4.0, -4.0], [0.0, 0.0], [-4.0, 4.0]], &[[1.0, -4.0], [5.0, 0.0], [1.0, 4.0]]]
        }
        ElementKind::Bumper => {
            pen.0.circle_stroke(centre, 3.5, stroke);
            &[]
        }
        ElementKind::Sweeper => &[&[[-5.0, 3.0], [5.0, -3.0]]],
        ElementKind::Tiles => &[&[[-5.0, 0.0], [5.0, 0.0]], &[[0.0, -5.0], [0.0, 5.0]]],
        ElementKind::Ice => {
            &[&[[-4.5, -2.5], [4.5, 2.5]], &[[-4.5, 2.5], [4.5, -2.5]], &[[0.0, -5.0], [0.0, 5.0]]]
        }
        ElementKind::Fan => &[&[[-5.0, -2.5], [4.0, -2.5]], &[[-3.0, 2.5], [5.0, 2.5]]],
        ElementKind::Conveyor => &[&[[-5.0, 0.0], [5.0, 0.0]], &[[1.0, -4.0], [5.0, 0.0], [1.0, 4.0]]],
        ElementKind::Rough => &[&[[-5.0, 2.0], [-2.5, -2.0], [0.0, 2.0], [2.5, -2.0], [5.0, 2.0]]],
        _ => &[&[[-4.0, 4.5], [0.0, -5.0], [4.0, 4.5]], &[[-2.5, 1.5], [2.5, 1.5]]],
    };
    for line in lines {
        pen.0.line(line.iter().map(|&offset| centre + Vec2::from(offset)).collect(), stroke);
    }
}

fn large_gem(pen: &Pen, centre: Pos2, radius: f32) {
    pen.gem(centre, radius * 1.35, INK);
    pen.gem(centre, radius, TEAL.lerp_to_gamma(PAPER, 0.3));
}

impl Canvas<'_> {
    /// Coasts, gems, portals and elements over the view from above, and what the marks mean.
    pub(super) fn map_marks(&self) {
        let Some(view) = self.screen.view().filter(|view| view.overview >= 1.0) else { return };
        let (pen, stage, state) = (&self.pen, view.stage(), view.state());
        let project = projection(view, self.full, 0);
        for island in &stage.islands {
            for ring in island.rings() {
                let points = ring.iter().filter_map(|&at| project(stage.to_world(at, island.height)));
                pen.0.add(Shape::closed_line(points.collect(), Stroke::new(1.2, INK.gamma_multiply(0.75))));
            }
        }
        let small = stage.small_item_floors().zip(&state.small_taken).filter(|(_, is_taken)| !**is_taken);
        for centre in small.filter_map(|(floor, _)| project(floor)) {
            pen.0.circle(centre, 1.6 + 0.4 * view.zoom, TEAL, Stroke::new(0.8, INK));
        }
        for element in &stage.elements {
            if let Some(centre) = project(stage.floor_at(element.spot())) {
                element_mark(pen, centre, element.kind);
            }
        }
        let large = stage.large_items.iter().zip(&state.large_taken).filter(|(_, is_taken)| !**is_taken);
        for centre in large.filter_map(|(&spot, _)| project(stage.floor_at(spot))) {
            large_gem(pen, centre, 9.0);
        }
        for portal in stage.portals.iter().filter(|_| view.has_portals) {
            if let Some(centre) = project(stage.to_world(portal.at, stage.islands[portal.island].height)) {
                pen.0.circle(centre, 7.0, PAPER, Stroke::new(3.5, VIOLET));
            }
        }

        let kinds = ElementKind::ALL
            .iter()
            .filter(|&&kind| stage.elements.iter().any(|element| element.kind == kind));
        let portal = view.has_portals && !stage.portals.is_empty();
        let count = kinds.clone().count() + 1 + usize::from(portal);
        // An upright display has room above the stage, and none beside it.
        let columns = if self.full.aspect_ratio() < UPRIGHT { count.min(4) } else { 1 };
        let cell = vec2(128.0, 24.0);
        let size = cell * vec2(columns as f32, count.div_ceil(columns) as f32);
        let room = Align2::RIGHT_TOP.align_size_within_rect(size, self.full.shrink(20.0));
        pen.chip(room.expand(8.0));
        let mut index = 0;
        let mut line = |key: &str| {
            let place = vec2((index % columns) as f32, (index / columns) as f32);
            index += 1;
            let mut line = Rect::from_min_size(room.min + cell * place, cell);
            let centre = take_left(&mut line, 22.0, 6.0).center();
            pen.left(line, &self.word(key), regular(14.0), INK);
            centre
        };
        large_gem(pen, line("large-items"), 7.0);
        if portal {
            pen.0.circle_stroke(line("portal"), 7.0, Stroke::new(3.5, VIOLET));
        }
        for &kind in kinds {
            element_mark(pen, line(&format!("element-{}", kind.name())), kind);
        }
    }
}

pub(super) fn small_map(
    pen: &Pen,
    room: Rect,
    scale: f32,
    view: &MatchView,
    seat: &Seat,
    texture: egui::TextureId,
) {
    let stage = view.stage();
    let page = vec2(stage.width as f32, stage.height as f32);
    let zoom = (150.0 / page.x).min(190.0 / page.y) * scale;
    let back = Align2::RIGHT_BOTTOM.align_size_within_rect(page * zoom + Vec2::splat(12.0), room);
    pen.0.rect_filled(back, 10.0, INK.gamma_multiply(0.55));
    let map = back.shrink(6.0);
    pen.0.image(texture, map, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    let at = |pixel: glam::Vec2| map.clamp(map.min + vec2(pixel.x, pixel.y) * zoom);
    let left = stage.large_items.iter().zip(&view.state().large_taken).filter(|(_, taken)| !**taken);
    for (item, _) in left {
        large_gem(pen, at(item.at), 4.0);
    }
    for portal in stage.portals.iter().filter(|_| view.has_portals) {
        pen.0.circle_stroke(at(portal.at), 2.5, Stroke::new(1.5, VIOLET));
    }
    pen.0.circle(at(stage.goal.at), 5.5, PINK, Stroke::new(2.0, PAPER));
    for (player, ball) in view.balls.iter().enumerate() {
        let centre = at(stage.from_world(ball.position).0);
        if player == seat.player {
            let heading = vec2(seat.chase.heading().x, seat.chase.heading().y);
            pen.arrow(centre + heading * 8.0, heading, 5.5, INK);
        }
        pen.0.circle(centre, 4.5, player_colour(player), Stroke::new(2.0, INK));
    }
}
