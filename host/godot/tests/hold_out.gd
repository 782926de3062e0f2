extends "check.gd"
## Plays the run of `--url` to its result with the addon alone, and writes that to `--result`.

## It walks round the post at this distance.
const _CIRCLE_M := 6.0

var _room := RunhostRoom.new()
var _walked_m := 0.0
var _last_position := Vector3.INF
var _shots := 0
var _hits := 0
var _heard: Dictionary[String, bool] = {}


func run() -> void:
	var signals: Array[String] = ["map_loaded", "welcomed", "phase_changed", "roster_changed", "hud_changed", "noticed"]
	signals += ["moment_happened", "lasting_set", "entity_added", "entity_removed", "finished"]
	for name in signals:
		_room.connect(name, func(_what: Variant) -> void: _heard[name] = true)
	_room.read_actions = false
	_room.scenes["enemy"] = _own_scene()
	_room.updated.connect(_play)
	_room.shot.connect(_count)
	_room.entity_added.connect(_check_figure)
	_room.join_url = option("url")
	root.add_child(_room)

	await eventually(func() -> bool: return _room.result or _room.status.is == "closed", "the run ends", 180.0)
	if not expect(not _room.result.is_empty(), "a result comes, and not %s" % _room.status):
		return
	FileAccess.open(option("result"), FileAccess.WRITE).store_string(JSON.stringify(_room.result, "", true, true))
	print("%s: walked %d m, and %d of %d shots hit" % [_room.result.outcome, _walked_m, _hits, _shots])
	expect(_walked_m > 20.0, "the pawn walks")
	expect(_hits > 0 and _hits * 2 >= _shots, "most shots hit an enemy")
	for name in signals:
		expect(_heard.has(name), "%s is signalled" % name)
	await eventually(func() -> bool: return _room.status.get("reason") == "finished", "the room closes")


func _play(_delta: float) -> void:
	var pawn := _room.pawn
	if not pawn or not _room.is_live():
		return
	if _last_position.is_finite():
		_walked_m += pawn.position.distance_to(_last_position)
	_last_position = pawn.position

	var outward := Vector3(pawn.position.x, 0.0, pawn.position.z + 0.01).normalized()
	var next := outward.rotated(Vector3.UP, 0.5) * _CIRCLE_M
	_room.input.look = Vector2(RunhostWire.look_along(next - pawn.position).x, 0.0)
	_room.input.move = Vector2(0.0, 1.0)
	var enemy := _nearest_enemy(pawn)
	_room.input.fire = enemy != null
	_room.input.target = enemy.middle() if enemy else Vector3.INF


func _nearest_enemy(pawn: RunhostEntity) -> RunhostEntity:
	var nearest: RunhostEntity
	var reach: float = _room.scene.kinds.weapons[pawn.weapon].range
	for other in _room.entities():
		var distance := pawn.eye().distance_to(other.middle())
		if _room.is_enemy(other) and distance < reach and _room.raycast(pawn.eye(), other.middle()).entity == other:
			nearest = other
			reach = distance
	return nearest


func _count(by: RunhostEntity, _from: Vector3, _to: Vector3, hit: RunhostEntity) -> void:
	if by and by == _room.pawn:
		_shots += 1
		_hits += int(hit != null and hit.hostile)


func _check_figure(entity: RunhostEntity) -> void:
	var expected: Variant = {"enemy": Marker3D, "medkit": RunhostModelFigure}.get(entity.kind.name, RunhostPersonFigure)
	expect(is_instance_of(entity.figure, expected), "a %s has its figure" % entity.kind.name)


static func _own_scene() -> PackedScene:
	var figure := Marker3D.new()
	var scene := PackedScene.new()
	scene.pack(figure)
	figure.free()
	return scene
