//! Bit streams, least significant bit first.

use crate::DecodeError;

pub(super) struct BitWriter<'a> {
    out: &'a mut Vec<u8>,
    pending: u64,
    count: u32,
}

impl<'a> BitWriter<'a> {
    pub(super) fn new(out: &'a mut Vec<u8>) -> Self {
        Self { out, pending: 0, count: 0 }
    }

    /// `value` must fit in `width` bits, at most 32.
    pub(super) fn bits(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.count;
        self.count += width;
        while self.count >= 8 {
            self.out.push(self.pending as u8);
            self.pending >>= 8;
            self.count -= 8;
        }
    }

    pub(super) fn flag(&mut self, set: bool) -> bool {
        self.bits(set.into(), 1);
        set
    }

    /// Five bits of width, then each number zigzagged in that width. Width 31 stands for 32.
    pub(super) fn group<const N: usize>(&mut self, numbers: [i32; N]) {
        let zigzags = numbers.map(|number| ((number << 1) ^ (number >> 31)) as u32);
        let code = (32 - zigzags.iter().fold(0, |all, zigzag| all | zigzag).leading_zeros()).min(31);
        self.bits(code, 5);
        for zigzag in zigzags {
            self.bits(zigzag, width(code));
        }
    }

    pub(super) fn finish(self) {
        if self.count > 0 {
            self.out.push(self.pending as u8);
        }
    }
}

fn width(code: u32) -> u32 {
    if code == 31 { 32 } else { code }
}

pub(super) struct BitReader<'a> {
    bytes: std::slice::Iter<'a, u8>,
    pending: u64,
    count: u32,
}

impl<'a> BitReader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: bytes.iter(), pending: 0, count: 0 }
    }

    pub(super) fn bits(&mut self, width: u32) -> Result<u32, DecodeError> {
        while self.count < width {
            let byte =
                self.bytes.next().ok_or_else(|| DecodeError::malformed("the motion frame ends early"))?;
            self.pending |= u64::from(*byte) << self.count;
            self.count += 8;
        }
        let value = (self.pending & ((1 << width) - 1)) as u32;
        self.pending >>= width;
        self.count -= width;
        Ok(value)
    }

    pub(super) fn flag(&mut self) -> Result<bool, DecodeError> {
        Ok(self.bits(1)? == 1)
    }

    pub(super) fn group<const N: usize>(&mut self) -> Result<[i32; N], DecodeError> {
        let width = width(self.bits(5)?);
        let mut numbers = [0; N];
        for number in &mut numbers {
            let zigzag = self.bits(width)?;
            *number = (zigzag >> 1) as i32 ^ -((zigzag & 1) as i32);
        }
        Ok(numbers)
    }

    pub(super) fn finish(self) -> Result<(), DecodeError> {
        if self.bytes.len() > 0 || self.pending != 0 {
            return Err(DecodeError::malformed("bits are left after the motion frame"));
        }
        Ok(())
    }
}
