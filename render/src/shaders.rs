//! The WGSL sources, joined into whole modules.

use crate::{Blend, Material};

macro_rules! wgsl {
    ($($name:literal),+) => { concat!($(include_str!(concat!("shaders/", $name, ".wgsl")), "\n"),+) };
}

pub(crate) const PLASTIC: &str = wgsl!("plastic");
pub(crate) const PICTURE: &str = wgsl!("picture");
pub(crate) const TEXTURED: &str = wgsl!("textured");
pub(crate) const SKY: &str = wgsl!("common", "sky");
pub(crate) const BACKDROP: &str = wgsl!("common", "backdrop");
pub(crate) const SEA: &str = wgsl!("common", "sea");
pub(crate) const ITEMS: &str = wgsl!("common", "items");
pub(crate) const CHROME_BALL: &str = wgsl!("common", "ball", "chrome");
pub(crate) const PAINTED_BALL: &str = wgsl!("common", "ball", "painted");
pub(crate) const WIRE: &str = wgsl!("common", "wire");
pub(crate) const SPARKS: &str = wgsl!("common", "sparks");
pub(crate) const GLOW: &str = wgsl!("fullscreen", "glow");
pub(crate) const COMPOSITE: &str = wgsl!("fullscreen", "composite");

/// The material's source comes first, so that errors in it carry its own line numbers.
pub(crate) fn material_module(material: &Material<'_>) -> String {
    let Material { wgsl, repeats, .. } = material;
    let receives_shadows = material.receives_shadows && material.blend != Blend::Overlay;
    // WebGL2 allows one sampler for a texture in a shader, so the choice is made in the source.
    let sampler = 1 + u8::from(*repeats);
    format!(
        "{wgsl}\n@group(0) @binding({sampler}) var material_sampler: sampler;\n\
         const wwm_repeats = {repeats};\nconst wwm_receives_shadows = {receives_shadows};\n{}",
        wgsl!("common", "surface")
    )
}

pub(crate) fn validate_material(source: &str) -> Result<(), String> {
    /// The view, the shadow map, the texture, a sampler for each, the parameters and the parts.
    const OWN_BINDINGS: usize = 7;
    let (module, _) = validate(source)?;
    let bindings = module.global_variables.iter().filter(|(_, global)| global.binding.is_some()).count();
    if bindings > OWN_BINDINGS || module.overrides.iter().any(|(_, constant)| constant.init.is_none()) {
        return Err("a material can declare neither bindings nor overrides without a value".into());
    }
    Ok(())
}

fn validate(source: &str) -> Result<(naga::Module, naga::valid::ModuleInfo), String> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(source).map_err(|error| error.emit_to_string(source))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
        .validate(&module)
        .map_err(|error| error.emit_to_string(source))?;
    Ok((module, info))
}

#[cfg(test)]
mod tests {
    use naga::back::{PipelineConstants, glsl, hlsl, msl, pipeline_constants, spv};

    use super::*;

    fn translate(source: &str, overrides_on: bool) {
        let (module, info) = validate(source).unwrap_or_else(|error| panic!("{error}"));
        let names = module.overrides.iter().filter_map(|(_, constant)| constant.name.clone());
        let constants: PipelineConstants = names.map(|name| (name, f64::from(overrides_on))).collect();
        assert!(module.entry_points.len() >= 2);
        for entry in &module.entry_points {
            let only = Some((entry.stage, entry.name.as_str()));
            let (module, info) =
                pipeline_constants::process_overrides(&module, &info, only, &constants).unwrap();

            spv::write_vec(&module, &info, &Default::default(), None).unwrap();
            let metal = msl::Options { lang_version: (2, 0), ..Default::default() };
            msl::write_string(&module, &info, &metal, &Default::default()).unwrap();
            hlsl::Writer::new(String::new(), &Default::default(), &Default::default())
                .write(&module, &info, None)
                .unwrap();
            let version = glsl::Version::Embedded { version: 300, is_webgl: true };
            let webgl2 = glsl::Options { version, ..Default::default() };
            let stage = glsl::PipelineOptions {
                shader_stage: entry.stage,
                entry_point: entry.name.clone(),
                multiview: None,
            };
            glsl::Writer::new(String::new(), &module, &info, &webgl2, &stage, Default::default())
                .and_then(|mut writer| writer.write())
                .unwrap();
        }
    }

    #[test]
    fn the_docs_list_every_name_that_a_material_must_avoid() {
        let (module, _) = validate(&material_module(&Material::PLASTIC)).unwrap();
        let names = (module.functions.iter().map(|(_, it)| it.name.clone()))
            .chain(module.global_variables.iter().map(|(_, it)| it.name.clone()))
            .chain(module.constants.iter().map(|(_, it)| it.name.clone()))
            .chain(module.overrides.iter().map(|(_, it)| it.name.clone()))
            .chain(module.types.iter().map(|(_, it)| it.name.clone()))
            .chain(module.entry_points.iter().map(|it| Some(it.name.clone())));
        let listed = include_str!("material.rs").split_once("must not declare").unwrap().1;
        for name in
            names.flatten().filter(|name| name != "surface" && !name.to_lowercase().starts_with("wwm"))
        {
            assert!(listed.contains(&format!("`{name}`")), "{name}");
        }
    }

    #[test]
    fn every_shader_translates_for_vulkan_metal_direct3d_and_webgl2() {
        let materials =
            [Material::PLASTIC, Material::custom(PICTURE), Material::custom(TEXTURED).with_repeats(true)]
                .map(|material| material_module(&material));
        let others = [BACKDROP, SKY, SEA, ITEMS, CHROME_BALL, PAINTED_BALL, WIRE, SPARKS, GLOW, COMPOSITE];
        for source in materials.iter().map(String::as_str).chain(others) {
            translate(source, false);
            translate(source, true);
        }
    }
}
