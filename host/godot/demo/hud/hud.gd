class_name DemoHud
extends Control
## Lays the HUD's pieces out, and itself shows the objectives, the clock, notices and the team's vote.

const _NOTICE_S := 3.5
const _MOST_NOTICES := 3

var widgets: DemoWidgets
var screens: DemoScreens

var _room: RunhostRoom
var _camera: RunhostCamera
var _playing := Control.new()
var _objectives: VBoxContainer
var _scores: VBoxContainer
var _clock: Label
var _countdown: Label
var _notices: VBoxContainer
var _ballot: VBoxContainer
var _vote: Dictionary = {}


func _init(room: RunhostRoom, camera: RunhostCamera) -> void:
	_room = room
	_camera = camera
	theme = DemoUi.make_theme()
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	var overlay := DemoOverlay.new(room, camera)
	screens = DemoScreens.new(room)
	for layer: Control in [self, _playing, overlay, screens]:
		layer.set_anchors_preset(PRESET_FULL_RECT)
		layer.mouse_filter = MOUSE_FILTER_IGNORE
	add_child(_playing)
	add_child(screens)
	_playing.add_child(overlay)

	var left := DemoUi.region(_playing, Vector2(0.0, 0.0))
	var right := DemoUi.region(_playing, Vector2(1.0, 0.0))
	var top := DemoUi.region(_playing, Vector2(0.5, 0.0))
	_objectives = DemoUi.panel(left)
	_scores = DemoUi.panel(right)
	_clock = DemoUi.centered(top, "", 26)
	_notices = DemoUi.column(top)
	_countdown = DemoUi.centered(DemoUi.region(_playing, Vector2(0.5, 0.22)), "", 44, DemoUi.ACCENT)
	widgets = DemoWidgets.new(room, left, right, DemoUi.region(_playing, Vector2(0.5, 1.0)))
	_ballot = DemoUi.panel(left)
	add_child(widgets)
	add_child(DemoVitals.new(room, _playing))

	room.hud_changed.connect(_show_objectives)
	room.roster_changed.connect(_show_scores)
	room.noticed.connect(_show_notice)
	room.refused.connect(func(error: Dictionary) -> void: _show_notice(error.message))
	room.vote_changed.connect(_show_vote)


func _process(_delta: float) -> void:
	_playing.visible = not _camera.in_cutscene and not _room.result
	var clock: Dictionary = RunhostWire.field(_room.hud, "clock", {})
	_clock.text = "%s  %s" % [clock.label, DemoUi.clock(_room.seconds_until(clock.endsTick))] if clock else ""
	_countdown.text = _waiting_text()


func _unhandled_key_input(event: InputEvent) -> void:
	var key := (event as InputEventKey).keycode
	if event.is_pressed() and not event.is_echo() and _vote and key in [KEY_Y, KEY_N]:
		_room.vote(_vote.target, key == KEY_Y)


func _waiting_text() -> String:
	if _room.status.get("is") == "reconnecting":
		return "Reconnecting…"
	if _room.phase.get("phase") == "gathering":
		return "Waiting for players"
	var left := ceili(_room.phase_seconds_left())
	return str(left) if left > 0 and not _room.is_live() and _room.phase.gate != "endGrace" else ""


func _show_objectives(hud: Dictionary) -> void:
	DemoUi.clear(_objectives)
	for objective: Dictionary in hud.objectives:
		DemoUi.wrapped(DemoUi.label(_objectives, objective.text, 17, DemoUi.ACCENT), 280)


func _show_scores(_roster: Dictionary) -> void:
	DemoUi.clear(_scores)
	DemoScores.add_teams(_scores, _room)
	DemoScores.add_seats(_scores, _room, _room.roster.seats.filter(DemoScores.is_here))


func _show_notice(text: String) -> void:
	if _notices.get_child_count() >= _MOST_NOTICES:
		_notices.get_child(0).free()
	var notice := DemoUi.centered(_notices, text, 22, DemoUi.ACCENT)
	DemoUi.wrapped(notice, 560)
	notice.create_tween().tween_callback(notice.queue_free).set_delay(_NOTICE_S)


func _show_vote(vote: Dictionary) -> void:
	DemoUi.clear(_ballot)
	_vote = vote if vote.status == "open" else {}
	var who: String = _room.seat_of(vote.target).get("name", "")
	if _vote:
		DemoUi.label(_ballot, "Vote %s out? %d of %d" % [who, vote.yes.size(), vote.needed])
		DemoUi.label(_ballot, "Y  yes     N  no", 14, DemoUi.FAINT)
	else:
		_show_notice("The vote on %s has %s" % [who, vote.status])
