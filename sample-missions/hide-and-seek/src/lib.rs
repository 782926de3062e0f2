//! Hiders pass as props. It shows a menu, disguises, freezing, a weapon that is swung, changing team, placings,
//! and a camera for each role.

mod market;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use runhost_sdk::prelude::*;
use runhost_sdk::{Anchor, Show};
use serde::Deserialize;

use market::{DISGUISES, Market};

const HIDERS: Team = Team(0);
const SEEKERS: Team = Team(1);
/// The hiders' turns, once the search is on.
const FROZEN_S: f32 = 18.0;
const FREE_S: f32 = 7.0;
const SEEKER_SPEED: f32 = 5.6;
/// Tagging a real prop costs a seeker this long at this speed, so that it can't just tag them all.
const BLUNDER_S: f32 = 2.5;
const BLUNDER_SPEED: f32 = 2.0;
/// A whistle earns a hider this much, and shows the seekers to within this many metres where it is.
const WHISTLE_POINTS: f64 = 15.0;
const WHISTLE_BLUR_M: f32 = 5.0;
const WHISTLE_S: f32 = 6.0;
/// A frozen hider watches the seekers from this far above.
const LOOKOUT_M: f32 = 14.0;
/// How long everyone is shown where the last hiders were.
const REVEAL_S: f32 = 3.0;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    hide_s: f32,
    seek_s: f32,
}

#[derive(Default)]
struct HideAndSeek {
    market: Rc<RefCell<Market>>,
    /// Each found hider, with how many were still hidden then.
    found: BTreeMap<Seat, u32>,
    second: Timer,
}

mission!(|run| {
    run.add(Flyover(3.5));
    run.show(Everyone).sky(Sky::at_hour(15.5))?;
    Ok(HideAndSeek::default())
});

impl Mission for HideAndSeek {
    fn round_start(&mut self, run: &mut Run) -> Result {
        *self = Self { market: Rc::new(Market::furnish(run)?.into()), ..Self::default() };
        let items = DISGUISES.map(|(kind, label, color)| Item::new(kind, label).color(color));
        run.hud(HIDERS).menu_once("disguise", "Hide as a…", &items)?;
        let (params, market) = (run.params()?, self.market.clone());
        self.second = Timer::every(1.0);
        run.show(Everyone).music("playful")?;
        run.show(SEEKERS).camera(Camera::FIRST_PERSON)?;
        run.start(async move |run| play(run, &market, params).await);
        Ok(())
    }

    fn spawned(&mut self, run: &mut Run, seat: Seat) -> Result {
        let Some(pawn) = seat.pawn() else { return Ok(()) };
        if seat.team() == SEEKERS {
            return make_seeker(pawn);
        }
        // For whoever doesn't get round to choosing.
        pawn.set_disguise(run.pick(&DISGUISES).map(|(kind, ..)| *kind))?;
        run.hud(seat).objective("goal", "Choose a disguise, and stand where it looks at home")?;
        self.market.borrow_mut().suggest_nook(run, seat)
    }

    fn tick(&mut self, run: &mut Run) -> Result {
        for choice in run.choices() {
            let Some(pawn) = choice.seat.pawn() else { continue };
            pawn.set_disguise(choice.id.as_str())?;
            poof(run.show(HIDERS), pawn)?;
        }
        run.presses("whistle").into_iter().try_for_each(|press| whistle(run, press.seat))?;
        for shot in run.shots() {
            match (shot.by, shot.hit.map(Entity::seat)) {
                (Some(seeker), Some(Some(seat))) if seat.team() == HIDERS => self.find(run, seeker, seat)?,
                (Some(seeker), Some(None)) => blunder(run, seeker),
                _ => {}
            }
        }
        if self.second.rings() {
            hiders(run).into_iter().try_for_each(|(seat, _)| run.add_seat_score(seat, "points", 1))?;
            count_hiders(run)?;
            self.market.borrow_mut().guide_seekers(run)?;
        }
        Ok(())
    }

    fn round_over(&mut self, run: &mut Run) -> Option<Verdict> {
        (hiders(run).is_empty() && !self.found.is_empty()).then(|| win(run, SEEKERS))
    }

    /// Hiders are placed by how long they lasted.
    fn round_end(&mut self, run: &mut Run, _: &Verdict) -> Result {
        hiders(run).into_iter().try_for_each(|(seat, _)| seat.set_place(1))?;
        self.found.iter().try_for_each(|(seat, still_hidden)| seat.set_place(still_hidden + 1))
    }

    fn game_over(&mut self, run: &mut Run) -> Option<Verdict> {
        run.verdict()
    }
}

impl HideAndSeek {
    fn find(&mut self, run: &mut Run, seeker: Person, seat: Seat) -> Result {
        let Some((pawn, finder)) = seat.pawn().zip(seeker.seat()) else { return Ok(()) };
        seat.play_for(SEEKERS)?;
        pawn.set_disguise(None)?;
        pawn.set(Property::FROZEN, false)?;
        make_seeker(pawn)?;
        run.show(Everyone).animate(pawn, "surrender")?;
        run.show(Everyone).effect(Effect::confetti(pawn))?;
        poof(run.show(Everyone), pawn)?;
        self.found.insert(seat, hiders(run).len() as u32);
        count_hiders(run)?;
        seat.excuse(false)?;
        run.add_seat_score(finder, "found", 1)?;
        run.hud(seat).objective("goal", "You were found. Now help find the others")?;
        run.hud(Everyone).notice(format!("{} found {}", finder.name(), seat.name()))
    }
}

