//! A maze as plain data.

mod difficulty;
mod fault;
pub(crate) mod ground;
pub(crate) mod json;
pub(crate) mod mouth;
mod scale;
mod textured;
pub(crate) mod validate;
mod validate_elements;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub use self::difficulty::Difficulty;
pub use self::fault::{StageFault, Strictness};
pub use self::textured::TexturedStage;
pub(crate) use self::textured::stage_numbers;
use crate::plane::{self, Segment};
use crate::random::Hash;
use crate::{Element, Error, Page, text};

/// One maze: islands, the bridges between them, and what lies on them.
///
/// Lengths are page pixels, or the units of your own mask or polygons: x right, y down from the stage's top, height up. [`Stage::to_world`] converts
/// them. The fields are open to change; [`Stage::check`] tells whether the result can still be played.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Stage {
    /// The version of the file format: [`Stage::FORMAT`] for a classic stage, and otherwise
    /// [`Stage::LATEST_FORMAT`].
    pub format: u32,
    /// The page's title.
    #[serde(default)]
    pub title: String,
    /// The page's address; may be empty.
    #[serde(default)]
    pub url: String,
    /// The seed that the stage was built with.
    #[serde(default)]
    pub seed: u64,
    /// The name of the texture's file, in the folder of the stage's file.
    pub image: String,
    /// [`Page::WIDTH`] for a page.
    pub width: u32,
    /// At most [`Stage::MAX_HEIGHT`] for a page.
    pub height: u32,
    /// The row of the page at which the stage begins.
    #[serde(default)]
    pub top: u32,
    /// The size of the ball that the stage is made for.
    pub ball_radius: f32,
    /// The land. Everything else refers to an island by its index here.
    pub islands: Vec<Island>,
    /// The safe ways between islands. With the default options they form a spanning tree.
    pub bridges: Vec<Bridge>,
    /// The fences. In a classic stage they run along every coast, and are open at the bridges.
    pub rails: Vec<Rail>,
    /// Where the ball begins.
    pub start: Spot,
    /// Where the ball must go.
    pub goal: Spot,
    /// Rare items, out of the way; the builder places up to six.
    pub large_items: Vec<Spot>,
    /// Common items; the builder places up to several hundred.
    pub small_items: Vec<Spot>,
    /// Where play goes on after a fall; at least one on every island.
    pub restarts: Vec<Spot>,
    /// Up to four of the page's links, for a game that lets the ball follow them.
    #[serde(default)]
    pub portals: Vec<Portal>,
    /// The game that it is made for. This field and those after it need format 2.
    #[serde(default)]
    pub difficulty: Difficulty,
    /// The seconds on the clock. Without them the [rules](crate::rules::Rules) decide.
    #[serde(default)]
    pub time_limit: Option<u32>,
    /// Risky ways between islands that the bridges keep apart, each from the start's side to the goal's.
    #[serde(default)]
    pub shortcuts: Vec<Bridge>,
    /// What lies on the islands and acts on a ball.
    #[serde(default)]
    pub elements: Vec<Element>,
    /// More small items, which hang over water.
    #[serde(default)]
    pub air_items: Vec<AirItem>,
}

/// A level piece of land. Rings do not repeat their first point and may wind either way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Island {
    /// The height of its top.
    #[serde(serialize_with = "json::number")]
    pub height: f32,
    /// The outer coast.
    #[serde(with = "json")]
    pub outline: Vec<Vec2>,
    /// The coasts of its lakes.
    #[serde(with = "json", default)]
    pub holes: Vec<Vec<Vec2>>,
}

/// How a [`Bridge`] carries the ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum BridgeKind {
    /// A fixed floor, level or sloped.
    Deck,
    /// A platform that moves up and down.
    Lift,
    /// A platform that shuttles between the coasts.
    Ferry,
    /// Nothing: the ball jumps, or a spring throws it.
    Gap,
}

/// A straight strip between two coasts. Unless it is a gap, each end lies on a single straight edge of its island.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bridge {
    /// What carries the ball.
    pub kind: BridgeKind,
    /// The islands at `from` and at `to`.
    pub islands: [usize; 2],
    /// The middle of the end on the coast of `islands[0]`.
    #[serde(with = "json")]
    pub from: Vec2,
    /// The middle of the end on the coast of `islands[1]`.
    #[serde(with = "json")]
    pub to: Vec2,
    /// Measured across the line from `from` to `to`.
    #[serde(serialize_with = "json::number")]
    pub width: f32,
}

