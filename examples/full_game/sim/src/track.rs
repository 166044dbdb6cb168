use std::sync::Arc;

use crate::{Course, Error, Parcel};

/// A stage that a host offers. All rooms share it.
#[derive(Debug)]
pub struct Track {
    pub(crate) course: Arc<Course>,
    pub(crate) parcel: Parcel,
}

impl Track {
    /// The largest texture that fits a snapshot.
    pub const MAX_TEXTURE_BYTES: usize = wwm_netproto::MAX_SERVER_MESSAGE * 3 / 4;

    /// `texture` is a PNG file of at most [`Self::MAX_TEXTURE_BYTES`].
    pub fn new(course: Arc<Course>, texture: Vec<u8>) -> Result<Self, Error> {
        if texture.len() > Self::MAX_TEXTURE_BYTES {
            return Err(Error::TextureTooLarge);
        }
        Ok(Self { parcel: Parcel { stage: course.stage().to_json().into_bytes(), texture }, course })
    }

    /// Its two files.
    pub fn parcel(&self) -> &Parcel {
        &self.parcel
    }
}

impl PartialEq for Track {
    fn eq(&self, other: &Self) -> bool {
        self.parcel == other.parcel
    }
}
