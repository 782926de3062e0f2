//! Whoever opened the run, as far as it takes results and journals; and in a fleet, the API's database.

use std::collections::BTreeMap;

use bytes::Bytes;
use runhost_custody::{Custody, Kin, Stage};
use runhost_hosting::{Answer, RequestBody};
use runhost_protocol::api::RunStatus;
use runhost_protocol::moving::{NewHome, Piece, Receipt};
use runhost_protocol::{Millis, RELEASE};

#[derive(Default)]
pub struct Platform {
    pub down_until: Millis,
    /// By room: every result that it was sent, whether or not it could take it.
    pub results_sent: BTreeMap<String, Vec<Bytes>>,
    pub taken_at: BTreeMap<String, Millis>,
    pub journals: BTreeMap<String, Bytes>,
    /// Only in a fleet, once the run is open.
    pub run: Option<KeptRun>,
}

pub struct KeptRun {
    pub custody: Custody,
    /// The number of its owner's host.
    pub host: usize,
    pub journal: Vec<u8>,
    pub snapshot: Option<Bytes>,
}

impl KeptRun {
    pub fn home(&self) -> NewHome {
        NewHome { room: self.custody.room.clone(), url: self.host.to_string(), webtransport: None }
    }

    fn stow(&mut self, piece: &Piece, now: i64) -> Receipt {
        if let Some(shipped) = self.custody.shipped.as_mut().filter(|shipped| shipped.room == piece.room) {
            if shipped.take(piece, RELEASE, now) {
                self.journal.truncate(piece.start().size as usize);
                self.journal.extend_from_slice(&piece.bytes);
            }
            return Receipt::Stored(shipped.mark);
        }
        match self.custody.kin(&piece.room, now) {
            Kin::Forebear => Receipt::Moved(self.home()),
            Kin::Owner => Receipt::Unwanted,
            Kin::Heir | Kin::Pretender => Receipt::Early,
        }
    }
}

impl Platform {
    /// A request's token is its room's id.
    pub fn answer(&mut self, room: &str, body: &RequestBody, now: Millis) -> Answer {
        if let RequestBody::Result { json, .. } = body {
            self.results_sent.entry(room.to_owned()).or_default().push(json.clone());
        }
        match (body, self.run.as_mut().map(|run| &mut run.custody)) {
            _ if now < self.down_until => return Answer::Status(503),
            (_, Some(custody)) if custody.room != room => {
                return Answer::Status(if custody.has_superseded(room) { 410 } else { 409 });
            }
            (RequestBody::Result { .. }, custody) => {
                custody.into_iter().for_each(|it| (it.stage, it.shipped) = (Stage::Placed(RunStatus::Ended), None));
                self.taken_at.entry(room.to_owned()).or_insert(now);
            }
            (RequestBody::Journal(bytes), _) => _ = self.journals.entry(room.to_owned()).or_insert(bytes.clone()),
        }
        Answer::Status(204)
    }

    /// `None` while it is down.
    pub fn stow(&mut self, pieces: &[Piece], now: Millis) -> Option<Vec<Receipt>> {
        let stow = |piece| self.run.as_mut().map_or(Receipt::Early, |run| run.stow(piece, now.0 as i64));
        (now >= self.down_until).then(|| pieces.iter().map(stow).collect())
    }

    /// The run, for a room that is this to it.
    pub fn run_for(&mut self, room: &str, kin: Kin, now: Millis) -> Option<&mut KeptRun> {
        self.run.as_mut().filter(|run| now >= self.down_until && run.custody.kin(room, now.0 as i64) == kin)
    }
}
