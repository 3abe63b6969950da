extends Node
## Looks after all players: it reloads their tree files, and reports to the editor's debugger.

const ErrorLog := preload("error_log.gd")
const PLAYERS := &"bt_players"
const REPORT_MSEC := 100
const RELOAD_MSEC := 500

static var errors: ErrorLog

var _watched := 0
var _next_report := 0
var _next_reload := 0


## Each player calls this when it is ready.
static func install() -> void:
	if errors:
		return
	errors = ErrorLog.new()
	OS.add_logger(errors)
	if not is_serving() and (OS.has_feature("editor") or EngineDebugger.is_active()):
		var root := (Engine.get_main_loop() as SceneTree).root
		root.add_child.call_deferred(new(), false, INTERNAL_MODE_BACK)


## Whether btlab has started this game to play trials.
static func is_serving() -> bool:
	return OS.has_environment("BTLAB_ADDRESS")


func _ready() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	EngineDebugger.register_message_capture("btlab", _on_message)


func _exit_tree() -> void:
	EngineDebugger.unregister_message_capture("btlab")


func _process(_delta: float) -> void:
	var now := Time.get_ticks_msec()
	if now >= _next_reload:
		_next_reload = now + RELOAD_MSEC
		_reload()
	if now >= _next_report and EngineDebugger.is_active():
		_next_report = now + REPORT_MSEC
		_report()


func _reload() -> void:
	var trees := {}
	for player: BtPlayer in get_tree().get_nodes_in_group(PLAYERS):
		if player.behavior_tree:
			trees[player.behavior_tree] = true
	for tree: BtTree in trees:
		tree.reload_if_changed()


func _report() -> void:
	var paths := {}
	var watched := {}
	for player: BtPlayer in get_tree().get_nodes_in_group(PLAYERS):
		paths[player.get_instance_id()] = str(player.get_path()).trim_prefix("/root/")
		if player.get_instance_id() == _watched:
			watched.outline = player.get_outline()
			watched.running = player.get_running_nodes()
			watched.keys = player.get_keys()
			watched.error = player.get_error()
	EngineDebugger.send_message("btlab:players", [paths, watched])


func _on_message(message: String, data: Array) -> bool:
	if message == "watch":
		_watched = data[0]
	return message == "watch"
