//! The checks of what format 2 adds.

use glam::Vec2;

use super::fault::Strictness::{Classic, Sound};
use super::fault::{FaultList, Stop};
use crate::element::tiles;
use crate::plane::Bounds;
use crate::{BridgeKind, Difficulty, Element, ElementKind, Stage, StageFault};

const MAX_ELEMENTS: f32 = 1000.0;
const MAX_SHORTCUTS: f32 = 200.0;
const MAX_AIR_ITEMS: f32 = 2000.0;
const MAX_TILES: f32 = 1000.0;
const MAX_LETTER_POINTS: f32 = 20_000.0;
/// The most rings, and the most points on them, of one element.
const MAX_RINGS: f32 = 200.0;
const MAX_RING_POINTS: f32 = 2000.0;
/// The furthest that a spring throws, sideways and up or down, in radii of the ball.
const MAX_THROW: f32 = 60.0;
/// The area of all elements together, in stages. The cost of routes follows it.
const MAX_COVER: f32 = 8.0;

impl Stage {
    pub(super) fn needs_format_2(&self) -> bool {
        self.difficulty != Difficulty::Classic
            || self.time_limit.is_some()
            || !(self.shortcuts.is_empty() && self.elements.is_empty() && self.air_items.is_empty())
            || self.bridges.iter().any(|bridge| matches!(bridge.kind, BridgeKind::Ferry | BridgeKind::Gap))
    }

    pub(super) fn check_later_counts(&self, list: &mut FaultList) -> Result<(), Stop> {
        let is_format_1 = self.format == Self::FORMAT;
        list.require(Sound, !is_format_1 || !self.needs_format_2(), || StageFault::NeedsFormat2)?;
        let is_complete = self.time_limit.is_some() && self.difficulty != Difficulty::Classic;
        list.require(Classic, is_format_1 || is_complete, || StageFault::IncompleteFormat2)?;
        if let Some(seconds) = self.time_limit {
            list.within(|| "the time limit".into(), seconds as f32, &[(Sound, [1.0, 3600.0])])?;
        }
        let letter_points = self.elements.iter().flat_map(|element| &element.rings).map(Vec::len).sum();
        for (what, count, most) in [
            ("the number of elements", self.elements.len(), MAX_ELEMENTS),
            ("the number of shortcuts", self.shortcuts.len(), MAX_SHORTCUTS),
            ("the number of air items", self.air_items.len(), MAX_AIR_ITEMS),
            ("the number of points on letters", letter_points, MAX_LETTER_POINTS),
        ] {
            list.within(|| what.into(), count as f32, &[(Sound, [0.0, most])])?;
        }
        Ok(())
    }

    pub(super) fn check_later_numbers(&self, list: &mut FaultList) -> Result<(), Stop> {
        let highest = 20_000.0 * self.ball_radius;
        for (index, item) in self.air_items.iter().enumerate() {
            self.check_point(&format!("air item {index}"), item.at, list)?;
            list.within(
                || format!("the height of air item {index}"),
                item.height,
                &[(Sound, [-highest, highest])],
            )?;
        }
        for (index, element) in self.elements.iter().enumerate() {
            self.check_element_numbers(index, element, list)?;
        }
        list.stop_unless_sound()?;
        let tiles: usize =
            self.elements.iter().map(|element| tiles::cells(element, self.ball_radius).len()).sum();
        list.within(|| "the number of tiles".into(), tiles as f32, &[(Sound, [0.0, MAX_TILES])])?;
        let area: f32 = self.elements.iter().map(|element| element.size.element_product()).sum();
        let cover = area / (self.width as f32 * self.height as f32);
        list.within(|| "the area of all elements, in stages,".into(), cover, &[(Sound, [0.0, MAX_COVER])])
    }

    fn check_point(&self, name: &str, point: Vec2, list: &mut FaultList) -> Result<(), Stop> {
        list.within(|| format!("an x coordinate of {name}"), point.x, &[(Sound, [0.0, self.width as f32])])?;
        list.within(|| format!("a y coordinate of {name}"), point.y, &[(Sound, [0.0, self.height as f32])])
    }

    fn check_element_numbers(
        &self,
        index: usize,
        element: &Element,
        list: &mut FaultList,
    ) -> Result<(), Stop> {
        let name = format!("element {index}");
        let fault = |problem| move || StageFault::BadElement { element: index, problem };
        let target = element.target.iter().map(|target| target.at);
        for point in element.rings.iter().flatten().copied().chain(target).chain([element.at]) {
            self.check_point(&name, point, list)?;
        }
        let longest = if element.kind.is_round() {
            40.0 * self.ball_radius
        } else {
            self.width.max(self.height) as f32
        };
        for side in element.size.to_array() {
            list.within(
                || format!("the size of {name}"),
                side,
                &[(Sound, [self.ball_radius / 4.0, longest])],
            )?;
        }
        let points = element.rings.iter().map(Vec::len).sum::<usize>() as f32;
        list.within(
            || format!("the number of rings of {name}"),
            element.rings.len() as f32,
            &[(Sound, [0.0, MAX_RINGS])],
        )?;
        list.within(
            || format!("the number of points of {name}"),
            points,
            &[(Sound, [0.0, MAX_RING_POINTS])],
        )?;
        let is_unit = (element.direction.length() - 1.0).abs() < 0.01;
        list.require(Sound, is_unit, fault("has a `direction` whose length is not 1"))?;
        let area = element.area().grown(self.ball_radius / 4.0);
        let are_rings =
            element.rings.iter().all(|ring| ring.len() > 2 && ring.iter().all(|&at| area.contains(at)));
        list.require(
            Sound,
            are_rings,
            fault("has a ring with under three points, or one outside its `size`"),
        )?;

        let Some(island) = self.islands.get(element.island) else {
            return list.require(Sound, false, fault("is on an island that does not exist"));
        };
        if let Some(target) = element.target {
            let Some(other) = self.islands.get(target.island) else {
                return list.require(Sound, false, fault("has a `target` on an island that does not exist"));
            };
            let reach = target.at.distance(element.at).max((other.height - island.height).abs());
            list.within(
                || format!("the throw of {name}"),
                reach,
                &[(Sound, [0.0, MAX_THROW * self.ball_radius])],
            )?;
        }
        Ok(())
    }

    /// Needs sound islands.
    pub(super) fn check_element_places(&self, list: &mut FaultList) -> Result<(), Stop> {
        let mut patches: Vec<Bounds> = Vec::new();
        for (index, element) in self.elements.iter().enumerate() {
            let fault = |problem| move || StageFault::BadElement { element: index, problem };
            let island = &self.islands[element.island];
            list.require(Sound, island.contains(element.at), fault("is not on its island"))?;
            if let (ElementKind::Spring, Some(target)) = (element.kind, element.target) {
                let is_on_land = self.islands[target.island].contains(target.at);
                list.require(Sound, is_on_land, fault("has a `target` that is not on its island"))?;
            }
            if element.kind.replaces_floor() {
                let area = element.area().grown(0.1);
                let corners = area.corners();
                let is_inland =
                    !island.coast().any(|edge| edge.bounds().overlaps(area) && edge.enters(&corners));
                list.require(Sound, is_inland, fault("reaches over its island's coast"))?;
                let is_alone = !patches.iter().any(|other| other.overlaps(area));
                list.require(Sound, is_alone, fault("touches other ice, rough ground, conveyors or tiles"))?;
                patches.push(area);
            }
        }
        Ok(())
    }
}
