class_name RunhostGlb
## Reads a mission's GLB files.

static var _letters := RegEx.create_from_string("[a-z]+")


## Null if Godot can't read it.
static func parse(bytes: PackedByteArray, document := GLTFDocument.new()) -> GLTFState:
	var state := GLTFState.new()
	state.handle_binary_image_mode = GLTFState.HANDLE_BINARY_IMAGE_MODE_EMBED_AS_UNCOMPRESSED
	# With no base path, a file can't name another on the player's disk.
	return state if bytes and document.append_from_buffer(bytes, "", state) == OK else null


## Null if Godot can't read it.
static func scene_of(bytes: PackedByteArray) -> Node3D:
	# Only the document that read a file gives it meshes that can be drawn.
	var document := GLTFDocument.new()
	var state := parse(bytes, document)
	return document.generate_scene(state) as Node3D if state else null


## The words of a node's, a material's or a clip's name, in lower case.
static func words(name: String) -> PackedStringArray:
	var found := PackedStringArray()
	for word: RegExMatch in _letters.search_all(name.to_snake_case()):
		found.append(word.get_string())
	return found
