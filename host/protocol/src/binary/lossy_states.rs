//! States over a link that loses, repeats and reorders.
//!
//! Each is a difference from the newest that the client is known to have, so it needs no other to arrive. One that goes
//! on the stream is sure to arrive, and is the baseline from then on.

use std::collections::VecDeque;

use super::ration::Ration;
use super::{BASELINES, Malformed, ServerDatagram, Snapshot, StateDecoder, StateEncoder, Version};
use crate::{Entity, State, bounds};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Datagram,
    Stream,
}

/// The server's end.
pub struct StateSender {
    baseline: StateEncoder,
    /// What each later frame leaves the client with, the newest last.
    in_flight: VecDeque<StateEncoder>,
    /// That of the newest frame, if there was one.
    number: Option<u16>,
    /// The next frame must not overtake what is on the stream, as the first must not the welcome.
    follows_the_stream: bool,
    ration: Ration,
}

impl Default for StateSender {
    fn default() -> Self {
        let baseline = StateEncoder::new(Version::V2);
        Self { baseline, in_flight: VecDeque::new(), number: None, follows_the_stream: true, ration: Ration::default() }
    }
}

impl StateSender {
    pub fn acknowledge(&mut self, received: u16) {
        let later = usize::from(self.number.unwrap_or(0).wrapping_sub(received));
        let settled = self.in_flight.len().saturating_sub(later);
        if let Some(newest) = self.in_flight.drain(..settled).next_back() {
            self.baseline = newest;
        }
    }

    /// No later state is decoded before all that is on the stream by now has arrived.
    pub fn follow_the_stream(&mut self) {
        self.follows_the_stream = true;
    }

    /// The arguments are those of [`StateEncoder::encode`], and the last `seq` that was taken.
    pub fn send(&mut self, state: &State, snapshot: &Snapshot, entities: &[&Entity], taken: u32) -> (Route, Vec<u8>) {
        // A client keeps no more baselines than this.
        let may_be_lost = !std::mem::take(&mut self.follows_the_stream) && self.in_flight.len() < BASELINES - 1;
        let number = self.number.map_or(0, |number| number.wrapping_add(1));
        self.number = Some(number);
        let mut baseline = std::mem::take(&mut self.baseline);
        baseline.pass_over(self.in_flight.len() as u8);
        let wrap = |frame: &[u8]| ServerDatagram { taken, state: Some((number, frame)) }.encode();

        let (mut after, frame) = baseline.encoded(state, snapshot, entities);
        let mut datagram = wrap(&frame);
        if datagram.len() > bounds::DATAGRAM_BYTES && may_be_lost {
            let newest = self.in_flight.back().unwrap_or(&baseline);
            let share = self.ration.share_out([&baseline, newest], self.in_flight.len(), state, snapshot, entities);
            if let Some((share_after, frame)) = share {
                (after, datagram) = (share_after, wrap(&frame));
            }
        }
        if datagram.len() <= bounds::DATAGRAM_BYTES && may_be_lost {
            self.baseline = baseline;
            self.in_flight.push_back(after);
            (Route::Datagram, datagram)
        } else {
            self.baseline = after;
            self.in_flight.clear();
            (Route::Stream, datagram)
        }
    }
}

/// The client's end.
#[derive(Default)]
pub struct StateReceiver {
    decoder: StateDecoder,
    received: Option<u16>,
}

impl StateReceiver {
    /// What to acknowledge.
    pub fn received(&self) -> Option<u16> {
        self.received
    }

    /// The decoder for a frame that is newer than the last one, and whose baseline has come.
    pub fn admit(&mut self, number: u16, frame: &[u8]) -> Result<Option<&mut StateDecoder>, Malformed> {
        let missed = self.received.map_or(0, |received| number.wrapping_sub(received).wrapping_sub(1));
        let is_newer = missed.cast_signed() >= 0;
        if !is_newer || !self.decoder.has_baseline_of(frame, missed)? {
            return Ok(None);
        }
        self.received = Some(number);
        Ok(Some(&mut self.decoder))
    }
}
