extends BtTrial
## All that btlab needs to know of the game: how it begins, and what is measured.

@onready var _level: Level = $Level


func _begin(_seed: int, _case: String) -> void:
	_level.caught.connect(add.bind(&"catches"))
	_level.robbed.connect(add.bind(null, &"stolen"))
	_level.begin(is_served() or DisplayServer.get_name() == "headless")
