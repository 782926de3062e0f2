class_name RunhostRoom
extends Node3D
## A seat in a runhost room. It joins, builds the map, keeps a node for each entity, and sends the player's input.
##
## Dictionaries are the protocol's messages, with whole numbers as ints. Points are in this node's space.
## Texts come from missions and other players: never show them as BBCode.

## `status.is` is `connecting`, `connected`, `reconnecting`, or `closed` with a `reason` and a `message`.
signal status_changed(status: Dictionary)
signal map_loaded(map: RunhostMap)
signal welcomed(welcome: Dictionary)
signal phase_changed(phase: Dictionary)
signal roster_changed(roster: Dictionary)
signal hud_changed(hud: Dictionary)
signal widgets_changed(widgets: Dictionary)
signal gear_changed(gear: Dictionary)
signal usable_changed(usable: Dictionary)
signal noticed(text: String)
signal vote_changed(vote: Dictionary)
signal refused(error: Dictionary)
signal pinged(seat: int, point: Vector3, entity: RunhostEntity)
## `by` and `hit` may be null.
signal shot(by: RunhostEntity, from: Vector3, to: Vector3, hit: RunhostEntity)
signal blasted(point: Vector3, radius: float)
signal moment_happened(moment: Dictionary)
signal lasting_set(thing: Dictionary)
## Also before `lasting_set`, for the thing that is replaced.
signal lasting_removed(thing: Dictionary)
signal data_received(key: String, value: Variant)
signal finished(result: Dictionary)
signal entity_added(entity: RunhostEntity)
signal entity_removed(entity: RunhostEntity)
## Each frame, after the entities have moved and before the input is sent.
signal updated(delta: float)

## Flags of runhost_join.
const _NO_PREDICTION := 1
const _WEBSOCKET_ONLY := 2

## Joined as soon as the node is ready, unless it is empty.
@export var join_url := ""
## Your own figures, by the name of a kind. Each stands on its origin and faces -z, and its parent is its entity.
@export var scenes: Dictionary[String, PackedScene] = {}
## Off, `input` is left to your script.
@export var read_actions := true:
	set(value):
		if read_actions and not value:
			input.release()
		read_actions = value
## Radians for each pixel that the captured mouse moves.
@export var mouse_sensitivity := 0.0025
@export var show_labels := true
## Of the map's colliders.
@export_flags_3d_physics var collision_layer := 1
@export var predict := true
@export var websocket_only := false

var input := RunhostInput.new()

var status: Dictionary = {}
var scene: Dictionary = {}
var welcome: Dictionary = {}
var phase: Dictionary = {}
var roster: Dictionary = {}
var hud: Dictionary = {}
var gear: Dictionary = {}
## Empty while `use` would do nothing.
var usable: Dictionary = {}
var result: Dictionary = {}
## Each by its key, in the order to show them in.
var widgets: Dictionary[String, Dictionary] = {}
var lasting: Dictionary[String, Dictionary] = {}
var data: Dictionary[String, Variant] = {}

var catalogue: RunhostCatalogue
var map: RunhostMap
## The fractional tick that is shown.
var tick := 0.0
## From 0 to 1, while a use is held.
var use_progress := 0.0
## What the player steers: its pawn, or the car that it drives.
var you: RunhostEntity
## The player's person, also in a car or dead.
var pawn: RunhostEntity
## The teammate to show while the player is out.
var watching: RunhostEntity
## What the last `aim` met.
var aimed_at: RunhostEntity

var _client := RunhostClient.new()
var _entities := RunhostEntities.new(self)
var _controls := RunhostControls.new(self)
## The first input waits for a pawn, or it would turn that away from where its spawn point faces.
var _has_look := false
## What is left of the last room goes in the next frame, since `join` may be called from any signal.
var _has_left_room := false
var _phase_at_ms := 0


func _init() -> void:
	add_child(_entities, false, INTERNAL_MODE_FRONT)
	add_child(_controls, false, INTERNAL_MODE_FRONT)


func _ready() -> void:
	if join_url and not status:
		join(join_url)


## Without frames, the server would go on with the keys that were last down.
func _notification(what: int) -> void:
	if what in [NOTIFICATION_PAUSED, NOTIFICATION_EXIT_TREE] and _has_look:
		_client.set_input(Vector2.ZERO, input.look, 0, 0, 0)


func _process(delta: float) -> void:
	if _has_left_room:
		_forget_room()
	while not _has_left_room:
		var event := _client.poll()
		if not event:
			break
		_handle(JSON.parse_string(event))
	if _has_left_room or not catalogue:
		return
	# Once it is closed, the last picture stays.
	if status.is != "closed":
		_show(_client.view())
	if read_actions:
		_controls.read(delta)
	updated.emit(delta)
	if _has_look and not _has_left_room:
		input.send(_client, pawn, abilities())


