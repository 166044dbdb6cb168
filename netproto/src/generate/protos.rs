//! `.proto` files, compiled for Rust and described for JavaScript.

use std::path::{Path, PathBuf};

use protox::file::{ChainFileResolver, File, FileResolver, GoogleFileResolver, IncludeFileResolver};
use protox::prost_reflect::{DescriptorPool, EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor};

use super::{Constants, Export, GenerateError, quote};

/// Lets a game's files `import "wwm/effect.proto"`.
struct BuiltIn;

impl FileResolver for BuiltIn {
    fn open_file(&self, name: &str) -> Result<File, protox::Error> {
        match name {
            "wwm/effect.proto" => File::from_source(name, include_str!("../../proto/wwm/effect.proto")),
            _ => Err(protox::Error::file_not_found(name)),
        }
    }
}

/// A game's `.proto` files, which may import `wwm/effect.proto`.
///
/// ```no_run
/// // build.rs
/// use wwm_netproto::generate::{Constants, Protos};
///
/// let out = std::path::PathBuf::from(std::env::var("OUT_DIR")?);
/// let protos = Protos::compile("proto", ["game.proto"])?;
/// protos.write_rust(&out)?;
/// Constants::new().protos(&protos).number("MAX_PLAYERS", 8).write(out.join("game.js"))?;
/// println!("cargo::rerun-if-changed=proto");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Protos {
    compiler: protox::Compiler,
    is_non_exhaustive: bool,
}

impl Protos {
    /// Compiles `files`, which are named relative to `folder`, as their imports are.
    ///
    /// # Errors
    /// If a file is missing or wrong. The message has its line and column.
    pub fn compile(
        folder: impl Into<PathBuf>,
        files: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, GenerateError> {
        let mut resolver = ChainFileResolver::new();
        resolver.add(IncludeFileResolver::new(folder.into()));
        resolver.add(BuiltIn);
        resolver.add(GoogleFileResolver::new());
        let mut compiler = protox::Compiler::with_file_resolver(resolver);
        compiler.include_imports(true).include_source_info(true);
        // The debug form is the one with file, line and column.
        compiler.open_files(files).map_err(|error| GenerateError::Proto(format!("{error:?}")))?;
        Ok(Self { compiler, is_non_exhaustive: false })
    }

    /// Marks the Rust types `#[non_exhaustive]`, so that a crate which exports them can add fields and values
    /// without breaking its users. Default: false.
    #[must_use]
    pub fn with_non_exhaustive(self, is_non_exhaustive: bool) -> Self {
        Self { is_non_exhaustive, ..self }
    }

    /// Writes prost's types into `folder`: a file `PACKAGE.rs` for each package. The game needs no
    /// dependency on prost of its own.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn write_rust(&self, folder: impl AsRef<Path>) -> Result<(), GenerateError> {
        let mut config = prost_build::Config::new();
        if self.is_non_exhaustive {
            config.type_attribute(".", "#[non_exhaustive]");
        }
        config
            .out_dir(folder.as_ref())
            .prost_path("::wwm_netproto::prost")
            .extern_path(".wwm.effect.Effect", "::wwm_netproto::Effect")
            .compile_fds(self.compiler.file_descriptor_set())
            .map_err(|cause| GenerateError::Write { path: folder.as_ref().to_owned(), cause })
    }
}

impl Constants {
    /// Adds every enum of `protos`, and for every message a type and the schema that `protobuf.js` codes it by.
    ///
    /// Fields are in camel case, 64-bit integers are `bigint`s, and a map is a list of `{key, value}`.
    /// A nested `Outer.Inner` is named `Outer_Inner`.
    pub fn protos(mut self, protos: &Protos) -> Self {
        let pool: DescriptorPool = protos.compiler.descriptor_pool();
        for enumeration in pool.all_enums() {
            let name = flat_name(enumeration.full_name(), enumeration.package_name());
            self = self.enumeration(&name, members(&enumeration));
        }
        self.exports.extend(pool.all_messages().map(|message| describe(&message)));
        self
    }
}

fn flat_name(full_name: &str, package: &str) -> String {
    full_name[package.len()..].trim_start_matches('.').replace('.', "_")
}

/// Drops the prefix that protobuf's style asks for, as prost does: `SKILL_KIND_HEAL` becomes `HEAL`.
fn members(enumeration: &EnumDescriptor) -> Vec<(String, i32)> {
    let shorten = |name: &str| {
        name.match_indices('_')
            .map(|(at, _)| (&name[..at], &name[at + 1..]))
            .find(|(prefix, rest)| {
                prefix.replace('_', "").eq_ignore_ascii_case(enumeration.name())
                    && rest.starts_with(|c: char| c.is_ascii_alphabetic())
            })
            .map_or(name, |(_, rest)| rest)
            .to_owned()
    };
    enumeration.values().map(|value| (shorten(value.name()), value.number())).collect()
}

/// A field's type in JSDoc, and in a schema.
fn types(field: &FieldDescriptor) -> (String, String) {
    let (doc, wire) = match field.kind() {
        Kind::Message(message) => {
            let name = flat_name(message.full_name(), message.package_name());
            return (name.clone(), format!("() => {name}"));
        }
        Kind::Enum(of) => return (flat_name(of.full_name(), of.package_name()), quote("int32")),
        Kind::Double => ("number", "double"),
        Kind::Float => ("number", "float"),
        Kind::Int32 => ("number", "int32"),
        Kind::Uint32 => ("number", "uint32"),
        Kind::Sint32 => ("number", "sint32"),
        Kind::Fixed32 => ("number", "fixed32"),
        Kind::Sfixed32 => ("number", "sfixed32"),
        Kind::Int64 => ("bigint", "int64"),
        Kind::Uint64 => ("bigint", "uint64"),
        Kind::Sint64 => ("bigint", "sint64"),
        Kind::Fixed64 => ("bigint", "fixed64"),
        Kind::Sfixed64 => ("bigint", "sfixed64"),
        Kind::Bool => ("boolean", "bool"),
        Kind::String => ("string", "string"),
        Kind::Bytes => ("Uint8Array", "bytes"),
    };
    (doc.to_owned(), quote(wire))
}

fn describe(message: &MessageDescriptor) -> Export {
    let name = flat_name(message.full_name(), message.package_name());
    let mut properties = String::new();
    let mut fields = String::new();
    for field in message.fields() {
        let (doc, wire) = types(&field);
        // Not `json_name`, which a file may set to any text.
        let key = camel_case(field.name());
        let (property, label) = if field.is_list() || field.is_map() {
            (format!("{{{doc}[]}} {key}"), ", \"repeated\"")
        } else if field.supports_presence() {
            (format!("{{{doc}}} [{key}]"), ", \"optional\"")
        } else {
            (format!("{{{doc}}} {key}"), "")
        };
        properties += &format!(" * @property {property}\n");
        fields += &format!("    [{}, {}, {wire}{label}],\n", field.number(), quote(&key));
    }
    let schema = format!("{{ fields: [number, string, string | (() => any), string?][], type?: {name} }}");
    Export {
        comment: format!(
            "\n/**\n * @typedef {{object}} {name}\n{properties} */\n/** @type {{{schema}}} */\n"
        ),
        value: format!("{{\n  fields: [\n{fields}  ],\n}}"),
        members: Vec::new(),
        name,
    }
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_').filter(|word| !word.is_empty());
    let first = words.next().unwrap_or(name).to_owned();
    words.fold(first, |all, word| all + &word[..1].to_ascii_uppercase() + &word[1..])
}
