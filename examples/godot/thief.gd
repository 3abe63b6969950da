class_name Thief
extends Walker
## The thief, who is played by a person or by a script that stands in for one.

const RUN_SPEED := 125.0
const SNEAK_SPEED := 70.0
## How far away guards hear him run, a stone fall, and him break a chest open.
const RUN_LOUDNESS := 170.0
const STONE_LOUDNESS := Vector2(200, 330)
const BREAK_LOUDNESS := 500.0
const THROW := 300.0
const THROW_SECONDS := 2.0
const BREAK_SECONDS := 2.0
const FLIGHT_SECONDS := 1.5
## He notices a guard who stands still at this share of the usual distance.
const STANDING_SHARE := 0.4

var is_scripted := true
var loudness := 0.0

var _broken_for := 0.0
var _next_stone_in := 0.0
var _goal := Vector2.INF
var _flees_for := 0.0
## The scripted thief's nerve differs from game to game.
var _flees_within := 0.0
var _sneaks_within := 0.0


func _physics_process(delta: float) -> void:
	_begin_frame()
	_next_stone_in -= delta
	if is_scripted:
		_follow_script(delta)
	else:
		var keys := Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")
		_step(keys * (SNEAK_SPEED if Input.is_key_pressed(KEY_SHIFT) else RUN_SPEED))
		if Input.is_key_pressed(KEY_SPACE):
			_throw_stone(position + transform.x * THROW)
	var chest := -1 if velocity else level.full_chest_at(position)
	_broken_for = _broken_for + delta if chest >= 0 else 0.0
	loudness = RUN_LOUDNESS if velocity.length() > SNEAK_SPEED + 1 else 0.0
	if _broken_for > 0.0:
		loudness = BREAK_LOUDNESS
	if _broken_for >= BREAK_SECONDS:
		level.rob(chest)
		_goal = Vector2.INF
	if not is_scripted:
		queue_redraw()


func _draw() -> void:
	draw_circle(Vector2.ZERO, 9, Color.SKY_BLUE)
	if not is_scripted:
		draw_arc(Vector2.ZERO, loudness, 0, TAU, 48, Color(Color.SKY_BLUE, 0.25))
		draw_arc(Vector2.ZERO, 15, 0, TAU * _broken_for / BREAK_SECONDS, 24, Color.GOLD, 3)


func enter_at(door: Vector2) -> void:
	position = door
	reset_physics_interpolation()
	_goal = Vector2.INF
	_flees_for = 0.0
	_flees_within = randf_range(90, 150)
	_sneaks_within = randf_range(150, 260)


func _follow_script(delta: float) -> void:
	var nearest := level.nearest_guard(position)
	var distance := position.distance_to(nearest.position)
	_flees_for -= delta
	var notices_within := _flees_within * (1.0 if nearest.velocity else STANDING_SHARE)
	if _flees_for <= 0.0 and distance < notices_within and _is_in_view(nearest):
		_flees_for = FLIGHT_SECONDS
		_goal = _way_out(nearest.position)
	elif _flees_for <= 0.0 and (not _goal.is_finite() or level.full_chest_at(_goal) < 0):
		_goal = level.any_full_chest()
	if _flees_for <= 0.0 and _broken_for == 0.0 and distance < 1.5 * THROW:
		_throw_stone(nearest.position + _goal.direction_to(nearest.position) * THROW / 2)
	var sneaks := _flees_for <= 0.0 and distance < _sneaks_within
	_walk_to(_goal, SNEAK_SPEED if sneaks else RUN_SPEED)


func _throw_stone(place: Vector2) -> void:
	if _next_stone_in <= 0.0:
		_next_stone_in = THROW_SECONDS
		level.drop_stone(place, randf_range(STONE_LOUDNESS.x, STONE_LOUDNESS.y))


## The chest or the door that he can reach with the greatest lead over a guard.
func _way_out(guard: Vector2) -> Vector2:
	var best := position
	var best_lead := -INF
	for place: Vector2 in level.chests + Level.DOORS:
		var lead := place.distance_to(guard) - place.distance_to(position) + randf_range(0, 40)
		if lead > best_lead and place.distance_to(position) > _flees_within:
			best = place
			best_lead = lead
	return best
