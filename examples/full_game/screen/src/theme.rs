//! Colours, type and motion. Panels and buttons are slabs, like the islands: white on top, blue beneath.

use std::sync::Arc;

use egui::epaint::text::VariationCoords;
use egui::{Color32, FontData, FontDefinitions, FontFamily, FontId, FontTweak};

pub(crate) const INK: Color32 = Color32::from_rgb(0x1b, 0x2b, 0x4b);
pub(crate) const SOFT_INK: Color32 = Color32::from_rgb(0x58, 0x68, 0x86);
pub(crate) const PAPER: Color32 = Color32::WHITE;
pub(crate) const MIST: Color32 = Color32::from_rgb(0xea, 0xf1, 0xfa);
pub(crate) const EDGE: Color32 = Color32::from_rgb(0xc3, 0xd3, 0xea);
pub(crate) const BLUE: Color32 = Color32::from_rgb(0x2b, 0x6f, 0xd6);
pub(crate) const TEAL: Color32 = Color32::from_rgb(0x31, 0xa4, 0xae);
pub(crate) const DEEP_TEAL: Color32 = Color32::from_rgb(0x17, 0x86, 0x91);
pub(crate) const GREEN: Color32 = Color32::from_rgb(0x3c, 0xb8, 0x5a);
pub(crate) const RED: Color32 = Color32::from_rgb(0xe8, 0x47, 0x3f);
pub(crate) const YELLOW: Color32 = Color32::from_rgb(0xff, 0xc9, 0x28);
pub(crate) const PINK: Color32 = Color32::from_rgb(0xf5, 0x3d, 0x8d);
pub(crate) const VIOLET: Color32 = Color32::from_rgb(0x8a, 0x55, 0xe8);

/// The interface is laid out for at least this many points, and zoomed to fit the window.
pub(crate) const CANVAS: egui::Vec2 = egui::vec2(1060.0, 680.0);
/// A display whose width over its height is less than this is laid out as an upright phone.
pub(crate) const UPRIGHT: f32 = 0.8;

/// The width of the pause menu with its margin.
pub(crate) const PAUSE_MENU_WIDTH: f32 = 300.0;

const HEAVY: &str = "heavy";

pub(crate) fn regular(size: f32) -> FontId {
    FontId::new(size, FontFamily::Proportional)
}

pub(crate) fn heavy(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(HEAVY.into()))
}

pub(crate) fn fonts(font: &FontData) -> FontDefinitions {
    let mut fonts = FontDefinitions::empty();
    let faces =
        [("regular", 500.0, FontFamily::Proportional), (HEAVY, 830.0, FontFamily::Name(HEAVY.into()))];
    for (name, weight, family) in faces {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        fonts.font_data.insert(name.into(), Arc::new(font.clone().tweak(tweak)));
        fonts.families.insert(family, vec![name.into()]);
    }
    fonts.families.insert(FontFamily::Monospace, vec!["regular".into()]);
    fonts
}

pub(crate) fn darker(colour: Color32) -> Color32 {
    colour.lerp_to_gamma(INK, 0.35)
}

/// From 0 to 1, fast at first, overshooting a little before it settles.
pub(crate) fn spring(share: f32) -> f32 {
    let left = share.clamp(0.0, 1.0) - 1.0;
    1.0 + left * left * (2.7 * left + 1.7)
}
