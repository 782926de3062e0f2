class_name RunhostEntity
extends Node3D
## A person, car or prop. Its position is a person's feet, or the middle of anything else, and it faces -z.
##
## Its child `figure` draws it. The room sets every field, so treat them as read-only.

## Its traits, its colour or what it is drawn as have changed.
signal changed
signal hurt(amount: int)
## It has fired, or swung its weapon.
signal struck
## The mission plays a clip on it once.
signal animated(clip: String, speed: float)

const _CROUCH_SHARE := 0.66

var id: int
var kind: RunhostKind
var velocity: Vector3
## Yaw and pitch. A person stands upright, and its pitch is where it aims.
var look: Vector2
## The protocol's entity, without its id, position and rotation. The fields below are from it.
var traits: Dictionary = {}
## -1 for what can't be hurt.
var health := -1
var max_health := -1
## -1 for none, as are `seat` and `place`.
var team := -1
var seat := -1
## Its place in a car; 0 drives.
var place := -1
## The id of the car that it sits in, or of what carries it; or 0.
var carrier := 0
var hostile := false
var crouching := false
## The name of the weapon in its hands, or empty.
var weapon := ""

## The mission's lasting tint, outline, scale, model, visible and animation for it, by their kinds.
var looks: Dictionary = {}
## Its own kind, its disguise, or the model that the mission gives it.
var shown_kind: RunhostKind
var color: Color
var figure: Node3D

var _movement: Dictionary
var _traits_json := ""


func _init(entity_id: int, entity_kind: RunhostKind, movement: Dictionary) -> void:
	id = entity_id
	kind = entity_kind
	_movement = movement
	name = str(id)


func is_dead() -> bool:
	return health == 0


func is_person() -> bool:
	return kind.sort == RunhostKind.Sort.PERSON


func is_car() -> bool:
	return kind.sort == RunhostKind.Sort.CAR


## The dead are themselves.
func is_disguised() -> bool:
	return traits.has("disguise") and not is_dead()


## The value in force of a property such as `speed` or `frozen`.
func property(key: String, otherwise := 0.0) -> float:
	for table: Dictionary in [traits.get("properties", {}), kind.fields.get("properties", {}), kind.fields]:
		if table.has(key):
			return table[key]
	return otherwise


func height() -> float:
	if not crouching:
		return kind.size.y
	return minf(kind.size.y, maxf(kind.size.y * _CROUCH_SHARE, kind.size.x + _movement.stepHeight))


func middle() -> Vector3:
	return position + Vector3.UP * height() / 2.0 if is_person() else position


## Where a person's shots start.
func eye() -> Vector3:
	return position + Vector3.UP * height() * _movement.eyeShare if is_person() else position


## How far from `from` a shot towards `to` meets it, or INF.
func hit_distance(from: Vector3, to: Vector3) -> float:
	if (is_person() and (is_dead() or place >= 0)) or not kind.fields.get("solid", true):
		return INF
	var inward := Transform3D(basis, middle()).inverse()
	var start := inward * from
	var end := inward * to
	var shape: String = "cylinder" if is_person() else kind.fields.get("shape", "box")
	var hit: Variant
	if shape == "ball":
		hit = Geometry3D.segment_intersects_sphere(start, end, Vector3.ZERO, kind.size.x / 2.0)
	elif shape == "cylinder":
		# Godot's cylinder lies along z.
		start = Vector3(start.x, start.z, start.y)
		hit = Geometry3D.segment_intersects_cylinder(start, Vector3(end.x, end.z, end.y), height(), kind.size.x / 2.0)
	else:
		hit = AABB(-kind.size / 2.0, kind.size).intersects_segment(start, end)
	if hit is PackedVector3Array:
		hit = hit[0] if hit else null
	return INF if hit == null else start.distance_to(hit)


## Takes the view's entity, and says whether its traits have changed.
func follow(seen: Dictionary) -> bool:
	var angles: Vector3 = seen.rotation
	look = Vector2(angles.x, angles.y)
	velocity = seen.velocity
	var euler := Vector3(0.0, angles.x, 0.0) if is_person() else Vector3(angles.y, angles.x, angles.z)
	transform = Transform3D(Basis.from_euler(euler), seen.position)
	if seen.traits == _traits_json:
		return false
	_traits_json = seen.traits
	_read_traits()
	return true


func _read_traits() -> void:
	var before := health
	traits = RunhostWire.with_ints(JSON.parse_string(_traits_json))
	health = traits.get("health", -1)
	max_health = traits.get("maxHealth", -1)
	team = traits.get("team", -1)
	seat = traits.get("seat", -1)
	place = traits.get("place", -1)
	carrier = traits.get("parent", 0)
	hostile = traits.get("hostile", false)
	crouching = traits.get("crouching", false)
	weapon = traits.get("weapon", RunhostWire.field(kind.fields, "weapon", ""))
	if health >= 0 and health < before:
		hurt.emit(before - health)
