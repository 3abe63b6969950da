extends "case.gd"
## What goes wrong while a tree runs gives one error that names the node, and stops the player.

const LEAVES := """
var exits := 0
var nothing: Node
func crash() -> Bt.Status: return nothing.get_index() as Bt.Status
func crash_exit(): exits += 1
func is_crashing() -> bool: return nothing.is_inside_tree()
func dawdle() -> Bt.Status:
	await get_tree().process_frame
	return Bt.Status.SUCCESS
func babble() -> Bt.Status: return 7 as Bt.Status
"""


func test_a_script_error_an_await_and_a_wrong_status_are_no_status():
	for case in [
		["crash", "has a script error"],
		["is_crashing", "has a script error"],
		["dawdle", "uses `await`"],
		["babble", "has returned 7"],
	]:
		var npc = spawn("force_success { %s }" % case[0], script_of(LEAVES), {})
		var player = npc.get_node("BtPlayer")
		var messages = []
		player.failed.connect(messages.append)
		equal([player.tick(0.1), player.tick(0.1), messages.size()], [0, 0, 1])
		equal(npc.exits, 1 if case[0] == "crash" else 0)
		reported(["/BtPlayer: the node `%s` %s" % case])
	await get_tree().process_frame


func test_a_restart_lets_a_player_go_on_after_a_fault():
	var npc = spawn("crash", script_of(LEAVES), {})
	var player = npc.get_node("BtPlayer")
	player.tick(0.1)
	reported(["`crash`"])
	npc.nothing = Node.new()
	npc.add_child(npc.nothing)
	player.restart()
	equal([player.tick(0.1), player.get_error()], [Bt.Status.SUCCESS, ""])


func test_a_method_or_an_actor_that_is_gone_is_named():
	var npc = spawn("shout Ha")
	var player = npc.player
	npc.set_script(null)
	equal(player.tick(0.1), 0)
	reported(["the node `shout` cannot run", "no longer has a method"])
	for tree in ["walk", "compare health below 3"]:
		npc = spawn(tree)
		player = npc.player
		player.reparent(self)
		npc.free()
		equal(player.tick(0.1), 0)
		reported(["the actor has been freed"])


func test_a_leaf_cannot_tick_or_save_its_own_player_but_may_free_it():
	var npc = spawn("meddle")
	npc.meddling = npc.player.tick.bind(0.1)
	npc.tick()
	npc.meddling = npc.player.save_state
	npc.tick()
	reported(["`tick` cannot be called", "`save_state` cannot be called"])
	npc.meddling = npc.queue_free
	npc.player.update_mode = BtPlayer.UPDATE_PHYSICS
	await get_tree().create_timer(0.1).timeout
	equal(is_instance_valid(npc), false)
