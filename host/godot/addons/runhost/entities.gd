class_name RunhostEntities
extends Node3D
## Keeps a child for each entity of the view, and dresses it: its figure, colour, outline and label.

const _LOOKS: Array[String] = ["tint", "outline", "scale", "model", "visible", "animation"]
const _LABEL_RANGE_M := 32.0
## A person who passes for a prop turns only above this speed, since props don't look round.
const _WALKING_SPEED := 0.3

var by_id: Dictionary[int, RunhostEntity] = {}

var _room: RunhostRoom
var _labels: Dictionary[int, Label3D] = {}
var _resting_yaws: Dictionary[int, float] = {}
var _all_stale := false


func _init(room: RunhostRoom) -> void:
	name = "Entities"
	_room = room


## Something that all looks depend on has changed: the roster, or what the mission shows.
func redress() -> void:
	_all_stale = true


## Moves the nodes to the view's entities. Returns those that have gone, for `settle`.
func follow(seen: Array) -> Array[RunhostEntity]:
	var gone := by_id
	by_id = {}
	for fields: Dictionary in seen:
		var entity: RunhostEntity = gone.get(fields.id)
		if entity and entity.kind.name == fields.kind:
			gone.erase(entity.id)
		elif _room.catalogue.kinds.has(fields.kind):
			entity = RunhostEntity.new(fields.id, _room.catalogue.kinds[fields.kind], _room.scene.movement)
		else:
			continue
		by_id[entity.id] = entity
		if entity.follow(fields):
			entity.set_meta(&"stale", true)
	return gone.values()


## Apart from `follow`, so that whoever hears a signal finds the whole room up to date.
func settle(gone: Array[RunhostEntity]) -> void:
	for entity in gone:
		_labels.erase(entity.id)
		_resting_yaws.erase(entity.id)
		_room.entity_removed.emit(entity)
		remove_child(entity)
		entity.queue_free()
	var looks := _looks_by_id()
	var drivers := _drivers_by_car()
	for entity: RunhostEntity in by_id.values():
		var is_new := entity.get_parent() == null
		if is_new:
			add_child(entity)
		var driver: RunhostEntity = drivers.get(entity.id)
		if _all_stale or entity.get_meta(&"stale") or (driver and driver.get_meta(&"stale")):
			entity.looks = looks.get(entity.id, {})
			_dress(entity, driver)
		_place_figure(entity)
		if is_new:
			_room.entity_added.emit(entity)
	for entity: RunhostEntity in by_id.values():
		entity.set_meta(&"stale", false)
	_all_stale = false


func _looks_by_id() -> Dictionary[int, Dictionary]:
	var looks: Dictionary[int, Dictionary] = {}
	for thing: Dictionary in _room.lasting.values():
		if thing.kind in _LOOKS:
			looks.get_or_add(thing.entity, {})[thing.kind] = thing
	return looks


## In a race, a car is all that shows of its driver's team.
func _drivers_by_car() -> Dictionary[int, RunhostEntity]:
	var drivers: Dictionary[int, RunhostEntity] = {}
	for entity: RunhostEntity in by_id.values():
		if entity.place == 0 and entity.seat >= 0 and _room.scene.mission.mode == "versus":
			drivers[entity.carrier] = entity
	return drivers


func _dress(entity: RunhostEntity, driver: RunhostEntity) -> void:
	var catalogue := _room.catalogue
	var outward: String = entity.traits.disguise if entity.is_disguised() else entity.kind.name
	var kind: RunhostKind = catalogue.kinds.get(entity.looks.get("model", {}).get("model", outward), entity.kind)
	var color := catalogue.color_of(_real_one(kind, entity) if entity.is_disguised() else entity, kind)
	if driver:
		color = catalogue.team_color(driver.team)
	entity.color = RunhostWire.color(entity.looks.get("tint", {}), "color", color)
	entity.visible = entity.looks.get("visible", {}).get("visible", true)
	if kind != entity.shown_kind:
		entity.shown_kind = kind
		if entity.figure:
			entity.figure.queue_free()
		entity.figure = _figure_for(kind)
		entity.add_child(entity.figure)
	_outline(entity)
	_label(entity)
	entity.changed.emit()


