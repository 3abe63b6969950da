extends SceneTree
## Prints the microseconds of a tick, for a tree and for a state machine that makes the same calls.
## Each is a child of its actor, and ticks in the physics frame.

const Sentry := preload("sentry.gd")
const TREE := """selector {
	guard is_hurt abort=both { flee }
	guard sees_enemy abort=both { chase 3 }
	sequence { walk; look }
}"""
const AGENTS := 100
const FRAMES := 1000
const ROUNDS := 15


class Machine:
	extends Node

	var _is_looking := false

	@onready var _actor: Sentry = get_parent()

	func _physics_process(_delta: float) -> void:
		if _actor.is_hurt():
			_is_looking = false
			_actor.flee()
		elif _actor.sees_enemy():
			_is_looking = false
			_actor.chase(3)
		elif _is_looking or _actor.walk() == Bt.Status.SUCCESS:
			_is_looking = _actor.look() == Bt.Status.RUNNING


func _initialize() -> void:
	var tree := BtTree.from_text(TREE)
	var player := func() -> Node:
		var node := BtPlayer.new()
		node.behavior_tree = tree
		return node
	var brains := {"none": Node.new, "machine": Machine.new, "tree": player}
	var best := {}
	var work := {}
	await process_frame
	for turn in ROUNDS:
		for kind: String in brains:
			var result: Vector2 = await _time(brains[kind])
			best[kind] = minf(result.x, best.get(kind, INF))
			work[kind] = result.y
	if work.machine != work.tree:
		push_error("the two brains have done different work: %s" % work)
	else:
		print("machine ", best.machine - best.none)
		print("tree ", best.tree - best.none)
	quit()


## Returns the microseconds for each agent and frame, and a checksum.
func _time(new_brain: Callable) -> Vector2:
	var actors: Array[Sentry] = []
	for index in AGENTS:
		actors.append(Sentry.new())
		actors[index].frame = 7 * index
		actors[index].add_child(new_brain.call())
		root.add_child(actors[index])
	var began := Time.get_ticks_usec()
	for frame in FRAMES:
		for actor in actors:
			actor.frame += 1
		await process_frame
	var result := Vector2(float(Time.get_ticks_usec() - began) / AGENTS / FRAMES, 0)
	for actor in actors:
		result.y += actor.work
		actor.free()
	return result
