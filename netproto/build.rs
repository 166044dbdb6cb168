//! Compiles the wire format, without `protoc`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    let files = protox::compile(["wwm/effect.proto", "wwm/stream.proto"], ["proto"])?;
    prost_build::Config::new()
        .type_attribute(
            ".wwm.effect.Effect",
            r#"#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]"#,
        )
        .compile_fds(files)?;
    Ok(())
}
