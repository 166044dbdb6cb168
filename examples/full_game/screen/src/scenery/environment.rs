//! The sky, the haze, the sea and the sun of a view.

use wwm_render::{Camera, Color, Environment, Fog, Quality, Sea, SkyGradient};

use super::opening::share;
use super::{Theme, palette};

/// In diameters from the ball. It gives a shadow map of 2048 texels about 50 to a diameter.
const SHADOW_REACH: f32 = 21.0;

/// Fog and sea draw back with the camera, so one rule serves the chase, the opening and the map.
pub(super) fn environment(camera: &Camera, theme: &Theme, sea_level: f32, quality: Quality) -> Environment {
    let distance = camera.eye.distance(camera.target);
    // The lowest quality can afford neither a sea that nears the horizon nor a pass over the whole sky.
    let is_lowest = quality.shadow_size == 0;
    let reach = if is_lowest { 135.0 } else { 330.0 } + distance * (camera.fov_y / 2.0).tan() * 2.6;
    // From high up the sea is only a backdrop, and must not compete with the page.
    let haze = theme.sea_haze * (1.0 + share(distance, 10.0..120.0));
    let sea = Sea::new(sea_level, &theme.sea)
        .with_facet(9.0)
        .with_wave_height(0.4)
        .with_reach(reach)
        .with_haze(haze);
    let gradient = (!is_lowest).then_some(SkyGradient::new(theme.zenith, theme.haze));
    Environment::DEFAULT
        .with_sky(theme.haze)
        .with_gradient(gradient)
        .with_fog(Some(Fog::new(18.0 + distance * 1.5, 170.0 + distance * 4.0)))
        .with_sea(Some(sea))
        .with_shadow_reach(SHADOW_REACH)
        // The sun's shadows would cover only the middle of a whole stage.
        .with_shade(palette::SHADE.mix(Color::WHITE, share(distance, 20.0..50.0)))
}
