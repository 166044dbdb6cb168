//! What hosts tell each other about tunnelled connections: one NATS message for all notes of a tick.
//!
//! ```text
//! a batch   8 bytes sender, 8 bytes its number among those to this receiver, then notes
//! a note    1 byte kind, 8 bytes connection, 4 bytes length, the bytes
//! ```
//!
//! Numbers are little-endian. A connection always has the number that the guest's own host gave it.

pub(super) type HostId = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// With the path that the guest asked for.
    Open,
    Message,
    Datagram,
    Close,
    // These go back, from the room's host to the guest's.
    Reply,
    ReplyDatagram,
    Dismiss,
}

const KINDS: [Kind; 7] =
    [Kind::Open, Kind::Message, Kind::Datagram, Kind::Close, Kind::Reply, Kind::ReplyDatagram, Kind::Dismiss];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Note {
    pub kind: Kind,
    pub connection: u64,
    pub bytes: Vec<u8>,
}

impl Note {
    pub(super) fn write(&self, batch: &mut Vec<u8>) {
        batch.push(self.kind as u8);
        batch.extend(self.connection.to_le_bytes());
        batch.extend((self.bytes.len() as u32).to_le_bytes());
        batch.extend(&self.bytes);
    }
}

pub(super) fn begin_batch(sender: HostId, number: u64) -> Vec<u8> {
    [sender, number].map(u64::to_le_bytes).concat()
}

/// The sender, the batch's number, and its notes.
pub(super) fn read_batch(mut batch: &[u8]) -> Option<(HostId, u64, Vec<Note>)> {
    let sender = u64::from_le_bytes(take(&mut batch)?);
    let number = u64::from_le_bytes(take(&mut batch)?);
    let mut notes = Vec::new();
    while let Some([kind]) = take(&mut batch) {
        let connection = u64::from_le_bytes(take(&mut batch)?);
        let length = u32::from_le_bytes(take(&mut batch)?) as usize;
        notes.push(Note {
            kind: *KINDS.get(usize::from(kind))?,
            connection,
            bytes: batch.split_off(..length)?.into(),
        });
    }
    Some((sender, number, notes))
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_is_read_back_and_one_that_is_cut_within_a_note_is_refused() {
        let notes = KINDS.map(|kind| Note { kind, connection: u64::MAX, bytes: vec![1; kind as usize] });
        let mut batch = begin_batch(7, 9);
        notes.iter().for_each(|note| note.write(&mut batch));
        assert_eq!(read_batch(&batch), Some((7, 9, notes.into())));
        assert_eq!(read_batch(&batch[..batch.len() - 1]), None);
    }
}
