class_name Level
extends NavigationRegion2D
## The vault, and the rules: a caught thief starts again at a door, and a robbed chest is filled
## again when the next one is robbed.

signal caught(guard: Guard)
signal robbed

const DOORS: Array[Vector2] = [
	Vector2(50, 300), Vector2(910, 300), Vector2(480, 50), Vector2(480, 550)
]
const CHEST_REACH := 24.0

## The walls never change, so all games share one mesh.
static var _floor: NavigationPolygon

var chests: Array[Vector2] = []
var guards: Array[Guard] = []

var _empty_chest := -1
var _stone := Vector2.ZERO
var _score := Vector2i.ZERO

@onready var thief: Thief = $Thief


func _ready() -> void:
	guards.assign($Guards.get_children())
	for chest: Node2D in $Chests.get_children():
		chests.append(chest.position)
	if not _floor:
		_floor = _bake_floor()
	navigation_polygon = _floor


func _draw() -> void:
	for wall in _walls():
		draw_rect(wall, Color.SLATE_GRAY)
	for index in chests.size():
		var box := Rect2(chests[index] - Vector2(13, 9), Vector2(26, 18))
		draw_rect(box, Color.GOLDENROD, index != _empty_chest)
	draw_circle(_stone, 4, Color.SLATE_GRAY)


func begin(is_scripted: bool) -> void:
	thief.is_scripted = is_scripted
	_let_thief_in()


func catch_thief(guard: Guard) -> void:
	caught.emit(guard)
	_score.y += 1
	_let_thief_in()


func drop_stone(place: Vector2, loudness: float) -> void:
	_stone = NavigationServer2D.map_get_closest_point(get_navigation_map(), place)
	for guard in guards:
		guard.hear(_stone, loudness)
	_show_score()


func rob(chest: int) -> void:
	robbed.emit()
	_empty_chest = chest
	_score.x += 1
	_show_score()


## Returns the index of a full chest within reach, or -1.
func full_chest_at(place: Vector2) -> int:
	for index in chests.size():
		if index != _empty_chest and chests[index].distance_to(place) < CHEST_REACH:
			return index
	return -1


func any_full_chest() -> Vector2:
	return chests[(_empty_chest + randi_range(1, chests.size() - 1)) % chests.size()]


func nearest_full_chest(place: Vector2) -> Vector2:
	var nearest := Vector2.INF
	for index in chests.size():
		if index != _empty_chest and chests[index].distance_to(place) < nearest.distance_to(place):
			nearest = chests[index]
	return nearest


func nearest_guard(place: Vector2) -> Guard:
	var nearest := guards[0]
	for guard in guards:
		if guard.position.distance_to(place) < nearest.position.distance_to(place):
			nearest = guard
	return nearest


## He takes the door that is furthest from the guards, give or take.
func _let_thief_in() -> void:
	var safeties := PackedFloat32Array()
	for door in DOORS:
		safeties.append(nearest_guard(door).position.distance_to(door) + randf_range(0, 100))
	thief.enter_at(DOORS[safeties.find(Array(safeties).max())])
	for guard in guards:
		guard.forget()
	_show_score()


func _show_score() -> void:
	if not thief.is_scripted:
		var help := "Arrows run, Shift sneaks, Space throws a stone. Stand at a chest to rob it."
		$Score.text = "%s   Robbed: %d   Caught: %d" % [help, _score.x, _score.y]
		queue_redraw()


func _walls() -> Array[Rect2]:
	var walls: Array[Rect2] = []
	for wall: CollisionShape2D in $Walls.get_children():
		walls.append(wall.transform * wall.shape.get_rect())
	return walls


func _bake_floor() -> NavigationPolygon:
	var mesh := NavigationPolygon.new()
	var source := NavigationMeshSourceGeometryData2D.new()
	mesh.agent_radius = 14.0
	source.add_traversable_outline(_corners(Rect2(0, 0, 960, 600)))
	for wall in _walls():
		source.add_obstruction_outline(_corners(wall))
	NavigationServer2D.bake_from_source_geometry_data(mesh, source)
	return mesh


func _corners(box: Rect2) -> PackedVector2Array:
	var across := Vector2(box.size.x, 0)
	return [box.position, box.position + across, box.end, box.end - across]
