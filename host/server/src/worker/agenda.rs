//! Which of a lane's rooms is next.
//!
//! Rooms go in the order in which they fall due, but one with patience lets the others go first. Once that has run out
//! such rooms go ahead one at a time. So a crowd of expensive rooms makes itself late and not its neighbours, and none
//! of them waits for ever.

use std::collections::{BTreeMap, VecDeque};

use runhost_protocol::{Digest, Millis};

/// When one room has held the lane up, the others that play its artifact are likely to.
const SUSPECT_FOR: Millis = Millis::from_secs(10);
/// Less than a room can catch up on.
const SUSPECT_PATIENCE: Millis = Millis(200);
/// After a room got stuck, no suspect has a turn for this long for each room that is stuck. The system gives every
/// thread some time, however low its priority, so stuck ones must not pile up.
const RESPITE: Millis = Millis(15);

/// Rooms are known by their keys.
#[derive(Default)]
pub(super) struct Agenda {
    rooms: BTreeMap<(Millis, usize), (Millis, Digest)>,
    /// Artifacts, and until when.
    suspects: BTreeMap<Digest, Millis>,
    respite_until: Millis,
    /// The rooms that were due at `called_at`, each with its patience and when it was due.
    line: VecDeque<(usize, Millis, Millis)>,
    called_at: Millis,
    line_has_moved: bool,
    /// Then none goes ahead in the next line.
    patient_went_last: bool,
}

impl Agenda {
    pub fn insert(&mut self, key: usize, due: Millis, patience: Millis, artifact: Digest) {
        self.rooms.insert((due, key), (patience, artifact));
    }

    pub fn remove(&mut self, key: usize, due: Millis) {
        self.rooms.remove(&(due, key));
    }

    pub fn first_due(&self) -> Option<Millis> {
        let mut put_off = None;
        for (&(due, _), (_, artifact)) in &self.rooms {
            if due >= self.respite_until || !self.suspects.contains_key(artifact) {
                return Some(put_off.unwrap_or(due).min(due));
            }
            put_off = Some(self.respite_until);
        }
        put_off
    }

    pub fn suspect(&mut self, artifact: Digest, stuck_rooms: usize, now: Millis) {
        self.suspects.insert(artifact, now + SUSPECT_FOR);
        self.line.clear();
        self.patient_went_last = true;
        self.respite_until = now + Millis(RESPITE.0 * stuck_rooms as u64).min(SUSPECT_PATIENCE);
    }

    /// Lines up the rooms that are due by `until`.
    pub fn call(&mut self, now: Millis, until: Millis) {
        self.suspects.retain(|_, lasts| *lasts > now);
        let due = self.rooms.range(..=(until, usize::MAX)).filter_map(|(&(due, key), &(patience, artifact))| {
            if self.suspects.contains_key(&artifact) {
                (until >= self.respite_until).then_some((key, patience.max(SUSPECT_PATIENCE), due))
            } else {
                Some((key, patience, due))
            }
        });
        self.line.clear();
        self.line.extend(due);
        let line = self.line.make_contiguous();
        line.sort_by_key(|&(_, patience, due)| due + patience);
        if let Some(first) = line.iter().position(|&(_, patience, _)| patience > Millis::ZERO) {
            line[first + usize::from(!self.patient_went_last)..]
                .sort_by_key(|&(_, patience, _)| patience > Millis::ZERO);
        }
        (self.called_at, self.line_has_moved) = (until, false);
    }

