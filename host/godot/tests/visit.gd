extends "check.gd"
## Has the demo start `--mission` from the lobby of `--server`, plays a moment by the keyboard, and leaves.
## With `--screenshot=FILE` it fights or drives for `--seconds` instead, and takes a picture.

var _room: RunhostRoom
var _camera: RunhostCamera


func run() -> void:
	var main: DemoMain = load("res://demo/main.tscn").instantiate()
	root.add_child(main)
	if not await eventually(func() -> bool: return main.game != null, "the lobby gives a seat", 150.0):
		return
	_room = main.game.room
	_camera = main.game.camera
	var has_started := func() -> bool: return _room.is_live() and _room.you and not _camera.in_cutscene
	if not await eventually(has_started, "it starts"):
		return
	expect(not RunhostModel.meshes_of(_room.map).is_empty(), "the map has meshes")
	for kind: RunhostKind in _room.catalogue.kinds.values():
		expect((kind.model != null) == (kind.fields.model != null), "the model of %s loads" % kind.name)
	await wait(0.5)
	var middle := _room.you.middle()
	expect(_room.map.clear_distance(middle, middle + Vector3.DOWN * 5.0) < 3.0, "the map's colliders are underfoot")

	await _answer_menu()
	if option("screenshot"):
		await _play_on()
		await take_picture()
	else:
		await _shoot_ground()
		await _move()
	print("%s: %d entities, by %s" % [option("mission"), _room.entities().size(), _room.status.get("transport")])
	_press(KEY_ESCAPE, true)
	await eventually(main.game.hud.screens.is_open, "Esc opens the menu", 10.0)
	_room.leave()
	await eventually(func() -> bool: return main.game == null, "leaving leads back to the lobby", 10.0)
	# For the lobby's request to end.
	await wait(0.5)


func _answer_menu() -> void:
	for key in _room.widgets:
		if _room.widgets[key].get("once") or _room.widgets[key].kind == "dialogue":
			var asked := _room.widgets[key]
			_press(KEY_1, true)
			_press(KEY_1, false)
			await eventually(func() -> bool: return _room.widgets.get(key) != asked, "a digit answers the menu", 10.0)
			return


## The camera is beside and behind the gun, so a shot along its look would miss by a metre.
func _shoot_ground() -> void:
	var weapon: Dictionary = _room.scene.kinds.weapons.get(_room.you.weapon, {})
	if not weapon or weapon.has("arc") or weapon.has("projectile"):
		return
	var misses: Array[float] = []
	var measure := func(by: RunhostEntity, _from: Vector3, to: Vector3, _hit: RunhostEntity) -> void:
		if by and by == _room.pawn:
			var seen := _camera.to_local(to)
			misses.append(Vector2(seen.x, seen.y).length())
	_room.shot.connect(measure)
	_room.input.look.y = -0.5
	_press(KEY_F, true)
	await eventually(func() -> bool: return misses and misses.min() < 0.1, "a shot lands under the crosshair", 10.0)
	_press(KEY_F, false)
	_room.shot.disconnect(measure)


func _move() -> void:
	var start := _room.you.position
	var has_moved := func() -> bool: return _room.you and _room.you.position.distance_to(start) > 2.0
	_press(KEY_W, true)
	# Long enough for a mission that holds its players at first.
	await eventually(has_moved, "W moves the player")
	_press(KEY_W, false)
	await wait(0.5)
	expect(has_moved.call(), "the server agrees that the player has moved")


func _play_on() -> void:
	var until := Time.get_ticks_msec() + option("seconds").to_float() * 1000.0
	_press(KEY_W, _room.you.is_car())
	while Time.get_ticks_msec() < until:
		_fight()
		await process_frame


## Puts the crosshair on the nearest enemy, and fires while it is there.
func _fight() -> void:
	var enemies := _room.entities().filter(
		func(other: RunhostEntity) -> bool: return _room.is_enemy(other) and other.is_person() and not other.is_dead()
	)
	var distance := func(other: RunhostEntity) -> float: return other.position.distance_to(_camera.position)
	enemies.sort_custom(func(a: RunhostEntity, b: RunhostEntity) -> bool: return distance.call(a) < distance.call(b))
	if enemies and _room.you and _room.you.is_person():
		_room.input.look = RunhostWire.look_along(enemies[0].middle() - _camera.position)
	_press(KEY_F, _room.aimed_at in enemies and distance.call(_room.aimed_at) < 22.0)


func _press(key: Key, down: bool) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.pressed = down
	Input.parse_input_event(event)
