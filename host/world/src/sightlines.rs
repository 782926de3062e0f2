//! Whether a player's camera could show something, for deciding what the player is sent. Nothing here changes the world.
//!
//! A wrong "no" makes an opponent appear out of thin air, and a wrong "yes" only helps a cheat a little. So both ends are
//! widened: the viewer to wherever its camera could be with the target on the screen, and the target to an outline. That
//! gives a lattice of lines. The target is hidden if every line is blocked, and no gap opens between neighbours that
//! different pieces block. An opening that lies wholly inside a cell of the lattice is missed.
//!
//! What hid a target a moment ago mostly hides it still, so that is tried first, without any search of the map.

use glam::Vec3;
use rapier3d::prelude::{Ray, RayIntersection};

use crate::World;
use crate::meter::cost::GLANCE;
use crate::meter::{Halt, Meter};
use crate::occluder::Occluder;
use crate::solid::{Owner, Solid};

/// Where a camera on a boom of length 1 is while the target is at the edge of its picture: sideways, up and back. That
/// is at the side and in the corner of a screen that shows 55° to each side, and in the corner of an upright phone.
const BOOM_ENDS: [[f32; 3]; 3] = [[0.82, 0.0, 0.57], [0.67, 0.5, 0.55], [0.23, 0.66, 0.72]];
/// It stands this far to the right of the way that it looks.
const SHOULDER_M: f32 = 0.7;
/// A point stays this far from the wall that stops it.
const WALL_GAP_M: f32 = 0.02;
/// Gaps narrower than a lattice's cell over two to this power count as closed.
const HALVINGS: u32 = 6;
const MOST_REMEMBERED: usize = 6;

/// A step ahead. Then for the left and for the right: a step, the boom's ends from there, and the ground below the first.
const VIEWPOINTS: usize = 11;
const VIEW_EDGES: [[usize; 2]; 14] =
    [[0, 1], [1, 2], [2, 3], [3, 4], [2, 5], [0, 4], [0, 6], [6, 7], [7, 8], [8, 9], [7, 10], [0, 9], [4, 9], [5, 10]];
/// The top, the shoulders and the feet.
const OUTLINE_POINTS: usize = 5;
const OUTLINE_EDGES: [[usize; 2]; 8] = [[0, 1], [0, 2], [0, 3], [0, 4], [1, 2], [1, 3], [2, 4], [3, 4]];
/// A bit for each line.
const ALL_LINES: u64 = (1 << (VIEWPOINTS * OUTLINE_POINTS)) - 1;

/// A camera that its player turns freely round `head`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    pub head: Vec3,
    /// 0 for one that stays at the head.
    pub boom: f32,
    pub lead: Lead,
    /// How much higher the head may be by then.
    pub rise: f32,
    /// How far below the head the camera can be.
    pub drop: f32,
}

/// How a viewer can move until it shows this state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lead {
    pub seconds: f32,
    pub velocity: Vec3,
    pub top_speed: f32,
    pub acceleration: f32,
    /// On top of what it travels.
    pub metres: f32,
}

impl Lead {
    /// The furthest that it can be this way. One who runs the other way may also stay where it is, to whoever watches it.
    fn along(&self, way: Vec3) -> f32 {
        let speed = self.velocity.dot(way);
        let gain = (self.top_speed - speed).clamp(0.0, self.acceleration * self.seconds);
        let gaining_s = if gain > 0.0 { gain / self.acceleration } else { 0.0 };
        (speed * self.seconds + gain * (self.seconds - gaining_s / 2.0)).max(0.0) + self.metres
    }
}

/// An upright cylinder round something, with a cone on top. Heights are from its center.
#[derive(Clone, Copy)]
pub struct Outline {
    pub center: Vec3,
    pub radius: f32,
    pub above: f32,
    /// Where the cone begins.
    pub shoulders: f32,
    pub below: f32,
}

/// What hid one target from one viewpoint. It holds for one map.
#[derive(Default)]
pub struct LastBlockers(Vec<Occluder>);

pub struct Sightlines<'a> {
    world: &'a World,
    /// Its own, since the world's decides what a tick gets done.
    meter: Meter,
    most_work: u64,
}

struct Lattice {
    from: [Vec3; VIEWPOINTS],
    to: [Vec3; OUTLINE_POINTS],
}

/// A line that nothing blocks, or that there was no work left to follow.
struct Clear;

impl<'a> Sightlines<'a> {
    /// Past `most_work`, in about nanoseconds, whatever takes a search to decide counts as seen.
    pub fn new(world: &'a World, most_work: u64) -> Self {
        Self { world, meter: Meter::new(Halt::default()), most_work }
    }

    pub fn is_spent(&self) -> bool {
        self.meter.spent() > self.most_work
    }

