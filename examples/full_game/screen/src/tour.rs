//! The bundled pages in rising order, and the stage that everyone plays on one day.

use wwm_maze_core::{BuildOptions, Difficulty, Page};

use crate::PageStages;

/// Bundled pages link to each other under this address, which by RFC 2606 can never exist.
pub(crate) const BUNDLED_HOST: &str = "https://wwm.invalid/";

/// One of the bundled pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TourPage {
    /// The name by which it is asked for.
    pub name: &'static str,
    /// How many stages it makes.
    pub stages: usize,
    /// How hard it is, from 1 to 5.
    pub stars: u32,
}

const fn page(name: &'static str, stages: usize, stars: u32) -> TourPage {
    TourPage { name, stages, stars }
}

/// The bundled pages, the easiest first.
pub const TOUR: &[TourPage] = &[
    page("welcome", 1, 1),
    page("search", 1, 1),
    page("recipe", 1, 2),
    page("docs", 1, 2),
    page("shop", 1, 2),
    page("news", 1, 3),
    page("gallery", 1, 3),
    page("timetable", 1, 3),
    page("launch", 1, 4),
    page("video", 1, 4),
    page("dashboard", 1, 5),
    page("article", 2, 5),
];

impl TourPage {
    /// The page that a stage with this address was built from.
    pub(crate) fn at(url: &str) -> Option<&'static Self> {
        TOUR.iter().find(|page| url.strip_prefix(BUNDLED_HOST) == Some(page.name))
    }
}

/// The stage of one day, counted in UTC from 1 January 1970. It needs no server: page and seed follow from the day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Daily(pub u32);

impl Daily {
    /// The name of the bundled page that it is built from: each but the first, in turn.
    pub fn page(self) -> &'static str {
        TOUR[1 + self.0 as usize % (TOUR.len() - 1)].name
    }

    /// Builds it from that page.
    pub fn build(self, page: Page) -> Result<PageStages, wwm_maze_core::Error> {
        let title = format!("{} · {}", self.date(), page.title());
        let page = page.with_title(&title).with_url(&self.url());
        // Room for the seeds that are tried next, so that no two days share a stage.
        let options =
            BuildOptions::DEFAULT.with_difficulty(Difficulty::Normal).with_seed(u64::from(self.0) * 8);
        Ok(PageStages::build_with(page, &options)?.first_with_any_seed())
    }

    pub(crate) fn url(self) -> String {
        format!("{BUNDLED_HOST}daily/{}", self.0)
    }

    /// Such as `2026-12-29`, by Howard Hinnant's `civil_from_days`, whose years begin in March.
    pub(crate) fn date(self) -> String {
        let days = u64::from(self.0) + 719_468;
        let day_of_era = days % 146_097;
        let year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
        let day_of_year = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
        let month = (5 * day_of_year + 2) / 153;
        let year = days / 146_097 * 400 + year_of_era + u64::from(month >= 10);
        format!("{year}-{:02}-{:02}", (month + 2) % 12 + 1, day_of_year - (153 * month + 2) / 5 + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_has_its_date_and_another_page_than_the_day_before() {
        let dates = [0, 11_016, 11_017, 20_816].map(|day| Daily(day).date());
        assert_eq!(dates, ["1970-01-01", "2000-02-29", "2000-03-01", "2026-12-29"]);
        assert!((0..30).all(|day| Daily(day).page() != Daily(day + 1).page()));
    }
}
