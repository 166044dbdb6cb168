//! `bundle WASM_FOLDER [FOLDER]`: binds the browser build to JavaScript, and writes it twice: as gzipped files for a
//! host to serve, and as a static site.

mod site;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use lzma_rust2::{LzmaOptions, LzmaWriter};

/// A file's path and content.
type File = (String, Vec<u8>);

fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let built = arguments.next().context("usage: bundle WASM_FOLDER [FOLDER]")?;
    let folder = arguments.next().or_else(usual_folder).context("there is no home folder; name a folder")?;

    let [script, code] = bind(&built.join("wwm_game_web.wasm"), "wwm")?;
    let mut page = read_folder("page")?;
    page.push(script);
    let packed = gzip(&code.1)?;
    let mut total = packed.len();
    write(&folder.join("wwm.wasm.gz"), &packed)?;
    for (name, bytes) in &page {
        let packed = gzip(bytes)?;
        total += packed.len();
        write(&folder.join(format!("{name}.gz")), &packed)?;
    }
    page.push((code.0, lzma(&code.1)?));
    for name in ["builder", "lzma"] {
        let [script, code] = bind(&built.join(format!("wwm_game_{name}.wasm")), name)?;
        page.extend([script, (code.0, gzip(&code.1)?)]);
    }
    site::write_site(&folder, page)?;
    println!("{} is a static site; a host serves {total} bytes of it, compressed", folder.display());
    Ok(())
}

/// The script, and the code under a name that no server takes for an encoding.
fn bind(wasm: &Path, name: &str) -> Result<[File; 2]> {
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen
        .input_path(wasm)
        .out_name(name)
        .web(true)?
        .remove_name_section(true)
        .remove_producers_section(true);
    let mut bound = bindgen.generate_output()?;
    Ok([(format!("{name}.js"), bound.js().into()), (format!("{name}.bin"), bound.wasm_mut().emit_wasm())])
}

/// A path from this package's folder.
fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// What a browser needs of a folder of the source, in order.
fn read_folder(folder: &str) -> Result<Vec<File>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(source(folder))? {
        let path = entry?.path();
        if path.extension().is_some_and(|kind| ["html", "css", "js", "svg"].iter().any(|own| kind == *own)) {
            files.push((path.file_name().unwrap_or_default().display().to_string(), std::fs::read(path)?));
        }
    }
    files.sort();
    Ok(files)
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

fn lzma(bytes: &[u8]) -> Result<Vec<u8>> {
    let options = LzmaOptions::with_preset(6);
    let mut encoder = LzmaWriter::new_use_header(Vec::new(), &options, Some(bytes.len() as u64))?;
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written =
        path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, bytes));
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Where `full_game serve` looks.
fn usual_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("WWM_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let usual = || Some(directories::ProjectDirs::from("", "", "wwm")?.data_local_dir().into());
    Some(chosen.or_else(usual)?.join("web"))
}
