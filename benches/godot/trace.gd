extends Node
## As an autoload, it prints each action that ends, with its frame and its actor's position.


func _enter_tree() -> void:
	get_tree().node_added.connect(_on_node_added)


func _on_node_added(node: Node) -> void:
	if node is BtPlayer:
		node.action_ended.connect(_on_action_ended.bind(node.get_parent()))


func _on_action_ended(action: StringName, reason: int, actor: Node2D) -> void:
	print("trace ", [Engine.get_physics_frames(), actor.name, action, reason, actor.position])
