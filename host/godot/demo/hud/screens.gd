class_name DemoScreens
extends Control
## What covers the game: the wait to join, the menu on Esc, the result, and why the room has closed.

## The player is done with this room.
signal dismissed

const _HELP := """W A S D  move     Space  jump     Shift  sprint     C  crouch
E  use     R  reload     G  ping     Tab  free the mouse"""
const _OUTCOMES: Dictionary[String, String] = {
	"complete": "Mission complete",
	"failed": "Mission failed",
	"draw": "A draw",
	"abandoned": "Abandoned",
	"error": "The mission broke",
}

var _room: RunhostRoom
var _sheet: VBoxContainer
var _in_menu := false


func _init(room: RunhostRoom) -> void:
	_room = room
	_sheet = DemoUi.panel(DemoUi.region(self, Vector2(0.5, 0.5)))
	_sheet.add_theme_constant_override("separation", 10)
	room.status_changed.connect(_note_status)
	room.finished.connect(_redraw.unbind(1))


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventKey and event.is_action_pressed(&"ui_cancel"):
		_in_menu = not _in_menu
		_redraw()


func is_open() -> bool:
	return _sheet.get_child_count() > 0


func _note_status(status: Dictionary) -> void:
	if status.get("reason") == "left":
		dismissed.emit()
	else:
		_redraw()


func _redraw() -> void:
	DemoUi.clear(_sheet)
	if _room.result:
		_show_result(_room.result)
	elif _room.status.is == "closed":
		DemoUi.wrapped(DemoUi.centered(_sheet, _room.status.message, 20), 420)
	elif _room.status.is == "connecting" or not _room.scene:
		DemoUi.centered(_sheet, "Joining…", 20)
	elif _in_menu:
		_show_menu()
		return
	else:
		return
	DemoUi.button(_sheet, "Back to the lobby", dismissed.emit)


func _show_menu() -> void:
	DemoUi.centered(_sheet, _room.scene.mission.title, 26, DemoUi.ACCENT)
	DemoUi.centered(_sheet, _HELP, 15, DemoUi.FAINT)
	for seat: Dictionary in _room.roster.get("seats", []).filter(DemoScores.is_here):
		if _room.welcome.run and seat.team == _room.welcome.team and seat.seat != _room.welcome.seat and not seat.bot:
			DemoUi.button(_sheet, "Vote %s out" % seat.name, _room.vote.bind(seat.seat, true))
	DemoUi.button(_sheet, "Leave", _room.leave)


func _show_result(result: Dictionary) -> void:
	var headline: String = _OUTCOMES.get(result.outcome, "The game is over")
	if result.winner != null:
		headline = "Winner: %s" % _room.scene.mission.teams[result.winner].name
	DemoUi.centered(_sheet, headline, 32, DemoUi.ACCENT)
	DemoUi.centered(_sheet, RunhostWire.field(result, "reason", DemoUi.clock(result.durationS)), 16, DemoUi.FAINT)
	DemoScores.add_run(_sheet, _room)
	DemoScores.add_teams(_sheet, _room)
	DemoScores.add_seats(_sheet, _room, result.seats)
