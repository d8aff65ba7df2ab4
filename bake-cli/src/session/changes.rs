//! The requests that change the world.

use anyhow::{Context, Result, bail, ensure};
use navbake_runtime::{Change, ObstacleId, PathfindingObstacle, Pose};
use serde_json::{Value, json};

use super::Session;
use super::lookup::{self, Point};
use super::request::{Moving, Placing, Request, Shapes};
use super::traversals::TraversalChange;
use crate::text::suggestion;

/// Some changes, and what they do to the script's ids if they succeed.
#[derive(Default)]
struct Batch {
    changes: Vec<Change>,
    of_traversals: Vec<TraversalChange>,
    /// One for each handle that `changes` give out.
    added: Vec<String>,
    added_traversals: Vec<String>,
    removed: Vec<String>,
}

impl Batch {
    fn adds(&self, id: &str) -> bool {
        self.added.iter().chain(&self.added_traversals).any(|added| added == id)
    }
}

impl Session {
    /// Makes all of the changes, or none.
    pub fn change(&mut self, requests: Vec<Request>) -> Result<Value> {
        let mut batch = Batch::default();
        for request in requests {
            self.add_to(&mut batch, request)?;
        }
        // The runtime's batches hold no traversals, so those are undone by going back to a copy.
        let is_mixed = batch.of_traversals.len() + batch.changes.len().min(1) > 1;
        let before = is_mixed.then(|| self.world.clone());
        let made = self.clock.time(|| {
            for change in batch.of_traversals {
                change.make(&mut self.world)?;
            }
            self.world.apply(batch.changes)
        });
        if let (Err(_), Some(before)) = (&made, before) {
            self.world = before;
        }
        let handles = made?;
        for id in &batch.removed {
            if self.cast.has(id) {
                self.cast.remove(id)?;
            } else {
                self.ids.remove(id);
            }
        }
        self.ids.extend(batch.added.into_iter().zip(handles));
        Ok(json!({}))
    }

    fn add_to(&self, batch: &mut Batch, request: Request) -> Result<()> {
        match request {
            Request::Add(Placing { id, area, shape }) => {
                self.ensure_free(&id, batch)?;
                let shape = self.obstacle(shape)?;
                batch.changes.push(match area {
                    Some(area) => Change::Paint(area, shape),
                    None => Change::Add(shape),
                });
                batch.added.push(id);
            }
            Request::Carve(Placing { id, area, shape }) => {
                ensure!(area.is_none(), "a hole has no `area`; paint one with `add`");
                self.ensure_free(&id, batch)?;
                batch.changes.push(Change::Carve(self.obstacle(shape)?));
                batch.added.push(id);
            }
            Request::Traversal(keys) => {
                self.ensure_free(&keys.id, batch)?;
                batch.added_traversals.push(keys.id.clone());
                batch.of_traversals.push(self.new_traversal(keys)?);
            }
            Request::Switch { id, on } => {
                ensure!(!batch.adds(&id), "{id:?} is added in this batch, so it cannot change in it");
                batch.of_traversals.push(TraversalChange::Switch(self.find_traversal(&id)?.0, on));
            }
            Request::Move(moving)
                if moving.from.is_some() || moving.to.is_some() || self.is_only_traversal(&moving.id) =>
            {
                batch.of_traversals.push(self.moved_traversal(&moving)?);
            }
            Request::Move(Moving { id, position, rotation, .. }) => {
                let (handle, pose) = self.find(&id, batch)?;
                let pose = self.pose(pose, position, rotation)?;
                batch.changes.extend(self.with_ground(handle).map(|handle| Change::Move(handle, pose)));
            }
            Request::Remove { id } => {
                if self.is_only_traversal(&id) && !batch.adds(&id) {
                    batch.of_traversals.push(TraversalChange::Remove(self.find_traversal(&id)?.0));
                } else if !self.cast.has(&id) || batch.adds(&id) {
                    batch.changes.extend(self.with_ground(self.find(&id, batch)?.0).map(Change::Remove));
                }
                batch.removed.push(id);
            }
            Request::Door { name, open } => {
                let doors = lookup::doors(&self.map, std::slice::from_ref(&name))?.into_iter();
                let standing: Vec<_> = doors.filter(|&door| self.world.pose(door).is_some()).collect();
                ensure!(name == "*" || !standing.is_empty(), "{name:?} was removed");
                batch.changes.extend(standing.into_iter().map(if open {
                    Change::Open
                } else {
                    Change::Close
                }));
            }
            _ => bail!("a batch holds only add, carve, move, remove, door, traversal and switch"),
        }
        Ok(())
    }

