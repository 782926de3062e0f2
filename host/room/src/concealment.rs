//! With `visibility = "sight"`: whom each team can neither see nor hear, and taking them out of what it is told.
//!
//! It is kept by whoever sends the states, and not by the room: it is neither saved nor replayed, and changes no run.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use runhost_artifact::Visibility;
use runhost_protocol::show::{Camera, LastingContent, Moment, Sound, Spot};
use runhost_protocol::socket::{Hud, Marker, ServerMessage};
use runhost_protocol::{EntityId, Millis, SeatIndex, Shot, State, TeamIndex, bounds};
use runhost_world::{Class, Entity, LastBlockers, Side, Sightlines, Viewpoint, noise_of};

use crate::Room;
use crate::game::Game;

/// How long something is sent without another look. What is in plain view takes a while to get out of every camera's.
const IN_PLAIN_VIEW_STEPS: u32 = 12;
const AT_AN_EDGE_STEPS: u32 = 6;
/// Whatever has moved further since it was seen was put there, as at a respawn.
const LEAP_M: f32 = 8.0;
/// How exactly a hidden entity's sound is placed.
const HEARD_TO_M: f32 = 4.0;

#[derive(Default)]
pub struct Concealment {
    map: String,
    teams: BTreeMap<TeamIndex, TeamSight>,
    /// For each seat, the entities whose markers its HUD was last sent without.
    withheld_markers: BTreeMap<SeatIndex, Vec<EntityId>>,
}

#[derive(Default)]
struct TeamSight {
    /// What could be hidden, and isn't carried by anything.
    targets: BTreeMap<EntityId, Target>,
    /// Those of them that are, and all that they carry. In order.
    hidden: Vec<EntityId>,
    /// Where its players are. `None` while a camera shows everything.
    ears: Option<Vec<Vec3>>,
    looked_at: Option<Millis>,
    /// The first that there was no work left for, and where the next look starts.
    resume_at: EntityId,
}

#[derive(Default)]
struct Target {
    /// Until which step, and where it was then seen.
    shown: Option<(u32, Vec3)>,
    /// The viewpoint that last saw it, which is tried first.
    seen_from: usize,
    /// For each viewpoint.
    blockers: Vec<LastBlockers>,
}

impl Concealment {
    /// Before a state is picked for `seats`. `shots` are its frame's.
    pub fn look(&mut self, room: &Room, seats: impl Iterator<Item = SeatIndex>, shots: &[Shot]) {
        let game = room.game();
        if game.package.manifest.visibility != Visibility::Sight {
            return;
        } else if self.map != game.map {
            (self.map, self.teams) = (game.map.clone(), BTreeMap::new());
        }
        for team in seats.map(|seat| game.team_of(seat)).collect::<BTreeSet<_>>() {
            self.teams.entry(team).or_default().look(game, team, shots);
        }
    }

    /// Takes what is hidden out of what [`Room::view`] gave.
    pub fn censor_state(
        &self,
        room: &Room,
        seat: SeatIndex,
        state: &mut State,
        entities: &mut Vec<&runhost_protocol::Entity>,
    ) {
        let Some(sight) = self.teams.get(&room.game().team_of(seat)) else { return };
        entities.retain(|entity| !sight.hides(entity.id));
        // Either end of a shot says where someone is.
        state.shots.retain(|shot| !sight.hides(shot.by) && !shot.hit.is_some_and(|hit| sight.hides(hit)));
    }

