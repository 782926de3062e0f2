@abstract extends SceneTree
## A test that Godot runs with `--script`. Its options come after `--`, as `--name=value`.

var _failed := false


func _initialize() -> void:
	# Headless, nothing else keeps it from taking a whole core.
	Engine.max_fps = 60
	await process_frame
	await run()
	quit(int(_failed))


@abstract func run() -> void


func option(name: String) -> String:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % name):
			return argument.substr(name.length() + 3)
	return ""


func expect(holds: bool, what: String) -> bool:
	if not holds:
		_failed = true
		printerr("FAILED: ", what)
	return holds


## Fails unless `holds` comes true in time.
func eventually(holds: Callable, what: String, seconds := 60.0) -> bool:
	var deadline := Time.get_ticks_msec() + seconds * 1000.0
	while not holds.call() and Time.get_ticks_msec() < deadline:
		await process_frame
	return expect(holds.call(), what)


func wait(seconds: float) -> void:
	var deadline := Time.get_ticks_msec() + seconds * 1000.0
	while Time.get_ticks_msec() < deadline:
		await process_frame


## Saves the window to `--screenshot`.
func take_picture() -> void:
	await process_frame
	await RenderingServer.frame_post_draw
	expect(root.get_texture().get_image().save_png(option("screenshot")) == OK, "the picture is saved")
