@tool
extends HBoxContainer
## The dock: it sets up the experiment, runs btlab's commands, and plays their trees.

const Command := preload("command.gd")
const Experiment := preload("experiment.gd")
const SetupDialog := preload("setup_dialog.gd")

## The exit code of a run that was stopped.
const STOPPED := 130

var _buttons: Dictionary[String, Button] = {}
var _controls := VBoxContainer.new()
var _command := Command.new()
var _studio := Command.new()
var _studio_address := ""
var _is_evolving := false
var _setup := SetupDialog.new()
var _progress := ProgressBar.new()
var _status := Label.new()
var _runs := OptionButton.new()
var _log := RichTextLabel.new()
var _progress_line := RegEx.create_from_string(r"^\s*(?:(\d+)%|[a-z ]*trial (\d+)/(\d+))")


func _init() -> void:
	name = "btlab"
	_controls.custom_minimum_size.x = 290 * EditorInterface.get_editor_scale()
	_add_row(
		[
			_button("Experiment…", "Write or edit experiment.toml", _open_setup),
			_button("Doctor", "Play a few trials, and say what is wrong", _doctor),
		]
	)
	_add_row(
		[
			_button("Evolve", "Search for a better tree, in a new run folder", _evolve),
			_button("Stop", "Stop the search, and keep its best tree", _command.ask_to_stop),
			_button("Studio", "Edit, watch and evolve trees in a browser", _open_studio),
		]
	)
	_status.autowrap_mode = TextServer.AUTOWRAP_WORD
	for part: Control in [_progress, _status, _runs]:
		_controls.add_child(part)
	_add_row(
		[
			_button("Play", "Play the scene with this tree", _play),
			_button("Report", "Open this run's report in a browser", _open_report),
			_button("Keep…", "Copy this tree into the project", _keep),
		]
	)
	_add_row([_button("Convert…", "Convert a LimboAI or a Beehave tree", _convert)])
	_log.size_flags_horizontal = SIZE_EXPAND_FILL
	_log.scroll_following = true
	_log.selection_enabled = true
	for part: Node in [_controls, _log, _command, _studio, _setup]:
		add_child(part)
	_command.printed.connect(_on_printed)
	_command.ended.connect(_on_ended)
	_studio.printed.connect(_on_studio_printed)
	_runs.item_selected.connect(_update_buttons.unbind(1))
	_runs.pressed.connect(_list_runs)
	_setup.saved.connect(_update_buttons)
	visibility_changed.connect(_list_runs)


func _ready() -> void:
	_log.add_theme_font_override("normal_font", get_theme_font("output_source", "EditorFonts"))
	_log.add_theme_font_size_override(
		"normal_font_size", get_theme_font_size("output_source_size", "EditorFonts")
	)
	_list_runs()


