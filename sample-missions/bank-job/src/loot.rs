//! Getting the gold from the vault to the van.

use runhost_sdk::prelude::*;

use crate::Heist;

const LADEN_SPEED: f32 = 3.4;
const LOADING_M: f32 = 4.5;

/// Returns once the van has a bag more than the crew has seats.
pub async fn haul(run: &mut Run, heist: &Heist) -> Result {
    let spots = run.markers("gold")?;
    let needed = spots.len().min(run.seats().len() + 1);
    let mut bags: Vec<Prop> = spots.into_iter().map(|spot| run.spawn_prop("gold", spot)).collect::<Result<_>>()?;
    bags.iter().try_for_each(|bag| bag.set_usable("Take the gold"))?;
    let loading = run.attach_zone("loading", Area::ball(Vec3::ZERO, LOADING_M), heist.van)?;
    run.hud(Everyone).objective("job", "Carry the gold to the van")?;

    let (mut loaded, mut briefing) = (0, Timer::after(0.0).then_every(0.25));
    while loaded < needed {
        run.hud(Everyone).counter("gold", "Gold in the van", loaded as u32, needed as f64)?;
        if briefing.rings() {
            run.seats().into_iter().try_for_each(|seat| brief(run, heist, seat, &bags))?;
        }
        run.sleep(0.0).await;
        for (seat, used) in run.uses() {
            let bag = bags.iter().find(|&&bag| used == bag && bag.carrier().is_none());
            if let Some((&bag, pawn)) = bag.zip(seat.pawn().filter(|&pawn| bag_of(pawn, &bags).is_none())) {
                shoulder(pawn, bag)?;
                run.show(Everyone).sound(Sound::new("pickup").at(pawn))?;
            }
        }
        for seat in loading.seats() {
            let Some((pawn, bag)) = seat.pawn().and_then(|pawn| Some((pawn, bag_of(pawn, &bags)?))) else { continue };
            bags.retain(|&other| other != bag);
            bag.set_usable(None)?;
            bag.attach_at(heist.van, vec3(0.0, 1.1, 1.6 - loaded as f32 * 0.6), Quat::IDENTITY)?;
            [Property::SPEED, Property::SPRINT].into_iter().try_for_each(|property| pawn.reset(property))?;
            run.add_seat_score(seat, "gold", 1)?;
            run.show(Everyone).sound(Sound::new("coin").at(heist.van).caption("Gold is loaded"))?;
            run.show(Everyone).effect(Effect::sparks(bag).color("#ffd23f"))?;
            loaded += 1;
        }
        if !heist.van.is_alive() {
            return run.fail("The van is wrecked");
        }
    }
    run.set_score("gold", loaded as u32)?;
    run.hud(Everyone).counter("gold", "Gold in the van", loaded as u32, needed as f64)?;
    run.seats().into_iter().try_for_each(|seat| run.hud(seat).clear_marker("haul"))
}

fn shoulder(pawn: Person, bag: Prop) -> Result {
    bag.attach_at(pawn, vec3(0.0, 0.25, 0.45), Quat::IDENTITY)?;
    pawn.set(Property::SPEED, LADEN_SPEED)?;
    pawn.set(Property::SPRINT, 1.0)
}

fn bag_of(pawn: Person, bags: &[Prop]) -> Option<Prop> {
    bags.iter().copied().find(|bag| bag.carrier() == Some(pawn.into()))
}

/// Points a seat at the nearest bag or at the van; or at a wheel, if the vault's door is in the way.
fn brief(run: &Run, heist: &Heist, seat: Seat, bags: &[Prop]) -> Result {
    let Some((pawn, at)) = seat.pawn().and_then(|pawn| Some((pawn, pawn.position()?))) else { return Ok(()) };
    let (hud, vault) = (run.hud(seat), run.zone("vault")?);
    let lying = bags.iter().copied().filter(|bag| bag.carrier().is_none() && bag_of(pawn, bags).is_none());
    let bag = lying.min_by(|a, b| a.distance_to(at).total_cmp(&b.distance_to(at)));
    let is_inside = vault.contains(pawn);
    if !heist.vault_is_open.get() && is_inside != bag.is_some_and(|bag| vault.contains(bag)) {
        hud.marker("haul", Verb::Use, heist.wheels[usize::from(is_inside)], "Vault wheel")?;
    } else if let Some(bag) = bag {
        hud.marker("haul", Verb::Use, bag, "Gold")?;
    } else {
        hud.marker("haul", Verb::Reach, heist.van, "Van")?;
    }
    hud.advise("haul", &Advice { gait: Gait::Sprint, ..Advice::default() })
}
