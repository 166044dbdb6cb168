//! Stages in the form in which guests fetch them.

use std::sync::Arc;

use anyhow::{Context, Result};
use wwm_game_screen::PageStages;
use wwm_game_sim::HostedStage;

use crate::pictures::smallest_texture;

pub(super) fn hosted_stages(stages: &PageStages) -> Result<Vec<Arc<HostedStage>>> {
    let hosted = |index| {
        let level = stages.load(index)?;
        let hosted = HostedStage::new(Arc::clone(&level.prepared), smallest_texture(&level.textured)?);
        Ok(Arc::new(hosted.with_context(|| format!("stage {}", index + 1))?))
    };
    (0..stages.count()).map(hosted).collect()
}
