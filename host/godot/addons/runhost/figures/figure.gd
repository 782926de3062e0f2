@abstract class_name RunhostFigure
extends Node3D
## What the built-in figures share. One stands on its origin and faces -z, and its parent is its entity.

const _FLASH_S := 0.15
const _WRECK_DARKNESS := 0.7
const _WALKING_SPEED := 0.3
const _RUNNING_SPEED := 2.8
## Faster up or down than this, and than any slope explains, a person is in the air.
const _FALLING_SPEED := 2.0
const _TOPPLES_PER_S := 3.0
## A car's cabin is lower than a sitting person.
const _SEATED_SCALE := 0.6

## Toppled, squashed and seated as a whole.
var body := Node3D.new()
## In the entity's colour.
var paint := StandardMaterial3D.new()

var _flash := 0.0
var _toppled := 0.0

@onready var entity: RunhostEntity = get_parent()
@onready var kind := entity.shown_kind


func _ready() -> void:
	add_child(body)
	_toppled = float(entity.is_dead())
	entity.hurt.connect(func(_amount: int) -> void: _flash = 1.0)
	_build()
	_process(0.0)


func _process(delta: float) -> void:
	_flash = move_toward(_flash, 0.0, delta / _FLASH_S)
	var is_wreck := entity.is_dead() and not entity.is_person()
	var color := entity.color.darkened(_WRECK_DARKNESS) if is_wreck else entity.color.lightened(_flash * 0.8)
	if color != paint.albedo_color:
		paint.albedo_color = color
		_repaint(color)
	_act(delta)


@abstract func _build() -> void


@abstract func _act(delta: float) -> void


func _repaint(_color: Color) -> void:
	pass


## Over the ground, and negative backwards.
func speed() -> float:
	var flat := Vector3(entity.velocity.x, 0.0, entity.velocity.z)
	return flat.length() * (-1.0 if flat.normalized().dot(entity.basis.z) > 0.3 else 1.0)


func stance() -> String:
	var pace := absf(speed())
	if entity.place >= 0:
		return "sit"
	if entity.is_dead():
		return "die"
	if absf(entity.velocity.y) > maxf(_FALLING_SPEED, pace * 0.7):
		return "jump"
	if entity.crouching:
		return "crouch"
	if pace < _WALKING_SPEED:
		return "idle"
	return "walk" if pace < _RUNNING_SPEED else "run"


## Has the whole body die, crouch or sit, for a figure that has no better way.
func mime(mimed: String, delta: float) -> void:
	_toppled = move_toward(_toppled, float(mimed == "die"), delta * _TOPPLES_PER_S)
	body.rotation.x = _toppled * _toppled * PI / 2.0
	# Or half of it would lie under the ground.
	body.position.y = _toppled * kind.size.y * 0.08
	var squash := entity.height() / entity.kind.size.y if mimed == "crouch" else 1.0
	body.scale = Vector3.ONE * _SEATED_SCALE if mimed == "sit" else Vector3(1.0, squash, 1.0)
