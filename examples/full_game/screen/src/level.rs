use std::sync::Arc;

use glam::Vec2;
use wwm_game_sim::{Course, Error, Parcel, Take, Trial};
use wwm_maze_core::image::RgbaImage;
use wwm_maze_core::{Surface, TexturedStage};

/// Page pixels for each pixel of the small map.
const MAP_SCALE: u32 = 4;

/// A stage with all that it takes to show and play it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Level {
    /// The stage and its texture.
    pub textured: TexturedStage,
    /// The stage, ready for a match.
    pub course: Arc<Course>,
    /// The autopilot's run.
    pub trial: Trial,
    pub(crate) map: Arc<egui::ColorImage>,
}

impl Level {
    /// Lets the autopilot try the stage. This takes a fraction of a second: keep it off the drawing thread.
    pub fn new(textured: TexturedStage) -> Result<Self, Error> {
        let course = Arc::new(Course::new(&textured.stage)?);
        Ok(Self { trial: Trial::run(&course)?, map: Arc::new(small_map(&course)), textured, course })
    }

    /// The level that a take was played on.
    pub fn of_take(take: &Take) -> Result<Self, Error> {
        Self::new(TexturedStage::from_bytes(&take.stage, &take.texture)?)
    }

    /// The level that a host has sent.
    pub fn of_parcel(parcel: &Parcel) -> Result<Self, Error> {
        Self::new(TexturedStage::from_bytes(&parcel.stage, &parcel.texture)?)
    }

    /// The picture on the islands.
    pub fn texture(&self) -> &RgbaImage {
        &self.textured.texture
    }
}

/// Land in blues that deepen with height, green decks and red lifts.
fn small_map(course: &Course) -> egui::ColorImage {
    use crate::ui::theme::{BLUE, GREEN, RED};
    let stage = course.stage();
    let size = [stage.width, stage.height].map(|side| side.div_ceil(MAP_SCALE) as usize);
    let highest = stage.islands.iter().map(|island| island.height).fold(1.0, f32::max);
    let colour = |pixel: usize| {
        let at = (Vec2::new((pixel % size[0]) as f32, (pixel / size[0]) as f32) + 0.5) * MAP_SCALE as f32;
        match course.navigator().surface_at(stage.to_world(at, 0.0)) {
            Some(Surface::Island(island)) => {
                let share = (stage.islands[island].height / highest).clamp(0.0, 1.0);
                egui::Color32::WHITE.lerp_to_gamma(BLUE, 0.28 + 0.42 * share)
            }
            Some(Surface::Lift(_)) => RED,
            Some(_) => GREEN,
            None => egui::Color32::TRANSPARENT,
        }
    };
    egui::ColorImage::new(size, (0..size[0] * size[1]).map(colour).collect())
}
