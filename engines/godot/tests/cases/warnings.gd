extends Case


func test_a_collider_that_is_wider_than_its_type_is_one_warning() -> void:
	var world := await yard()
	var agents: Array[NavbakeAgent3D] = []
	for radius: float in [0.25, 0.5, 0.5]:
		var body := CharacterBody3D.new()
		agents.append(Build.character(body, Vector3(2 * agents.size(), 0, 0)))
		((body.get_child(0) as CollisionShape3D).shape as CapsuleShape3D).radius = radius
		world.add_child(body)
	await ticks(60)
	check_warnings("collider has a radius", 1)
	check(agents[0].get_setup_warnings().is_empty(), "one that fits is content")
	check("radius of 0.50 m" in agents[1].get_setup_warnings()[0], "the editor tells of it too")


func test_a_world_under_a_scaled_or_mirrored_parent_is_one_warning() -> void:
	var scales: Array[Vector3] = [Vector3.ONE, Vector3.ONE * 2.0, Vector3(-1, 1, 1)]
	for index: int in scales.size():
		scale = scales[index]
		var world := new_world()
		world.map = load("res://house.navmap")
		await ticks(60)
		check_warnings("not scaled, mirrored", index)
		world.free()


func test_a_word_that_names_no_area_or_link_is_one_warning() -> void:
	var world := await yard()
	var area := NavbakeArea3D.new()
	area.area = "Mud"
	area.shape = Build.box_shape(Vector3.ONE)
	var link := NavbakeLink3D.new()
	link.kind = "ladder"
	link.end_position = Build.EAST
	for z: float in [2.0, 4.0]:
		var agent := Build.agent(world, Vector3(0, 0, z))
		agent.costs = {Mud = 2, Mdu = 3}
		agent.avoid = ["Lvaa"]
		agent.may_use = ["ladder", "drop", "ldder"]
	world.add_child(area)
	world.add_child(link)
	await ticks(60)
	for time: int in 2:
		check(world.is_reachable("walker", Build.WEST, Build.EAST, {avoid = ["Frie"]}), "it still answers")
	for word: String in ['area "Mdu"', 'area "Lvaa"', 'link "ldder"', 'area "Frie"']:
		check_warnings(word, 1)
	check_warnings("misspelt", 4)


func test_a_number_that_is_none_of_an_enums_is_refused() -> void:
	var world := await yard()
	var agent := Build.agent(world, Build.WEST)
	var owners: Dictionary[String, Node] = {"motion": agent, "priority": agent, "source_geometry": world}
	for property in owners:
		var before: int = owners[property].get(property)
		owners[property].set(property, 7)
		check_error("There is no %s 7" % property)
		check_equal(owners[property].get(property), before)
