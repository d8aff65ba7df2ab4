extends Case


func test_worlds_that_share_a_map_keep_their_changes_and_their_places() -> void:
	var first := await yard([Build.SHORT_WALL])
	var second := new_world()
	second.map = first.map
	second.position = Vector3(100, 5, 0)
	second.rotation.y = 1.0
	second.add_child(Build.block(Build.SHORT_WALL))
	first.add_child(Build.obstacle(Build.WALL))
	var stopped := Build.agent(self, Build.WEST)
	var agent := Build.agent(self, second.to_global(Build.WEST))
	stopped.target_position = Build.EAST
	agent.target_position = second.to_global(Build.EAST)
	await journey(agent)
	check_equal([stopped.get_navigation_world(), agent.get_navigation_world()], [first, second])
	check_equal(stopped.get_state(), NavbakeAgent3D.STATE_CUT_OFF)


func test_an_agent_moves_to_the_world_that_it_is_given() -> void:
	var walled := await yard([Build.WALL])
	var open := await yard()
	var agent := Build.agent(walled, Build.WEST)
	agent.target_position = Build.EAST
	await eventually(agent.is_navigation_finished, "it stops at the wall")
	agent.world = open
	await eventually(agent.is_target_reached, "it crosses the open world")
	check_equal([walled.get_agent_count(), open.get_agent_count()], [0, 1])


func test_freed_agents_and_obstacles_leave_nothing_behind() -> void:
	var world := await yard()
	var path := world.find_path("walker", Build.WEST, Build.EAST)
	var objects: Array[float] = []
	for wave: int in 10:
		var holder := Node3D.new()
		world.add_child(holder)
		for index: int in 20:
			Build.agent(holder, Vector3(-8, 0, index - 9.5)).target_position = Build.EAST
			holder.add_child(Build.obstacle(AABB(Vector3(wave - 5, 0, index - 10), Vector3.ONE)))
		await ticks(2 + wave)
		check_equal(world.get_agent_count(), 20)
		holder.free()
		objects.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	await ticks(30)
	check_equal(world.get_agent_count(), 0)
	check_equal(world.find_path("walker", Build.WEST, Build.EAST), path)
	check_equal(objects[-1], objects[0])


func test_a_handler_may_free_other_agents_and_the_world() -> void:
	var world := await yard()
	var killer := Build.agent(self, Build.WEST)
	var victim := Build.agent(self, Build.EAST)
	add_child(Build.obstacle(AABB(Vector3(0, 0, 5), Vector3.ONE)))
	killer.target_position = Vector3(-3, 0, 0)
	victim.target_position = Build.WEST
	killer.target_reached.connect(victim.get_parent().free)
	killer.target_reached.connect(world.free)
	await killer.target_reached
	await ticks(5)
	check_error("no NavbakeWorld3D")
	var heir := new_world()
	heir.add_child(Build.block(Build.FLOOR))
	await bake(heir)
	killer.target_position = Build.EAST
	await journey(killer)
	check(not heir.is_free("walker", Vector3(0.5, 0, 5.5)), "the obstacle has moved over too")


func test_a_world_can_leave_the_tree_and_come_back() -> void:
	var world := await yard()
	world.add_child(Build.obstacle(Build.SHORT_WALL))
	var agent := Build.agent(world, Build.WEST)
	agent.target_position = Build.EAST
	await ticks(10)
	remove_child(world)
	await ticks(10)
	add_child(world)
	var trail := await journey(agent)
	check(Array(trail).any(func(at: Vector3) -> bool: return at.z > 7.0), "it went round the wall")


func test_what_is_under_a_world_goes_along_with_it() -> void:
	var world := await yard()
	world.add_child(Build.obstacle(Build.SHORT_WALL))
	var idler: Node3D = Build.agent(world, Vector3(-8, 0, -8)).get_parent()
	var agent := Build.agent(world, Build.WEST)
	agent.target_node = Node3D.new()
	agent.target_node.position = Build.EAST
	world.add_child(agent.target_node)
	await ticks(10)
	var place := idler.position
	for moment: Signal in [get_tree().physics_frame, get_tree().process_frame]:
		await moment
		world.position.x += 100.0
		await ticks(3)
		check(idler.position.distance_to(place) < 0.01, "a leap leaves it at %s" % idler.position)
	for tick: int in 480:
		world.position.x += 0.05
		world.rotation.y += 0.002
		await ticks(1)
	check(idler.position.distance_to(place) < 0.01, "a voyage leaves it at %s" % idler.position)
	check(agent.is_target_reached(), "the other has arrived on the way")


func test_a_world_with_a_new_parent_leaves_its_agents_in_place() -> void:
	var world := await yard()
	var holder := Node3D.new()
	holder.position = Vector3(3, 3, 3)
	holder.rotation.y = 1.0
	add_child(holder)
	var under: Node3D = Build.agent(world, Build.WEST).get_parent()
	var beside: Node3D = Build.agent(self, Build.EAST).get_parent()
	await ticks(10)
	world.reparent(holder)
	await ticks(10)
	check(under.global_position.distance_to(Build.WEST) < 0.05, "the one under it has stayed")
	check(beside.global_position.distance_to(Build.EAST) < 0.05, "the one beside it has stayed")
