//! Random changes to a world, and a plain record of what they add up to.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::{DQuat, DVec3};
use navbake_cli::scene::{ObstacleKind, Triangle};
use navbake_runtime::{Change, Map, ObstacleId, PathfindingObstacle, Pose, World};

use crate::build::{Point, cuboid, mapped, narrow, wide};
use crate::levels::RandomLevel;
use crate::seeds::Draw;

#[derive(Clone)]
struct Thing {
    kind: Kind,
    pose: Pose,
    /// Relative to the pose. Empty for round shapes.
    triangles: Vec<Triangle>,
}

#[derive(Clone)]
enum Kind {
    Added(PathfindingObstacle),
    Carved(PathfindingObstacle),
    Prop,
    Leaf { is_open: bool, open: Vec<Triangle> },
}

#[derive(Clone)]
pub struct Edits<'a> {
    level: &'a RandomLevel,
    pub world: World,
    things: BTreeMap<ObstacleId, Thing>,
    /// Keeps to what a bake can do with static meshes: no holes and no round shapes.
    pub only_meshes: bool,
}

impl<'a> Edits<'a> {
    pub fn new(level: &'a RandomLevel, map: &Map) -> Self {
        let things = level.scene.obstacles.iter().map(|baked| {
            let kind = match baked.kind {
                ObstacleKind::Prop => Kind::Prop,
                _ => Kind::Leaf { is_open: false, open: baked.open.clone() },
            };
            let thing = Thing { kind, pose: Pose::default(), triangles: baked.part.triangles.clone() };
            (map.obstacle(&baked.part.name).unwrap(), thing)
        });
        Self { level, world: World::new(map), things: things.collect(), only_meshes: false }
    }

    /// Makes one change, or a batch of them.
    pub fn step(&mut self, rng: &mut Rng) {
        let (changes, new) = self.batch(rng);
        let handles = self.world.apply(changes).unwrap();
        assert_eq!(handles.len(), new.len());
        self.things.extend(handles.into_iter().zip(new));
    }

    /// A batch that could be made now.
    pub fn some_changes(&self, rng: &mut Rng) -> Vec<Change> {
        self.clone().batch(rng).0
    }

    fn batch(&mut self, rng: &mut Rng) -> (Vec<Change>, Vec<Thing>) {
        let (mut changes, mut new) = (Vec::new(), Vec::new());
        for _ in 0..rng.pick(&[1, 1, 1, 2, 5]) {
            let id = rng.choice(self.things.keys().copied().collect::<Vec<_>>());
            changes.push(match id.filter(|_| rng.u8(..5) < 3) {
                Some(id) => self.alter(id, rng),
                None => {
                    new.push(self.new_thing(rng));
                    placing(&new[new.len() - 1]).unwrap()
                }
            });
        }
        (changes, new)
    }

    fn alter(&mut self, id: ObstacleId, rng: &mut Rng) -> Change {
        let (anywhere, nudge) = (self.pose(rng), rng.offset(4.0) * self.level.voxel_size);
        let thing = self.things.get_mut(&id).unwrap();
        match &mut thing.kind {
            Kind::Leaf { is_open, .. } if rng.u8(..8) > 0 => {
                *is_open = rng.u8(..3) > 0;
                if *is_open { Change::Open(id) } else { Change::Close(id) }
            }
            Kind::Added(_) | Kind::Carved(_) | Kind::Prop if rng.bool() => {
                let nudged = Pose::new(narrow(wide(thing.pose.position) + nudge), thing.pose.rotation);
                thing.pose = rng.pick(&[anywhere, nudged]);
                Change::Move(id, thing.pose)
            }
            _ => {
                self.things.remove(&id);
                Change::Remove(id)
            }
        }
    }

    fn pose(&self, rng: &mut Rng) -> Pose {
        let rotation = if rng.u8(..3) == 0 { rng.rotation() } else { DQuat::IDENTITY };
        let outside = self.level.metres(rng.within(self.level.min - 12.0, self.level.max + 12.0));
        let position = if rng.bool() { outside } else { self.level.awkward_point(rng) };
        Pose::new(position, rotation.as_quat().into())
    }

