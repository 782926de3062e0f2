//! What is round a person, and how its capsule touches that.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::shape::{Segment, Shape};
use rapier3d::prelude::{Pose, Ray, RayIntersection};
use runhost_model::bounds::PIECES_NEAR_A_PERSON;
use runhost_model::kinds::MOVEMENT;

use crate::meter::{Meter, cost};
use crate::piece::Piece;
use crate::solid::{Owner, Solid};
use crate::{Entity, World};

/// Bounds the work for a person in a pile of props. Solids are never left out.
const MOST_BODIES: usize = 16;
/// Less is rounding, and no overlap.
pub(super) const HAIR_M: f32 = 1e-4;

/// A person's body. It floats one step above the feet, so that kerbs and stairs pass under it.
#[derive(Clone, Copy)]
pub(crate) struct Capsule {
    /// From the feet.
    pub axis: Segment,
    pub radius: f32,
}

pub(crate) struct Obstacle<'a> {
    pub owner: Owner,
    /// The map, a fixed prop, or a part at rest: it has the last word on where a person is.
    pub is_firm: bool,
    pose: &'a Pose,
    shape: &'a dyn Shape,
    aabb: Aabb,
    solid: Option<&'a Solid>,
    /// How many of its boxes or triangles are near.
    pieces: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub owner: Owner,
    /// The way out.
    pub normal: Vec3,
    pub depth: f32,
}

pub(crate) struct Nearby<'a> {
    obstacles: Vec<Obstacle<'a>>,
    meter: &'a Meter,
}

impl Capsule {
    pub fn of(half_size: Vec3) -> Self {
        let radius = half_size.x;
        Self {
            axis: Segment::new(Vec3::Y * (MOVEMENT.step_height + radius), Vec3::Y * (half_size.y * 2.0 - radius)),
            radius,
        }
    }

    pub fn height(&self) -> f32 {
        self.axis.b.y + self.radius
    }

    pub fn middle(&self, feet: Vec3) -> Vec3 {
        feet + (self.axis.a + self.axis.b) / 2.0
    }

    pub fn aabb(&self, feet: Vec3) -> Aabb {
        let (a, b) = (feet + self.axis.a, feet + self.axis.b);
        Aabb::new(a.min(b), a.max(b)).loosened(self.radius)
    }

    /// A negative depth is a gap, of at most `gap`.
    fn touch(&self, feet: Vec3, pose: &Pose, shape: &dyn Shape, gap: f32) -> Option<(Vec3, f32)> {
        let own = Pose::from_translation(feet);
        let contact = parry3d::query::contact(pose, shape, &own, &self.axis, self.radius + gap).ok()??;
        contact.normal1.is_finite().then_some((contact.normal1, self.radius - contact.dist))
    }
}

impl Obstacle<'_> {
    pub fn is_loose(&self) -> bool {
        self.solid.is_none()
    }

    fn numbers_in(&self, area: &Aabb) -> impl Iterator<Item = u32> + use<'_> {
        let whole = (self.is_loose() && self.aabb.intersects(area)).then_some(0);
        whole.into_iter().chain(self.solid.map(|solid| solid.pieces_in(area)).into_iter().flatten())
    }
}

impl World {
    /// `None` where the map is so dense that nobody can be there.
    pub(crate) fn nearby(&self, area: Aabb) -> Option<Nearby<'_>> {
        self.nearby_for(None, area)
    }

    /// Without what `person` passes through.
    pub(crate) fn nearby_for(&self, person: Option<&Entity>, area: Aabb) -> Option<Nearby<'_>> {
        let groups = person.filter(|_| self.in_use.layers).map(Entity::groups);
        let passes = |solid: &&Solid| match (groups, solid.owner) {
            (Some(groups), Owner::Entity(id)) => self.get(id).is_some_and(|prop| !prop.groups().test(groups)),
            _ => false,
        };
        let (meter, mut obstacles, mut room) = (&self.nav.layout.meter, Vec::new(), PIECES_NEAR_A_PERSON);
        let colliders = self
            .physics
            .query_pipeline()
            .intersect_aabb_conservative(area)
            .map(|(handle, _)| handle)
            .collect::<Vec<_>>();
        meter.charge(cost::CONTACT + colliders.len() as u64 * cost::PIECE);
        let loose = colliders.into_iter().map(|handle| &self.physics.colliders[handle]).filter_map(|collider| {
            let body =
                collider.parent().filter(|&body| collider.is_enabled() && self.physics.bodies[body].is_dynamic())?;
            groups.is_none_or(|groups| collider.collision_groups().test(groups)).then_some(())?;
            let (pose, shape, aabb) = (collider.position(), collider.shape(), collider.compute_aabb());
            Some(Obstacle { owner: Owner::Body(body), is_firm: false, pose, shape, aabb, solid: None, pieces: 1 })
        });
        obstacles.extend(loose.take(MOST_BODIES));
        for solid in self.nav.layout.solids_in(area).filter(|solid| !passes(solid)) {
            let pieces = solid.pieces_in(&area).take(room + 1).count();
            meter.charge_each(pieces.max(1), cost::PIECE);
            room = room.checked_sub(pieces.max(1))?;
            let Solid { pose, shape, aabb, owner } = solid;
            let is_firm = self.stride_of(*owner).is_still();
            obstacles.push(Obstacle {
                owner: *owner,
                is_firm,
                pose,
                shape: &**shape,
                aabb: *aabb,
                solid: Some(solid),
                pieces,
            });
        }
        Some(Nearby { obstacles, meter })
    }

    /// How fast the point of it that is at `point` moves.
    pub(crate) fn velocity_of(&self, owner: Owner, point: Vec3) -> Vec3 {
        match owner {
            Owner::Map => Vec3::ZERO,
            Owner::Part(_) | Owner::Entity(_) => self.stride_of(owner).velocity_at(point),
            Owner::Body(handle) => {
                let body = self.physics.bodies.get(handle).filter(|body| body.is_enabled() && !body.is_sleeping());
                body.map_or(Vec3::ZERO, |body| body.velocity_at_point(point))
            }
        }
    }
}