    /// The message as the seat may have it, if there is anything left of it.
    pub fn censor<'a>(
        &mut self,
        room: &Room,
        seat: SeatIndex,
        message: &'a ServerMessage,
    ) -> Option<Cow<'a, ServerMessage>> {
        let may_tell = match message {
            ServerMessage::Hud(hud) => hud.markers.iter().any(|marker| marker.entity.is_some()),
            ServerMessage::Moments { .. } | ServerMessage::Ping { entity: Some(_), .. } => true,
            _ => false,
        };
        if !may_tell || room.package().manifest.visibility != Visibility::Sight {
            return Some(Cow::Borrowed(message));
        }
        // Messages come before their state, and may tell of something new.
        let (game, team) = (room.game(), room.game().team_of(seat));
        // A ping tells of nothing new, and players must not be able to ask for looks.
        let is_fresh =
            |sight: &TeamSight| sight.looked_at == Some(game.now) || matches!(message, ServerMessage::Ping { .. });
        if !self.teams.get(&team).is_some_and(is_fresh) {
            self.look(room, [seat].into_iter(), &game.world.shots);
        }
        let sight = self.teams.get(&team)?;
        Some(Cow::Owned(match message.clone() {
            ServerMessage::Hud(hud) => {
                self.withheld_markers.insert(seat, sight.hidden_markers(&hud));
                ServerMessage::Hud(sight.without_hidden_markers(hud))
            }
            ServerMessage::Ping { seat, position, entity } => {
                ServerMessage::Ping { seat, position, entity: entity.filter(|entity| !sight.hides(*entity)) }
            }
            ServerMessage::Moments { mut moments } => {
                moments.retain(|moment| sight.notices(moment));
                moments.iter_mut().for_each(|moment| sight.blur(moment));
                (!moments.is_empty()).then_some(ServerMessage::Moments { moments })?
            }
            other => other,
        }))
    }

    /// After a look: the seat's HUD, if one of its markers has come into view or gone out of it.
    pub fn changed_hud(&mut self, room: &Room, seat: SeatIndex) -> Option<ServerMessage> {
        let (sight, hud) = (self.teams.get(&room.game().team_of(seat))?, room.hud(seat));
        let hidden = sight.hidden_markers(hud);
        let before = std::mem::replace(self.withheld_markers.entry(seat).or_default(), hidden.clone());
        (before != hidden).then(|| ServerMessage::Hud(sight.without_hidden_markers(hud.clone())))
    }
}

/// What the mission or the moment says of an entity, besides where it is.
#[derive(Clone, Copy)]
struct Remarks<'a> {
    is_revealed: bool,
    looks: Option<&'a str>,
    scale: f32,
    heard_within: f32,
    /// How far what it carries reaches from its center: sideways, and up.
    load: [f32; 2],
}

impl Default for Remarks<'_> {
    fn default() -> Self {
        Self { is_revealed: false, looks: None, scale: 1.0, heard_within: 0.0, load: [0.0; 2] }
    }
}

/// Whatever carries it, or else itself.
fn carrier_of<'a>(game: &'a Game, entity: &'a Entity) -> &'a Entity {
    std::iter::successors(Some(entity), |entity| game.world.get(entity.parent?)).last().unwrap_or(entity)
}

