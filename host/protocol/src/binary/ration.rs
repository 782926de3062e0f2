//! What goes into a datagram when a state doesn't fit.
//!
//! An entity that isn't brought up to date is sent as it was in the last frame, so nothing goes back in time whichever
//! frames arrive. An update therefore takes room in every frame until one is acknowledged, and then none.
//!
//! A third of the room is for what is nearest, in every state. The rest goes round the others, strictly in order of time
//! waited over distance. Whatever waits long enough comes first, and nothing overtakes it.

use std::collections::BTreeMap;

use super::encode::bits_for;
use super::snapshot::Stepped;
use super::{Snapshot, StateEncoder};
use crate::{Entity, EntityId, State, bounds};

/// The rest of a datagram is for what can't wait in the next few frames: new traits, removals and shots.
const BUDGET_BITS: isize = (bounds::DATAGRAM_BYTES as isize - 200) * 8;
/// The nearest may have this much of that rest, since turns that are under way can grow past the budget.
const OVERDRAFT_BITS: isize = 180 * 8;
/// With less than this for entities, the stream serves the player better.
const LEAST_ROOM_BITS: isize = BUDGET_BITS / 4;
/// The least that one of the nearest counts for. One whose movement was foreseen costs far less, but only until a loss.
const UNFORESEEN_BITS: isize = 48;
/// The player's own and the nearest. Each takes about 22 bytes.
const MOST_SHOTS: usize = 12;
/// Added to a distance, so that what is close doesn't get all the turns.
const NEAR_M: f32 = 8.0;

#[derive(Default)]
pub(super) struct Ration {
    /// For how many frames each entity has been out of date.
    waited: BTreeMap<EntityId, u32>,
}

/// An entity that is out of date.
struct Candidate {
    index: usize,
    now: Stepped,
    metres: f32,
    bits: isize,
    /// Over those of sending it as it was.
    extra_bits: isize,
}

impl Ration {
    /// The frame, and what it leaves the client with. `None` if there is too much that can't wait.
    pub fn share_out(
        &mut self,
        [baseline, newest]: [&StateEncoder; 2],
        frames_in_flight: usize,
        state: &State,
        snapshot: &Snapshot,
        entities: &[&Entity],
    ) -> Option<(StateEncoder, Vec<u8>)> {
        let focus = entities.iter().find(|entity| Some(entity.id) == state.watching.or(state.you));
        let eye = focus.map_or([0.0; 3], |focus| focus.position);
        let state = with_nearest_shots(state, eye);
        let encode = |chosen: &[Option<Stepped>]| {
            let (stepped, entities): (_, Vec<_>) =
                chosen.iter().zip(entities).filter_map(|(stepped, entity)| Some(((*stepped)?, *entity))).unzip();
            baseline.encoded(&state, &Snapshot::of_stepped(stepped), &entities)
        };

        let (mut chosen, mut candidates, mut kept_bits) = (Vec::with_capacity(entities.len()), Vec::new(), 0);
        for (index, entity) in entities.iter().enumerate() {
            let (now, known) = (snapshot.stepped(entity.id), baseline.sent(entity.id));
            // New traits go with the pose that they belong to, as when a person gets into a car.
            let kept =
                newest.sent(entity.id).map(|sent| if sent.last.edition == now.edition { sent.last } else { now });
            let kept = if [state.you, state.watching].contains(&Some(entity.id)) { Some(now) } else { kept };
            let cost = |stepped: Stepped| bits_for(stepped, &entity.traits, known) as isize;
            let before = kept.map_or(0, cost);
            if kept != Some(now) {
                let (metres, bits) = (distance(entity.position, eye), cost(now));
                candidates.push(Candidate { index, now, metres, bits, extra_bits: bits - before });
            }
            kept_bits += before;
            chosen.push(kept);
        }
        let mut free_bits = BUDGET_BITS - encode(&chosen).1.len() as isize * 8;
        let room_bits = (free_bits + kept_bits).min(BUDGET_BITS);
        if room_bits < LEAST_ROOM_BITS {
            return None;
        }

        let mut take = |candidate: &Candidate, overdraft_bits: isize| {
            let fits = candidate.extra_bits <= (free_bits + overdraft_bits).max(0);
            if fits {
                free_bits -= candidate.extra_bits;
                chosen[candidate.index] = Some(candidate.now);
            }
            fits
        };
        candidates.sort_by(|a, b| a.metres.total_cmp(&b.metres));
        let mut near_bits = room_bits / 3;
        candidates.retain(|candidate| {
            near_bits -= candidate.bits.max(UNFORESEEN_BITS);
            near_bits < 0 || !take(candidate, OVERDRAFT_BITS)
        });
        let waited = |candidate: &Candidate| self.waited.get(&candidate.now.id).map_or(1, |frames| frames + 1);
        let urgency = |candidate: &Candidate| waited(candidate) as f32 / (candidate.metres + NEAR_M);
        // The bits of a positive float are in its order.
        candidates.sort_by_cached_key(|candidate| std::cmp::Reverse(urgency(candidate).to_bits()));
        // Evenly over a round trip, or the turns would come in bursts.
        let mut turn_bits = (room_bits * 2 / 3 + near_bits.max(0)) / (frames_in_flight as isize + 1);
        let served = candidates.iter().take_while(|candidate| {
            let has_turn = turn_bits > 0;
            turn_bits -= candidate.bits;
            has_turn && take(candidate, 0)
        });
        let unserved = &candidates[served.count()..];
        self.waited = unserved.iter().map(|candidate| (candidate.now.id, waited(candidate))).collect();
        Some(encode(&chosen))
    }
}

fn with_nearest_shots(state: &State, eye: [f32; 3]) -> State {
    let mut state = state.clone();
    state.shots.sort_by_key(|shot| distance(shot.from, eye).min(distance(shot.to, eye)).to_bits());
    state.shots.truncate(MOST_SHOTS);
    state
}

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt()
}
