class_name DemoWidgets
extends Node
## The mission's widgets. A click chooses an item, and so does its digit in a menu or a dialogue. Tab frees the mouse.

var _room: RunhostRoom
var _meters: VBoxContainer
var _tables: VBoxContainer
var _choices: VBoxContainer
## The key of the menu or dialogue that digits answer.
var _open := ""
var _has_mouse := false


func _init(room: RunhostRoom, left: Control, right: Control, bottom: Control) -> void:
	_room = room
	_meters = DemoUi.panel(left)
	_tables = DemoUi.panel(right)
	_choices = DemoUi.panel(bottom)
	room.widgets_changed.connect(_redraw)


## Before the room, which would take a digit for a weapon's slot.
func _input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key or not key.pressed or key.echo:
		return
	if key.keycode == KEY_TAB:
		_has_mouse = not _has_mouse
	var index := key.physical_keycode - KEY_1
	var items: Array = _room.widgets[_open].items if _open and _has_mouse else []
	if index >= 0 and index < mini(items.size(), 9):
		_room.choose(_open, items[index].id)
		get_viewport().set_input_as_handled()


## Whether it needs the mouse.
func is_asking() -> bool:
	return _has_mouse and _choices.get_child_count() > 0


func _redraw(widgets: Dictionary) -> void:
	DemoUi.clear(_meters)
	DemoUi.clear(_tables)
	var choices := []
	for widget: Dictionary in widgets.values():
		match widget.kind:
			"bar":
				DemoUi.label(_meters, widget.label, 14)
				DemoUi.bar(_meters, widget.share, RunhostWire.color(widget, "color", DemoUi.ACCENT))
			"counter":
				var total := "" if widget.total == null else " / " + DemoUi.number(widget.total)
				DemoUi.label(_meters, "%s  %s%s" % [widget.label, DemoUi.number(widget.value), total])
			"table":
				DemoUi.label(_tables, widget.title, 16, DemoUi.ACCENT)
				DemoUi.table(_tables, widget.columns, widget.rows)
			"slots", "dialogue", "menu":
				choices.append(widget)
	# A button that was made anew whenever a bar moved could never be clicked.
	if choices != _choices.get_meta(&"shown", []):
		_choices.set_meta(&"shown", choices)
		_redraw_choices(choices)


func _redraw_choices(choices: Array) -> void:
	DemoUi.clear(_choices)
	var before := _open
	_open = ""
	for widget: Dictionary in choices:
		if widget.kind != "slots":
			_open = widget.key
	if _open != before:
		_has_mouse = _open != ""
	for widget: Dictionary in choices:
		if widget.kind != "slots":
			DemoUi.label(_choices, widget.get("title", widget.get("speaker")), 18, DemoUi.ACCENT)
		if widget.kind == "dialogue":
			DemoUi.wrapped(DemoUi.label(_choices, widget.text), 420)
		_add_items(widget)


func _add_items(widget: Dictionary) -> void:
	var list := BoxContainer.new()
	list.vertical = widget.kind != "slots"
	_choices.add_child(list)
	for index: int in widget.items.size():
		var item: Dictionary = widget.items[index]
		var digit := "%d   " % (index + 1) if widget.key == _open else ""
		var text: String = digit + item.label + (" · " + item.detail if item.detail else "")
		var button := DemoUi.button(list, text, _room.choose.bind(widget.key, item.id))
		button.alignment = HORIZONTAL_ALIGNMENT_LEFT
		button.disabled = not item.enabled
		var color := RunhostWire.color(item, "color", Color.WHITE).lightened(0.3)
		button.add_theme_color_override("font_color", DemoUi.ACCENT if item.id == widget.get("selected") else color)
