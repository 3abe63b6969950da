extends Logger
## Hears of script errors. A method that has one returns as if it had ended.

## The first script error since this was last cleared.
var first := ""


func _log_error(
	function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_backtraces: Array[ScriptBacktrace]
) -> void:
	if error_type != ERROR_TYPE_SCRIPT or OS.get_thread_caller_id() != OS.get_main_thread_id():
		return
	var text := "%s (%s:%d, in `%s`)" % [rationale if rationale else code, file, line, function]
	BtPlayer._note_script_error(text)
	if not first:
		first = text
