//! The requests that change the world, save it or restore it.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use navbake_runtime::{Change, ObstacleId, PathfindingObstacle, Pose, World};
use serde_json::{Value, json};

use super::Session;
use super::lookup::{self, Point};
use super::request::{Placing, Request, Shapes};
use crate::output::{Kind, ensure_replaceable, replace};
use crate::text::suggestion;

/// What a batch does to the script's ids, if it succeeds.
#[derive(Default)]
struct Renames {
    added: Vec<String>,
    removed: Vec<String>,
}

impl Session {
    /// Makes all of the changes, or none.
    pub fn change(&mut self, requests: Vec<Request>) -> Result<Value> {
        let mut changes = Vec::new();
        let mut renames = Renames::default();
        for request in requests {
            match request {
                Request::Add(placing) => changes.push(Change::Add(self.place(placing, &mut renames)?)),
                Request::Carve(placing) => changes.push(Change::Carve(self.place(placing, &mut renames)?)),
                Request::Move { id, position, rotation } => {
                    let (id, pose) = self.find(&id, &renames)?;
                    changes.push(Change::Move(id, self.pose(pose, position, rotation)?));
                }
                Request::Remove { id } => {
                    changes.push(Change::Remove(self.find(&id, &renames)?.0));
                    renames.removed.push(id);
                }
                Request::Door { name, open } => {
                    let doors = lookup::doors(&self.map, std::slice::from_ref(&name))?.into_iter();
                    let standing: Vec<_> = doors.filter(|&door| self.world.pose(door).is_some()).collect();
                    ensure!(name == "*" || !standing.is_empty(), "{name:?} was removed");
                    changes.extend(standing.into_iter().map(if open { Change::Open } else { Change::Close }));
                }
                _ => bail!("a batch holds only add, carve, move, remove and door"),
            }
        }
        let handles = self.clock.time(|| self.world.apply(changes))?;
        for id in &renames.removed {
            self.ids.remove(id);
        }
        self.ids.extend(renames.added.into_iter().zip(handles));
        Ok(json!({}))
    }

    fn place(&self, Placing { id, shape }: Placing, renames: &mut Renames) -> Result<PathfindingObstacle> {
        let is_taken =
            renames.added.contains(&id) || (self.present(&id).is_some() && !renames.removed.contains(&id));
        ensure!(!is_taken, "the id {id:?} is in use; remove it first, or use `move`");
        renames.added.push(id);
        self.obstacle(shape)
    }

    /// The handle and pose of what has this id or baked name.
    fn present(&self, id: &str) -> Option<(ObstacleId, Pose)> {
        let handle = self.ids.get(id).copied().or_else(|| self.map.obstacle(id))?;
        Some((handle, self.world.pose(handle)?))
    }

    fn find(&self, id: &str, renames: &Renames) -> Result<(ObstacleId, Pose)> {
        ensure!(
            !renames.added.iter().any(|added| added == id),
            "{id:?} is added in this batch, so it cannot change in it"
        );
        self.present(id).with_context(|| {
            let baked = self
                .map
                .obstacles()
                .filter(|baked| self.world.pose(baked.id).is_some())
                .map(|baked| baked.name);
            format!(
                "the world has no obstacle {id:?}; {}",
                suggestion(id, self.ids.keys().map(String::as_str).chain(baked))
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

    pub fn save(&mut self, file: &Path) -> Result<Value> {
        // Both first, so that a refusal leaves no save without its ids.
        ensure_replaceable(file, Kind::Save)?;
        ensure_replaceable(&ids_file(file), Kind::SaveIds)?;
        let bytes = self.clock.time(|| self.world.save())?;
        let ids: BTreeMap<_, _> = self.ids.iter().map(|(id, handle)| (id, handle.to_bits())).collect();
        replace(file, Kind::Save, |out| Ok(out.write_all(&bytes)?))?;
        replace(&ids_file(file), Kind::SaveIds, |out| Ok(serde_json::to_writer(out, &ids)?))?;
        Ok(json!({ "bytes": bytes.len() }))
    }

    pub fn restore(&mut self, file: &Path) -> Result<Value> {
        let unreadable = |file: &Path| format!("cannot restore {}", file.display());
        let bytes = read(file).with_context(|| unreadable(file))?;
        let restored =
            self.clock.time(|| World::restore(&self.map, &bytes)).with_context(|| unreadable(file))?;
        // A game's own save has no ids.
        let ids: BTreeMap<String, u64> = match read(&ids_file(file)) {
            Ok(text) => serde_json::from_slice(&text).with_context(|| unreadable(&ids_file(file)))?,
            Err(_) => BTreeMap::new(),
        };
        let ids = ids.into_iter().map(|(id, handle)| (id, ObstacleId::from_bits(handle)));
        let (dropped, kept): (BTreeMap<_, _>, _) =
            ids.partition(|(_, handle)| restored.world.pose(*handle).is_none());
        self.world = restored.world;
        self.ids = kept;
        Ok(json!({ "missing": restored.missing, "dropped": dropped.into_keys().collect::<Value>() }))
    }
}

/// A device or a pipe may never end.
fn read(file: &Path) -> Result<Vec<u8>> {
    ensure!(file.metadata()?.is_file(), "it is not a regular file");
    Ok(std::fs::read(file)?)
}

/// The save is the runtime's own format, so the script's ids go beside it.
fn ids_file(save: &Path) -> PathBuf {
    save.with_added_extension("ids.json")
}
