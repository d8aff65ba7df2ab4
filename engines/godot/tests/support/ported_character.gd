extends CharacterBody3D
## The usual script for a `NavigationAgent3D`. Only the agent's type differs.

var movement_speed := 3.0

@onready var agent: NavbakeAgent3D = $Agent


func _ready() -> void:
	agent.path_desired_distance = 0.5
	agent.target_desired_distance = 0.5
	agent.velocity_computed.connect(_on_velocity_computed)


func _physics_process(_delta: float) -> void:
	if agent.is_navigation_finished():
		return
	var wanted := global_position.direction_to(agent.get_next_path_position()) * movement_speed
	if agent.avoidance_enabled:
		agent.set_velocity(wanted)
	else:
		_on_velocity_computed(wanted)


func _on_velocity_computed(safe_velocity: Vector3) -> void:
	velocity = safe_velocity
	move_and_slide()
