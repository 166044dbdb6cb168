//! Connecting phones: the code, calibration and the lobby.

use egui::{Align, Align2, Color32, Mesh, Rect, Stroke, Vec2, vec2};

use super::Canvas;
use super::hud::player_colour;
use super::pen::{Pen, take_bottom, take_left, take_top};
use crate::bindings::Binding;
use crate::flow::MAX_RACERS;
use crate::theme::{DEEP_TEAL, EDGE, INK, MIST, PAPER, RED, SOFT_INK, TEAL, darker, heavy, regular};
use crate::{Device, Invitation};

/// After this many seconds without a phone, the usual reasons are shown.
const TROUBLE_SECONDS: f32 = 20.0;
/// Light modules around a QR code. The standard asks for four, and scanners need fewer.
const QR_MARGIN: usize = 3;

impl Canvas<'_> {
    pub(super) fn connect(&mut self) {
        let mut room = self.panel(940.0, 580.0);
        self.pen.heading(take_top(&mut room, 44.0, 16.0), &self.word("connect"));
        self.code(take_left(&mut room, 330.0, 36.0));
        self.footer(&mut room);
        self.row(take_bottom(&mut room, 62.0, 12.0), 0);
        let warning =
            if self.screen.capabilities.run_relay { "connect-warning" } else { "connect-guest-warning" };
        for (index, key) in ["connect-wifi", "connect-scan", warning].into_iter().enumerate() {
            let mut text = room;
            let bullet = take_left(&mut text, 32.0, 14.0).with_max_y(room.top() + 26.0);
            self.pen.0.circle_filled(bullet.center(), 16.0, DEEP_TEAL);
            self.pen.centered(bullet, &(index + 1).to_string(), heavy(18.0), PAPER);
            room.min.y += self.pen.paragraph(text, Align::Min, &self.word(key), 19.0, INK).max(26.0) + 20.0;
        }
        if self.screen.menus.dwell >= TROUBLE_SECONDS {
            self.pen.paragraph(room, Align::Min, &self.word("connect-trouble"), 16.0, darker(RED));
        }
    }

    /// The QR code over the address and the six digits, or why there are none.
    pub(super) fn code(&self, mut room: Rect) {
        match &self.screen.devices.invitation {
            Some(Ok(Invitation { address, code, qr, .. })) => {
                let side = room.width().min(room.height() - 126.0);
                draw_qr(
                    &self.pen,
                    Rect::from_center_size(take_top(&mut room, side, 6.0).center(), Vec2::splat(side)),
                    qr,
                );
                self.pen.caption(
                    take_top(&mut room, 22.0, 0.0),
                    Align2::CENTER_CENTER,
                    &self.word("or-open"),
                );
                self.pen.centered(take_top(&mut room, 30.0, 4.0), address, heavy(20.0), INK);
                let (first, second) = code.split_at_checked(3).unwrap_or((code, ""));
                self.pen.line(room, Align2::CENTER_TOP, &format!("{first} {second}"), heavy(50.0), DEEP_TEAL);
            }
            Some(Err(reason)) => {
                let text = self.screen.words.with("no-phones", [("reason", reason.as_str().into())]);
                self.pen.paragraph(room, Align::Min, &text, 17.0, darker(RED));
            }
            None => _ = self.pen.0.rect_filled(room.with_max_y(room.top() + room.width()), 14.0, MIST),
        }
    }

    pub(super) fn calibrate(&mut self) {
        let phone = self.screen.devices.current_controller();
        let mut room = self.panel(620.0, 380.0 + 60.0 * self.menu.rows.len() as f32);
        self.pen.heading(take_top(&mut room, 44.0, 16.0), &self.word("calibrate"));
        let centre = take_top(&mut room, 130.0, 18.0).center();
        let body = Rect::from_center_size(centre, vec2(230.0, 116.0));
        self.pen.slab(body, 20.0, (INK, darker(SOFT_INK)), 7.0);
        self.pen.0.rect_filled(body.shrink(8.0), 13.0, MIST);
        self.pen.0.circle_stroke(centre, 34.0, Stroke::new(3.0, EDGE));
        let share = phone.calibration.unwrap_or(0.0);
        self.pen.ball(centre + vec2(52.0, -14.0) * (1.0 - share), 22.0, TEAL);
        self.pen.bar(take_top(&mut room, 14.0, 16.0), share, DEEP_TEAL);
        let key = if phone.has_failed_calibration { "calibrate-failed" } else { "calibrate-hold" };
        self.pen.paragraph(take_top(&mut room, 80.0, 20.0), Align::Center, &self.word(key), 19.0, INK);
        self.rows(&mut room, 0..self.menu.rows.len(), 50.0, 10.0);
    }

    pub(super) fn lobby(&mut self) {
        let mut room = self.panel(980.0, 650.0);
        self.pen.heading(take_top(&mut room, 40.0, 12.0), &self.word("lobby"));
        let mut side = take_left(&mut room, 320.0, 32.0);
        let hint = take_bottom(&mut side, 80.0, 0.0);
        self.pen.paragraph(hint, Align::Center, &self.word("lobby-hint"), 15.0, SOFT_INK);
        self.code(side);
        self.row(take_bottom(&mut room, 44.0, 10.0), 4);
        self.row(take_bottom(&mut room, 54.0, 10.0), 3);
        let racers = self.screen.activity.racers().unwrap_or_default().to_vec();
        for seat in 0..MAX_RACERS {
            let rect = take_top(&mut room, 56.0, 7.0);
            let mut line = rect.shrink2(vec2(14.0, 0.0));
            let device = racers.get(seat);
            self.pen.0.rect_filled(rect, 14.0, MIST);
            self.pen.ball(
                take_left(&mut line, 40.0, 14.0).center(),
                18.0,
                device.map_or(EDGE, |_| player_colour(seat)),
            );
            let (name, kind) = line.split_left_right_at_fraction(0.5);
            let Some(&device) = device else {
                self.pen.left(line, &self.word("free-seat"), regular(18.0), SOFT_INK);
                continue;
            };
            let key = |binding| self.screen.words.key_name(self.screen.settings.keys.get(binding));
            let text = match device {
                _ if self.screen.devices.is_lost(device) => self.word("stance-away"),
                Device::Keyboard if racers.contains(&Device::Arrows) => {
                    [Binding::Forward, Binding::Left, Binding::Back, Binding::Right, Binding::Jump]
                        .map(key)
                        .join(" ")
                }
                Device::Keyboard => self.word("keyboard"),
                Device::Arrows => self.word("arrows"),
                Device::Gamepad(_) => self.word("gamepad"),
                Device::Phone(_) => self.word("phone"),
            };
            self.pen.left(name, &self.screen.racer_name(seat, device), heavy(23.0), INK);
            self.pen.caption(kind, Align2::RIGHT_CENTER, &text);
        }
        self.rows(&mut room, 0..3, 44.0, 6.0);
    }
}

/// Modules are a whole number of pixels, which cameras read best.
fn draw_qr(pen: &Pen, rect: Rect, rows: &[Vec<bool>]) {
    let density = pen.0.pixels_per_point();
    let module = (rect.width() * density / (rows.len() + 2 * QR_MARGIN) as f32).floor().max(1.0) / density;
    let corner =
        ((rect.center() - Vec2::splat(module * rows.len() as f32 / 2.0)) * density).round() / density;
    let mut mesh = Mesh::default();
    for (y, row) in rows.iter().enumerate() {
        for x in (0..row.len()).filter(|&x| row[x]) {
            let at = corner + vec2(x as f32, y as f32) * module;
            mesh.add_colored_rect(
                Rect::from_min_size(at, Vec2::splat(module)),
                Color32::BLACK.lerp_to_gamma(INK, 0.7),
            );
        }
    }
    pen.0.add(mesh);
}
