class_name Character
extends CharacterBody3D
## A capsule that walks, or a ball that flies. Godot's physics moves it, and the level stops it.

const GRAVITY := 12.0
const HEIGHT := 1.7

var agent := NavbakeAgent3D.new()
var flies := false


func build(colour: Color) -> void:
	var radius := 0.18 if flies else 0.23
	var height := 2.0 * radius if flies else HEIGHT
	var shape := CapsuleShape3D.new()
	shape.radius = radius
	shape.height = height
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.position.y = 0.0 if flies else height / 2.0
	add_child(collider)

	var mesh := CapsuleMesh.new()
	mesh.radius = radius
	mesh.height = height
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	mesh.material = material
	var look := MeshInstance3D.new()
	look.mesh = mesh
	collider.add_child(look)

	collision_layer = 2
	motion_mode = MOTION_MODE_FLOATING if flies else MOTION_MODE_GROUNDED
	# A capsule meets the edge of a stair at a steep angle, and climbs it if that counts as floor.
	floor_max_angle = deg_to_rad(75.0)
	floor_snap_length = 0.3
	add_child(agent)


func move_at(wanted: Vector3) -> void:
	if not flies:
		wanted.y = 0.0 if is_on_floor() else velocity.y - GRAVITY * get_physics_process_delta_time()
	velocity = wanted
	move_and_slide()
