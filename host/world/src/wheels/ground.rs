//! What the wheels' rays meet.

use glam::{Mat3, Vec3};
use parry3d::bounding_volume::Aabb;
use rapier3d::prelude::{Collider, PhysicsWorld, QueryFilter, Ray};

use super::{RADIUS_M, SPRING_M, Tread};

const RAY_M: f32 = SPRING_M + RADIUS_M;
/// What a ray meets more askew than this cosine is a wall, or the side of a crack, and bears nothing.
const MOST_ASKEW: f32 = 0.1;

/// One search serves all four rays.
pub(super) fn find_ground(
    physics: &PhysicsWorld,
    filter: QueryFilter<'_>,
    hubs: &[Vec3; 4],
    down: Vec3,
) -> [Option<Tread>; 4] {
    let [low, high] = hubs.iter().fold([Vec3::MAX, Vec3::MIN], |[low, high], hub| [low.min(*hub), high.max(*hub)]);
    let area = Aabb::new(low + (down * RAY_M).min(Vec3::ZERO), high + (down * RAY_M).max(Vec3::ZERO));
    let mut treads = [None::<Tread>; 4];
    for (ground, collider) in physics.query_pipeline_with_filter(filter).intersect_aabb_conservative(area) {
        let face = TopFace::of(collider, down);
        for (tread, &hub) in treads.iter_mut().zip(hubs) {
            let hit = face.as_ref().and_then(|face| face.meet(hub)).or_else(|| {
                let hit =
                    collider.shape().cast_ray_and_get_normal(collider.position(), &Ray::new(hub, down), RAY_M, true)?;
                // From inside a solid there is no surface to go by.
                Some((hit.time_of_impact, if hit.time_of_impact == 0.0 { -down } else { hit.normal }))
            });
            let found = hit.filter(|(metres, normal)| *metres <= RAY_M && -normal.dot(down) > MOST_ASKEW);
            let found = found.map(|(metres, normal)| Tread { ground, spring_m: metres - RADIUS_M, normal });
            *tread = found.filter(|found| tread.is_none_or(|other| found.spring_m < other.spring_m)).or(*tread);
        }
    }
    treads
}

/// The top of a box, which is what most wheels are on and is quicker to meet than the box.
struct TopFace {
    middle: Vec3,
    /// Across it, its normal, and along it.
    axes: [Vec3; 3],
    half_size: Vec3,
    down: Vec3,
    /// How much nearer a metre of the ray comes.
    descent: f32,
}

impl TopFace {
    fn of(collider: &Collider, down: Vec3) -> Option<Self> {
        let (half_size, pose) = (collider.shape().as_cuboid()?.half_extents, collider.position());
        let axes = Mat3::from_quat(pose.rotation);
        let (middle, descent) = (pose.translation + axes.y_axis * half_size.y, -axes.y_axis.dot(down));
        let axes = [axes.x_axis, axes.y_axis, axes.z_axis];
        (descent > MOST_ASKEW).then_some(Self { middle, axes, half_size, down, descent })
    }

    fn meet(&self, hub: Vec3) -> Option<(f32, Vec3)> {
        let [across, normal, along] = self.axes;
        let metres = (hub - self.middle).dot(normal) / self.descent;
        let spot = hub + self.down * metres - self.middle;
        (metres > 0.0 && spot.dot(across).abs() <= self.half_size.x && spot.dot(along).abs() <= self.half_size.z)
            .then_some((metres, normal))
    }
}
