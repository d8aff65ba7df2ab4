@tool
class_name Build
## Nodes for the tests' levels.

const FLOOR := AABB(Vector3(-10, -0.5, -10), Vector3(20, 0.5, 20))
## Divides the floor at x = 0, wholly or but for its last 3 m.
const WALL := AABB(Vector3(-0.1, 0, -10), Vector3(0.2, 4, 20))
const SHORT_WALL := AABB(Vector3(-0.1, 0, -10), Vector3(0.2, 4, 17))
const WEST := Vector3(-5, 0, 0)
const EAST := Vector3(5, 0, 0)


static func house() -> Node3D:
	return (load("res://house.glb") as PackedScene).instantiate()


static func box_shape(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


static func mesh(box: AABB) -> MeshInstance3D:
	var cuboid := BoxMesh.new()
	cuboid.size = box.size
	var node := MeshInstance3D.new()
	node.mesh = cuboid
	node.position = box.get_center()
	return node


static func collider(body: CollisionObject3D, shape: Shape3D, at: Vector3) -> CollisionObject3D:
	var node := CollisionShape3D.new()
	node.shape = shape
	body.add_child(node)
	body.position = at
	return body


static func block(box: AABB) -> StaticBody3D:
	return collider(StaticBody3D.new(), box_shape(box.size), box.get_center())


static func obstacle(box: AABB) -> NavbakeObstacle3D:
	var node := NavbakeObstacle3D.new()
	node.shape = box_shape(box.size)
	node.position = box.get_center()
	return node


## An agent that moves a bare node.
static func agent(parent: Node, at: Vector3, type := "walker") -> NavbakeAgent3D:
	var node := NavbakeAgent3D.new()
	node.agent_type = type
	node.motion = NavbakeAgent3D.MOTION_AUTOMATIC
	var body := Node3D.new()
	body.position = at
	body.add_child(node)
	parent.add_child(body)
	return node


## A capsule with its origin at its feet, and an agent that waits for a script to move it.
static func character(body: CharacterBody3D, at: Vector3) -> NavbakeAgent3D:
	var shape := CapsuleShape3D.new()
	shape.radius = 0.23
	shape.height = 1.7
	collider(body, shape, at)
	(body.get_child(0) as Node3D).position.y = 0.85
	body.collision_layer = 2
	body.floor_max_angle = deg_to_rad(75.0)
	body.floor_snap_length = 0.3
	var node := NavbakeAgent3D.new()
	node.name = "Agent"
	body.add_child(node)
	return node


## A floor, and a wall 4 m long at z = 0 from each kind of node, from west to east.
static func level_of_every_kind() -> Node3D:
	var level := Node3D.new()
	level.add_child(block(FLOOR))
	level.add_child(mesh(AABB(Vector3(-9.5, 0, -0.2), Vector3(4, 3, 0.4))))
	level.add_child(block(AABB(Vector3(-4.5, 0, -0.2), Vector3(4, 3, 0.4))))

	var csg := CSGBox3D.new()
	csg.size = Vector3(4, 3, 0.4)
	csg.position = Vector3(2.5, 1.5, 0)
	var doorway := CSGBox3D.new()
	doorway.operation = CSGShape3D.OPERATION_SUBTRACTION
	doorway.size = Vector3(1.4, 4, 1)
	doorway.position = Vector3(1, -1.2, 0)
	csg.add_child(doorway)
	level.add_child(csg)

	var library := MeshLibrary.new()
	var piece := BoxMesh.new()
	piece.size = Vector3(0.4, 2, 2)
	library.create_item(0)
	library.set_item_mesh(0, piece)
	library.set_item_shapes(0, [box_shape(piece.size), Transform3D.IDENTITY])
	var grid := GridMap.new()
	grid.mesh_library = library
	grid.position = Vector3(5.5, 0, -1)
	var turned := grid.get_orthogonal_index_from_basis(Basis(Vector3.UP, PI / 2.0))
	grid.set_cell_item(Vector3i(0, 0, 0), 0, turned)
	grid.set_cell_item(Vector3i(1, 0, 0), 0, turned)
	level.add_child(grid)
	return level


## Which of those walls stop a walker, and whether the CSG's doorway does.
static func walls_met(world: NavbakeWorld3D) -> Array[bool]:
	var met: Array[bool] = []
	for x: float in [-7.5, -2.5, 1.5, 8.9, 3.5]:
		met.append(not world.has_line_of_sight("walker", Vector3(x, 0, -2), Vector3(x, 0, 2)))
	return met
