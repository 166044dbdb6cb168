//! A static server cannot be asked for Brotli, and with gzip the title would need over 3 MB. So the site's two
//! largest files are LZMA, which this small module unpacks.

#![cfg(target_family = "wasm")]

use std::io::Read;

use wasm_bindgen::prelude::*;

/// Takes the content of an `.lzma` file.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut plain = Vec::new();
    lzma_rust2::LzmaReader::new_mem_limit(packed, u32::MAX, None)?.read_to_end(&mut plain)?;
    Ok(plain)
}
