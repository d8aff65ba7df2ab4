extends Case

const POND := AABB(Vector3(-2, -1, -4), Vector3(4, 2, 8))


func can_cross(world: NavbakeWorld3D) -> bool:
	return world.is_reachable("walker", Build.WEST, Build.EAST, {})


func wades(trail: PackedVector3Array) -> bool:
	return Array(trail).any(POND.grow(-0.1).has_point)


func test_an_obstacle_follows_its_place_turn_scale_and_shape() -> void:
	var world := await yard()
	var obstacle := Build.obstacle(AABB(Vector3(-2, 0, -0.2), Vector3(4, 2, 0.4)))
	world.add_child(obstacle)
	var edits: Array[Array] = [
		[func() -> void: obstacle.position.z = 5.0, Vector3(1.5, 0, 5), Vector3(1.5, 0, 0)],
		[func() -> void: obstacle.rotate_y(PI / 2.0), Vector3(0, 0, 6.5), Vector3(1.5, 0, 5)],
		[func() -> void: obstacle.scale.x = 2.0, Vector3(0, 0, 8.5), Vector3(1.5, 0, 5)],
		[func() -> void: obstacle.shape.size.z = 4.0, Vector3(1.5, 0, 5), Vector3(3, 0, 5)],
	]
	for edit in edits:
		await ticks(3)
		check(world.is_free("walker", edit[1]), "%s is free before" % edit[1])
		edit[0].call()
		await ticks(5)
		check(not world.is_free("walker", edit[1]), "%s is blocked" % edit[1])
		check(world.is_free("walker", edit[2]), "%s is free" % edit[2])
	obstacle.enabled = false
	world.force_update()
	check(world.is_free("walker", Vector3(0, 0, 5)), "it is off")


func test_an_obstacle_takes_the_shape_of_a_falling_body() -> void:
	var world := await yard()
	var body := Build.collider(RigidBody3D.new(), Build.box_shape(Vector3.ONE * 2), Vector3(0, 3, 0))
	body.add_child(NavbakeObstacle3D.new())
	world.add_child(body)
	await ticks(120)
	check(not world.is_free("flyer", Vector3(0, 1, 0)), "it is solid where it has landed")
	check(world.is_free("flyer", Vector3(0, 3.2, 0)), "it is gone from where it was")
	var agent := Build.agent(world, Build.WEST)
	agent.target_position = Build.EAST
	await journey(agent)


func test_a_wall_that_is_built_across_a_path_is_never_passed() -> void:
	var world := await yard()
	var agent := Build.agent(world, Vector3(-2, 0, 0))
	agent.target_position = Build.EAST
	await ticks(20)
	var wall := Build.block(Build.SHORT_WALL)
	wall.add_child(NavbakeObstacle3D.new())
	world.add_child(wall)
	await journey(agent)


func test_a_hole_opens_a_wall_until_it_is_freed() -> void:
	var world := await yard([Build.WALL])
	var hole := Build.obstacle(AABB(Vector3(-0.5, 0, -1), Vector3(1, 2.4, 2)))
	hole.hole = true
	world.add_child(hole)
	check(not can_cross(world), "the wall is whole")
	world.force_update()
	check(can_cross(world), "the hole is open")
	hole.free()
	await ticks(5)
	check(not can_cross(world), "the wall is mended")


func test_the_change_budget_spreads_a_long_wall_over_ticks() -> void:
	var world := await yard()
	var waits: Array[int] = []
	for budget: int in [0, 1]:
		world.budget_change_blocks = budget
		var wall := Build.obstacle(Build.WALL)
		world.add_child(wall)
		waits.append(0)
		while can_cross(world) and waits[-1] < 500:
			await ticks(1)
			waits[-1] += 1
		wall.free()
		world.force_update()
	check(waits[0] <= 2 and waits[1] > 8 and waits[1] < 500, "it took %s ticks" % [waits])


func test_an_obstacle_that_is_freed_while_it_is_added_leaves_nothing() -> void:
	var world := await yard()
	world.budget_change_blocks = 1
	var wall := Build.obstacle(Build.WALL)
	world.add_child(wall)
	await ticks(4)
	wall.free()
	await ticks(300)
	check(can_cross(world), "the way is open")


func test_a_bad_obstacle_is_named_and_stops_no_other() -> void:
	var world := await yard()
	var bad := NavbakeArea3D.new()
	bad.name = "Nameless"
	bad.shape = SphereShape3D.new()
	world.add_child(bad)
	world.add_child(NavbakeObstacle3D.new())
	world.add_child(Build.obstacle(Build.WALL))
	await ticks(10)
	check_error("Nameless")
	check_error("It has no shape")
	check(not can_cross(world), "the good wall stands")


func test_an_area_is_shunned_only_by_those_who_name_it_and_where_it_is() -> void:
	var world := await yard()
	var pond := NavbakeArea3D.new()
	pond.area = "Pond"
	pond.shape = Build.box_shape(POND.size)
	world.add_child(pond)
	await ticks(3)
	var agent := Build.agent(world, Build.WEST)
	agent.target_position = Build.EAST
	check(wades(await journey(agent)), "it wades")
	agent.costs["Pond"] = 10
	agent.target_position = Build.WEST
	check(not wades(await journey(agent)), "it goes round what is dear")
	agent.costs = {}
	agent.avoid = ["Pond"]
	agent.target_position = Build.EAST
	check(not wades(await journey(agent)), "it goes round what is forbidden")
	pond.position.z = 9.0
	await ticks(3)
	agent.target_position = Build.WEST
	check(wades(await journey(agent)), "it goes straight once the pond has moved")
