@tool
extends EditorScenePostImport
## Brings what Godot's glTF importer leaves behind in a file of rigmap's: loops, events and the
## scale of the hips' travel. `rigmap --for godot` writes it, and keeps a copy that is there.

const GLB_MAGIC := 0x46546C67
## An event calls this on each node of the character that has it, with the event's name.
const EVENT_METHOD := &"_on_clip_event"


func _post_import(scene: Node) -> Object:
	var document := _read_document(get_source_file())
	var player := scene.get_node_or_null("AnimationPlayer") as AnimationPlayer
	if not player:
		player = AnimationPlayer.new()
		player.name = "AnimationPlayer"
		scene.add_child(player)
		player.owner = scene
	for source: Dictionary in document.get("animations", []):
		var name := str(source.get("name")).validate_node_name()
		name = name.replace(",", "_").replace("[", "_")
		if player.has_animation(name):
			_apply_extras(player.get_animation(name), source.get("extras", {}))
	var root_extras: Variant = document.nodes[0].get("extras")
	if root_extras is Dictionary and root_extras.has("hips_height"):
		for skeleton: Skeleton3D in scene.find_children("*", "Skeleton3D"):
			_share_travel(skeleton, scene.get_path_to(skeleton), player, root_extras.hips_height)
	return scene


func _read_document(path: String) -> Dictionary:
	var file := FileAccess.open(path, FileAccess.READ)
	if file.get_32() != GLB_MAGIC:
		return JSON.parse_string(FileAccess.get_file_as_string(path))
	file.seek(12)
	var length := file.get_32()
	file.seek(20)
	return JSON.parse_string(file.get_buffer(length).get_string_from_utf8())


func _apply_extras(clip: Animation, extras: Dictionary) -> void:
	clip.set_meta("extras", extras)
	if extras.get("loop") is bool:
		clip.loop_mode = Animation.LOOP_LINEAR if extras.loop else Animation.LOOP_NONE
	var tracks: Array[int] = []
	for event: Variant in extras.events if extras.get("events") is Array else []:
		if event is Dictionary and event.get("time") is float:
			var call := {
				"method": &"propagate_call", "args": [EVENT_METHOD, [str(event.get("name", ""))]]
			}
			clip.track_insert_key(_track_free_at(clip, tracks, event.time), event.time, call)


## A track holds one key at a time, and two events may fall together.
func _track_free_at(clip: Animation, tracks: Array[int], time: float) -> int:
	for track in tracks:
		if clip.track_find_key(track, time, Animation.FIND_MODE_APPROX) < 0:
			return track
	tracks.append(clip.add_track(Animation.TYPE_METHOD))
	clip.track_set_path(tracks[-1], ".")
	return tracks[-1]


## Godot multiplies every bone's position track by the skeleton's motion scale. With all tracks
## in hips heights, as a pack's are, any clip travels rightly on any character.
func _share_travel(
	skeleton: Skeleton3D, path: NodePath, player: AnimationPlayer, hips_height: float
) -> void:
	skeleton.motion_scale = hips_height
	for name in player.get_animation_list():
		var clip := player.get_animation(name)
		for track in clip.get_track_count():
			var target := clip.track_get_path(track)
			var is_position := clip.track_get_type(track) == Animation.TYPE_POSITION_3D
			if is_position and target.get_concatenated_names() == path.get_concatenated_names():
				for key in clip.track_get_key_count(track):
					var metres: Vector3 = clip.track_get_key_value(track, key)
					clip.track_set_key_value(track, key, metres / hips_height)
