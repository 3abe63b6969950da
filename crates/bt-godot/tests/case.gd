extends Node
## The base of the tests. A test fails if it checks nothing, or leaves an error unexpected.

const Npc := preload("npc.gd")

var heard := Listener.new()
var problems := []
var checks := 0


class Listener:
	extends Logger

	var errors := []

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _backtraces):
		errors.append(rationale if rationale else code)


func equal(found, expected):
	checks += 1
	if typeof(found) != typeof(expected) or found != expected:
		problems.append("found %s, and expected %s" % [var_to_str(found), var_to_str(expected)])


func says(text, parts):
	for part in parts:
		equal(part if part in text else text, part)


## Takes the errors so far, which must say all of `parts`.
func reported(parts):
	says("\n".join(heard.errors), parts)
	heard.errors.clear()


## Adds an actor whose player is ticked by hand.
func spawn(tree, script = Npc, blackboard = {mood = "calm"}):
	var npc := Node2D.new()
	var player := BtPlayer.new()
	npc.set_script(script)
	npc.name = "Npc"
	player.name = "BtPlayer"
	player.update_mode = BtPlayer.UPDATE_MANUAL
	player.blackboard = blackboard
	player.behavior_tree = BtTree.from_text(tree) if tree is String else tree
	npc.add_child(player)
	add_child(npc, true)
	return npc


func script_of(source):
	var script := GDScript.new()
	script.source_code = "extends Node2D\n" + source
	script.reload()
	return script
