//! Stay alive until the clock runs out. It shows params, timers, enemies and pickups.

use runhost_sdk::prelude::*;
use serde::Deserialize;

const SECONDS_BETWEEN_WAVES: f32 = 12.0;
const MOST_ENEMIES: usize = 150;
const MEDKIT_HEALS: f32 = 40.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    seconds: f32,
    enemies: usize,
    checkpoint_s: Option<f32>,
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

        self.enemies.retain(|enemy| enemy.is_alive());
        let entries = run.markers("enemy")?;
        for _ in 0..self.params.enemies.min(MOST_ENEMIES - self.enemies.len()) {
            let Some(entry) = run.pick(&entries) else { break };
            let at = entry.moved(run.random() * 4.0, run.random() * 4.0);
            let enemy = run.spawn_person("enemy", at)?;
            enemy.set_side(Side::Hostile)?;
            enemy.hunt()?;
            self.enemies.push(enemy);
        }

        let supplies = run.markers("supply")?;
        if let (None, Some(&at)) = (self.medkit, run.pick(&supplies)) {
            let medkit = run.spawn_prop("medkit", at)?;
            medkit.set_pickup(true)?;
            medkit.set_label("Medkit")?;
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
        hud.clock("Rescue", self.params.seconds)
    }

    fn tick(&mut self, run: &mut Run) -> Result {
        if self.next_wave.rings() && self.params.enemies > 0 {
            self.send_wave(run)?;
        }
        if let Some(medkit) = self.medkit
            && let Some(pawn) = run.picked_up(medkit).and_then(Seat::pawn)
        {
            pawn.heal(MEDKIT_HEALS)?;
            medkit.remove()?;
            self.medkit = None;
        }
        if self.checkpoint.rings() {
            run.save_checkpoint(&self.waves)?;
        }
        if self.rescue.rings() && !run.players().is_empty() {
            run.complete()?;
        }
        Ok(())
    }
}
