//! Whoever opened the run, as far as it takes results and journals.

use std::collections::BTreeMap;

use bytes::Bytes;
use runhost_hosting::{Answer, RequestBody};
use runhost_protocol::Millis;

#[derive(Default)]
pub struct Platform {
    pub down_until: Millis,
    /// By room: every result that it was sent, whether or not it could take it.
    pub results_sent: BTreeMap<String, Vec<Bytes>>,
    pub taken_at: BTreeMap<String, Millis>,
    pub journals: BTreeMap<String, Bytes>,
}

impl Platform {
    /// A request's token is its room's id.
    pub fn answer(&mut self, room: &str, body: &RequestBody, now: Millis) -> Answer {
        if let RequestBody::Result { json, .. } = body {
            self.results_sent.entry(room.to_owned()).or_default().push(json.clone());
        }
        match body {
            _ if now < self.down_until => return Answer::Status(503),
            RequestBody::Result { .. } => _ = self.taken_at.entry(room.to_owned()).or_insert(now),
            RequestBody::Journal(bytes) => _ = self.journals.entry(room.to_owned()).or_insert(bytes.clone()),
        }
        Answer::Status(204)
    }
}
