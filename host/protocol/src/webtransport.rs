//! What a WebTransport session has that a WebSocket lacks: a certificate to trust, requests, and records on streams.
//! Its datagrams are in [`binary`](crate::binary).

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// How a server takes WebTransport. It is in its health, and from there in every join token.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WebTransportOffer)]
pub struct Offer {
    /// The SHA-256 hashes of its certificate and of the next, in base64.
    pub certificates: Vec<String>,
    /// `HOST:PORT`, if those aren't the join URL's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
}

/// The first record of a stream.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Request {
    Get {
        path: String,
    },
    Join {
        #[serde(default)]
        loads: bool,
        #[serde(default)]
        follows: bool,
    },
}

/// The server's last record, in place of a WebSocket's close frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename = "close")]
pub struct Close {
    pub code: u16,
    pub reason: String,
}

const LENGTH_BYTES: usize = 4;

pub fn write_record(record: &[u8], stream: &mut Vec<u8>) {
    stream.extend((record.len() as u32).to_le_bytes());
    stream.extend(record);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a record of {bytes} bytes is over the limit of {most}")]
pub struct RecordTooLarge {
    bytes: usize,
    most: usize,
}

/// Cuts a stream into records, however its bytes arrive.
pub struct RecordReader {
    most_bytes: usize,
    buffer: Vec<u8>,
    /// Where the next record starts in `buffer`.
    start: usize,
}

impl RecordReader {
    pub fn new(most_bytes: usize) -> Self {
        Self { most_bytes, buffer: Vec::new(), start: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.drain(..std::mem::take(&mut self.start));
        self.buffer.extend(bytes);
    }

    /// One that is too large is refused as soon as its length has come.
    pub fn pop(&mut self) -> Result<Option<Vec<u8>>, RecordTooLarge> {
        let Some((length, rest)) = self.buffer[self.start..].split_first_chunk() else { return Ok(None) };
        let bytes = u32::from_le_bytes(*length) as usize;
        if bytes > self.most_bytes {
            return Err(RecordTooLarge { bytes, most: self.most_bytes });
        }
        Ok(rest.get(..bytes).map(<[u8]>::to_vec).inspect(|_| self.start += LENGTH_BYTES + bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_are_the_same_wherever_the_stream_is_cut() {
        let (records, mut stream) = ([&b"one"[..], b"", b"a longer one"], Vec::new());
        records.iter().for_each(|record| write_record(record, &mut stream));
        for size in 1..=stream.len() {
            let (mut reader, mut read) = (RecordReader::new(12), Vec::new());
            for piece in stream.chunks(size) {
                reader.push(piece);
                read.extend(std::iter::from_fn(|| reader.pop().unwrap()));
            }
            assert_eq!(read, records);
        }
        let mut reader = RecordReader::new(12);
        reader.push(&13u32.to_le_bytes());
        assert_eq!(reader.pop().unwrap_err().to_string(), "a record of 13 bytes is over the limit of 12");
    }
}