/// For each carrier that there is something to say of.
fn remarks_for<'a>(game: &'a Game, team: TeamIndex, shots: &[Shot]) -> BTreeMap<EntityId, Remarks<'a>> {
    let mut all: BTreeMap<EntityId, Remarks<'a>> = BTreeMap::new();
    let mut remark = |id: EntityId, change: &dyn Fn(&mut Remarks<'a>)| {
        game.world.get(id).into_iter().for_each(|entity| change(all.entry(carrier_of(game, entity).id).or_default()));
    };
    let heard = |metres: f32| move |remarks: &mut Remarks<'a>| remarks.heard_within = remarks.heard_within.max(metres);
    let reveal = |remarks: &mut Remarks<'a>| remarks.is_revealed = true;
    for content in game.shown_in(team) {
        match content {
            LastingContent::Outline { entity, .. }
            | LastingContent::Camera { camera: Camera::Following { entity, .. } | Camera::Tracking { entity } }
            | LastingContent::Camera { camera: Camera::Fixed { target: Spot { entity: Some(entity), .. }, .. } } => {
                remark(*entity, &reveal);
            }
            LastingContent::Sound(Sound { at: Some(Spot { entity: Some(entity), .. }), reach, .. }) => {
                remark(*entity, &heard(*reach));
            }
            LastingContent::Scale { entity, scale } => {
                remark(*entity, &|remarks| remarks.scale = remarks.scale.max(*scale))
            }
            LastingContent::Model { entity, model } => remark(*entity, &|remarks| remarks.looks = Some(model)),
            _ => {}
        }
    }
    for shot in shots {
        let weapon = game.world.get(shot.by).and_then(Entity::weapon_in_hand);
        let weapon = weapon.and_then(|name| game.package.manifest.kinds.weapons.get(&**name));
        weapon.into_iter().for_each(|weapon| remark(shot.by, &heard(noise_of(weapon))));
    }
    for entity in game.world.entities().iter().filter(|entity| entity.parent.is_some()) {
        let (offset, half) = (entity.center() - carrier_of(game, entity).center(), entity.half_size());
        // A person sits, and anything else may be turned any way.
        let size = if entity.class() == Class::Person { half.x * 2.0 } else { half.length() };
        let reach = [offset.with_y(0.0).length() + size, offset.y + size];
        remark(entity.id, &|remarks| remarks.load = [0, 1].map(|axis| remarks.load[axis].max(reach[axis])));
        if entity.side == Side::Team(team) && entity.class() == Class::Person {
            remark(entity.id, &reveal);
        }
        entity.noise_of_moving().into_iter().for_each(|metres| remark(entity.id, &heard(metres)));
    }
    all
}

impl TeamSight {
    fn look(&mut self, game: &Game, team: TeamIndex, shots: &[Shot]) {
        let seats = || game.seat_indexes().filter(|seat| game.team_of(*seat) == team);
        let lines = Sightlines::new(&game.world, bounds::SIGHT_WORK_PER_SEAT * seats().count() as u64);
        let mut viewpoints = Vec::new();
        self.looked_at = Some(game.now);
        // What has just gone may have left a sound or an effect where it was hidden.
        self.hidden.retain(|id| game.world.get(*id).is_none() && self.targets.contains_key(id));
        self.targets.retain(|id, _| game.world.get(*id).is_some());
        if seats().try_for_each(|seat| game.add_viewpoints(seat, &lines, &mut viewpoints)).is_err() {
            self.ears = None;
            return;
        }
        let ears = self.ears.get_or_insert_default();
        ears.clear();
        ears.extend(viewpoints.iter().map(|viewpoint| viewpoint.head));

        // Empty cars too, or one would vanish when an opponent got in.
        let can_hide = |entity: &&Entity| {
            let is_of_note = entity.class() != Class::Prop || entity.is_projectile();
            is_of_note && entity.parent.is_none() && (entity.side != Side::Team(team) || entity.class() == Class::Car)
        };
        let (remarks, step, entities) = (remarks_for(game, team, shots), game.world.steps(), game.world.entities());
        let (earlier, later) = entities.split_at(entities.partition_point(|entity| entity.id < self.resume_at));
        let corners = |[low, high]: [Vec3; 2], it: &Viewpoint| [low.min(it.head), high.max(it.head)];
        let [low, high] = viewpoints.iter().fold([Vec3::MAX, Vec3::MIN], corners);
        self.resume_at = EntityId::default();
        for entity in later.iter().chain(earlier).filter(can_hide) {
            let target = self.targets.entry(entity.id).or_default();
            if target.shown.is_some_and(|(until, at)| step < until && at.distance(entity.position) < LEAP_M) {
                continue;
            } else if lines.is_spent() && self.resume_at == EntityId::default() {
                self.resume_at = entity.id;
            }
            let remarks = remarks.get(&entity.id).copied().unwrap_or_default();
            // No state reaches that far, so none of the work should go on it.
            let is_in_range =
                entity.position.max(low).min(high).distance(entity.position) <= bounds::VIEW_DISTANCE_M + LEAP_M;
            let steps = (is_in_range || remarks.is_revealed)
                .then(|| target.steps_to_show(game, entity, remarks, &lines, &viewpoints))
                .flatten();
            target.shown = steps.map(|steps| (step + steps, entity.position));
            self.hidden.extend(steps.is_none().then_some(entity.id));
        }
        self.hidden.sort_unstable();
        let is_carried_off = |entity: &&Entity| entity.parent.is_some() && self.hides(carrier_of(game, entity).id);
        let carried: Vec<_> = entities.iter().filter(is_carried_off).map(|entity| entity.id).collect();
        self.hidden.extend(carried);
        self.hidden.sort_unstable();
    }

