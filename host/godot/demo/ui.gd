class_name DemoUi
## The look of the demo's controls. Every text is a plain Label's or Button's, so none can be markup.

const ACCENT := Color("#ffd45e")
const DANGER := Color("#f5483d")
const FAINT := Color("#b9c2d4")
const _MARGIN := 16


static func make_theme() -> Theme:
	var theme := Theme.new()
	theme.set_stylebox("panel", "PanelContainer", _plate(Color("#10141fc0"), 10))
	theme.set_stylebox("background", "ProgressBar", _plate(Color("#ffffff30"), 0))
	theme.set_stylebox("fill", "ProgressBar", _plate(Color.WHITE, 0))
	theme.set_stylebox("normal", "Button", _plate(Color("#2d3852"), 8))
	theme.set_stylebox("hover", "Button", _plate(Color("#44557c"), 8))
	theme.set_constant("outline_size", "Label", 6)
	theme.set_color("font_outline_color", "Label", Color("#10141fe0"))
	theme.set_constant("h_separation", "GridContainer", 16)
	return theme


static func label(parent: Node, text: String, size := 16, color := Color.WHITE) -> Label:
	var made := Label.new()
	made.text = text
	made.add_theme_font_size_override("font_size", size)
	made.add_theme_color_override("font_color", color)
	parent.add_child(made)
	return made


static func centered(parent: Node, text: String, size := 16, color := Color.WHITE) -> Label:
	var made := label(parent, text, size, color)
	made.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	return made


static func wrapped(made: Label, width: float) -> void:
	made.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	made.custom_minimum_size.x = width


## It takes no focus, or Space would press it.
static func button(parent: Node, text: String, pressed: Callable) -> Button:
	var made := Button.new()
	made.text = text
	made.focus_mode = Control.FOCUS_NONE
	made.pressed.connect(pressed)
	parent.add_child(made)
	return made


static func bar(parent: Node, share: float, color: Color) -> ProgressBar:
	var made := ProgressBar.new()
	made.max_value = 1.0
	made.value = share
	made.show_percentage = false
	made.custom_minimum_size = Vector2(200, 10)
	made.self_modulate = color
	made.mouse_filter = Control.MOUSE_FILTER_IGNORE
	parent.add_child(made)
	return made


## Rows of texts under their headings. `colors` has one for each row, or none.
static func table(parent: Node, headings: Array, rows: Array, colors: Array[Color] = []) -> void:
	var grid := GridContainer.new()
	grid.columns = maxi(1, headings.size())
	for heading: String in headings:
		label(grid, heading, 13, FAINT)
	for index in rows.size():
		for column in grid.columns:
			var text: String = rows[index][column] if column < rows[index].size() else ""
			label(grid, text, 15, colors[index] if colors else Color.WHITE)
	parent.add_child(grid)


static func column(parent: Node) -> VBoxContainer:
	var made := VBoxContainer.new()
	made.mouse_filter = Control.MOUSE_FILTER_IGNORE
	parent.add_child(made)
	return made


## A column on a plate, which shows only while it has something on it.
static func panel(parent: Node) -> VBoxContainer:
	var plate := PanelContainer.new()
	plate.mouse_filter = Control.MOUSE_FILTER_IGNORE
	plate.hide()
	parent.add_child(plate)
	var made := column(plate)
	made.child_order_changed.connect(func() -> void: plate.visible = made.get_child_count() > 0)
	return made


## A column that grows inward from a point of the screen, whose corners are (0, 0) and (1, 1).
static func region(parent: Control, at: Vector2) -> VBoxContainer:
	var made := column(parent)
	for side: Side in [SIDE_RIGHT, SIDE_BOTTOM, SIDE_LEFT, SIDE_TOP]:
		var share := at[side % 2]
		made.set_anchor_and_offset(side, share, _MARGIN * (1.0 - 2.0 * share))
	made.grow_horizontal = _growth(at.x)
	made.grow_vertical = _growth(at.y)
	return made


static func clear(parent: Node) -> void:
	for child in parent.get_children():
		parent.remove_child(child)
		child.queue_free()


static func clock(seconds: float) -> String:
	var whole := maxi(0, ceili(seconds))
	return "%d:%02d" % [floori(whole / 60.0), whole % 60]


static func number(value: float) -> String:
	return String.num(value, 2).trim_suffix(".0")


static func _growth(share: float) -> Control.GrowDirection:
	if share == 0.5:
		return Control.GROW_DIRECTION_BOTH
	return Control.GROW_DIRECTION_BEGIN if share == 1.0 else Control.GROW_DIRECTION_END


static func _plate(color: Color, padding: int) -> StyleBoxFlat:
	var plate := StyleBoxFlat.new()
	plate.bg_color = color
	plate.set_corner_radius_all(6)
	plate.set_content_margin_all(padding)
	return plate