impl<'a> Nearby<'a> {
    /// The deepest overlap first, since leaving that often leaves the others: the next box of a flush wall, say.
    pub fn deepest(&self, capsule: &Capsule, feet: Vec3, counts: impl Fn(&Obstacle<'_>) -> bool) -> Option<Touch> {
        let aabb = capsule.aabb(feet);
        self.meter.charge_each(self.obstacles.len(), cost::GLANCE);
        let near = self.obstacles.iter().filter(|obstacle| obstacle.aabb.intersects(&aabb) && counts(obstacle));
        let touches = near.filter_map(|obstacle| {
            self.meter.charge_each(obstacle.pieces, cost::CONTACT);
            let (normal, depth) = capsule.touch(feet, obstacle.pose, obstacle.shape, 0.0)?;
            (depth > HAIR_M).then_some(Touch { owner: obstacle.owner, normal, depth })
        });
        touches.max_by(|a, b| a.depth.total_cmp(&b.depth))
    }

    pub fn depth(&self, capsule: &Capsule, feet: Vec3, counts: impl Fn(&Obstacle<'_>) -> bool) -> f32 {
        self.deepest(capsule, feet, counts).map_or(0.0, |touch| touch.depth)
    }

    /// The way out of every box and triangle that is within `gap` of the capsule.
    pub fn normals(&self, capsule: &Capsule, feet: Vec3, gap: f32) -> impl Iterator<Item = Vec3> {
        self.numbers_in(capsule.aabb(feet).loosened(gap)).filter_map(move |(obstacle, number)| {
            self.meter.charge(cost::CONTACT);
            let triangle = obstacle.shape.as_trimesh().map(|mesh| mesh.triangle(number));
            let shape = triangle.as_ref().map_or(obstacle.shape, |triangle| triangle);
            capsule.touch(feet, obstacle.pose, shape, gap).map(|(normal, _)| normal)
        })
    }

    /// A round shape or a hull has none, so only the ray under a person's middle finds it.
    pub fn pieces_in(&self, area: Aabb) -> impl Iterator<Item = (Owner, Piece)> {
        let has_faces = |shape: &dyn Shape| shape.as_cuboid().is_some() || shape.as_trimesh().is_some();
        self.numbers_in(area).filter(move |(obstacle, _)| has_faces(obstacle.shape)).map(|(obstacle, number)| {
            self.meter.charge(cost::CONTACT);
            (obstacle.owner, Piece::of(obstacle.pose, obstacle.shape, number))
        })
    }

    fn numbers_in(&self, area: Aabb) -> impl Iterator<Item = (&Obstacle<'a>, u32)> {
        self.obstacles.iter().flat_map(move |obstacle| obstacle.numbers_in(&area).map(move |number| (obstacle, number)))
    }

    /// The first thing along a ray, less whatever the ray starts in.
    pub fn cast_ray(
        &self,
        ray: &Ray,
        length: f32,
        counts: impl Fn(&Obstacle<'_>) -> bool,
    ) -> Option<(Owner, RayIntersection)> {
        self.meter.charge_each(self.obstacles.len(), cost::PIECE);
        let hits = self.obstacles.iter().filter(|obstacle| counts(obstacle)).filter_map(|obstacle| {
            let hit = match obstacle.solid {
                Some(solid) => solid.cast_ray(ray, length, self.meter),
                None => obstacle.shape.cast_ray_and_get_normal(obstacle.pose, ray, length, true),
            };
            hit.filter(|hit| hit.time_of_impact > 0.0).map(|hit| (obstacle.owner, hit))
        });
        hits.min_by(|a, b| a.1.time_of_impact.total_cmp(&b.1.time_of_impact))
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3, counts: impl Fn(&Obstacle<'_>) -> bool) -> bool {
        let blocked = |way| self.cast_ray(&Ray::new(from, way), from.distance(to), counts).is_some();
        !(to - from).try_normalize().is_some_and(blocked)
    }
}
