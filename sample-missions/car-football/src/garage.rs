//! Each seat's car and its boost, and the canisters that refill that.

use std::collections::BTreeMap;

use runhost_sdk::prelude::*;

/// The seconds of boosting in a full tank, and the share that a kick-off starts with.
const TANK_S: f32 = 3.0;
const KICK_OFF_SHARE: f32 = 0.5;
/// An empty tank fills by itself in this long, and can be used again from this share on.
const TRICKLE_S: f32 = 25.0;
const USABLE_SHARE: f32 = 0.1;
const CANISTER_BACK_S: f32 = 8.0;
/// A car whose roof points up by less than this, for this long, is righted.
const UPRIGHT: f32 = 0.5;
const RIGHTING_S: f32 = 1.0;
const FLAME: &str = "#ffb703";
const TICK_S: f32 = 1.0 / 60.0;

#[derive(Default)]
pub struct Garage {
    rides: BTreeMap<Seat, Ride>,
    is_held: bool,
}

struct Ride {
    car: Car,
    kick_off: Pose,
    /// From 0 to 1.
    fuel: f32,
    is_boosting: bool,
    overturned_s: f32,
}

impl Garage {
    pub fn open(run: &mut Run) -> Result<Self> {
        run.markers("canister")?.into_iter().try_for_each(|spot| put_canister(run, spot))?;
        Ok(Self::default())
    }

    pub fn cars(&self) -> impl Iterator<Item = (Seat, Car)> {
        self.rides.iter().map(|(seat, ride)| (*seat, ride.car))
    }

    pub fn give_car(&mut self, run: &mut Run, seat: Seat) -> Result {
        let Some((pawn, kick_off)) = seat.pawn().and_then(|pawn| Some((pawn, pawn.pose()?))) else { return Ok(()) };
        self.scrap_car(seat)?;
        let car = run.spawn_car("striker", kick_off)?;
        car.set_side(Side::Team(seat.team()))?;
        car.lock(true)?;
        car.set(Property::FROZEN, self.is_held)?;
        pawn.take_wheel(car)?;
        self.rides.insert(seat, Ride { car, kick_off, fuel: KICK_OFF_SHARE, is_boosting: false, overturned_s: 0.0 });
        Ok(())
    }

    pub fn scrap_car(&mut self, seat: Seat) -> Result {
        self.rides.remove(&seat).map_or(Ok(()), |ride| ride.car.remove())
    }

    pub fn line_up(&mut self) -> Result {
        self.is_held = true;
        self.rides.values_mut().try_for_each(|ride| {
            ride.fuel = KICK_OFF_SHARE;
            ride.car.place(ride.kick_off)?;
            ride.car.set(Property::FROZEN, true)
        })
    }

    pub fn release(&mut self) -> Result {
        self.is_held = false;
        self.rides.values().try_for_each(|ride| ride.car.reset(Property::FROZEN))
    }

    pub fn burn_and_refill(&mut self, run: &mut Run) -> Result {
        for (seat, canister) in run.pickups() {
            let Some((ride, spot)) = self.rides.get_mut(&seat).zip(canister.pose()) else { continue };
            ride.fuel = 1.0;
            run.show(seat).sound(Sound::new("pickup").caption(""))?;
            run.show(Everyone).effect(Effect::sparks(canister).color(FLAME))?;
            canister.remove()?;
            run.start(async move |run| {
                run.sleep(CANISTER_BACK_S).await;
                put_canister(run, spot)
            });
        }
        for used in run.ability_uses() {
            let Some(ride) = self.rides.get_mut(&used.seat).filter(|_| used.name == "boost") else { continue };
            ride.is_boosting = used.pressed;
            show_boost(run, ride)?;
        }
        for (&seat, ride) in &mut self.rides {
            let change = if ride.is_boosting && !self.is_held { -TICK_S / TANK_S } else { TICK_S / TRICKLE_S };
            ride.fuel = (ride.fuel + change).clamp(0.0, 1.0);
            let has_fuel = ride.fuel > if ride.is_boosting { 0.0 } else { USABLE_SHARE };
            seat.pawn().map_or(Ok(()), |pawn| pawn.allow_ability("boost", has_fuel))?;
            run.hud(seat).bar("boost", "Boost", ride.fuel, FLAME)?;
        }
        Ok(())
    }

    /// Puts back on its wheels a car that has been off them for a moment.
    pub fn right_cars(&mut self) -> Result {
        for ride in self.rides.values_mut() {
            let is_over = ride.car.rotation().is_some_and(|turn| (turn * vec3(0.0, 1.0, 0.0)).y < UPRIGHT);
            ride.overturned_s = if is_over { ride.overturned_s + TICK_S } else { 0.0 };
            if let Some(pose) = ride.car.pose().filter(|_| ride.overturned_s > RIGHTING_S) {
                ride.car.place(Pose { position: pose.position + vec3(0.0, 0.6, 0.0), ..pose })?;
            }
        }
        Ok(())
    }
}

fn show_boost(run: &Run, ride: &Ride) -> Result {
    let (show, key) = (run.show(Everyone), format!("boost{}", ride.car.0.0));
    if ride.is_boosting {
        show.loop_effect(&key, Effect::trail(ride.car).size(0.5).color(FLAME))?;
        show.loop_sound(&key, Sound::new("boost").at(ride.car).caption(""))
    } else {
        show.stop_effect(&key)?;
        show.stop_sound(&key)
    }
}

fn put_canister(run: &mut Run, spot: Pose) -> Result {
    let canister = run.spawn_prop("canister", spot)?;
    canister.set_pickup(true)?;
    canister.set_motion(Motion::back_and_forth(vec3(0.0, 0.5, 0.0), 0.8, 0.0))
}
