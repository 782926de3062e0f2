class_name RunhostKind
extends RefCounted
## One of the mission's kinds of person, car or prop.

enum Sort { PERSON, CAR, PROP }

var name: String
var sort: Sort
var size: Vector3
## The protocol's fields.
var fields: Dictionary
## The height of an entity's position above the ground that it stands on.
var lift: float
## Null if it has none, or none that can be shown.
var model: RunhostModel


func _init(kind_name: String, kind_sort: Sort, kind_fields: Dictionary, ride_height: float) -> void:
	name = kind_name
	sort = kind_sort
	fields = kind_fields
	size = RunhostWire.vector(fields.size)
	lift = [0.0, size.y / 2.0 + ride_height, size.y / 2.0][sort]