/// A fence along a coast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rail {
    /// The island that it stands on.
    pub island: usize,
    /// A polyline; a closed rail repeats its first point.
    #[serde(with = "json")]
    pub points: Vec<Vec2>,
}

/// A place on an island.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// The island's index.
    pub island: usize,
    /// The position in page pixels.
    #[serde(with = "json")]
    pub at: Vec2,
}

/// A small item on no island: over a beam, or in the arc of a jump.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AirItem {
    /// The position in page pixels.
    #[serde(with = "json")]
    pub at: Vec2,
    /// The height of the underside of a ball that is centred on it.
    #[serde(serialize_with = "json::number")]
    pub height: f32,
}

impl AirItem {
    /// An item where a floor at `height` would have one.
    pub fn new(at: Vec2, height: f32) -> Self {
        Self { at, height }
    }
}

/// A link of the page, as a place that the ball can roll into.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Portal {
    /// The island's index.
    pub island: usize,
    /// The position in page pixels.
    #[serde(with = "json")]
    pub at: Vec2,
    /// An `http` or `https` address. A page chose it: capture it with `public_only`.
    pub url: String,
    /// The link's text; may be empty.
    #[serde(default)]
    pub label: String,
}

impl Rail {
    /// A rail along `points`.
    pub fn new(island: usize, points: Vec<Vec2>) -> Self {
        Self { island, points }
    }
}

impl Portal {
    /// A portal without a label.
    pub fn new(Spot { island, at }: Spot, url: impl Into<String>) -> Self {
        Self { island, at, url: url.into(), label: String::new() }
    }

    /// The portal's island and position.
    pub fn spot(&self) -> Spot {
        Spot { island: self.island, at: self.at }
    }
}

impl Stage {
    /// The version of the file format of classic stages.
    pub const FORMAT: u32 = 1;
    /// The highest version that this library reads, which normal and hard stages have.
    pub const LATEST_FORMAT: u32 = 2;
    /// The greatest height in page pixels; longer pages make several stages.
    pub const MAX_HEIGHT: u32 = 1700;
    /// The ball's radius that the builder uses by default.
    pub const BALL_RADIUS: f32 = 6.0;

    /// A stage with nothing in it yet, for the rows from `top` of a page.
    pub fn empty(top: u32, height: u32) -> Self {
        Self {
            format: Self::FORMAT,
            title: String::new(),
            url: String::new(),
            seed: 0,
            image: "stage-1.png".into(),
            width: Page::WIDTH,
            height,
            top,
            ball_radius: Self::BALL_RADIUS,
            islands: Vec::new(),
            bridges: Vec::new(),
            rails: Vec::new(),
            start: Spot::default(),
            goal: Spot::default(),
            large_items: Vec::new(),
            small_items: Vec::new(),
            restarts: Vec::new(),
            portals: Vec::new(),
            difficulty: Difficulty::Classic,
            time_limit: None,
            shortcuts: Vec::new(),
            elements: Vec::new(),
            air_items: Vec::new(),
        }
    }

    /// Reads and validates the content of a stage file.
    ///
    /// # Errors
    /// If it is malformed or of a newer format, or the stage fails [`Stage::validate`].
    pub fn from_json(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_json_with(bytes, Strictness::Classic)
    }

    /// Reads the content of a stage file that need not be classic, and checks it.
    ///
    /// # Errors
    /// If it is malformed or of a newer format, or the stage fails [`Stage::check`].
    pub fn from_json_with(bytes: &[u8], strictness: Strictness) -> Result<Self, Error> {
        let mut stage: Self = text::from_json(bytes, "stage file", Self::LATEST_FORMAT)?;
        stage.title = text::printable(&stage.title);
        stage.url = text::printable(&stage.url);
        for portal in &mut stage.portals {
            portal.label = text::printable(&portal.label);
        }
        stage.check(strictness)?;
        Ok(stage)
    }

