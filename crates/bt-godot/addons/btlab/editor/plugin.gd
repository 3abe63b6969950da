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
	add_control_to_dock(DOCK_SLOT_RIGHT_UL, _dock)
	add_debugger_plugin(_debugger)


func _exit_tree() -> void:
	remove_debugger_plugin(_debugger)
	remove_control_from_docks(_dock)
	_dock.free()
