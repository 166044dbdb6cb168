//! The static site: `index.html`, its service worker, and all else in a folder that is named for its content, so that no
//! cache can mix two versions.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use crate::{File, lzma, read_folder, source, write};

const PREFIX: &str = "wwm-site-";

/// `page` is the game's own page, with its code.
pub(crate) fn write_site(folder: &Path, page: Vec<File>) -> Result<()> {
    // The same layout as on a host.
    let mut files = BTreeMap::new();
    let parts = [
        ("", read_folder("../screen/phone")?),
        ("", read_folder("../../../tilt-input/js")?),
        ("wwm/", read_folder("../../../netproto/js")?),
        ("web/", page),
    ];
    for (place, part) in parts {
        files.extend(part.into_iter().map(|(name, bytes)| (format!("{place}{name}"), bytes)));
    }
    files.insert("locales.js".into(), locales()?.into());
    files.insert("web/font.bin".into(), lzma(damascene_fonts_inter::INTER_VARIABLE)?);
    for page in std::fs::read_dir(source("../pages"))? {
        let page = page?;
        for file in ["page.png", "page.json", "card.jpg"] {
            files.insert(
                format!("pages/{}/{file}", page.file_name().display()),
                std::fs::read(page.path().join(file))?,
            );
        }
    }
    let about = json!({"size": files["web/wwm.bin"].len()});
    files.insert("web/about.json".into(), about.to_string().into());
    // A host serves scripts from its root, and a site may lie anywhere.
    for (name, bytes) in files.iter_mut().filter(|(name, _)| name.ends_with(".js")) {
        let root = if name.contains('/') { "from \"../" } else { "from \"./" };
        *bytes = String::from_utf8(std::mem::take(bytes))?.replace("from \"/", root).into();
    }

    let version = format!("{PREFIX}{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(&files));
    let index = String::from_utf8(files.remove("web/index.html").context("the page is missing")?)?;
    let index = index.replace("=\"/", &format!("=\"{version}/")).replace("<html ", "<html data-site ");
    let worker = String::from_utf8(files.remove("web/offline.js").context("the service worker is missing")?)?;
    let paths: Vec<_> = files.keys().map(|name| format!("{version}/{name}")).collect();
    let worker = worker.replace(
        "{ version: \"\", files: [\"\"] }",
        &json!({"version": version, "files": paths}).to_string(),
    );
    for (path, bytes) in paths.iter().zip(files.values()) {
        write(&folder.join(path), bytes)?;
    }
    write(&folder.join("offline.js"), worker.as_bytes())?;
    write(&folder.join("index.html"), index.as_bytes())?;
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name != version) {
            std::fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}

/// What `wwm_game_screen::phone_page` generates, without building that crate for this machine.
fn locales() -> Result<String> {
    let mut languages = BTreeMap::new();
    for language in std::fs::read_dir(source("../screen/locales"))? {
        let language = language?;
        let text = std::fs::read_to_string(language.path().join("phone.ftl"))?;
        let lines =
            text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('='));
        let words: BTreeMap<_, _> = lines.map(|(key, value)| (key.trim(), value.trim())).collect();
        languages.insert(language.file_name().display().to_string(), json!(words));
    }
    Ok(format!("export default {};\n", json!(languages)))
}
