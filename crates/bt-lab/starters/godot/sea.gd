extends BtTrial
## One game: a diver gathers pearls for a minute, and must come up for air.


func _begin(_seed: int, _case: String) -> void:
	_drop_pearl()


func _ready() -> void:
	$Diver.gathered.connect(_on_gathered)
	$Diver.drowned.connect(_on_drowned)


func _on_gathered() -> void:
	add($Diver, &"pearls")
	_drop_pearl()


func _on_drowned() -> void:
	add($Diver, &"drowned")
	finish()


## The trial's seed has seeded `randf_range`.
func _drop_pearl() -> void:
	$Pearl.position = Vector2(randf_range(0, 800), randf_range(170, 500))