## A disguise wears the colours of the real thing, and never its team's.
func _real_one(kind: RunhostKind, disguised: RunhostEntity) -> RunhostEntity:
	for other: RunhostEntity in by_id.values():
		if other.kind == kind and other.seat < 0:
			return other
	var nobody := RunhostEntity.new(disguised.id, kind, {})
	nobody.queue_free()
	return nobody


func _figure_for(kind: RunhostKind) -> Node3D:
	if _room.scenes.has(kind.name):
		return _room.scenes[kind.name].instantiate()
	if kind.model:
		return RunhostModelFigure.new()
	match kind.sort:
		RunhostKind.Sort.PERSON:
			return RunhostPersonFigure.new()
		RunhostKind.Sort.CAR:
			return RunhostCarFigure.new()
	return RunhostPropFigure.new()


## Whatever it is drawn as and however large, its underside stays where it is.
func _place_figure(entity: RunhostEntity) -> void:
	var size: float = entity.looks.get("scale", {}).get("scale", 1.0)
	var turn := entity.basis
	var car: RunhostEntity = by_id.get(entity.carrier) if entity.place >= 0 else null
	if car:
		turn = car.basis
	elif entity.is_person() and entity.shown_kind.sort == RunhostKind.Sort.PROP:
		if entity.velocity.length() > _WALKING_SPEED or not _resting_yaws.has(entity.id):
			_resting_yaws[entity.id] = entity.look.x
		turn = Basis(Vector3.UP, _resting_yaws[entity.id])
	var lift := entity.shown_kind.lift * size
	var underside := Vector3.UP * (lift - entity.kind.lift) - turn.y * lift
	entity.figure.transform = Transform3D(entity.basis.transposed()) * Transform3D(turn * size, underside)


func _outline(entity: RunhostEntity) -> void:
	var glow: StandardMaterial3D
	if entity.looks.has("outline"):
		glow = RunhostShapes.glow(Color(RunhostWire.color(entity.looks.outline, "color", Color.WHITE), 0.3))
		glow.no_depth_test = true
	if glow or entity.has_meta(&"outlined"):
		entity.set_meta(&"outlined", true)
		for mesh in RunhostModel.meshes_of(entity.figure):
			mesh.material_overlay = glow


func _label(entity: RunhostEntity) -> void:
	var text := _name_of(entity)
	if not text and not _labels.has(entity.id):
		return
	if not _labels.has(entity.id):
		_labels[entity.id] = _new_label()
		entity.add_child(_labels[entity.id])
	var label := _labels[entity.id]
	label.text = text
	label.position.y = entity.shown_kind.size.y + 0.35 - (0.0 if entity.is_person() else entity.kind.size.y / 2.0)
	# A car's riders are too close together for their names.
	label.offset.y = maxi(0, entity.place) * label.font_size
	label.modulate = _room.catalogue.team_color(entity.team).lightened(0.45)
	# Only a teammate's name shows through walls.
	label.no_depth_test = _room.is_teammate(entity)


func _name_of(entity: RunhostEntity) -> String:
	var is_secret := entity.is_disguised() and not _room.is_teammate(entity)
	if not _room.show_labels or is_secret or entity.is_dead() or entity == _room.pawn:
		return ""
	return entity.traits.get("label", _room.seat_of(entity.seat).get("name", ""))


static func _new_label() -> Label3D:
	var label := Label3D.new()
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.fixed_size = true
	label.pixel_size = 0.0008
	label.outline_size = 8
	label.vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
	label.visibility_range_end = _LABEL_RANGE_M
	label.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	return label