    fn ensure_free(&self, id: &String, batch: &Batch) -> Result<()> {
        let is_taken = batch.adds(id) || (self.is_in_use(id) && !batch.removed.contains(id));
        ensure!(!is_taken, "the id {id:?} is in use; remove it first, or use `move`");
        Ok(())
    }

    /// Obstacles, areas, traversals, bots and fields share their ids, so that `remove` can take any.
    pub fn is_in_use(&self, id: &str) -> bool {
        self.present(id).is_some() || self.cast.has(id) || self.traversal_named(id).is_some()
    }

    /// A baked shape can have a traversal's name, and then comes first.
    fn is_only_traversal(&self, id: &str) -> bool {
        self.present(id).is_none() && self.traversal_named(id).is_some()
    }

    /// The handle and pose of the shape that has this id or baked name.
    fn present(&self, id: &str) -> Option<(ObstacleId, Pose)> {
        let handles =
            [self.ids.get(id).copied(), self.map.obstacle(id), self.map.area(id).map(|area| area.id)];
        handles.into_iter().flatten().find_map(|handle| Some((handle, self.world.pose(handle)?)))
    }

    /// A handle, and if it is a prop whose ground belongs to an area, the handle of that ground.
    fn with_ground(&self, handle: ObstacleId) -> impl Iterator<Item = ObstacleId> + use<> {
        let ground = self
            .map
            .obstacle_info(handle)
            .and_then(|prop| self.map.area(prop.name).filter(|area| area.is_floor && area.pose == prop.pose));
        [handle].into_iter().chain(ground.map(|area| area.id).filter(|&id| self.world.pose(id).is_some()))
    }

    fn find(&self, id: &str, batch: &Batch) -> Result<(ObstacleId, Pose)> {
        ensure!(!batch.adds(id), "{id:?} is added in this batch, so it cannot change in it");
        ensure!(!self.cast.has(id), "{id:?} is no obstacle; change it with `bot` or `field`");
        self.present(id).with_context(|| {
            let baked = self
                .map
                .obstacles()
                .filter(|baked| self.world.pose(baked.id).is_some())
                .map(|baked| baked.name)
                .chain(
                    self.map.areas().filter(|area| self.world.pose(area.id).is_some()).map(|area| area.name),
                )
                .chain(self.world.traversals().map(|(_, traversal)| traversal.name.as_str()));
            format!(
                "the world has no obstacle {id:?}; {}",
                suggestion(id, self.ids.keys().map(String::as_str).chain(baked).chain(self.cast.ids()))
            )
        })
    }

    /// `pose`, with whatever is given in place of its parts.
    fn pose(&self, pose: Pose, position: Option<Point>, rotation: Option<[f32; 4]>) -> Result<Pose> {
        let position = position.map_or(Ok(pose.position), |position| position.locate(&self.map))?;
        Ok(Pose::new(position, rotation.unwrap_or(pose.rotation)))
    }

    pub fn obstacle(&self, shapes: Shapes) -> Result<PathfindingObstacle> {
        let Shapes { cuboid, sphere, capsule, mesh, copy } = shapes;
        let (shape, position, rotation) = match (cuboid, sphere, capsule, mesh, copy) {
            (Some(it), None, None, None, None) => {
                (PathfindingObstacle::cuboid(it.size), Some(it.center), it.rotation)
            }
            (None, Some(it), None, None, None) => {
                (PathfindingObstacle::sphere(it.radius), Some(it.center), None)
            }
            (None, None, Some(it), None, None) => {
                (PathfindingObstacle::capsule(it.radius, it.length), Some(it.center), it.rotation)
            }
            (None, None, None, Some(it), None) => {
                (PathfindingObstacle::mesh(&it.vertices, &it.triangles)?, it.position, it.rotation)
            }
            (None, None, None, None, Some(it)) => {
                let names = || suggestion(&it.of, self.map.obstacles().map(|baked| baked.name));
                let id = self
                    .map
                    .obstacle(&it.of)
                    .with_context(|| format!("the map has no obstacle {:?}; {}", it.of, names()))?;
                (PathfindingObstacle::copy_of(&self.map, id)?, it.position, it.rotation)
            }
            _ => bail!("give exactly one of box, sphere, capsule, mesh and copy"),
        };
        let pose = self.pose(shape.pose(), position, rotation)?;
        Ok(shape.at(pose.position).rotated(pose.rotation))
    }
}
