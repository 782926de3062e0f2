class_name DemoVitals
extends Node
## The player's health, ammunition and abilities, and what `use` would do.

const _HEALTHY := Color("#6bff95")
const _LOW_SHARE := 0.3
const _KMH_IN_MPS := 3.6

var _room: RunhostRoom
var _health: Label
var _health_bar: ProgressBar
var _arms: Label
var _abilities: Label
var _prompt: Label
var _progress: ProgressBar


func _init(room: RunhostRoom, screen: Control) -> void:
	_room = room
	var left := DemoUi.region(screen, Vector2(0.0, 1.0))
	_health = DemoUi.label(left, "", 22)
	_health_bar = DemoUi.bar(left, 1.0, _HEALTHY)
	var right := DemoUi.region(screen, Vector2(1.0, 1.0))
	_abilities = DemoUi.label(right, "", 16)
	_arms = DemoUi.label(right, "", 22)
	for line: Label in [_abilities, _arms]:
		line.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	var middle := DemoUi.region(screen, Vector2(0.5, 0.62))
	_prompt = DemoUi.centered(middle, "", 20)
	_progress = DemoUi.bar(middle, 0.0, DemoUi.ACCENT)


func _process(_delta: float) -> void:
	var subject := _room.watching if _room.watching else _room.you
	_health_bar.visible = subject != null and subject.max_health > 0
	_health.text = str(subject.health) if _health_bar.visible else ""
	if _health_bar.visible:
		_health_bar.value = float(subject.health) / subject.max_health
		_health_bar.self_modulate = _HEALTHY if _health_bar.value > _LOW_SHARE else DemoUi.DANGER
	_arms.text = _arms_text()
	_abilities.text = _abilities_text()
	_prompt.text = _prompt_text()
	_progress.visible = _room.use_progress > 0.0
	_progress.value = _room.use_progress


func _arms_text() -> String:
	if not _room.you or _room.you.is_dead():
		return ""
	if _room.you.is_car():
		return "%d km/h" % roundi(_room.you.velocity.length() * _KMH_IN_MPS)
	var weapons: Array = RunhostWire.field(_room.gear, "weapons", [])
	if not weapons:
		return _room.you.weapon.capitalize()
	var lines := PackedStringArray()
	for slot in weapons.size():
		var weapon: Dictionary = weapons[slot]
		var rounds := [weapon.loaded, weapon.spare].filter(func(count: Variant) -> bool: return count != null)
		var detail := " / ".join(rounds)
		if slot != _room.gear.selected:
			detail = "[%s]" % RunhostActions.key_name("weapon_%d" % (slot + 1))
		elif _room.gear.reloadedTick != null:
			detail = "reloading"
		lines.append("%s  %s" % [weapon.name.capitalize(), detail])
	return "\n".join(lines)


func _abilities_text() -> String:
	var lines := PackedStringArray()
	var abilities := _room.abilities()
	var states: Array = _room.gear.get("abilities", [])
	for index in abilities.size():
		var state: Dictionary = states[index] if index < states.size() else {"allowed": true}
		var wait := _room.seconds_until(RunhostWire.field(state, "readyTick", 0))
		var hint := "%d s" % ceili(wait) if wait > 0.0 else RunhostActions.key_name("ability_" + abilities[index].name)
		if state.allowed:
			lines.append("%s  [%s]" % [abilities[index].label, hint])
	return "\n".join(lines)


func _prompt_text() -> String:
	if _room.watching:
		return "Watching %s" % _room.seat_of(_room.watching.seat).get("name", "")
	var thing := _room.entity(_room.usable.get("entity"))
	if not thing:
		return ""
	var words: String = "Get in" if _room.usable.verb == "enter" else thing.traits.get("prompt", "Use")
	return "[%s%s]  %s" % ["Hold " if _room.usable.has("holdS") else "", RunhostActions.key_name("use"), words]
