//! Seeded games with `visibility = "sight"`, judged by trying the play page's camera in many directions.

use std::collections::VecDeque;
use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;

use glam::{Quat, Vec3};
use runhost_bots::Crew;
use runhost_protocol::binary::{Snapshot, StateEncoder, Version};
use runhost_protocol::kinds::MOVEMENT;
use runhost_protocol::{Entity, EntityId, Limits, PlayerInput, SeatIndex, SeatSpec, Simulation, TICKS_PER_STATE, Tick};
use runhost_room::{Concealment, Frame, Input, Opening, Package, Room, RunOpening};
use runhost_world::{DT, Halt, Nav};

/// A player shows its own pawn this far ahead of the others: a link of 150 ms, and a state's delay.
const LAG_TICKS: u32 = 12;
/// Half of what a 21:9 screen, a 16:9 one and an upright phone show, sideways and up, as tangents; and the camera's shoulder.
const SCREENS: [(f32, f32, f32); 3] = [(1.347, 0.577, 0.7), (1.026, 0.577, 0.7), (0.4, 0.869, 0.45)];
const WALKING_SPEED: f32 = 5.5;
const JUMP_SPEED: f32 = 7.0;
const BOOM_M: f32 = 3.7;
const WALL_GAP_M: f32 = 0.3;

/// Each counts one opponent of one team in one state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// A camera of the team could show it, from where its pawn is or from where that had got to when the state came.
    pub seen: Count,
    /// None could, but one could have after another step or a jump.
    pub nearly_seen: Count,
    /// Neither, and its steps and shots don't carry that far.
    pub hidden: Count,
    /// No pawn's own eyes could see it, whatever the cameras could.
    pub out_of_eyesight: Count,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    pub all: u32,
    pub withheld: u32,
}

/// A run of bots, with what a server does for each of them as if it were a player.
pub struct Game {
    pub room: Room,
    pub sent_bytes: usize,
    crew: Crew,
    concealment: Option<Concealment>,
    encoders: Vec<StateEncoder>,
    snapshot: Snapshot,
    tick: Tick,
}

impl Game {
    pub fn new(package: &Arc<Package>, players: usize, seed: u64, conceals: bool) -> Self {
        let teams = package.manifest.info.deal_teams(players).into_iter().enumerate();
        let roster: Vec<_> = teams.map(|(seat, team)| SeatSpec::new(format!("player-{seat}"), team)).collect();
        let is_level = package.manifest.info.mode == runhost_protocol::scene::Mode::Level;
        let mut params: runhost_protocol::JsonObject =
            package.manifest.params.iter().map(|(name, param)| (name.clone(), param.default.clone())).collect();
        // Both maps get their turn.
        params.get_mut("roundS").into_iter().for_each(|seconds| *seconds = 30.into());
        let (simulation, run) = (Simulation::NEWEST, (!is_level).then(|| RunOpening::new("sight", roster.clone())));
        let opening = Opening {
            simulation,
            digest: package.digest,
            seed,
            limits: Limits::default(),
            timing: Default::default(),
            params,
            run,
        };
        let (mut room, mut crew) = (Room::open(package.clone(), &opening), Crew::new(seed));
        for (seat, spec) in (0..).map(SeatIndex).zip(roster) {
            if is_level {
                let _ = room.handle(room.now(), Input::Enter(spec));
            }
            let _ = room.handle(room.now(), Input::Connect { seat, loads: false });
            crew.take_over(seat);
        }
        let encoders = (0..players).map(|_| StateEncoder::new(Version::V2)).collect();
        let concealment = conceals.then(Concealment::default);
        Self { room, sent_bytes: 0, crew, concealment, encoders, snapshot: Snapshot::default(), tick: Tick(0) }
    }

