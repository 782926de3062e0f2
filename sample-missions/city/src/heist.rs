//! Open the vault, take the gold, and get it to the hideout. Whoever dies with it drops it.

use runhost_sdk::prelude::*;

const DOOR_OPEN: Vec3 = vec3(0.0, 3.4, 0.0);

#[derive(Clone, Copy)]
pub enum Heist {
    /// Nothing is set up yet, or the last haul has just come home.
    Closed,
    Locked {
        keypad: Prop,
    },
    Loose {
        gold: Prop,
    },
    Carried {
        gold: Prop,
        by: Seat,
    },
}

impl Mission for Heist {
    fn tick(&mut self, run: &mut Run) -> Result {
        *self = match *self {
            // The door waits for everyone to be out of the vault.
            Self::Closed if !someone_is_in_the_vault(run)? => lock_up(run)?,
            Self::Locked { keypad } if run.used(keypad).is_some() => {
                keypad.remove()?;
                run.part("vault").slide_to(DOOR_OPEN, 2.0)?;
                run.hud(Everyone).notice("The vault is open")?;
                let (gold, door) = (run.spawn_prop("gold", run.marker("gold")?)?, run.marker("keypad")?.position);
                let show = run.show(Everyone);
                show.loop_sound("alarm", Sound::new("alarm").at(door).reach(120.0))?;
                show.loop_effect("alarm", Effect::glow(door + vec3(0.0, 4.0, 0.0)).size(3.0).color("#ff2d2d"))?;
                show.outline(gold, "#ffd700")?;
                leave_loose(run, gold)?
            }
            Self::Loose { gold } => match run.picked_up(gold).and_then(|seat| Some((seat, seat.pawn()?))) {
                Some((by, pawn)) if pawn.is_alive() => {
                    gold.attach_to(pawn)?;
                    run.show(Everyone).sound(Sound::new("coin").at(pawn))?;
                    run.show(Everyone).loop_effect("gold", Effect::trail(gold).color("#ffd700"))?;
                    run.show(by).music("driving")?;
                    run.hud(by).objective("heist", "Get the gold to the hideout")?;
                    run.hud(by).marker("hideout", Verb::Reach, run.zone("hideout")?, "Hideout")?;
                    Self::Carried { gold, by }
                }
                _ => return Ok(()),
            },
            Self::Carried { gold, by } if gold.carrier().is_none() => {
                release(run, by)?;
                leave_loose(run, gold)?
            }
            Self::Carried { gold, by } if run.zone("hideout")?.contains(gold) => {
                run.show(Everyone).effect(Effect::confetti(gold).size(6.0))?;
                run.show(by).sound("fanfare")?;
                gold.remove()?;
                release(run, by)?;
                run.add_seat_score(by, "gold", 1)?;
                run.hud(Everyone).notice(format!("{} got away with the gold", by.name()))?;
                Self::Closed
            }
            unchanged => unchanged,
        };
        Ok(())
    }
}

fn someone_is_in_the_vault(run: &Run) -> Result<bool> {
    let gold = run.marker("gold")?;
    Ok(run.players().iter().any(|pawn| pawn.distance_to(gold) < 14.0))
}

fn lock_up(run: &mut Run) -> Result<Heist> {
    run.part("vault").slide_to(Vec3::ZERO, 1.0)?;
    run.show(Everyone).stop_sound("alarm")?;
    run.show(Everyone).stop_effect("alarm")?;
    let keypad = run.spawn_prop("keypad", run.marker("keypad")?)?;
    keypad.set_usable("Open the vault")?;
    keypad.set_label("Bank")?;
    run.hud(Everyone).objective("heist", "Roam, or rob the bank north of the square")?;
    Ok(Heist::Locked { keypad })
}

fn leave_loose(run: &mut Run, gold: Prop) -> Result<Heist> {
    gold.set_pickup(true)?;
    run.hud(Everyone).objective("heist", "Take the gold")?;
    run.hud(Everyone).marker("gold", Verb::Reach, gold, "Gold")?;
    Ok(Heist::Loose { gold })
}

fn release(run: &Run, seat: Seat) -> Result {
    run.show(seat).stop_music()?;
    run.hud(seat).clear_objective("heist")?;
    run.hud(seat).clear_marker("hideout")
}
