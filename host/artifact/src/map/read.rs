//! Makes colliders, zones and markers of a GLB's scene.
//!
//! A map is read whenever its artifact is loaded, so what this makes of one, and what it refuses, is part of every
//! simulation. A new refusal goes into `Artifact::check_sources`.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat3, Mat4, Quat, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use runhost_model::bounds;
use runhost_model::bounds::MAP_NODES;
use runhost_model::bounds::ZONES_OR_PARTS;
use runhost_model::scene::{Collider, OrientedBox, Part, Zone};
use serde_json::Value;

use super::names::{Role, role_of};
use super::{Map, Misreading, Placement, Spawn, glb};
use crate::Problem;

pub(super) fn read_map(file: &[u8], most_triangles: u64) -> Result<Map, Problem> {
    let (root, binary) = glb::open_packed(file)?;
    let document = geometry_only(root)?;
    let scene = document.default_scene().or_else(|| document.scenes().next()).ok_or("it has no scene")?;
    if document.nodes().len() > MAP_NODES {
        return Err(Problem(format!("it has more than {MAP_NODES} nodes")));
    }
    let mut reader = Reader { binary: &binary, most_triangles, ..Reader::default() };
    let mut seen = BTreeSet::new();
    let mut stack: Vec<_> = scene.nodes().map(|node| (node, Inherited::default())).collect();
    stack.reverse();
    while let Some((node, above)) = stack.pop() {
        if !seen.insert(node.index()) {
            return Err(Problem(format!("node {} is in the scene twice", node.index())));
        }
        let name = node.name().unwrap_or_default();
        let below = reader.node(&node, above).map_err(|why| format!("node {name:?}: {why}"))?;
        stack.extend(node.children().collect::<Vec<_>>().into_iter().rev().map(|child| (child, below)));
    }
    let triangles = reader.triangles.max(reader.vertices / 3);
    reader.finish().map(|map| Map { triangles, ..map })
}

/// Every vertex of a model's scene, whatever its nodes are named.
pub(super) fn read_vertices(file: &[u8], most_triangles: u64) -> Result<Vec<Vec3>, Problem> {
    let (root, binary) = glb::open_packed(file)?;
    let document = geometry_only(root)?;
    let scene = document.default_scene().or_else(|| document.scenes().next()).ok_or("it has no scene")?;
    let mut reader = Reader { binary: &binary, most_triangles, ..Reader::default() };
    let (mut vertices, mut seen) = (Vec::new(), BTreeSet::new());
    let mut stack: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    while let Some((node, above)) = stack.pop() {
        if !seen.insert(node.index()) {
            return Err(Problem(format!("node {} is in the scene twice", node.index())));
        }
        let transform = above * Mat4::from_cols_array_2d(&node.transform().matrix());
        let mesh = node.mesh().map(|mesh| reader.mesh(&mesh)).transpose()?.unwrap_or_default();
        vertices.extend(mesh.vertices.into_iter().map(|vertex| transform.transform_point3(vertex)));
        stack.extend(node.children().map(|child| (child, transform)));
    }
    Ok(vertices)
}

/// Materials and animations are for clients, and may use extensions that the validator doesn't know.
fn geometry_only(mut root: Value) -> Result<gltf::Document, Problem> {
    for key in ["extensionsRequired", "textures", "materials", "images", "animations"] {
        root.as_object_mut().map(|root| root.remove(key));
    }
    for mesh in root.get_mut("meshes").and_then(Value::as_array_mut).into_iter().flatten() {
        for primitive in mesh.get_mut("primitives").and_then(Value::as_array_mut).into_iter().flatten() {
            primitive.as_object_mut().map(|primitive| primitive.remove("material"));
        }
    }
    let root = serde_json::from_value(root).map_err(|error| format!("it is not valid glTF: {error}"))?;
    gltf::Document::from_json(root).map_err(|error| error.to_string()).map_err(Problem)
}

/// What a node takes from those above it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    transform: Mat4,
    not_solid: bool,
    not_seen: bool,
    part: Option<usize>,
}

