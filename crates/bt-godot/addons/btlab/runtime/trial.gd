class_name BtTrial
extends Node
## The root of a scene that btlab can play: one game from its start to its end.
##
## When btlab starts the scene, each trial gets a new instance in a new physics world, and each
## [BtPlayer] in it gets a tree to test. Otherwise the scene is played once, as it is.

## The trial is over. [param totals] has each measure's sum over the agents of the main role.
signal finished(totals: Dictionary)

const Services := preload("services.gd")
const HOST := "res://addons/btlab/runtime/host.gd"

## The names of the numbers that [method add] counts for each agent.
@export var measures: PackedStringArray
## The names of those that belong to the whole trial.
@export var trial_measures: PackedStringArray
## The trial finishes by itself after this much game time.
@export_range(0.1, 3600, 0.1, "suffix:s") var max_seconds := 60.0
## The names of the cases, such as levels, in which every tree is tried.
@export var cases: PackedStringArray
## The names of further cases, which only the final scoring plays.
@export var held_out: PackedStringArray
## The role whose tree evolves. By default it is that of the first player.
@export var main_role: StringName
## The part of the world that a replay shows, in x and y, or in 3D in x and z. By default it
## takes in all bodies at the start.
@export var replay_area: Rect2

## The experiment's table [code][world.game][/code]. It is empty when btlab first looks at the
## scene, so read it with [method Dictionary.get] and a default.
var settings := {}

var _bt_host: Node
var _bt_seed := 0
var _bt_clock := Timer.new()
var _bt_is_over := false
## The role and the index of each player and of its actor, by their instance ids.
var _bt_seats: Dictionary[int, Array] = {}
## For each role, how many agents have been enrolled.
var _bt_counts: Dictionary[String, int] = {}
## The value of each measure, by role, index and name.
var _bt_values: Dictionary[Array, float] = {}
var _bt_notes: Dictionary[int, Dictionary] = {}


## Override this to set the game up. All chance must come from the seed, which has seeded
## [method @GlobalScope.randf] and its like already.
func _begin(_seed: int, _case: String) -> void:
	pass


## Override this to set the measures that are known only at the end.
func _end() -> void:
	pass


## Adds to a measure of an actor. For a measure of the whole trial, the actor may be null.
func add(actor: Node, measure: StringName, amount := 1.0) -> void:
	var key := _bt_key_of(actor, measure)
	if key:
		_bt_values[key] = _bt_values.get(key, 0.0) + amount


## Sets a measure of an actor. For a measure of the whole trial, the actor may be null.
func set_measure(actor: Node, measure: StringName, value: float) -> void:
	var key := _bt_key_of(actor, measure)
	if key:
		_bt_values[key] = value


## Shows a line of text in the replay while a body is selected.
func note(body: Node, label: String, text: String) -> void:
	_bt_notes.get_or_add(body.get_instance_id(), {})[label] = text


## The game time since the trial began.
func get_seconds() -> float:
	return _bt_clock.wait_time - _bt_clock.time_left if _bt_clock.one_shot else 0.0


## Whether btlab is playing this scene, and not a person.
func is_served() -> bool:
	return Services.is_serving()


## Ends the trial. Measures no longer change.
func finish() -> void:
	if _bt_clock.paused:
		return
	_bt_clock.paused = true
	_end()
	_bt_is_over = true
	var totals := {}
	for measure in measures + trial_measures:
		totals[measure] = 0.0
	for key in _bt_values:
		totals[key[2]] += _bt_values[key] if key[0] == main_role else 0.0
	finished.emit(totals)
	if not is_served():
		print("The trial with seed %d is over: %s" % [_bt_seed, totals])
		set_deferred(&"process_mode", PROCESS_MODE_DISABLED)
		if DisplayServer.get_name() == "headless" and get_tree().current_scene == self:
			get_tree().quit()


# Unlike `_ready`, this still runs when a script that extends this one has the same method.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE when not _bt_clock.get_parent():
			add_child(_bt_clock, false, INTERNAL_MODE_BACK)
			if not _bt_host:
				var given := OS.get_environment("BTLAB_SEED")
				_bt_seed = int(given) if given else randi()
			seed(_bt_seed)
		NOTIFICATION_READY when not _bt_host:
			if is_served():
				get_tree().root.add_child.call_deferred(load(HOST).new(scene_file_path))
				queue_free()
			else:
				var given := OS.get_environment("BTLAB_CASE")
				_bt_start(given if given else _bt_first_case())
		NOTIFICATION_PREDELETE when is_instance_valid(_bt_clock) and not _bt_clock.get_parent():
			_bt_clock.free()


func _bt_first_case() -> String:
	return cases[0] if cases else "default"


func _bt_start(case: String) -> void:
	_bt_clock.process_callback = Timer.TIMER_PROCESS_PHYSICS
	_bt_clock.one_shot = true
	# A game may pause itself when it is over, and the trial must still end.
	_bt_clock.process_mode = PROCESS_MODE_ALWAYS if _bt_host else PROCESS_MODE_INHERIT
	_bt_clock.timeout.connect(finish)
	_bt_clock.start(max_seconds)
	_begin(_bt_seed, case)


## Each player in the scene calls this when it is ready.
func _enrol(player: BtPlayer) -> void:
	if _bt_host:
		player.failed.connect(_bt_host.fail)
	var role := String(player.role)
	if not role:
		return
	if not main_role:
		main_role = role
	var index: int = player.agent_index if player.agent_index >= 0 else _bt_counts.get(role, 0)
	_bt_counts[role] = maxi(index + 1, _bt_counts.get(role, 0))
	for node: Node in [player, player.get_actor()]:
		if node:
			_bt_seats[node.get_instance_id()] = [role, index]
	if _bt_host:
		_bt_host.seat(player, role, index)
	elif role == main_role and OS.has_environment("BTLAB_TREE"):
		player.behavior_tree = load(OS.get_environment("BTLAB_TREE"))


## Returns an empty array if the measure cannot change.
func _bt_key_of(actor: Node, measure: String) -> Array:
	var problem := ""
	if _bt_is_over:
		return []
	if measure in trial_measures:
		return [String(main_role), 0, measure]
	if measure not in measures:
		problem = "`%s` is in neither `measures` nor `trial_measures` of %s" % [measure, name]
	elif not actor or actor.get_instance_id() not in _bt_seats:
		problem = "%s gets the measure `%s`, but has no BtPlayer with a role" % [actor, measure]
	else:
		return _bt_seats[actor.get_instance_id()] + [measure]
	push_error(problem)
	if _bt_host:
		_bt_host.fail(problem)
	return []
