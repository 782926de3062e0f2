class_name RunhostShapes
## The plain meshes and materials that built-in figures are made of. Every mesh fills a cube of one metre.

static var _meshes: Dictionary[String, Mesh] = {}
static var _paints: Dictionary[Color, StandardMaterial3D] = {}


## Adds a `box`, a `ball` or an upright `cylinder`.
static func add(parent: Node3D, shape: String, size: Vector3, at: Vector3, material: Material) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.mesh = _mesh(shape)
	instance.material_override = material
	instance.position = at
	instance.scale = size
	parent.add_child(instance)
	return instance


static func add_joint(parent: Node3D, at: Vector3) -> Node3D:
	var joint := Node3D.new()
	joint.position = at
	parent.add_child(joint)
	return joint


## Shared by all who ask for that colour.
static func paint(color: Color) -> StandardMaterial3D:
	if not _paints.has(color):
		_paints[color] = StandardMaterial3D.new()
		_paints[color].albedo_color = color
	return _paints[color]


## Unlit and see-through.
static func glow(color: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	return material


static func _mesh(shape: String) -> Mesh:
	if _meshes.has(shape):
		return _meshes[shape]
	var mesh: Mesh = BoxMesh.new()
	if shape == "ball":
		var ball := SphereMesh.new()
		ball.radial_segments = 20
		ball.rings = 10
		mesh = ball
	elif shape == "cylinder":
		var cylinder := CylinderMesh.new()
		cylinder.height = 1.0
		cylinder.radial_segments = 20
		cylinder.rings = 0
		mesh = cylinder
	_meshes[shape] = mesh
	return mesh
