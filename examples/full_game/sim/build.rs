//! Generates the game's messages from `proto/`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    let protos =
        wwm_netproto::generate::Protos::compile("proto", ["game.proto", "recording.proto", "room.proto"])?;
    Ok(protos.with_non_exhaustive(true).write_rust(std::env::var("OUT_DIR")?)?)
}
