@tool
extends RefCounted
## The project's experiment and its run folders.

const FILE := "res://experiment.toml"
const RUNS := "res://runs"
const TEMPLATE := """# An experiment for btlab. The scene declares its nodes and measures itself.
version = 1

[world]
command = %s

[evolution]
%strials = %d

# Points for each unit of a measure, and for each node of a tree.
[fitness]
%s
"""


static func exists() -> bool:
	return FileAccess.file_exists(FILE)


## Returns the text of an experiment for a trial's scene, which starts from its first agent's tree.
static func text_for(scene: Node, trials: int, weights: Dictionary) -> String:
	var rate := str(ProjectSettings.get_setting("physics/common/physics_ticks_per_second"))
	var command := ["godot", "--headless", "--fixed-fps", rate, scene.scene_file_path]
	var start := ""
	for player: BtPlayer in scene.find_children("*", "BtPlayer", true, false):
		var is_main: bool = player.role and scene.main_role in [&"", player.role]
		var path := player.behavior_tree.resource_path if player.behavior_tree else ""
		if is_main and not start and path.ends_with(".kdl"):
			start = "start = %s\n" % JSON.stringify(path.trim_prefix("res://"))
	var terms := PackedStringArray()
	for measure: String in weights:
		var key := measure if measure.is_valid_ascii_identifier() else JSON.stringify(measure)
		terms.append("%s = %s" % [key, weights[measure]])
	var words := ", ".join(command.map(JSON.stringify))
	return TEMPLATE % ["[%s]" % words, start, trials, "\n".join(terms)]


static func write(text: String) -> Error:
	var file := FileAccess.open(FILE, FileAccess.WRITE)
	return FileAccess.get_open_error() if not file else OK if file.store_string(text) else FAILED


## The experiment's `world.command`, if it stands on one line.
static func command() -> Array:
	var line := RegEx.create_from_string(r"(?m)^command\s*=\s*(\[.*\])")
	var found := line.search(FileAccess.get_file_as_string(FILE)) if exists() else null
	var json := JSON.new()
	return json.data if found and json.parse(found.get_string(1)) == OK else []


## The scene that the experiment plays.
static func scene() -> String:
	for word: String in command():
		if word.ends_with(".tscn") or word.ends_with(".scn"):
			return word if word.is_absolute_path() else "res://" + word
	return ProjectSettings.get_setting("application/run/main_scene")


## Returns the project's folder for a command, and lets the program `godot` stand for this editor.
static func prepare() -> String:
	var words := command()
	if words and words[0] == "godot":
		OS.set_environment("BTLAB_PROGRAM", OS.get_executable_path())
	else:
		OS.unset_environment("BTLAB_PROGRAM")
	# Godot must neither import nor export what runs write.
	DirAccess.make_dir_absolute(RUNS)
	FileAccess.open(RUNS.path_join(".gdignore"), FileAccess.WRITE)
	return ProjectSettings.globalize_path("res://")


## The numbers of the run folders, with the latest first.
static func runs() -> Array[int]:
	var numbers: Array[int] = []
	if not DirAccess.dir_exists_absolute(RUNS):
		return numbers
	for folder in DirAccess.get_directories_at(RUNS):
		if folder.is_valid_int():
			numbers.append(int(folder))
	numbers.sort()
	numbers.reverse()
	return numbers


## The absolute path of a run folder.
static func run_folder(number: int) -> String:
	return ProjectSettings.globalize_path(RUNS.path_join(str(number)))
