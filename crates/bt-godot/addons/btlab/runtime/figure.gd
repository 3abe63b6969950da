extends RefCounted
## One collision shape as it looks from above. In 3D that is the plane of x and z.

var centre: Vector2
var size: Vector2
var angle := 0.0
var is_round := false
## The height of its top, in 3D.
var top := INF


## Returns the figures of a node's collision shapes, tiles or box.
static func all_of(node: Node) -> Array[RefCounted]:
	var figures: Array[RefCounted] = []
	if node is CollisionObject2D or node is CollisionObject3D:
		for id: int in node.get_shape_owners():
			var count: int = node.shape_owner_get_shape_count(id)
			for index in 0 if node.is_shape_owner_disabled(id) else count:
				var place: Variant = node.global_transform * node.shape_owner_get_transform(id)
				figures.append_array(_of_shape(node.shape_owner_get_shape(id, index), place))
	elif node is CSGBox3D and node.use_collision:
		figures.append(_of_box(AABB(-node.size / 2, node.size), node.global_transform))
	elif node is TileMapLayer and node.tile_set and node.tile_set.get_physics_layers_count():
		var side := Vector2(node.tile_set.tile_size)
		for cell: Vector2i in node.get_used_cells():
			var tile: TileData = node.get_cell_tile_data(cell)
			if tile and tile.get_collision_polygons_count(0):
				var corner: Vector2 = node.map_to_local(cell) - side / 2
				figures.append(_of_rect(Rect2(corner, side), node.global_transform))
	return figures


## Where a 2D or a 3D node is, and which way it faces.
static func pose_of(node: Node) -> Transform2D:
	if node is Node2D:
		return Transform2D(node.global_rotation, node.global_position)
	var ahead: Vector3 = -node.global_basis.z
	return Transform2D(_flat(ahead).angle(), _flat(node.global_position))


func corners() -> PackedVector2Array:
	var half := size / 2
	var box := PackedVector2Array([-half, Vector2(half.x, -half.y), half, Vector2(-half.x, half.y)])
	return Transform2D(angle, centre) * box


static func _of_shape(shape: Resource, place: Variant) -> Array[RefCounted]:
	if shape is WorldBoundaryShape2D or shape is WorldBoundaryShape3D:
		return []
	var figure: RefCounted
	if shape is Shape2D:
		figure = _of_rect(shape.get_rect(), place)
		figure.is_round = shape is CircleShape2D or shape is CapsuleShape2D
	else:
		figure = _of_box(shape.get_debug_mesh().get_aabb(), place)
		figure.is_round = (
			shape.get_class() in ["SphereShape3D", "CapsuleShape3D", "CylinderShape3D"]
		)
	return [figure]


static func _of_rect(rect: Rect2, place: Transform2D) -> RefCounted:
	var figure := new()
	figure.centre = place * rect.get_center()
	figure.size = rect.size * place.get_scale().abs()
	figure.angle = place.get_rotation()
	return figure


static func _of_box(box: AABB, place: Transform3D) -> RefCounted:
	var figure := new()
	figure.centre = _flat(place * box.get_center())
	figure.size = _flat(box.size * place.basis.get_scale().abs())
	figure.angle = _flat(place.basis.x).angle()
	figure.top = (place * box).end.y
	return figure


static func _flat(vector: Vector3) -> Vector2:
	return Vector2(vector.x, vector.z)
