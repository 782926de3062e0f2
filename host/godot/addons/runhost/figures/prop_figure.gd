class_name RunhostPropFigure
extends RunhostFigure
## A prop's own shape, in the entity's colour, for a kind that has no model.

const _PATCH := Color("#2a2e38")


func _build() -> void:
	var shape: String = kind.fields.get("shape", "box")
	var middle := Vector3.UP * kind.lift
	RunhostShapes.add(body, shape, kind.size, middle, paint)
	if shape != "ball" or kind.fields.mass == 0:
		return
	# Patches show that it rolls.
	for axis: Vector3 in [Vector3.RIGHT, Vector3.UP, Vector3.BACK]:
		for side: float in [-1.0, 1.0]:
			var at := middle + axis * side * kind.size * 0.2
			RunhostShapes.add(body, "ball", kind.size * 0.63, at, RunhostShapes.paint(_PATCH))


func _act(_delta: float) -> void:
	pass
