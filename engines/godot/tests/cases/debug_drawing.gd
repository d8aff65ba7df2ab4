extends Case


func drawn(world: NavbakeWorld3D, layers: int, part := "Map") -> Mesh:
	world.debug_draw = layers
	await ticks(20)
	return (world.get_node("NavbakeDebug" + part) as MeshInstance3D).mesh


func covers(mesh: Mesh, x: float, z: float) -> bool:
	var triangles := mesh.generate_triangle_mesh()
	return not triangles.intersect_segment(Vector3(x, 0.3, z), Vector3(x, -0.01, z)).is_empty()


func test_the_ground_is_drawn_on_the_floor_and_follows_changes() -> void:
	var world := await yard([Build.WALL])
	await ticks(3)
	check(not world.has_node("NavbakeDebugMap"), "a game draws nothing unasked")
	world.debug_enabled = true
	var ground := await drawn(world, world.DEBUG_GROUND)
	check(covers(ground, 5.03, 0.01) and not covers(ground, 0.03, 0.01), "it leaves out the wall")
	world.add_child(Build.obstacle(AABB(Vector3(4, 0, -1), Vector3.ONE * 2)))
	check(not covers(await drawn(world, world.DEBUG_GROUND), 5.03, 0.01), "it leaves out a new obstacle")
	check(
		(await drawn(world, world.DEBUG_SHAPES)).get_aabb().has_point(Vector3(5, 1, 0)),
		"the obstacle is drawn"
	)
	world.debug_range = 4.0
	check((await drawn(world, world.DEBUG_FREE_SPACE)).get_aabb().size.x < 4.3, "it keeps to its range")
	world.debug_enabled = false
	await ticks(3)
	check(not world.has_node("NavbakeDebugMap"), "the drawing is gone")


func test_the_ground_lies_over_the_lawn_in_fine_voxels() -> void:
	var world := await house()
	world.voxel_size = 0.0
	await bake(world)
	world.debug_enabled = true
	var ground := (await drawn(world, world.DEBUG_GROUND)).generate_triangle_mesh()
	var hit := ground.intersect_segment(Vector3(1.01, 0, 12.03), Vector3(1.01, -0.14, 12.03))
	check(not hit.is_empty(), "the lawn does not hide it")


func test_free_space_rooms_and_paths_are_drawn() -> void:
	var world := await house()
	world.debug_enabled = true
	check(
		(await drawn(world, world.DEBUG_FREE_SPACE)).get_aabb().has_point(Vector3(5, 5, 12)),
		"the air is drawn"
	)
	var rooms := (await drawn(world, world.DEBUG_ROOMS)).get_aabb()
	check(rooms.has_point(Vector3(2, 4, 4)) and not rooms.has_point(Vector3(5, 1, 12)), "rooms are")
	var agent := Build.agent(world, Vector3(5, 0, 12))
	agent.target_position = Vector3(5, 0, -1)
	check((await drawn(world, world.DEBUG_PATHS, "Paths")).get_aabb().size.z > 10.0, "the path is drawn")
