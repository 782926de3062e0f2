class_name DemoEffects
extends Node3D
## Shows a room's shots, its blasts, and the mission's effects.

const _TRACER := Color("#ffe9a8")
const _TRACER_S := 0.12
const _EYE_TO_MUZZLE := Vector3(0.3, -0.15, -1.0)
## Beyond this, new effects that don't last are left out.
const _MOST := 192

var _room: RunhostRoom
var _lasting: Dictionary[String, DemoEffect] = {}


func _init(room: RunhostRoom) -> void:
	_room = room
	room.shot.connect(_show_shot)
	room.blasted.connect(func(point: Vector3, radius: float) -> void: _show_at("explosion", point, radius))
	room.moment_happened.connect(_show_once)
	room.lasting_set.connect(_start)
	room.lasting_removed.connect(_stop)


func _show_shot(by: RunhostEntity, from: Vector3, to: Vector3, hit: RunhostEntity) -> void:
	if hit or _room.map.clear_distance(from, to + from.direction_to(to)) < from.distance_to(to) + 0.5:
		_show_at("sparks", to, 0.4)
	var weapon: Dictionary = _room.scene.kinds.weapons.get(by.weapon, {}) if by else {}
	if weapon.get("arc", 0) > 0 or get_child_count() > _MOST:
		return
	# A shot starts at the eye, where its shooter was. Its tracer starts at the gun, where that is drawn.
	var muzzle := by.eye() + RunhostWire.basis_of(by.look) * _EYE_TO_MUZZLE if by and by.is_person() else from
	var material := RunhostShapes.glow(_TRACER)
	var tracer := RunhostShapes.add(self, "box", Vector3.ONE, muzzle, material)
	tracer.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	DemoEffect.stretch(tracer, muzzle, to, 0.02)
	var fade := tracer.create_tween()
	fade.tween_property(material, "albedo_color:a", 0.0, _TRACER_S)
	fade.tween_callback(tracer.queue_free)


func _show_at(effect: String, point: Vector3, size: float) -> void:
	_show_once({"kind": "effect", "name": effect, "at": {"position": [point.x, point.y, point.z]}, "size": size})


func _show_once(moment: Dictionary) -> void:
	if moment.kind == "effect" and get_child_count() <= _MOST:
		add_child(DemoEffect.new(_room, moment, false))


func _start(thing: Dictionary) -> void:
	if thing.kind == "effect":
		_lasting[thing.key] = DemoEffect.new(_room, thing, true)
		add_child(_lasting[thing.key])


func _stop(thing: Dictionary) -> void:
	if _lasting.has(thing.key):
		_lasting[thing.key].queue_free()
		_lasting.erase(thing.key)
