extends Case

const HOUSE_MAP := "res://house.navmap"
const YARD := Vector3(5, 0, 12)
const HALL := Vector3(4.4, 0, 4)
const IN_FRONT_DOOR: Array[Vector3] = [Vector3(5, 1, 8.5), Vector3(5, 1, 7.3)]


func is_passable(world: NavbakeWorld3D) -> bool:
	return world.is_reachable("walker", YARD, HALL, {})


func test_a_bot_asks_for_each_door_and_its_node_swings_out_of_the_way() -> void:
	var world := await house()
	var changes := record(world.door_changed)
	var agent := Build.agent(world, YARD)
	agent.may_open = ["Front", "MainBedroomDoor"]
	agent.door_reached.connect(world.open_door.bind(0.5))
	agent.target_position = world.get_marker_position("MainBedroomSpot")
	await journey(agent)
	check_equal(changes, [["Front", true], ["MainBedroomDoor", true]])
	check(is_clear(IN_FRONT_DOOR[0], IN_FRONT_DOOR[1]), "the leaf has swung")
	world.close_door("Front", 0.5)
	check(not is_passable(world), "it is closed at once")
	await ticks(40)
	check(not is_clear(IN_FRONT_DOOR[0], IN_FRONT_DOOR[1]), "the leaf is back")


func test_the_map_follows_a_leaf_that_the_game_animates() -> void:
	var world := await house()
	var leaf: Node3D = world.get_node("House/Front")
	var closed := leaf.rotation.y
	for step: Array in [[15.0, false], [90.0, true], [0.0, false]]:
		create_tween().tween_property(leaf, "rotation:y", closed + deg_to_rad(step[0]), 0.5)
		await ticks(15)
		check(not is_passable(world), "a door on its way is closed")
		await ticks(30)
		check_equal([is_passable(world), world.is_door_open("Front")], [step[1], step[1]])


func test_a_window_with_no_open_pose_is_put_away() -> void:
	var world := await house()
	var pane := world.get_bound_node("HallWindow")
	for is_open: bool in [true, false]:
		(world.open_door if is_open else world.close_door).call("HallWindow")
		await ticks(3)
		check_equal(is_clear(Vector3(4.4, 1.3, -1), Vector3(4.4, 1.3, 1)), is_open)
		check_equal(pane.visible, not is_open)


func test_a_freed_door_is_destroyed_until_a_new_level_has_it() -> void:
	var world := await house()
	var map := world.map.duplicate() as NavbakeMap
	world.get_node("House/Front").free()
	await ticks(3)
	check(is_passable(world), "the doorway is open")
	world.map = map
	check(is_passable(world), "it is still open on a new map")
	world.get_node("House").free()
	world.add_child(Build.house())
	await bake(world)
	check(not is_passable(world), "the new house has its door")


func test_a_baked_prop_follows_its_node() -> void:
	var world := await house()
	var crate := world.get_bound_node("Crate")
	var inside := crate.position + Vector3(0, 0.5, 0)
	var moved := inside + Vector3(2, 0, 1)
	check(not world.is_free("flyer", inside), "the crate is solid")
	crate.position += moved - inside
	await ticks(3)
	check_equal([world.is_free("flyer", inside), world.is_free("flyer", moved)], [true, false])
	crate.free()
	await ticks(3)
	check(world.is_free("flyer", moved), "it is gone")


func test_a_rebake_takes_an_open_door_as_closed_and_leaves_it_open() -> void:
	var world := await house()
	world.open_door("Front")
	await bake(world)
	check(is_passable(world), "the door is open")
	world.close_door("Front")
	await ticks(20)
	check(not is_passable(world) and not is_clear(IN_FRONT_DOOR[0], IN_FRONT_DOOR[1]), "it shuts")


func test_a_map_from_the_command_is_bound_to_a_level_that_comes_later() -> void:
	var world := new_world()
	world.map = load(HOUSE_MAP)
	world.open_door("Front")
	await ticks(2)
	world.add_child(Build.house())
	await ticks(20)
	check_equal(world.map.get_door_names().size(), 14)
	for door in world.map.get_door_names():
		check(world.get_bound_node(door).name.begins_with(door), door + " has its node")
	var leaf := world.get_bound_node("Front") as MeshInstance3D
	check((leaf.global_transform * leaf.get_aabb()).size.z > 1.0, "the open door has swung")


