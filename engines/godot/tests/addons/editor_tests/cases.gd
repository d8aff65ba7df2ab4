@tool
extends Case

const SCENE := "res://yard.tscn"
const MAP := "res://yard.navmap"


func open_new_scene() -> NavbakeWorld3D:
	var world := NavbakeWorld3D.new()
	world.name = "Yard"
	world.voxel_size = 0.1
	world.add_child(Build.level_of_every_kind())
	for node in world.find_children("*", "", true, false):
		node.name = node.get_class()
		node.owner = world
	var scene := PackedScene.new()
	scene.pack(world)
	world.free()
	ResourceSaver.save(scene, SCENE)
	DirAccess.remove_absolute(MAP)
	EditorInterface.open_scene_from_path(SCENE)
	await ticks(10)
	return EditorInterface.get_edited_scene_root()


func press_bake(world: NavbakeWorld3D) -> void:
	EditorInterface.edit_node(world)
	await get_tree().create_timer(0.3).timeout
	var button := EditorInterface.get_base_control().find_child("NavbakeBake", true, false) as Button
	check(button.visible and button.text == "Bake", "the toolbar has the button")
	button.pressed.emit()
	await world.bake_finished
	await ticks(5)


func test_the_bake_button_bakes_every_kind_of_node_and_saves_and_shows_the_map() -> void:
	var world := await open_new_scene()
	check("Press Bake" in world.get_setup_warnings()[0], "it warns that it has no map")
	await press_bake(world)
	check_equal(Build.walls_met(world), [true, true, true, true, false])
	check_equal([world.map.resource_path, world.get_setup_warnings().size()], [MAP, 0])
	var ground := world.get_node("NavbakeDebugMap") as MeshInstance3D
	await eventually(func() -> bool: return ground.get_aabb().size.x > 19.0, "the ground is shown")

	world.find_children("*", "GridMap")[0].free()
	await press_bake(world)
	check_equal(Build.walls_met(world), [true, true, true, false, false])
	check(FileAccess.get_file_as_bytes(MAP) == world.map.data, "the same file has the new map")
	check(".tmp" not in "".join(DirAccess.get_files_at("res://")), "no draft is left")
	EditorInterface.save_scene_as(SCENE, false)
	var saved := FileAccess.get_file_as_string(SCENE)
	check(MAP in saved and "NavbakeDebug" not in saved, "the scene has the map and no drawing")


func test_nodes_warn_of_what_is_wrong_and_nothing_moves_in_the_editor() -> void:
	var world := await yard()
	var agent := Build.agent(world, Build.WEST)
	agent.target_position = Build.EAST
	var obstacle := NavbakeObstacle3D.new()
	var area := NavbakeArea3D.new()
	var link := NavbakeLink3D.new()
	area.shape = BoxShape3D.new()
	agent.agent_type = "ogre"
	for node: Node in [obstacle, area, link]:
		world.add_child(node)
	world.scale = Vector3.ONE * 2.0
	var expected: Dictionary[Node, String] = {
		agent: "It has walker, flyer",
		obstacle: "no shape",
		area: "no name",
		link: "starts where",
		world: "not scaled"
	}
	for node in expected:
		check(expected[node] in node.call("get_setup_warnings")[0], expected[node])
	world.scale = Vector3.ONE
	agent.agent_type = "walker"
	obstacle.shape = area.shape
	area.area = "Mud"
	link.end_position = Vector3.RIGHT
	await ticks(20)
	for node in expected:
		check(node.call("get_setup_warnings").is_empty(), "%s is content" % node)
	check_equal((agent.get_parent() as Node3D).position, Build.WEST)


func test_every_property_signal_and_method_has_its_help() -> void:
	var help := EditorInterface.get_script_editor()
	for kind: String in ["World3D", "Agent3D", "Obstacle3D", "Area3D", "Link3D", "Map", "AgentType"]:
		help.goto_help("class_name:Navbake" + kind)
		await get_tree().create_timer(0.5).timeout
		var pages := help.find_children("Navbake" + kind, "EditorHelp", true, false)
		var text: String = pages[0].find_children("*", "RichTextLabel", true, false)[0].get_parsed_text()
		check("Property Descriptions" in text or kind == "Map", kind + " has a page")
		check("There is currently no description" not in text, "nothing of %s lacks its text" % kind)