    /// `None` once the line is empty, or is to be made anew because a room that is not in it may have to go first.
    pub fn next(&mut self, now: impl FnOnce() -> Millis) -> Option<usize> {
        let (key, patience, _) = self.line.pop_front()?;
        if std::mem::replace(&mut self.line_has_moved, true) && patience > Millis::ZERO {
            let next_due = self.rooms.range((self.called_at, usize::MAX)..).next().map(|(&(due, _), _)| due);
            if next_due.is_some_and(|due| due <= now()) {
                self.line.clear();
                return None;
            }
        }
        self.patient_went_last = patience > Millis::ZERO;
        Some(key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays a lane for a second, and gives each room's worst lateness. A room is its turn's length and its patience,
    /// and is due every 50 ms. Those with long turns play one artifact, which may be a suspect.
    fn worst_lateness(rooms: &[(u64, u64)], suspected_at: Option<u64>) -> Vec<u64> {
        let artifact = |key: usize| Digest::of(&[u8::from(rooms[key].0 > 1)]);
        let (mut agenda, mut now) = (Agenda::default(), Millis(10_000));
        suspected_at.into_iter().for_each(|at| agenda.suspect(Digest::of(&[1]), 1, Millis(at)));
        let (mut due, mut worst) = (vec![now; rooms.len()], vec![0; rooms.len()]);
        (0..rooms.len()).for_each(|key| agenda.insert(key, now, Millis(rooms[key].1), artifact(key)));
        while now < Millis(11_000) {
            now = now.max(agenda.first_due().unwrap());
            agenda.call(now, now);
            while let Some(key) = agenda.next(|| now) {
                agenda.remove(key, due[key]);
                worst[key] = worst[key].max(now.since(due[key]).0);
                due[key] = Millis((now.0 + 1).next_multiple_of(50));
                now += Millis(rooms[key].0);
                agenda.insert(key, due[key], Millis(rooms[key].1), artifact(key));
            }
        }
        worst
    }

    fn beside_a_crowd(patience: u64, suspected_at: Option<u64>) -> Vec<u64> {
        worst_lateness(&[[(5, patience); 30].as_slice(), &[(1, 0)]].concat(), suspected_at)
    }

    #[test]
    fn a_light_room_waits_for_one_turn_of_a_crowd_that_has_patience_and_for_all_of_one_that_has_none() {
        assert!(beside_a_crowd(500, None)[30] <= 5);
        assert!(beside_a_crowd(0, None)[30] >= 150);
    }

    #[test]
    fn a_crowd_whose_patience_has_run_out_goes_ahead_one_at_a_time() {
        let worst = beside_a_crowd(20, None);
        assert!(worst[30] <= 10 && worst.iter().all(|&late| late <= 200), "{worst:?}");
    }

    #[test]
    fn the_rooms_of_a_suspect_artifact_have_patience_for_a_while() {
        assert!(beside_a_crowd(0, Some(9000))[30] <= 5);
        assert!(beside_a_crowd(0, Some(0))[30] >= 150);
    }

    #[test]
    fn a_light_room_goes_between_any_two_rooms_that_get_stuck() {
        let (mut agenda, stuck, light, now) = (Agenda::default(), Digest::of(&[1]), Digest::of(&[0]), Millis(1000));
        (1..=3).for_each(|key| agenda.insert(key, Millis::ZERO, Millis::ZERO, stuck));
        agenda.insert(0, now, Millis::ZERO, light);
        let first_in_line = |_| {
            agenda.call(now, now);
            let key = agenda.next(|| now).unwrap();
            if key != 0 {
                agenda.remove(key, Millis::ZERO);
                agenda.suspect(stuck, 0, now);
            }
            key
        };
        assert_eq!((0..5).map(first_in_line).collect::<Vec<_>>(), [1, 0, 2, 0, 3]);
    }

    #[test]
    fn after_a_room_got_stuck_its_artifact_is_put_off_and_no_other() {
        let (mut agenda, stuck, light) = (Agenda::default(), Digest::of(&[1]), Digest::of(&[0]));
        agenda.insert(0, Millis(990), Millis::ZERO, stuck);
        agenda.insert(1, Millis(1005), Millis::ZERO, light);
        agenda.insert(2, Millis(1050), Millis::ZERO, light);
        agenda.suspect(stuck, 2, Millis(1000));
        let mut turns = Vec::new();
        while let Some(now) = agenda.first_due() {
            agenda.call(now, now);
            let key = agenda.next(|| now).unwrap();
            agenda.remove(key, Millis([990, 1005, 1050][key]));
            turns.push((key, now.0));
        }
        assert_eq!(turns, [(1, 1005), (0, 1030), (2, 1050)]);
    }

    #[test]
    fn on_a_lane_that_is_never_free_a_patient_room_is_served_once_its_patience_is_over() {
        let worst = worst_lateness(&[(30, 0), (30, 0), (1, 200)], None)[2];
        assert!((200..=300).contains(&worst), "{worst}");
    }
}
