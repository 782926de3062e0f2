//! How the mission's people carry out their orders: each sets the same controls that a player would.

use glam::Vec3;
use runhost_model::kinds::MOVEMENT;
use runhost_model::{Controls, EntityId, Property, bounds};
use serde::{Deserialize, Serialize};

use crate::commands::named;
use crate::math::{flat, look_along, right_and_forward, walk_along, wrap, yaw_of};
use crate::meter::cost;
use crate::turns::Stage;
use crate::{Class, DT, Driving, Entity, Event, Fit, Pilot, Refused, Traveller, World};

/// A person thinks this seldom, and each in another tick.
const THINK_TICKS: u32 = 4;
const RETARGET_TICKS: u32 = 32;
/// From seeing a target to firing, so that players can react.
const REACTION_TICKS: u32 = 36;
const FOLLOW_DISTANCE_M: f32 = 3.0;
/// How long one waits at the end of its path when nothing could open the rest.
const DEAD_END_TICKS: u32 = 60;
/// A place may be this far above or below the ground that is meant.
const PLACE_HEIGHT_M: f32 = 2.5;
/// Radians a second, for one who is told to face something.
const TURN_RATE: f32 = 5.0;
/// How long one with a cone of sight goes on after an enemy that it has lost.
const MEMORY_TICKS: u32 = 300;
/// A looped patrol that gets no nearer to a place for this long goes on to the next.
const BEAT_PATIENCE_TICKS: u32 = 180;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Order {
    #[default]
    Stand,
    GoTo(Vec3),
    Follow(EntityId),
    Guard {
        post: Vec3,
        radius: f32,
    },
    Attack(EntityId),
    Hunt,
    Flee {
        threat: EntityId,
        distance: f32,
    },
    GetIn {
        car: EntityId,
        drive: bool,
    },
    DriveTo {
        place: Vec3,
        speed: f32,
    },
    /// Round the mind's `beat`.
    Patrol {
        pause_ticks: u32,
        looped: bool,
    },
    Face(Vec3),
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Mind {
    order: Order,
    pub pilot: Pilot,
    enemy: Option<EntityId>,
    /// How long the enemy has been in sight.
    seen_ticks: u32,
    /// How long one with a cone of sight has not had its enemy in that.
    lost_ticks: u32,
    /// The places of a patrol, which of them is next, and how long it has stood there.
    beat: Vec<Vec3>,
    next_on_beat: usize,
    paused_ticks: u32,
}

impl World {
    pub fn order(&mut self, id: EntityId, order: Order) -> Result<(), Refused> {
        let index = self.entities.find_of(id, Class::Person)?;
        self.entities.find_alive(id)?;
        match order {
            Order::Follow(other) | Order::Attack(other) | Order::Flee { threat: other, .. } => {
                self.entities.find(other)?;
            }
            Order::GetIn { car, .. } => drop(self.entities.find_of(car, Class::Car)?),
            Order::DriveTo { .. } if self.entities[index].place() != Some(0) => {
                return Err(format!("person {id} is at no car's wheel; have it get in first"));
            }
            _ => {}
        }
        let keeps_path = self.simulation().paths_use_a_mesh();
        let mind = self.entities[index].person_mut().and_then(|person| person.mind.as_mut());
        let mind = mind.ok_or_else(|| format!("person {id} is a player's pawn, which only its player steers"))?;
        if mind.order != order {
            // A mission may move the goal in every tick, and the same path may still do.
            let mut pilot =
                if keeps_path && order != Order::Stand { std::mem::take(&mut mind.pilot) } else { Pilot::default() };
            (pilot.route.stalled_ticks, pilot.route.ended_ticks) = (0, 0);
            **mind = Mind { order, pilot, ..Mind::default() };
        }
        Ok(())
    }

    /// The same patrol again goes on as it does. Another that is looped starts with the nearest place.
    pub fn patrol(&mut self, id: EntityId, places: Vec<Vec3>, pause_ticks: u32, looped: bool) -> Result<(), Refused> {
        if !(1..=bounds::PATROL_PLACES).contains(&places.len()) {
            return Err(format!("a patrol has from 1 to {} places, not {}", bounds::PATROL_PLACES, places.len()));
        }
        self.order(id, Order::Patrol { pause_ticks, looped })?;
        let entity = self.entity_mut(id)?;
        let distance = |index: &usize| places[*index].distance_squared(entity.position);
        let nearest =
            (0..places.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).filter(|_| looped).unwrap_or(0);
        if let Some(mind) =
            entity.person_mut().and_then(|person| person.mind.as_mut()).filter(|mind| mind.beat != places)
        {
            (mind.beat, mind.next_on_beat, mind.paused_ticks) = (places, nearest, 0);
        }
        Ok(())
    }

    pub fn set_pace(&mut self, id: EntityId, speed: Option<f32>) -> Result<(), Refused> {
        let person = self.entity_mut(id)?.person_mut().filter(|person| person.mind.is_some());
        person.ok_or_else(|| format!("entity {id} is none of the mission's people"))?.pace =
            speed.unwrap_or(f32::INFINITY);
        Ok(())
    }

    pub fn path_length(&mut self, kind: &str, from: Vec3, to: Vec3) -> Result<Option<f32>, Refused> {
        let fit = match self.kinds.cars.get(kind) {
            Some(car) => Fit::car(car.size),
            None => Fit::person(named(&self.kinds.people, "kind of person or car", kind)?.size),
        };
        self.nav.layout.meter.charge_each(self.entities.len(), cost::GLANCE);
        self.nav.survey(self.blockages());
        self.nav.path_length(&fit, from, to)
    }

    pub(crate) fn follow_orders(&mut self) {
        self.nav.earn(1);
        self.in_turns(Stage::Think, Self::follow_order);
    }

    fn follow_order(&mut self, index: usize) {
        let id = self.entities[index].id;
        let is_turn = (self.steps + id.0).is_multiple_of(THINK_TICKS);
        let person = self.entities[index].person().filter(|person| is_turn && person.died_at.is_none());
        let Some(has_an_order) = person.and_then(|person| person.mind.as_deref()).map(Mind::has_an_order) else {
            return;
        };
        if has_an_order && self.live && self.nav.wants_a_survey() {
            self.nav.survey(self.blockages());
        }
        let person = self.entities[index].person_mut();
        let Some((mut mind, idle)) = person.and_then(|person| Some((person.mind.take()?, person.controls.held())))
        else {
            return;
        };
        // Like the players, they wait for the round to go live.
        let mut controls = if self.live && !self.entities[index].is(Property::Frozen) {
            self.think(index, &mut mind, idle)
        } else {
            Some(idle)
        };
        if controls.take_if(|_| self.gives_up(&mind)).is_some() {
            self.events.push(Event::OrderFailed(id));
        }
        if controls.is_none() {
            *mind = Mind::default();
            self.events.push(Event::OrderFinished(id));
        }
        if let Some(person) = self.entities[index].person_mut() {
            (person.controls, person.mind) = (controls.unwrap_or(idle), Some(mind));
        }
    }

    /// The controls for the next ticks; `None` once the order is over.
    fn think(&mut self, index: usize, mind: &mut Mind, idle: Controls) -> Option<Controls> {
        let (id, at) = (self.entities[index].id, self.entities[index].position);
        let riding = self.entities[index].parent;
        match mind.order {
            Order::Stand => Some(idle),
            Order::GoTo(place) => {
                self.set_down(index);
                (!self.has_reached(index, at, place, 0.6)).then(|| self.travel(index, mind, place, idle))
            }
            Order::DriveTo { place, speed } => {
                let driving = self.driving(index).filter(|_| !self.has_reached(index, at, place, 4.0))?;
                let speed = speed.min(self.pace_of(index));
                Some(mind.pilot.drive(&mut self.nav, &driving, place, [speed, 4.0], THINK_TICKS))
            }
            Order::GetIn { car, drive } => {
                let vehicle = self.get(car).filter(|vehicle| !vehicle.is_dead())?;
                if riding == Some(car) || self.can_board(index, vehicle) {
                    // A full car ends the order too; the mission can see that it isn't inside.
                    let _ = self.board(id, car, drive);
                    return None;
                }
                let place = vehicle.placement().position;
                self.set_down(index);
                Some(self.travel(index, mind, place, idle))
            }
            Order::Patrol { pause_ticks, looped } => self.walk_beat(index, mind, pause_ticks, looped, idle),
            Order::Face(place) => {
                let turn = wrap(yaw_of(flat(place - at)) - idle.yaw());
                let most = TURN_RATE * DT * THINK_TICKS as f32;
                let mut controls = mind.pause(idle);
                controls.set_look(idle.yaw() + turn.clamp(-most, most), 0.0);
                (controls.look[0].abs_diff(idle.look[0]) > 1 && flat(place - at) != Vec3::ZERO).then_some(controls)
            }
            Order::Follow(leader) => self.follow(index, mind, leader, idle),
            Order::Flee { threat, distance } => {
                let away = flat(at - self.get(threat).filter(|threat| !threat.is_dead())?.position);
                let mut refuge = at + away.try_normalize().unwrap_or(Vec3::X) * 12.0;
                self.terrain().bounds().confine(&mut refuge, &mut Vec3::default());
                (away.length() < distance).then(|| self.travel(index, mind, refuge, idle))
            }
            Order::Attack(target) => self.fight(index, mind, target, true, idle),
            Order::Hunt => {
                let enemy = self.choose_enemy(index, mind, at, f32::INFINITY);
                Some(enemy.and_then(|enemy| self.fight(index, mind, enemy, true, idle)).unwrap_or(idle))
            }
            Order::Guard { post, radius } => {
                let enemy = self.choose_enemy(index, mind, post, radius);
                let fighting = enemy.and_then(|enemy| self.fight(index, mind, enemy, is_near(at, post, radius), idle));
                let at_post = self.has_reached(index, at, post, 1.0) || riding.is_some();
                Some(
                    fighting.unwrap_or_else(|| {
                        if at_post { mind.pause(idle) } else { self.travel(index, mind, post, idle) }
                    }),
                )
            }
        }
    }

    fn walk_beat(
        &mut self,
        index: usize,
        mind: &mut Mind,
        pause_ticks: u32,
        looped: bool,
        idle: Controls,
    ) -> Option<Controls> {
        let place = *mind.beat.get(mind.next_on_beat)?;
        let reach = if self.entities[index].parent.is_some() { 4.0 } else { 0.6 };
        let is_there = mind.paused_ticks > 0 || self.has_reached(index, self.entities[index].position, place, reach);
        let passes_over = looped && mind.pilot.route.stalled_ticks >= BEAT_PATIENCE_TICKS;
        if !is_there && !passes_over {
            return Some(self.travel(index, mind, place, idle));
        }
        mind.paused_ticks += THINK_TICKS;
        if mind.paused_ticks > pause_ticks {
            (mind.next_on_beat, mind.paused_ticks) = (mind.next_on_beat + 1, 0);
            mind.next_on_beat %= if looped { mind.beat.len() } else { usize::MAX };
        }
        Some(mind.pause(idle))
    }

    fn pace_of(&self, index: usize) -> f32 {
        self.entities[index].person().map_or(f32::INFINITY, |person| person.pace)
    }

    /// Near the place, on its floor, and on its side of any wall.
    fn has_reached(&self, index: usize, at: Vec3, place: Vec3, reach: f32) -> bool {
        if !self.simulation().paths_use_a_mesh() {
            return is_near(at, place, reach);
        }
        let (own, layout) = (&self.entities[index], &self.nav.layout);
        let feet = own.parent.and_then(|car| self.get(car)).map_or(at, |car| car.placement().position);
        let is_on_its_floor = || {
            let floor =
                layout.ground_below(place + Vec3::Y * MOVEMENT.step_height, PLACE_HEIGHT_M + MOVEMENT.step_height);
            floor.is_none_or(|floor| (floor.y - feet.y).abs() < 1.0 + reach / 8.0)
        };
        let is_on_its_side = || own.parent.is_some() || layout.can_see(own.eye(), place.with_y(own.eye().y));
        is_near(at, place, reach.max(own.half_size.x + 0.25)) && is_on_its_floor() && is_on_its_side()
    }

    /// Hunting and guarding are for good. An order to go somewhere ends once the way has led nowhere for long enough.
    fn gives_up(&self, mind: &Mind) -> bool {
        let route = &mind.pilot.route;
        let is_hopeless = route.ended_ticks >= DEAD_END_TICKS && !self.nav.can_change();
        let is_weary = route.stalled_ticks >= bounds::PATIENCE_TICKS && !self.setup.waits_for_good;
        match mind.order {
            Order::Stand | Order::Hunt | Order::Guard { .. } | Order::Patrol { looped: true, .. } | Order::Face(_) => {
                false
            }
            Order::GoTo(_) | Order::DriveTo { .. } | Order::Patrol { .. } => is_hopeless || is_weary,
            Order::Follow(_) | Order::Attack(_) | Order::Flee { .. } | Order::GetIn { .. } => is_weary,
        }
    }

    fn follow(&mut self, index: usize, mind: &mut Mind, leader: EntityId, idle: Controls) -> Option<Controls> {
        let (own, leader) = (&self.entities[index], self.get(leader).filter(|leader| !leader.is_dead())?);
        let (id, place) = (own.id, leader.placement().position);
        let distance = place.distance(own.position);
        let is_parted = || self.simulation().paths_use_a_mesh() && !self.nav.can_see(own.eye(), leader.center());
        if own.place() == Some(0) {
            return Some(if distance < 9.0 { mind.pause(idle) } else { self.travel(index, mind, place, idle) });
        }
        let leaders_car = leader.parent.or(leader.car().map(|_| leader.id)).and_then(|car| self.get(car));
        match (own.parent, leaders_car) {
            (Some(own_car), Some(car)) if own_car == car.id => return Some(idle),
            (Some(_), _) if own.velocity.length() > 2.0 => return Some(idle),
            (Some(_), _) => self.set_down(index),
            (None, Some(car)) if self.can_board(index, car) => drop(self.board(id, car.id, false)),
            (None, None) if distance < FOLLOW_DISTANCE_M && !is_parted() => {}
            (None, _) => return Some(self.travel(index, mind, place, idle)),
        }
        Some(mind.pause(idle))
    }

    fn can_board(&self, index: usize, car: &Entity) -> bool {
        let hand = self.entities[index].center();
        let is_clear = || match self.simulation().reaching_needs_a_clear_line() {
            true => self.can_reach(&self.entities[index], car),
            false => self.nav.can_see(hand, car.position),
        };
        car.nearest_to(hand).distance(hand) <= MOVEMENT.use_reach && is_clear()
    }

    fn choose_enemy(&self, index: usize, mind: &mut Mind, around: Vec3, radius: f32) -> Option<EntityId> {
        let own = &self.entities[index];
        let is_in_view = |enemy: EntityId| !own.is(Property::Sight) || own.seen().contains(&enemy);
        mind.lost_ticks = if mind.enemy.is_none_or(is_in_view) { 0 } else { mind.lost_ticks + THINK_TICKS };
        let remembered = mind.enemy.filter(|_| mind.lost_ticks < MEMORY_TICKS);
        let is_enemy = |other: &&Entity| {
            other.class() == Class::Person
                && (is_in_view(other.id) || Some(other.id) == remembered)
                && own.side.fights(other.side)
                && !other.is_dead()
                && other.position.distance_squared(around) <= radius * radius
        };
        mind.enemy = mind.enemy.and_then(|enemy| self.get(enemy)).filter(is_enemy).map(|enemy| enemy.id);
        if (self.steps + own.id.0).is_multiple_of(RETARGET_TICKS) {
            self.nav.layout.meter.charge_each(self.entities.len(), cost::GLANCE);
            let distance = |other: &&Entity| other.position.distance_squared(own.position);
            let nearest = self.entities.iter().filter(is_enemy).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            mind.enemy = nearest.map(|enemy| enemy.id);
        }
        mind.enemy
    }

    fn fight(
        &mut self,
        index: usize,
        mind: &mut Mind,
        target: EntityId,
        may_chase: bool,
        idle: Controls,
    ) -> Option<Controls> {
        let target = self.get(target).filter(|target| !target.is_dead())?;
        let target = target.parent.and_then(|car| self.get(car)).unwrap_or(target);
        let own = &self.entities[index];
        let (aim, place) = (target.center() - own.eye(), target.placement().position);
        let range = own.person()?.arsenal.in_hand().map_or(2.0, |armament| armament.weapon.range);
        let in_sight = aim.length() < range && self.nav.can_see(own.eye(), target.center());
        mind.seen_ticks = if in_sight { mind.seen_ticks + THINK_TICKS } else { 0 };
        let (on_foot, rams) = (own.parent.is_none(), own.place() == Some(0));
        let is_close = in_sight && aim.length() < range * 0.55;
        let chases = may_chase && (rams || on_foot && !is_close);
        let mut controls = if chases { self.travel(index, mind, place, idle) } else { mind.pause(idle) };
        if in_sight {
            mind.pilot.route.stalled_ticks = 0;
            let ([right, forward], (to_right, ahead)) = (controls.axes(), right_and_forward(controls.yaw()));
            look_along(&mut controls, aim);
            controls.fire = mind.seen_ticks >= REACTION_TICKS;
            if on_foot {
                walk_along(&mut controls, to_right * right + ahead * forward);
            }
        }
        Some(controls)
    }

    /// Heads for a place: at the wheel if it has one, else on foot. A passenger can only sit.
    fn travel(&mut self, index: usize, mind: &mut Mind, place: Vec3, idle: Controls) -> Controls {
        if let Some(driving) = self.driving(index) {
            let speeds = [driving.car.speed.min(self.pace_of(index)), 12.0];
            return mind.pilot.drive(&mut self.nav, &driving, place, speeds, THINK_TICKS);
        }
        let own = &self.entities[index];
        if own.parent.is_some() {
            return idle;
        }
        let top_speed = own.person().map_or(0.0, |person| person.speed);
        let speed = top_speed.min(self.pace_of(index));
        let person = Traveller { id: own.id, fit: Fit::person((own.half_size * 2.0).into()), speed };
        let (way, jump) = mind.pilot.walk(&mut self.nav, &person, own.position, place, THINK_TICKS);
        let mut controls = Controls { jump, look: idle.look, ..Controls::default() };
        if way != Vec3::ZERO {
            look_along(&mut controls, way);
            controls.set_axes([0.0, if speed < top_speed { way.length() * speed / top_speed } else { way.length() }]);
        }
        controls
    }

    fn driving(&self, index: usize) -> Option<Driving> {
        let own = &self.entities[index];
        let vehicle = self.get(own.parent.filter(|_| own.place() == Some(0))?)?;
        let tuning = &vehicle.car()?.tuning;
        Some(Driving {
            car: Traveller { id: vehicle.id, fit: Fit::car(tuning.size), speed: tuning.top_speed },
            at: vehicle.placement(),
            speed: vehicle.velocity.dot(vehicle.rotation * Vec3::NEG_Z),
            overturned: (vehicle.rotation * Vec3::Y).y < 0.5,
        })
    }
}

fn is_near(at: Vec3, place: Vec3, reach: f32) -> bool {
    flat(place - at).length() < reach && (place.y - at.y).abs() < PLACE_HEIGHT_M
}

impl Mind {
    pub fn has_an_order(&self) -> bool {
        !matches!(self.order, Order::Stand)
    }

    fn pause(&mut self, idle: Controls) -> Controls {
        self.pilot.rest();
        idle
    }
}
