class_name RunhostCamera
extends Camera3D
## As a child of a RunhostRoom, follows the pawn, its car or the watched teammate, and aims at its crosshair.
##
## It stays out of walls, and does as the mission's cameras and cutscenes say.

const _WALL_MARGIN_M := 0.3
const _ABOVE_ROOF_M := 0.9
const _DRIVING_PITCH := -0.2
## How long after the player last looked round the camera swings back behind a car.
const _FREE_LOOK_S := 1.2
## Per second. Faster follows more closely, and jerks more.
const _SWING_RATE := 5.0
const _STEP_RATE := 14.0
## The most that it trails a step up or down by.
const _STEP_LAG_M := 0.6
## Nearer than this it would be inside the person that it follows, who is then hidden.
const _HIDING_M := 0.7

## Behind a person. A car's follows from its length.
@export var distance := 3.7
## To the right of a person.
@export var shoulder := 0.7

## In the viewport. Under a camera that the mission has placed, the captured mouse moves it.
var crosshair := Vector2.ZERO
var in_cutscene := false

var _boom := INF
var _head_y := INF
var _last_look := Vector2.ZERO
var _since_turn_s := INF
var _cursor := Vector2.ZERO
var _skipped: Dictionary = {}
var _hidden: Node3D

@onready var _room: RunhostRoom = get_parent()


func _init() -> void:
	fov = 62.0
	near = 0.1


func _ready() -> void:
	_room.updated.connect(_update)
	_room.map_loaded.connect(_survey)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_cursor += (event as InputEventMouseMotion).relative


func skip_cutscene() -> void:
	_skipped = _room.lasting_of("cutscene")


## Until there is somebody to follow.
func _survey(map: RunhostMap) -> void:
	var low := RunhostWire.vector(map.geometry.bounds[0])
	var high := RunhostWire.vector(map.geometry.bounds[1])
	_look_from(Vector3(high.x / 2.0, high.y + 20.0, high.z / 2.0), (low + high) / 2.0)


func _update(delta: float) -> void:
	if is_instance_valid(_hidden):
		_hidden.show()
	_hidden = null
	var person := _room.watching if _room.watching else _room.pawn
	var car := _room.entity(person.carrier) if person else null
	var subject := car if car else person
	var wanted: Dictionary = _room.lasting_of("camera").get("camera", {})
	var screen := get_viewport().get_visible_rect().size
	crosshair = screen / 2.0
	in_cutscene = _play_cutscene()
	if in_cutscene or not _room.map:
		return
	if _place(wanted, subject):
		_cursor = _cursor.clamp(-screen / 2.0, screen / 2.0)
		crosshair += _cursor
		# The player walks along the screen.
		_room.input.look = Vector2(rotation.y, 0.0)
		_room.aim(position, basis * project_local_ray_normal(crosshair))
	elif subject:
		_cursor = Vector2.ZERO
		_swing(subject, wanted, delta)
		_chase(subject, wanted, delta)
		# From beside the player, so that nothing between it and the camera is aimed at.
		_room.aim(position - basis.z * _boom, -basis.z)


func _play_cutscene() -> bool:
	var cutscene := _room.lasting_of("cutscene")
	if not cutscene or is_same(cutscene, _skipped):
		return false
	var seconds := maxf(0.0, -_room.seconds_until(cutscene.sinceTick))
	var from: Dictionary = cutscene.path[0]
	for to: Dictionary in cutscene.path:
		if seconds < to.seconds:
			var share := smoothstep(0.0, to.seconds, seconds)
			_look_from(
				RunhostWire.vector(from.position).lerp(RunhostWire.vector(to.position), share),
				RunhostWire.vector(from.target).lerp(RunhostWire.vector(to.target), share)
			)
			return true
		seconds -= to.seconds
		from = to
	return false


