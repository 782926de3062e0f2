//! The guards, what they notice, and the police that come once the alarm is raised.

use std::cell::Cell;
use std::rc::Rc;

use runhost_sdk::prelude::*;

use crate::Heist;

pub const COIN_NOISE_M: f32 = 16.0;
const STROLLING_SPEED: f32 = 1.6;
/// A guard who has someone in sight for this long raises the alarm. Out of sight, suspicion fades more slowly.
const SUSPICION_S: f32 = 2.0;
const FADING_SHARE: f32 = 0.3;
const LOOKING_ROUND_S: f32 = 3.0;
const WAVE_S: f32 = 22.0;
const MOST_POLICE: usize = 6;

#[derive(Default)]
pub struct Alarm(Cell<bool>);

impl Alarm {
    pub fn is_raised(&self) -> bool {
        self.0.get()
    }

    pub fn raise(&self, run: &Run, why: &str) -> Result {
        if self.0.replace(true) {
            return Ok(());
        }
        let show = run.show(Everyone);
        show.loop_sound("alarm", Sound::new("alarm").at(run.marker("reader")?).reach(70.0).volume(0.6))?;
        for (index, lamp) in run.markers("alarm-lamp")?.into_iter().enumerate() {
            show.loop_effect(&format!("lamp{index}"), Effect::glow(lamp).size(2.0).color("#ff2d2d"))?;
        }
        show.music("driving")?;
        show.shake(0.3, 0.5)?;
        run.hud(Everyone).notice(why)
    }
}

pub fn post(run: &mut Run, heist: &Rc<Heist>) -> Result {
    let mut guards = Vec::new();
    for name in ["lobby", "tellers", "corridor"] {
        let (beat, heist) = (run.route(name)?, heist.clone());
        let guard = run.spawn_person("guard", beat[0])?;
        guard.set_side(Side::Hostile)?;
        guards.push(guard);
        run.start(async move |run| {
            let is_over = run.until(|_| heist.alarm.is_raised() || !guard.is_alive());
            if let Winner::Second(result) = race(is_over, keep_watch(run, guard, &beat)).await {
                return result;
            }
            if !guard.is_alive() {
                return Ok(());
            }
            // With no cone of sight, a guard knows where everyone is.
            guard.set(Property::SIGHT, 0.0)?;
            run.show(Everyone).outline(guard, None)?;
            guard.set_pace(None)?;
            guard.hunt()
        });
    }
    let heist = heist.clone();
    run.start(async move |run| {
        grow_suspicious(run, &heist.alarm, &guards).await?;
        send_police(run).await
    });
    Ok(())
}

/// Patrols, and goes to look at whatever it hears.
async fn keep_watch(run: &Run, guard: Person, beat: &[Vec3]) -> Result {
    guard.set_pace(STROLLING_SPEED)?;
    loop {
        guard.set_label(None)?;
        run.show(Everyone).outline(guard, None)?;
        guard.patrol(beat, 1.5)?;
        let noise = run.next(|run| run.noises().into_iter().find(|noise| noise.listener == guard)).await;
        guard.set_label("?")?;
        run.show(Everyone).outline(guard, "#f4a261")?;
        run.show(Everyone).sound(Sound::new("notice").at(guard).reach(30.0).caption("A guard has heard something"))?;
        guard.face(noise.position)?;
        run.sleep(1.0).await;
        guard.go_to(noise.position)?;
        race(run.until(|run| run.finished_orders().contains(&guard)), run.sleep(10.0)).await;
        run.sleep(LOOKING_ROUND_S).await;
    }
}

/// Returns once the alarm is raised.
async fn grow_suspicious(run: &Run, alarm: &Alarm, guards: &[Person]) -> Result {
    let mut suspicion: f32 = 0.0;
    while !alarm.is_raised() {
        let is_seen = guards.iter().any(|guard| !guard.sees().is_empty());
        suspicion = (suspicion + if is_seen { 1.0 } else { -FADING_SHARE } / (SUSPICION_S * 60.0)).max(0.0);
        run.hud(Everyone).bar("suspicion", "Suspicion", suspicion, "#f4a261")?;
        if suspicion >= 1.0 {
            alarm.raise(run, "A guard has raised the alarm")?;
        } else if run.noises().iter().any(|noise| noise.kind == NoiseKind::Blast || is_gunfire(noise)) {
            alarm.raise(run, "That was heard all down the street")?;
        }
        run.sleep(0.0).await;
    }
    run.hud(Everyone).bar("suspicion", "ALARM", 1.0, "#e63946")
}

/// A shot that is heard from further off than a silenced one carries.
fn is_gunfire(noise: &runhost_sdk::Noise) -> bool {
    noise.kind == NoiseKind::Shot && noise.listener.distance_to(noise.position) > 8.0
}

async fn send_police(run: &mut Run) -> Result {
    let mut police: Vec<Person> = Vec::new();
    for road in run.markers("police")?.into_iter().cycle() {
        run.hud(Everyone).clock("Police", WAVE_S)?;
        run.sleep(WAVE_S).await;
        run.show(Everyone).sound(Sound::new("siren").at(road).reach(160.0))?;
        police.retain(|officer| officer.is_alive());
        for place in 0..(run.seats().len() + 1).min(MOST_POLICE - police.len()) {
            let officer = run.spawn_person("police", road.moved(place as f32 * 1.2, 0.0))?;
            officer.set_side(Side::Hostile)?;
            officer.hunt()?;
            police.push(officer);
        }
    }
    Ok(())
}
