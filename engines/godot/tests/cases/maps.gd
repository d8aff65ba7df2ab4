extends Case

const FILE := "user://level.navmap"


func _exit_tree() -> void:
	DirAccess.remove_absolute(FILE)


func write(bytes: PackedByteArray) -> void:
	FileAccess.open(FILE, FileAccess.WRITE).store_buffer(bytes)


func test_a_rebaked_file_is_loaded_and_the_worlds_changes_carry_over() -> void:
	var baker := await house()
	check_equal(baker.map.save_to_file(FILE), OK)
	baker.get_node("House").add_child(Build.mesh(AABB(Vector3(0, 0, 10), Vector3.ONE)))
	await bake(baker)
	var rebaked := baker.map
	baker.queue_free()

	var world := new_world()
	world.map = load(FILE)
	world.open_door("Front")
	world.add_child(Build.obstacle(AABB(Vector3(2, 0, 10), Vector3.ONE)))
	var agent := Build.agent(world, Vector3(12, 0, 13))
	agent.max_speed = 1.0
	agent.target_position = Vector3(4.4, 0, 4)
	await ticks(30)
	check(world.is_free("flyer", Vector3(0.5, 1.1, 10.5)), "the old map has no block")
	var changes := record(world.map_changed)
	rebaked.save_to_file(FILE)
	await eventually(func() -> bool: return changes.size() == 1, "the map changes")
	check(not world.is_free("flyer", Vector3(0.5, 1.1, 10.5)), "the new map has the block")
	check(not world.is_free("flyer", Vector3(2.5, 0.5, 10.5)), "the obstacle is still there")
	check(world.is_door_open("Front"), "the door is still open")
	await journey(agent)
	check_equal(world.get_agent_count(), 1)


func test_a_file_that_is_damaged_or_deleted_in_play_leaves_the_old_map() -> void:
	var world := await yard()
	var bytes := world.map.data
	write(bytes)
	world.map = load(FILE)
	write(bytes.slice(0, 200))
	await ticks(60)
	check_error("Cannot load the map " + FILE)
	DirAccess.remove_absolute(FILE)
	await ticks(60)
	check_error("Cannot load the map " + FILE)
	check(world.is_free("walker", Build.WEST), "it still answers")


func test_a_damaged_file_is_an_error_and_an_empty_map_until_it_is_mended() -> void:
	var world := await yard()
	var bytes := world.map.data
	var flipped := bytes.duplicate()
	flipped[bytes.size() / 2] ^= 0xFF
	for damaged: PackedByteArray in [PackedByteArray(), bytes.slice(0, -1), flipped, "glTF".to_utf8_buffer()]:
		write(damaged)
		world.map = ResourceLoader.load(FILE, "", ResourceLoader.CACHE_MODE_IGNORE)
		check_error("Cannot load the map " + FILE)
		check(world.map.is_empty() and not world.has_map(), "the map is empty")
	var agent := Build.agent(world, Build.WEST)
	agent.target_position = Build.EAST
	await ticks(30)
	check_equal(agent.get_state(), NavbakeAgent3D.STATE_WAITING)
	write(bytes)
	await journey(agent)


func test_a_missing_map_is_an_error() -> void:
	var world := new_world()
	world.map = load("res://absent.navmap")
	check(error_log.errors.any(func(error: String) -> bool: return "absent.navmap" in error), "it is named")
	error_log.errors.clear()
	await ticks(60)
	check_error("It has no map, so")
	check(world.find_path("walker", Build.WEST, Build.EAST).is_empty(), "there is no path")
	check_error("no map to ask")
	check_equal(NavbakeMap.new().save_to_file(FILE), ERR_FILE_CANT_WRITE)
	check_error("it is empty")


func test_a_map_loads_on_another_thread_and_keeps_within_a_resource_file() -> void:
	ResourceLoader.load_threaded_request("res://house.navmap")
	var map := ResourceLoader.load_threaded_get("res://house.navmap") as NavbakeMap
	check_equal(map.get_agent_type_names(), PackedStringArray(["drone", "guard"]))
	check_equal(ResourceSaver.save(map.duplicate(), "user://map.res"), OK)
	var copy := load("user://map.res") as NavbakeMap
	check_equal([copy.get_marker_names(), copy.get_bounds()], [map.get_marker_names(), map.get_bounds()])
