@tool
extends EditorPlugin


func _ready() -> void:
	if "editor-tests" in OS.get_cmdline_user_args():
		await EditorInterface.get_resource_filesystem().filesystem_changed
		await get_tree().create_timer(1.0).timeout
		var runner := Runner.new()
		add_child(runner)
		await runner.run(["res://addons/editor_tests/cases.gd"], [])
