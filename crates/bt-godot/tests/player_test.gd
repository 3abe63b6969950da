extends "case.gd"
## Ticks, signals, keys, interrupts, pooling and saved games.


func test_a_guard_aborts_an_action_between_its_enter_and_its_exit():
	var npc = spawn("selector { guard is_seeing abort=lower { shout Halt }; walk how=fast }")
	equal(npc.tick(2), "enter 2.0, walk 2.0 7, walk 2.0 7")
	equal(npc.player.get_running_nodes(), PackedInt32Array([0, 3]))
	equal(npc.player.get_outline()[2], "\t\tshout Halt")
	npc.sees = true
	equal(npc.player.tick(0.1), Bt.Status.SUCCESS)
	equal(npc.tick(0), "exit ABORTED, Halt")


func test_signals_tell_of_actions_and_of_the_end():
	var npc = spawn("service look interval=9 { shout Ha }")
	npc.player.action_started.connect(func(action): npc.calls.append("+" + action))
	npc.player.action_ended.connect(func(action, why): npc.calls.append("-%s %d" % [action, why]))
	npc.player.tree_finished.connect(func(status): npc.calls.append("=%d" % status))
	equal(npc.tick(), "look, +shout, Ha, -shout 1, =1")


func test_each_update_mode_ticks_in_its_own_frame():
	for mode in [BtPlayer.UPDATE_PHYSICS, BtPlayer.UPDATE_IDLE, BtPlayer.UPDATE_MANUAL]:
		var npc = spawn("meddle")
		npc.meddling = func(): npc.calls.append(Engine.is_in_physics_frame())
		npc.player.update_mode = mode
		await get_tree().create_timer(0.1).timeout
		npc.player.active = false
		equal(npc.calls.slice(0, 2), [[true, true], [false, false], []][mode])
		npc.calls.clear()
		await get_tree().create_timer(0.1).timeout
		equal(npc.calls, [])


func test_keys_are_the_actors_variables_and_the_entries_of_the_blackboard():
	var tree = """sequence {
		compare health below 30; is_set enemy
		set gait fast; set mood angry; set last "{enemy}"; clear enemy
	}"""
	var npc = spawn(tree, Npc, {mood = "calm", last = null})
	npc.enemy = self
	equal(npc.player.tick(0.1), Bt.Status.FAILURE)
	npc.health = 29
	equal(npc.player.tick(0.1), Bt.Status.SUCCESS)
	equal([npc.gait, npc.enemy, npc.player.blackboard], [7, null, {mood = "angry", last = self}])
	equal(npc.player.get_keys().gait, "fast")
	npc.enemy = Node.new()
	npc.enemy.free()
	equal(npc.player.tick(0.1), Bt.Status.FAILURE)


func test_instances_of_a_scene_have_their_own_blackboards_unless_they_are_given_one():
	var model = spawn("set mood angry")
	model.player.owner = model
	var scene := PackedScene.new()
	scene.pack(model)
	var npcs = [scene.instantiate(), scene.instantiate(), scene.instantiate()]
	npcs.map(add_child)
	npcs[2].player.blackboard = npcs[0].player.blackboard
	npcs[0].tick()
	equal(npcs.map(func(npc): return npc.player.blackboard.mood), ["angry", "calm", "angry"])


func test_a_leaf_may_interrupt_restart_or_replace_its_own_tree():
	var npc = spawn("parallel { cooldown 9 { walk }; meddle }")
	npc.meddling = npc.player.interrupt
	equal(npc.tick(2), "enter 2.0, walk 2.0 3, exit ABORTED")
	npc.player.restart()
	npc.meddling = npc.player.restart
	equal(npc.tick(2).count("walk"), 2)
	npc.meddling = func(): npc.player.behavior_tree = BtTree.from_text("shout new")
	equal(npc.tick(2), "enter 2.0, walk 2.0 3, exit ABORTED, new")


func test_a_pooled_actor_keeps_its_place_and_a_freed_one_gets_its_exit():
	var npc = spawn("walk")
	npc.tick()
	remove_child(npc)
	add_child(npc)
	equal(npc.tick(), "walk 2.0 3")
	var calls = npc.calls
	npc.queue_free()
	await get_tree().create_timer(0.1).timeout
	equal(calls, ["exit ABORTED"])


func test_a_restored_player_goes_on_as_the_saved_one_does():
	var tree = "sequence { set mood angry; wait 0.1 max=0.5; random_selector { shout a; shout b } }"
	var saved = spawn(tree)
	saved.tick(7)
	var state = bytes_to_var(var_to_bytes(saved.player.save_state()))
	var restored = spawn(tree)
	equal(restored.player.restore_state(state), true)
	equal(restored.player.blackboard.mood, "angry")
	equal(restored.tick(100), saved.tick(100))
	equal(spawn("walk").player.restore_state(state), false)
	equal(restored.player.restore_state({}), false)
	reported(["cannot restore the state", "tree", "not what `save_state` returns"])


func test_a_blackboard_may_be_typed_and_a_key_keeps_its_type_when_it_is_cleared():
	var shared: Dictionary[String, Variant] = {"mood": "calm"}
	var first = spawn("clear mood", Npc, shared)
	first.tick()
	var second = spawn("set mood angry")
	second.player.blackboard = shared
	second.tick()
	equal(shared.mood, "angry")
	var state: Dictionary[String, Variant] = {}
	state.assign(second.player.save_state())
	shared.later = 1
	equal([second.player.restore_state(state), shared.keys()], [true, ["mood"]])
	state.blackboard.mood = 3
	equal(second.player.restore_state(state), false)
	shared.make_read_only()
	equal(second.player.tick(0.1), 0)
	reported(["`mood` has another type", "the node that writes `mood` cannot store angry"])
