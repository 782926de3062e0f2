extends "check.gd"
## Has the demo sit through the `turf-war` of a join URL: over its maps, past a second join, and to its result.


func run() -> void:
	var main: DemoMain = load("res://demo/main.tscn").instantiate()
	root.add_child(main)
	var room := main.game.room
	var maps: Array[int] = []
	room.map_loaded.connect(func(map: RunhostMap) -> void: maps.append(map.geometry.hash()))
	if not await eventually(func() -> bool: return room.is_live() and room.pawn, "it starts"):
		return

	var pings: Array[Vector3] = []
	room.pinged.connect(func(_seat: int, point: Vector3, _entity: RunhostEntity) -> void: pings.append(point))
	room.ping(Vector3(1.0, 2.0, 3.0), room.pawn)
	await eventually(func() -> bool: return pings == [Vector3(1.0, 2.0, 3.0)], "a ping comes back", 5.0)
	var refusals: Array[Dictionary] = []
	room.refused.connect(refusals.append)
	room.vote(room.welcome.seat, true)
	await eventually(func() -> bool: return not refusals.is_empty(), "a vote against oneself is refused", 5.0)

	var pawn := room.pawn.id
	room.join(room.welcome.rejoinUrl)
	var is_back := func() -> bool: return room.status.is == "connected" and room.pawn and room.pawn.id == pawn
	await eventually(is_back, "the rejoin URL gives the same pawn")

	await eventually(func() -> bool: return not room.result.is_empty(), "a result comes", 120.0)
	expect(maps.any(func(map: int) -> bool: return map != maps[0]), "the map is switched")
	expect(main.game.hud.screens.is_open(), "the result is shown")
	print("turf-war: %s, after %d loads" % [room.result.get("outcome"), maps.size()])
	if option("screenshot"):
		await take_picture()
