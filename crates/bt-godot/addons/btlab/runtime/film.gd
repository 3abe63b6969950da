extends RefCounted
## Records a trial's replay from the collision shapes of its scene.

const Figure := preload("figure.gd")
const FRAMES_A_SECOND := 15.0
const MARGIN := 0.03
## The size of an actor without a shape, as a share of the field.
const DEFAULT_SIZE := 0.02

var _trial: BtTrial
var _link: BtLink
var _area: Rect2
var _steps_a_frame: int
var _steps := 0
## The name of each actor in the replay, by its instance id.
var _names: Dictionary[int, String] = {}


func _init(trial: BtTrial, link: BtLink) -> void:
	_trial = trial
	_link = link
	_area = trial.replay_area if trial.replay_area.has_area() else _bounds()
	_steps_a_frame = maxi(1, roundi(Engine.physics_ticks_per_second / FRAMES_A_SECOND))
	link.begin_replay(_area.size, _steps_a_frame * trial.get_physics_process_delta_time())
	var feet := INF
	for node in _nodes():
		if node is Node3D and _moves(node):
			feet = minf(feet, node.global_position.y)
	for node in _nodes():
		for figure: Figure in [] if _moves(node) else Figure.all_of(node):
			_add_scenery(figure, node is Node3D and figure.top <= feet + 0.01)


## Call it after each step of physics.
func step() -> void:
	if _steps % _steps_a_frame == 0 or _trial._bt_is_over:
		for node in _nodes():
			if _moves(node):
				_draw(node)
		_link.end_frame()
	_steps += 1


func _nodes() -> Array[Node]:
	var world := _trial.get_parent()
	return (
		world.find_children("*", "Node2D", true, false)
		+ world.find_children("*", "Node3D", true, false)
	)


func _moves(node: Node) -> bool:
	if node.get_instance_id() in _trial._bt_seats:
		return true
	if node is AnimatableBody2D or node is AnimatableBody3D:
		return true
	var is_static := node is StaticBody2D or node is StaticBody3D
	return (node is CollisionObject2D or node is CollisionObject3D) and not is_static


func _bounds() -> Rect2:
	var points := PackedVector2Array()
	for node in _nodes():
		if _moves(node):
			points.append(Figure.pose_of(node).origin)
		for figure: Figure in Figure.all_of(node):
			points.append_array(figure.corners())
	var bounds := Rect2(points[0] if points else Vector2.ZERO, Vector2.ONE)
	for point in points:
		bounds = bounds.expand(point)
	return bounds.grow(MARGIN * maxf(bounds.size.x, bounds.size.y))


## A floor is only outlined, so that it hides nothing.
func _add_scenery(figure: Figure, is_floor: bool) -> void:
	var at := figure.centre - _area.position
	if figure.is_round:
		_link.add_scenery("ring" if is_floor else "disc", at, figure.size, "gray")
	elif is_zero_approx(sin(2 * figure.angle)):
		var size := figure.size.rotated(figure.angle).abs()
		_link.add_scenery("outline" if is_floor else "rectangle", at, size, "gray")
	else:
		var corners := figure.corners()
		for index in corners.size():
			var way := corners[index - 1] - corners[index]
			_link.add_scenery("line", corners[index] - _area.position, way, "gray")


func _draw(node: Node) -> void:
	var id := node.get_instance_id()
	var seat: Array = _trial._bt_seats.get(id, [])
	var actor := _name_of(node)
	var pose := Figure.pose_of(node)
	var figures := Figure.all_of(node)
	var size := Vector2.ONE * DEFAULT_SIZE * _area.size.x
	var is_round := true
	if figures:
		size = figures[0].size.rotated(figures[0].angle - pose.get_rotation()).abs()
		is_round = figures[0].is_round
	_link.pose(actor, pose.origin - _area.position, pose.get_rotation())
	if seat:
		_link.plays(actor, seat[0], seat[1])
		_link.show(actor, seat[0], "dart", size, "red" if seat[0] == _trial.main_role else "orange")
	elif node is Area2D or node is Area3D:
		_link.show(actor, "area", "ring" if is_round else "outline", size, "green")
	else:
		_link.show(actor, "other body", "disc" if is_round else "rectangle", size, "blue")
	for label: String in _trial._bt_notes.get(id, {}):
		_link.note(actor, label, _trial._bt_notes[id][label])


func _name_of(node: Node) -> String:
	var id := node.get_instance_id()
	if id not in _names:
		var plain := node.get_class() if node.name.begins_with("@") else String(node.name)
		_names[id] = "%s %d" % [plain, _names.size()] if plain in _names.values() else plain
	return _names[id]
