class_name DemoScores
## The scores that a mission has labelled, as a scoreboard or a result shows them.

const _MOST_SEATS := 10


static func is_here(seat: Dictionary) -> bool:
	return seat.state != "gone"


static func add_teams(parent: Node, room: RunhostRoom) -> void:
	var teams: Array = room.roster.get("teams", [])
	for score: Dictionary in _labels(room, "team").slice(0, 1):
		for team in teams.size():
			var text := "%s  %s" % [room.scene.mission.teams[team].name, _text(score, teams[team])]
			DemoUi.label(parent, text, 20, room.catalogue.team_color(team).lightened(0.25))


static func add_run(parent: Node, room: RunhostRoom) -> void:
	for score: Dictionary in _labels(room, "run"):
		DemoUi.centered(parent, "%s  %s" % [score.label, _text(score, room.result.scores)], 18)


## `seats` are the roster's or the result's.
static func add_seats(parent: Node, room: RunhostRoom, seats: Array) -> void:
	var labels := _labels(room, "seat")
	var ranked := seats.duplicate()
	ranked.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return _rank(a) < _rank(b))
	var rows := []
	var colors: Array[Color] = []
	for seat: Dictionary in ranked.slice(0, _MOST_SEATS):
		var who: String = room.seat_of(seat.seat).get("name", "")
		if seat.has("place"):
			who = "%d. %s" % [seat.place, who]
		if seat.seat == room.welcome.seat:
			who += " (you)"
		rows.append([who] + labels.map(_text.bind(seat.scores)))
		colors.append(room.catalogue.team_color(seat.get("playsFor", seat.team)).lightened(0.45))
	var headings := labels.map(func(score: Dictionary) -> String: return score.label)
	DemoUi.table(parent, ["Player"] + headings, rows, colors)


static func _rank(seat: Dictionary) -> Vector3:
	return Vector3(seat.get("place", INF), seat.get("playsFor", seat.team), seat.seat)


static func _labels(room: RunhostRoom, of: String) -> Array:
	return room.scene.mission.get("scores", []).filter(func(score: Dictionary) -> bool: return score.of == of)


static func _text(score: Dictionary, values: Dictionary) -> String:
	if not score.time:
		return DemoUi.number(values.get(score.name, 0))
	if not values.has(score.name):
		return ""
	var seconds := snappedf(values[score.name], 0.01)
	return "%d:%05.2f" % [floori(seconds / 60.0), fmod(seconds, 60.0)]