    /// The content of the stage's file. Reading it back gives an equal stage.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a stage is plain data") + "\n"
    }

    /// A hash of the geometry, the elements, the items and the clock: stages with the same identity play the same.
    /// Title, address, seed, texture and portals do not count.
    pub fn identity(&self) -> u64 {
        let mut hash = Hash::default();
        let mut add = |indices: &[usize], length: f32, points: &[Vec2]| {
            for &index in indices.iter().chain([&points.len()]) {
                hash.add(index as u64);
            }
            let numbers = points.iter().flat_map(Vec2::to_array).chain([length]);
            // Adding zero turns -0 into 0, as writing the file does.
            for number in numbers {
                hash.add((number + 0.0).to_bits().into());
            }
        };
        add(&[self.large_items.len(), self.small_items.len()], self.ball_radius, &[]);
        for (index, island) in self.islands.iter().enumerate() {
            for ring in island.rings() {
                add(&[index], island.height, ring);
            }
        }
        for Bridge { kind, islands: [a, b], from, to, width } in self.crossings() {
            add(&[*kind as usize, *a, *b], *width, &[*from, *to]);
        }
        for rail in &self.rails {
            add(&[rail.island], 0.0, &rail.points);
        }
        for (_, spot) in self.spots_of_play() {
            add(&[spot.island], 0.0, &[spot.at]);
        }
        if self.format > Self::FORMAT {
            add(&[self.difficulty as usize, self.shortcuts.len()], self.time_limit.unwrap_or(0) as f32, &[]);
        }
        for Element { kind, island, at, size, direction, target, rings } in &self.elements {
            add(&[*kind as usize, *island], 0.0, &[*at, *size, *direction]);
            if let Some(target) = target {
                add(&[target.island], 0.0, &[target.at]);
            }
            for ring in rings {
                add(&[], 0.0, ring);
            }
        }
        for item in &self.air_items {
            add(&[], item.height, &[item.at]);
        }
        hash.finish()
    }

    /// From page pixels to the world, which is right-handed with y up and the ball's diameter as its unit.
    /// The stage's top left corner is the origin; the page's x is the world's x, and its y the world's z.
    pub fn to_world(&self, at: Vec2, height: f32) -> Vec3 {
        Vec3::new(at.x, height, at.y) / (2.0 * self.ball_radius)
    }

    /// The inverse of [`Stage::to_world`]: a position and a height in page pixels.
    pub fn from_world(&self, position: Vec3) -> (Vec2, f32) {
        let scaled = position * (2.0 * self.ball_radius);
        (Vec2::new(scaled.x, scaled.z), scaled.y)
    }

    /// The world position of the floor at `spot`. A ball that rests there has its centre 0.5 higher.
    ///
    /// # Panics
    /// If the stage has no such island.
    pub fn floor_at(&self, spot: Spot) -> Vec3 {
        self.to_world(spot.at, self.islands[spot.island].height)
    }

    /// The bridges and then the shortcuts. Indices in a [`Geometry`](crate::Geometry), a
    /// [`Route`](crate::Route) or a [`StageFault`] count in this order.
    pub fn crossings(&self) -> impl Iterator<Item = &Bridge> + Clone {
        self.bridges.iter().chain(&self.shortcuts)
    }

    /// The one of [`Stage::crossings`] with this index.
    ///
    /// # Panics
    /// If there is none.
    pub fn crossing(&self, index: usize) -> &Bridge {
        self.bridges.get(index).unwrap_or_else(|| &self.shortcuts[index - self.bridges.len()])
    }

    /// The world position of the floor under each small item: those on islands, and then those in the air.
    ///
    /// # Panics
    /// If an item is on an island that the stage does not have.
    pub fn small_item_floors(&self) -> impl Iterator<Item = Vec3> + Clone {
        let in_air = self.air_items.iter().map(|item| self.to_world(item.at, item.height));
        self.small_items.iter().map(|&spot| self.floor_at(spot)).chain(in_air)
    }

    /// Every spot, with a name for messages.
    pub(crate) fn spots(&self) -> impl Iterator<Item = (&'static str, Spot)> {
        self.spots_of_play().chain(self.portals.iter().map(|portal| ("a portal", portal.spot())))
    }

    fn spots_of_play(&self) -> impl Iterator<Item = (&'static str, Spot)> {
        let lists = [
            ("the start", std::slice::from_ref(&self.start)),
            ("the goal", std::slice::from_ref(&self.goal)),
            ("a large item", &self.large_items),
            ("a small item", &self.small_items),
            ("a restart point", &self.restarts),
        ];
        lists.into_iter().flat_map(|(name, spots)| spots.iter().map(move |&spot| (name, spot)))
    }

    /// For each island, its bridges and the islands that they lead to.
    pub(crate) fn exits(&self) -> Vec<Vec<Exit>> {
        self.exits_by(self.bridges.iter())
    }

    /// The same with the shortcuts.
    pub(crate) fn all_exits(&self) -> Vec<Vec<Exit>> {
        self.exits_by(self.crossings())
    }

    fn exits_by<'a>(&self, bridges: impl Iterator<Item = &'a Bridge>) -> Vec<Vec<Exit>> {
        let mut exits = vec![Vec::new(); self.islands.len()];
        for (bridge, &Bridge { islands: [a, b], .. }) in bridges.enumerate() {
            exits[a].push(Exit { bridge, end: 0, to: b });
            exits[b].push(Exit { bridge, end: 1, to: a });
        }
        exits
    }
}

