extends CharacterBody3D
## A script for a `NavigationAgent3D` that faces the next position, and goes there with no `set_velocity`.

@onready var agent: NavbakeAgent3D = $Agent


func _physics_process(_delta: float) -> void:
	if agent.is_navigation_finished():
		return
	var next := agent.get_next_path_position()
	look_at(next)
	velocity = global_position.direction_to(next) * 3.0
	move_and_slide()
