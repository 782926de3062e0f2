class_name RunhostScenery
extends RefCounted
## Adds a map's meshes to nodes, and joins the small plain ones that share a material.
##
## A blockout is a thousand boxes in a few colours, and OpenGL would spend a draw call on each.

## Meshes within one square of this size are drawn together, and can still be culled apart from the rest.
const _CELL_M := 80.0
const _MOST_VERTICES := 2000
## A surface with any of these is drawn as it is.
const _NOT_PLAIN := Mesh.ARRAY_FORMAT_TEX_UV | Mesh.ARRAY_FORMAT_COLOR | Mesh.ARRAY_FORMAT_BONES


class Triangles:
	var vertices := PackedVector3Array()
	var normals := PackedVector3Array()


## Null for a mesh that isn't plain.
var _plain: Dictionary[ImporterMesh, Triangles] = {}
## By holder, material and cell.
var _joined: Dictionary[Array, Triangles] = {}


func add(holder: Node3D, mesh: ImporterMesh, pose: Transform3D) -> void:
	if not _plain.has(mesh):
		_plain[mesh] = _triangles_of(mesh)
	# A mirrored mesh would be inside out.
	if not _plain[mesh] or pose.basis.determinant() <= 0.0:
		_add_instance(holder, mesh.get_mesh()).transform = pose
		return
	var cell := Vector2i((Vector2(pose.origin.x, pose.origin.z) / _CELL_M).round())
	var key := [holder, mesh.get_surface_material(0), cell]
	if not _joined.has(key):
		_joined[key] = Triangles.new()
	_joined[key].vertices.append_array(pose * _plain[mesh].vertices)
	_joined[key].normals.append_array(Transform3D(pose.basis.inverse().transposed()) * _plain[mesh].normals)


func finish() -> void:
	for key in _joined:
		var arrays := []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = _joined[key].vertices
		arrays[Mesh.ARRAY_NORMAL] = _joined[key].normals
		var mesh := ArrayMesh.new()
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		mesh.surface_set_material(0, key[1])
		_add_instance(key[0], mesh)
	_joined.clear()


static func _add_instance(holder: Node3D, mesh: Mesh) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	holder.add_child(instance)
	return instance


static func _triangles_of(source: ImporterMesh) -> Triangles:
	var mesh := source.get_mesh()
	if mesh.get_surface_count() != 1 or mesh.surface_get_primitive_type(0) != Mesh.PRIMITIVE_TRIANGLES:
		return null
	var format := mesh.surface_get_format(0)
	if format & _NOT_PLAIN or not format & Mesh.ARRAY_FORMAT_NORMAL or mesh.surface_get_array_len(0) > _MOST_VERTICES:
		return null
	var material := source.get_surface_material(0) as BaseMaterial3D
	# What is seen through must be sorted piece by piece.
	if material and material.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED:
		return null
	var arrays := source.get_surface_arrays(0)
	var triangles := Triangles.new()
	for index: int in arrays[Mesh.ARRAY_INDEX] if arrays[Mesh.ARRAY_INDEX] else range(mesh.surface_get_array_len(0)):
		triangles.vertices.append(arrays[Mesh.ARRAY_VERTEX][index])
		triangles.normals.append(arrays[Mesh.ARRAY_NORMAL][index])
	return triangles
