//! Bits, most significant first, and Exp-Golomb numbers: 0 takes one bit, ±1 three.

use std::sync::Arc;

use super::Malformed;

pub struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    pending: u64,
    pending_bits: u32,
}

fn zigzag(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)) as u32
}

pub fn signed_bits(values: [i32; 6]) -> u32 {
    values.into_iter().map(|value| 2 * (u64::from(zigzag(value)) + 1).ilog2() + 1).sum()
}

impl<'a> Writer<'a> {
    pub fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes, pending: 0, pending_bits: 0 }
    }

    /// `count` is at most 33.
    #[inline]
    fn bits(&mut self, value: u64, count: u32) {
        self.pending = self.pending << count | value;
        self.pending_bits += count;
        if self.pending_bits >= 32 {
            self.spill();
        }
    }

    fn spill(&mut self) {
        while self.pending_bits >= 32 {
            self.pending_bits -= 32;
            self.bytes.extend_from_slice(&((self.pending >> self.pending_bits) as u32).to_be_bytes());
        }
    }

    pub fn bytes_so_far(&self) -> usize {
        self.bytes.len() + self.pending_bits as usize / 8
    }

    /// Writes `value` and returns it, so that what it announces can follow in an `if`.
    pub fn flag(&mut self, value: bool) -> bool {
        self.bits(value.into(), 1);
        value
    }

    #[inline]
    pub fn unsigned(&mut self, value: u32) {
        let coded = u64::from(value) + 1;
        let zeros = coded.ilog2();
        if zeros <= 16 {
            self.bits(coded, 2 * zeros + 1);
        } else {
            self.bits(0, zeros);
            self.bits(coded, zeros + 1);
        }
    }

    pub fn signed(&mut self, value: i32) {
        self.unsigned(zigzag(value));
    }

    pub fn all_signed(&mut self, values: impl IntoIterator<Item = i32>) {
        values.into_iter().for_each(|value| self.signed(value));
    }

    /// The same bits as `all_signed`. Small numbers, as most of a state's are, go in one piece.
    pub fn few_signed<const N: usize>(&mut self, values: [i32; N]) {
        let codes = values.map(|value| u64::from(zigzag(value)) + 1);
        let lengths = codes.map(|code| 2 * code.ilog2() + 1);
        let count = lengths.iter().sum();
        if count <= 32 {
            self.bits(codes.into_iter().zip(lengths).fold(0, |bits, (code, length)| bits << length | code), count);
        } else {
            self.all_signed(values);
        }
    }

    pub fn float(&mut self, value: f32) {
        self.bits(value.to_bits().into(), 32);
    }

    pub fn optional(&mut self, value: Option<u32>) {
        self.unsigned(value.map_or(0, |value| value.saturating_add(1)));
    }

    pub fn text(&mut self, text: &str) {
        self.unsigned(text.len() as u32);
        text.bytes().for_each(|byte| self.bits(byte.into(), 8));
    }

    pub fn optional_text(&mut self, text: Option<&str>) {
        self.flag(text.is_some());
        text.into_iter().for_each(|text| self.text(text));
    }

    pub fn finish(self) {
        let last = (self.pending << (32 - self.pending_bits)) as u32;
        self.bytes.extend_from_slice(&last.to_be_bytes()[..self.pending_bits.div_ceil(8) as usize]);
    }
}

pub struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub fn flag(&mut self) -> Result<bool, Malformed> {
        let byte = self.bytes.get(self.position / 8).ok_or(Malformed)?;
        let bit = byte >> (7 - self.position % 8) & 1;
        self.position += 1;
        Ok(bit == 1)
    }

    fn bits(&mut self, count: u32) -> Result<u64, Malformed> {
        (0..count).try_fold(0, |value, _| Ok(value << 1 | u64::from(self.flag()?)))
    }

    pub fn unsigned(&mut self) -> Result<u32, Malformed> {
        let mut zeros = 0;
        while !self.flag()? {
            zeros += 1;
            if zeros > 32 {
                return Err(Malformed);
            }
        }
        ((1 << zeros | self.bits(zeros)?) - 1).try_into().map_err(|_| Malformed)
    }

    pub fn signed(&mut self) -> Result<i32, Malformed> {
        let coded = self.unsigned()?;
        Ok((coded >> 1) as i32 ^ -((coded & 1) as i32))
    }

    pub fn all_signed<const N: usize>(&mut self) -> Result<[i32; N], Malformed> {
        let mut values = [0; N];
        for value in &mut values {
            *value = self.signed()?;
        }
        Ok(values)
    }

    pub fn float(&mut self) -> Result<f32, Malformed> {
        Ok(f32::from_bits(self.bits(32)? as u32))
    }

    pub fn optional(&mut self) -> Result<Option<u32>, Malformed> {
        Ok(self.unsigned()?.checked_sub(1))
    }

    pub fn text(&mut self) -> Result<Arc<str>, Malformed> {
        let bytes = self.list(|reader| Ok(reader.bits(8)? as u8))?;
        String::from_utf8(bytes).map(Arc::from).map_err(|_| Malformed)
    }

    pub fn optional_text(&mut self) -> Result<Option<Arc<str>>, Malformed> {
        self.flag()?.then(|| self.text()).transpose()
    }

    /// A count and that many items. Every item takes at least a bit, so a false count soon runs out of frame.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T, Malformed>) -> Result<Vec<T>, Malformed> {
        (0..self.unsigned()?).map(|_| item(self)).collect()
    }
}
