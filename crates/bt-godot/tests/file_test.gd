extends "case.gd"
## Tree files as resources.


func test_a_file_is_reloaded_while_the_game_runs_unless_it_has_a_mistake():
	var npc = spawn(load(_write("reloaded.kdl", "walk".to_utf8_buffer())))
	npc.tick()
	for case in [
		["shout new", "exit ABORTED, new", []],
		["shout {\n\n=", "new", ["res://reloaded.kdl:3:1"]],
		["\nshuot old", "new", ["res://reloaded.kdl:2:1", "did you mean `shout`"]],
		["shout mended", "mended", []],
	]:
		_write("reloaded.kdl", case[0].to_utf8_buffer())
		var due := Time.get_ticks_msec() + 600
		while Time.get_ticks_msec() < due:
			OS.delay_msec(20)
			await get_tree().process_frame
		equal(npc.tick(), case[1])
		equal(heard.errors.size(), mini(1, case[2].size()))
		reported(case[2])


func test_a_file_is_read_as_people_save_it_and_on_any_thread():
	var text := "\ufeffshout Grüße\r\n"
	for bytes in [text.to_utf8_buffer(), text.to_utf16_buffer()]:
		var path = _write("saved-%d.KDL" % bytes.size(), bytes)
		ResourceLoader.load_threaded_request(path)
		equal(spawn(ResourceLoader.load_threaded_get(path)).tick(), "Grüße")


func _write(file, bytes):
	FileAccess.open("res://" + file, FileAccess.WRITE).store_buffer(bytes)
	return "res://" + file
