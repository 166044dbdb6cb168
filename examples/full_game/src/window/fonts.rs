//! The system's fonts, for every script that the game's own lacks.

use std::sync::OnceLock;

use egui::epaint::text::{FallbackRequest, FontInsert, FontPriority, FontProvider, InsertFontFamily};
use egui::{FontData, FontFamily};
use fontdb::{Database, FaceInfo, Style};
use skrifa::MetadataProvider;

/// Fonts that suit the interface, best first. Japanese ones come before Chinese, whose shared characters look different.
const PREFERRED: [&str; 8] = [
    "Noto Sans CJK JP",
    "Noto Sans JP",
    "Hiragino Sans",
    "Yu Gothic",
    "Meiryo",
    "Noto Sans",
    "Segoe UI",
    "DejaVu Sans",
];

/// Lists the fonts only when the first character is missed, which for many players is never.
#[derive(Debug, Default)]
pub(super) struct SystemFonts(OnceLock<Database>);

impl FontProvider for SystemFonts {
    fn font_for(&self, request: &FallbackRequest<'_>) -> Option<FontInsert> {
        let character = request.cluster.chars().next()?;
        let database = self.0.get_or_init(|| {
            let mut database = Database::new();
            database.load_system_fonts();
            database
        });
        let weight = if *request.family == FontFamily::Proportional { 400 } else { 700 };
        let mut faces: Vec<&FaceInfo> = database.faces().collect();
        faces.sort_by_cached_key(|face| {
            let is_named = |name: &&str| face.families.iter().any(|(family, _)| family.starts_with(name));
            let rank = PREFERRED.iter().position(is_named).unwrap_or(PREFERRED.len());
            (rank, face.style != Style::Normal, face.weight.0.abs_diff(weight), face.monospaced)
        });
        faces.into_iter().find_map(|face| {
            let data = database.with_face_data(face.id, |bytes, index| {
                let font = skrifa::FontRef::from_index(bytes, index).ok()?;
                font.outline_glyphs().get(font.charmap().map(character)?)?; // bitmap fonts cannot be drawn
                Some(FontData::from_blob(std::sync::Arc::new(bytes.to_vec()), index))
            })??;
            let family = InsertFontFamily { family: request.family.clone(), priority: FontPriority::Lowest };
            Some(FontInsert::new(&face.post_script_name, data, vec![family]))
        })
    }
}
