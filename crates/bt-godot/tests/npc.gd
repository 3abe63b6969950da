extends Node2D
## An actor that logs the calls of its tree.

enum Gait { SLOW = 3, FAST = 7 }

const BT_KEYS := ["health", "gait", "enemy"]
const BT_RANGES := {"walk.speed": [0, 9], "mood": ["calm", "angry"]}
const BT_SERVICES := ["look"]
const BT_HIDDEN := ["take_damage"]

@export_range(0, 100) var health := 100.0

var gait := Gait.SLOW
var enemy: Node
var sees := false
var calls := []
## What `meddle` does.
var meddling: Callable

@onready var player: BtPlayer = $BtPlayer


## Is anybody in sight?
## Only programmers read this.
func is_seeing() -> bool:
	return sees


func walk(speed := 2.0, how := Gait.SLOW, _via: Node = null) -> Bt.Status:
	calls.append("walk %s %d" % [speed, how])
	return Bt.Status.RUNNING


func walk_enter(speed: float, _how: Gait) -> void:
	calls.append("enter %s" % speed)


func walk_exit(reason: Bt.Exit) -> void:
	calls.append("exit %s" % Bt.Exit.find_key(reason))


func shout(words: String) -> Bt.Status:
	calls.append(words)
	return Bt.Status.SUCCESS


func meddle() -> Bt.Status:
	meddling.call()
	return Bt.Status.RUNNING


func look() -> void:
	calls.append("look")


func take_damage(_amount: int) -> bool:
	return true


func tick(times := 1) -> String:
	for time in times:
		player.tick(0.1)
	var text := ", ".join(calls)
	calls.clear()
	return text
