//! Notices a bot that has somewhere to go and gets no nearer.

use std::collections::BTreeMap;

use runhost_bots::Crew;
use runhost_protocol::socket::Marker;
use runhost_protocol::{Millis, SeatIndex, Verb};
use runhost_room::{Frame, Room};
use serde::Serialize;

/// Longer than a fight, or a wait for a ferry.
const PATIENCE: Millis = Millis::from_secs(20);
const SAME_PLACE_M: f32 = 2.0;
/// Beyond a marker's radius. A bot waits about this near to a thing that it uses.
const ARRIVED_M: f32 = 3.0;
const MOST_NOTED: usize = 32;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stuck {
    pub map: String,
    pub position: [f32; 3],
    /// The label of the marker that it was sent to.
    pub marker: String,
    pub from_s: f64,
    pub for_s: f64,
}

#[derive(Default)]
pub(super) struct Lookout {
    /// Where each bot that has a way to go has stood, since when, and its index in `found`.
    stands: BTreeMap<SeatIndex, ([f32; 3], Millis, Option<usize>)>,
    pub found: Vec<Stuck>,
    /// The label of the first seat's first marker, when it last had one.
    pub last_goal: Option<String>,
}

pub fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f32>().sqrt()
}

impl Lookout {
    pub fn look(&mut self, room: &Room, crew: &Crew, frame: &Frame) {
        let goal = room.rules().seats().first().and_then(|_| room.hud(SeatIndex(0)).markers.first());
        self.last_goal = goal.map(|goal| goal.label.clone()).or(self.last_goal.take());
        let mut before = std::mem::take(&mut self.stands);
        let place_of = |marker: &Marker| {
            frame
                .entities
                .iter()
                .find(|entity| Some(entity.id) == marker.entity)
                .map_or(marker.position, |it| it.position)
        };
        for (seat, position) in frame.entities.iter().filter_map(|pawn| Some((pawn.traits.seat?, pawn.position))) {
            let markers = &room.hud(seat).markers;
            let is_there = |marker: &Marker| {
                marker.verb == Verb::Attack || distance(place_of(marker), position) <= marker.radius + ARRIVED_M
            };
            let is_on_its_way = crew.plays(room, seat) && room.can_move(seat) && !markers.iter().any(is_there);
            let Some(goal) = markers.first().filter(|_| is_on_its_way) else { continue };
            let stand = before.remove(&seat).filter(|(place, ..)| distance(*place, position) <= SAME_PLACE_M);
            let (position, since, mut index) = stand.unwrap_or((position, room.now(), None));
            let stood = room.now().since(since);
            if stood >= PATIENCE && index.is_none() && self.found.len() < MOST_NOTED {
                index = Some(self.found.len());
                let (map, marker) = (room.map().to_owned(), goal.label.clone());
                self.found.push(Stuck { map, position, marker, from_s: since.as_secs_f64(), for_s: 0.0 });
            }
            index.into_iter().for_each(|index| self.found[index].for_s = stood.as_secs_f64());
            self.stands.insert(seat, (position, since, index));
        }
    }
}
