extends Node
## An actor whose leaves cost next to nothing, so that the cost of choosing among them shows.

var frame := 0
var work := 0


func is_hurt() -> bool:
	return frame % 200 < 10


func sees_enemy() -> bool:
	return frame % 50 < 20


func flee() -> Bt.Status:
	work += 1
	return Bt.Status.RUNNING


func chase(speed: int) -> Bt.Status:
	work += speed
	return Bt.Status.RUNNING


func walk() -> Bt.Status:
	work += 5
	return Bt.Status.SUCCESS if frame % 8 == 0 else Bt.Status.RUNNING


func look() -> Bt.Status:
	work += 7
	return Bt.Status.SUCCESS if frame % 3 == 0 else Bt.Status.RUNNING
