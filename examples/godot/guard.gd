class_name Guard
extends Walker
## A guard, who sees ahead and hears all around. His public methods are the nodes of his tree.

const BT_KEYS: Array[String] = ["thief_distance", "breath", "clue_strength"]
const BT_RANGES := {
	"thief_distance": [0, SIGHT], "breath": [0, 1], "clue_strength": [0, 1], "chase.lead": [0, 1.5]
}

const WALK_SPEED := 75.0
const JOG_SPEED := 105.0
const SPRINT_SPEED := 165.0
const SIGHT := 280.0
const HALF_VIEW := deg_to_rad(55)
## He notices the thief this near, wherever he looks.
const NEARNESS := 60.0
const LOUDEST := 500.0
const REACH := 26.0
const SPRINT_SECONDS := 2.5
const RECOVERY_SECONDS := 8.0
const FADING_SECONDS := 30.0
const LOOK_SECONDS := 1.5

## It is as large as his sight while he does not see the thief.
var thief_distance := SIGHT
## A sprint uses it up.
var breath := 1.0
## It is 1 for a sighting, and for a noise grows with how loud that seemed. It fades with time.
var clue_strength := 0.0

var _is_seeing := false
## Where he has last seen or heard the thief, until he has looked there.
var _clue := Vector2.INF
var _round := 0
var _turned := 0.0


func _physics_process(delta: float) -> void:
	_begin_frame()
	var way := level.thief.position - position
	var is_ahead := absf(transform.x.angle_to(way)) < HALF_VIEW and way.length() < SIGHT
	_is_seeing = (is_ahead or way.length() < NEARNESS) and _is_in_view(level.thief)
	thief_distance = way.length() if _is_seeing else SIGHT
	breath = minf(1.0, breath + delta / RECOVERY_SECONDS)
	clue_strength = maxf(0.0, clue_strength - delta / FADING_SECONDS)
	if _is_seeing:
		_clue = level.thief.position
		clue_strength = 1.0
	else:
		hear(level.thief.position, level.thief.loudness)
	if thief_distance < REACH:
		level.catch_thief(self)


func _draw() -> void:
	var cone := PackedVector2Array([Vector2.ZERO])
	for ray in 13:
		cone.append(Vector2.from_angle(HALF_VIEW * (ray / 6.0 - 1)) * SIGHT)
	draw_colored_polygon(cone, Color(1, 0.9, 0.5, 0.08))
	draw_circle(Vector2.ZERO, 11, Color.INDIAN_RED)
	draw_line(Vector2.ZERO, Vector2(17, 0), Color.WHITE, 3)


## Is the thief in sight?
func sees_thief() -> bool:
	return _is_seeing


## Has he seen or heard the thief somewhere, and not yet looked there?
func has_clue() -> bool:
	return _clue.is_finite()


## Runs to where the thief will be in so many seconds. It fails once he is out of sight.
func chase(sprint := false, lead := 0.0) -> Bt.Status:
	if not _is_seeing:
		return Bt.Status.FAILURE
	var seconds := minf(lead, thief_distance / JOG_SPEED)
	_walk_to(level.thief.position + level.thief.velocity * seconds, _pace(sprint))
	return Bt.Status.RUNNING


## Runs to his clue. It fails without one.
func investigate(sprint := false) -> Bt.Status:
	if not has_clue():
		return Bt.Status.FAILURE
	if not _walk_to(_clue, _pace(sprint)):
		return Bt.Status.RUNNING
	_clue = Vector2.INF
	return Bt.Status.SUCCESS


## Walks to the next chest of his round.
func patrol() -> Bt.Status:
	var chests := level.chests
	if not _walk_to(chests[(_round + 2 * get_index()) % chests.size()], WALK_SPEED):
		return Bt.Status.RUNNING
	_round += 1
	return Bt.Status.SUCCESS


## Walks to the nearest full chest, and stands there. The thief notices a standing guard late.
func lurk() -> Bt.Status:
	_walk_to(level.nearest_full_chest(position), WALK_SPEED)
	return Bt.Status.RUNNING


## Turns once on the spot.
func look_around() -> Bt.Status:
	var angle := TAU * get_physics_process_delta_time() / LOOK_SECONDS
	rotate(angle)
	_turned += angle
	return Bt.Status.RUNNING if _turned < TAU else Bt.Status.SUCCESS


func look_around_enter() -> void:
	_turned = 0.0


## Tells the other guards his clue. It fails without one.
func shout() -> Bt.Status:
	if not has_clue():
		return Bt.Status.FAILURE
	for other in level.guards:
		other._clue = _clue
		other.clue_strength = clue_strength
	return Bt.Status.SUCCESS


## A noise carries as far as it is loud.
func hear(place: Vector2, loudness: float) -> void:
	if position.distance_to(place) < loudness:
		_clue = place
		clue_strength = (loudness - 0.25 * position.distance_to(place)) / LOUDEST


func forget() -> void:
	_clue = Vector2.INF
	clue_strength = 0.0


func _pace(sprints: bool) -> float:
	var cost := get_physics_process_delta_time() * (1 / SPRINT_SECONDS + 1 / RECOVERY_SECONDS)
	if not sprints:
		return JOG_SPEED
	breath = maxf(0.0, breath - cost)
	return SPRINT_SPEED if breath > 0.0 else WALK_SPEED
