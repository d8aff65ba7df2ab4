extends Case
## What a game written against a release relies on.
##
## NEVER CHANGE OR REMOVE A LINE HERE OR IN `released`. Only add to them. If a test fails, a released
## game has stopped too: mend the add-on.

const SCENE := "res://released/scene.tscn"


func pinned_lines() -> PackedStringArray:
	return FileAccess.get_file_as_string("res://released/api.txt").split("\n", false)


func test_all_that_was_released_is_still_there() -> void:
	var present := Api.lines()
	for line in pinned_lines():
		check(line in present, "the add-on has: " + line)


func test_all_that_a_script_can_use_is_pinned() -> void:
	var pinned := pinned_lines()
	for line in Api.lines():
		check(line in pinned, "released/api.txt has: " + line)


func test_a_released_scene_keeps_every_value() -> void:
	var scene := load(SCENE) as PackedScene
	var root := scene.instantiate()
	var state := scene.get_state()
	for index in state.get_node_count():
		var node := root.get_node(state.get_node_path(index))
		check_equal(node.get_class(), state.get_node_type(index))
		for number in state.get_node_property_count(index):
			var property := state.get_node_property_name(index, number)
			var stored: Variant = state.get_node_property_value(index, number)
			var value: Variant = node.get(property)
			var expected: Variant = node.get_node(stored) if stored is NodePath else stored
			check(value == expected, "%s of %s is %s, and not %s" % [property, node.name, expected, value])
	var types: Array[NavbakeAgentType] = root.get_node("World").agent_types
	check_equal([types[0].name, types[0].radius, types[0].height, types[0].step], ["guard", 0.25, 1.5, 0.375])
	check_equal([types[0].slope, types[0].drop, types[0].climb, types[0].jump], [40.0, 2.5, 1.25, 1.5])
	check_equal([types[1].name, types[1].flies], ["drone", true])
	root.free()


func test_a_released_scene_plays() -> void:
	var root := (load(SCENE) as PackedScene).instantiate()
	add_child(root)
	var agent: NavbakeAgent3D = root.get_node("Guard/Agent")
	var links := record(agent.link_reached)
	await eventually(agent.is_target_reached, "the guard gets onto the terrace")
	check_equal(links.size(), 1)
	var details: Dictionary = links[0][0]
	check_equal([details.kind, details.name], ["rope", "Rope"])
	check(details.link_exit_position.y - details.link_entry_position.y > 1.9, "it leads up")


func test_answers_keep_their_keys() -> void:
	var world := new_world()
	world.map = load("res://released/yard.navmap")
	var inside := world.get_marker_position("Inside")
	var options := {
		may_open = ["Gate"],
		may_use = ["ladder"],
		costs = {Mud = 2},
		avoid = ["Pond"],
		closest = false,
		corners = true,
		shortest = false,
		max_nodes = 10000,
		back_off = 0.0,
		turn_radius = 0.0,
		preferred_height = 0.0,
		wall_distance = 0.0,
	}
	var lookout := world.get_marker_position("Lookout")
	var path := world.query_path("guard", inside, lookout, options)
	check_equal([path.status, path.doors.values(), path.links.values()], ["found", ["Gate"], ["ladder"]])
	check(path.points is PackedVector3Array and path.length is float and path.cost is float, "a path")
	var status := func(from: Vector3, to: Vector3, given: Dictionary) -> String:
		return world.query_path("guard", from, to, given).status
	var rock := Build.obstacle(AABB(Vector3(4, -1, 3), Vector3(6, 10, 6)))
	var in_rock := Vector3(7, 0.5, 6)
	check_equal(status.call(inside, lookout, {}), "unreachable")
	check_equal(status.call(inside, lookout, options.merged({max_nodes = 1}, true)), "out_of_budget")
	world.add_child(rock)
	world.force_update()
	check_equal(status.call(in_rock, inside, {}), "start_blocked")
	check_equal(status.call(inside, in_rock, {}), "goal_blocked")
	check_equal(status.call(inside, Vector3.ONE * 500, {}), "out_of_bounds")
	var wall := world.get_nearest_wall("drone", inside, 5.0)
	check(wall.distance is float and wall.normal is Vector3, "a wall")
	var hit := world.intersect_ray(inside, inside + Vector3.UP * 5)
	check(hit.position is Vector3 and hit.normal is Vector3, "a hit")
