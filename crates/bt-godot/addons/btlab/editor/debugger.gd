@tool
extends EditorDebuggerPlugin
## Gives each debugging session a tab that shows the trees of the running game.

const AgentView := preload("agent_view.gd")

var _views: Dictionary[int, AgentView] = {}


func _setup_session(id: int) -> void:
	var session := get_session(id)
	var view := AgentView.new()
	view.picked.connect(func(player: int) -> void: session.send_message("btlab:watch", [player]))
	session.started.connect(view.show_report.bind({}, {}))
	session.add_session_tab(view)
	_views[id] = view


func _has_capture(prefix: String) -> bool:
	return prefix == "btlab"


func _capture(_message: String, data: Array, id: int) -> bool:
	_views[id].show_report(data[0], data[1])
	return true
