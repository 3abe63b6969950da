extends Node
## Plays the trials that btlab asks for, each in a new instance of one scene.

const Film := preload("film.gd")
const Services := preload("services.gd")
const FRAMES_TO_CHECK := 8

var _scene: PackedScene
var _link := BtLink.new()
var _checked_frames := 0
var _is_open := false
var _settings := {}
## The trial as btlab has ordered it. It is empty for the instance that is only looked at.
var _order := {}
var _trial: BtTrial
var _film: Film
## What the engine had before the trial, and gets back after it.
var _time_scale := Engine.time_scale
var _tweens: Array[Tween] = []
var _failure := ""
## The node library of each role.
var _libraries: Dictionary[String, String] = {}


func _init(scene_path: String) -> void:
	_scene = load(scene_path)
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = 1 << 30
	Engine.physics_jitter_fix = 0.0
	Services.install()
	# Work on another thread would end in another frame each time.
	for kind: String in ["map", "region"]:
		ProjectSettings.set_setting("navigation/world/%s_use_async_iterations" % kind, false)


# Trials change here, between two steps of physics.
func _process(delta: float) -> void:
	if not _is_open:
		_check_step(delta)
		return
	# A trial begins a frame after the last has ended, when the old time scale no longer counts.
	if not _trial:
		_ask()
		return
	if _film:
		_film.step()
	if _trial._bt_is_over or _failure or Services.errors.first:
		_tell()


## Fails the trial that is being played.
func fail(cause: String) -> void:
	if not _failure:
		_failure = cause


## Gives a player its tree, if the trial has one for its role.
func seat(player: BtPlayer, role: String, index: int) -> void:
	if not _order:
		var library := player.get_library()
		if not library:
			fail("the script of %s gives no node library" % player.get_actor())
		elif _libraries.get_or_add(role, library) != library:
			fail("the players with the role `%s` have different nodes; give each a role" % role)
	elif index < _order.agents.get(role, 0):
		_link.seat(player, role, index)
	elif role not in _libraries:
		fail("the role `%s` has no player after `_begin`; add one, or leave its role empty" % role)
	elif role in _order.agents:
		var advice := "give a player that comes back its old `agent_index`, or set `world.agents`"
		fail("the trial has trees for only %d of `%s`; %s" % [_order.agents[role], role, advice])


## Only with --fixed-fps has every frame exactly one step, and no wait for the clock.
func _check_step(delta: float) -> void:
	var rate := Engine.physics_ticks_per_second
	_checked_frames += 1
	if not is_equal_approx(delta * rate, Engine.time_scale):
		_quit('`world.command` needs "--fixed-fps", "%d", the project\'s physics rate' % rate)
	elif _checked_frames == FRAMES_TO_CHECK:
		_open()


func _open() -> void:
	_begin(0, "")
	var declaration := _declaration()
	_remove()
	if not _libraries:
		fail("the scene has no BtPlayer with a role after `_begin`")
	var error := _cause_of_failure()
	if not error:
		error = _link.open(JSON.stringify(declaration))
	if error:
		_quit(error)
		return
	var settings: Variant = JSON.parse_string(_link.get_settings())
	_settings = settings if settings is Dictionary else {}
	_is_open = true


func _declaration() -> Dictionary:
	var roles := {}
	for role in _libraries:
		roles[role] = {
			nodes = _libraries[role],
			agents = _trial._bt_counts[role],
			measures = _trial.measures,
			trial_measures = _trial.trial_measures,
		}
	var main := String(_trial.main_role)
	if _libraries and main not in roles:
		fail("no BtPlayer has the main role, `%s`" % main)
	var declaration: Dictionary = roles.get(main, {})
	roles.erase(main)
	return declaration.merged(
		{role = main, roles = roles, cases = _trial.cases, held_out = _trial.held_out}
	)


func _ask() -> void:
	_order = _link.ask()
	if not _order or "error" in _order:
		_quit(_order.get("error", ""))
		return
	_begin(_order.seed, _order.case)
	if _order.wants_replay:
		_film = Film.new(_trial, _link)


func _begin(trial_seed: int, case: String) -> void:
	seed(trial_seed)
	_trial = _scene.instantiate()
	_trial._bt_host = self
	_trial._bt_seed = trial_seed
	_trial.settings = _settings
	# Rigid bodies repeat their moves only in a world without a past.
	var world := SubViewport.new()
	world.own_world_3d = true
	world.render_target_update_mode = SubViewport.UPDATE_DISABLED
	world.size = get_tree().root.content_scale_size
	_tweens = get_tree().get_processed_tweens()
	get_tree().root.add_child(world)
	get_tree().current_scene = world
	world.add_child(_trial)
	_trial._bt_start(case if case else _trial._bt_first_case())


func _remove() -> void:
	var world := _trial.get_parent()
	world.queue_free()
	get_tree().root.remove_child(world)
	get_tree().paused = false
	Engine.time_scale = _time_scale
	for tween in get_tree().get_processed_tweens():
		if tween not in _tweens:
			tween.kill()
	_trial = null
	_film = null


func _tell() -> void:
	for key in _trial._bt_values:
		_link.set_measure(key[0], key[1], key[2], _trial._bt_values[key])
	_remove()
	var error := _link.tell(_cause_of_failure())
	if error:
		_quit(error)


## Returns what has gone wrong since the last call, if anything has.
func _cause_of_failure() -> String:
	if Services.errors.first:
		fail("a script has an error: " + Services.errors.first)
	var cause := _failure
	_failure = ""
	Services.errors.first = ""
	return cause


func _quit(error: String) -> void:
	if error:
		push_error(error)
	set_process(false)
	get_tree().quit(1 if error else 0)
