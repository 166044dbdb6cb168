use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use wwm_game_screen::{Settings, SettingsError};

use super::{read_at_most, unused_name, write_whole};

const MAX_SETTINGS_BYTES: u64 = 1 << 20;

/// The folder for scores, settings, cache and certificate.
#[derive(Clone, Debug)]
pub(crate) struct Home {
    folder: PathBuf,
    cache: PathBuf,
    /// Where pictures and challenges go.
    saved: PathBuf,
}

impl Home {
    /// `WWM_HOME`, or else the system's usual places.
    pub(crate) fn find() -> Self {
        let chosen = std::env::var_os("WWM_HOME").filter(|folder| !folder.is_empty()).map(Self::at);
        let usual = || {
            let places = directories::ProjectDirs::from("", "", "wwm")?;
            let home = Self { cache: places.cache_dir().into(), ..Self::at(places.data_local_dir()) };
            let downloads = directories::UserDirs::new().and_then(|user| Some(user.download_dir()?.into()));
            Some(Self { saved: downloads.unwrap_or(home.saved), ..home })
        };
        chosen.or_else(usual).unwrap_or_else(|| Self::at(".wwm"))
    }

    pub(crate) fn at(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self { cache: folder.join("cache"), saved: folder.join("saved"), folder }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn cache(&self) -> &Path {
        &self.cache
    }

    /// Writes a file for the player to pass on, named after `title`, and returns its path. None is overwritten.
    pub(crate) fn save_for_player(&self, title: &str, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
        let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem: String =
            ["wwm"].into_iter().chain(words).collect::<Vec<_>>().join("-").chars().take(40).collect();
        let mut names = (1..).map(|number| self.saved.join(format!("{stem}-{number}.{extension}")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        write_whole(&path, bytes).map(|()| path)
    }

    fn settings_file(&self) -> PathBuf {
        self.folder.join("settings.json")
    }

    /// The stored settings. If they cannot be used: the defaults, and a warning. A damaged file is set aside, so
    /// that what it held can be recovered.
    pub(crate) fn load_settings(&self) -> (Settings, Option<String>) {
        let path = self.settings_file();
        if !path.exists() {
            return (Settings::default(), None);
        }
        let set_aside = |reason: String| {
            let aside = unused_name(&path, "damaged");
            let kept = if std::fs::rename(&path, &aside).is_ok() { &aside } else { &path };
            format!("the settings are damaged ({reason}); they are kept as {}", kept.display())
        };
        let warning = match read_at_most(&path, MAX_SETTINGS_BYTES).map(|bytes| Settings::from_file(&bytes)) {
            Ok(Ok(settings)) => return (settings, None),
            Ok(Err(error @ SettingsError::Newer(_))) => format!("{} is left alone: {error}", path.display()),
            Ok(Err(error)) => set_aside(error.to_string()),
            Err(error) => set_aside(error.root_cause().to_string()),
        };
        (Settings::default(), Some(format!("Using the default settings: {warning}")))
    }

    pub(crate) fn save_settings(&self, settings: &Settings) -> Result<()> {
        let path = self.settings_file();
        let stored = read_at_most(&path, MAX_SETTINGS_BYTES).map(|bytes| Settings::from_file(&bytes));
        ensure!(
            !matches!(stored, Ok(Err(SettingsError::Newer(_)))),
            "the settings are not saved, because a newer version of the game wrote them"
        );
        write_whole(&path, settings.to_file().as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn home_with(settings: &[u8]) -> (tempfile::TempDir, Home) {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        std::fs::write(home.settings_file(), settings).unwrap();
        (folder, home)
    }

    #[test]
    fn the_sample_of_format_1_is_read_whole() {
        let sample = include_str!("../../tests/samples/settings-1.json");
        let (settings, warning) = home_with(sample.as_bytes()).1.load_settings();
        let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        assert_eq!(warning, None);
        for (key, value) in json(sample).as_object().unwrap() {
            assert_eq!(&json(&settings.to_file())[key], value, "{key}");
        }
    }

    #[test]
    fn an_oversized_file_is_set_aside_and_not_overwritten() {
        let (folder, home) = home_with(&vec![b' '; 2 << 20]);
        let (settings, warning) = home.load_settings();
        assert!(warning.unwrap().contains("limit of 1 MB"));
        home.save_settings(&settings).unwrap();
        assert_eq!(folder.path().join("settings.damaged-1.json").metadata().unwrap().len(), 2 << 20);
    }

    #[test]
    fn a_file_as_notepad_saves_it_works() {
        let text = "\u{feff}{\r\n  \"sensitivity\": 9,\r\n  \"language\": \"de\"\r\n}\r\n";
        for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            let (settings, warning) = home_with(&bytes).1.load_settings();
            assert_eq!(
                (settings.response().sensitivity, settings.language.as_deref(), warning),
                (2.0, Some("de"), None)
            );
        }
    }

    #[test]
    fn a_damaged_file_is_set_aside_and_a_newer_one_left_alone() {
        let (folder, home) = home_with(b"{\"name\": \"Ad");
        assert!(home.load_settings().1.unwrap().contains("settings.damaged-1.json"));
        home.save_settings(&Settings::default()).unwrap();
        assert_eq!(std::fs::read(folder.path().join("settings.damaged-1.json")).unwrap(), b"{\"name\": \"Ad");

        let (_folder, home) = home_with(b"{\"format\": 2}");
        assert!(home.load_settings().1.unwrap().contains("newer"));
        assert!(home.save_settings(&Settings::default()).is_err());
        assert_eq!(std::fs::read(home.settings_file()).unwrap(), b"{\"format\": 2}");
    }
}