#[derive(Default)]
struct Mesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

#[derive(Default)]
struct Reader<'a> {
    binary: &'a [u8],
    most_triangles: u64,
    /// The vertices and triangles read so far, instances counted each time.
    vertices: u64,
    triangles: u64,
    map: Map,
    bounds: Option<(Vec3, Vec3)>,
    /// Spawn points, markers and route points, each with its number as a copy.
    spawns: Vec<(u32, Spawn)>,
    markers: BTreeMap<String, Vec<(u32, Placement)>>,
    routes: BTreeMap<String, Vec<(u32, [f32; 3])>>,
}

impl Reader<'_> {
    fn node(&mut self, node: &gltf::Node<'_>, mut own: Inherited) -> Result<Inherited, Problem> {
        own.transform *= Mat4::from_cols_array_2d(&node.transform().matrix());
        let position = in_world(own.transform.w_axis.truncate())?.to_array();
        let ahead = own.transform.transform_vector3(Vec3::NEG_Z);
        let at = Placement { position, yaw: libm::atan2f(-ahead.x, -ahead.z) };
        if !own.transform.is_finite() {
            return Err(Problem("its transform is not finite".to_owned()));
        }
        let (role, copy) = role_of(node.name().unwrap_or_default())?;
        let is_sign = role.is_sign();
        match role {
            Role::Plain => {}
            Role::Decor => own.not_solid = true,
            Role::Collider => (own.not_seen, own.not_solid) = (true, false),
            Role::Part(name) => own.part = Some(self.part(name, node)?),
            Role::Zone(name) => self.zone(name, node, own.transform)?,
            Role::Spawn(team) => self.spawns.push((copy, Spawn { team, at })),
            Role::Marker(name) => self.markers.entry(checked(name)?).or_default().push((copy, at)),
            Role::Route(name) => self.routes.entry(checked(name)?).or_default().push((copy, position)),
        }
        let Some(mesh) = node.mesh() else { return Ok(own) };
        if is_sign || own.not_seen {
            self.map.geometry.hidden_nodes.push(node.index() as u32);
        }
        if !is_sign && !own.not_solid {
            let weights = node.weights().or(mesh.weights()).unwrap_or_default();
            let is_deformed = weights.iter().any(|&weight| weight != 0.0) || node.skin().is_some();
            let mesh = self.mesh(&mesh)?;
            let is_inward = faces_inwards(&mesh);
            let collider = self.collider(mesh, own.transform)?;
            if is_deformed {
                self.map.misread.push((node.index(), Misreading::Deformed));
            } else if is_inward && matches!(collider, Some(Collider::Box(_))) {
                self.map.misread.push((node.index(), Misreading::InwardBox));
            }
            let geometry = &mut self.map.geometry;
            own.part.map_or(&mut geometry.colliders, |part| &mut geometry.parts[part].colliders).extend(collider);
        }
        Ok(own)
    }

    fn part(&mut self, name: &str, node: &gltf::Node<'_>) -> Result<usize, Problem> {
        let parts = &mut self.map.geometry.parts;
        let index = parts.iter().position(|part| part.name == name).unwrap_or(parts.len());
        if index == ZONES_OR_PARTS {
            return Err(Problem(format!("a map has at most {ZONES_OR_PARTS} parts")));
        } else if index == parts.len() {
            parts.push(Part { name: checked(name)?, nodes: Vec::new(), colliders: Vec::new() });
        }
        parts[index].nodes.push(node.index() as u32);
        Ok(index)
    }

    /// A zone is its mesh's box, or the cube from -1 to 1 that Blender draws for an empty.
    fn zone(&mut self, name: &str, node: &gltf::Node<'_>, transform: Mat4) -> Result<(), Problem> {
        let mesh = node.mesh().map(|mesh| self.mesh(&mesh)).transpose()?;
        let (low, high) = mesh.and_then(|mesh| corners(&mesh.vertices)).unwrap_or((Vec3::NEG_ONE, Vec3::ONE));
        let area = oriented_box(low, high, transform).ok_or("a zone must be a box that is neither flat nor sheared")?;
        in_world(Vec3::from(area.center).abs() + Vec3::from(area.half_size))?;
        let zones = &mut self.map.geometry.zones;
        if zones.len() == ZONES_OR_PARTS {
            return Err(Problem(format!("a map has at most {ZONES_OR_PARTS} zones")));
        }
        // Those of one name are one zone, and stand together.
        let after = zones.iter().rposition(|zone| zone.name == name).map_or(zones.len(), |last| last + 1);
        zones.insert(after, Zone { name: checked(name)?, area });
        Ok(())
    }

    fn mesh(&mut self, mesh: &gltf::Mesh<'_>) -> Result<Mesh, Problem> {
        let mut whole = Mesh::default();
        for primitive in mesh.primitives() {
            let Some(positions) = primitive.get(&gltf::Semantic::Positions) else { continue };
            if (positions.data_type(), positions.dimensions()) != (DataType::F32, Dimensions::Vec3) {
                return Err(Problem("its positions are not three floats each".to_owned()));
            }
            let corners = primitive.indices().map_or(positions.count(), |indices| indices.count());
            let triangles = match primitive.mode() {
                Mode::Triangles => corners / 3,
                Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
                _ => continue,
            };
            self.count(positions.count(), triangles)?;
            let reader = primitive.reader(|buffer| (buffer.index() == 0).then_some(self.binary));
            let first = whole.vertices.len() as u32;
            whole.vertices.extend(reader.read_positions().into_iter().flatten().map(Vec3::from));
            let count = whole.vertices.len() as u32 - first;
            let indices: Vec<u32> = match primitive.indices() {
                Some(_) => reader.read_indices().map(|indices| indices.into_u32().collect()).unwrap_or_default(),
                None => (0..count).collect(),
            };
            if count as usize != positions.count() || indices.len() != corners || indices.iter().any(|&i| i >= count) {
                return Err(Problem("its mesh points outside its data".to_owned()));
            }
            let corners_of = |triangle: usize| match primitive.mode() {
                Mode::Triangles => [triangle * 3, triangle * 3 + 1, triangle * 3 + 2],
                Mode::TriangleFan => [0, triangle + 1, triangle + 2],
                _ => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
            };
            whole.triangles.extend((0..triangles).map(|triangle| corners_of(triangle).map(|i| first + indices[i])));
        }
        Ok(whole)
    }

    /// Counts before reading, since a small file can claim a huge mesh.
    fn count(&mut self, vertices: usize, triangles: usize) -> Result<(), Problem> {
        self.vertices = self.vertices.saturating_add(vertices as u64);
        self.triangles = self.triangles.saturating_add(triangles.max(1) as u64);
        if self.triangles > self.most_triangles || self.vertices > self.most_triangles.saturating_mul(3) {
            let advice = "name detailed meshes `decor`, and give them simple `collider` meshes";
            return Err(Problem(format!(
                "the colliders are over the limit of {} triangles; {advice}",
                self.most_triangles
            )));
        }
        Ok(())
    }

    fn collider(&mut self, mut mesh: Mesh, transform: Mat4) -> Result<Option<Collider>, Problem> {
        let as_box = corners(&mesh.vertices).filter(|&(low, high)| is_box(&mesh, low, high));
        for vertex in &mut mesh.vertices {
            *vertex = in_world(transform.transform_point3(*vertex))?;
        }
        mesh.triangles.retain(|triangle| double_area(&mesh.vertices, *triangle) > 1e-8);
        let Some((low, high)) = corners(&mesh.vertices).filter(|_| !mesh.triangles.is_empty()) else { return Ok(None) };
        self.bounds = Some(self.bounds.map_or((low, high), |(least, most)| (least.min(low), most.max(high))));
        if let Some(shape) = as_box.and_then(|(low, high)| oriented_box(low, high, transform)) {
            return Ok(Some(Collider::Box(shape)));
        }
        if transform.determinant() < 0.0 {
            mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        let vertices = mesh.vertices.iter().map(Vec3::to_array).collect();
        Ok(Some(Collider::Mesh { vertices, triangles: mesh.triangles }))
    }

    fn finish(mut self) -> Result<Map, Problem> {
        fn in_order<T>(mut numbered: Vec<(u32, T)>) -> Vec<T> {
            numbered.sort_by_key(|(copy, _)| *copy);
            numbered.into_iter().map(|(_, item)| item).collect()
        }
        let (low, high) = self.bounds.ok_or("it has nothing to stand on")?;
        self.map.geometry.bounds = [low.to_array(), high.to_array()];
        self.map.spawns = in_order(self.spawns);
        self.map.markers = self.markers.into_iter().map(|(name, all)| (name, in_order(all))).collect();
        self.map.routes = self.routes.into_iter().map(|(name, all)| (name, in_order(all))).collect();
        Ok(self.map)
    }
}

