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


func _end():
	for crate in get_tree().get_nodes_in_group("crates"):
		add($Robot, &"pushed", crate.position.x)
	note($Robot, "mood", "done")
	if $Robot.fault == "measure":
		add($Robot, &"pusehd")
	if $Robot.fault == "script":
		get_node_or_null("Nothing").free()
