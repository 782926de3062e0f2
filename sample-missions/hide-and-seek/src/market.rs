//! The market's real props, its barn, and the hints on where to hide and to look.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use runhost_sdk::Anchor;
use runhost_sdk::prelude::*;

use crate::SEEKERS;

/// Each kind of prop, with its label and its colour.
pub const DISGUISES: [(&str, &str, &str); 4] = [
    ("barrel", "Barrel", "#9c6644"),
    ("box", "Crate", "#d4a373"),
    ("bush", "Bush", "#3f8f4a"),
    ("hay", "Hay bale", "#e9c46a"),
];
/// Of the nooks, so that the market is another in each run.
const FURNISHED_SHARE: f32 = 0.6;
/// A seeker has looked at a nook once it is this near, or has tried for this long.
const LOOKED_M: f32 = 2.4;
const LOOKING_S: f32 = 12.0;

#[derive(Default)]
pub struct Market {
    nooks: Vec<Vec3>,
    free_nooks: Vec<Vec3>,
    /// The nooks that no seeker has been sent to yet; `None` until the barn opens.
    unsearched: Option<Vec<Vec3>>,
    searches: BTreeMap<Seat, (Vec3, Timer)>,
}

impl Market {
    pub fn furnish(run: &mut Run) -> Result<Self> {
        let mut market = Self { nooks: run.markers("nook")?.into_iter().map(Vec3::from).collect(), ..Self::default() };
        for &position in &market.nooks {
            match run.pick(&DISGUISES).filter(|_| run.random() < FURNISHED_SHARE) {
                Some((kind, ..)) => {
                    let yaw = run.random() * TAU;
                    run.spawn_prop(kind, Pose { position, yaw })?;
                }
                None => market.free_nooks.push(position),
            }
        }
        run.part("sails").set_motion(Motion::default().spinning(vec3(0.0, 0.0, 0.6)))?;
        Ok(market)
    }

    pub fn suggest_nook(&mut self, run: &mut Run, seat: Seat) -> Result {
        if self.free_nooks.is_empty() {
            return Ok(());
        }
        let nook = self.free_nooks.swap_remove((run.random() * self.free_nooks.len() as f32) as usize);
        run.hud(seat).marker("nook", Verb::Reach, Anchor::around(nook, 0.6), "A free spot")
    }

    pub fn open_barn(&mut self, run: &mut Run) -> Result {
        self.unsearched = Some(Vec::new());
        for ((door, angle), hinge) in [("barn-left", 1.8), ("barn-right", -1.8)].into_iter().zip(run.markers("hinge")?)
        {
            run.part(door).set_motion(Motion::default().turn_to(Quat::from_yaw(angle), 1.5).eased().about(hinge))?;
        }
        Ok(())
    }

    /// Sends each seeker on to a nook that is near, whether or not anyone hides there.
    pub fn guide_seekers(&mut self, run: &mut Run) -> Result {
        let Some(unsearched) = &mut self.unsearched else { return Ok(()) };
        for (seat, pawn) in
            run.seats().into_iter().filter(|seat| seat.team() == SEEKERS).filter_map(|seat| Some((seat, seat.pawn()?)))
        {
            let search = self.searches.get_mut(&seat);
            if search.is_some_and(|(nook, patience)| pawn.distance_to(*nook) > LOOKED_M && !patience.rings()) {
                continue;
            }
            if unsearched.is_empty() {
                unsearched.clone_from(&self.nooks);
            }
            // Not quite the nearest, so that hiders can't count on a route.
            let distances = unsearched.iter().map(|&nook| pawn.distance_to(nook) + run.random() * 8.0);
            let Some((next, _)) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)) else { continue };
            let nook = unsearched.swap_remove(next);
            self.searches.insert(seat, (nook, Timer::after(LOOKING_S)));
            run.hud(seat).marker("search", Verb::Reach, Anchor::around(nook, LOOKED_M), "Look here?")?;
        }
        Ok(())
    }
}
