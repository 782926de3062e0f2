class_name RunhostCatalogue
extends RefCounted
## What a mission brings besides its maps: kinds with their models, sounds, and its teams' colours.

const NEUTRAL := Color("#e8e3d6")
## As in the browser, so that players of both mean the same team by "red".
const _TEAM_COLORS: Dictionary[String, Color] = {
	"blue": Color("#459af5"),
	"red": Color("#e83c42"),
	"green": Color("#66fcbc"),
	"yellow": Color("#fff22b"),
	"purple": Color("#7b4afa"),
	"orange": Color("#f08e21"),
	"teal": Color("#0d8e92"),
	"pink": Color("#ffbef7"),
}
const _PAINTS: Array[Color] = [Color("#e4572e"), Color("#2e86ab"), Color("#f2c14e"), Color("#3fa66b"), Color("#7b5ea7")]
const _WOOD := Color("#b98a53")
const _GOLD := Color("#ffd23f")
const _TABLES: Dictionary[String, RunhostKind.Sort] = {
	"people": RunhostKind.Sort.PERSON,
	"cars": RunhostKind.Sort.CAR,
	"props": RunhostKind.Sort.PROP,
}

var kinds: Dictionary[String, RunhostKind] = {}
## The mission's own files, by name. Built-in sounds are not among them.
var sounds: Dictionary[String, AudioStream] = {}

var _teams: Array[Color] = []
var _hostile := Color("#3a2430")


## `file` gives the bytes of a URL.
func _init(scene: Dictionary, file: Callable) -> void:
	for table in _TABLES:
		for name: String in scene.kinds[table]:
			var kind := RunhostKind.new(name, _TABLES[table], scene.kinds[table][name], scene.movement.rideHeight)
			kinds[name] = kind
			if scene.models.has(kind.fields.get("model")):
				kind.model = RunhostModel.fitted(file.call(scene.models[kind.fields.model].url), kind)
	for name: String in scene.get("sounds", {}):
		var stream := _stream_of(file.call(scene.sounds[name].url))
		if stream:
			sounds[name] = stream
	_choose_colors(scene.mission.teams)


func team_color(team: int) -> Color:
	return _teams[team] if team >= 0 and team < _teams.size() else NEUTRAL


## What an entity wears when it is drawn as `kind`.
func color_of(entity: RunhostEntity, kind: RunhostKind) -> Color:
	var has_own := kind.fields.get("color") != null
	# The mission's people keep their look on a team, so that players can tell them from each other.
	var keeps_own := has_own and kind.sort == RunhostKind.Sort.PERSON and entity.seat < 0
	if entity.team >= 0 and not keeps_own:
		return team_color(entity.team)
	if has_own:
		return RunhostWire.color(kind.fields, "color", NEUTRAL)
	if entity.hostile:
		return _hostile
	if kind.sort == RunhostKind.Sort.CAR:
		return _PAINTS[entity.id % _PAINTS.size()]
	if kind.sort == RunhostKind.Sort.PERSON or (kind.fields.solid and kind.fields.get("shape") == "ball"):
		return NEUTRAL
	return _WOOD if kind.fields.solid else _GOLD


## A team that is named after a colour wears it.
func _choose_colors(teams: Array) -> void:
	var names := teams.map(func(team: Dictionary) -> String: return team.name.to_lower())
	var unused := _TEAM_COLORS.keys().filter(func(name: String) -> bool: return name not in names)
	for name: String in names:
		var worn: Variant = name if _TEAM_COLORS.has(name) else unused.pop_front()
		_teams.append(_TEAM_COLORS[worn] if worn else NEUTRAL)
	for name: String in ["purple", "orange", "red"]:
		if name in unused:
			_hostile = _TEAM_COLORS[name]


static func _stream_of(bytes: PackedByteArray) -> AudioStream:
	if bytes.is_empty():
		return null
	match bytes.slice(0, 4).get_string_from_ascii():
		"RIFF":
			return AudioStreamWAV.load_from_buffer(bytes)
		"OggS":
			# Godot has no Opus. A stream's first packet follows a page header of 28 bytes, and names its codec.
			var is_vorbis := bytes.slice(29, 35).get_string_from_ascii() == "vorbis"
			return AudioStreamOggVorbis.load_from_buffer(bytes) if is_vorbis else null
	return AudioStreamMP3.load_from_buffer(bytes)