## The cameras that the player can't turn. False for any other, and while the target is gone.
func _place(wanted: Dictionary, subject: RunhostEntity) -> bool:
	match wanted.get("mode"):
		"above" when subject != null:
			basis = RunhostWire.basis_of(Vector2(wanted.yaw, wanted.tilt - PI / 2.0))
			position = _head_of(subject) + basis.z * _clearance(_head_of(subject), basis.z, wanted.distance)
		"fixed" when _room.place_of(wanted.target).is_finite():
			_look_from(RunhostWire.vector(wanted.position), _room.place_of(wanted.target))
		"following" when _room.entity(wanted.entity) != null:
			var middle := _room.entity(wanted.entity).middle()
			var offset := RunhostWire.vector(wanted.offset)
			var back := offset.normalized()
			_look_from(middle + back * maxf(1.0, _clearance(middle, back, offset.length())), middle)
		_:
			return false
	return true


## Turns the look where the player doesn't: after a car, after a teammate, or to what the mission has it track.
func _swing(subject: RunhostEntity, wanted: Dictionary, delta: float) -> void:
	var look := _room.input.look
	_since_turn_s = _since_turn_s + delta if look.is_equal_approx(_last_look) else 0.0
	var tracked := _room.entity(wanted.entity) if wanted.get("mode") == "tracking" else null
	var swings := tracked or _room.watching or (subject.is_car() and subject == _room.you)
	if swings and _since_turn_s > _FREE_LOOK_S:
		var yaw := RunhostWire.look_along(tracked.position - subject.position).x if tracked else subject.look.x
		var share := 1.0 - exp(-_SWING_RATE * delta)
		look = Vector2(wrapf(lerp_angle(look.x, yaw, share), -PI, PI), lerpf(look.y, _DRIVING_PITCH, share))
	_room.input.look = look
	_last_look = look


func _chase(subject: RunhostEntity, wanted: Dictionary, delta: float) -> void:
	basis = RunhostWire.basis_of(_room.input.look)
	var head := _head_of(subject)
	var lag := clampf(_head_y - head.y, -_STEP_LAG_M, _STEP_LAG_M) if is_finite(_head_y) else 0.0
	head.y += lag * exp(-_STEP_RATE * delta)
	_head_y = head.y
	if wanted.get("mode") == "firstPerson":
		_boom = 0.0
		position = subject.eye() if subject.is_person() else head
	else:
		var pivot := head + basis.x * _clearance(head, basis.x, shoulder if subject.is_person() else 0.0)
		var usual := subject.kind.size.z * 1.25 + 2.0 if subject.is_car() else distance
		var space := _clearance(pivot, basis.z, wanted.distance if wanted.get("mode") == "overShoulder" else usual)
		# In at once, so that no wall is seen from behind; out gently.
		_boom = minf(space, lerpf(space, minf(_boom, space), exp(-_SWING_RATE * delta)))
		position = pivot + basis.z * _boom
	if _boom < _HIDING_M and subject.is_person():
		_hidden = subject.figure
		_hidden.hide()


## How far it can go from a point. Rays round the middle one keep the picture's corners out of walls too.
func _clearance(from: Vector3, direction: Vector3, most: float) -> float:
	var end := from + direction * (most + _WALL_MARGIN_M)
	var clear := INF
	for aside: Vector3 in [Vector3.ZERO, basis.x, -basis.x, basis.y, -basis.y]:
		clear = minf(clear, _room.map.clear_distance(from, end + aside * _WALL_MARGIN_M / 2.0))
	return clampf(clear - _WALL_MARGIN_M, 0.0, most)


func _look_from(from: Vector3, target: Vector3) -> void:
	transform = Transform3D(RunhostWire.basis_of(RunhostWire.look_along(target - from)), from)


static func _head_of(subject: RunhostEntity) -> Vector3:
	var above := subject.height() if subject.is_person() else subject.height() / 2.0 + _ABOVE_ROOF_M
	return subject.position + Vector3.UP * above
