class_name RunhostActions
## Gives default keys to the `runhost_…` input actions that the project doesn't define.

const WEAPON_SLOTS := 8

const _BUTTONS: Dictionary[String, JoyButton] = {
	"a": JOY_BUTTON_A,
	"b": JOY_BUTTON_B,
	"x": JOY_BUTTON_X,
	"y": JOY_BUTTON_Y,
	"leftBumper": JOY_BUTTON_LEFT_SHOULDER,
	"rightBumper": JOY_BUTTON_RIGHT_SHOULDER,
	"leftStick": JOY_BUTTON_LEFT_STICK,
	"rightStick": JOY_BUTTON_RIGHT_STICK,
	"padUp": JOY_BUTTON_DPAD_UP,
}
const _AXES: Dictionary[String, Array] = {
	"leftTrigger": [JOY_AXIS_TRIGGER_LEFT, 1.0],
	"rightTrigger": [JOY_AXIS_TRIGGER_RIGHT, 1.0],
	"moveLeft": [JOY_AXIS_LEFT_X, -1.0],
	"moveRight": [JOY_AXIS_LEFT_X, 1.0],
	"moveUp": [JOY_AXIS_LEFT_Y, -1.0],
	"moveDown": [JOY_AXIS_LEFT_Y, 1.0],
	"lookLeft": [JOY_AXIS_RIGHT_X, -1.0],
	"lookRight": [JOY_AXIS_RIGHT_X, 1.0],
	"lookUp": [JOY_AXIS_RIGHT_Y, -1.0],
	"lookDown": [JOY_AXIS_RIGHT_Y, 1.0],
}
const _MOUSE: Dictionary[String, MouseButton] = {
	"MouseLeft": MOUSE_BUTTON_LEFT,
	"MouseRight": MOUSE_BUTTON_RIGHT,
	"MouseMiddle": MOUSE_BUTTON_MIDDLE,
	"WheelUp": MOUSE_BUTTON_WHEEL_UP,
	"WheelDown": MOUSE_BUTTON_WHEEL_DOWN,
}
## The browser's codes that Godot has other names for.
const _KEYS: Dictionary[String, Key] = {
	"ShiftLeft": KEY_SHIFT,
	"ShiftRight": KEY_SHIFT,
	"Backquote": KEY_QUOTELEFT,
	"Quote": KEY_APOSTROPHE,
}
## Keys are named as abilities name theirs: by `KeyboardEvent.code`.
const _DEFAULTS: Dictionary[String, Array] = {
	"forward": ["KeyW", "ArrowUp", "moveUp"],
	"back": ["KeyS", "ArrowDown", "moveDown"],
	"left": ["KeyA", "ArrowLeft", "moveLeft"],
	"right": ["KeyD", "ArrowRight", "moveRight"],
	"look_left": ["lookLeft"],
	"look_right": ["lookRight"],
	"look_up": ["lookUp"],
	"look_down": ["lookDown"],
	"fire": ["MouseLeft", "KeyF", "rightTrigger", "rightBumper"],
	"jump": ["Space", "a"],
	"use": ["KeyE", "x"],
	"sprint": ["ShiftLeft", "leftStick"],
	"crouch": ["KeyC", "b"],
	"reload": ["KeyR", "leftBumper"],
	"next_weapon": ["WheelDown", "y"],
	"previous_weapon": ["WheelUp"],
	"ping": ["KeyG", "MouseMiddle", "padUp"],
}

## The actions that were made here, and not by the project.
static var _made: Array[String] = []


## An ability takes its key and button from whichever default action has them.
static func define(abilities: Array) -> void:
	for action in _made:
		if InputMap.has_action(action):
			InputMap.erase_action(action)
	_made.clear()
	var taken := []
	for ability: Dictionary in abilities:
		var controls: Array = [ability.key] if ability.gamepad == null else [ability.key, ability.gamepad]
		_add("ability_" + ability.name, controls, [])
		taken += controls
	for action in _DEFAULTS:
		_add(action, _DEFAULTS[action], taken)
	for slot in range(1, WEAPON_SLOTS + 1):
		_add("weapon_%d" % slot, ["Digit%d" % slot], taken)


## What to call an action's first key in a hint, such as "E" for `use`.
static func key_name(short_name: String) -> String:
	var action := "runhost_" + short_name
	if not InputMap.has_action(action) or InputMap.action_get_events(action).is_empty():
		return ""
	var event := InputMap.action_get_events(action)[0]
	var key := event as InputEventKey
	return key.as_text_physical_keycode() if key and key.physical_keycode else event.as_text()


static func _add(short_name: String, controls: Array, taken: Array) -> void:
	var action := "runhost_" + short_name
	if InputMap.has_action(action):
		return
	_made.append(action)
	InputMap.add_action(action)
	for control: String in controls:
		if control not in taken:
			var event := _event_of(control)
			# Of any device.
			event.device = -1
			InputMap.action_add_event(action, event)


static func _event_of(control: String) -> InputEvent:
	if _BUTTONS.has(control):
		var button := InputEventJoypadButton.new()
		button.button_index = _BUTTONS[control]
		return button
	if _AXES.has(control):
		var motion := InputEventJoypadMotion.new()
		motion.axis = _AXES[control][0]
		motion.axis_value = _AXES[control][1]
		return motion
	if _MOUSE.has(control):
		var click := InputEventMouseButton.new()
		click.button_index = _MOUSE[control]
		return click
	var plain := control.trim_prefix("Key").trim_prefix("Digit").trim_prefix("Arrow").replace("Numpad", "Kp ")
	var key := InputEventKey.new()
	key.physical_keycode = _KEYS.get(control, OS.find_keycode_from_string(plain))
	return key
