//! The changes that a game makes to a world, and the checks that come before any of them is made.

use navbake_core::grid::{MAX_COORDINATE, Span};
use navbake_core::kernels::{MAX_OBSTACLE_BLOCKS, Solid, bounding_voxels};
use rustc_hash::{FxHashMap, FxHashSet};

use super::placing::CheckedChange;
use super::{PathfindingObstacle, Role, World, WorldError};
use crate::map::{AgentId, ObstacleId, ObstacleKind, Pose};
use crate::space::ObstacleState;

/// The most blocks that the boxes around a world's shapes overlap, summed. A shape takes 64 bytes of a save
/// whatever its size, so without this a small save could ask for any amount of memory.
pub(super) const MAX_WEIGHT: u64 = 1 << 20;

/// The most blocks that the triangles of one mesh may cross, summed. Each takes memory while it is placed.
const MAX_CROSSINGS: u64 = 1 << 22;

/// One change of a batch. See [`World::apply`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// Like [`World::add`].
    Add(PathfindingObstacle),
    /// Like [`World::carve`].
    Carve(PathfindingObstacle),
    /// Like [`World::move_to`].
    Move(ObstacleId, Pose),
    /// Like [`World::remove`].
    Remove(ObstacleId),
    /// Like [`World::open`].
    Open(ObstacleId),
    /// Like [`World::close`].
    Close(ObstacleId),
    /// Like [`World::paint`].
    Paint(String, PathfindingObstacle),
}

impl World {
    /// Places an obstacle. It may overlap others, and may lie partly or wholly out of bounds.
    pub fn add(&mut self, obstacle: PathfindingObstacle) -> Result<ObstacleId, WorldError> {
        Ok(self.apply([Change::Add(obstacle)])?[0])
    }

    /// Cuts a hole in the static geometry. Obstacles and doors in the hole stay. Remove the handle to mend it.
    ///
    /// Only voxels wholly inside the shape open, so that agents keep clear of what remains. Let the shape
    /// extend two voxels past both faces of a wall.
    pub fn carve(&mut self, hole: PathfindingObstacle) -> Result<ObstacleId, WorldError> {
        Ok(self.apply([Change::Carve(hole)])?[0])
    }

    /// Gives an obstacle, a baked prop, a hole or a shape of an area a new pose. A bare position has no rotation.
    pub fn move_to(&mut self, id: ObstacleId, pose: impl Into<Pose>) -> Result<(), WorldError> {
        self.apply([Change::Move(id, pose.into())]).map(drop)
    }

    /// Removes an obstacle or a shape of an area, destroys a baked prop, door or window, or mends a hole.
    pub fn remove(&mut self, id: ObstacleId) -> Result<(), WorldError> {
        self.apply([Change::Remove(id)]).map(drop)
    }

    /// Opens a door or window: frees its opening and blocks the place where its leaf then stands.
    pub fn open(&mut self, door: ObstacleId) -> Result<(), WorldError> {
        self.apply([Change::Open(door)]).map(drop)
    }

    /// Closes a door or window.
    pub fn close(&mut self, door: ObstacleId) -> Result<(), WorldError> {
        self.apply([Change::Close(door)]).map(drop)
    }

    /// Makes all of the changes, in order, or none. A block that several of them touch is rebuilt once.
    ///
    /// Returns the handles of the [`Change::Add`]s, [`Change::Carve`]s and [`Change::Paint`]s, in order.
    pub fn apply(
        &mut self,
        changes: impl IntoIterator<Item = Change>,
    ) -> Result<Vec<ObstacleId>, WorldError> {
        let (checked, handles) = self.check(changes, self.next_handle)?;
        self.next_handle += handles.len() as u64;
        self.carry_out(checked);
        Ok(handles)
    }

    /// A copy with one more obstacle, that is right for this agent alone.
    pub(crate) fn trial_with(
        &self,
        obstacle: PathfindingObstacle,
        agent: AgentId,
    ) -> Result<Self, WorldError> {
        let (checked, _) = self.check([Change::Add(obstacle)], self.next_handle)?;
        let mut trial = self.clone();
        trial.carry_out_for(checked, agent.index()..self.agents.len().min(agent.index() + 1));
        Ok(trial)
    }

    /// Also returns the handles of the new shapes, which count up from `first_handle`.
    pub(super) fn check(
        &self,
        changes: impl IntoIterator<Item = Change>,
        first_handle: u64,
    ) -> Result<(Vec<CheckedChange>, Vec<ObstacleId>), WorldError> {
        let mut checked = Vec::new();
        let mut handles = Vec::new();
        // Changes are checked against the world as it is, so what the batch has removed is noted here.
        let mut removed = FxHashSet::default();
        for change in changes {
            let present =
                |id| self.own(id).filter(|id| !removed.contains(id)).ok_or(WorldError::Stale { id });
            let mut place = |obstacle: PathfindingObstacle, role| {
                let id = ObstacleId(first_handle + handles.len() as u64, obstacle.mark());
                handles.push(id);
                self.check_placing(id, obstacle, role)
            };
            checked.push(match change {
                Change::Add(obstacle) => place(obstacle, Role::Solid)?,
                Change::Carve(hole) => place(hole, Role::Hole)?,
                Change::Paint(name, shape) => {
                    self.check_area_name(&name)?;
                    place(shape, Role::Area { name: name.into(), is_floor: false })?
                }
                Change::Move(id, pose) => self.check_move(present(id)?, pose)?,
                Change::Open(id) => self.check_door(present(id)?, ObstacleState::Open)?,
                Change::Close(id) => self.check_door(present(id)?, ObstacleState::Exported)?,
                Change::Remove(id) => {
                    let removal = self.check_removal(present(id)?)?;
                    removed.insert(id);
                    removal
                }
            });
        }
        if self.excess_weight(&checked).is_some() {
            return Err(WorldError::Full);
        }
        Ok((checked, handles))
    }