fn checked(name: &str) -> Result<String, Problem> {
    let fits = name.len() <= bounds::KEY_BYTES && !name.contains(char::is_control);
    fits.then(|| name.to_owned())
        .ok_or_else(|| format!("a name is one line of at most {} bytes", bounds::KEY_BYTES))
        .map_err(Problem)
}

fn in_world(point: Vec3) -> Result<Vec3, Problem> {
    let inside = point.abs().cmple(Vec3::splat(bounds::WORLD_EXTENT_M)).all();
    inside
        .then_some(point)
        .ok_or_else(|| format!("it reaches beyond {} m from the origin", bounds::WORLD_EXTENT_M))
        .map_err(Problem)
}

fn corners(points: &[Vec3]) -> Option<(Vec3, Vec3)> {
    points.iter().map(|&point| (point, point)).reduce(|(low, high), (point, _)| (low.min(point), high.max(point)))
}

fn faces_inwards(mesh: &Mesh) -> bool {
    let first = mesh.vertices.first().copied().unwrap_or_default();
    let sixfold_volume = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize] - first);
        a.dot(b.cross(c))
    };
    mesh.triangles.iter().map(sixfold_volume).sum::<f32>() < 0.0
}

fn double_area(vertices: &[Vec3], triangle: [u32; 3]) -> f32 {
    let [a, b, c] = triangle.map(|index| vertices[index as usize]);
    (b - a).cross(c - a).length()
}