    /// Plays up to the next state, and gives it with the ids that each seat was sent.
    pub fn serve(&mut self) -> Option<(Frame, Vec<Vec<EntityId>>)> {
        self.tick.0 += TICKS_PER_STATE;
        self.room.advance(self.tick.due());
        let (room, seats) = (&mut self.room, (0..self.encoders.len() as u32).map(SeatIndex));
        while let Some(output) = room.poll_output() {
            if let (runhost_room::Output::Message(_, message), Some(concealment)) = (output, &mut self.concealment) {
                seats.clone().for_each(|seat| _ = concealment.censor(room, seat, &message));
            }
        }
        let frame = room.take_frame()?;
        self.snapshot.update_sized(&frame.entities, frame.radii.iter().copied());
        self.concealment.iter_mut().for_each(|it| it.look(room, seats.clone(), &frame.shots));
        let (mut entities, mut bytes) = (Vec::new(), Vec::new());
        let send = |(seat, encoder): (SeatIndex, &mut StateEncoder)| {
            let mut state = room.view(&frame, seat, &mut entities);
            self.concealment.iter().for_each(|it| it.censor_state(room, seat, &mut state, &mut entities));
            encoder.look_from(room.eye(seat));
            encoder.encode(&state, &self.snapshot, &entities, &mut bytes);
            entities.iter().map(|entity| entity.id).collect()
        };
        let sent = seats.zip(&mut self.encoders).map(send).collect();
        self.sent_bytes += bytes.len();
        Some((frame, sent))
    }

    /// The bots' inputs claim the lag of a real link.
    pub fn think(&mut self, frame: &Frame) {
        self.crew.play_through(&mut self.room, frame, |input| PlayerInput {
            seen_tick: Some(Tick(frame.tick.0.saturating_sub(LAG_TICKS - 1))),
            ..input
        });
    }
}

/// Games of each size take turns, from one against one to four against four.
pub fn players_for(seed: u64) -> usize {
    2 + seed as usize % 4 * 2
}

/// Plays at most so many seconds.
pub fn judge(package: &Arc<Package>, seed: u64, seconds: u32, tally: &mut Tally) -> anyhow::Result<()> {
    let (mut game, mut recent) = (Game::new(package, players_for(seed), seed, true), VecDeque::new());
    for _ in 0..seconds * 20 {
        let Some((frame, sent)) = game.serve() else { continue };
        game.think(&frame);
        if !game.room.rules().round_is_live() {
            recent.clear();
            continue;
        }
        recent.push_back((frame, sent));
        if recent.len() as u32 > LAG_TICKS / TICKS_PER_STATE + 1 {
            let terrain = package.terrain(game.room.map()).map_err(anyhow::Error::msg)?;
            let map = Nav::new(terrain.clone(), Simulation::NEWEST, Halt::default());
            judge_state(&map, &recent[0].0, &recent[1], &recent[recent.len() - 1].0, tally);
            recent.pop_front();
        }
    }
    Ok(())
}

fn judge_state(
    map: &Nav,
    before: &Frame,
    (frame, sent): &(Frame, Vec<Vec<EntityId>>),
    later: &Frame,
    tally: &mut Tally,
) {
    let is_alive = |pawn: &&Entity| pawn.traits.seat.is_some() && pawn.traits.health != Some(0);
    let pawns = || frame.entities.iter().filter(is_alive);
    for target in pawns() {
        let viewers: Vec<_> = pawns().filter(|pawn| pawn.traits.team != target.traits.team).collect();
        let Some(seat) = viewers.first().and_then(|viewer| viewer.traits.seat) else { continue };
        let is_sent = sent[seat.index()].contains(&target.id);
        // Its player sees from where its pawn has got to; whoever watches it, from where it is.
        let moved = later.entities.iter().filter(is_alive).filter(|pawn| viewers.iter().any(|it| it.id == pawn.id));
        let (feet, places): (Vec3, Vec<Vec3>) =
            (target.position.into(), viewers.iter().copied().chain(moved).map(|it| it.position.into()).collect());
        let by_eye =
            places.iter().any(|at| body_from(*at, feet).iter().any(|point| map.can_see(*at + Vec3::Y * 1.53, *point)));
        let is_seen = by_eye || places.iter().any(|at| a_camera_shows(map, *at + Vec3::Y * 1.76, feet));
        let shoots = frame.shots.iter().any(|shot| shot.by == target.id);
        let is_heard = places.iter().any(|at| at.distance(feet) < if shoots { 40.0 } else { 6.6 });
        let could_soon_see = |viewer: &&Entity| {
            let (at, was) = (Vec3::from(viewer.position), before.entities.iter().find(|it| it.id == viewer.id));
            let velocity = was.map_or(Vec3::ZERO, |was| (at - Vec3::from(was.position)).with_y(0.0) * 20.0);
            let head = at + Vec3::Y * 1.76;
            reach(velocity.clamp_length_max(WALKING_SPEED))
                .any(|way| map.can_see(head, head + way) && a_camera_shows(map, head + way, feet))
        };
        let is_nearly_seen = !is_seen && !is_heard && viewers.iter().any(could_soon_see);
        let is_hidden = !is_seen && !is_heard && !is_nearly_seen;
        let Tally { seen, nearly_seen, hidden, out_of_eyesight } = tally;
        for (count, applies) in
            [(seen, is_seen), (nearly_seen, is_nearly_seen), (hidden, is_hidden), (out_of_eyesight, !by_eye)]
        {
            count.all += u32::from(applies);
            count.withheld += u32::from(applies && !is_sent);
        }
    }
}

