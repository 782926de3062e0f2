class_name DemoSounds
extends Node3D
## Plays the sounds that a mission has files for. The built-in ones are the browser's, and are silent here.

var _room: RunhostRoom
var _lasting: Dictionary[String, Node] = {}
var _spots: Dictionary[AudioStreamPlayer3D, Dictionary] = {}


func _init(room: RunhostRoom) -> void:
	_room = room
	room.moment_happened.connect(_play_once)
	room.lasting_set.connect(_start)
	room.lasting_removed.connect(_stop)
	room.shot.connect(_play_shot)


func _process(_delta: float) -> void:
	for player in _spots:
		_follow(player)


func _play_shot(by: RunhostEntity, _from: Vector3, _to: Vector3, _hit: RunhostEntity) -> void:
	if by:
		var sound := by.weapon if _room.catalogue.sounds.has(by.weapon) else "shot"
		_play_once({"kind": "sound", "name": sound, "volume": 1.0, "at": {"entity": by.id}, "reach": 120.0})


func _play_once(moment: Dictionary) -> void:
	var player := _play(moment)
	if player:
		player.finished.connect(player.queue_free)


func _start(thing: Dictionary) -> void:
	var player := _play(thing)
	if player:
		player.finished.connect(player.play)
		_lasting[thing.key] = player


func _stop(thing: Dictionary) -> void:
	if _lasting.has(thing.key):
		_lasting[thing.key].queue_free()
		_lasting.erase(thing.key)


## Null for anything but a sound or music with a file.
func _play(sound: Dictionary) -> Node:
	if sound.kind not in ["sound", "music"] or not _room.catalogue.sounds.has(sound.name):
		return null
	var player: Node = _placed(sound.at, sound.reach) if sound.get("at") else AudioStreamPlayer.new()
	player.stream = _room.catalogue.sounds[sound.name]
	player.volume_linear = sound.volume
	player.pitch_scale = sound.get("pitch", 1.0)
	player.autoplay = true
	add_child(player)
	return player


func _placed(spot: Dictionary, reach: float) -> AudioStreamPlayer3D:
	var player := AudioStreamPlayer3D.new()
	player.max_distance = reach
	player.tree_exiting.connect(func() -> void: _spots.erase(player))
	_spots[player] = spot
	_follow(player)
	return player


func _follow(player: AudioStreamPlayer3D) -> void:
	var place := _room.place_of(_spots[player])
	if place.is_finite():
		player.position = place
