//! Drawing in the game's style.

use std::sync::Arc;

use egui::emath::TSTransform;
use egui::epaint::TextShape;
use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use crate::theme::{self, BLUE, EDGE, INK, MIST, PAPER, SOFT_INK, heavy, regular};

#[derive(Clone)]
pub(super) struct Pen(pub Painter);

impl Pen {
    pub(super) fn faded(&self, opacity: f32) -> Self {
        let mut painter = self.0.clone();
        painter.multiply_opacity(opacity.clamp(0.0, 1.0));
        Self(painter)
    }

    /// A rounded face with a side of this depth showing below it.
    pub(super) fn slab(&self, rect: Rect, radius: f32, (face, side): (Color32, Color32), depth: f32) {
        // Only the strip that shows is filled: on a software rasteriser every pixel counts.
        let strip = Rect::from_min_max(
            rect.left_bottom() - vec2(0.0, radius.min(rect.height())),
            rect.max + vec2(0.0, depth),
        );
        let corner = radius as u8;
        self.0.rect_filled(strip, egui::CornerRadius { nw: 0, ne: 0, sw: corner, se: corner }, side);
        self.0.rect_filled(rect, radius, face);
    }

    pub(super) fn panel(&self, rect: Rect) {
        self.slab(rect, 22.0, (PAPER, BLUE), 9.0);
        self.0.rect_stroke(rect, 22.0, Stroke::new(1.5, EDGE), egui::StrokeKind::Inside);
    }

    /// A small panel, for the corners of the view.
    pub(super) fn chip(&self, rect: Rect) {
        self.slab(rect, 14.0, (PAPER, BLUE), 4.0);
        self.0.rect_stroke(rect, 14.0, Stroke::new(1.0, EDGE), egui::StrokeKind::Inside);
    }

    pub(super) fn measure(&self, text: &str, font: FontId) -> Vec2 {
        self.0.layout_no_wrap(text.into(), font, INK).size()
    }

    /// One line inside `rect`. A long one is set a little smaller, and then cut with an ellipsis.
    pub(super) fn line(&self, rect: Rect, align: Align2, text: &str, mut font: FontId, colour: Color32) {
        let excess = self.measure(text, font.clone()).x / rect.width().max(1.0);
        if excess > 1.0 {
            font.size = (font.size / excess.min(1.4) - 0.3).floor();
        }
        let mut job = LayoutJob::simple_singleline(text.into(), font, colour);
        job.wrap = TextWrapping::truncate_at_width(rect.width());
        let galley = self.0.layout_job(job);
        self.0.galley(align.align_size_within_rect(galley.size(), rect).min, galley, colour);
    }

    pub(super) fn left(&self, rect: Rect, text: &str, font: FontId, colour: Color32) {
        self.line(rect, Align2::LEFT_CENTER, text, font, colour);
    }

    pub(super) fn right(&self, rect: Rect, text: &str, font: FontId, colour: Color32) {
        self.line(rect, Align2::RIGHT_CENTER, text, font, colour);
    }

    pub(super) fn centered(&self, rect: Rect, text: &str, font: FontId, colour: Color32) {
        self.line(rect, Align2::CENTER_CENTER, text, font, colour);
    }

    /// Wrapped text from the top of `rect`, in as many lines as fit. Returns its height.
    pub(super) fn paragraph(&self, rect: Rect, align: Align, text: &str, size: f32, colour: Color32) -> f32 {
        let mut job = LayoutJob::simple(text.into(), regular(size), colour, rect.width());
        job.halign = align;
        job.wrap.max_rows = ((rect.height() / (size * 1.2)) as usize).max(1);
        let galley = self.0.layout_job(job);
        let height = galley.size().y;
        self.0.galley(rect.left_top() + vec2(rect.width() * align.to_factor(), 0.0), galley, colour);
        height
    }

    pub(super) fn heading(&self, rect: Rect, text: &str) {
        self.centered(rect, text, heavy(32.0), INK);
    }

    pub(super) fn caption(&self, rect: Rect, align: Align2, text: &str) {
        self.line(rect, align, text, regular(15.0), SOFT_INK);
    }

    /// Light text with a dark rim, which reads against any scenery. Digits all have one width, so that a running
    /// time stands still. Returns the room that it takes.
    pub(super) fn outlined(&self, at: Pos2, align: Align2, text: &str, size: f32, colour: Color32) -> Rect {
        let digit = self.measure("0", heavy(size)).x;
        let runs = text.split_inclusive(|c: char| c.is_ascii_digit()).flat_map(|run| {
            let (words, digit) = run.split_at(run.trim_end_matches(|c: char| c.is_ascii_digit()).len());
            [(words, false), (digit, true)]
        });
        let pieces: Vec<_> = runs
            .filter(|(run, _)| !run.is_empty())
            .map(|(run, is_digit)| {
                let galley = self.0.layout_no_wrap(run.into(), heavy(size), colour);
                (if is_digit { digit } else { galley.size().x }, galley)
            })
            .collect();
        let rect = align.anchor_size(at, vec2(pieces.iter().map(|piece| piece.0).sum(), size * 1.2));
        let rim = (size / 18.0).clamp(1.2, 2.2);
        let around = (0..8).map(|step| (Vec2::angled(step as f32 * std::f32::consts::TAU / 8.0) * rim, INK));
        for (offset, colour) in around.chain([(Vec2::ZERO, colour)]) {
            let mut x = rect.left();
            for (width, galley) in &pieces {
                let corner =
                    egui::pos2(x + (width - galley.size().x) / 2.0, rect.center().y - galley.size().y / 2.0);
                self.0.galley_with_override_text_color(corner + offset, Arc::clone(galley), colour);
                x += width;
            }
        }
        rect
    }

