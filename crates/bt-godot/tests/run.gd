extends SceneTree
## Runs each method of the test scripts that starts with `test_`, and ends with 1 if any fails.

const Case := preload("case.gd")
const SCRIPTS := ["player_test.gd", "library_test.gd", "fault_test.gd", "file_test.gd"]


func _initialize() -> void:
	await process_frame
	var failed := 0
	for path in SCRIPTS:
		var script: GDScript = load(path)
		if not script or not script.can_instantiate():
			failed += 1
			continue
		for method in script.get_script_method_list():
			if method.name.begins_with("test_"):
				failed += await _run(script.new(), method.name)
	print("%d tests have failed" % failed)
	quit(1 if failed else 0)


func _run(case: Case, method: String) -> int:
	OS.add_logger(case.heard)
	root.add_child(case)
	await case.call(method)
	OS.remove_logger(case.heard)
	var problems := case.problems + case.heard.errors + ([] if case.checks else ["no check ran"])
	print("%s %s %s" % ["FAILED" if problems else "ok", method, "\n".join(problems)])
	case.free()
	return 1 if problems else 0
