class_name DemoEffect
extends Node3D
## One effect at its spot: a beam, a trail, or particles.

const _BEAM_S := 0.4
const _TRAIL_S := 1.5
## A trail has a piece for each of the last few steps of this length.
const _TRAIL_STEP_S := 0.06
const _TRAIL_PIECES := 10
## `life` is in seconds, `spread` in degrees from straight up, and `speed`, `rise` and `grain` in the effect's size.
const _RECIPES: Dictionary[String, Dictionary] = {
	"explosion": {"color": "#ff9a3c", "count": 36, "life": 0.7, "speed": 1.4, "spread": 180, "rise": 0.3, "grain": 1.0},
	"smoke": {"color": "#8d9199", "count": 14, "life": 2.0, "speed": 0.7, "spread": 60, "rise": 0.6, "grain": 1.8},
	"fire": {"color": "#ff7a26", "count": 24, "life": 0.9, "speed": 0.8, "spread": 40, "rise": 2.0, "grain": 1.1},
	"sparks": {"color": "#ffd98a", "count": 14, "life": 0.45, "speed": 5.0, "spread": 110, "rise": -9.0, "grain": 0.2},
	"confetti": {"color": "#ff6fb0", "count": 90, "life": 2.5, "speed": 1.2, "spread": 70, "rise": -0.9, "grain": 0.06},
	"splash": {"color": "#bfe4ff", "count": 30, "life": 0.9, "speed": 3.5, "spread": 30, "rise": -7.0, "grain": 0.3},
	"glow": {"color": "#fff2c490", "count": 3, "life": 1.0, "speed": 0.0, "spread": 0, "rise": 0.0, "grain": 2.2},
}

static var _puff := _make_puff()

var _room: RunhostRoom
var _effect: Dictionary
var _beam: MeshInstance3D
var _trail: Array[MeshInstance3D] = []
## The newest first.
var _passed: Array[Vector3] = []
var _since_step_s := INF
var _left_s := INF


func _init(room: RunhostRoom, effect: Dictionary, looped: bool) -> void:
	_room = room
	_effect = effect
	var seconds := _BEAM_S
	if effect.name == "beam":
		_beam = _add_rod()
	elif effect.name == "trail":
		seconds = _TRAIL_S
		for piece in _TRAIL_PIECES:
			_trail.append(_add_rod())
	elif _RECIPES.has(effect.name):
		seconds = _RECIPES[effect.name].life
		add_child(_particles(_RECIPES[effect.name], looped))
	if not looped:
		_left_s = seconds
	_process(0.0)


func _process(delta: float) -> void:
	_left_s -= delta
	if _left_s < 0.0:
		queue_free()
	var at := _room.place_of(_effect.at)
	var to := _room.place_of(_effect.to) if _beam and _effect.to else at
	visible = at.is_finite() and to.is_finite()
	if visible:
		position = at
	if visible and _beam:
		stretch(_beam, Vector3.ZERO, to - at, _effect.size * 2.0)
	if visible and _trail:
		_drag_trail(delta)


## Lays an upright shape of one metre from one point to another.
static func stretch(shape: Node3D, from: Vector3, to: Vector3, width: float) -> void:
	var length := from.distance_to(to)
	shape.visible = length > 0.01
	if shape.visible:
		var turn := Basis(Quaternion(Vector3.UP, (to - from) / length))
		shape.transform = Transform3D(turn * Basis.from_scale(Vector3(width, length, width)), (from + to) / 2.0)


func _add_rod() -> MeshInstance3D:
	var material := RunhostShapes.glow(Color(RunhostWire.color(_effect, "color", Color.WHITE), 0.25))
	var rod := RunhostShapes.add(self, "cylinder", Vector3.ONE, Vector3.ZERO, material)
	rod.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return rod


func _drag_trail(delta: float) -> void:
	_since_step_s += delta
	if _since_step_s > _TRAIL_STEP_S:
		_since_step_s = 0.0
		_passed.push_front(position)
		_passed = _passed.slice(0, _TRAIL_PIECES)
	var from := Vector3.ZERO
	for piece in _TRAIL_PIECES:
		var to := _passed[mini(piece, _passed.size() - 1)] - position
		stretch(_trail[piece], from, to, _effect.size * (1.0 - float(piece) / _TRAIL_PIECES))
		from = to


func _particles(recipe: Dictionary, looped: bool) -> CPUParticles3D:
	var size: float = _effect.size
	var usual := Color(recipe.color)
	var particles := CPUParticles3D.new()
	particles.mesh = _puff
	particles.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	particles.local_coords = _effect.name == "glow"
	particles.one_shot = not looped
	particles.explosiveness = 0.0 if looped else 1.0
	particles.amount = recipe.count
	particles.lifetime = recipe.life
	particles.direction = Vector3.UP
	particles.spread = recipe.spread
	particles.initial_velocity_max = recipe.speed * size
	particles.initial_velocity_min = recipe.speed * size * 0.3
	particles.gravity = Vector3.UP * recipe.rise * size
	particles.scale_amount_max = recipe.grain * size
	particles.scale_amount_min = recipe.grain * size * 0.7
	particles.color = Color(RunhostWire.color(_effect, "color", usual), usual.a)
	particles.color_ramp = _fade()
	if _effect.name == "confetti":
		particles.hue_variation_max = 0.1 if _effect.get("color") else 1.0
	return particles


static func _fade() -> Gradient:
	var fade := Gradient.new()
	fade.colors = PackedColorArray([Color.WHITE, Color.TRANSPARENT])
	return fade


static func _make_puff() -> QuadMesh:
	var disc := GradientTexture2D.new()
	disc.gradient = _fade()
	disc.fill = GradientTexture2D.FILL_RADIAL
	disc.fill_from = Vector2(0.5, 0.5)
	disc.fill_to = Vector2(0.5, 0.0)
	var material := RunhostShapes.glow(Color.WHITE)
	material.albedo_texture = disc
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.billboard_mode = BaseMaterial3D.BILLBOARD_PARTICLES
	material.billboard_keep_scale = true
	var puff := QuadMesh.new()
	puff.material = material
	return puff