    /// Letters with a white rim and a coloured side, which read against any page.
    pub(super) fn block_letters(&self, galley: &Arc<Galley>, centre: Pos2, scale: f32, colour: Color32) {
        let unit = galley.size().y / 40.0 * scale;
        let stamp = |offset: Vec2, colour: Color32| {
            let mut shape =
                TextShape::new(Pos2::ZERO, Arc::clone(galley), colour).with_override_text_color(colour);
            shape.transform(TSTransform::new(
                (centre + offset - galley.size() * scale / 2.0).to_vec2(),
                scale,
            ));
            self.0.add(shape);
        };
        for step in 0..12 {
            let around = Vec2::angled(step as f32 * std::f32::consts::TAU / 12.0);
            stamp(around * unit * 1.7 + vec2(0.0, if around.y > 0.1 { 2.4 * unit } else { 0.0 }), PAPER);
        }
        for depth in [2.4, 1.2] {
            stamp(vec2(0.0, depth * unit), theme::darker(colour));
        }
        stamp(Vec2::ZERO, colour);
    }

    pub(super) fn bar(&self, rect: Rect, share: f32, colour: Color32) {
        self.0.rect_filled(rect, rect.height() / 2.0, EDGE.lerp_to_gamma(MIST, 0.4));
        let filled =
            rect.with_max_x(egui::lerp(rect.left() + rect.height()..=rect.right(), share.clamp(0.0, 1.0)));
        self.0.rect_filled(filled, rect.height() / 2.0, colour);
    }

    pub(super) fn ball(&self, centre: Pos2, radius: f32, colour: Color32) {
        self.0.circle_filled(centre, radius, theme::darker(colour));
        self.0.circle_filled(centre - vec2(0.06, 0.1) * radius, radius * 0.84, colour);
        self.0.circle_filled(centre - vec2(0.3, 0.38) * radius, radius * 0.26, PAPER.gamma_multiply(0.85));
    }

    pub(super) fn gem(&self, centre: Pos2, radius: f32, colour: Color32) {
        let [top, right, bottom, left] = [vec2(0.0, -1.0), vec2(0.72, 0.0), vec2(0.0, 1.0), vec2(-0.72, 0.0)]
            .map(|at| centre + at * radius);
        self.0.add(Shape::convex_polygon(vec![top, right, bottom, left], colour, Stroke::NONE));
        self.0.add(Shape::convex_polygon(
            vec![top, bottom, left],
            colour.lerp_to_gamma(PAPER, 0.35),
            Stroke::NONE,
        ));
    }

    pub(super) fn clock(&self, centre: Pos2, radius: f32, colour: Color32) {
        self.0.circle_stroke(centre, radius, Stroke::new(radius / 4.0, colour));
        let hands = [vec2(0.0, -0.64), Vec2::ZERO, vec2(0.45, 0.18)].map(|offset| centre + offset * radius);
        self.0.line(hands.into(), Stroke::new(radius / 5.0, colour));
    }

    /// A triangle that points along `direction`.
    pub(super) fn arrow(&self, centre: Pos2, direction: Vec2, size: f32, colour: Color32) {
        let along = direction * size;
        let across = direction.rot90() * size * 0.85;
        let points = vec![centre + along, centre - along * 0.6 - across, centre - along * 0.6 + across];
        self.0.add(Shape::convex_polygon(points, colour, Stroke::NONE));
    }
}

/// Takes a strip of `height` off the top of `rect`, and a `gap` after it.
pub(super) fn take_top(rect: &mut Rect, height: f32, gap: f32) -> Rect {
    let strip = rect.with_max_y(rect.top() + height);
    rect.min.y += height + gap;
    strip
}

/// Takes a strip of `height` off the bottom of `rect`, and a `gap` before it.
pub(super) fn take_bottom(rect: &mut Rect, height: f32, gap: f32) -> Rect {
    let strip = rect.with_min_y(rect.bottom() - height);
    rect.max.y -= height + gap;
    strip
}

/// Takes a strip of `width` off the left of `rect`, and a `gap` after it.
pub(super) fn take_left(rect: &mut Rect, width: f32, gap: f32) -> Rect {
    let strip = rect.with_max_x(rect.left() + width);
    rect.min.x += width + gap;
    strip
}