    /// The quick and usual way to be seen.
    pub fn is_in_plain_view(&self, viewpoint: &Viewpoint, target: &Outline, last: &LastBlockers) -> bool {
        let line = [viewpoint.head, target.center + Vec3::Y * target.above / 2.0];
        self.meter.charge_each(last.0.len() + 1, GLANCE);
        self.is_spent() || !last.0.iter().any(|occluder| occluder.blocks(line)) && self.is_clear(line)
    }

    pub fn is_clear(&self, [from, to]: [Vec3; 2]) -> bool {
        self.first_solid(from, to).is_none()
    }

    pub fn could_see(&self, viewpoint: &Viewpoint, target: &Outline, last: &mut LastBlockers) -> bool {
        if self.is_spent() {
            return true;
        }
        self.meter.charge_each(VIEWPOINTS * OUTLINE_POINTS, GLANCE);
        // Walls can only bring the points closer together, so if the widest lattice is closed, the true one is.
        let widest = Lattice::between(viewpoint, target, |_, to, _| to);
        if last.0.first().is_some_and(|occluder| widest.blocked_by(occluder) == ALL_LINES) {
            return false;
        }
        // A camera inside a wall looks out of it.
        if self.first_solid(viewpoint.head, target.center).is_some_and(|(_, hit)| hit.time_of_impact == 0.0) {
            return true;
        }
        let lattice = Lattice::between(viewpoint, target, |from, to, slides| {
            if slides { self.slide(from, to) } else { self.stop_at_wall(from, to) }
        });
        let mut search = Search { lines: self, lattice, found: Vec::new() };
        last.0.drain(..).for_each(|occluder| search.add(occluder, true));
        let is_clear = search.run().is_err();
        search.found.retain(|found| found.is_fixed && found.lines != 0);
        search.found.sort_by_key(|found| found.lines.count_zeros());
        last.0.extend(search.found.iter().take(MOST_REMEMBERED).map(|found| found.occluder));
        is_clear
    }

    pub fn stop_at_wall(&self, from: Vec3, to: Vec3) -> Vec3 {
        self.first_solid(from, to).map_or(to, |(_, hit)| short_of(from, to, hit))
    }

    /// Goes the rest of the way along the wall that it meets, as one who runs down a corridor does.
    fn slide(&self, from: Vec3, to: Vec3) -> Vec3 {
        let Some((_, hit)) = self.first_solid(from, to) else { return to };
        let (stop, along) =
            (short_of(from, to, hit), (to - from).reject_from_normalized(hit.normal).normalize_or_zero());
        self.stop_at_wall(stop, stop + along * stop.distance(to))
    }

    /// A client shows a moving part ahead of where it is, so that hides nothing.
    fn first_solid(&self, from: Vec3, to: Vec3) -> Option<(&'a Solid, RayIntersection)> {
        let (ray, world) = (Ray::new(from, (to - from).try_normalize()?), self.world);
        let hides = |solid: &Solid| match solid.owner {
            Owner::Part(index) => world.part_state(index).visible && !world.parts[index].is_under_way(),
            _ => true,
        };
        let groups = [world.terrain().solids(), &world.nav.layout.parts];
        groups.into_iter().filter(|group| !group.all().is_empty()).fold(None, |nearest, group| {
            let length = nearest.map_or(from.distance(to), |(_, hit): (_, RayIntersection)| hit.time_of_impact);
            group.cast_ray(&ray, length, &self.meter, hides).or(nearest)
        })
    }
}

fn short_of(from: Vec3, to: Vec3, hit: RayIntersection) -> Vec3 {
    from.move_towards(to, (hit.time_of_impact - WALL_GAP_M).max(0.0))
}

impl Lattice {
    /// `go` gives where a point gets to, on its way from one place to another, and takes whether it slides.
    fn between(viewpoint: &Viewpoint, target: &Outline, go: impl Fn(Vec3, Vec3, bool) -> Vec3) -> Self {
        let (walk, go) = (|from, to| go(from, to, true), |from, to| go(from, to, false));
        let Viewpoint { head, boom, lead, rise, drop } = *viewpoint;
        let ahead = (target.center - head).normalize_or(Vec3::NEG_Z);
        let right = ahead.cross(Vec3::Y).normalize_or(Vec3::X);
        let up = right.cross(ahead);
        let step_towards = |way: Vec3| walk(head, head + way * lead.along(way));
        let [left_points, right_points] = [-1.0, 1.0].map(|side| {
            let step = step_towards(right * side);
            let [level, corner, top] = BOOM_ENDS.map(|[sideways, high, back]| {
                let shoulder = if boom > 0.0 && side > 0.0 { SHOULDER_M * back } else { 0.0 };
                let lift = if high > 0.0 { rise } else { 0.0 };
                go(
                    step,
                    step + (right * side * sideways + up * high - ahead * back) * boom
                        + right * shoulder
                        + Vec3::Y * lift,
                )
            });
            [step, level, corner, top, go(level, level - Vec3::Y * drop)]
        });
        let mut from = [step_towards(Vec3::Y.cross(right)); VIEWPOINTS];
        from[1..].copy_from_slice([left_points, right_points].as_flattened());

        let Outline { center, radius, above, shoulders, below } = *target;
        let point = |side: f32, height: f32| go(center, center + right * side * radius + Vec3::Y * height);
        let to =
            [point(0.0, above), point(-1.0, shoulders), point(1.0, shoulders), point(-1.0, -below), point(1.0, -below)];
        Self { from, to }
    }

