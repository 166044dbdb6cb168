//! The colours that are the same in every [`Theme`](super::Theme).

use wwm_render::Color;

pub(super) const fn colors<const N: usize>(hex: [u32; N]) -> [Color; N] {
    let mut colors = [Color::WHITE; N];
    let mut i = 0;
    while i < N {
        colors[i] = Color::hex(hex[i]);
        i += 1;
    }
    colors
}

/// A colour for each player.
pub(crate) const PLAYER_COLORS: [Color; 8] =
    colors([0x1e90ff, 0xff5a3c, 0x2fc45a, 0xa55cff, 0xffb400, 0x00c8d7, 0xff5fb4, 0x6b7a90]);

pub(super) const FIREWORKS: [Color; 6] = colors([0xff2e88, 0x14b8ff, 0xffb300, 0x8a4dff, 0x12cf7a, 0xff5a2a]);
/// The top, the arrows on it, and the sides.
pub(super) const LIFT: [Color; 3] = colors([0xf2504b, 0xffe3de, 0xe03a3c]);
pub(super) const ITEM_SPARKLE: Color = Color::hex(0x5ff0e6);
pub(super) const PORTAL: Color = Color::hex(0x9257ff);
/// What the sun's shadows multiply colours by.
pub(super) const SHADE: Color = Color::hex(0xadb9d8);
pub(super) const SHADOW: Color = Color::hex(0x0c1f48).with_alpha(0.34);

pub(super) const STAR: Color = Color::hex(0xffd428);
pub(super) const SPARKS: [Color; 2] = colors([0xff9a1f, 0xffd84a]);
pub(super) const SPRAY: Color = Color::hex(0x5db9f0);

/// Springs, beams and the markings of jumps: whatever is a bold way.
pub(super) const SHORTCUT: Color = Color::hex(0xff7a1a);
pub(super) const BUMPER: Color = Color::hex(0xf5368a);
pub(super) const BOOST: Color = Color::hex(0xffc21a);
pub(super) const ICE: Color = Color::hex(0x8fdcff);
pub(super) const ROUGH: Color = Color::hex(0xb98a52);
pub(super) const CONVEYOR: Color = Color::hex(0x39455e);
pub(super) const WIND: Color = Color::hex(0x19c3a3);
pub(super) const SWEEPER: Color = Color::hex(0xee3b3b);
pub(super) const TILE: Color = Color::hex(0x8f6bff);
pub(super) const FERRY: Color = Color::hex(0x2f7ff0);
pub(super) const STEEL: Color = Color::hex(0x5c6b85);
