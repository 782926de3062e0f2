//! Football with cars. It shows a ball and its touches, an ability with a meter, frozen cars, a camera that a player
//! switches, and a match as a task.

mod cameras;
mod garage;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use runhost_sdk::Anchor;
use runhost_sdk::prelude::*;
use serde::Deserialize;

use cameras::Cameras;
use garage::Garage;

const TEAMS: [Team; 2] = [Team(0), Team(1)];
const TEAM_COLORS: [&str; 2] = ["#ff5a52", "#3d9bff"];
const OVERTIME_S: f32 = 90.0;
/// A ball that is wedged somewhere, or that everyone has given up on, is kicked off again.
const DEAD_BALL_S: f32 = 25.0;
const CELEBRATION_S: f32 = 2.5;
const GOAL_BLAST: Blast = Blast { radius: 16.0, damage: 0.0, push: 14.0 };

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    goals: f64,
    match_s: f32,
}

struct Football {
    params: Params,
    pitch: Rc<Pitch>,
    briefing: Timer,
    cameras: Cameras,
}

/// What the match's task and the listeners share.
#[derive(Default)]
struct Pitch {
    garage: RefCell<Garage>,
    ball: Cell<Option<Prop>>,
    last_touch: Cell<Option<Seat>>,
}

mission!(|run| {
    run.add(Flyover(3.5));
    run.show(Everyone).sky(Sky::at_hour(16.0))?;
    run.show(Everyone).music(Sound::new("driving").volume(0.7))?;
    Ok(Football {
        params: run.params()?,
        pitch: Rc::default(),
        briefing: Timer::default(),
        cameras: Cameras::default(),
    })
});

impl Mission for Football {
    fn round_start(&mut self, run: &mut Run) -> Result {
        let (pitch, params) = (self.pitch.clone(), self.params);
        *pitch.garage.borrow_mut() = Garage::open(run)?;
        self.briefing = Timer::every(0.25);
        TEAMS.into_iter().try_for_each(|team| run.set_team_score(team, "goals", 0))?;
        run.hud(Everyone).objective("goal", format!("First to {} goals", params.goals))?;
        run.show(Everyone).loop_sound("crowd", Sound::new("crowd").volume(0.5).caption(""))?;
        run.start(async move |run| play_match(run, &pitch, params).await);
        Ok(())
    }

    fn spawned(&mut self, run: &mut Run, seat: Seat) -> Result {
        self.pitch.garage.borrow_mut().give_car(run, seat)
    }

    fn tick(&mut self, run: &mut Run) -> Result {
        let garage = &mut self.pitch.garage.borrow_mut();
        garage.burn_and_refill(run)?;
        garage.right_cars()?;
        self.cameras.update(run, self.pitch.ball.get())?;
        for touch in run.touches() {
            if let Some(seat) = touch.other.and_then(|car| Car(car).driver()?.seat()) {
                self.pitch.last_touch.set(Some(seat));
                run.add_seat_score(seat, "touches", 1)?;
                run.show(Everyone).effect(Effect::sparks(touch.position).color(TEAM_COLORS[seat.team().0 as usize]))?;
            }
        }
        match self.pitch.ball.get().filter(|_| self.briefing.rings()) {
            Some(ball) => TEAMS.into_iter().try_for_each(|team| brief(run, garage, team, ball)),
            None => Ok(()),
        }
    }

    fn gone(&mut self, _: &mut Run, seats: &[Seat]) -> Result {
        seats.iter().try_for_each(|&seat| self.pitch.garage.borrow_mut().scrap_car(seat))
    }

    fn game_over(&mut self, run: &mut Run) -> Option<Verdict> {
        run.verdict()
    }
}

async fn play_match(run: &mut Run, pitch: &Pitch, params: Params) -> Result {
    let mut seconds_left = params.match_s;
    let has_won = |run: &Run| TEAMS.into_iter().any(|team| run.team_score(team, "goals") >= params.goals);
    while seconds_left > 0.0 && !has_won(run) {
        seconds_left -= play_for_a_goal(run, pitch, "", seconds_left).await?;
    }
    seconds_left = OVERTIME_S;
    while seconds_left > 0.0 && run.leader("goals").is_none() {
        run.hud(Everyone).objective("goal", "Overtime: the next goal wins")?;
        seconds_left -= play_for_a_goal(run, pitch, "Overtime", seconds_left).await?;
    }
    run.end_round(run.leader("goals").map_or(Verdict::Draw, Verdict::Won))
}

