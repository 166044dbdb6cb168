//! `bundle WASM [FOLDER]`: binds the browser build to JavaScript, and writes it with its page, each file gzipped.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;

fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let wasm = arguments.next().context("usage: bundle WASM [FOLDER]")?;
    let folder = arguments.next().or_else(usual_folder).context("there is no home folder; name a folder")?;

    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen
        .input_path(wasm)
        .out_name("wwm")
        .web(true)?
        .remove_name_section(true)
        .remove_producers_section(true);
    let mut bound = bindgen.generate_output()?;
    let mut files =
        vec![("wwm.js".to_owned(), bound.js().into()), ("wwm.wasm".into(), bound.wasm_mut().emit_wasm())];
    for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("page"))? {
        let path = entry?.path();
        if path.extension().is_some_and(|kind| kind == "html" || kind == "css" || kind == "js") {
            files.push((path.file_name().unwrap_or_default().display().to_string(), std::fs::read(path)?));
        }
    }

    std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let mut total = 0;
    for (name, bytes) in files {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(&bytes)?;
        let packed = encoder.finish()?;
        let path = folder.join(name + ".gz");
        total += packed.len();
        std::fs::write(&path, packed).with_context(|| format!("cannot write {}", path.display()))?;
    }
    println!("{total} bytes, compressed, in {}", folder.display());
    Ok(())
}

/// Where `full_game serve` looks.
fn usual_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("WWM_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let usual = || Some(directories::ProjectDirs::from("", "", "wwm")?.data_local_dir().into());
    Some(chosen.or_else(usual)?.join("web"))
}
