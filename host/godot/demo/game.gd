class_name DemoGame
extends Node
## One game: a room with a camera, a sky, effects, sounds and a HUD. It also decides who has the mouse.

signal ended

var room := RunhostRoom.new()
var camera := RunhostCamera.new()
var hud: DemoHud


func _init(join_url: String) -> void:
	room.join_url = join_url
	room.add_child(camera)
	room.add_child(DemoSky.new(room))
	room.add_child(DemoEffects.new(room))
	room.add_child(DemoSounds.new(room))
	add_child(room)
	hud = DemoHud.new(room, camera)
	hud.screens.dismissed.connect(ended.emit)
	add_child(hud)


func _process(_delta: float) -> void:
	room.read_actions = not hud.screens.is_open()
	var wants_cursor := hud.screens.is_open() or hud.widgets.is_asking()
	var mode := Input.MOUSE_MODE_VISIBLE if wants_cursor else Input.MOUSE_MODE_CAPTURED
	if Input.mouse_mode != mode:
		Input.mouse_mode = mode


func _unhandled_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key and key.pressed and key.keycode == KEY_ENTER:
		camera.skip_cutscene()
