class_name RunhostPersonFigure
extends RunhostFigure
## A person of boxes, in the entity's colour, for a kind that has no model.

## The sizes below are for a person this tall.
const _HEIGHT_M := 1.8
const _SKIN := Color("#e0ac84")
const _TROUSERS := Color("#343b4d")
const _STEEL := Color("#1d2027")
const _STRIDE_RADIANS_PER_M := 2.2
const _GESTURE_S := 2.0
## How far each gesture raises the left and the right arm, and how far it waves them.
const _GESTURES: Dictionary[String, Vector3] = {
	"wave": Vector3(0.0, 2.7, 0.3),
	"cheer": Vector3(2.8, 2.8, 0.25),
	"dance": Vector3(1.6, 1.6, 0.9),
	"work": Vector3(1.1, 1.1, 0.25),
	"surrender": Vector3(3.0, 3.0, 0.0),
}

var _legs: Array[Node3D] = []
var _arms: Array[Node3D] = []
var _head: Node3D
var _gun: Node3D
var _stride := 0.0
var _recoil := 0.0
var _gesture := ""
var _gesture_left_s := 0.0


func _build() -> void:
	var frame := RunhostShapes.add_joint(body, Vector3.ZERO)
	frame.scale = Vector3.ONE * kind.size.y / _HEIGHT_M
	var skin := RunhostShapes.paint(_SKIN)
	var trousers := RunhostShapes.paint(_TROUSERS)
	var steel := RunhostShapes.paint(_STEEL)
	RunhostShapes.add(frame, "box", Vector3(0.46, 0.6, 0.27), Vector3(0.0, 1.14, 0.0), paint)
	RunhostShapes.add(frame, "box", Vector3(0.32, 0.36, 0.12), Vector3(0.0, 1.2, 0.19), trousers)
	_head = RunhostShapes.add_joint(frame, Vector3(0.0, 1.6, 0.0))
	RunhostShapes.add(_head, "ball", Vector3.ONE * 0.32, Vector3.ZERO, skin)
	RunhostShapes.add(_head, "ball", Vector3(0.36, 0.28, 0.36), Vector3(0.0, 0.06, 0.02), paint)
	RunhostShapes.add(_head, "box", Vector3(0.22, 0.06, 0.08), Vector3(0.0, 0.01, -0.135), steel)
	for side: float in [-1.0, 1.0]:
		var leg := RunhostShapes.add_joint(frame, Vector3(side * 0.12, 0.86, 0.0))
		RunhostShapes.add(leg, "box", Vector3(0.19, 0.76, 0.21), Vector3(0.0, -0.38, 0.0), trousers)
		RunhostShapes.add(leg, "box", Vector3(0.2, 0.12, 0.3), Vector3(0.0, -0.8, -0.04), steel)
		_legs.append(leg)
		var arm := RunhostShapes.add_joint(frame, Vector3(side * 0.3, 1.37, 0.0))
		RunhostShapes.add(arm, "box", Vector3(0.13, 0.52, 0.15), Vector3(0.0, -0.2, 0.0), paint)
		RunhostShapes.add(arm, "ball", Vector3.ONE * 0.14, Vector3(0.0, -0.51, 0.0), skin)
		_arms.append(arm)
	_gun = RunhostShapes.add(_arms[1], "box", Vector3(0.06, 0.62, 0.11), Vector3(0.0, -0.68, -0.08), steel)
	entity.struck.connect(func() -> void: _recoil = 1.0)
	entity.animated.connect(_start_gesture)


func _act(delta: float) -> void:
	var now := stance()
	mime(now, delta)
	_stride += speed() * _STRIDE_RADIANS_PER_M * delta
	_recoil = move_toward(_recoil, 0.0, delta * 8.0)
	_gesture_left_s -= delta
	var swing := 0.6 if now == "jump" else sin(_stride) * minf(0.8, absf(speed()) * 0.25)
	_legs[0].rotation.x = PI / 2.0 if now == "sit" else swing
	_legs[1].rotation.x = PI / 2.0 if now == "sit" else -swing
	var pitch := 0.0 if entity.is_disguised() else entity.look.y
	_head.rotation.x = pitch / 2.0

	var gesture: String = _gesture if _gesture_left_s > 0.0 else entity.looks.get("animation", {}).get("clip", "")
	var gestures := _GESTURES.has(gesture) and now != "die"
	var is_armed := kind.fields.get("weapon") != null if entity.is_disguised() else entity.weapon != ""
	_gun.visible = is_armed and not gestures and now != "die" and entity.place != 0
	if gestures:
		var raised := _GESTURES[gesture]
		var wave := sin(Time.get_ticks_msec() / 110.0) * raised.z
		_raise_arms(raised.x - wave, raised.y + wave, 0.0)
	elif _gun.visible:
		var level := PI / 2.0 + pitch + _recoil * 0.2
		_raise_arms(level - 0.1, level, -0.75)
	else:
		_raise_arms(-swing, swing, 0.0)


func _raise_arms(left: float, right: float, left_inward: float) -> void:
	_arms[0].rotation = Vector3(left, left_inward, 0.0)
	_arms[1].rotation.x = right


func _start_gesture(clip: String, clip_speed: float) -> void:
	_gesture = clip
	_gesture_left_s = _GESTURE_S / clip_speed
