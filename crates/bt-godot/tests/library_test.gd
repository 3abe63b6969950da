extends "case.gd"
## The node library that a script gives, and the mistakes that are found when a tree is loaded.


func test_signatures_constants_and_doc_comments_give_the_library():
	var expected = """version 1
		key health float min=0.0 max=100.0 sensed=#true
		key gait choice slow fast sensed=#true
		key enemy handle sensed=#true
		key mood choice calm angry
		condition is_seeing about="Is anybody in sight?"
		service look
		action meddle
		action shout { text words positional=#true }
		action walk {
			float speed min=0.0 max=9.0 default=2.0 positional=#true
			choice how slow fast default=slow positional=#true
		}"""
	equal(_words(spawn("walk").player.get_library()), _words(expected))


func test_a_tree_that_does_not_fit_the_script_is_refused_with_place_and_cause():
	for case in [
		["sequence {\n wlak }", "the tree:2:2", "did you mean `walk`"],
		["walk speed=10", "speed", "9"],
		["take_damage 1", "listed in `BT_HIDDEN`"],
		["tick", "neither `-> bool` nor `-> Bt.Status`"],
		["sequence {", "the tree:1:"],
	]:
		var npc = spawn(case[0])
		equal(npc.player.tick(0.1), 0)
		says(npc.player.get_error(), case.slice(1))
		reported(["/BtPlayer: "] + case.slice(1))


func test_a_mistake_in_a_script_is_named():
	var run = "func run(pace: int) -> Bt.Status: return Bt.Status.SUCCESS\n"
	for case in [
		["func run_exit(why: String): pass", "`run_exit` must take nothing"],
		["func run_enter(a, b): pass", "the parameters of `run`"],
		["const BT_RANGES = {'run.pase': [0, 1]}", "`run.pase` in `BT_RANGES`"],
		["const BT_RANGES = {'run.pace': [1]}", "[lowest, highest]"],
		["const BT_KEYS = ['helth']\nvar health := 1", "did you mean `health`"],
		["const BT_KEYS = ['list']\nvar list := []", "`list` cannot be a key"],
		["const BT_PRIMITIVES = 'mapped { rnu }'", "BT_PRIMITIVES:1:10"],
		["func wait() -> bool: return true", "list it in `BT_HIDDEN`"],
	]:
		spawn("run 1", script_of(run + case[0]), {})
		reported([case[1]])


func test_a_script_adds_to_the_one_that_it_extends():
	var script := GDScript.new()
	script.source_code = "extends 'res://npc.gd'\nconst BT_KEYS_ARCHER = ['ammo']\nvar ammo := 3"
	script.reload()
	var npc = spawn("sequence { compare ammo is 3; compare health is 100; shout Ha }", script)
	equal(npc.tick(), "Ha")


func _words(text):
	return " ".join(text.replace("\n", " ").replace("\t", " ").split(" ", false))
