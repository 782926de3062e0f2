class_name RunhostControls
extends Node
## Fills a room's input in from the `runhost_…` actions and the captured mouse.

const _STICK_RADIANS_PER_S := 3.0
const _STEEPEST_PITCH := 1.45
## A pawn that is this far from where it was a frame ago was put there.
const _RESPAWN_M := 15.0
## A spawn that shows this soon after a turn is the one that the turn was for.
const _SAME_SPAWN_MS := 1000

## When the mission or a spawn point last set the look.
var turned_at_ms := 0

var _room: RunhostRoom
var _spawned_in_round := 0
## Infinite while there is no living pawn.
var _last_position := Vector3.INF


func _init(room: RunhostRoom) -> void:
	name = "Controls"
	_room = room


func _unhandled_input(event: InputEvent) -> void:
	if not _room.read_actions or not _room.catalogue:
		return
	var motion := event as InputEventMouseMotion
	if motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_turn(-motion.screen_relative * _room.mouse_sensitivity)
	elif event.is_action_pressed(&"runhost_ping") and _room.input.target.is_finite():
		_room.ping(_room.input.target, _room.aimed_at)
	elif event.is_action_pressed(&"runhost_next_weapon"):
		_step_weapon(1)
	elif event.is_action_pressed(&"runhost_previous_weapon"):
		_step_weapon(-1)
	for slot in range(1, RunhostActions.WEAPON_SLOTS + 1):
		if event.is_action_pressed("runhost_weapon_%d" % slot):
			_room.input.select_weapon(slot)


func read(delta: float) -> void:
	_face_objective_on_spawn()
	var input := _room.input
	var focus := get_viewport().gui_get_focus_owner()
	if focus is LineEdit or focus is TextEdit:
		input.release()
		return
	var stick := Input.get_vector(&"runhost_look_right", &"runhost_look_left", &"runhost_look_down", &"runhost_look_up")
	_turn(stick * _STICK_RADIANS_PER_S * delta)
	# Each axis apart, or steering would take from the throttle.
	input.move.x = Input.get_axis(&"runhost_left", &"runhost_right")
	input.move.y = Input.get_axis(&"runhost_back", &"runhost_forward")
	input.fire = _is_down("fire") and not _is_over_interface()
	input.use = _is_down("use")
	input.sprint = _is_down("sprint")
	input.abilities.clear()
	for ability: Dictionary in _room.abilities():
		# Another room's mission may have defined the actions since.
		if InputMap.has_action("runhost_ability_" + ability.name) and _is_down("ability_" + ability.name):
			input.abilities.append(ability.name)

	var drives := _room.you != null and _room.you.is_car()
	var jump_brakes := drives and _room.you.property("jumpSpeed") == 0.0
	input.brake = drives and (_is_down("crouch") or (jump_brakes and _is_down("jump")))
	input.jump = (_is_down("jump") and not jump_brakes) or (drives and _is_down("reload"))
	input.crouch = _is_down("crouch") and not drives
	input.reload = _is_down("reload") and not drives


## Unless it is turned, a later pawn faces wherever the player last looked, which may be a wall.
func _face_objective_on_spawn() -> void:
	var before := _last_position
	_last_position = _room.pawn.position if _room.pawn and not _room.pawn.is_dead() else Vector3.INF
	if not _last_position.is_finite() or before.distance_to(_last_position) < _RESPAWN_M:
		return
	# Within a round it is the mission that moves a pawn, and says which way it faces.
	if before.is_finite() and _room.phase.get("round") == _spawned_in_round:
		return
	_spawned_in_round = _room.phase.get("round", 0)
	if Time.get_ticks_msec() - turned_at_ms > _SAME_SPAWN_MS:
		var markers: Array = _room.hud.get("markers", [])
		var goal := _room.place_of(markers[0]) if markers else Vector3.ZERO
		var car := _room.entity(_room.pawn.carrier)
		_room.input.look = Vector2(car.look.x if car else RunhostWire.look_along(goal - _last_position).x, 0.0)


func _turn(by: Vector2) -> void:
	var look := _room.input.look + by
	_room.input.look = Vector2(wrapf(look.x, -PI, PI), clampf(look.y, -_STEEPEST_PITCH, _STEEPEST_PITCH))


func _step_weapon(by: int) -> void:
	var count: int = RunhostWire.field(_room.gear, "weapons", []).size()
	if count > 1:
		_room.input.select_weapon(posmod(_room.gear.selected + by, count) + 1)


## A tap that is over within one frame counts too.
func _is_down(action: String) -> bool:
	return Input.is_action_pressed("runhost_" + action) or Input.is_action_just_pressed("runhost_" + action)


func _is_over_interface() -> bool:
	return Input.mouse_mode != Input.MOUSE_MODE_CAPTURED and get_viewport().gui_get_hovered_control() != null
