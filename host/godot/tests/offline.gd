extends "check.gd"
## What needs no server, and what no bundled mission has: a turned part, a model with clips, and sound files.
## `--tones` is a folder with an MP3 and an Ogg.

const _MOVEMENT := {"rideHeight": 0.2, "stepHeight": 0.5, "eyeShare": 0.9}


func run() -> void:
	_check_keys()
	_check_sounds()
	await _check_bad_url()
	await _check_map()
	await _check_model()


func _check_keys() -> void:
	RunhostActions.define([{"name": "dash", "key": "KeyE", "gamepad": null}])
	expect(RunhostActions.key_name("ability_dash") == "E", "an ability has its key")
	expect(RunhostActions.key_name("use") != "E", "an ability takes its key from a default action")
	for code: String in ["ShiftLeft", "Digit5", "ArrowUp", "Space", "Numpad1", "Backquote", "BracketLeft", "Semicolon"]:
		RunhostActions.define([{"name": "dash", "key": code, "gamepad": "rightTrigger"}])
		expect(InputMap.action_get_events("runhost_ability_dash")[0].physical_keycode != KEY_NONE, code + " is known")
	expect(RunhostActions.key_name("use") == "E", "the next mission has the key back")


func _check_sounds() -> void:
	var scene := {"kinds": {"people": {}, "cars": {}, "props": {}}, "mission": {"teams": []}, "sounds": {}}
	for file: String in ["2000-hz.mp3", "3000-hz.ogg"]:
		scene.sounds[file] = {"url": option("tones").path_join(file)}
	var sounds := RunhostCatalogue.new(scene, FileAccess.get_file_as_bytes).sounds
	expect(sounds.size() == 2, "sound files are read")


func _check_bad_url() -> void:
	var client: Variant = RunhostClient.new()
	expect(client.poll() == "" and not client.send("{}") and client.view().entities == [], "an idle client is inert")
	var room := RunhostRoom.new()
	room.join_url = "no URL"
	root.add_child(room)
	await eventually(func() -> bool: return room.status.get("reason") == "badUrl", "a bad URL closes", 5.0)
	room.free()


func _check_map() -> void:
	var scene := Node3D.new()
	for name: String in ["door", "hidden"]:
		_add_box(scene, name).position.x = 2.0
	var model := RunhostGlb.parse(_glb_of(scene))
	var names := model.get_nodes().map(func(node: GLTFNode) -> String: return node.original_name)
	var box := {"shape": "box", "center": [2, 0, 0], "halfSize": [0.5, 0.5, 0.5], "rotation": [0, 0, 0, 1]}
	var floor_mesh := {"shape": "mesh", "vertices": [[-9, -3, -9], [9, -3, -9], [0, -3, 9]], "triangles": [[0, 2, 1]]}
	var door := {"name": "door", "nodes": [names.find("door")], "colliders": [box]}
	var geometry := {"colliders": [floor_mesh], "parts": [door], "hiddenNodes": [names.find("hidden")]}
	var map := RunhostMap.new(model, geometry, 1)
	root.add_child(map)
	var meshes := RunhostModel.meshes_of(map)
	expect(meshes.size() == 1 and meshes[0].get_parent() == map.parts.door, "only the part is drawn")

	var turn := Quaternion(Vector3.UP, PI / 2.0)
	var moved := {"name": "door", "offset": Vector3.LEFT, "rotation": turn, "pivot": Vector3.RIGHT, "visible": true}
	map.place_parts([moved.merged({"solid": true})])
	await _expect_ray(map, Vector3.FORWARD, 0.5, "a part turns about its pivot")
	map.place_parts([moved.merged({"solid": false})])
	await _expect_ray(map, Vector3.FORWARD, 10.0, "a part stops blocking")
	map.place_parts([])
	await _expect_ray(map, Vector3.RIGHT, 1.5, "a part goes back")
	await _expect_ray(map, Vector3.DOWN, 3.0, "triangles stop a ray")
	map.free()


func _expect_ray(map: RunhostMap, direction: Vector3, distance: float, what: String) -> void:
	await wait(0.1)
	expect(is_equal_approx(map.clear_distance(Vector3.ZERO, direction * 10.0), distance), what)


func _check_model() -> void:
	var fields := {"size": [0.6, 2, 0.6], "clips": {"die": "Nap"}}
	var kind := RunhostKind.new("knight", RunhostKind.Sort.PERSON, fields, 0.0)
	kind.model = RunhostModel.fitted(_knight(), kind)
	var entity := RunhostEntity.new(1, kind, _MOVEMENT)
	entity.shown_kind = kind
	entity.color = Color.RED
	entity.add_child(RunhostModelFigure.new())
	root.add_child(entity)
	var mesh := RunhostModel.meshes_of(entity)[0]
	var bounds := mesh.global_transform * mesh.get_aabb()
	expect(bounds.is_equal_approx(AABB(Vector3(-1, 0, -1), Vector3(2, 2, 2))), "a model is fitted to its kind")
	expect(mesh.get_active_material(0).albedo_color == Color.RED, "a team piece wears the entity's colour")
	expect(root.get_camera_3d() == null, "a model's camera is left out")

	var player: AnimationPlayer = entity.find_children("*", "AnimationPlayer", true, false)[0]
	for step: Array in [[0.0, 9, "Idle"], [5.0, 9, "Running_A"], [0.0, 0, "Nap"]]:
		var seen := {"position": Vector3.ZERO, "rotation": Vector3.ZERO, "velocity": Vector3.FORWARD * step[0]}
		entity.follow(seen.merged({"traits": JSON.stringify({"health": step[1]})}))
		await wait(0.5)
		expect(player.assigned_animation == step[2], "%s plays, not %s" % [step[2], player.assigned_animation])
		expect(player.is_playing() == (step[1] > 0), "%s loops unless it is a death" % step[2])
	entity.free()


func _knight() -> PackedByteArray:
	var scene := Node3D.new()
	_add_box(scene, "TeamCoat").position.y = 7.0
	var library := AnimationLibrary.new()
	for name: String in ["Crouch_Idle", "Idle", "Running_A", "Nap"]:
		var clip := Animation.new()
		clip.length = 0.2
		clip.add_track(Animation.TYPE_POSITION_3D)
		clip.track_set_path(0, "TeamCoat")
		clip.position_track_insert_key(0, 0.0, Vector3(0.0, 7.0, 0.0))
		clip.position_track_insert_key(0, 0.2, Vector3(0.0, 7.1, 0.0))
		library.add_animation(name, clip)
	var player := AnimationPlayer.new()
	player.add_animation_library("", library)
	for node: Node in [player, Camera3D.new()]:
		scene.add_child(node, true)
		node.owner = scene
	return _glb_of(scene)


static func _add_box(scene: Node3D, name: String) -> MeshInstance3D:
	var box := MeshInstance3D.new()
	box.name = name
	box.mesh = BoxMesh.new()
	scene.add_child(box)
	box.owner = scene
	return box


static func _glb_of(scene: Node3D) -> PackedByteArray:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	scene.name = "Scene"
	document.append_from_scene(scene, state)
	var bytes := document.generate_buffer(state)
	scene.free()
	return bytes
