extends Case


func test_each_source_of_geometry() -> void:
	var world := new_world()
	world.add_child(Build.level_of_every_kind())
	await bake(world)
	check_equal(Build.walls_met(world), [true, true, true, true, false])
	world.source_geometry = NavbakeWorld3D.SOURCE_COLLIDERS
	await bake(world)
	check_equal(Build.walls_met(world), [false, true, false, true, false])
	world.add_child(Build.mesh(Build.FLOOR))
	world.source_geometry = NavbakeWorld3D.SOURCE_MESHES
	await bake(world)
	check_equal(Build.walls_met(world), [true, false, true, true, false])


func test_every_collision_shape_is_where_the_physics_has_it() -> void:
	var convex := ConvexPolygonShape3D.new()
	convex.points = [Vector3(-1, -1, -1), Vector3(1, -1, -1), Vector3(0, -1, 1), Vector3(0.2, 1, 0)]
	var heights := HeightMapShape3D.new()
	heights.map_width = 3
	heights.map_data = [0.0, 0.5, 0.2, 0.3, 0.9, 0.0]
	var shapes: Array[Shape3D] = [
		BoxShape3D.new(),
		SphereShape3D.new(),
		CapsuleShape3D.new(),
		CylinderShape3D.new(),
		TorusMesh.new().create_trimesh_shape(),
		convex,
		heights,
	]
	var world := new_world()
	world.add_child(Build.collider(StaticBody3D.new(), WorldBoundaryShape3D.new(), Vector3.ZERO))
	for index in shapes.size():
		var body := Build.collider(StaticBody3D.new(), shapes[index], Vector3(3 * index, 2, 0))
		body.rotation = Vector3(0.3, 0.5, 0.1)
		world.add_child(body)
	var prism := CollisionPolygon3D.new()
	prism.polygon = [Vector2(-4, 0), Vector2(-2, 0), Vector2(-2, 1), Vector2(-3, 1), Vector2(-4, 3)]
	world.get_child(0).add_child(prism)
	await bake(world)
	await ticks(2)

	var space := get_world_3d().direct_space_state
	var probe := PhysicsShapeQueryParameters3D.new()
	probe.shape = SphereShape3D.new()
	(probe.shape as SphereShape3D).radius = 0.25
	for step: int in 2400:
		var top := Vector3(step / 10 * 0.1 - 4.46, 3.6, step % 10 * 0.2 - 0.93)
		var bottom := top * Vector3(1, -1, 1)
		var real := space.intersect_ray(PhysicsRayQueryParameters3D.create(top, bottom))
		var baked: Vector3 = world.intersect_ray(top, bottom).get("position", bottom)
		check(baked.y >= real.position.y - 0.02, "the map has what is at %s" % real.position)
		probe.transform.origin = baked
		check(not space.intersect_shape(probe, 1).is_empty(), "the physics has what is at %s" % baked)


func test_what_is_no_part_of_the_level_is_left_out() -> void:
	var world := await yard()
	var shape := Build.box_shape(Vector3.ONE * 2)
	var others: Array[CollisionObject3D] = [Area3D.new(), CharacterBody3D.new()]
	for index: int in 5:
		others.append(StaticBody3D.new())
	for index in others.size():
		world.add_child(Build.collider(others[index], shape, Vector3(index * 2.6 - 8, 1, 0)))
	others[2].name = "Bush-ignore"
	others[3].set_meta("nav", "ignore")
	others[4].collision_layer = 4
	(others[5].get_child(0) as CollisionShape3D).disabled = true
	world.collision_mask = 3
	await bake(world)
	for index in others.size():
		var edge := others[index].position + Vector3(0, -1, 1)
		check_equal([index, world.is_free("walker", edge)], [index, index < 6])


func test_tags_make_areas_water_and_props() -> void:
	var world := await yard()
	var mud := Build.collider(Area3D.new(), Build.box_shape(Vector3(2, 2, 20)), Vector3.ZERO)
	mud.name = "Mud-navarea"
	var water := Build.mesh(AABB(Vector3(6, 0, 6), Vector3(3, 0.2, 3)))
	water.name = "Pool-nofloor"
	var crate := Build.collider(RigidBody3D.new(), Build.box_shape(Vector3.ONE * 2), Vector3(-6, 1, 6))
	crate.name = "Crate"
	crate.add_child(Build.mesh(AABB(-Vector3.ONE, Vector3.ONE * 2)))
	for node: Node in [mud, water, crate]:
		world.add_child(node)
	await bake(world)
	var path := world.query_path("walker", Build.WEST, Build.EAST, {costs = {Mud = 3}})
	check(absf(path.cost - 14.0) < 0.6, "2 m of mud cost 6, in all %f" % path.cost)
	check_equal(world.get_floor("walker", Vector3(7.5, 1, 7.5)), null)
	check_equal(world.get_bound_node("Crate"), crate)
	check(not world.is_free("flyer", crate.position), "the crate is solid inside")


