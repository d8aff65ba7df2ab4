@tool
class_name Case
extends Node3D
## What a test stands in. It is freed, with all that the test has added, when the test ends.

var error_log: ErrorLog
var checks := 0


func check(holds: bool, claim: String) -> void:
	checks += 1
	if not holds:
		push_error("Not so: " + claim)


func check_equal(actual: Variant, expected: Variant) -> void:
	check(actual == expected, "%s is %s" % [actual, expected])


## The log must have just one such error, which then does not fail the test.
func check_error(text: String) -> void:
	var matches := error_log.errors.filter(func(error: String) -> bool: return text in error)
	for error: String in matches:
		error_log.errors.erase(error)
	check(matches.size() == 1, "one error says '%s', and %d do" % [text, matches.size()])


func check_warnings(text: String, count: int) -> void:
	var matches := error_log.warnings.filter(func(warning: String) -> bool: return text in warning)
	check(matches.size() == count, "%d warnings say '%s', and %d do" % [count, text, matches.size()])


func ticks(count: int) -> void:
	for tick in count:
		await get_tree().physics_frame


func eventually(condition: Callable, claim: String, seconds := 30.0) -> void:
	for tick: int in seconds * Engine.physics_ticks_per_second:
		await get_tree().physics_frame
		if condition.call():
			break
	check(condition.call(), claim)


## The arguments of each time that a signal is emitted from now on.
func record(source: Signal) -> Array[Array]:
	var emitted: Array[Array] = []
	source.connect(func(...arguments: Array) -> void: emitted.append(arguments))
	return emitted


func new_world() -> NavbakeWorld3D:
	var world := NavbakeWorld3D.new()
	world.voxel_size = 0.1
	add_child(world)
	return world


func bake(world: NavbakeWorld3D) -> void:
	world.bake()
	var success: bool = await world.bake_finished
	check(success, "the bake succeeds")


## A floor of 20 × 20 m at height 0, with the `walls` on it.
func yard(walls: Array[AABB] = []) -> NavbakeWorld3D:
	var world := new_world()
	world.add_child(Build.block(Build.FLOOR))
	for wall in walls:
		world.add_child(Build.block(wall))
	world.bake_bounds = AABB(Vector3(-10, -1, -10), Vector3(20, 5, 20))
	await bake(world)
	return world


## The house, with colliders for the engine's physics.
func house() -> NavbakeWorld3D:
	var world := new_world()
	var level := Build.house()
	level.name = "House"
	world.add_child(level)
	for part: MeshInstance3D in level.find_children("*", "MeshInstance3D"):
		var is_room: bool = part.get_meta("extras", {}).get("nav") == "sector"
		if not (is_room or "-sector" in part.name or "-ignore" in part.name):
			part.create_trimesh_collision()
	await bake(world)
	return world


## Whether the engine's physics finds nothing between two points.
func is_clear(from: Vector3, to: Vector3) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(from, to, 1)
	return get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


## Waits for an agent to arrive, and gives its trail. A ray at `height` checks every step of it.
func journey(agent: NavbakeAgent3D, height := 0.5) -> PackedVector3Array:
	var body := agent.get_parent() as Node3D
	var trail := PackedVector3Array([body.global_position])
	var lift := Vector3.UP * height
	var step := func() -> bool:
		var now := body.global_position
		if now != trail[-1]:
			check(is_clear(trail[-1] + lift, now + lift), "the step to %s meets no wall" % now)
			trail.append(now)
		return agent.is_target_reached()
	await eventually(step, "it arrives at %s" % agent.target_position, 60.0)
	var left := (agent.target_position - body.global_position) * Vector3(1, 0, 1)
	check(left.length() < 0.8, "it ends at its target, and not at %s" % body.global_position)
	return trail
