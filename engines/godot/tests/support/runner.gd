@tool
class_name Runner
extends Node
## Runs each `test_` method of the scripts in `cases`. Arguments after `--` choose tests by name.


func _ready() -> void:
	if not Engine.is_editor_hint():
		var scripts: Array[String] = []
		for file in DirAccess.get_files_at("res://cases"):
			if file.ends_with(".gd"):
				scripts.append("res://cases/" + file)
		await run(scripts, OS.get_cmdline_user_args())


func run(scripts: Array[String], filters: Array) -> void:
	var error_log := ErrorLog.new()
	OS.add_logger(error_log)
	var passed := 0
	var failed := 0
	for path in scripts:
		var script := load(path) as GDScript
		failed += 0 if script and script.can_instantiate() else 1
		for method: Dictionary in script.get_script_method_list():
			var test: String = method.name
			if test.begins_with("test_") and (filters.is_empty() or filters.any(test.contains)):
				var is_ok := await passes(script, test, error_log)
				print("ok     " if is_ok else "FAILED ", test)
				passed += int(is_ok)
				failed += int(not is_ok)
	OS.remove_logger(error_log)
	print("All %d tests passed" % passed if failed == 0 and passed > 0 else "%d failed" % failed)
	get_tree().quit(int(failed > 0))


func passes(script: GDScript, test: String, error_log: ErrorLog) -> bool:
	var case: Case = script.new()
	case.error_log = error_log
	add_child(case)
	await case.call(test)
	var checks := case.checks
	case.queue_free()
	await get_tree().physics_frame
	await get_tree().process_frame
	var is_ok := error_log.errors.is_empty() and checks > 0
	error_log.errors.clear()
	error_log.warnings.clear()
	return is_ok
