//! A heist, told as one task. It shows dialogue, an inventory, holding to use, a hinged door and loot that slows.

mod guards;
mod loot;

use std::cell::Cell;
use std::f32::consts::FRAC_PI_2;
use std::rc::Rc;

use runhost_sdk::prelude::*;

use guards::Alarm;

const CRANKING_S: f32 = 4.0;
/// The vault's door swings shut this long after the last hand has left its wheel.
const VAULT_STAYS_OPEN_S: f32 = 9.0;
/// From first opening the vault until the bank notices.
const SILENT_ALARM_S: f32 = 20.0;
const COIN_S: f32 = 4.0;
const RESPAWN_S: f32 = 12.0;

/// What the tasks of one attempt share.
struct Heist {
    alarm: Alarm,
    van: Car,
    /// The one outside the vault, and the one inside.
    wheels: [Prop; 2],
    vault_is_open: Cell<bool>,
}

struct BankJob;

mission!(|run| {
    run.add(FailWhenAllDown);
    run.add(RespawnAfter(RESPAWN_S));
    run.add(CountKills { kinds: &["guard", "police"] });
    run.add(Flyover(4.0));
    run.show(Everyone).sky(Sky::at_hour(17.9))?;
    Ok(BankJob)
});

impl Mission for BankJob {
    fn round_start(&mut self, run: &mut Run) -> Result {
        let van = run.spawn_car("van", run.marker("van")?)?;
        van.set_side(Side::Team(Team(0)))?;
        van.lock(true)?;
        run.show(Everyone).music("tense")?;
        run.markers("gas-drum")?.into_iter().try_for_each(|spot| run.spawn_prop("gas-drum", spot).map(drop))?;
        let spots = run.markers("wheel")?;
        let wheels = [put_wheel(run, spots[0])?, put_wheel(run, spots[1])?];
        let heist = Rc::new(Heist { alarm: Alarm::default(), van, wheels, vault_is_open: Cell::new(false) });
        guards::post(run, &heist)?;
        run.start(async move |run| pull_off(run, &heist).await);
        Ok(())
    }

    fn spawned(&mut self, run: &mut Run, seat: Seat) -> Result {
        let answers = [
            Item::new("carbine", "A carbine").detail("Loud, and plenty of it"),
            Item::new("grenades", "Three grenades").detail("For when the police bunch up"),
        ];
        run.hud(seat).clear_widget("fixer")?;
        run.hud(seat).dialogue(
            "fixer",
            "The fixer",
            "Keep low and they won't hear you. What do you want for when it goes wrong?",
            &answers,
        )
    }

    fn tick(&mut self, run: &mut Run) -> Result {
        for choice in run.choices().into_iter().filter(|choice| choice.key == "fixer") {
            choice.seat.pawn().map_or(Ok(()), |pawn| pawn.give_weapon(&choice.id))?;
        }
        for toss in run.presses("coin") {
            run.make_noise(toss.point, guards::COIN_NOISE_M, toss.seat.pawn())?;
            run.show(Everyone).sound(Sound::new("coin").at(toss.point).caption("A coin clinks"))?;
            let coin = run.spawn_prop("coin", toss.point)?;
            run.start(async move |run| {
                run.sleep(COIN_S).await;
                coin.remove()
            });
        }
        Ok(())
    }
}

async fn pull_off(run: &mut Run, heist: &Rc<Heist>) -> Result {
    let spot = *run.pick(&run.markers("keycard")?).unwrap_or(&Vec3::ZERO.into());
    let keycard = run.spawn_prop("keycard", spot)?;
    keycard.set_usable("Take the keycard")?;
    run.show(Everyone).loop_effect("keycard", Effect::glow(keycard).size(0.6).color("#2ec4b6"))?;
    keycard.set_motion(Motion::default().spinning(vec3(0.0, 2.0, 0.0)))?;
    let reader = run.spawn_prop("reader", run.marker("reader")?)?;
    let thief = job(run, heist, "Find the keycard in the manager's office", keycard, "Keycard").await?;
    run.show(Everyone).sound(Sound::new("pickup").at(keycard))?;
    keycard.remove()?;
    run.hud(Everyone).notice(format!("{} has the keycard", thief.name()))?;
    run.hud(Everyone).slots("kit", &[Item::new("keycard", "Keycard").color("#2ec4b6").enabled(false)], None)?;

    reader.set_usable("Swipe the keycard")?;
    job(run, heist, "Open the staff door", reader, "Card reader").await?;
    reader.set_usable(None)?;
    run.show(Everyone).tint(reader, "#43d17a")?;
    run.show(Everyone).sound(Sound::new("door").at(reader))?;
    run.hud(Everyone).clear_widget("kit")?;
    run.part("staff-door").slide_to(vec3(-2.5, 0.0, 0.0), 1.0)?;

    let mine = heist.clone();
    run.start(async move |run| work_vault(run, &mine).await);
    let wheels = heist.wheels;
    run.start(async move |run| show_cranking(run, wheels).await);
    job(run, heist, "Crank the vault open", heist.wheels[0], "Vault wheel").await?;
    run.hud(Everyone).clear_marker("job")?;
    run.save_checkpoint(&())?;
    let mine = heist.clone();
    run.start(async move |run| {
        run.sleep(SILENT_ALARM_S).await;
        mine.alarm.raise(run, "The vault has tripped the alarm")
    });

    loot::haul(run, heist).await?;
    get_away(run, heist.van).await
}