func test_frames_go_on_during_a_bake_even_in_a_paused_game() -> void:
	var world := await house()
	world.voxel_size = 0.05
	get_tree().paused = true
	world.bake()
	var finished := record(world.bake_finished)
	var progress: Array[float] = []
	while finished.is_empty():
		await get_tree().process_frame
		progress.append(world.get_bake_progress())
	get_tree().paused = false
	check(progress.any(func(share: float) -> bool: return share > 0.0 and share < 1.0), "it tells")
	check(is_equal_approx(world.map.get_voxel_size(), 0.05), "the new map is in use")


func test_a_bake_can_be_cancelled_or_its_world_freed() -> void:
	var world := await house()
	var map := world.map
	world.voxel_size = 0.02
	world.bake()
	await ticks(2)
	world.cancel_bake()
	check(not await world.bake_finished and world.map == map, "the old map stays")
	world.bake()
	await ticks(2)
	check(world.is_baking(), "it bakes again")
	world.free()


func test_a_bake_that_fails_says_why() -> void:
	var world := new_world()
	var wall := Build.mesh(Build.WALL)
	var faults: Array[Array] = [
		[func() -> void: pass, "no geometry"],
		[func() -> void: wall.set_meta("nav", "dor"), 'unknown nav tag "dor"'],
		[func() -> void: wall.set_meta("nav", "door"), "needs a number as its open_angle"],
	]
	wall.set_meta("open_angle", "wide")
	for fault in faults:
		fault[0].call()
		world.bake()
		check(not await world.bake_finished, "it fails")
		check_error(fault[1])
		if not wall.is_inside_tree():
			world.add_child(wall)


func test_a_tagged_level_bakes_as_it_does_with_the_command() -> void:
	var by_command := new_world()
	by_command.map = load("res://released/yard.navmap")
	var world := new_world()
	for type in by_command.map.get_agent_type_names():
		var flyer := NavbakeAgentType.new()
		flyer.name = type
		flyer.flies = true
		flyer.radius = 0.15
		world.agent_types.append(flyer)
	world.add_child((load("res://released/yard.gltf") as PackedScene).instantiate())
	await bake(world)
	check_equal(world.map.get_door_names(), by_command.map.get_door_names())
	check_equal(world.map.get_marker_names(), by_command.map.get_marker_names())
	for marker in by_command.map.get_marker_names():
		var place := by_command.get_marker_position(marker)
		check(world.get_marker_position(marker).is_equal_approx(place), marker + " is in its place")
	for place: Vector3 in [Vector3(2, 1, 2.5), Vector3(2, 1, 0.8)]:
		check_equal(world.get_room(place), by_command.get_room(place))
	for prop: String in ["Crate", "Barrel", "Bench"]:
		check_equal(world.get_bound_node(prop).name, prop + "-obstacle")
	for baked: NavbakeWorld3D in [by_command, world]:
		baked.open_door("Gate")
		var places: Array[Vector3] = [Vector3(2.2, 1, 3.9), Vector3(1.45, 1, 3)]
		check_equal(places.map(func(at: Vector3) -> bool: return baked.is_free("drone", at)), [true, false])


func test_a_tag_counts_on_a_mesh_and_under_an_ignored_node_and_an_angle_in_radians() -> void:
	var world := await yard()
	var scenery := Node3D.new()
	scenery.name = "Scenery-ignore"
	scenery.add_child(Build.mesh(Build.WALL))
	var gate := Build.mesh(AABB(Vector3(3, 0, 4.9), Vector3(4, 2, 0.2)))
	gate.name = "Gate"
	gate.set_meta("nav", "")
	gate.mesh.set_meta("extras", {nav = "door", open_angle = 1.5708})
	scenery.add_child(gate)
	world.add_child(scenery)
	await bake(world)
	check(world.is_reachable("walker", Build.WEST, Build.EAST, {}), "the wall is ignored")
	world.open_door("Gate")
	check(is_equal_approx(gate.rotation_degrees.y, 90.0), "it swings by a right angle")
	check_equal(
		[world.is_free("flyer", Vector3(6.5, 1, 5)), world.is_free("flyer", Vector3(5, 1, 6.5))],
		[true, false]
	)
