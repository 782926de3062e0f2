class_name RunhostModel
extends RefCounted
## One of the mission's models, fitted to a kind and ready to be copied for each entity.

var _scene := PackedScene.new()
var _fit: Transform3D


## Null if there is nothing to show.
static func fitted(bytes: PackedByteArray, kind: RunhostKind) -> RunhostModel:
	var root := RunhostGlb.scene_of(bytes)
	if not root:
		return null
	_disarm(root)
	var bounds := _bounds_of(root)
	var model := RunhostModel.new()
	model._scene.pack(root)
	root.free()

	# A person's arms and a car's wheels stick out of the box that collides.
	var ratios := kind.size / bounds.size
	var factor: float = [ratios.y, ratios.z, ratios[ratios.min_axis_index()]][kind.sort]
	if not is_finite(factor):
		return null
	var foot := Vector3(bounds.get_center().x, bounds.position.y, bounds.get_center().z)
	# Models face +z, and entities -z.
	model._fit = Transform3D(Basis(Vector3.UP, PI) * factor).translated_local(-foot)
	return model


## A copy that stands on its parent's origin and faces -z.
func instantiate() -> Node3D:
	var holder := Node3D.new()
	holder.transform = _fit
	holder.add_child(_scene.instantiate())
	return holder


static func meshes_of(root: Node) -> Array[MeshInstance3D]:
	var meshes: Array[MeshInstance3D] = []
	meshes.assign(root.find_children("*", "MeshInstance3D", true, false))
	return meshes


## Where `node` is in the space of `ancestor`. Neither need be in the tree.
static func pose_in(ancestor: Node, node: Node) -> Transform3D:
	var pose := Transform3D.IDENTITY
	while node != ancestor:
		if node is Node3D:
			pose = (node as Node3D).transform * pose
		node = node.get_parent()
	return pose


static func _bounds_of(root: Node3D) -> AABB:
	var bounds := AABB()
	for mesh in meshes_of(root):
		var box := pose_in(null, mesh) * mesh.get_aabb()
		bounds = bounds.merge(box) if bounds.has_surface() else box
	return bounds


## A model is only seen: it takes no view over, lights nothing and stops no ray.
static func _disarm(root: Node) -> void:
	for node in root.find_children("*", "", true, false):
		if node is Camera3D or node is Light3D or node is CollisionObject3D or node is CollisionShape3D:
			var plain := Node3D.new()
			plain.name = node.name
			plain.transform = (node as Node3D).transform
			node.replace_by(plain)
			node.free()
