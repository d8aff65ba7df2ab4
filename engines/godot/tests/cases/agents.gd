extends Case

const PORTED := preload("res://support/ported_character.gd")


func test_an_agent_moves_and_turns_its_parent_round_a_wall() -> void:
	var agent := Build.agent(await yard([Build.SHORT_WALL]), Build.WEST)
	var reached := record(agent.target_reached)
	var finished := record(agent.navigation_finished)
	var states := record(agent.state_changed)
	agent.target_position = Build.EAST
	check(not agent.is_navigation_finished(), "a new target is not finished")
	await ticks(20)
	check(agent.get_final_position().distance_to(Build.EAST) < 0.1, "its path ends at the target")
	check(agent.get_current_navigation_path().size() > 2, "its path bends")
	var ahead := -(agent.get_parent() as Node3D).basis.z
	check(ahead.dot(agent.get_safe_velocity().normalized()) > 0.95, "it faces its way")
	await journey(agent)
	await ticks(30)
	check_equal([reached.size(), finished.size()], [1, 1])
	check([NavbakeAgent3D.STATE_MOVING] in states, "it told that it moved")
	check_equal(states[-1], [NavbakeAgent3D.STATE_ARRIVED])


func test_a_patrol_hears_of_each_target_even_one_that_it_stands_on() -> void:
	var agent := Build.agent(await yard(), Build.WEST)
	var stops: Array[Vector3] = [Build.EAST, Build.EAST + Vector3(0.05, 0, 0), Build.WEST]
	var misses: Array[float] = []
	agent.target_position = stops.pop_front()
	var go_on := func() -> void:
		misses.append(agent.distance_to_target())
		if not stops.is_empty():
			agent.target_position = stops.pop_front()
	agent.target_reached.connect(go_on)
	await eventually(func() -> bool: return misses.size() == 3, "it hears of three")
	check(misses.max() < 0.6, "it hears only when it is there")


func test_a_flyer_goes_over_a_wall_that_cuts_a_walker_off() -> void:
	var world := await yard([AABB(Vector3(-0.1, 0, -10), Vector3(0.2, 2, 20))])
	var walker := Build.agent(world, Build.WEST)
	var flyer := Build.agent(world, Build.WEST + Vector3(0, 1, 2), "flyer")
	var reached := record(walker.target_reached)
	walker.target_position = Build.EAST
	flyer.target_position = Build.EAST + Vector3.UP
	await journey(flyer, 0.0)
	await eventually(walker.is_navigation_finished, "the walker ends")
	check_equal(walker.get_state(), NavbakeAgent3D.STATE_CUT_OFF)
	check(flyer.is_target_reachable() and not walker.is_target_reachable(), "only the flyer can")
	check(reached.is_empty(), "the walker did not arrive")


func test_an_agent_chases_a_node_until_that_is_freed() -> void:
	var world := await yard([Build.SHORT_WALL])
	var prey := Node3D.new()
	world.add_child(prey)
	var agent := Build.agent(world, Build.WEST)
	agent.target_node = prey
	for place: Vector3 in [Build.EAST, Vector3(-6, 0, -6)]:
		prey.position = place
		await ticks(15)
		await journey(agent)
	prey.free()
	await ticks(15)
	check_equal([agent.target_node, agent.get_state()], [null, NavbakeAgent3D.STATE_IDLE])


func test_a_script_for_godots_agent_drives_a_body_up_and_down_the_stairs() -> void:
	var world := await house()
	for avoids: bool in [true, false]:
		var body: CharacterBody3D = PORTED.new()
		var agent := Build.character(body, Vector3(5, -0.14, 12))
		agent.avoidance_enabled = avoids
		agent.may_open = ["*"]
		agent.door_reached.connect(world.open_door)
		world.add_child(body)
		for goal: Vector3 in [Vector3(1.5, 2.7, 6.6), Vector3(8.2, 0, 4.8)]:
			agent.set_target_position(goal)
			var trail := await journey(agent)
			check(absf(body.position.y - goal.y) < 0.1, "it stands on the floor: %s" % body.position)
			for step: int in range(1, trail.size()):
				var run := (trail[step] - trail[step - 1]) * Vector3(1, 0, 1)
				check(run.length() * 60.0 < 3.3, "it keeps to the script's speed")
		body.free()


