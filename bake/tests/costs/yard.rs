//! A world and its model, changed together.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use fastrand::Rng;
use glam::Vec3;
use navbake_bake::{AgentSpec, Bake, BakeOptions, Mesh, Node, Scene, Tag};
use navbake_runtime::{
    AgentId, Costs, Map, ObstacleId, Path, PathRequest, Pose, Search, Status, Traversal, TraversalId,
    Traversals, World,
};

use crate::model::{Form, Hop, Model, RADIUS, Shape};
use crate::oracle::{Oracle, VOXEL, on_grid};

/// A walker's yard is several chunks wide. A flyer's is smaller, to keep the oracle quick.
const SIZES: [Vec3; 2] = [Vec3::new(20.0, 0.0, 20.0), Vec3::new(12.0, 5.0, 12.0)];
const AREAS: [&str; 5] = ["Mud", "Marsh", "Road", "Lava", "Fog"];
const KINDS: [&str; 2] = ["ladder", "teleport"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mover {
    Walker,
    Flyer,
}

/// Nothing but a floor, or nothing at all, to just beyond the yard.
fn bare_map(mover: Mover) -> Map {
    let (size, mut scene) = (SIZES[mover as usize].as_dvec3(), Scene::new());
    let agent = if mover == Mover::Flyer {
        AgentSpec::flyer("bot", RADIUS)
    } else {
        let corners = [[-9.0, 0.0, -9.0], [60.0, 0.0, -9.0], [-9.0, 0.0, 60.0]];
        scene.add(Node::new(
            "Floor",
            Tag::Static,
            Mesh::from_triangles(vec![[corners[0], corners[1], corners[2]]]),
        ));
        AgentSpec::walker("bot", RADIUS, 1.8, 0.4)
    };
    let top = if mover == Mover::Flyer { size.y + 0.1 } else { 3.0 };
    let options = BakeOptions::new().voxel_size(0.1).bounds([[-0.1; 3], [size.x + 0.1, top, size.z + 0.1]]);
    Bake::new(&scene, &options.agent(agent)).run().unwrap().map
}

/// Runs `test` on a bare yard of each mover for each seed, and names the one that fails.
pub fn for_yards(counts: [u64; 2], mut test: impl FnMut(&mut Yard)) {
    let setting = |name| std::env::var(name).ok().map(|number| number.parse::<u64>().unwrap());
    let first = setting("NAVBAKE_FIRST_SEED").unwrap_or(0);
    for (mover, count) in [Mover::Walker, Mover::Flyer].into_iter().zip(counts) {
        for seed in first..first + count * setting("NAVBAKE_SEED_FACTOR").unwrap_or(1) {
            test(&mut Yard::new(mover, seed));
        }
    }
}

pub struct Yard {
    pub world: World,
    pub mover: Mover,
    pub random: Rng,
    pub seed: u64,
    walls: Vec<(ObstacleId, Shape)>,
    areas: Vec<(ObstacleId, Shape, &'static str)>,
    traversals: Vec<(TraversalId, Traversal, bool)>,
}

/// What a request says of areas and traversals.
#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub factors: Vec<(&'static str, f32)>,
    pub may_use: Vec<&'static str>,
}

impl Rules {
    pub fn apply(&self, request: PathRequest) -> PathRequest {
        let priced = |costs: Costs, &(area, factor): &(&str, f32)| {
            if factor.is_finite() { costs.cost(area, factor).unwrap() } else { costs.forbid(area) }
        };
        request.costs(self.factors.iter().fold(Costs::new(), priced)).may_use(Traversals::only(&self.may_use))
    }

    pub fn trip(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> PathRequest {
        self.apply(PathRequest::new(AgentId::default(), from.into().into(), to.into().into()))
    }
}

impl Yard {
    pub fn new(mover: Mover, seed: u64) -> Self {
        static MAPS: LazyLock<[Map; 2]> = LazyLock::new(|| [Mover::Walker, Mover::Flyer].map(bare_map));
        let (world, random) = (World::new(&MAPS[mover as usize]), Rng::with_seed(seed));
        Self { world, mover, random, seed, walls: Vec::new(), areas: Vec::new(), traversals: Vec::new() }
    }

    pub fn size(&self) -> Vec3 {
        SIZES[self.mover as usize]
    }

    /// A point at the height where the mover goes.
    pub fn at(&self, x: f32, z: f32) -> Vec3 {
        Vec3::new(x, self.size().y / 2.0, z)
    }

    /// A box through the whole height of the yard.
    pub fn block([west, north]: [f32; 2], [east, south]: [f32; 2]) -> Shape {
        Shape::between([west, -1.0, north], [east, 7.0, south])
    }

    pub fn add_wall(&mut self, shape: Shape) -> ObstacleId {
        let id = self.world.add(shape.obstacle()).unwrap();
        self.walls.push((id, shape));
        id
    }

    pub fn paint(&mut self, area: &'static str, shape: Shape) -> ObstacleId {
        let id = self.world.paint(area, shape.obstacle()).unwrap();
        self.areas.push((id, shape, area));
        id
    }

    pub fn add_traversal(&mut self, traversal: Traversal) -> TraversalId {
        let id = self.world.add_traversal(traversal.clone()).unwrap();
        self.traversals.push((id, traversal, true));
        id
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.f32()
    }

    /// On the oracle's grid.
    pub fn random_point(&mut self) -> Vec3 {
        let point = Vec3::from([(); 3].map(|()| self.random.f32())) * self.size();
        on_grid(point, self.size())
    }

    /// One at which the oracle has room.
    pub fn open_point(&mut self, oracle: &Oracle) -> Option<Vec3> {
        (0..100).map(|_| self.random_point()).find(|&point| oracle.is_open(point))
    }

    /// Its widths lie in these ranges. A walker's is tall, so that only its plan counts.
    fn random_shape(&mut self, widths: [[f32; 2]; 2]) -> Shape {
        let [x, z] = widths.map(|[low, high]| self.between(low, high));
        let is_tall = self.mover == Mover::Walker || self.random.bool();
        let height = if is_tall { 14.0 } else { self.between(1.5, 5.0) };
        let turn = if self.random.bool() {
            self.between(0.0, TAU)
        } else {
            f32::from(self.random.u8(..2)) * TAU / 4.0
        };
        let is_round = widths[0] == widths[1] && self.random.u8(..3) == 0;
        let form = match is_round {
            true => Form::Capsule(x / 2.0, if is_tall { height } else { 0.0 }),
            false => Form::Cuboid(Vec3::new(x, height, z), turn),
        };
        Shape { centre: self.random_point() + self.between(0.0, 2.0 * VOXEL), form }
    }

    pub fn add_random_wall(&mut self) {
        let shape = self.random_shape([[0.2, 1.0], [2.0, 0.7 * self.size().x]]);
        self.add_wall(shape);
    }

    pub fn paint_at_random(&mut self) {
        let (area, width) = (self.random.choice(AREAS).unwrap(), self.size().x);
        let is_strip = area == "Road" || self.random.u8(..3) == 0;
        let shape = self.random_shape(if is_strip {
            [[1.5, 3.0], [0.5 * width, 2.0 * width]]
        } else {
            [[2.0, 0.45 * width]; 2]
        });
        self.paint(area, shape);
    }

    pub fn add_random_traversal(&mut self) {
        let [from, to] = [(); 2].map(|()| self.random_point());
        let traversal = Traversal::new(self.random.choice(KINDS).unwrap(), from.into(), to.into());
        let cost = [0.0, 1.0, 5.0, 30.0][self.random.usize(..4)];
        let traversal = traversal.both_ways(self.random.bool()).cost(cost);
        self.add_traversal(traversal);
    }

    /// Adds, moves, switches or removes one thing.
    pub fn change_at_random(&mut self) {
        let (choice, pick, place) = (self.random.u8(..8), self.random.usize(..1000), self.random_point());
        match choice {
            0 => self.add_random_wall(),
            1 => self.paint_at_random(),
            2 if !self.walls.is_empty() => {
                self.world.remove(self.walls.swap_remove(pick % self.walls.len()).0).unwrap()
            }
            3 if !self.areas.is_empty() => {
                self.world.remove(self.areas.swap_remove(pick % self.areas.len()).0).unwrap()
            }
            4 | 5 if !self.areas.is_empty() => {
                let count = self.areas.len();
                let (id, shape, _) = &mut self.areas[pick % count];
                shape.centre = place;
                self.world.move_to(*id, Pose::new(place.into(), shape.obstacle().pose().rotation)).unwrap();
            }
            6 if !self.traversals.is_empty() => {
                let count = self.traversals.len();
                let (id, _, is_on) = &mut self.traversals[pick % count];
                *is_on = !*is_on;
                self.world.switch_traversal(*id, *is_on).unwrap();
            }
            7 if !self.traversals.is_empty() => {
                self.world
                    .remove_traversal(self.traversals.swap_remove(pick % self.traversals.len()).0)
                    .unwrap();
            }
            _ => {}
        }
    }

    /// `Fog` is never listed.
    pub fn random_rules(&mut self) -> Rules {
        let factors = [
            ("Mud", self.between(1.2, 4.0)),
            ("Marsh", self.between(4.0, 20.0)),
            ("Road", self.between(0.2, 0.9)),
            ("Lava", f32::INFINITY),
        ];
        Rules {
            factors: factors.into_iter().filter(|_| self.random.u8(..5) > 0).collect(),
            may_use: KINDS.into_iter().filter(|_| self.random.u8(..4) > 0).collect(),
        }
    }

    pub fn model(&self, rules: &Rules) -> Model {
        let factor = |area| rules.factors.iter().find(|&&(name, _)| name == area).map(|&(_, factor)| factor);
        let mut hops = Vec::new();
        for (_, traversal, is_on) in &self.traversals {
            let [from, to] = [traversal.from, traversal.to].map(Vec3::from);
            let cost = traversal.cost.unwrap_or(from.distance(to));
            if *is_on && rules.may_use.contains(&traversal.kind.as_str()) {
                hops.push(Hop { from, to, cost });
                hops.extend(traversal.both_ways.then_some(Hop { from: to, to: from, cost }));
            }
        }
        Model {
            size: self.size(),
            walls: self.walls.iter().map(|&(_, shape)| shape).collect(),
            areas: self.areas.iter().filter_map(|&(_, shape, area)| Some((shape, factor(area)?))).collect(),
            hops,
        }
    }

    /// The path, if there is one. Reachability must agree, and cost no node if there is none.
    #[track_caller]
    pub fn find(&self, request: &PathRequest) -> Option<Path> {
        let mut search = Search::new();
        let status = search.run(&self.world, request);
        assert_eq!(status == Status::Found, self.world.is_reachable(request), "{status:?} for {request:?}");
        if status != Status::Found {
            assert_eq!(search.expanded(), 0, "{status:?} took a search");
            return None;
        }
        assert!(self.world.is_path_clear(search.path()));
        Some(search.path().clone())
    }
}

impl Drop for Yard {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the failing seed is {}, for a {:?}", self.seed, self.mover);
        }
    }
}
