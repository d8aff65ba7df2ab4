extends Case
## What a script for `NavigationAgent3D` counts on.

const PORTED := preload("res://support/ported_character.gd")
const LOOKING := preload("res://support/looking_character.gd")


func test_a_body_stands_while_its_script_asks_for_no_speed_or_asks_no_more() -> void:
	var body: PORTED = PORTED.new()
	var agent := Build.character(body, Vector3(-9, 0, 0))
	(await yard()).add_child(body)
	agent.target_position = Vector3(9, 0, 0)
	for step: Array in [
		[1.0, true, 1.0], [0.0, true, 0.0], [2.0, true, 2.0], [2.0, false, 0.0], [8.0, true, 4.0]
	]:
		body.movement_speed = step[0]
		body.set_physics_process(step[1])
		await ticks(60)
		check(absf(body.velocity.length() - step[2]) < 0.05, "%s gives %s" % [step, body.velocity])
	await journey(agent)


func test_a_script_can_look_at_the_next_position_from_the_first_tick_of_each_trip() -> void:
	var body: LOOKING = LOOKING.new()
	var agent := Build.character(body, Build.WEST)
	(await yard([Build.SHORT_WALL])).add_child(body)
	for goal: Vector3 in [Build.EAST, Vector3(5, 0, -5), Build.WEST]:
		agent.target_position = goal
		await journey(agent)
		await ticks(30)


func test_answers_are_about_the_target_that_was_just_set() -> void:
	var agent := Build.agent(await yard([Build.SHORT_WALL]), Build.WEST)
	for goal: Vector3 in [Build.EAST, Vector3(5, 0, -8), Vector3(-8, 0, -8)]:
		agent.target_position = goal
		for tick: int in 20:
			check(agent.is_target_reachable(), "it can reach %s" % goal)
			check(agent.get_final_position().distance_to(goal) < 0.1, "its path ends at %s" % goal)
			await ticks(1)


func test_a_target_high_overhead_is_not_reached() -> void:
	var agent := Build.agent(await yard(), Build.WEST)
	var reached := record(agent.target_reached)
	var finished := record(agent.navigation_finished)
	for height: float in [3.5, 10.0]:
		agent.target_position = Vector3(height - 5.0, height, 0)
		await eventually(agent.is_navigation_finished, "it ends")
		await ticks(30)
		check_equal([agent.is_target_reached(), agent.get_state()], [false, NavbakeAgent3D.STATE_CUT_OFF])
	check_equal([reached.size(), finished.size()], [0, 2])
	agent.target_position = Build.WEST + Vector3.UP
	await journey(agent)
	check_equal(reached.size(), 1)
