//! Stay alive until the clock runs out. It shows params, timers, enemies, pickups, a sunrise and saves.

use runhost_sdk::prelude::*;
use serde::{Deserialize, Serialize};

const SECONDS_BETWEEN_WAVES: f32 = 12.0;
const MOST_ENEMIES: usize = 150;
const MEDKIT_HEALS: f32 = 40.0;
/// The siege lasts from first light until the sun is up.
const FIRST_HOUR: f32 = 5.6;
const RESCUE_HOUR: f32 = 8.0;
const LONGEST_DAWN_S: f32 = 3600.0;
/// The rescue's searchlight finds the post this long before the end.
const SEARCHLIGHT_S: f32 = 10.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    seconds: f32,
    enemies: usize,
    checkpoint_s: Option<f32>,
}

#[derive(Default, Serialize, Deserialize)]
struct Record {
    /// How many times the player has been there for the rescue.
    held: u32,
}

struct HoldOut {
    params: Params,
    rescue: Timer,
    checkpoint: Timer,
    next_wave: Timer,
    waves: u32,
    enemies: Vec<Person>,
    medkit: Option<Prop>,
}

mission!(HoldOut::new);

impl HoldOut {
    fn new(run: &mut Run) -> Result<Self> {
        run.add(FailWhenAllDown);
        run.add(CountKills { kinds: &["enemy"] });
        let params: Params = run.params()?;
        run.show(Everyone).sky(Sky::at_hour(FIRST_HOUR).fog(200.0, None))?;
        Ok(Self {
            rescue: Timer::after(params.seconds),
            checkpoint: Timer::after(params.checkpoint_s.unwrap_or(params.seconds / 2.0)),
            next_wave: Timer::after(2.0).then_every(SECONDS_BETWEEN_WAVES),
            waves: 0,
            enemies: Vec::new(),
            medkit: None,
            params,
        })
    }

    fn send_wave(&mut self, run: &mut Run) -> Result {
        self.waves += 1;
        run.set_score("waves", self.waves)?;
        run.hud(Everyone).notice(format!("Wave {}", self.waves))?;
        run.show(Everyone).sound(Sound::new("horn").pitch(0.6).caption("A wave is coming"))?;

        self.enemies.retain(|enemy| enemy.is_alive());
        let entries = run.markers("enemy")?;
        for _ in 0..self.params.enemies.min(MOST_ENEMIES - self.enemies.len()) {
            let Some(entry) = run.pick(&entries) else { break };
            let at = entry.moved(run.random() * 4.0, run.random() * 4.0);
            let enemy = run.spawn_person("enemy", at)?;
            enemy.set_side(Side::Hostile)?;
            enemy.hunt()?;
            run.show(Everyone).effect(Effect::smoke(at))?;
            self.enemies.push(enemy);
        }

        let supplies = run.markers("supply")?;
        if let (None, Some(&at)) = (self.medkit, run.pick(&supplies)) {
            let medkit = run.spawn_prop("medkit", at)?;
            medkit.set_pickup(true)?;
            medkit.set_label("Medkit")?;
            run.show(Everyone).loop_effect("medkit", Effect::glow(medkit).color("#6bff95"))?;
            self.medkit = Some(medkit);
        }
        Ok(())
    }
}

impl Mission for HoldOut {
    fn round_start(&mut self, run: &mut Run) -> Result {
        let hud = run.hud(Everyone);
        hud.objective("survive", "Stay alive until the rescue")?;
        hud.marker("post", Verb::Hold, run.zone("post")?, "The post")?;
        let (seconds, show) = (self.params.seconds, run.show(Everyone));
        show.music("tense")?;
        show.sky(Sky::at_hour(RESCUE_HOUR).fade(seconds.min(LONGEST_DAWN_S)))?;
        run.start(async move |run| {
            run.sleep((seconds - SEARCHLIGHT_S).max(seconds / 2.0)).await;
            let post = run.zone("post")?.pose.position;
            show.music("driving")?;
            show.loop_effect("searchlight", Effect::beam(post + vec3(8.0, 60.0, 0.0), post).size(2.5).color("#fff3bf"))
        });
        hud.clock("Rescue", seconds)
    }

    fn tick(&mut self, run: &mut Run) -> Result {
        if self.next_wave.rings() && self.params.enemies > 0 {
            self.send_wave(run)?;
        }
        if let Some(medkit) = self.medkit
            && let Some(pawn) = run.picked_up(medkit).and_then(Seat::pawn)
        {
            pawn.heal(MEDKIT_HEALS)?;
            run.show(Everyone).sound(Sound::new("pickup").at(pawn))?;
            run.show(Everyone).effect(Effect::sparks(pawn).color("#6bff95"))?;
            medkit.remove()?;
            self.medkit = None;
        }
        if self.checkpoint.rings() {
            run.save_checkpoint(&self.waves)?;
        }
        if self.rescue.rings() && !run.players().is_empty() {
            run.players()
                .into_iter()
                .try_for_each(|pawn| run.show(Everyone).animate(pawn, Animation::looped("cheer")))?;
            for seat in run.seats().into_iter().filter(|seat| seat.presence() == Presence::Present && !seat.is_bot()) {
                let held = seat.saved::<Record>()?.unwrap_or_default().held + 1;
                seat.save(&Record { held })?;
                run.set_seat_score(seat, "held", held)?;
            }
            run.complete()?;
        }
        Ok(())
    }
}
