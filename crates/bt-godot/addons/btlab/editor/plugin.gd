@tool
extends EditorPlugin
## Adds btlab's dock and its tab of the debugger to the editor.

const Debugger := preload("debugger.gd")
const Dock := preload("dock.gd")

var _dock: Dock
var _debugger: Debugger


func _enter_tree() -> void:
	_dock = Dock.new()
	_debugger = Debugger.new()
	# At the bottom it is wide enough for the tables that btlab prints.
	add_control_to_bottom_panel(_dock, "btlab")
	add_debugger_plugin(_debugger)


func _exit_tree() -> void:
	remove_debugger_plugin(_debugger)
	remove_control_from_bottom_panel(_dock)
	_dock.free()
