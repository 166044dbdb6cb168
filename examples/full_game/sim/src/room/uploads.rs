//! Puts together the files that members send in parts.

use wwm_netproto::ClientId;

use super::Room;
use super::pages::{PageJob, PageSource};
use crate::{TICK_RATE, UploadPart};

/// The largest screenshot that a member may offer.
pub const MAX_SCREENSHOT_BYTES: usize = 8 << 20;
/// The commands of ten minutes by a phone.
const MAX_RUN_BYTES: usize = 1 << 20;
/// An upload that stalls for this long is dropped, so that it does not keep others from offering a page.
const STALL_TICKS: u32 = 30 * TICK_RATE;

#[derive(Debug)]
pub(super) struct Upload {
    run_on: Option<u64>,
    total: usize,
    bytes: Vec<u8>,
    /// On the room's clock.
    last_part: u32,
}

impl Room {
    pub(super) fn receive_part(&mut self, client: ClientId, part: UploadPart) {
        let Some(index) = self.guests.iter().position(|guest| guest.client == client) else { return };
        if part.offset == 0 {
            self.guests[index].upload = None;
            self.drop_stalled_uploads();
            self.guests[index].upload = self.begin_upload(index, &part);
        }
        let slot = &mut self.guests[index].upload;
        let fits = |upload: &Upload| {
            part.offset as usize == upload.bytes.len()
                && part.bytes.len() <= upload.total - upload.bytes.len()
        };
        let Some(mut upload) = slot.take().filter(fits) else { return };
        upload.bytes.extend(part.bytes);
        upload.last_part = self.clock;
        match upload.run_on {
            _ if upload.bytes.len() < upload.total => *slot = Some(upload),
            Some(stage) => self.submit_claim(index, stage, upload.bytes),
            None => self.page = PageJob::Wanted(PageSource::Screenshot(upload.bytes)),
        }
    }

    fn begin_upload(
        &mut self,
        guest: usize,
        &UploadPart { run_on, total, .. }: &UploadPart,
    ) -> Option<Upload> {
        let total = total as usize;
        self.change_age.get_or_insert(0);
        match run_on {
            Some(_) if total > MAX_RUN_BYTES => {
                self.guests[guest].tell_place(Err(format!("it is over {} MB", MAX_RUN_BYTES >> 20)));
                return None;
            }
            Some(_) => {}
            None if !self.options.allows_screenshots || self.page.is_busy() => return None,
            None if total > MAX_SCREENSHOT_BYTES => {
                self.page =
                    PageJob::Failed(format!("a screenshot may have {} MB", MAX_SCREENSHOT_BYTES >> 20));
                return None;
            }
            None => self.page = PageJob::Arriving,
        }
        Some(Upload { run_on, total, bytes: Vec::new(), last_part: self.clock })
    }

    pub(super) fn drop_stalled_uploads(&mut self) {
        for guest in &mut self.guests {
            guest.upload.take_if(|upload| self.clock.wrapping_sub(upload.last_part) > STALL_TICKS);
        }
        let mut uploads = self.guests.iter().filter_map(|guest| guest.upload.as_ref());
        if self.page == PageJob::Arriving && uploads.all(|upload| upload.run_on.is_some()) {
            self.page = PageJob::Failed("the screenshot did not arrive whole".into());
            self.change_age.get_or_insert(0);
        }
    }
}
