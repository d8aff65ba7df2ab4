extends Case


func test_paths_between_all_markers_meet_none_of_the_houses_triangles() -> void:
	var world := await house()
	for door in world.map.get_door_names():
		world.open_door(door)
	await ticks(3)
	var markers := Array(world.map.get_marker_names())
	markers.erase("VaultSpot")
	check_equal(markers.size(), 8)
	for type: String in ["walker", "flyer"]:
		var lift := Vector3.UP * (0.5 if type == "walker" else 0.0)
		for from: String in markers:
			for to: String in markers:
				var path := world.find_path(
					type, world.get_marker_position(from), world.get_marker_position(to)
				)
				check(not path.is_empty(), "a %s gets from %s to %s" % [type, from, to])
				for index: int in range(1, path.size()):
					check(is_clear(path[index - 1] + lift, path[index] + lift), "the path is clear")


func test_a_query_takes_options_and_refuses_wrong_ones() -> void:
	var world := await house()
	var from := world.get_marker_position("Spawn")
	var to := world.get_marker_position("KitchenSpot")
	check_equal(world.query_path("walker", from, to, {}).status, "unreachable")
	check(not world.query_path("walker", from, to, {closest = true}).points.is_empty(), "it nears")
	var path := world.query_path("walker", from, to, {may_open = ["Front", "KitchenDoor"]})
	check_equal([path.status, path.doors.values()], ["found", ["Front", "KitchenDoor"]])
	check_equal(world.get_room(to), "Kitchen")
	check_equal(world.query_path("walker", Vector3.INF, to, {}).status, "out_of_bounds")
	world.query_path("walker", from, to, {may_opne = []})
	check_error('no option "may_opne"')
	world.query_path("walker", from, to, {closest = "yes"})
	check_error("closest must be true or false")
	world.get_marker_position("Nowhere")
	check_error('no marker "Nowhere"')


func test_points_rays_and_cover_in_a_world_that_is_moved_and_turned() -> void:
	var world := await yard([Build.SHORT_WALL])
	world.position = Vector3(30, 2, 0)
	world.rotation.y = PI / 2.0
	await ticks(2)
	var west := world.to_global(Build.WEST)
	var east := world.to_global(Build.EAST)
	var hit := world.intersect_ray(west + Vector3.UP, east + Vector3.UP)
	check(hit.position.distance_to(Vector3(30, 3, 0.1)) < 0.15, "the ray meets the wall")
	check(hit.normal.is_equal_approx(Vector3.BACK), "its normal is global")
	check(world.get_floor("walker", west + Vector3.UP).distance_to(west) < 0.04, "the floor is there")
	var slid: Vector3 = world.slide("walker", west, east)
	check(slid.z > 0.3 and slid.z < 0.7, "a slide stops at the wall")
	check(world.get_nearest_wall("walker", slid, 1.0).normal.z > 0.9, "the wall is beside it")
	check(world.get_closest_point("walker", Vector3(30, 2, 0.2)).z > 0.3, "a point leaves the wall")
	check_equal(world.get_closest_point("walker", Vector3.ZERO), null)
	check(world.get_random_point("walker", west, 2.0).distance_to(west) <= 2.0, "a point is near")
	var eye := world.to_global(Vector3(5, 1.5, 8))
	var cover := world.find_cover("walker", world.to_global(Vector3(-3, 0, 9)), eye, 10.0)
	check(not cover.is_empty(), "there is cover")
	for point in cover:
		check(not is_clear(eye, point + Vector3.UP * 1.5), "the threat does not see %s" % point)


func test_another_thread_gets_an_error() -> void:
	var world := await yard()
	var thread := Thread.new()
	thread.start(world.is_free.bind("walker", Build.WEST))
	check_equal(thread.wait_to_finish(), false)
	check_error("only on the main thread")
	var agent := Build.agent(world, Build.WEST)
	agent.get_parent().process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD
	await ticks(5)
	check_error("Set its process thread group")
