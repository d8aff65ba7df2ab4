class_name Player
extends Character
## Stands in for a person at the keys. The bots avoid it, and it minds none of them.

const SPEED := 4.5
## It heads for the next corner from this near, in metres.
const NEAR := 0.08

## What the drones chase.
var head := Node3D.new()


func _ready() -> void:
	build(Color.ROYAL_BLUE)
	agent.motion = NavbakeAgent3D.MOTION_UNSTEERED
	head.position.y = 1.5
	add_child(head)


func run_to(goal: Vector3) -> void:
	var world := agent.get_navigation_world()
	var path := world.query_path("soldier", global_position, goal, {corners = true})
	if path.status != "found":
		push_error("The player finds no way to %s: %s" % [goal, path.status])
	for corner: Vector3 in path.points:
		while true:
			var way := (corner - global_position) * Vector3(1, 0, 1)
			if way.length() < NEAR:
				break
			await get_tree().physics_frame
			move_at(way.normalized() * SPEED)
