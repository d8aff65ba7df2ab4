extends Node3D
## Times navbake and Godot's own navigation on one level: the house, or a glTF file after `--`.

## Both take 0.3 m as three cells, so neither rounds the radius up.
const RADIUS := 0.3
const HEIGHT := 1.8
const STEP := 0.3
const CELL := 0.1
const RUNS := 5
const TRIPS := 500
## A path has arrived if it ends this near to its goal, in metres.
const NEAR := 0.5

var world: NavbakeWorld3D
var navigation_map: RID


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	var level := open_level("res://house.glb" if arguments.is_empty() else arguments[0])
	add_child(level)
	var mesh := navigation_mesh()
	var ours := INF
	var theirs := INF
	for run in RUNS:
		ours = minf(ours, await bake_ours(level))
		theirs = minf(theirs, bake_theirs(level, mesh))
	print("Bake: navbake %.0f ms, Godot %.0f ms" % [ours / 1000.0, theirs / 1000.0])
	await use_theirs(mesh)
	compare_paths()
	get_tree().quit()


## Godot has no doors, so both get the level without them, and without what is not solid.
func open_level(path: String) -> Node:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(path, state)
	var level := document.generate_scene(state)
	var tag := RegEx.create_from_string("(?i)-(door|sector|ignore|bounds|navarea)")
	for node in level.find_children("*"):
		if is_instance_valid(node):
			var role: String = node.get_meta("extras", {}).get("nav", "")
			if tag.search(node.name) or tag.search("-" + role):
				node.free()
	return level


func navigation_mesh() -> NavigationMesh:
	var mesh := NavigationMesh.new()
	mesh.cell_size = CELL
	mesh.cell_height = CELL
	# Godot rounds these to whole cells: up, up and down.
	mesh.agent_radius = RADIUS - 0.001
	mesh.agent_height = HEIGHT - 0.001
	mesh.agent_max_climb = STEP + 0.001
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_MESH_INSTANCES
	return mesh


## In microseconds, from the nodes to a map in play. A new world has no earlier bake to reuse.
func bake_ours(level: Node) -> float:
	if world:
		world.queue_free()
	var type := NavbakeAgentType.new()
	type.radius = RADIUS
	type.height = HEIGHT
	type.step = STEP
	world = NavbakeWorld3D.new()
	world.agent_types = [type]
	world.voxel_size = CELL
	world.level = level
	add_child(world)
	# Frames come every millisecond, so that waiting neither takes a core nor adds much time.
	OS.low_processor_usage_mode_sleep_usec = 1000
	var start := Time.get_ticks_usec()
	world.bake()
	await world.bake_finished
	return Time.get_ticks_usec() - start


func bake_theirs(level: Node, mesh: NavigationMesh) -> float:
	var start := Time.get_ticks_usec()
	var geometry := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, geometry, level)
	NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	return Time.get_ticks_usec() - start


func use_theirs(mesh: NavigationMesh) -> void:
	navigation_map = get_world_3d().navigation_map
	NavigationServer3D.map_set_cell_size(navigation_map, CELL)
	NavigationServer3D.map_set_cell_height(navigation_map, CELL)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add_child(region)
	await NavigationServer3D.map_changed
	while not NavigationServer3D.map_get_closest_point_owner(navigation_map, Vector3.ZERO).is_valid():
		await get_tree().create_timer(0.5).timeout


func our_path(trip: Array) -> PackedVector3Array:
	return world.find_path("walker", trip[0], trip[1])


func their_path(trip: Array) -> PackedVector3Array:
	return NavigationServer3D.map_get_path(navigation_map, trip[0], trip[1], true)


func arrives(path: PackedVector3Array, trip: Array) -> bool:
	return not path.is_empty() and path[-1].distance_to(trip[1]) < NEAR


## Only the trips that both complete are timed, since a search that fails takes longest.
func compare_paths() -> void:
	seed(1)
	var home := world.get_marker_position(
		"Spawn" if "Spawn" in world.map.get_marker_names() else world.map.get_marker_names()[0]
	)
	var anywhere := world.get_random_point.bind("walker", home, world.map.get_bounds().size.length())
	var trips: Array[Array] = []
	var missed: Array[int] = [0, 0]
	for index in TRIPS:
		var trip := [anywhere.call(), anywhere.call()]
		var arrived: Array[bool] = [arrives(our_path(trip), trip), arrives(their_path(trip), trip)]
		missed[0] += int(not arrived[0])
		missed[1] += int(not arrived[1])
		if arrived[0] and arrived[1]:
			trips.append(trip)
	print("Trips: %d. Not completed: navbake %d, Godot %d" % [TRIPS, missed[0], missed[1]])
	var ours := INF
	var theirs := INF
	for run in RUNS:
		ours = minf(ours, time_paths(our_path, trips))
		theirs = minf(theirs, time_paths(their_path, trips))
	print("A path: navbake %.1f µs, Godot %.1f µs" % [ours, theirs])
	print(
		(
			"Mean length: navbake %.2f m, Godot %.2f m"
			% [mean_length(our_path, trips), mean_length(their_path, trips)]
		)
	)


func time_paths(find: Callable, trips: Array[Array]) -> float:
	var start := Time.get_ticks_usec()
	for trip in trips:
		find.call(trip)
	return float(Time.get_ticks_usec() - start) / trips.size()


## As seen from above, since only navbake's paths follow the floor.
func mean_length(find: Callable, trips: Array[Array]) -> float:
	var total := 0.0
	for trip in trips:
		var path: PackedVector3Array = find.call(trip)
		for index: int in range(1, path.size()):
			total += ((path[index] - path[index - 1]) * Vector3(1, 0, 1)).length()
	return total / trips.size()
