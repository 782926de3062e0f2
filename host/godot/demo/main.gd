class_name DemoMain
extends Node
## Goes between the lobby and a game. After `--`, it takes a join URL, or `--server=URL` and `--mission=ID`.

var game: DemoGame

var _server := "http://127.0.0.1:7400"


func _ready() -> void:
	var join_url := ""
	var mission := ""
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--server="):
			_server = argument.trim_prefix("--server=")
		elif argument.begins_with("--mission="):
			mission = argument.trim_prefix("--mission=")
		elif not argument.begins_with("--"):
			join_url = argument
	if join_url:
		_play(join_url)
	else:
		_open_lobby(mission)


func _open_lobby(mission := "") -> void:
	game = null
	var lobby := DemoLobby.new(_server, mission)
	lobby.server_changed.connect(func(server: String) -> void: _server = server)
	lobby.seated.connect(_play)
	_switch_to(lobby)


func _play(join_url: String) -> void:
	game = DemoGame.new(join_url)
	game.ended.connect(_open_lobby)
	_switch_to(game)


func _switch_to(screen: Node) -> void:
	for child in get_children():
		child.queue_free()
	add_child(screen)
