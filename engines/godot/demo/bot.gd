class_name Bot
extends Character
## A soldier or a drone.


func _ready() -> void:
	build(Color.ORANGE if flies else Color.FIREBRICK)
	agent.agent_type = "drone" if flies else "soldier"
	agent.max_speed = 2.0
	agent.target_desired_distance = 0.9
	agent.may_open = ["Front"]
	agent.door_reached.connect(agent.get_navigation_world().open_door.bind(0.3))
	agent.velocity_computed.connect(move_at)