    fn hides(&self, id: EntityId) -> bool {
        self.hidden.binary_search(&id).is_ok()
    }

    fn hidden_markers(&self, hud: &Hud) -> Vec<EntityId> {
        hud.markers.iter().filter_map(|marker| marker.entity).filter(|entity| self.hides(*entity)).collect()
    }

    fn without_hidden_markers(&self, mut hud: Hud) -> Hud {
        hud.markers.retain(|Marker { entity, .. }| !entity.is_some_and(|entity| self.hides(entity)));
        hud
    }

    /// A sound tells about where it comes from, and not whose it is.
    fn blur(&self, moment: &mut Moment) {
        if let Moment::Sound(Sound { at: Some(spot), .. }) = moment
            && spot.entity.take_if(|entity| self.hides(*entity)).is_some()
        {
            spot.position = spot.position.map(|at| at.map(|axis| (axis / HEARD_TO_M).round() * HEARD_TO_M));
        }
    }

    fn notices(&self, moment: &Moment) -> bool {
        let is_shown = |spot: &Spot| !spot.entity.is_some_and(|entity| self.hides(entity));
        match moment {
            Moment::Sound(Sound { at: Some(Spot { position: Some(position), .. }), reach, .. }) => {
                self.ears.as_ref().is_none_or(|ears| ears.iter().any(|ear| ear.distance((*position).into()) <= *reach))
            }
            Moment::Effect(effect) => is_shown(&effect.at) && effect.to.iter().all(is_shown),
            Moment::Animation { entity, .. } => !self.hides(*entity),
            Moment::Sound(_) | Moment::Shake { .. } => true,
        }
    }
}

impl Target {
    /// `None` if it is hidden.
    fn steps_to_show(
        &mut self,
        game: &Game,
        entity: &Entity,
        remarks: Remarks<'_>,
        lines: &Sightlines<'_>,
        viewpoints: &[Viewpoint],
    ) -> Option<u32> {
        let (mut outline, [sideways, up]) = (game.outline_of(entity, remarks.looks, remarks.scale), remarks.load);
        outline.radius = outline.radius.max(sideways);
        [outline.above, outline.shoulders] = [outline.above.max(up), outline.shoulders.max(up)];
        let heard_within = remarks.heard_within.max(entity.noise_of_moving().unwrap_or(0.0));
        self.blockers.resize_with(viewpoints.len(), Default::default);
        let (later, earlier) =
            (self.seen_from.min(viewpoints.len())..viewpoints.len(), 0..self.seen_from.min(viewpoints.len()));
        let in_turn = || later.clone().chain(earlier.clone());
        let blockers = &mut self.blockers;
        let (seen_from, steps) = if let Some(index) =
            in_turn().find(|&at| lines.is_in_plain_view(&viewpoints[at], &outline, &blockers[at]))
        {
            (index, IN_PLAIN_VIEW_STEPS)
        } else if remarks.is_revealed || viewpoints.iter().any(|it| it.head.distance(outline.center) <= heard_within) {
            (self.seen_from, AT_AN_EDGE_STEPS)
        } else {
            (in_turn().find(|&at| lines.could_see(&viewpoints[at], &outline, &mut blockers[at]))?, AT_AN_EDGE_STEPS)
        };
        self.seen_from = seen_from;
        Some(steps)
    }
}
