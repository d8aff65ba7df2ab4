//! Notes every agent that passes through a triangle of the level, or through a box that was added to it.
//!
//! It asks navbake nothing, so it cannot share its mistakes. The plugin's tests use it too.

use bevy::math::Affine3A;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_navbake::prelude::*;

/// The nodes of the fixtures that are not solid have one of these in their names, or are one of the rooms.
const NOT_SOLID: [&str; 3] = ["-ignore", "-sector", "-navarea"];
const ROOMS: [&str; 3] = ["Hall", "Kitchen", "Vault"];
/// An agent is judged by a point this far over its origin, so that feet do not count as crossing the floor.
const LIFT: Vec3 = Vec3::new(0.0, 0.15, 0.0);

/// Who went through what, and where.
#[derive(Resource, Default)]
pub struct Crossings(pub Vec<String>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Crossings>();
    app.add_systems(Last, (find_solids, find_crossings).chain());
}

pub fn is_solid(node_name: &str) -> bool {
    !ROOMS.contains(&node_name) && !NOT_SOLID.iter().any(|tag| node_name.contains(tag))
}

/// In its entity's own space.
#[derive(Component)]
struct Solid {
    triangles: Vec<[Vec3; 3]>,
    bounds: [Vec3; 2],
}

impl Solid {
    fn of(mesh: &Mesh) -> Option<Self> {
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3()?;
        let corners: Vec<Vec3> = match mesh.indices() {
            Some(indices) => {
                indices.iter().map(|index| Some(Vec3::from(*positions.get(index)?))).collect::<Option<_>>()?
            }
            None => positions.iter().copied().map(Vec3::from).collect(),
        };
        let bounds = [Vec3::min, Vec3::max].map(|pick| corners.iter().copied().fold(corners[0], pick));
        Some(Self { triangles: corners.as_chunks().0.to_vec(), bounds })
    }

    fn is_crossed(&self, from: Vec3, to: Vec3) -> bool {
        let is_near = from.min(to).cmple(self.bounds[1]).all() && from.max(to).cmpge(self.bounds[0]).all();
        is_near && self.triangles.iter().any(|&triangle| crosses(from, to, triangle))
    }
}

/// The ends lie on two sides of its plane, and the line passes each edge on the same side.
fn crosses(from: Vec3, to: Vec3, [a, b, c]: [Vec3; 3]) -> bool {
    let normal = (b - a).cross(c - a);
    if (normal.dot(from - a) > 0.0) == (normal.dot(to - a) > 0.0) {
        return false;
    }
    let sides = [(a, b), (b, c), (c, a)].map(|(p, q)| (p - from).cross(q - from).dot(to - from));
    sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
}

fn find_solids(
    drawn: Query<(Entity, &Mesh3d), Added<Mesh3d>>,
    added: Query<(Entity, &NavObstacle), Changed<NavObstacle>>,
    nodes: Query<(Option<&Name>, Has<NavAgent>, Has<NavHole>)>,
    parents: Query<&ChildOf>,
    meshes: Res<Assets<Mesh>>,
    mut commands: Commands,
) {
    for (entity, mesh) in &drawn {
        let mut lineage = nodes.iter_many(parents.iter_ancestors(entity).chain([entity])).flatten();
        let counts = lineage
            .all(|(name, is_agent, is_hole)| !is_agent && !is_hole && name.is_none_or(|name| is_solid(name)));
        if let Some(solid) = meshes.get(mesh).filter(|_| counts).and_then(Solid::of) {
            commands.entity(entity).insert(solid);
        }
    }
    for (entity, obstacle) in &added {
        if let NavShape::Cuboid(size) = obstacle.0
            && let Some(solid) = Solid::of(&Cuboid::from_size(size).into())
        {
            commands.entity(entity).insert(solid);
        }
    }
}

fn find_crossings(
    agents: Query<(Entity, &GlobalTransform), With<NavAgent>>,
    solids: Query<(NameOrEntity, &Solid, &GlobalTransform)>,
    holes: Query<(&NavHole, &GlobalTransform)>,
    mut last_seen: Local<HashMap<Entity, Vec3>>,
    mut crossings: ResMut<Crossings>,
) {
    let mut steps = Vec::new();
    for (agent, transform) in &agents {
        let to = transform.translation() + LIFT;
        let from = last_seen.insert(agent, to).unwrap_or(to);
        if from != to && !holes.iter().any(|hole| holds(hole, from) && holds(hole, to)) {
            steps.push((agent, from, to));
        }
    }
    for (name, solid, transform) in solids.iter().filter(|_| !steps.is_empty()) {
        let to_local: Affine3A = transform.affine().inverse();
        for &(agent, from, to) in &steps {
            if solid.is_crossed(to_local.transform_point3(from), to_local.transform_point3(to)) {
                crossings.0.push(format!("{agent} through {name} from {from} to {to}"));
            }
        }
    }
}

fn holds((hole, transform): (&NavHole, &GlobalTransform), point: Vec3) -> bool {
    let local = transform.affine().inverse().transform_point3(point);
    matches!(hole.0, NavShape::Cuboid(size) if local.abs().cmple(size / 2.0).all())
}
