//! What a relay serves besides its rooms.

use std::collections::HashMap;
use std::fmt;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;

use crate::js;
use crate::websocket::Acceptor;

/// The most that [`Site::with_folder`] reads of one file.
const MAX_FILE: u64 = 64 << 20;

/// One response. A browser that already has the same bytes is told so, and does not fetch them again.
#[derive(Clone, Debug)]
pub struct Resource {
    pub(super) content_type: &'static str,
    pub(super) content_encoding: Option<&'static str>,
    pub(super) body: Bytes,
    hash: u64,
}

impl Resource {
    /// `body`, with the media type of `name`'s extension. It may be static, a `String`, a `Vec` or an `Arc<[u8]>`.
    pub fn new(name: &str, body: impl AsRef<[u8]> + Send + 'static) -> Self {
        let content_type = match name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "html" | "htm" => "text/html; charset=utf-8",
            "js" | "mjs" => "text/javascript; charset=utf-8",
            "css" => "text/css; charset=utf-8",
            "txt" => "text/plain; charset=utf-8",
            "json" | "webmanifest" => "application/json",
            "wasm" => "application/wasm",
            "svg" => "image/svg+xml",
            "png" => "image/png",
            "jpg" | "jpeg" => "image/jpeg",
            "webp" => "image/webp",
            "woff2" => "font/woff2",
            _ => "application/octet-stream",
        };
        let mut hasher = DefaultHasher::new();
        hasher.write(body.as_ref());
        Self { content_type, content_encoding: None, body: Bytes::from_owner(body), hash: hasher.finish() }
    }

    /// Says that the body is already compressed, by `gzip` or `br`.
    #[must_use]
    pub fn with_encoding(self, encoding: &'static str) -> Self {
        Self { content_encoding: Some(encoding), ..self }
    }

    pub(super) fn entity_tag(&self) -> String {
        format!("\"{:016x}\"", self.hash)
    }
}

pub(super) type Handler = Arc<dyn Fn(&str) -> Option<Resource> + Send + Sync>;

/// Pages, files and game sockets. A path that ends in `/` means its `index.html`.
#[derive(Clone)]
#[must_use]
pub struct Site {
    pub(super) files: HashMap<String, Resource>,
    pub(super) handlers: Vec<Handler>,
    pub(super) sockets: Vec<(String, Acceptor)>,
}

impl Site {
    /// Only the library's [browser modules](crate::js), under `/wwm/`.
    pub fn new() -> Self {
        let empty = Self { files: HashMap::new(), handlers: Vec::new(), sockets: Vec::new() };
        js::MODULES
            .iter()
            .fold(empty, |site, (name, source)| site.with_file(&format!("/wwm/{name}"), *source))
    }

    /// A ready-made page with tilt, a touch stick and two buttons. [The crate's first page](crate) lists its messages.
    pub fn controller() -> Self {
        Self::new()
            .with_file("/index.html", include_str!("../../controller/index.html"))
            .with_file("/controller.css", include_str!("../../controller/controller.css"))
            .with_file("/controller.js", include_str!("../../controller/controller.js"))
    }

    /// Adds or replaces a file. `path` begins with `/`.
    pub fn with_file(mut self, path: &str, body: impl AsRef<[u8]> + Send + 'static) -> Self {
        self.files.insert(path.to_owned(), Resource::new(path, body));
        self
    }

    /// Asks `handler` for paths that are not files. It gets them percent-decoded, and may block.
    pub fn with_handler(
        mut self,
        handler: impl Fn(&str) -> Option<Resource> + Send + Sync + 'static,
    ) -> Self {
        self.handlers.push(Arc::new(handler));
        self
    }

    /// Serves a folder's files of up to 64 MiB, except hidden ones and links that lead out of it.
    pub fn with_folder(self, folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        self.with_handler(move |path| read_within(&folder, path))
    }

    /// Hands WebSockets at `path`, or below it, to a [`Hub`](crate::websocket::Hub), and likewise the connections of
    /// [`js::LINK`]'s fallback.
    pub fn with_socket(mut self, path: &str, acceptor: Acceptor) -> Self {
        self.sockets.push((path.trim_end_matches('/').to_owned(), acceptor));
        self
    }
}

fn read_within(folder: &Path, path: &str) -> Option<Resource> {
    let relative = Path::new(path.trim_start_matches('/'));
    let is_plain =
        |part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
    if !relative.components().all(is_plain) {
        return None;
    }
    let root = folder.canonicalize().ok()?;
    let file = root.join(relative).canonicalize().ok().filter(|file| file.starts_with(&root))?;
    file.metadata().ok().filter(|about| about.is_file() && about.len() <= MAX_FILE)?;
    Some(Resource::new(path, std::fs::read(file).ok()?))
}

impl Default for Site {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Site").field("files", &self.files.keys()).finish_non_exhaustive()
    }
}
