use std::path::{Path, PathBuf};

use crate::StageFault;

/// Why a page or a stage could not be read, built or written. Messages include their cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something is wrong with a file.
    #[error("{}: {cause}", crate::text::printable(&path.to_string_lossy()))]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// The system refused to read or write.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The bytes are not a picture of a known kind.
    #[error("this is not a picture of a known kind, such as PNG or JPEG")]
    NotAPicture,
    /// A picture is damaged or cut short.
    #[error("the picture is damaged or incomplete ({0}); save or download it again")]
    DamagedPicture(String),
    /// A picture has no pixels, or more than the limits allow.
    #[error("a picture of {width} × {height} pixels {problem}")]
    PictureSize {
        /// Its width in pixels.
        width: u32,
        /// Its height in pixels.
        height: u32,
        /// The limit that it breaks.
        problem: String,
    },
    /// A file is longer than any of its kind should be.
    #[error("the file is larger than the limit of {} MB", limit >> 20)]
    TooLarge {
        /// The limit in bytes.
        limit: u64,
    },
    /// JSON is malformed, or is not what was expected.
    #[error("this is not a valid {expected}: {}", crate::text::printable(problem))]
    Json {
        /// The kind of file.
        expected: &'static str,
        /// What is wrong, and where.
        problem: String,
    },
    /// A file comes from a later version of this library.
    #[error(
        "the file has format {found}, but this version reads only format {supported}; update the program"
    )]
    NewerFormat {
        /// The file's format.
        found: u64,
        /// The newest format that can be read.
        supported: u32,
    },
    /// A folder holds neither a page nor stages.
    #[error("the folder holds no page.png, stage-1.json or index.html; name a file in it")]
    EmptyFolder,
    /// A folder holds more than any page makes.
    #[error("the folder holds more than 100 stages, or 150 million pixels of textures; split it")]
    TooManyStages,
    /// A file is of no kind that can be played.
    #[error("this is not a picture (such as PNG, JPEG or PDF), a saved page (HTML, MHTML) or a stage file")]
    UnknownFile,
    /// Text is not an `http` or `https` address.
    #[error("\"{0}\" is not a web address such as example.org, nor the name of a file that can be opened")]
    NotAnAddress(String),
    /// A page shows nothing that could become an island.
    #[error("the page is blank, or only lines and patterns: islands are made from text and pictures")]
    BlankPage,
    /// A stage was asked for that the page does not have.
    #[error("there is no stage {}: the page has {count}", index + 1)]
    NoSuchStage {
        /// The stage asked for, from 0.
        index: usize,
        /// How many the page has.
        count: usize,
    },
    /// A stage cannot be played.
    #[error("the stage cannot be played: {0}")]
    Unplayable(StageFault),
    /// A file is of a known kind that cannot be played.
    #[error("this is {kind}, which cannot be played; {cure}")]
    Unsupported {
        /// The kind of file, such as "a HEIC picture".
        kind: &'static str,
        /// What to do instead.
        cure: &'static str,
    },
    /// A PDF is longer than the highest page.
    #[error("the PDF has {found} pages, and only {limit} fit the limit; print a part of it to another PDF")]
    TooManyPages {
        /// How many pages it has.
        found: usize,
        /// How many of them fit within [`Page::MAX_HEIGHT`](crate::Page::MAX_HEIGHT).
        limit: usize,
    },
    /// A folder's stages are not numbered from 1 without a gap.
    #[error("stage-{number}.json is missing; restore it, build the page again, or name one stage file")]
    MissingStage {
        /// The first number that has no file.
        number: usize,
    },
    /// One of the [`BuildOptions`](crate::BuildOptions) is outside its range.
    #[error("the option {name} is {value}, but must be from {least} to {most}")]
    BadOption {
        /// The name of the field.
        name: &'static str,
        /// The value that it was given.
        value: f32,
        /// The least that it may be.
        least: f32,
        /// The most that it may be.
        most: f32,
    },
    /// A mask, polygons or a part of a page have no land with room for a start and a goal.
    #[error("there is no land with room for the ball to roll; make `ball_radius` smaller")]
    NoLand,
}

impl From<StageFault> for Error {
    fn from(fault: StageFault) -> Self {
        Self::Unplayable(fault)
    }
}

impl Error {
    /// The error without the name of the file that it happened in.
    pub fn root_cause(&self) -> &Error {
        match self {
            Self::File { cause, .. } => cause.root_cause(),
            other => other,
        }
    }
}

/// Names the file that an error belongs to.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T, Error>;
}

impl<T, E: Into<Error>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error::File { path: path.into(), cause: Box::new(cause.into()) })
    }
}