/// Whether the mesh is exactly the six faces of the box round it.
fn is_box(mesh: &Mesh, low: Vec3, high: Vec3) -> bool {
    let near = |vertex: Vec3, corner: Vec3| (vertex - corner).abs().cmple((high - low) * 1e-4).bitmask();
    let sides = |vertex: Vec3| near(vertex, low) | near(vertex, high) << 3;
    let face = |triangle: &[u32; 3]| triangle.iter().fold(0x3f, |all, &i| all & sides(mesh.vertices[i as usize]));
    mesh.triangles.len() == 12
        && mesh.vertices.iter().all(|&vertex| near(vertex, low) | near(vertex, high) == 0b111)
        && (0..6).all(|side| mesh.triangles.iter().filter(|&triangle| face(triangle) == 1 << side).count() == 2)
}

/// The box that `transform` makes of a box; nothing if it flattens or shears it.
fn oriented_box(low: Vec3, high: Vec3, transform: Mat4) -> Option<OrientedBox> {
    let axes = [transform.x_axis, transform.y_axis, transform.z_axis].map(|axis| axis.truncate());
    let half_size = (high - low) / 2.0 * Vec3::from(axes.map(Vec3::length));
    let [x, y, z] = axes.map(Vec3::normalize_or_zero);
    let square = [x.dot(y), y.dot(z), z.dot(x)].iter().all(|dot| dot.abs() < 1e-4);
    // A mirrored box is the same box, so the third axis is made right-handed.
    (square && half_size.cmpgt(Vec3::splat(1e-4)).all()).then(|| OrientedBox {
        center: transform.transform_point3((low + high) / 2.0).to_array(),
        half_size: half_size.to_array(),
        rotation: Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize().to_array(),
    })
}