## Drops any room that it is in, whose seat is then kept for its grace.
func join(url: String) -> void:
	join_url = url
	_client.join(url, (0 if predict else _NO_PREDICTION) | (_WEBSOCKET_ONLY if websocket_only else 0))
	status = {"type": "status", "is": "connecting"}
	_has_left_room = true


## Gives the seat up for good. A `closed` status follows.
func leave() -> void:
	_send({"type": "leave"})


## Chooses an item of a widget.
func choose(key: String, id: String) -> void:
	_send({"type": "choose", "key": key, "id": id})


## A yes opens a vote to remove a teammate, or joins the open one.
func vote(target_seat: int, yes: bool) -> void:
	_send({"type": "vote", "target": target_seat, "yes": yes})


## Points a place out to the team.
func ping(point: Vector3, at: RunhostEntity = null) -> void:
	_send({"type": "ping", "position": [point.x, point.y, point.z], "entity": at.id as Variant if at else null})


## Sends any JSON value to the mission.
func act(action: String, value: Variant = null) -> void:
	_send({"type": "action", "name": action, "value": value})


## Freezes a level room that has one player.
func pause(paused: bool) -> void:
	_send({"type": "pause", "paused": paused})


## Makes the first thing along a ray the input's target.
func aim(from: Vector3, direction: Vector3) -> void:
	# Nearer than this the gun would swing wildly; and a little way in, a shot from the side doesn't merely graze.
	const NEAREST_M := 1.5
	const INSIDE_M := 0.15
	const RANGE_M := 200.0
	var hit := raycast(from, from + direction * RANGE_M)
	aimed_at = hit.entity
	input.target = from + direction * maxf(NEAREST_M, hit.distance + (INSIDE_M if aimed_at else 0.0))


## `{distance, entity}` of the first thing in a shot's way but the player's pawn and car. With none, `to` is reached.
func raycast(from: Vector3, to: Vector3) -> Dictionary:
	var hit := {"distance": map.clear_distance(from, to) if map else from.distance_to(to), "entity": null}
	for other in entities():
		var distance := INF if pawn and other.id in [pawn.id, pawn.carrier] else other.hit_distance(from, to)
		if distance < hit.distance:
			hit = {"distance": distance, "entity": other}
	return hit


## Null for null, and for an id that the player isn't told of.
func entity(id: Variant) -> RunhostEntity:
	return null if id == null else _entities.by_id.get(int(id))


func entities() -> Array[RunhostEntity]:
	return _entities.by_id.values()


## Where a spot, marker or ping is now, or `Vector3.INF`.
func place_of(spot: Dictionary) -> Vector3:
	var holder := entity(spot.get("entity"))
	if holder:
		return holder.middle()
	return Vector3.INF if spot.get("position") == null else RunhostWire.vector(spot.position)


## The roster's entry, or an empty one.
func seat_of(seat: int) -> Dictionary:
	for entry: Dictionary in roster.get("seats", []):
		if entry.seat == seat:
			return entry
	return {}


## The team that the player plays for now, or -1.
func team() -> int:
	var own := seat_of(welcome.get("seat", -1))
	return own.get("playsFor", welcome.get("team", -1))


func is_teammate(other: RunhostEntity) -> bool:
	return not other.hostile and other.team >= 0 and other.team == team()


func is_enemy(other: RunhostEntity) -> bool:
	return other.hostile or (other.team >= 0 and other.team != team())


## Whether players can move.
func is_live() -> bool:
	return phase.get("gate") == "live"


func abilities() -> Array:
	return scene.get("kinds", {}).get("abilities", [])


## The lasting `sky`, `camera`, `cutscene` or `music`, or an empty one.
func lasting_of(kind: String) -> Dictionary:
	for thing: Dictionary in lasting.values():
		if thing.kind == kind:
			return thing
	return {}


## Negative for a tick that is past.
func seconds_until(later_tick: float) -> float:
	return (later_tick - tick) / RunhostWire.TICKS_PER_SECOND


## What is left of a gathering, a countdown or the pause after a round.
func phase_seconds_left() -> float:
	return maxf(0.0, RunhostWire.field(phase, "endsInS", 0.0) - (Time.get_ticks_msec() - _phase_at_ms) / 1000.0)


func _send(message: Dictionary) -> void:
	_client.send(JSON.stringify(message))


