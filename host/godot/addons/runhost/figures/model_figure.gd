class_name RunhostModelFigure
extends RunhostFigure
## One of the mission's models. Its `team` pieces wear the entity's colour, its wheels roll, and it plays its clips.

const _NOT_WHEELS: Array[String] = ["steering", "spare", "arch", "well"]
const _BLEND_S := 0.15
## The words that name each stance's clip, the likeliest first.
const _CLIP_WORDS: Dictionary[String, Array] = {
	"idle": ["idle", "stand", "standing", "breathing", "survey", "rest"],
	"walk": ["walk", "walking", "run", "running"],
	"run": ["run", "running", "jog", "jogging", "sprint", "sprinting", "gallop", "walk", "walking"],
	"jump": ["jump", "jumping", "fall", "falling", "air"],
	"crouch": ["crouch", "crouching", "crouched", "duck", "sneak", "sneaking"],
	"die": ["die", "death", "dying", "dead", "defeat"],
	"sit": ["drive", "driving", "sit", "sitting", "seated"],
}


class Wheel:
	var mesh: MeshInstance3D
	## From its parent's space to the body's.
	var outward: Transform3D
	var rest: Transform3D
	var hub: Vector3
	var radius: float


class Piece:
	var mesh: MeshInstance3D
	var surface: int
	var original: BaseMaterial3D
	var is_team: bool


var _pieces: Array[Piece] = []
var _has_team := false
var _is_tinted := false
var _wheels: Array[Wheel] = []
var _rolled_m := 0.0
var _player: AnimationPlayer
## By what was asked for. Empty if the model has none.
var _clips: Dictionary[String, String] = {}
var _playing := ""
var _once_left_s := 0.0


## Godot reports an error for a mesh that is freed with the last reference to its surface's material.
func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for piece in _pieces:
			piece.mesh.set_surface_override_material(piece.surface, null)


func _build() -> void:
	body.add_child(kind.model.instantiate())
	for mesh in RunhostModel.meshes_of(body):
		var words := _words_above(mesh)
		_add_pieces(mesh, "team" in words)
		var is_wheel := "wheel" in words and not _NOT_WHEELS.any(func(word: String) -> bool: return word in words)
		if is_wheel and kind.sort == RunhostKind.Sort.CAR:
			_add_wheel(mesh)
	_player = body.find_children("*", "AnimationPlayer", true, false).pop_front()
	entity.animated.connect(_play_once)
	_repaint(entity.color)


func _repaint(color: Color) -> void:
	_is_tinted = entity.looks.has("tint")
	# With no piece that is meant for it, only a tint or a wreck colours a model, and then all of it.
	var colors_all := (_is_tinted and not _has_team) or (entity.is_dead() and not entity.is_person())
	for piece in _pieces:
		var material: BaseMaterial3D
		if piece.is_team or colors_all:
			material = piece.mesh.get_surface_override_material(piece.surface)
			material = material if material else piece.original.duplicate()
			var own := piece.original.albedo_color
			material.albedo_color = own * color if piece.is_team else own.lerp(color, 0.7)
		piece.mesh.set_surface_override_material(piece.surface, material)


func _act(delta: float) -> void:
	if _is_tinted != entity.looks.has("tint"):
		_repaint(paint.albedo_color)
	_rolled_m += speed() * delta
	for wheel in _wheels:
		var turn := Transform3D(Basis(Vector3.LEFT, _rolled_m / wheel.radius), wheel.hub).translated_local(-wheel.hub)
		wheel.mesh.transform = wheel.outward.affine_inverse() * turn * wheel.rest

	var is_person := kind.sort == RunhostKind.Sort.PERSON
	var now := stance() if is_person else "idle"
	var clip := _clip_for(now)
	if is_person:
		mime("" if clip else now, delta)
	_once_left_s -= delta
	var cue: Dictionary = entity.looks.get("animation", {})
	if now == "die":
		_play(clip, 1.0, false)
	elif _once_left_s > 0.0:
		return
	elif cue and _clip_for(cue.clip):
		_play(_clip_for(cue.clip), cue.speed, cue.looped)
	else:
		_play(clip if clip else _clip_for("idle"), 1.0, now != "jump" and now != "sit")


func _play(clip: String, clip_speed: float, looped: bool) -> void:
	if not _player or (clip == _playing and (_player.is_playing() or not looped)):
		return
	_playing = clip
	if clip:
		# Copies share their clips, so one is looped by playing it again.
		_player.play(clip, _BLEND_S, clip_speed)
	else:
		_player.pause()


func _play_once(wanted: String, clip_speed: float) -> void:
	var clip := _clip_for(wanted)
	if clip:
		_playing = ""
		_play(clip, clip_speed, false)
		_once_left_s = _player.get_animation(clip).length / clip_speed


## For a stance, a gesture or a clip's own name.
func _clip_for(wanted: String) -> String:
	if _player and not _clips.has(wanted):
		_clips[wanted] = _find_clip(kind.fields.get("clips", {}).get(wanted, wanted), _CLIP_WORDS.get(wanted, [wanted]))
	return _clips.get(wanted, "")


func _find_clip(exact: String, words: Array) -> String:
	var names := Array(_player.get_animation_list())
	# The shortest is the plainest: `Idle` before `Crouch_Idle`.
	names.sort_custom(func(a: String, b: String) -> bool: return a.length() < b.length())
	for clip: String in names:
		# Godot replaces some of a name's punctuation.
		if clip.validate_node_name().nocasecmp_to(exact.validate_node_name()) == 0:
			return clip
	for word: String in words:
		for clip: String in names:
			if word in RunhostGlb.words(clip):
				return clip
	return ""


func _words_above(node: Node) -> PackedStringArray:
	return PackedStringArray() if node == body else RunhostGlb.words(node.name) + _words_above(node.get_parent())


func _add_pieces(mesh: MeshInstance3D, is_team: bool) -> void:
	for surface in mesh.get_surface_override_material_count():
		var piece := Piece.new()
		piece.mesh = mesh
		piece.surface = surface
		piece.original = mesh.get_active_material(surface) as BaseMaterial3D
		if not piece.original:
			piece.original = RunhostShapes.paint(Color.WHITE)
		piece.is_team = is_team or "team" in RunhostGlb.words(piece.original.resource_name)
		_has_team = _has_team or piece.is_team
		_pieces.append(piece)


func _add_wheel(mesh: MeshInstance3D) -> void:
	var wheel := Wheel.new()
	wheel.mesh = mesh
	wheel.outward = RunhostModel.pose_in(body, mesh.get_parent())
	wheel.rest = wheel.outward * mesh.transform
	wheel.hub = wheel.rest * mesh.get_aabb().get_center()
	# By its height above the ground, so that a tyre and its hub turn together.
	wheel.radius = maxf(wheel.hub.y, 0.05)
	_wheels.append(wheel)
