use runhost_sdk::prelude::*;
use serde::Deserialize;

#[derive(Deserialize)]
struct Params {
    guards: usize,
}

struct Heist {
    params: Params,
    loot: Option<Prop>,
    is_carried: bool,
}

mission!(|run| {
    run.add(FailWhenAllDown);
    Ok(Heist { params: run.params()?, loot: None, is_carried: false })
});

impl Mission for Heist {
    /// The world is empty at the start of every attempt.
    fn round_start(&mut self, run: &mut Run) -> Result {
        for &post in run.markers("guard")?.iter().cycle().take(self.params.guards) {
            let guard = run.spawn_person("enemy", post)?;
            guard.set_side(Side::Hostile)?;
            guard.guard(post, 25.0)?;
        }
        let loot = run.spawn_prop("pickup", run.marker("loot")?)?;
        loot.set_usable("Take the loot")?;
        self.loot = Some(loot);
        self.point_at_loot(run, loot)
    }

    fn tick(&mut self, run: &mut Run) -> Result {
        let Some(loot) = self.loot else { return Ok(()) };
        if let Some(thief) = run.used(loot).and_then(Seat::pawn).filter(|thief| thief.is_alive()) {
            loot.attach_to(thief)?;
            self.is_carried = true;
            let hud = run.hud(Everyone);
            hud.notice("The loot is taken")?;
            hud.objective("goal", "Bring the loot to the exit")?;
            hud.marker("goal", Verb::Reach, run.zone("exit")?, "Exit")?;
        }
        // Whoever dies drops what it carries.
        if self.is_carried && loot.carrier().is_none() {
            self.point_at_loot(run, loot)?;
        }
        if run.zone("exit")?.contains(loot) {
            run.complete()?;
        }
        Ok(())
    }
}

impl Heist {
    fn point_at_loot(&mut self, run: &Run, loot: Prop) -> Result {
        self.is_carried = false;
        run.hud(Everyone).objective("goal", "Take the loot")?;
        run.hud(Everyone).marker("goal", Verb::Use, loot, "Loot")
    }
}
