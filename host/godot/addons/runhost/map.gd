class_name RunhostMap
extends Node3D
## A map's meshes and colliders. The colliders serve rays and your own effects: only the server moves entities.

## The protocol's geometry: bounds, colliders, zones and parts.
var geometry: Dictionary
## Each part's node, by its name.
var parts: Dictionary[String, StaticBody3D] = {}

var _layer: int
var _moved: Array = []


## Without a model, it has only colliders.
func _init(model: GLTFState, map_geometry: Dictionary, collision_layer: int) -> void:
	name = "Map"
	geometry = map_geometry
	_layer = collision_layer
	var fixed := _add_body(geometry.colliders)
	var holders: Dictionary[int, Node3D] = {}
	for part: Dictionary in geometry.parts:
		parts[part.name] = _add_body(part.colliders)
		for node: int in part.nodes:
			holders[node] = parts[part.name]
	if model:
		_add_meshes(model, fixed, holders)


## Takes the view's parts: those that are not as the map has them.
func place_parts(moved: Array) -> void:
	if moved == _moved:
		return
	for state: Dictionary in _moved:
		_place(state.name, Transform3D.IDENTITY, true, true)
	for state: Dictionary in moved:
		var turn := Basis((state.rotation as Quaternion).normalized())
		var origin: Vector3 = state.pivot + state.offset - turn * state.pivot
		_place(state.name, Transform3D(turn, origin), state.visible, state.solid)
	_moved = moved


## How far a ray gets towards `to`, in metres.
func clear_distance(from: Vector3, to: Vector3) -> float:
	var query := PhysicsRayQueryParameters3D.create(to_global(from), to_global(to), _layer)
	var hit := get_world_3d().direct_space_state.intersect_ray(query)
	return from.distance_to(to_local(hit.position) if hit else to)


func _place(part: String, pose: Transform3D, shown: bool, solid: bool) -> void:
	var body: StaticBody3D = parts.get(part)
	if body:
		body.transform = pose
		body.visible = shown
		body.collision_layer = _layer if solid else 0


## Godot's own scene of the file would lose the nodes' indexes, and bring its cameras and lamps along.
func _add_meshes(model: GLTFState, fixed: Node3D, holders: Dictionary[int, Node3D]) -> void:
	var nodes := model.get_nodes()
	var meshes := model.get_meshes()
	var hidden: Dictionary[int, bool] = {}
	for index: int in geometry.hiddenNodes:
		hidden[index] = true
	var scenery := RunhostScenery.new()
	var waiting: Array[Array] = []
	for index in model.root_nodes:
		waiting.append([index, Transform3D.IDENTITY, fixed])
	while waiting:
		var next: Array = waiting.pop_back()
		var index: int = next[0]
		var node := nodes[index]
		var pose: Transform3D = next[1] * node.xform
		var holder: Node3D = holders.get(index, next[2])
		for child in node.children:
			waiting.append([child, pose, holder])
		if node.mesh >= 0 and not hidden.has(index):
			scenery.add(holder, meshes[node.mesh].mesh, pose)
	scenery.finish()


func _add_body(colliders: Array) -> StaticBody3D:
	var body := StaticBody3D.new()
	body.collision_layer = _layer
	body.collision_mask = 0
	for collider: Dictionary in colliders:
		var holder := body.create_shape_owner(body)
		if collider.shape == "box":
			var box := BoxShape3D.new()
			box.size = RunhostWire.vector(collider.halfSize) * 2.0
			var turn: Array = collider.rotation
			var turned := Basis(Quaternion(turn[0], turn[1], turn[2], turn[3]).normalized())
			body.shape_owner_set_transform(holder, Transform3D(turned, RunhostWire.vector(collider.center)))
			body.shape_owner_add_shape(holder, box)
		elif collider.shape == "mesh":
			body.shape_owner_add_shape(holder, _triangles_of(collider))
	add_child(body)
	return body


static func _triangles_of(collider: Dictionary) -> ConcavePolygonShape3D:
	var faces := PackedVector3Array()
	for triangle: Array in collider.triangles:
		for corner: int in triangle:
			faces.append(RunhostWire.vector(collider.vertices[corner]))
	var shape := ConcavePolygonShape3D.new()
	shape.backface_collision = true
	shape.set_faces(faces)
	return shape
