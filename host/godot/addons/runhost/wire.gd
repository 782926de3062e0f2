class_name RunhostWire
## Turns the protocol's values into Godot's.

const TICKS_PER_SECOND := 60.0
## Beyond this a float no longer holds every whole number.
const _LARGEST_EXACT := 9007199254740992.0


## Godot reads every JSON number as a float, and 7.0 is not the key 7. This makes the whole ones ints, in place.
static func with_ints(value: Variant) -> Variant:
	match typeof(value):
		TYPE_FLOAT:
			if value == floorf(value) and absf(value) < _LARGEST_EXACT:
				return int(value)
		TYPE_ARRAY:
			for index: int in value.size():
				value[index] = with_ints(value[index])
		TYPE_DICTIONARY:
			for key: String in value:
				value[key] = with_ints(value[key])
	return value


## A field that may be null or left out.
static func field(fields: Dictionary, key: String, otherwise: Variant) -> Variant:
	var value: Variant = fields.get(key)
	return otherwise if value == null else value


static func color(fields: Dictionary, key: String, otherwise: Color) -> Color:
	return Color.from_string(field(fields, key, ""), otherwise)


static func vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


## A look is a yaw and a pitch.
static func look_along(direction: Vector3) -> Vector2:
	return Vector2(atan2(-direction.x, -direction.z), atan2(direction.y, Vector2(direction.x, direction.z).length()))


static func basis_of(look: Vector2) -> Basis:
	return Basis.from_euler(Vector3(look.y, look.x, 0.0))
