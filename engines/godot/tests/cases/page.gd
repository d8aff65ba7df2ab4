extends Case
## The scripts of docs/godot.md, which `.ci/godot` copies into the project.


func test_the_first_script_has_every_bot_catch_the_player_upstairs() -> void:
	var game: Node3D = (load("res://page_1.gd") as GDScript).new()
	var world := await house()
	world.name = "NavbakeWorld3D"
	world.reparent(game)
	var player := Node3D.new()
	player.name = "Player"
	player.position = Vector3(1.5, 2.7, 6.6)
	game.add_child(player)
	add_child(game)
	var agents := game.find_children("*", "NavbakeAgent3D", true, false)
	check_equal(agents.size(), 6)
	var has_caught := func(agent: NavbakeAgent3D) -> bool:
		return agent.is_target_reached() and agent.distance_to_target() < 2.0
	await eventually(func() -> bool: return agents.all(has_caught), "they all arrive", 60.0)


func test_the_second_script_moves_a_character() -> void:
	var world := await yard([Build.SHORT_WALL])
	var body: CharacterBody3D = (load("res://page_2.gd") as GDScript).new()
	var agent := Build.character(body, Build.WEST)
	agent.name = "NavbakeAgent3D"
	world.add_child(body)
	agent.target_position = Build.EAST
	await journey(agent)
