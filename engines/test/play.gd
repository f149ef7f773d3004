extends SceneTree
## Runs recipe.gd, plays what job.json asks for, and writes what happened to played.json.


class Listener:
	extends Node
	var events: Array[String] = []

	func _on_clip_event(event: String) -> void:
		events.append(event)


func _initialize() -> void:
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
	var game: Node3D = load("res://recipe.gd").new()
	root.add_child(game)
	await process_frame
	var player: AnimationPlayer = game.hero.get_node("AnimationPlayer")
	var skeleton: Skeleton3D = game.hero.get_node("Skeleton3D")
	assert(player.current_animation == "moves/walk")
	var played := {"clips": {}, "own": {}, "looping": [], "morphs": 0}
	for clip: String in job.clips:
		played.clips[clip] = _places(player, skeleton, "moves/" + clip, job.clips[clip], job.joints)
		if player.has_animation(clip):
			played.own[clip] = _places(player, skeleton, clip, job.clips[clip], job.joints)
	for clip in player.get_animation_list():
		if player.get_animation(clip).loop_mode == Animation.LOOP_LINEAR:
			played.looping.append(clip)
	for part: MeshInstance3D in skeleton.find_children("*", "MeshInstance3D"):
		played.morphs += part.get_blend_shape_count()
	await process_frame
	var listener := Listener.new()
	game.hero.add_child(listener)
	player.play("moves/jump")
	player.advance(0.0)
	player.advance(player.current_animation_length)
	await process_frame
	played.events = listener.events
	FileAccess.open("res://played.json", FileAccess.WRITE).store_string(JSON.stringify(played))
	quit()


func _places(
	player: AnimationPlayer, skeleton: Skeleton3D, clip: String, times: Array, joints: Array
) -> Array:
	var frames := []
	skeleton.reset_bone_poses()
	player.play(clip)
	for time: float in times:
		player.seek(time, true, true)
		var places := {}
		for joint: String in joints:
			var bone := skeleton.find_bone(joint)
			var at := skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
			places[joint] = [at.x, at.y, at.z]
		frames.append(places)
	return frames