func _handle(event: Dictionary) -> void:
	if event.type == "load":
		_load(event)
		return
	RunhostWire.with_ints(event)
	match event.type:
		"status":
			status = event
			status_changed.emit(status)
		"welcome":
			welcome = event
			_forget_connection()
			welcomed.emit(welcome)
		"phase":
			phase = event
			_phase_at_ms = Time.get_ticks_msec()
			phase_changed.emit(phase)
		"roster":
			roster = event
			_entities.redress()
			roster_changed.emit(roster)
		"hud":
			hud = event
			hud_changed.emit(hud)
		"gear":
			gear = event
			gear_changed.emit(gear)
		"usable":
			usable = RunhostWire.field(event, "usable", {})
			usable_changed.emit(usable)
		"turn":
			_face(event.yaw)
		"widgets":
			_change_widgets(event.set, event.removed)
		"show":
			_change_lasting(event.set, event.removed)
		"moments":
			for moment: Dictionary in event.moments:
				_announce(moment)
		"effects":
			_announce_effects(event.get("shots", []), event.get("blasts", []))
		"notice":
			noticed.emit(event.text)
		"vote":
			vote_changed.emit(event)
		"refused":
			refused.emit(event)
		"ping":
			pinged.emit(event.seat, RunhostWire.vector(event.position), entity(event.entity))
		"data":
			data[event.name] = event.value
			data_received.emit(event.name, event.value)
		"result":
			result = event.result
			finished.emit(result)


func _load(event: Dictionary) -> void:
	scene = RunhostWire.with_ints(event.scene)
	if not catalogue:
		catalogue = RunhostCatalogue.new(scene, _client.file)
		RunhostActions.define(abilities())
	var model := RunhostGlb.parse(_client.file(scene.maps[event.map].model.url))
	if not model:
		_client.close()
		_handle({"type": "status", "is": "closed", "reason": "loadFailed", "message": "The map can't be shown."})
		return
	_drop_map()
	map = RunhostMap.new(model, event.geometry, collision_layer)
	add_child(map, false, INTERNAL_MODE_FRONT)
	_client.loaded()
	map_loaded.emit(map)


func _show(view: Dictionary) -> void:
	tick = view.tick
	use_progress = view.use_progress
	if map:
		map.place_parts(view.parts)
	var gone := _entities.follow(view.entities)
	you = entity(view.you)
	pawn = entity(view.pawn)
	watching = entity(view.watching)
	if aimed_at in gone:
		aimed_at = null
	if not _has_look and (pawn or watching):
		_face((pawn if pawn else watching).look.x)
	_entities.settle(gone)


func _face(yaw: float) -> void:
	input.look = Vector2(yaw, 0.0)
	_has_look = true
	_controls.turned_at_ms = Time.get_ticks_msec()


func _change_widgets(added: Array, removed: Array) -> void:
	for key: String in removed:
		widgets.erase(key)
	for widget: Dictionary in added:
		widgets[widget.key] = widget
	widgets_changed.emit(widgets)


func _change_lasting(added: Array, removed: Array) -> void:
	for key: String in removed + added.map(func(thing: Dictionary) -> String: return thing.key):
		if lasting.has(key):
			var old := lasting[key]
			lasting.erase(key)
			lasting_removed.emit(old)
	for thing: Dictionary in added:
		lasting[thing.key] = thing
		lasting_set.emit(thing)
	_entities.redress()


func _announce(moment: Dictionary) -> void:
	if moment.kind == "animation" and entity(moment.entity):
		entity(moment.entity).animated.emit(moment.clip, moment.speed)
	moment_happened.emit(moment)


func _announce_effects(shots: Array, blasts: Array) -> void:
	for one: Dictionary in shots:
		var by := entity(one.by)
		if by:
			by.struck.emit()
		shot.emit(by, RunhostWire.vector(one.from), RunhostWire.vector(one.to), entity(one.hit))
	for blast: Dictionary in blasts:
		blasted.emit(RunhostWire.vector(blast.position), blast.radius)


## On each connection the server sends again what there is of these.
func _forget_connection() -> void:
	gear = {}
	usable = {}
	gear_changed.emit(gear)
	usable_changed.emit(usable)
	_change_widgets([], widgets.keys())
	_change_lasting([], lasting.keys())


func _forget_room() -> void:
	if catalogue:
		_forget_connection()
		_show({"tick": 0.0, "use_progress": 0.0, "you": 0, "pawn": 0, "watching": 0, "entities": [], "parts": []})
	_drop_map()
	catalogue = null
	for message: StringName in [&"scene", &"welcome", &"phase", &"roster", &"hud", &"result"]:
		set(message, {})
	data.clear()
	input.release()
	_has_look = false
	_has_left_room = false
	status_changed.emit(status)


func _drop_map() -> void:
	if map:
		remove_child(map)
		map.queue_free()
		map = null
