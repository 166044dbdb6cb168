//! Which elements a stage gets: first those that its page suggests, then what the way still lacks.

use std::collections::BTreeSet;

use glam::Vec2;

use crate::ElementKind;
use crate::builder::features::{Feature, FeatureKind};
use crate::builder::way::Saving;
use crate::element::placer::Placer;
use crate::element::{boost, bumper, ice, letters, machine, rough, spring, tiles};
use crate::plane::Bounds;

/// Springs make the shortcuts up to this number, and a stage has at least one if there is a place for it.
const SHORTCUTS: usize = 4;
const FEWEST_KINDS: usize = 3;
/// The longest stretch of the way with nothing on it, in pixels: about three seconds.
const QUIET: f32 = 240.0;
/// How many features of a kind are tried.
const TRIES: usize = 40;

/// Places one element on an island, within an area. Returns whether it did.
type Place = fn(&mut Placer<'_>, usize, Bounds) -> bool;

pub(super) fn place_all(placer: &mut Placer<'_>, features: &[Feature], mut savings: Vec<Saving>) {
    let of_kind = |kind| features.iter().filter(move |feature| feature.kind == kind);
    let place_each =
        |placer: &mut Placer<'_>, kind, place: &dyn Fn(&mut Placer<'_>, usize, &Feature) -> bool| {
            for (island, feature) in sites(placer, of_kind(kind)) {
                place(placer, island, feature);
            }
        };
    place_each(placer, FeatureKind::Headline, &|placer, island, feature| {
        letters::place(placer, island, &feature.rings)
    });

    let buttons: Vec<Bounds> = of_kind(FeatureKind::Button).map(|button| button.area).collect();
    while savings.len() < SHORTCUTS
        && let Some(saving) = spring::place(placer, &buttons, &savings)
    {
        savings.push(saving);
    }

    let kinds: [(FeatureKind, Place); 7] = [
        (FeatureKind::Field, boost::place),
        (FeatureKind::Embed, machine::place),
        (FeatureKind::Button, bumper::place),
        (FeatureKind::Photo, ice::place),
        (FeatureKind::Table, tiles::place),
        (FeatureKind::Code, rough::place),
        (FeatureKind::Icon, bumper::place),
    ];
    for (kind, place) in kinds {
        place_each(placer, kind, &|placer, island, feature| {
            // An advert or a video that has no room for a machine is still a picture.
            place(placer, island, feature.area)
                || kind == FeatureKind::Embed && ice::place(placer, island, feature.area)
        });
    }
    fill_quiet_stretches(placer);
    add_missing_kinds(placer);
}

/// Each feature with each island that it reaches, those on the way first. The start's island stays plain.
fn sites<'a>(placer: &Placer<'_>, features: impl Iterator<Item = &'a Feature>) -> Vec<(usize, &'a Feature)> {
    let mut sites = Vec::new();
    for feature in features {
        let reached = (0..placer.bounds.len())
            .filter(|&island| placer.bounds[island].overlaps(feature.area.grown(-4.0)));
        let allowed =
            |&island: &usize| island != placer.stage.start.island || feature.kind == FeatureKind::Headline;
        sites.extend(reached.filter(allowed).map(|island| (island, feature)));
    }
    sites.sort_by_key(|&(island, _)| placer.way.detour(island).min(3));
    sites.truncate(TRIES);
    sites
}

fn fill_quiet_stretches(placer: &mut Placer<'_>) {
    let mut quiet = 0.0;
    for (_, exit) in placer.way.steps.clone() {
        let bridge = &placer.stage.bridges[exit.bridge];
        let is_plain = bridge.kind == crate::BridgeKind::Deck && !crate::element::beam::is_beam(bridge);
        quiet = if is_plain { quiet + bridge.length() } else { 0.0 };
        let island = exit.to;
        let Some(passage) = placer.way.passages[island] else { continue };
        quiet += passage.line.length();
        let is_near = |element: &crate::Element| {
            element.distance(passage.line.nearest(element.at)) < 24.0 || element.kind == ElementKind::Spring
        };
        if placer.elements_on(island).any(is_near) {
            quiet = 0.0;
            continue;
        }
        if quiet < QUIET {
            continue;
        }
        let middle = Bounds::around(passage.line.middle(), Vec2::splat(24.0));
        let along = passage.line.bounds().grown(20.0);
        let across = Bounds::around(passage.line.middle(), Vec2::splat(64.0));
        let mut choices: Vec<(ElementKind, Place, Bounds)> =
            vec![(ElementKind::Boost, boost::place, along), (ElementKind::Bumper, bumper::place, middle)];
        // The later parts of the way get the harder kinds.
        if passage.progress > 0.45 {
            choices.insert(0, (ElementKind::Sweeper, machine::place_sweeper, across));
        }
        choices.sort_by_key(|choice| placer.count(choice.0) / 2);
        if choices.into_iter().any(|(_, place, area)| place(placer, island, area))
            || rough::place(placer, island, across)
        {
            quiet = 0.0;
        }
    }
}

fn add_missing_kinds(placer: &mut Placer<'_>) {
    let mut islands: Vec<usize> =
        (0..placer.bounds.len()).filter(|&i| i != placer.stage.start.island).collect();
    islands.sort_by_key(|&island| placer.way.detour(island));
    let kinds: [(ElementKind, Place); 5] = [
        (ElementKind::Boost, boost::place),
        (ElementKind::Bumper, bumper::place),
        (ElementKind::Rough, rough::place),
        (ElementKind::Tiles, tiles::place),
        (ElementKind::Ice, ice::place),
    ];
    for (kind, place) in kinds {
        let present: BTreeSet<ElementKind> =
            placer.stage.elements.iter().map(|element| element.kind).collect();
        if present.len() < FEWEST_KINDS && !present.contains(&kind) {
            islands.iter().take(TRIES).any(|&island| place(placer, island, placer.bounds[island]));
        }
    }
}
