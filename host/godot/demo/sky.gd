class_name DemoSky
extends WorldEnvironment
## The sun, the sky and the fog, at the hour that the mission asks for.

const _USUAL := {"hour": 10.0, "fadeS": 0.0, "sinceTick": 0}
const _USUAL_FOG_M := 380.0
## How far the sun's path leans from overhead, so that walls are shaded at noon too.
const _LEAN := 0.5
## A sky is costly to change, and changes slowly.
const _REDRAW_S := 0.25
## The tones below are for these sines of the sun's height. Night is bright enough to play in.
const _HEIGHTS: Array[float] = [-0.3, -0.1, 0.02, 0.22, 0.55]
const _ZENITH: Array[String] = ["#060b22", "#1c2559", "#3c529c", "#4479c8", "#3f86d8"]
const _HORIZON: Array[String] = ["#1c2a52", "#7c5588", "#f0a07c", "#f7d0a2", "#d5e2ec"]
const _SUNLIGHT: Array[String] = ["#55618a", "#6d5c80", "#e8935a", "#ffd5a3", "#fff3de"]
const _AMBIENT: Array[String] = ["#6c7bb0", "#8f8ac0", "#b3a8cc", "#b9bdd6", "#bcc8de"]

var _room: RunhostRoom
var _sun := DirectionalLight3D.new()
## The sky would draw a light as weak as `_sun` darker than itself.
var _disc := DirectionalLight3D.new()
var _dome := ProceduralSkyMaterial.new()
var _wanted: Dictionary = _USUAL
var _hour: float = _USUAL.hour
var _faded_from: float = _USUAL.hour
var _since_redraw_s := INF


func _init(room: RunhostRoom) -> void:
	_room = room
	environment = Environment.new()
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = _dome
	environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_energy = 0.72
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	environment.fog_enabled = true
	environment.fog_mode = Environment.FOG_MODE_DEPTH
	environment.fog_density = 1.0
	environment.fog_sky_affect = 0.0
	# The Compatibility renderer adds a light with shadows in sRGB, where a little goes a long way.
	_sun.light_energy = 0.2
	_sun.light_specular = 0.0
	_sun.shadow_normal_bias = 4.0
	_sun.shadow_enabled = true
	_sun.directional_shadow_mode = DirectionalLight3D.SHADOW_PARALLEL_2_SPLITS
	_sun.directional_shadow_max_distance = 70.0
	_sun.sky_mode = DirectionalLight3D.SKY_MODE_LIGHT_ONLY
	_disc.sky_mode = DirectionalLight3D.SKY_MODE_SKY_ONLY
	_dome.sun_angle_max = 12.0
	_sun.add_child(_disc)
	add_child(_sun)
	room.lasting_set.connect(_note)


func _process(delta: float) -> void:
	_since_redraw_s += delta
	if _since_redraw_s < _REDRAW_S:
		return
	_since_redraw_s = 0.0
	var share := clampf(-_room.seconds_until(_wanted.sinceTick) / _wanted.fadeS, 0.0, 1.0) if _wanted.fadeS else 1.0
	# Always forwards, and round midnight.
	_hour = _faded_from + fposmod(_wanted.hour - _faded_from, 24.0) * share
	_redraw()


func _note(thing: Dictionary) -> void:
	# A reconnection tells of the same sky again.
	if thing.kind == "sky" and thing != _wanted:
		_faded_from = thing.hour if _wanted == _USUAL else _hour
		_wanted = thing
		_hour = _faded_from


func _redraw() -> void:
	var angle := (_hour - 6.0) / 24.0 * TAU
	var height := sin(angle)
	# At night it is the moon, and it never lies so low that the ground gets nothing.
	var raised := maxf(absf(height), 0.25)
	_sun.basis = Basis.looking_at(-Vector3(cos(angle), raised * cos(_LEAN), raised * sin(_LEAN)))
	_sun.light_color = _tone(_SUNLIGHT, height)
	_disc.light_color = _sun.light_color.lightened(0.5)
	_disc.visible = height > 0.0
	environment.ambient_light_color = _tone(_AMBIENT, height)

	var horizon := _tone(_HORIZON, height)
	horizon = horizon.lerp(RunhostWire.color(_wanted, "color", horizon), 0.7)
	var fog := RunhostWire.color(_wanted, "fogColor", horizon)
	_dome.sky_top_color = RunhostWire.color(_wanted, "color", _tone(_ZENITH, height))
	_dome.sky_horizon_color = fog
	_dome.ground_horizon_color = fog
	_dome.ground_bottom_color = fog
	environment.fog_light_color = fog
	environment.fog_depth_end = RunhostWire.field(_wanted, "fogDistance", _USUAL_FOG_M)
	environment.fog_depth_begin = environment.fog_depth_end * 0.16


static func _tone(tones: Array[String], height: float) -> Color:
	var above := clampi(_HEIGHTS.bsearch(height), 1, _HEIGHTS.size() - 1)
	var share := clampf(inverse_lerp(_HEIGHTS[above - 1], _HEIGHTS[above], height), 0.0, 1.0)
	return Color(tones[above - 1]).lerp(Color(tones[above]), share)