    fn line(&self, index: usize) -> [Vec3; 2] {
        [self.from[index / OUTLINE_POINTS], self.to[index % OUTLINE_POINTS]]
    }

    fn blocked_by(&self, occluder: &Occluder) -> u64 {
        let (from, to) = (self.from.map(|it| occluder.in_own_axes(it)), self.to.map(|it| occluder.in_own_axes(it)));
        let lines = from.iter().rev().flat_map(|from| to.iter().rev().map(move |to| occluder.blocks_own(*from, *to)));
        lines.fold(0, |bits, is_blocked| bits << 1 | u64::from(is_blocked))
    }
}

struct Found {
    occluder: Occluder,
    /// Of the lattice, those that it blocks.
    lines: u64,
    /// It is the map's own, and no part's.
    is_fixed: bool,
}

struct Search<'a> {
    lines: &'a Sightlines<'a>,
    lattice: Lattice,
    found: Vec<Found>,
}

impl Search<'_> {
    fn add(&mut self, occluder: Occluder, is_fixed: bool) {
        self.lines.meter.charge_each(VIEWPOINTS * OUTLINE_POINTS, GLANCE);
        self.found.push(Found { occluder, lines: self.lattice.blocked_by(&occluder), is_fixed });
    }

    fn run(&mut self) -> Result<(), Clear> {
        // The highest and widest first, since those are the likeliest to be clear.
        for index in (0..VIEWPOINTS * OUTLINE_POINTS).rev() {
            if self.found.iter().all(|found| found.lines >> index & 1 == 0) {
                self.look_along(self.lattice.line(index))?;
                // Rounding must not leave the line open.
                self.found.iter_mut().next_back().into_iter().for_each(|found| found.lines |= 1 << index);
            }
        }
        if self.found.iter().any(|found| found.lines == ALL_LINES) {
            return Ok(());
        }
        let index = |from: usize, to: usize| from * OUTLINE_POINTS + to;
        let of_view = VIEW_EDGES.iter().flat_map(|ends| (0..OUTLINE_POINTS).map(|to| ends.map(|from| index(from, to))));
        let of_outline =
            OUTLINE_EDGES.iter().flat_map(|ends| (0..VIEWPOINTS).map(|from| ends.map(|to| index(from, to))));
        for [a, b] in of_view.chain(of_outline) {
            let both = 1 << a | 1 << b;
            if self.found.iter().all(|found| found.lines & both != both) {
                self.sweep(self.lattice.line(a), self.lattice.line(b), HALVINGS)?;
            }
        }
        Ok(())
    }

    fn look_along(&mut self, [from, to]: [Vec3; 2]) -> Result<(), Clear> {
        let (solid, _) = self.lines.first_solid(from, to).filter(|_| !self.lines.is_spent()).ok_or(Clear)?;
        let ray = Ray::new(from, (to - from).normalize_or_zero());
        let occluder = Occluder::met_by(solid, &ray, from.distance(to), &self.lines.meter).ok_or(Clear)?;
        self.add(occluder, solid.owner == Owner::Map);
        Ok(())
    }

    /// Both lines are blocked. Looks for one between them that isn't.
    fn sweep(&mut self, a: [Vec3; 2], b: [Vec3; 2], halvings: u32) -> Result<(), Clear> {
        self.lines.meter.charge_each(self.found.len(), GLANCE * 3);
        if halvings == 0 || self.found.iter().any(|found| found.occluder.blocks(a) && found.occluder.blocks(b)) {
            return Ok(());
        } else if self.lines.is_spent() {
            return Err(Clear);
        }
        let middle = [a[0].midpoint(b[0]), a[1].midpoint(b[1])];
        if !self.found.iter().any(|found| found.occluder.blocks(middle)) {
            self.look_along(middle)?;
        }
        self.sweep(a, middle, halvings - 1)?;
        self.sweep(middle, b, halvings - 1)
    }
}
