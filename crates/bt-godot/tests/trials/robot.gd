extends CharacterBody3D
## It gains by pushing fast.

const BT_RANGES := {"push.speed": [0, 4]}

var fault := ""


func push(speed := 0.5) -> Bt.Status:
	if fault == "leaf":
		await get_tree().process_frame
	position.x += speed * get_physics_process_delta_time()
	return Bt.Status.RUNNING
