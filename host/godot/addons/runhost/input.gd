class_name RunhostInput
extends RefCounted
## What the player does. Each field holds until it is changed.

## The server acts when the slot changes, so one is sent for some ticks and then taken back.
const _SLOT_SENT_MS := 120

## Right and forward, from -1 to 1, by the yaw of `look`. In a car, steering and throttle.
var move := Vector2.ZERO
## Yaw and pitch, in radians. Yaw 0 faces -z and grows to the left.
var look := Vector2.ZERO
## Shots and aimed abilities go through this point. With `Vector3.INF` they go along `look`.
var target := Vector3.INF
var fire := false
var jump := false
var use := false
var brake := false
var sprint := false
var crouch := false
var reload := false
## The names of the abilities whose keys are down.
var abilities := PackedStringArray()

var _slot := 0
var _slot_until_ms := 0


## Takes the weapon in a slot of the gear in hand. The first is 1.
func select_weapon(slot: int) -> void:
	_slot = slot
	_slot_until_ms = Time.get_ticks_msec() + _SLOT_SENT_MS


## Lets go of every key.
func release() -> void:
	move = Vector2.ZERO
	abilities.clear()
	for key: StringName in [&"fire", &"jump", &"use", &"brake", &"sprint", &"crouch", &"reload"]:
		set(key, false)


## `known` is the scene's abilities.
func send(client: RunhostClient, pawn: RunhostEntity, known: Array) -> void:
	var keys := 0
	# In the order of runhost.h's bits.
	var held: Array[bool] = [fire, jump, use, brake, sprint, crouch, reload]
	for bit in held.size():
		keys |= int(held[bit]) << bit
	var down := 0
	var aims := fire
	for bit in known.size():
		if known[bit].name in abilities:
			down |= 1 << bit
			aims = aims or (known[bit].reach > 0 and RunhostWire.vector(known[bit].push) == Vector3.ZERO)

	var sent_look := look
	var sent_move := move
	# Only what is aimed turns to the target, or a walker would swing whenever the crosshair crossed an edge.
	if aims and pawn and target.is_finite():
		sent_look = RunhostWire.look_along(target - pawn.eye())
		if pawn.place < 0:
			sent_move = move.limit_length().rotated(look.x - sent_look.x)
	client.set_input(sent_move, sent_look, keys, down, _slot if Time.get_ticks_msec() < _slot_until_ms else 0)