func test_agents_keep_apart_and_clear_of_a_player() -> void:
	var world := await yard()
	var player := Build.agent(world, Vector3.ZERO)
	player.motion = NavbakeAgent3D.MOTION_UNSTEERED
	var agents: Array[NavbakeAgent3D] = [player]
	for index: int in 8:
		var start := Vector3.FORWARD.rotated(Vector3.UP, TAU * index / 8.0) * 5.0
		agents.append(Build.agent(world, start))
		agents[-1].target_position = -start
	var nearest := INF
	for tick: int in 600:
		await ticks(1)
		for one: int in agents.size():
			for other in one:
				var bodies: Array[Node3D] = [agents[one].get_parent(), agents[other].get_parent()]
				nearest = minf(nearest, bodies[0].position.distance_to(bodies[1].position))
	check(nearest > 0.45, "they kept %f m apart" % nearest)
	check_equal((player.get_parent() as Node3D).position, Vector3.ZERO)
	for agent: NavbakeAgent3D in agents.slice(1):
		check(agent.distance_to_target() < 1.0, "each has crossed")


func test_a_teleported_parent_goes_on_from_there_at_its_origin_height() -> void:
	var agent := Build.agent(await yard([Build.WALL]), Build.WEST + Vector3.UP)
	agent.origin_height = 1.0
	agent.target_position = Build.EAST
	await ticks(30)
	(agent.get_parent() as Node3D).position = Vector3(5, 1, 8)
	var trail := await journey(agent)
	check(absf(trail[-1].y - 1.0) < 0.05, "its origin stays a metre up")


func test_a_paused_agent_stays_where_it_is() -> void:
	var agent := Build.agent(await yard(), Build.WEST)
	var body := agent.get_parent() as Node3D
	agent.target_position = Build.EAST
	await ticks(20)
	body.process_mode = PROCESS_MODE_DISABLED
	var paused_at := body.position
	await ticks(60)
	body.process_mode = PROCESS_MODE_INHERIT
	await ticks(2)
	check(body.position.distance_to(paused_at) < 0.2, "it does not leap ahead")
	await journey(agent)


func test_a_small_path_budget_takes_more_ticks() -> void:
	var world := await house()
	var waits: Array[int] = []
	for budget: int in [0, 5]:
		world.budget_search_nodes = budget
		var agent := Build.agent(world, Vector3(5, 1, 12), "flyer")
		agent.may_open = ["*"]
		agent.target_position = world.get_marker_position("BathroomSpot")
		waits.append(0)
		while agent.get_state() == NavbakeAgent3D.STATE_WAITING and waits[-1] < 5000:
			await ticks(1)
			waits[-1] += 1
		agent.get_parent().free()
	check(waits[1] > 3 * waits[0] and waits[1] < 5000, "it waited %s ticks" % [waits])


func test_bad_properties_are_one_error_each_until_they_are_mended() -> void:
	var agent := Build.agent(await yard(), Build.WEST)
	agent.target_position = Build.EAST
	var faults: Array[Array] = [
		["agent_type", "ogre", 'no agent type "ogre". It has flyer, walker.'],
		["may_open", PackedStringArray(["Gate"]), 'no door "Gate"'],
		["costs", {Mud = -1}, "Mud"],
		["costs", {Mud = "dear"}, "The cost of Mud must be a number"],
		["max_speed", -1.0, "speed must be"],
		["acceleration", NAN, "acceleration must be"],
		["target_position", Vector3(NAN, 0, 0), "target must be"],
	]
	for fault in faults:
		var good: Variant = agent.get(fault[0])
		agent.set(fault[0], fault[1])
		await ticks(5)
		check_error(fault[2])
		agent.set(fault[0], good)
		await ticks(2)
	await journey(agent)


func test_an_agent_with_no_world_or_no_body_says_so() -> void:
	Build.agent(self, Vector3.ZERO)
	var holder := Node.new()
	holder.add_child(NavbakeAgent3D.new())
	add_child(holder)
	await ticks(5)
	check_error("no NavbakeWorld3D")
	check_error("parent must be a Node3D")


func test_an_agent_with_no_type_is_the_first_walker() -> void:
	var world := new_world()
	world.map = load("res://house.navmap")
	var agent := Build.agent(world, Vector3(5, -0.15, 12), "")
	agent.target_position = Vector3(0, 1, 12)
	var trail := await journey(agent)
	check(trail[-1].y < 0.1, "it stays on the ground")


func test_a_teleport_undoes_an_arrival_at_once() -> void:
	var agent := Build.agent(await yard(), Build.WEST)
	var body := agent.get_parent() as Node3D
	var arrivals := record(agent.target_reached)
	agent.target_position = Build.EAST
	await journey(agent)
	await ticks(10)
	body.position = Build.WEST
	check(agent.get_next_path_position().x > body.position.x, "it has a way to go")
	for tick in 10:
		check_equal([tick, agent.is_navigation_finished(), agent.is_target_reached()], [tick, false, false])
		await ticks(1)
	await journey(agent)
	await ticks(2)
	check_equal(arrivals.size(), 2)
