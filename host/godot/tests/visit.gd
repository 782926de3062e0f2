extends "check.gd"
## Has the demo start `--mission` from the lobby of `--server`, plays a moment by the keyboard, and leaves.
## With `--screenshot=FILE` it plays on for `--seconds`, and takes a picture.

var _room: RunhostRoom
var _camera: RunhostCamera


func run() -> void:
	var main: DemoMain = load("res://demo/main.tscn").instantiate()
	root.add_child(main)
	if not await eventually(func() -> bool: return main.game != null, "the lobby gives a seat", 150.0):
		return
	_room = main.game.room
	_camera = main.game.camera
	if not await eventually(func() -> bool: return _room.is_live() and _room.you and not _camera.in_cutscene, "it starts"):
		return
	expect(not RunhostModel.meshes_of(_room.map).is_empty(), "the map has meshes")
	for kind: RunhostKind in _room.catalogue.kinds.values():
		expect((kind.model != null) == (kind.fields.model != null), "the model of %s loads" % kind.name)
	await wait(0.5)
	var middle := _room.you.middle()
	expect(_room.map.clear_distance(middle, middle + Vector3.DOWN * 5.0) < 3.0, "the map's colliders are underfoot")

	await _answer_menu()
	await _move()
	if option("screenshot"):
		await _take_picture()
	print("%s: %d entities, by %s" % [option("mission"), _room.entities().size(), _room.status.get("transport")])
	_room.leave()
	await eventually(func() -> bool: return main.game == null, "leaving leads back to the lobby", 10.0)


func _answer_menu() -> void:
	for key in _room.widgets:
		if _room.widgets[key].get("once"):
			_press(KEY_1, true)
			_press(KEY_1, false)
			await eventually(func() -> bool: return not _room.widgets.has(key), "a digit answers the menu", 10.0)
			return


func _move() -> void:
	var start := _room.you.position
	var has_moved := func() -> bool: return _room.you and _room.you.position.distance_to(start) > 2.0
	_press(KEY_W, true)
	# Long enough for a mission that holds its players at first.
	await eventually(has_moved, "W moves the player")
	_press(KEY_W, false)
	await wait(0.5)
	expect(has_moved.call(), "the server agrees that the player has moved")


func _take_picture() -> void:
	var until := Time.get_ticks_msec() + option("seconds").to_float() * 1000.0
	_press(KEY_W, _room.you.is_car())
	while Time.get_ticks_msec() < until:
		_fight()
		await process_frame
	await RenderingServer.frame_post_draw
	expect(root.get_texture().get_image().save_png(option("screenshot")) == OK, "the picture is saved")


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
