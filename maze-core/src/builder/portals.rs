//! An optional step: turn a few of the page's links into portals.

use glam::Vec2;

use crate::plane::{Bounds, Segment};
use crate::random::SplitMix64;
use crate::stage::ground::Ground;
use crate::stage::way;
use crate::{BoxKind, Page, Portal, Stage};

const MOST: usize = 4;
/// How many links are tried.
const TRIES: usize = 40;
/// From anywhere that a ball must go or may appear, in pixels: three diameters.
const APART: f32 = 36.0;
/// From the straight ways between those places.
const OFF_THE_WAY: f32 = 18.0;
/// How far a portal may be from its link.
const REACH: f32 = 60.0;

/// Replaces the stage's portals with up to four, on or beside links to other pages and out of the ball's way.
/// Call it after [`place_items`](super::place_items): it removes the small items and restart points beside them.
pub fn place_portals(stage: &mut Stage, page: &Page) {
    place(stage, page, 1.0);
}

/// `scale` is the size of the stage's pixels in those of the page.
pub(super) fn place(stage: &mut Stage, page: &Page, scale: f32) {
    stage.portals.clear();
    if stage.start.island.max(stage.goal.island) >= stage.islands.len() {
        return;
    }
    let exits = stage.exits();
    let main = way(&exits, stage.start.island, stage.goal.island);
    let bounds: Vec<Bounds> = stage.islands.iter().map(|island| Bounds::of(&island.outline)).collect();

    let mut links = Vec::new();
    for link in page.boxes().iter().filter(|area| area.kind == BoxKind::Link) {
        let min = Vec2::new(link.x, link.y - stage.top as f32);
        let area = Bounds { min: min / scale, max: (min + Vec2::new(link.width, link.height)) / scale };
        let url = link.url.as_deref().filter(|url| document_of(url) != document_of(page.url()));
        let centre = Bounds::of(&[area.centre()]);
        let holds =
            |&island: &usize| bounds[island].overlaps(centre) && stage.islands[island].contains(centre.min);
        links.extend(url.and_then(|url| Some((area, url, &link.text, (0..bounds.len()).find(holds)?))));
    }
    SplitMix64::new(stage.seed, "portals").shuffle(&mut links);
    links.sort_by_key(|link| link.3 == stage.start.island || main.iter().any(|step| step.1.to == link.3));

    let mut tries = 0;
    for (area, url, label, island) in links {
        let repeats =
            |portal: &Portal| portal.island == island || document_of(&portal.url) == document_of(url);
        if stage.portals.len() < MOST && tries < TRIES && !stage.portals.iter().any(repeats) {
            tries += 1;
            let portal =
                |at| Portal { island, at, url: url.into(), label: label.clone().unwrap_or_default() };
            if let Some(at) = site(stage, island, area) {
                stage.portals.push(portal(at));
                stage.restarts.retain(|spot| spot.island != island || spot.at.distance(at) >= APART);
                stage.small_items.retain(|spot| spot.island != island || spot.at.distance(at) >= OFF_THE_WAY);
            }
        }
    }
}

fn document_of(url: &str) -> &str {
    url.split('#').next().unwrap_or(url).trim_end_matches('/')
}

fn site(stage: &Stage, island: usize, link: Bounds) -> Option<Vec2> {
    let ends =
        stage.bridges.iter().flat_map(|bridge| bridge.islands.into_iter().zip([bridge.from, bridge.to]));
    let bridges = ends.clone().filter(|end| end.0 == island).count();
    let landmarks = [&stage.start, &stage.goal].into_iter().chain(&stage.large_items);
    let places = ends.chain(landmarks.map(|spot| (spot.island, spot.at)));
    let places: Vec<Vec2> = places.filter(|place| place.0 == island).map(|place| place.1).collect();
    let restarts: Vec<Vec2> =
        stage.restarts.iter().filter(|spot| spot.island == island).map(|spot| spot.at).collect();
    let is_free = |at: Vec2| {
        places.iter().all(|place| place.distance(at) >= APART)
            && stage.elements.iter().all(|element| element.distance(at) >= OFF_THE_WAY)
            && restarts.iter().any(|restart| restart.distance(at) >= APART)
            && places.iter().all(|&a| places.iter().all(|&b| Segment { a, b }.distance(at) >= OFF_THE_WAY))
    };
    // Where there is through traffic, a ball must be able to pass beside the portal.
    let least_room = if bridges > 1 { 16.0 } else { 12.0 };
    let ground = Ground::new(&stage.islands[island], stage.ball_radius);
    let near = link.grown(REACH);
    let sites = ground
        .open_nodes()
        .filter(|&(at, room)| room >= least_room && near.overlaps(Bounds::of(&[at])) && is_free(at));
    let cost = |&(at, room): &(Vec2, f32)| at.distance(link.centre()) - 2.0 * room.min(24.0);
    sites.min_by(|a, b| cost(a).total_cmp(&cost(b))).map(|(at, _)| at)
}
