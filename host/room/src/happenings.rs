//! Passes what happened in the world on to the rules and to the mission.

use runhost_protocol::{EntityId, SeatIndex};
use runhost_rules::{Input as RulesInput, TeamHit};
use runhost_sandbox::wit::events::{Action, Contact, Crossing, Hit};
use runhost_sandbox::wit::senses::Sighting;
use runhost_sandbox::wit::widgets::Choice;
use runhost_world::{AbilityUse, Event, Noise, Side, Strike, Touch};
use serde::{Deserialize, Serialize};

use crate::game::Game;
use runhost_protocol::bounds::EVENTS_OF_A_KIND;
use runhost_protocol::bounds::SHOTS_IN_A_STATE;

/// What waits for the mission's next poll.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Inbox {
    pub hits: Vec<Hit>,
    pub deaths: Vec<Hit>,
    pub crossings: Vec<Crossing>,
    pub uses: Vec<Contact>,
    pub pickups: Vec<Contact>,
    pub finished_orders: Vec<u32>,
    pub failed_orders: Vec<u32>,
    pub actions: Vec<Action>,
    pub choices: Vec<Choice>,
    /// These are worded only for a mission that asks for them.
    pub wounds: Vec<runhost_world::Hit>,
    pub strikes: Vec<Strike>,
    pub touches: Vec<Touch>,
    pub ability_uses: Vec<(SeatIndex, AbilityUse)>,
    pub sightings: Vec<Sighting>,
    pub noises: Vec<(EntityId, Noise)>,
}

fn keep<T>(list: &mut Vec<T>, event: Option<T>) {
    list.extend(event.filter(|_| list.len() < EVENTS_OF_A_KIND));
}

impl Game {
    pub fn step_world(&mut self) {
        if let Err(why) = self.world.step() {
            return self.fail(why);
        }
        self.world.shots.truncate(SHOTS_IN_A_STATE);
        self.world.blasts.truncate(SHOTS_IN_A_STATE);
        self.most_entities = self.most_entities.max(self.world.entities().len());
        self.collect_happenings();
    }

    pub fn collect_happenings(&mut self) {
        for event in std::mem::take(&mut self.world.events) {
            let contact = |pawn, target: EntityId| Some(Contact { seat: self.seat_of(pawn)?.0, target: target.0 });
            match event {
                Event::Hit(hit) => self.note_hit(&hit),
                Event::Crossed { entity, zone, entered } => {
                    let zone = self.world.zone_name(zone).to_owned();
                    keep(&mut self.inbox.crossings, Some(Crossing { entity: entity.0, zone, entered }));
                }
                Event::Used { pawn, target } => {
                    let contact = contact(pawn, target);
                    keep(&mut self.inbox.uses, contact);
                }
                Event::PickedUp { pawn, prop } => {
                    let contact = contact(pawn, prop);
                    keep(&mut self.inbox.pickups, contact);
                }
                Event::OrderFinished(person) => keep(&mut self.inbox.finished_orders, Some(person.0)),
                Event::OrderFailed(person) => keep(&mut self.inbox.failed_orders, Some(person.0)),
                Event::Ability(used) => {
                    let Some(seat) = self.seat_of(used.pawn) else { continue };
                    keep(&mut self.inbox.ability_uses, Some((seat, used)));
                    if used.pressed {
                        self.tell(RulesInput::Acted(seat));
                    }
                }
                Event::Strike(strike) => keep(&mut self.inbox.strikes, Some(strike)),
                Event::Touch(touch) => keep(&mut self.inbox.touches, Some(touch)),
                Event::Sighting { watcher, target, seen } => {
                    keep(&mut self.inbox.sightings, Some(Sighting { watcher: watcher.0, target: target.0, seen }));
                }
                Event::Heard { listener, noise } => keep(&mut self.inbox.noises, Some((listener, noise))),
            }
        }
    }

    fn note_hit(&mut self, hit: &runhost_world::Hit) {
        let seat = hit.by.and_then(|by| self.seat_of(by));
        if let Some((by, target)) = seat.zip(self.seat_of(hit.target)) {
            let runhost_world::Hit { damage, full_health, killed, .. } = *hit;
            let team = |side, seat| if let Some(Side::Team(team)) = side { team } else { self.team_of(seat) };
            let teams = [team(hit.sides.0, by), team(Some(hit.sides.1), target)];
            self.tell(RulesInput::TeamHit(TeamHit { by, target, teams, damage, full_health, killed }));
        } else if let Some(by) = seat.filter(|_| hit.missions_person) {
            self.tell(RulesInput::HitMissionPerson(by));
        }
        let told =
            Hit { target: hit.target.0, by: hit.by.map(|by| by.0), seat: seat.map(|seat| seat.0), damage: hit.damage };
        keep(&mut self.inbox.wounds, Some(*hit));
        keep(&mut self.inbox.hits, Some(told));
        keep(&mut self.inbox.deaths, hit.killed.then_some(told));
    }
}