    fn new_thing(&self, rng: &mut Rng) -> Thing {
        let (unit, span) = (self.level.voxel_size, self.level.max - self.level.min);
        let mut size = rng.within(DVec3::ZERO, DVec3::splat(24.0));
        let choice = rng.u8(if self.only_meshes { 0..6 } else { 0..10 });
        if choice < 2 {
            // A wall across the level.
            let axis = rng.pick(&[0, 0, 2]);
            size = span * 2.5;
            size[axis] = rng.pick(&[0.0, 1.0, 4.0]);
        }
        let size = narrow(size * unit);
        let mut triangles = cuboid(size.map(|side| -side / 2.0), size.map(|side| side / 2.0));
        let shape = match choice {
            4 | 5 => {
                // With a face missing it is a cup, and hollow.
                triangles.truncate(rng.pick(&[10, 12]));
                let indices: Vec<_> =
                    (0..triangles.len() as u32).map(|n| [0, 1, 2].map(|k| 3 * n + k)).collect();
                PathfindingObstacle::mesh(triangles.as_flattened(), &indices).unwrap()
            }
            6 | 7 => {
                triangles.clear();
                PathfindingObstacle::capsule(size[0] / 2.0, size[1] * rng.pick(&[0.0, 3.0]))
            }
            _ => PathfindingObstacle::cuboid(size),
        };
        let is_hole = choice >= 7 || (!self.only_meshes && rng.u8(..8) == 0);
        Thing {
            kind: if is_hole { Kind::Carved(shape) } else { Kind::Added(shape) },
            pose: self.pose(rng),
            triangles,
        }
    }

    /// A new world that is given the outcome of the changes, in one batch and in another order.
    pub fn fresh(&self, rng: &mut Rng) -> World {
        let mut world = World::new(self.world.map());
        let mut changes: Vec<_> = self.things.values().filter_map(placing).collect();
        for baked in self.world.map().obstacles() {
            changes.extend(match self.things.get(&baked.id) {
                None => Some(Change::Remove(baked.id)),
                Some(Thing { kind: Kind::Leaf { is_open: true, .. }, .. }) => Some(Change::Open(baked.id)),
                Some(thing) => (thing.pose != baked.pose).then_some(Change::Move(baked.id, thing.pose)),
            });
        }
        rng.shuffle(&mut changes);
        world.apply(changes).unwrap();
        world
    }

    /// The static triangles, and those of all that stands now.
    pub fn triangles(&self) -> Vec<Triangle> {
        let mut all = self.level.scene.statics[0].triangles.clone();
        for Thing { kind, pose, triangles } in self.things.values() {
            let rotation = DQuat::from_array(pose.rotation.map(f64::from)).normalize();
            match kind {
                Kind::Carved(_) => {}
                Kind::Leaf { is_open: true, open } => all.extend(open),
                _ => all.extend(mapped(triangles, |corner| wide(pose.position) + rotation * corner)),
            }
        }
        all
    }

    /// As often as not, close to something that was placed.
    pub fn point(&self, rng: &mut Rng) -> Point {
        let centres: Vec<_> =
            self.things.values().map(|thing| self.level.voxels(thing.pose.position)).collect();
        let Some(centre) = rng.choice(centres).filter(|_| rng.bool()) else { return self.level.point(rng) };
        self.level.metres((centre + rng.offset(16.0)).clamp(self.level.min + 0.3, self.level.max - 0.3))
    }

    pub fn assert_poses(&self, world: &World) {
        self.things.iter().for_each(|(&id, thing)| assert_eq!(world.pose(id), Some(thing.pose)));
    }
}

fn placing(thing: &Thing) -> Option<Change> {
    let posed =
        |shape: &PathfindingObstacle| shape.clone().at(thing.pose.position).rotated(thing.pose.rotation);
    match &thing.kind {
        Kind::Added(shape) => Some(Change::Add(posed(shape))),
        Kind::Carved(shape) => Some(Change::Carve(posed(shape))),
        _ => None,
    }
}