/// A way off an island.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    pub(crate) bridge: usize,
    /// Which end of the bridge is on this island.
    pub(crate) end: usize,
    pub(crate) to: usize,
}

/// Every step of a breadth-first walk from `root`: the island left, and the exit taken.
pub(crate) fn walk(exits: &[Vec<Exit>], root: usize) -> Vec<(usize, Exit)> {
    let mut seen = vec![false; exits.len()];
    let mut steps: Vec<(usize, Exit)> = Vec::new();
    let mut next = 0;
    let mut here = Some(root);
    seen[root] = true;
    while let Some(island) = here {
        let unseen = exits[island].iter().filter(|exit| !std::mem::replace(&mut seen[exit.to], true));
        steps.extend(unseen.map(|&exit| (island, exit)));
        here = steps.get(next).map(|(_, exit)| exit.to);
        next += 1;
    }
    steps
}

/// The steps that lead from one island to another; none if there is no way.
pub(crate) fn way(exits: &[Vec<Exit>], from: usize, to: usize) -> Vec<(usize, Exit)> {
    let mut wanted = to;
    let mut steps = Vec::new();
    for (left, exit) in walk(exits, from).into_iter().rev() {
        if exit.to == wanted {
            steps.push((left, exit));
            wanted = left;
        }
    }
    steps.reverse();
    steps
}

impl Island {
    /// An island at height 0.
    pub fn new(outline: Vec<Vec2>, holes: Vec<Vec<Vec2>>) -> Self {
        Self { height: 0.0, outline, holes }
    }

    /// An island at height 0 from points of any kind that converts, such as arrays. A last point that
    /// repeats the first is left out.
    pub fn from_points(outline: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::new(open_ring(outline), Vec::new())
    }

    /// Adds a lake, from points as [`Island::from_points`] takes them.
    #[must_use]
    pub fn with_hole(mut self, hole: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        self.holes.push(open_ring(hole));
        self
    }

    /// The outline, then the holes.
    pub fn rings(&self) -> impl Iterator<Item = &[Vec2]> + Clone {
        std::iter::once(&self.outline).chain(&self.holes).map(Vec::as_slice)
    }

    /// Whether `point` is on land.
    pub fn contains(&self, point: Vec2) -> bool {
        plane::encloses(&self.outline, point) && !self.holes.iter().any(|hole| plane::encloses(hole, point))
    }

    /// The area of the land in square pixels.
    pub fn area(&self) -> f32 {
        let area = |ring: &Vec<Vec2>| plane::signed_area(ring).abs();
        area(&self.outline) - self.holes.iter().map(area).sum::<f32>()
    }

    pub(crate) fn points_mut(&mut self) -> impl Iterator<Item = &mut Vec2> {
        self.outline.iter_mut().chain(self.holes.iter_mut().flatten())
    }

    pub(crate) fn coast(&self) -> impl Iterator<Item = Segment> + Clone {
        self.rings().flat_map(plane::edges)
    }

    /// Whether the land lies to the side of each edge's `perp` on the ring with this index.
    pub(crate) fn winds_forward(&self, ring: usize) -> bool {
        self.rings().nth(ring).is_some_and(|points| (plane::signed_area(points) > 0.0) == (ring == 0))
    }
}

fn open_ring(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Vec<Vec2> {
    let mut ring: Vec<Vec2> = points.into_iter().map(Into::into).collect();
    if ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
    ring
}

impl Bridge {
    /// A deck.
    pub fn new(islands: [usize; 2], from: Vec2, to: Vec2, width: f32) -> Self {
        Self { kind: BridgeKind::Deck, islands, from, to, width }
    }

    /// The distance from coast to coast, seen from above.
    pub fn length(&self) -> f32 {
        self.from.distance(self.to)
    }

    /// Sets [`kind`](Self::kind).
    #[must_use]
    pub fn with_kind(self, kind: BridgeKind) -> Self {
        Self { kind, ..self }
    }

    /// The unit vector from `from` to `to`.
    pub(crate) fn heading(&self) -> Vec2 {
        Segment { a: self.from, b: self.to }.direction()
    }

    pub(crate) fn is_axis_aligned(&self) -> bool {
        self.from.cmpeq(self.to).any()
    }

    pub(crate) fn end(&self, end: usize) -> Vec2 {
        [self.from, self.to][end]
    }
}