/// From a kick-off until a goal, a dead ball or the whistle. Gives the seconds that were played.
async fn play_for_a_goal(run: &mut Run, pitch: &Pitch, period: &str, seconds: f32) -> Result<f32> {
    let ball = kick_off(run, pitch).await?;
    run.hud(Everyone).clock(period, seconds)?;
    let began = run.seconds();
    let goal = run.next(|run| TEAMS.into_iter().find(|&team| goal_of(run, team).is_ok_and(|goal| goal.contains(ball))));
    let ending = race(goal, race(run.sleep(seconds), dead_ball(run))).await;
    // One tick more than a sleep can fall short by.
    let played = run.seconds() - began + 0.02;
    run.hud(Everyone).clear_clock()?;
    match ending {
        Winner::First(conceding) => celebrate(run, pitch, ball, opponent_of(conceding)).await?,
        Winner::Second(_) => pitch.ball.take().map_or(Ok(()), |ball| ball.remove())?,
    }
    Ok(played)
}

async fn kick_off(run: &mut Run, pitch: &Pitch) -> Result<Prop> {
    // A little to one side, so that no two kick-offs are the same.
    let spot = run.marker("centre")?.position + vec3(run.random() * 4.0 - 2.0, 0.0, 0.0);
    let ball = run.spawn_prop("ball", spot)?;
    run.show(Everyone).loop_effect("ball", Effect::trail(ball).size(0.6).color("#ffffff"))?;
    pitch.ball.set(Some(ball));
    pitch.last_touch.set(None);
    pitch.garage.borrow_mut().line_up()?;
    // The first follows the host's own countdown.
    let is_first = run.seconds() < 1.0;
    for count in ["3", "2", "1"].into_iter().filter(|_| !is_first) {
        run.hud(Everyone).notice(count)?;
        run.show(Everyone).sound(Sound::new("beep").caption(""))?;
        run.sleep(0.8).await;
    }
    pitch.garage.borrow_mut().release()?;
    run.hud(Everyone).notice("Go!")?;
    run.show(Everyone).sound(Sound::new("whistle").caption(""))?;
    Ok(ball)
}

async fn dead_ball(run: &Run) {
    let touched = || run.next(|run| run.touches().into_iter().find_map(|touch| touch.other));
    while let Winner::First(_) = race(touched(), run.sleep(DEAD_BALL_S)).await {}
}

async fn celebrate(run: &mut Run, pitch: &Pitch, ball: Prop, team: Team) -> Result {
    run.add_team_score(team, "goals", 1)?;
    let news = match pitch.last_touch.get() {
        Some(scorer) if scorer.team() == team => {
            run.add_seat_score(scorer, "goals", 1)?;
            format!("GOAL! {} scores for {}", scorer.name(), team.name())
        }
        Some(unlucky) => {
            run.add_seat_score(unlucky, "ownGoals", 1)?;
            format!("Own goal by {}", unlucky.name())
        }
        None => format!("GOAL for {}", team.name()),
    };
    run.hud(Everyone).notice(news)?;
    let (show, net) = (run.show(Everyone), ball.position().unwrap_or(Vec3::ZERO));
    run.explode(net, GOAL_BLAST, None)?;
    show.effect(Effect::confetti(net + vec3(0.0, 8.0, 0.0)).size(14.0).color(TEAM_COLORS[team.0 as usize]))?;
    show.sound("cheer")?;
    show.sound(Sound::new("horn").pitch(0.7).caption(""))?;
    show.shake(0.6, 0.8)?;
    // From the pitch, drawing back from the goal.
    let view = |metres: f32| vec3(net.x * 0.5, metres * 0.3, net.z - net.z.signum() * metres);
    show.cutscene(&Cutscene::starting(view(24.0), net).then(view(38.0), net, CELEBRATION_S))?;
    pitch.ball.set(None);
    ball.remove()?;
    run.sleep(CELEBRATION_S).await;
    Ok(())
}

/// The two who are nearest go for the ball, and a third covers the goal.
fn brief(run: &Run, garage: &Garage, team: Team, ball: Prop) -> Result {
    let Some(at) = ball.position() else { return Ok(()) };
    let (own_goal, their_goal) = (goal_of(run, team)?.pose.position, goal_of(run, opponent_of(team))?.pose.position);
    let mut cars: Vec<(Seat, Car)> = garage.cars().filter(|(seat, _)| seat.team() == team).collect();
    cars.sort_by(|(_, a), (_, b)| a.distance_to(at).total_cmp(&b.distance_to(at)));
    for (rank, (seat, _)) in cars.into_iter().enumerate() {
        let hud = run.hud(seat);
        if rank == 2 && seat.is_bot() {
            hud.marker("play", Verb::Reach, Anchor::around(own_goal + (at - own_goal) * 0.35, 6.0), "Cover")?;
            hud.advise("play", &Advice { straight: true, ..Advice::default() })?;
        } else {
            hud.marker("play", Verb::Reach, ball, "Ball")?;
            hud.advise(
                "play",
                &Advice { towards: Some(their_goal), ability: Some("boost".into()), ..Advice::default() },
            )?;
        }
    }
    Ok(())
}

fn goal_of(run: &Run, team: Team) -> Result<Zone> {
    run.zone(["goal0", "goal1"][team.0 as usize])
}

fn opponent_of(team: Team) -> Team {
    Team(1 - team.0)
}
