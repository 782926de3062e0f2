//! Hold zones, best of three. It shows a mission made of the SDK's pieces, team scores, haste and a map switch.

use runhost_sdk::prelude::*;
use serde::Deserialize;

const ZONES: [&str; 3] = ["A", "B", "C"];
const MAPS: [&str; 2] = ["docks", "plaza"];
const HOURS: [f32; 2] = [10.0, 16.8];
const TEAM_COLORS: [&str; 2] = ["#ff5a52", "#3d9bff"];
const POINTS_TO_WIN: f64 = 150.0;
/// A team takes a zone by being alone in it this long.
const SECONDS_TO_TAKE: u32 = 2;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    round_s: f32,
}

struct TurfWar {
    turf: Vec<Turf>,
    second: Timer,
    haste_announced: bool,
}

struct Turf {
    zone: Zone,
    owner: Option<Team>,
    /// The team that is alone in it, and for how many seconds.
    claim: Option<(Team, u32)>,
}

mission!(|run| {
    let Params { round_s } = run.params()?;
    run.set_round_limit(round_s, round_s / 4.0)?;
    run.add(ScoreLimit { score: "points", limit: POINTS_TO_WIN });
    run.add(BestOf(3));
    run.add(RespawnAfter(4.0));
    run.add(CountKills { kinds: &[] });
    Ok(TurfWar { turf: Vec::new(), second: Timer::default(), haste_announced: false })
});

impl Mission for TurfWar {
    fn round_start(&mut self, run: &mut Run) -> Result {
        let turf = ZONES.iter().map(|name| Ok(Turf { zone: run.zone(name)?, owner: None, claim: None }));
        *self = Self { turf: turf.collect::<Result<_>>()?, second: Timer::every(1.0), haste_announced: false };
        run.hud(Everyone).objective("goal", format!("Hold zones: first to {POINTS_TO_WIN} points"))?;
        run.show(Everyone).sky(Sky::at_hour(HOURS[usize::from(run.map() == MAPS[1])]))?;
        run.show(Everyone).music("tense")?;
        self.turf.iter().try_for_each(|turf| turf.mark(run))
    }

    fn tick(&mut self, run: &mut Run) -> Result {
        if run.haste() && !std::mem::replace(&mut self.haste_announced, true) {
            run.hud(Everyone).notice("Haste: zones count double")?;
            run.show(Everyone).sound(Sound::new("siren").caption(""))?;
            run.show(Everyone).music("driving")?;
        }
        if self.second.rings() {
            self.turf.iter_mut().try_for_each(|turf| turf.count_second(run))?;
        }
        Ok(())
    }

    fn round_end(&mut self, run: &mut Run, verdict: &Verdict) -> Result {
        for (team, pawn) in run.players().into_iter().filter_map(|pawn| Some((pawn.seat()?.team(), pawn))) {
            run.show(Everyone).animate(pawn, if *verdict == Verdict::Won(team) { "cheer" } else { "surrender" })?;
        }
        run.switch_map(MAPS[run.round() as usize % MAPS.len()])
    }
}

impl Turf {
    fn count_second(&mut self, run: &mut Run) -> Result {
        let inside = self.zone.seats();
        let alone =
            inside.first().map(|seat| seat.team()).filter(|&team| inside.iter().all(|seat| seat.team() == team));
        self.claim = alone.map(|team| match self.claim {
            Some((claimant, seconds)) if claimant == team => (team, seconds + 1),
            _ => (team, 1),
        });
        if let Some((team, SECONDS_TO_TAKE)) = self.claim.filter(|&(team, _)| self.owner != Some(team)) {
            self.owner = Some(team);
            inside.iter().try_for_each(|&seat| run.add_seat_score(seat, "captures", 1))?;
            run.hud(Everyone).notice(format!("{} takes {}", team.name(), self.zone.name))?;
            run.show(Everyone).effect(Effect::confetti(&self.zone).color(TEAM_COLORS[team.0 as usize]))?;
            for listener in run.teams() {
                run.show(listener)
                    .sound(Sound::new(if listener == team { "success" } else { "failure" }).caption(""))?;
            }
            self.mark(run)?;
        }
        match self.owner {
            Some(owner) => run.add_team_score(owner, "points", if run.haste() { 2 } else { 1 }),
            None => Ok(()),
        }
    }

    /// Each team is told to hold what isn't its own yet.
    fn mark(&self, run: &Run) -> Result {
        let name = &self.zone.name;
        let label = self.owner.map_or(name.clone(), |owner| format!("{name} ({})", owner.name()));
        let (floor, color) =
            (self.zone.pose.position, self.owner.map_or("#ffffff", |team| TEAM_COLORS[team.0 as usize]));
        let beacon = Effect::beam(floor + vec3(0.0, 3.0, 0.0), floor + vec3(0.0, 40.0, 0.0));
        run.show(Everyone).loop_effect(name, beacon.size(0.4).color(color))?;
        run.teams().into_iter().try_for_each(|team| {
            let verb = if self.owner == Some(team) { Verb::Reach } else { Verb::Hold };
            run.hud(team).marker(name, verb, &self.zone, &label)
        })
    }
}
