class_name DemoOverlay
extends Control
## What is drawn over the world: the mission's markers, the team's pings, the crosshair, and a flash of harm.

const _VERB_COLORS: Dictionary[String, Color] = {
	"reach": Color("#ffd45e"),
	"hold": Color("#d9a6ff"),
	"enter": Color("#6cb8ff"),
	"use": Color("#6ff5d2"),
	"attack": Color("#f5483d"),
}
const _PING := Color("#8fe3ff")
const _PING_MS := 6000
const _FLASH_S := 0.25
const _ABOVE_M := 1.6
## Markers stay within this share of the screen, clear of the HUD's corners.
const _RING := Vector2(0.38, 0.36)

var _room: RunhostRoom
var _camera: RunhostCamera
## A spot with its `until`, for each seat.
var _pings: Dictionary[int, Dictionary] = {}
var _hit := 0.0
var _harm := 0.0


func _init(room: RunhostRoom, camera: RunhostCamera) -> void:
	_room = room
	_camera = camera
	room.pinged.connect(_note_ping)
	room.shot.connect(_note_shot)


func _process(delta: float) -> void:
	_hit = move_toward(_hit, 0.0, delta / _FLASH_S)
	_harm = move_toward(_harm, 0.0, delta / _FLASH_S)
	queue_redraw()


func _draw() -> void:
	var pawn := _room.pawn
	draw_rect(get_rect(), Color(DemoUi.DANGER, _harm * 0.15))
	for marker: Dictionary in _room.hud.get("markers", []):
		if not pawn or marker.entity not in [pawn.id, pawn.carrier]:
			_draw_marker(_room.place_of(marker), marker.label, _VERB_COLORS.get(marker.verb, Color.WHITE))
	for seat in _pings:
		if Time.get_ticks_msec() < _pings[seat].until:
			_draw_marker(_room.place_of(_pings[seat]), _room.seat_of(seat).get("name", ""), _PING)
	if pawn and not pawn.is_dead() and pawn.place != 0 and pawn.weapon:
		_draw_crosshair()


func _note_ping(seat: int, point: Vector3, entity: RunhostEntity) -> void:
	var until := Time.get_ticks_msec() + _PING_MS
	_pings[seat] = {"position": [point.x, point.y, point.z], "entity": entity.id if entity else 0, "until": until}


func _note_shot(by: RunhostEntity, _from: Vector3, _to: Vector3, hit: RunhostEntity) -> void:
	if hit and hit == _room.pawn:
		_harm = 1.0
	elif hit and by and by == _room.pawn and hit.health >= 0:
		_hit = 1.0


func _draw_marker(place: Vector3, label: String, color: Color) -> void:
	var point := place + Vector3.UP * _ABOVE_M
	var seen := _camera.to_local(point)
	# What is behind has no place on the screen, only a side.
	var offset := Vector2(seen.x, seen.z + 0.01).normalized() * size.x
	if seen.z < -_camera.near:
		offset = _camera.unproject_position(point) - size / 2.0
	var at := size / 2.0 + offset / maxf(1.0, (offset / (size * _RING)).length())
	var corners := PackedVector2Array([Vector2(0, -9), Vector2(7, 0), Vector2(0, 9), Vector2(-7, 0)])
	draw_colored_polygon(Transform2D(0.0, Vector2.ONE * 1.3, 0.0, at) * corners, Color(Color.BLACK, 0.6))
	draw_colored_polygon(Transform2D(0.0, at) * corners, color)

	var from := _room.pawn.position if _room.pawn else _camera.position
	var text := "%s  %d m" % [label, roundi(from.distance_to(place))]
	var font := get_theme_default_font()
	var start := at + Vector2(-200, -16)
	draw_string_outline(font, start, text, HORIZONTAL_ALIGNMENT_CENTER, 400, 15, 5, Color(Color.BLACK, 0.7))
	draw_string(font, start, text, HORIZONTAL_ALIGNMENT_CENTER, 400, 15, color)


func _draw_crosshair() -> void:
	var at := _camera.crosshair
	var target := _room.aimed_at
	var color := DemoUi.DANGER if target and _room.is_enemy(target) and not target.is_disguised() else Color.WHITE
	for quarter in 4:
		var arm := Vector2.from_angle(quarter * PI / 2.0)
		draw_line(at + arm * 4.0, at + arm * 12.0, Color(Color.BLACK, 0.5), 4.0)
		draw_line(at + arm * 5.0, at + arm * 11.0, color, 2.0)
		var slant := arm.rotated(PI / 4.0)
		draw_line(at + slant * 9.0, at + slant * 17.0, Color(Color.WHITE, _hit), 2.0)
