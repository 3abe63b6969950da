class_name Walker
extends CharacterBody2D
## A body that finds its way around the walls, and cannot see through them.

const WALLS := 1
## A path is planned again when its goal has moved this far.
const REPLAN_DISTANCE := 20.0
const ARRIVAL_DISTANCE := 16.0

## Whether it has moved in this frame, which it may do only once.
var _has_stepped := false

@onready var level: Level = owner
@onready var _navigation: NavigationAgent2D = $Navigation


func _begin_frame() -> void:
	_has_stepped = false
	velocity = Vector2.ZERO


## Takes one step, and returns whether the goal is reached.
func _walk_to(goal: Vector2, speed: float) -> bool:
	if position.distance_to(goal) < ARRIVAL_DISTANCE:
		return true
	if _navigation.target_position.distance_to(goal) > REPLAN_DISTANCE:
		_navigation.target_position = goal
	var next := (
		goal if _navigation.is_navigation_finished() else _navigation.get_next_path_position()
	)
	_step(position.direction_to(next) * speed)
	return false


func _step(new_velocity: Vector2) -> void:
	if _has_stepped:
		return
	_has_stepped = true
	velocity = new_velocity
	if velocity:
		rotation = velocity.angle()
	move_and_slide()


func _is_in_view(other: Node2D) -> bool:
	var ray := PhysicsRayQueryParameters2D.create(position, other.position, WALLS)
	return get_world_2d().direct_space_state.intersect_ray(ray).is_empty()