async fn play(run: &mut Run, market: &RefCell<Market>, params: Params) -> Result {
    let seekers: Vec<Seat> = run.seats().into_iter().filter(|seat| seat.team() == SEEKERS).collect();
    seekers.iter().try_for_each(|seat| seat.excuse(true))?;
    run.hud(SEEKERS).objective("goal", "Wait in the barn. Then tag whatever looks out of place")?;
    run.hud(Everyone).clock("Hiding", params.hide_s)?;
    run.sleep(params.hide_s).await;

    seekers.iter().try_for_each(|seat| seat.excuse(false))?;
    run.hud(HIDERS).clear_widget("disguise")?;
    for (seat, _) in hiders(run) {
        // Keeping still is how a hider plays.
        seat.excuse(true)?;
        run.hud(seat).clear_marker("nook")?;
        run.hud(seat).objective("goal", "Don't be found. Whistle for points, if you dare")?;
    }
    market.borrow_mut().open_barn(run)?;
    run.hud(SEEKERS).objective("goal", "Tag whatever looks out of place")?;
    run.hud(Everyone).notice("Ready or not!")?;
    run.show(Everyone).sound(Sound::new("door").pitch(0.7).caption("The barn opens"))?;
    run.show(Everyone).music("tense")?;
    run.show(Everyone).sky(Sky::at_hour(17.6).fade(params.seek_s))?;
    run.hud(Everyone).clock("Seeking", params.seek_s)?;
    let turns = run.start(take_turns);
    run.sleep(params.seek_s).await;
    turns.cancel();
    reveal(run)?;
    run.sleep(REVEAL_S).await;
    run.end_round(win(run, HIDERS))
}

async fn take_turns(run: &mut Run) -> Result {
    for (frozen, seconds, label, color) in
        [(true, FROZEN_S, "Frozen", "#4ea8de"), (false, FREE_S, "Free to move", "#80b918")].into_iter().cycle()
    {
        hiders(run).into_iter().try_for_each(|(_, pawn)| pawn.set(Property::FROZEN, frozen))?;
        run.show(HIDERS).camera(frozen.then(|| Camera::above(LOOKOUT_M, 0.6, 0.0)))?;
        let turn = Timer::after(seconds);
        while let Some(left) = turn.seconds_left().filter(|&left| left > 0.0) {
            run.hud(HIDERS).bar("turn", label, left / seconds, color)?;
            run.sleep(0.1).await;
        }
    }
    Ok(())
}

/// The time is up: nobody can be tagged any more, and those who lasted show through the walls.
fn reveal(run: &Run) -> Result {
    run.hud(Everyone).clear_clock()?;
    run.hud(Everyone).notice("Time is up")?;
    run.players().into_iter().try_for_each(|pawn| pawn.set_weapon(None))?;
    hiders(run).into_iter().try_for_each(|(_, pawn)| {
        pawn.set_disguise(None)?;
        run.show(Everyone).outline(pawn, "#ffd23f")?;
        run.show(Everyone).animate(pawn, Animation::looped("dance"))?;
        poof(run.show(Everyone), pawn)
    })
}

fn poof(show: Show, pawn: Person) -> Result {
    show.effect(Effect::smoke(pawn).color("#ffffff"))?;
    show.sound(Sound::new("pop").at(pawn).reach(25.0))
}

fn make_seeker(pawn: Person) -> Result {
    pawn.set_weapon("tag")?;
    pawn.set(Property::SPEED, SEEKER_SPEED)?;
    pawn.set(Property::INVULNERABLE, true)?;
    pawn.allow_ability("whistle", false)
}

fn blunder(run: &mut Run, seeker: Person) {
    run.start(async move |run| {
        // It may have left meanwhile, which is no error.
        let _ = seeker.set(Property::SPEED, BLUNDER_SPEED);
        if let Some(seat) = seeker.seat() {
            run.hud(seat).notice("That one is real")?;
            run.show(seat).sound(Sound::new("failure").caption(""))?;
            run.show(seat).shake(0.4, 0.4)?;
        }
        run.sleep(BLUNDER_S).await;
        let _ = seeker.set(Property::SPEED, SEEKER_SPEED);
        Ok(())
    });
}

fn whistle(run: &mut Run, seat: Seat) -> Result {
    let Some(at) = seat.pawn().and_then(|pawn| pawn.position()) else { return Ok(()) };
    let blur = vec3(run.random() - 0.5, 0.0, run.random() - 0.5) * WHISTLE_BLUR_M;
    let key = format!("whistle{}", seat.0);
    run.add_seat_score(seat, "points", WHISTLE_POINTS)?;
    run.show(Everyone).sound(Sound::new("whistle").at(at + blur).reach(80.0))?;
    run.hud(Everyone).marker(&key, Verb::Reach, Anchor::around(at + blur, WHISTLE_BLUR_M), "A whistle")?;
    run.start(async move |run| {
        run.sleep(WHISTLE_S).await;
        run.hud(Everyone).clear_marker(&key)
    });
    Ok(())
}

fn count_hiders(run: &Run) -> Result {
    run.hud(Everyone).counter("hidden", "Still hidden", hiders(run).len() as u32, None)
}

fn hiders(run: &Run) -> Vec<(Seat, Person)> {
    run.seats().into_iter().filter(|seat| seat.team() == HIDERS).filter_map(|seat| Some((seat, seat.pawn()?))).collect()
}

/// A team that has left the run can't win it.
fn win(run: &Run, team: Team) -> Verdict {
    if run.teams().contains(&team) { Verdict::Won(team) } else { Verdict::Draw }
}
