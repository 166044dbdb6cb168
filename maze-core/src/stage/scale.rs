//! Stages for balls of other sizes.
//!
//! The builder's lengths, the tolerances and the lattice of `Ground` are in pixels that suit the default ball.
//! Work for another ball is done on a copy of the stage in which it has the default size.

use std::borrow::Cow;

use glam::Vec2;

use crate::{Element, Island, Page, Stage};

/// The radii that a classic stage may have. Such a stage is used as it is.
pub(super) const CLASSIC_RADII: [f32; 2] = [Page::WIDTH as f32 / 260.0, Page::WIDTH as f32 / 170.0];

impl Stage {
    /// This stage with a ball of about the default size. Positions in the world stay as they are.
    pub(crate) fn normalized(&self) -> Cow<'_, Self> {
        if (CLASSIC_RADII[0]..=CLASSIC_RADII[1]).contains(&self.ball_radius) {
            return Cow::Borrowed(self);
        }
        let factor = Self::BALL_RADIUS / self.ball_radius;
        let size = [self.width, self.height].map(|side| (side as f32 * factor).ceil() as u32);
        Cow::Owned(self.clone().rescaled(Self::BALL_RADIUS, size))
    }

    /// Scales every length so that the ball has this radius, on a stage of this width and height.
    pub(crate) fn rescaled(mut self, ball_radius: f32, [width, height]: [u32; 2]) -> Self {
        let factor = ball_radius / self.ball_radius;
        let far_corner = Vec2::new(width as f32, height as f32);
        self.ball_radius = ball_radius;
        self.width = width;
        self.height = height;
        for island in &mut self.islands {
            island.height *= factor;
        }
        for bridge in self.bridges.iter_mut().chain(&mut self.shortcuts) {
            bridge.width *= factor;
        }
        for element in &mut self.elements {
            element.size *= factor;
        }
        for item in &mut self.air_items {
            item.height *= factor;
        }
        let coasts = self.islands.iter_mut().flat_map(Island::points_mut);
        let crossings = self.bridges.iter_mut().chain(&mut self.shortcuts);
        let ends = crossings.flat_map(|bridge| [&mut bridge.from, &mut bridge.to]);
        let rails = self.rails.iter_mut().flat_map(|rail| &mut rail.points);
        let items = self.large_items.iter_mut().chain(&mut self.small_items).chain(&mut self.restarts);
        let spots = items.chain([&mut self.start, &mut self.goal]).map(|spot| &mut spot.at);
        let portals = self.portals.iter_mut().map(|portal| &mut portal.at);
        let elements = self.elements.iter_mut().flat_map(Element::points_mut);
        let in_air = self.air_items.iter_mut().map(|item| &mut item.at);
        for point in coasts.chain(ends).chain(rails).chain(spots).chain(portals).chain(elements).chain(in_air)
        {
            // Rounding must not move a point that is on the border beyond it.
            *point = (*point * factor).min(far_corner);
        }
        self
    }
}
