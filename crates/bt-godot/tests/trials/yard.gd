extends BtTrial
## A 3D trial in which a robot pushes crates. `world.game.fault` makes something go wrong.


func _begin(_seed, case):
	$Robot.fault = settings.get("fault", "")
	for index in 2 if case == "few" else 5:
		var crate := RigidBody3D.new()
		crate.add_child($Robot/Shape.duplicate())
		crate.position = Vector3(2 + randf(), 0.5 + 1.1 * index, randf())
		get_tree().current_scene.add_child(crate)
		crate.add_to_group("crates")
	# Neither of these may reach the next trial, or keep this one from ending.
	assert(Engine.time_scale == 1.0 and not get_tree().paused)
	await get_tree().create_timer(1.8).timeout
	Engine.time_scale = 0.5
	get_tree().paused = true


func _end():
	for crate in get_tree().get_nodes_in_group("crates"):
		add($Robot, &"pushed", crate.position.x)
	assert(is_equal_approx(get_seconds(), max_seconds))
	note($Robot, "mood", "done")
	if $Robot.fault == "measure":
		add($Robot, &"pusehd")
	if $Robot.fault == "script":
		get_node_or_null("Nothing").free()