/// Where a player can get within the lag, by running in each of eight directions, and jumping at once, later or never.
fn reach(velocity: Vec3) -> impl Iterator<Item = Vec3> {
    let wishes = (0..8).map(|eighth| Quat::from_rotation_y(eighth as f32 * FRAC_PI_4) * Vec3::X * WALKING_SPEED);
    wishes.flat_map(move |wish| {
        [0, LAG_TICKS / 3, LAG_TICKS].map(|jumps_at| {
            let (mut level, mut place) = (velocity, Vec3::ZERO);
            for tick in 0..LAG_TICKS {
                let in_the_air = tick.checked_sub(jumps_at).map(|ticks| (ticks as f32 + 0.5) * DT);
                let acceleration = in_the_air.map_or(MOVEMENT.ground_acceleration, |_| MOVEMENT.air_acceleration);
                level = level.move_towards(wish, acceleration * DT);
                place += (level
                    + Vec3::Y * in_the_air.map_or(0.0, |seconds| JUMP_SPEED - MOVEMENT.person_gravity * seconds))
                    * DT;
            }
            place
        })
    })
}

/// Tries the look with the body at 45 places of each screen.
fn a_camera_shows(map: &Nav, head: Vec3, feet: Vec3) -> bool {
    let body = body_from(head, feet);
    let reach = |from: Vec3, way: Vec3, wanted: f32| {
        let wall = map.first_between(from, from + way * (wanted + WALL_GAP_M));
        from + way * wall.map_or(wanted, |(at, _)| (at.distance(from) - WALL_GAP_M).max(0.0))
    };
    let way = (body[0] - head).normalize_or(Vec3::X);
    let (yaw, pitch) = (libm::atan2f(-way.x, -way.z), libm::asinf(way.y));
    let steps = |count: i32| (-count..=count).map(move |step| step as f32 / count as f32 * 0.99);
    let places = |screen| steps(4).flat_map(move |x| steps(2).map(move |y| (screen, x, y)));
    SCREENS.iter().flat_map(places).any(|(&(wide, high, shoulder), x, y)| {
        let tilt = libm::atanf(high * y);
        let turn = Quat::from_rotation_y(yaw + libm::atanf(wide * x * libm::cosf(tilt)));
        let look = turn * Quat::from_rotation_x((pitch + tilt).clamp(-1.2, 1.1));
        let camera = reach(reach(head, turn * Vec3::X, shoulder), look * Vec3::Z, BOOM_M);
        body.iter().any(|point| {
            let on_screen = look.inverse() * (*point - camera);
            on_screen.x.abs() <= -on_screen.z * wide
                && on_screen.y.abs() <= -on_screen.z * high
                && map.can_see(camera, *point)
        })
    })
}

/// The middle of a pawn's capsule, and points round its edge as that looks from `eye`.
fn body_from(eye: Vec3, feet: Vec3) -> [Vec3; 10] {
    let side = (feet - eye).cross(Vec3::Y).normalize_or_zero();
    let [left, right] =
        [-1.0, 1.0].map(|way| [(0.35, 0.35), (0.35, 0.9), (0.35, 1.45), (0.25, 1.7)].map(|(out, up)| (out * way, up)));
    let points = [&[(0.0, 0.9), (0.0, 1.8)][..], &left, &right].concat();
    std::array::from_fn(|index| feet + side * points[index].0 + Vec3::Y * points[index].1)
}
