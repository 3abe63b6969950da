@tool
extends ConfirmationDialog
## Writes the experiment: from a form the first time, and as text from then on.

signal saved

const Experiment := preload("experiment.gd")
const SIZE_WEIGHT := -0.01

var _form := GridContainer.new()
var _text := CodeEdit.new()
var _trials: SpinBox
var _weights: Dictionary[String, SpinBox] = {}
var _scene: Node


func _init() -> void:
	title = "btlab: experiment.toml"
	ok_button_text = "Save"
	_form.columns = 2
	add_child(_form)
	add_child(_text)
	confirmed.connect(_save)


## Returns why it cannot be opened, or nothing.
func open() -> String:
	_text.visible = Experiment.exists()
	_form.visible = not _text.visible
	if _text.visible:
		_text.text = FileAccess.get_file_as_string(Experiment.FILE)
		popup_centered(Vector2(760, 440) * EditorInterface.get_editor_scale())
		return ""
	_scene = EditorInterface.get_edited_scene_root()
	if not _scene is BtTrial or not _scene.scene_file_path:
		return "Open a saved scene whose root extends BtTrial."
	if not _scene.measures + _scene.trial_measures:
		return "Give the scene's root at least one measure, in the inspector."
	for child in _form.get_children():
		child.free()
	_weights.clear()
	_trials = _add_row("Trials to play", 1000, 1)
	_trials.min_value = 1
	for measure: String in _scene.measures + _scene.trial_measures:
		_weights[measure] = _add_row("Points for each unit of `%s`" % measure, 0, 0.001)
	_weights["size"] = _add_row("Points for each node of a tree", SIZE_WEIGHT, 0.001)
	reset_size()
	popup_centered()
	return ""


func _add_row(text: String, value: float, step: float) -> SpinBox:
	var label := Label.new()
	var box := SpinBox.new()
	label.text = text
	box.min_value = -1e6
	box.max_value = 1e6
	box.step = step
	box.value = value
	_form.add_child(label)
	_form.add_child(box)
	return box


func _save() -> void:
	var text := _text.text
	if _form.visible:
		var weights := {}
		_trials.apply()
		for measure in _weights:
			_weights[measure].apply()
			weights[measure] = snappedf(_weights[measure].value, 0.001)
		text = Experiment.text_for(_scene, int(_trials.value), weights)
	var error := Experiment.write(text)
	if error:
		push_error("cannot write %s: %s" % [Experiment.FILE, error_string(error)])
	saved.emit()
