@tool
extends HSplitContainer
## Lists the game's players, and shows one's tree with its running nodes and its keys.

signal picked(player: int)

var _players := ItemList.new()
var _nodes := Tree.new()
var _keys := Label.new()
var _paths := {}
var _watched := 0
var _outline := PackedStringArray()
var _items: Array[TreeItem] = []


func _init() -> void:
	name = "Behavior Trees"
	for part: Control in [_players, _nodes, _keys]:
		part.size_flags_horizontal = SIZE_EXPAND_FILL
		part.size_flags_vertical = SIZE_EXPAND_FILL
		part.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_nodes.size_flags_stretch_ratio = 2.5
	_keys.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_players.item_selected.connect(_pick)
	var right := HSplitContainer.new()
	right.size_flags_horizontal = SIZE_EXPAND_FILL
	right.size_flags_stretch_ratio = 3.5
	right.add_child(_nodes)
	right.add_child(_keys)
	add_child(_players)
	add_child(right)


## Takes the path of each player by its id, and the state of the one that is watched.
func show_report(paths: Dictionary, watched: Dictionary) -> void:
	if paths != _paths:
		_paths = paths
		_players.clear()
		for path: String in paths.values():
			_players.add_item(path)
		if paths:
			_pick(maxi(0, paths.keys().find(_watched)))
	_show_outline(watched.get("outline", PackedStringArray()))
	for item in _items:
		item.clear_custom_bg_color(0)
	for index: int in watched.get("running", []):
		_items[index].set_custom_bg_color(0, Color(get_theme_color("accent_color", "Editor"), 0.3))
	var lines := PackedStringArray([watched.error] if watched.get("error") else [])
	for key: String in watched.get("keys", {}):
		lines.append("%s: %s" % [key, watched["keys"][key]])
	_keys.text = "\n".join(lines)


func _pick(index: int) -> void:
	_players.select(index)
	_watched = _paths.keys()[index]
	picked.emit(_watched)


func _show_outline(outline: PackedStringArray) -> void:
	if outline == _outline:
		return
	_outline = outline
	_nodes.clear()
	_items.clear()
	var above: Array[TreeItem] = [null]
	for line in outline:
		var text := line.lstrip("\t")
		above.resize(line.length() - text.length() + 1)
		var item := _nodes.create_item(above.back())
		item.set_text(0, text)
		above.append(item)
		_items.append(item)
