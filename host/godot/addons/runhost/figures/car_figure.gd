class_name RunhostCarFigure
extends RunhostFigure
## A car of boxes, in the entity's colour, for a kind that has no model.

const _GLASS := Color("#27405c")
const _TYRE := Color("#1c1e24")
const _HUB := Color("#d3d9e4")

var _wheels: Array[Node3D] = []
var _wheel_radius: float


func _build() -> void:
	var size := kind.size
	var middle := Vector3.UP * kind.lift
	_add_box(Vector3(0.96, 0.55, 1.0), Vector3(0.0, -0.225, 0.0), paint)
	_add_box(Vector3(0.8, 0.4, 0.46), Vector3(0.0, 0.25, 0.08), RunhostShapes.paint(_GLASS))
	_add_box(Vector3(0.84, 0.06, 0.48), Vector3(0.0, 0.47, 0.08), paint)
	_add_box(Vector3(0.98, 0.14, 1.03), Vector3(0.0, -0.46, 0.0), RunhostShapes.paint(_TYRE))
	_wheel_radius = middle.y * 0.38
	var tyre := Vector3(_wheel_radius * 2.0, size.x * 0.14, _wheel_radius * 2.0)
	for side: float in [-1.0, 1.0]:
		_add_box(Vector3(0.2, 0.1, 0.02), Vector3(side * 0.32, -0.15, -0.5), RunhostShapes.glow(Color("#fff6d0")))
		_add_box(Vector3(0.2, 0.1, 0.02), Vector3(side * 0.32, -0.15, 0.5), RunhostShapes.glow(Color("#ff3b3b")))
		for end: float in [-1.0, 1.0]:
			var wheel := RunhostShapes.add_joint(body, Vector3(side * size.x * 0.44, _wheel_radius, end * size.z * 0.3))
			RunhostShapes.add(wheel, "cylinder", tyre, Vector3.ZERO, RunhostShapes.paint(_TYRE)).rotation.z = PI / 2.0
			var hub := Vector3(tyre.y * 1.1, _wheel_radius, _wheel_radius)
			RunhostShapes.add(wheel, "box", hub, Vector3.ZERO, RunhostShapes.paint(_HUB))
			_wheels.append(wheel)


func _act(delta: float) -> void:
	for wheel in _wheels:
		wheel.rotation.x = wrapf(wheel.rotation.x - speed() * delta / _wheel_radius, -PI, PI)


## In shares of the car's box, from its middle.
func _add_box(size: Vector3, at: Vector3, material: Material) -> void:
	RunhostShapes.add(body, "box", size * kind.size, at * kind.size + Vector3.UP * kind.lift, material)