func _button(text: String, tip: String, action: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.tooltip_text = tip
	button.size_flags_horizontal = SIZE_EXPAND_FILL
	button.pressed.connect(action)
	_buttons[text.trim_suffix("…")] = button
	return button


func _add_row(buttons: Array[Button]) -> void:
	var row := HBoxContainer.new()
	for button in buttons:
		row.add_child(button)
	_controls.add_child(row)


func _list_runs() -> void:
	var chosen := _runs.get_selected_id()
	_runs.clear()
	_runs.add_item("The scene's own tree", 0)
	for number in Experiment.runs():
		if FileAccess.file_exists(Experiment.run_folder(number).path_join("best.kdl")):
			_runs.add_item("The winner of run %d" % number, number)
	_runs.select(maxi(0, _runs.get_item_index(chosen)))
	_update_buttons()


## A file of the chosen run, or nothing if there is no such file.
func _chosen(file: String) -> String:
	var path := Experiment.run_folder(_runs.get_selected_id()).path_join(file)
	return path if _runs.selected > 0 and FileAccess.file_exists(path) else ""


func _update_buttons() -> void:
	for key: String in ["Doctor", "Evolve"]:
		_buttons[key].disabled = _command.is_running() or not Experiment.exists()
	for key: String in ["Studio", "Play"]:
		_buttons[key].disabled = not Experiment.exists()
	_buttons.Convert.disabled = _command.is_running()
	_buttons.Stop.disabled = not _is_evolving
	_buttons.Report.disabled = not _chosen("report.html")
	_buttons.Keep.disabled = not _chosen("best.kdl")


func _say(text: String) -> void:
	if text:
		_log.clear()
		_log.add_text(text + "\n")


func _open_setup() -> void:
	_say(_setup.open())


## The game reads its scenes from disk, so they are saved first.
func _run(arguments: PackedStringArray) -> void:
	EditorInterface.save_all_scenes()
	_log.clear()
	_progress.value = 0
	_status.text = "Running `%s`" % arguments[0]
	_command.start(arguments)
	_update_buttons()


func _doctor() -> void:
	_run(["doctor", Experiment.prepare()])


func _evolve() -> void:
	var runs := Experiment.runs()
	var folder := Experiment.run_folder(runs[0] + 1 if runs else 1)
	_is_evolving = true
	_run(["evolve", Experiment.prepare(), "--piped", "--out", folder])


func _on_printed(line: String) -> void:
	var found := _progress_line.search(line)
	if not found:
		var project := ProjectSettings.globalize_path("res://")
		_log.add_text(
			line.replace(project, "").trim_suffix(" in " + project.trim_suffix("/")) + "\n"
		)
		return
	_status.text = " ".join(line.split(" ", false))
	var percent := found.get_string(1)
	var share := float(found.get_string(2)) / maxf(1, float(found.get_string(3)))
	_progress.value = float(percent) if percent else 100 * share


func _on_ended(code: int) -> void:
	_status.text = {0: "Done", STOPPED: "Stopped"}.get(code, "It has failed, as the log says")
	var has_evolved := _is_evolving and code in [0, STOPPED]
	_is_evolving = false
	_list_runs()
	if has_evolved and _runs.item_count > 1:
		_runs.select(1)
		_update_buttons()
	EditorInterface.get_resource_filesystem().scan()


func _open_studio() -> void:
	if _studio.is_running():
		OS.shell_open(_studio_address)
		return
	EditorInterface.save_all_scenes()
	_studio.start(["studio", Experiment.prepare(), "--port", "0"])


func _on_studio_printed(line: String) -> void:
	_on_printed(line)
	for word in line.split(" "):
		if word.begins_with("http://127.0.0.1"):
			_studio_address = word


func _open_report() -> void:
	OS.shell_open(_chosen("report.html"))


func _play() -> void:
	if _chosen("best.kdl"):
		OS.set_environment("BTLAB_TREE", _chosen("best.kdl"))
	EditorInterface.play_custom_scene(Experiment.scene())
	OS.unset_environment("BTLAB_TREE")


func _keep() -> void:
	var from := _chosen("best.kdl")
	var copy := func(to: String) -> void:
		var error := DirAccess.copy_absolute(from, to)
		_say("Cannot write %s: %s" % [to, error_string(error)] if error else "Wrote " + to)
		EditorInterface.get_resource_filesystem().scan()
	_ask_for_file(EditorFileDialog.FILE_MODE_SAVE_FILE, "*.kdl ; Behavior trees", copy)


func _convert() -> void:
	var convert := func(from: String) -> void:
		var path := ProjectSettings.globalize_path(from)
		_run(["convert", path, path.get_basename() + ".kdl"])
	var filter := "*.tres, *.tscn ; LimboAI trees and Beehave scenes"
	_ask_for_file(EditorFileDialog.FILE_MODE_OPEN_FILE, filter, convert)


func _ask_for_file(mode: int, filter: String, then: Callable) -> void:
	var dialog := EditorFileDialog.new()
	dialog.set(&"file_mode", mode)
	dialog.filters = [filter]
	dialog.file_selected.connect(then)
	dialog.file_selected.connect(dialog.queue_free.unbind(1))
	dialog.canceled.connect(dialog.queue_free)
	add_child(dialog)
	dialog.popup_file_dialog()