/// Points the crew at a thing until one of them has used it. They are advised to sneak while that is any use.
async fn job(run: &Run, heist: &Heist, objective: &str, thing: Prop, label: &str) -> Result<Seat> {
    let hud = run.hud(Everyone);
    hud.objective("job", objective)?;
    hud.marker("job", Verb::Use, thing, label)?;
    hud.advise("job", &Advice { gait: Gait::Sneak, ..Advice::default() })?;
    let used = || run.next(|run| run.used(thing));
    if let Winner::First(seat) = race(used(), run.until(|_| heist.alarm.is_raised())).await {
        return Ok(seat);
    }
    hud.advise("job", &Advice { gait: Gait::Sprint, ..Advice::default() })?;
    Ok(used().await)
}

fn put_wheel(run: &mut Run, spot: Pose) -> Result<Prop> {
    let wheel = run.spawn_prop("wheel", spot)?;
    wheel.set_rotation(Quat::about(vec3(1.0, 0.0, 0.0), FRAC_PI_2))?;
    Ok(wheel)
}

/// The door is open while someone holds a wheel, and for a little longer. Alone, one has to be quick.
async fn work_vault(run: &mut Run, heist: &Heist) -> Result {
    let hinge = run.marker("vault-hinge")?;
    let swing = |angle| Motion::default().turn_to(Quat::from_yaw(angle), 1.5).eased().about(hinge);
    let is_held = || heist.wheels.iter().any(|wheel| !wheel.holders().is_empty());
    for wheel in heist.wheels {
        wheel.set_usable("Crank the vault open")?;
        wheel.set_use([Everyone], 1.6, CRANKING_S)?;
    }
    loop {
        run.next(|run| heist.wheels.into_iter().find_map(|wheel| run.used(wheel))).await;
        run.part("vault-door").set_motion(swing(-FRAC_PI_2))?;
        run.show(Everyone).sound(Sound::new("door").at(hinge).pitch(0.5).caption("The vault swings open"))?;
        heist.vault_is_open.set(true);
        let mut left = VAULT_STAYS_OPEN_S;
        while left > 0.0 {
            run.hud(Everyone).bar("vault", "Vault door", left / VAULT_STAYS_OPEN_S, "#c9a227")?;
            run.sleep(0.1).await;
            left = if is_held() { VAULT_STAYS_OPEN_S } else { left - 0.1 };
        }
        run.hud(Everyone).clear_widget("vault")?;
        run.part("vault-door").set_motion(swing(0.0))?;
        heist.vault_is_open.set(false);
    }
}

/// Sparks fly from a wheel, and its holders are seen to work, for as long as they hold it.
async fn show_cranking(run: &Run, wheels: [Prop; 2]) -> Result {
    let show = run.show(Everyone);
    loop {
        for (wheel, key) in wheels.into_iter().zip(["outer-wheel", "inner-wheel"]) {
            if wheel.holders().is_empty() {
                show.stop_sound(key)?;
                show.stop_effect(key)?;
            } else {
                show.loop_sound(key, Sound::new("drill").at(wheel).reach(25.0))?;
                show.loop_effect(key, Effect::sparks(wheel).size(0.6))?;
            }
        }
        let holders: Vec<Seat> = wheels.iter().flat_map(|wheel| wheel.holders()).collect();
        for (seat, pawn) in run.seats().into_iter().filter_map(|seat| Some((seat, seat.pawn()?))) {
            if holders.contains(&seat) {
                show.animate(pawn, Animation::looped("work"))
            } else {
                show.stop_animation(pawn)
            }?;
        }
        run.sleep(0.2).await;
    }
}

async fn get_away(run: &mut Run, van: Car) -> Result {
    let (hud, getaway) = (run.hud(Everyone), run.zone("getaway")?);
    van.lock(false)?;
    hud.objective("job", "Get everyone into the van, and get away")?;
    let is_aboard = |pawn: &Person| pawn.car() == Some(van);
    while !(getaway.contains(van) && van.driver().is_some()) {
        if !van.is_alive() {
            return run.fail("The van is wrecked");
        }
        if run.players().iter().all(is_aboard) {
            hud.marker("job", Verb::Reach, &getaway, "Getaway")?;
        } else {
            hud.marker("job", Verb::Enter, van, "Van")?;
        }
        run.sleep(0.25).await;
    }
    run.set_score("escaped", run.players().into_iter().filter(is_aboard).count() as u32)?;
    run.complete()
}
