class_name DemoLobby
extends ColorRect
## Lists the missions of a `runhost serve`, and starts one with bots, through the lobby's routes.

signal seated(join_url: String)
signal server_changed(server: String)

## A mission's first run waits for it to be compiled.
const _TIMEOUT_S := 120.0

var _server: String
var _wanted: String
var _missions := GridContainer.new()
var _note: Label
var _busy := false


## With a `mission`, it starts that without asking.
func _init(server: String, mission: String) -> void:
	_server = server
	_wanted = mission
	color = Color("#161c2b")
	theme = DemoUi.make_theme()
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	set_anchors_preset(PRESET_FULL_RECT)


func _ready() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	var page := DemoUi.region(self, Vector2(0.5, 0.0))
	DemoUi.centered(page, "runhost", 36, DemoUi.ACCENT)
	var address := LineEdit.new()
	address.text = _server
	address.placeholder_text = "A server's address, or a join URL"
	address.text_submitted.connect(_go_to)
	page.add_child(address)
	_note = DemoUi.centered(page, "", 16, DemoUi.FAINT)
	var scroll := ScrollContainer.new()
	scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	scroll.custom_minimum_size = Vector2(1000, 560)
	page.add_child(scroll)
	_missions.columns = 3
	_missions.add_theme_constant_override("v_separation", 12)
	scroll.add_child(_missions)
	_list()


func _go_to(address: String) -> void:
	if address.begins_with("ws"):
		seated.emit(address)
		return
	_server = address
	server_changed.emit(address)
	_list()


func _list() -> void:
	_note.text = "Asking…"
	var lobby := await _ask(HTTPClient.METHOD_GET, "")
	DemoUi.clear(_missions)
	if not lobby:
		return
	_note.text = "Bots take the other seats."
	for mission: Dictionary in lobby.get("missions", []):
		var card := DemoUi.panel(_missions)
		DemoUi.button(card, mission.title, _start.bind(mission))
		DemoUi.wrapped(DemoUi.label(card, mission.description, 14, DemoUi.FAINT), 300)
		if mission.id == _wanted:
			_wanted = ""
			_start(mission)
	if _wanted:
		_note.text = "This server has no mission %s." % _wanted
		_wanted = ""


func _start(mission: Dictionary) -> void:
	if _busy:
		return
	_busy = true
	_note.text = "Starting %s…" % mission.title
	var seat := await _seat_in(mission)
	_busy = false
	if seat.get("joinUrl"):
		seated.emit(seat.joinUrl)


func _seat_in(mission: Dictionary) -> Dictionary:
	if mission.mode == "level":
		return await _ask(HTTPClient.METHOD_POST, "/levels/%s/play" % mission.id.uri_encode())
	var made := await _ask(HTTPClient.METHOD_POST, "/parties", {"mission": mission.id})
	if not made:
		return {}
	return await _ask(HTTPClient.METHOD_POST, "/parties/%s/start" % made.party, {"bots": true}, made.member)


## Empty after a failure, which it shows.
func _ask(method: HTTPClient.Method, path: String, body := {}, token := "") -> Dictionary:
	var request := HTTPRequest.new()
	request.timeout = _TIMEOUT_S
	add_child(request)
	var headers := PackedStringArray(["Content-Type: application/json"])
	if token:
		headers.append("Authorization: Bearer " + token)
	var url := _server.trim_suffix("/") + "/lobby" + path
	var json := JSON.new()
	var code := 0
	if request.request(url, headers, method, JSON.stringify(body) if body else "") == OK:
		var response: Array = await request.request_completed
		code = response[1]
		json.parse((response[3] as PackedByteArray).get_string_from_utf8())
	request.queue_free()
	var answer: Dictionary = json.data if json.data is Dictionary else {}
	if code >= 200 and code < 300 and answer:
		return answer
	_note.text = str(answer.get("message", "No lobby answers there. Start `runhost serve`, and press Enter above."))
	return {}
