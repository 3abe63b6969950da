extends Node2D
## Each public method that returns a bool or a Bt.Status is a node of the diver's tree.

signal gathered
signal drowned

## Trees can compare these variables, and evolution draws the values from their ranges.
const BT_KEYS: Array[String] = ["air"]
const BT_RANGES := {"air": [0.0, 1.0]}

const SPEED := 75.0
## The share of the air that a second takes under water, and gives at the surface.
const AIR_USED := 0.05
const AIR_GAINED := 0.25

@export var pearl: Node2D

var air := 1.0


func _physics_process(delta: float) -> void:
	air = minf(1.0, air + delta * (AIR_GAINED if position.y <= 0.0 else -AIR_USED))
	if air <= 0.0:
		drowned.emit()


## Swims to the pearl, and picks it up.
func gather() -> Bt.Status:
	if not _swim_to(pearl.position):
		return Bt.Status.RUNNING
	gathered.emit()
	return Bt.Status.SUCCESS


## Swims up, and stays until the lungs are full.
func breathe() -> Bt.Status:
	var is_done := _swim_to(Vector2(position.x, 0.0)) and air >= 1.0
	return Bt.Status.SUCCESS if is_done else Bt.Status.RUNNING


## Makes one stroke, and returns whether the diver has arrived.
func _swim_to(goal: Vector2) -> bool:
	look_at(goal)
	position = position.move_toward(goal, SPEED * get_physics_process_delta_time())
	return position == goal
