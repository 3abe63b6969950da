@tool
extends Node
## Runs the btlab command that comes with the addon, without holding up the editor.

signal printed(line: String)
signal ended(code: int)

var _process_info := {}
## What each pipe has given since its last line break.
var _rests: Dictionary[String, PackedByteArray] = {}


static func program() -> String:
	var machine := Engine.get_architecture_name().replace("arm64", "aarch64")
	var system := OS.get_name().to_lower()
	var file := "btlab.exe" if system == "windows" else "btlab"
	return ProjectSettings.globalize_path(
		"res://addons/btlab/bin/%s-%s/%s" % [system, machine, file]
	)


func is_running() -> bool:
	return not _process_info.is_empty()


func start(arguments: PackedStringArray) -> void:
	if not FileAccess.file_exists(program()):
		printed.emit("The addon has no program for this machine: %s" % program())
		ended.emit(1)
		return
	if OS.get_name() != "Windows":
		# Some ways of unpacking a zip drop the permission to run.
		var permissions := FileAccess.get_unix_permissions(program())
		FileAccess.set_unix_permissions(program(), permissions | FileAccess.UNIX_EXECUTE_OWNER)
	_rests = {"stdio": PackedByteArray(), "stderr": PackedByteArray()}
	_process_info = OS.execute_with_pipe(program(), arguments, false)


## A command that was started with --piped then stops as for Ctrl-C.
func ask_to_stop() -> void:
	if is_running():
		_process_info.stdio.store_line("")


func _exit_tree() -> void:
	if is_running():
		OS.kill(_process_info.pid)
		_process_info = {}


func _process(_delta: float) -> void:
	if not is_running():
		return
	var has_ended := not OS.is_process_running(_process_info.pid)
	for pipe: String in ["stderr", "stdio"]:
		_read(pipe, has_ended)
	if has_ended:
		var code := OS.get_process_exit_code(_process_info.pid)
		_process_info = {}
		ended.emit(code)


func _read(pipe: String, is_last: bool) -> void:
	var file: FileAccess = _process_info[pipe]
	var bytes := _rests[pipe] + file.get_buffer(file.get_length())
	var end := bytes.size() if is_last else bytes.rfind("\n".unicode_at(0)) + 1
	_rests[pipe] = bytes.slice(end)
	if end:
		for line in bytes.slice(0, end).get_string_from_utf8().trim_suffix("\n").split("\n"):
			printed.emit(line)
