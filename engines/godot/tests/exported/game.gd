extends Node3D
## Runs from a pack, with a map from the command and the one that the editor's tests baked.


func _ready() -> void:
	var agent: NavbakeAgent3D = $World/Guard/Agent
	agent.door_reached.connect(($World as NavbakeWorld3D).open_door)
	await agent.target_reached
	var yard: NavbakeWorld3D = $Yard
	var crosses_yard := yard.is_reachable("walker", Vector3(92, 0, 8), Vector3(108, 0, 8), {})
	var is_packed := not FileAccess.file_exists("res://project.godot")
	if is_packed and crosses_yard and agent.distance_to_target() < 1.5:
		print("The exported game works")
	get_tree().quit()
