@tool
extends SceneTree
## Presses the dock's buttons in an editor, from no experiment to a run that is stopped.

const Experiment := preload("res://addons/btlab/editor/experiment.gd")


func _initialize():
	var own := FileAccess.get_file_as_string(Experiment.FILE)
	var problem = await _use_dock()
	Experiment.write(own)
	if problem:
		push_error(problem)
	else:
		print("The dock works")
	quit()


func _use_dock():
	DirAccess.remove_absolute(Experiment.FILE)
	await create_timer(1).timeout
	while EditorInterface.get_resource_filesystem().is_scanning():
		await process_frame
	var dock = root.find_children("btlab", "HBoxContainer", true, false)[0]
	EditorInterface.open_scene_from_path("res://trials/yard.tscn")
	dock._buttons.Experiment.pressed.emit()
	dock._setup._trials.get_line_edit().text = "3000"
	dock._setup._weights.pushed.get_line_edit().text = "1"
	dock._setup.get_ok_button().pressed.emit()
	dock._buttons.Doctor.pressed.emit()
	await dock._command.ended
	if "A seed repeats" not in dock._log.get_parsed_text():
		return "the doctor has said: " + dock._log.get_parsed_text()
	dock._buttons.Evolve.pressed.emit()
	while dock._progress.value < 2 and dock._command.is_running():
		await process_frame
	dock._buttons.Stop.pressed.emit()
	await dock._command.ended
	if dock._status.text != "Stopped" or dock._buttons.Keep.disabled:
		return "the run has said: " + dock._log.get_parsed_text()