    pub(super) fn check_placing(
        &self,
        id: ObstacleId,
        obstacle: PathfindingObstacle,
        role: Role,
    ) -> Result<CheckedChange, WorldError> {
        let weight = obstacle.with_solid(&self.map, |solid| {
            if let Role::Area { is_floor: true, .. } = role {
                return self.check_floor(solid);
            }
            let blocks = self.check_size(solid.span())?;
            self.check_surface(solid, blocks)?;
            Ok::<_, WorldError>(blocks)
        })??;
        Ok(CheckedChange::Place { id, obstacle, role, weight })
    }

    /// The weight that these changes would take the world to, if that is too much.
    ///
    /// A shape that they place twice counts twice, which also bounds the work.
    #[allow(clippy::disallowed_methods, reason = "a sum of integers")]
    pub(super) fn excess_weight(&self, checked: &[CheckedChange]) -> Option<u64> {
        let mut total = self.weight;
        for change in checked {
            if let CheckedChange::Place { weight, .. } = change {
                total += weight;
            }
        }
        if total <= MAX_WEIGHT {
            return None;
        }
        // Only near the limit is it worth finding what they take away, which counts once for each handle.
        let mut lifted = FxHashMap::default();
        for change in checked {
            if let CheckedChange::Place { id, .. } | CheckedChange::Remove(id) = change
                && let Some(placed) = self.placed.get(id)
            {
                lifted.insert(id, placed.weight);
            }
        }
        total -= lifted.values().sum::<u64>();
        (total > MAX_WEIGHT).then_some(total)
    }

    pub(super) fn check_move(&self, id: ObstacleId, pose: Pose) -> Result<CheckedChange, WorldError> {
        let (shape, role) = match (self.placed.get(&id), self.standing(id)) {
            (Some(placed), _) => (placed.obstacle.shape.clone(), placed.role.clone()),
            (None, Some((_, ObstacleKind::Prop))) => {
                self.check_removal(id)?;
                (PathfindingObstacle::copy_of(&self.map, id)?.shape, Role::Solid)
            }
            (None, Some(_)) => return Err(WorldError::NotMovable { id }),
            (None, None) => return Err(WorldError::Stale { id }),
        };
        self.check_placing(id, PathfindingObstacle { shape, pose }, role)
    }

    pub(super) fn check_removal(&self, id: ObstacleId) -> Result<CheckedChange, WorldError> {
        if !self.placed.contains_key(&id) {
            let (index, _) = self.standing(id).ok_or(WorldError::Stale { id })?;
            self.check_size(Span::from_corners(self.map.tables().scene.obstacles[index].corners[0]))?;
        }
        Ok(CheckedChange::Remove(id))
    }

    pub(super) fn check_door(
        &self,
        id: ObstacleId,
        state: ObstacleState,
    ) -> Result<CheckedChange, WorldError> {
        match self.standing(id) {
            Some((index, kind)) if kind != ObstacleKind::Prop => Ok(CheckedChange::State { index, state }),
            _ if self.pose(id).is_some() => Err(WorldError::NotADoor { id }),
            _ => Err(WorldError::Stale { id }),
        }
    }

    fn check_surface(&self, solid: &Solid, blocks: u64) -> Result<(), WorldError> {
        let Solid::Mesh { triangles, .. } = solid else { return Ok(()) };
        let fits = triangles.len() as u64 * blocks <= MAX_CROSSINGS || self.crossings(solid) <= MAX_CROSSINGS;
        if fits { Ok(()) } else { Err(WorldError::TooComplex) }
    }

    /// A road can run the length of a level, so only the blocks that it crosses count. Returns about how many.
    fn check_floor(&self, solid: &Solid) -> Result<u64, WorldError> {
        let (crossings, span) = (self.crossings(solid), solid.span());
        if crossings > MAX_CROSSINGS {
            return Err(WorldError::TooComplex);
        }
        let blocks = span.intersection(self.map.layout().extent).blocks();
        let columns = blocks.volume() / blocks.size().y.max(1) as u64;
        if blocks.is_empty() || is_precise(span) {
            Ok(crossings.min(columns))
        } else {
            Err(WorldError::TooLarge)
        }
    }

    /// A triangle crosses about as many blocks as the largest face of the box around it has.
    fn crossings(&self, solid: &Solid) -> u64 {
        let Solid::Mesh { triangles, .. } = solid else { return 0 };
        let crossings = triangles.iter().map(|triangle| {
            let around = bounding_voxels(triangle).intersection(self.map.layout().extent).blocks();
            around.volume() / around.size().min_element().max(1) as u64
        });
        crossings.fold(0, u64::saturating_add)
    }

    /// Returns the number of blocks that it overlaps.
    fn check_size(&self, span: Span) -> Result<u64, WorldError> {
        let blocks = span.intersection(self.map.layout().extent).blocks().volume();
        if blocks == 0 || (blocks <= MAX_OBSTACLE_BLOCKS && is_precise(span)) {
            Ok(blocks)
        } else {
            Err(WorldError::TooLarge)
        }
    }
}

/// With corners farther out, rounding could leave holes in the part that lies within the map.
fn is_precise(span: Span) -> bool {
    span.min.abs().max(span.max.abs()).max_element() < 2 * MAX_COORDINATE
}
