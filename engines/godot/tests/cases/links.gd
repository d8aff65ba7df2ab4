extends Case

const TERRACE := AABB(Vector3(0, 0, -10), Vector3(10, 1.5, 20))
const TOP := Vector3(5, 1.5, 0)


func add_ladder(world: NavbakeWorld3D) -> NavbakeLink3D:
	var link := NavbakeLink3D.new()
	link.name = "Rungs"
	link.kind = "ladder"
	link.position = Vector3(0, 0, 3)
	link.start_position = Vector3(-0.6, 0, 0)
	link.end_position = Vector3(0.6, 1.5, 0)
	world.add_child(link)
	return link


func can_climb(world: NavbakeWorld3D) -> bool:
	return world.is_reachable("walker", Build.WEST, TOP, {may_use = ["*"]})


func test_an_agent_crosses_a_link_both_ways_and_cuts_no_ledge() -> void:
	var world := await yard([TERRACE])
	add_ladder(world)
	var agent := Build.agent(world, Build.WEST)
	var links := record(agent.link_reached)
	agent.may_use = ["ladder"]
	for goal: Vector3 in [TOP, Build.WEST]:
		agent.target_position = goal
		await journey(agent, 0.05)
	check_equal(links.size(), 2)
	var details: Dictionary = links[0][0]
	check_equal([details.kind, details.name], ["ladder", "Rungs"])
	check(details.link_exit_position.distance_to(Vector3(0.6, 1.5, 3)) < 0.1, "it tells the exit")


func test_a_script_can_carry_the_body_over_a_link() -> void:
	var world := await yard([TERRACE])
	add_ladder(world)
	var agent := Build.agent(world, Build.WEST)
	var body := agent.get_parent() as Node3D
	var links := record(agent.link_reached)
	agent.may_use = ["*"]
	agent.auto_traverse = false
	agent.target_position = TOP
	await ticks(240)
	check_equal([agent.get_state(), links.size()], [NavbakeAgent3D.STATE_AT_LINK, 1])
	check(body.position.y < 0.1, "it waits at the foot")
	await create_tween().tween_property(body, "position", links[0][0].link_exit_position, 1).finished
	await journey(agent)


func test_a_character_body_climbs_a_link_and_drops_off_a_ledge() -> void:
	var world := new_world()
	var type := NavbakeAgentType.new()
	type.drop = 2.0
	world.agent_types = [type]
	world.add_child(Build.block(Build.FLOOR))
	world.add_child(Build.block(TERRACE))
	add_ladder(world).bidirectional = false
	await bake(world)
	var body := CharacterBody3D.new()
	var agent := Build.character(body, Build.WEST)
	var links := record(agent.link_reached)
	var move := func(velocity: Vector3) -> void:
		body.velocity = velocity
		body.move_and_slide()
	agent.velocity_computed.connect(move)
	agent.may_use = ["ladder", "drop"]
	world.add_child(body)
	for goal: Vector3 in [TOP, Build.WEST]:
		agent.target_position = goal
		await journey(agent)
	check_equal(links.map(func(link: Array) -> String: return link[0].kind), ["ladder", "drop"])


func test_a_link_follows_its_node() -> void:
	var world := await yard([TERRACE])
	var link := add_ladder(world)
	var answers: Array[bool] = []
	var edits: Array[Callable] = [
		func() -> void: pass,
		func() -> void: link.position.x = -4.0,
		func() -> void: link.position.x = 0.0,
		func() -> void: link.enabled = false,
		func() -> void: link.enabled = true,
		link.queue_free,
	]
	for edit in edits:
		edit.call()
		await ticks(3)
		answers.append(can_climb(world))
	check_equal(answers, [true, false, true, false, true, false])


func test_a_tagged_link_is_baked_and_stays_off_through_a_rebake() -> void:
	var world := await yard([TERRACE])
	for end: Array in [["Lift-navfrom", Vector3(-1, 0, 0)], ["Lift-navto", Vector3(1, 1.5, 0)]]:
		var marker := Marker3D.new()
		marker.name = end[0]
		marker.position = end[1]
		world.add_child(marker)
	await bake(world)
	var path := world.query_path("walker", Build.WEST, TOP, {may_use = ["Lift"]})
	check_equal(path.links.values(), ["Lift"])
	world.set_link_enabled("Lift", false)
	await bake(world)
	check(not can_climb(world), "the lift is off")
	world.get_node("Lift-navto").free()
	world.bake()
	check(not await world.bake_finished, "a lone end fails the bake")
	check_error("Lift-navfrom")