func test_doors_of_one_name_are_told_apart() -> void:
	var world := await yard()
	for z: float in [-3.0, 3.0]:
		var leaf := Build.mesh(AABB(Vector3(-0.1, 0, z - 1), Vector3(0.2, 2, 2)))
		leaf.name = "Gate-door"
		leaf.set_meta("open_offset", Vector3.UP * 2.0)
		world.add_child(leaf, true)
	await bake(world)
	world.open_door("Gate#2")
	check_equal([world.get_node("Gate-door").position.y, world.get_node("Gate-door2").position.y], [1.0, 3.0])
	check(world.is_free("walker", Vector3(0, 0, 3)), "the second is open")
	check(not world.is_free("walker", Vector3(0, 0, -3)), "the first is closed")
	world.open_door("Hatch")
	check_error('no door "Hatch". It has Gate, Gate#2.')


func test_a_level_that_is_loaded_again_has_its_doors_and_props_back() -> void:
	var world := new_world()
	world.map = load(HOUSE_MAP)
	var level := Build.house()
	world.add_child(level)
	for pause: int in [5, 0]:
		world.open_door("Front")
		level.queue_free()
		await ticks(pause)
		level = Build.house()
		world.add_child(level)
		await ticks(3)
		check(not world.is_reachable("guard", YARD, HALL, {}), "the door is closed")
		check(not world.is_free("drone", Vector3(9, 0.4, 11)), "the crate is solid")
		check_equal(world.get_bound_node("Front"), level.get_node("Front"))


func test_a_namesake_elsewhere_brings_no_door_back() -> void:
	var world := await house()
	world.get_node("House/Front").free()
	var splinters := Node3D.new()
	splinters.name = "Front"
	world.add_child(splinters)
	await ticks(20)
	check(is_passable(world), "the doorway stays open")


func test_a_level_that_moves_without_its_world_opens_no_door_and_is_one_warning() -> void:
	var world := await house()
	var shift := Vector3(20, 0, 0)
	await ticks(20)
	check_warnings("level has moved", 0)
	(world.get_node("House") as Node3D).position = shift
	await ticks(60)
	check(not world.is_door_open("Front"), "the door is closed")
	check_warnings("level has moved", 1)
	world.open_door("Front")
	await bake(world)
	check(world.get_setup_warnings().is_empty(), "a bake mends it")
	for is_open: bool in [true, false]:
		(world.open_door if is_open else world.close_door).call("Front")
		await ticks(20)
		check_equal(world.is_reachable("walker", YARD + shift, HALL + shift, {}), is_open)
		check_equal(is_clear(IN_FRONT_DOOR[0] + shift, IN_FRONT_DOOR[1] + shift), is_open)


func test_a_level_that_is_detached_gives_its_doors_up_to_the_next() -> void:
	var world := new_world()
	world.map = load(HOUSE_MAP)
	for pause: int in [5, 0]:
		var old := Build.house()
		world.add_child(old)
		await ticks(20)
		world.remove_child(old)
		check_equal(world.get_bound_node("Front"), null)
		await ticks(pause)
		var level := Build.house()
		world.add_child(level)
		await ticks(3)
		old.free()
		await ticks(3)
		check_equal(world.get_bound_node("Front"), level.get_node("Front"))
		check(not world.is_reachable("guard", YARD, HALL, {}), "the new door is closed")
		level.free()


func test_a_detached_level_comes_back_with_its_doors_as_they_stood() -> void:
	var world := await house()
	var level := world.get_node("House")
	var crate := Vector3(9, 0.4, 11)
	world.open_door("Front")
	world.open_door("HallWindow")
	world.remove_child(level)
	await ticks(20)
	check(world.is_free("flyer", crate), "the crate has gone along")
	world.add_child(level)
	await ticks(3)
	check(not world.is_free("flyer", crate), "the crate is back")
	check_equal(["Front", "HallWindow", "KitchenDoor"].map(world.is_door_open), [true, true, false])
	world.close_door("Front")
	await ticks(20)
	check(not is_passable(world) and not is_clear(IN_FRONT_DOOR[0], IN_FRONT_DOOR[1]), "it shuts")
