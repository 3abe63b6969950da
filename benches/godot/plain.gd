extends SceneTree
## Plays the level without btlab, with state machines for the guards, and prints a game's seconds.

const Machine := preload("machine.gd")
const GAMES := 50
const FRAMES := 1800


func _initialize() -> void:
	var scene: PackedScene = load("res://level.tscn")
	await process_frame
	var began := Time.get_ticks_usec()
	for game in GAMES:
		seed(game)
		var level: Level = scene.instantiate()
		for guard in level.get_node("Guards").get_children():
			guard.get_node("BtPlayer").free()
			guard.add_child(Machine.new())
		root.add_child(level)
		level.begin(true)
		for frame in FRAMES:
			await process_frame
		level.free()
	print("seconds ", (Time.get_ticks_usec() - began) / 1e6 / GAMES)
	quit()
