//! The browser build, as `scripts/web` writes it, and the site that serves it.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use wwm_game_screen::{BUILD_ID, FONT};
use wwm_game_sim::HostedStage;
use wwm_netproto::Payload;
use wwm_netproto::relay::{Resource, Site};

use crate::storage::read_at_most;

const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_FILES: usize = 64;
const WASM: &str = "wwm.wasm";
const PAGE: &str = "index.html";
const TRANSLATE: &str = "import { translatePage } from '/words.js';\ntranslatePage();\n";

#[derive(Debug)]
pub(super) struct Bundle {
    /// By name, still compressed.
    files: BTreeMap<String, Resource>,
    /// Of the WebAssembly as a browser counts it, unpacked.
    size: usize,
}

impl Bundle {
    /// Reads all of it now, so that building another does not disturb a running host.
    pub(super) fn load(folder: &Path) -> Result<Self> {
        let is_whole = [WASM, PAGE].iter().all(|name| folder.join(format!("{name}.gz")).is_file());
        ensure!(is_whole, "there is no browser build in {}", folder.display());
        let mut files = BTreeMap::new();
        let mut size = 0;
        for entry in std::fs::read_dir(folder)? {
            let path = entry?.path();
            let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".gz")) else {
                continue;
            };
            if name.starts_with('.') {
                continue; // what an archiver or a file manager has left
            }
            ensure!(files.len() < MAX_FILES, "{} holds more than a browser build", folder.display());
            let packed = read_at_most(&path, MAX_FILE_BYTES)?;
            let mut plain = Vec::new();
            let unpacked = GzDecoder::new(packed.as_slice()).take(MAX_FILE_BYTES).read_to_end(&mut plain);
            unpacked.with_context(|| format!("{} is damaged", path.display()))?;
            if name == WASM {
                let is_ours = plain.windows(BUILD_ID.len()).any(|bytes| bytes == BUILD_ID.as_bytes());
                ensure!(
                    is_ours,
                    "the browser build in {} is for another version of the game",
                    folder.display()
                );
                size = plain.len();
            }
            files.insert(name.to_owned(), Resource::new(name, packed).with_encoding("gzip"));
        }
        Ok(Self { files, size })
    }
}

/// The phone page, the bundle's files under `/web/`, and its page at `link` and at the links of other rooms.
pub(super) fn site(bundle: Option<Bundle>, link: &str, backdrop: &HostedStage) -> Site {
    let mut files = BTreeMap::new();
    let mut page = notice("no-bundle");
    if let Some(Bundle { files: own, size }) = bundle {
        let about = serde_json::json!({"size": size}).to_string();
        page = own[PAGE].clone();
        files.extend(own.into_iter().map(|(name, file)| (format!("/web/{name}"), file)));
        files.insert("/web/about.json".into(), Resource::new(".json", about));
        files.insert("/web/font.ttf".into(), compressed(".ttf", FONT));
        files.insert(format!("{link}/backdrop.bin"), compressed(".bin", &backdrop.transfer().to_bytes()));
    }
    files.insert("/notice.js".into(), Resource::new(".js", TRANSLATE));
    let stale = notice("dead-link");
    let link = link.to_owned();
    crate::pairing::site().with_handler(move |path| {
        let is_linked = path.strip_prefix(&link).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        let otherwise = path.starts_with(super::PATH).then_some(if is_linked { &page } else { &stale });
        files.get(path).or(otherwise).cloned()
    })
}

fn compressed(name: &str, bytes: &[u8]) -> Resource {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    let packed = encoder.write_all(bytes).and_then(|()| encoder.finish());
    packed.map_or_else(
        |_| Resource::new(name, bytes.to_vec()),
        |packed| Resource::new(name, packed).with_encoding("gzip"),
    )
}

/// A page with the phone page's words that begin with `key`, in the browser's language.
fn notice(key: &'static str) -> Resource {
    Resource::new(".html", include_str!("notice.html").replace("KEY", key))
}
