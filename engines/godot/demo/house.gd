class_name House
extends Node3D
## Gives the imported house its colliders, and lets the camera see into it.

const NOT_SOLID: Array[String] = ["-ignore", "-sector"]
const SEE_THROUGH: Array[String] = ["OuterWalls", "LowerWalls", "UpperWalls"]
## Whatever lies wholly above this height is upstairs, in metres.
const CEILING := 2.45


func _ready() -> void:
	for part: MeshInstance3D in find_children("*", "MeshInstance3D"):
		var is_room: bool = part.get_meta("extras", {}).get("nav") == "sector"
		if is_room or NOT_SOLID.any(part.name.contains):
			part.hide()
			continue
		part.create_trimesh_collision()
		if part.name in SEE_THROUGH:
			var material := part.get_active_material(0).duplicate() as StandardMaterial3D
			material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
			material.albedo_color.a = 0.3
			part.material_override = material
	for part: String in ["Roof", "Chimney", "WindowFrames"]:
		(get_node(part) as Node3D).hide()


func show_upstairs(is_shown: bool) -> void:
	for part: MeshInstance3D in find_children("*", "MeshInstance3D"):
		if (part.global_transform * part.get_aabb()).position.y > CEILING:
			part.layers = 1 if is_shown else 0


## Cuts a box out of a wall's mesh and collider.
func cut(wall_name: String, hole: AABB) -> void:
	var wall := get_node(wall_name) as MeshInstance3D
	var planes := Geometry3D.build_box_planes(hole.size / 2.0)
	var to_hole := wall.global_transform.translated(-hole.get_center())
	var corners := to_hole * wall.mesh.get_faces()
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	surface.set_smooth_group(-1)
	for first: int in range(0, corners.size(), 3):
		var rest := corners.slice(first, first + 3)
		for plane in planes:
			var outside := to_hole.affine_inverse() * Geometry3D.clip_polygon(rest, -plane)
			if outside.size() >= 3:
				surface.add_triangle_fan(outside)
			rest = Geometry3D.clip_polygon(rest, plane)
	surface.generate_normals()
	wall.mesh = surface.commit()
	wall.get_child(0).free()
	wall.create_trimesh_collision()
