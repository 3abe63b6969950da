extends Node
## The hand-made guard's tree as a state machine, on the same leaves.

enum State { PATROL, CHASE, INVESTIGATE, LOOK }

var _state := State.PATROL

@onready var _guard: Guard = get_parent()


func _physics_process(_delta: float) -> void:
	if _guard.sees_thief():
		_state = State.CHASE
		var is_near := _guard.thief_distance < 130
		_guard.chase(is_near, 0.3 if is_near else 0.6)
		return
	if _guard.clue_strength < 0.3:
		_state = State.PATROL
	elif _state != State.LOOK:
		_state = State.INVESTIGATE
	if _state == State.INVESTIGATE:
		var status := _guard.investigate(false)
		if status == Bt.Status.SUCCESS:
			_guard.look_around_enter()
			_state = State.LOOK
		elif status == Bt.Status.FAILURE:
			_state = State.PATROL
	if _state == State.LOOK and _guard.look_around() != Bt.Status.RUNNING:
		_state = State.PATROL
	if _state == State.PATROL:
		_guard.patrol()
