//! Calls everything that the runtime offers, often with NaN, infinite or far-away arguments.

use fastrand::Rng;
use navbake_runtime::{
    AgentId, Area, Change, Cooldown, Costs, Doors, Field, FieldRequest, Map, Metric, Npc, NpcOptions,
    ObstacleId, Path, PathRequest, PathfindingObstacle, Pilot, Pose, Priority, RouteFollower, RouteProgress,
    Scheduler, Search, Status, Temper, Traversal, TraversalId, Traversals, Wander, World,
};

use super::specimens::{AREAS, SPECIMENS, Specimen, TETRAHEDRON};
use crate::build::{Point, agents};
use crate::seeds::Draw;

const ODD: [f32; 11] = [f32::NAN, f32::INFINITY, f32::MAX, 1e30, 1e18, 3e9, 2.2e8, 1e6, 1e-30, 1e-45, 0.0];
/// Far more steps than any specimen needs.
const PATIENCE: usize = 2000;

pub struct Player<'a> {
    world: World,
    specimen: &'a Specimen,
    rng: Rng,
    /// Whether the action under way gets odd numbers.
    is_hostile: bool,
    agent: AgentId,
    handles: Vec<ObstacleId>,
    search: Search,
    field: Field,
    scheduler: Scheduler,
}

impl<'a> Player<'a> {
    const ACTIONS: [fn(&mut Self); 18] = [
        Self::read_catalog,
        Self::find_path,
        Self::find_path,
        Self::find_path_during_a_change,
        Self::look_around,
        Self::ask_about_sectors,
        Self::schedule,
        Self::fly,
        Self::read_field,
        Self::follow_route,
        Self::run_npc,
        Self::change,
        Self::change,
        Self::change_in_a_batch,
        Self::change_traversals,
        Self::ask_about_ways,
        Self::save_and_restore,
        Self::build_grid,
    ];

    pub fn new(world: World, specimen: &'a Specimen) -> Self {
        let added = (1..10).map(ObstacleId::from_bits).filter(|&id| world.pose(id).is_some());
        let handles = world
            .map()
            .obstacles()
            .map(|baked| baked.id)
            .chain(world.map().areas().map(|baked| baked.id))
            .chain(added);
        let handles = handles.chain([ObstacleId::from_bits(u64::MAX)]).collect();
        let (agent, search, field, scheduler) = Default::default();
        Self {
            world,
            specimen,
            rng: Rng::with_seed(0),
            is_hostile: false,
            agent,
            handles,
            search,
            field,
            scheduler,
        }
    }

    pub fn act(&mut self, action: u8, manner: u8, seed: u64) {
        // A random level has an agent that the house and the grid do not have.
        let map = if manner % 32 == 31 { &SPECIMENS[2].map } else { self.world.map() };
        let agents = agents(map);
        self.agent = agents[usize::from(manner) % agents.len()];
        (self.rng, self.is_hostile) = (Rng::with_seed(seed), manner >= 160);
        Self::ACTIONS[usize::from(action) % Self::ACTIONS.len()](self);
    }

    fn number(&mut self, ordinary: f32) -> f32 {
        match self.is_hostile && self.rng.u8(..4) == 0 {
            true => self.rng.pick(&ODD) * self.rng.pick(&[-1.0, 1.0]),
            false => ordinary,
        }
    }

    /// Ordinarily up to this many voxels.
    fn length(&mut self, voxels: f32) -> f32 {
        let ordinary = self.rng.f32() * voxels * self.specimen.map.voxel_size();
        self.number(ordinary)
    }

    fn count(&mut self, ordinary: u32) -> u32 {
        if self.is_hostile { self.rng.pick(&[0, 1, ordinary, u32::MAX]) } else { ordinary }
    }

    fn disturbed(&mut self, point: Point) -> Point {
        if self.rng.u8(..3) == 0 { point.map(|at| self.number(at)) } else { point }
    }

    fn point(&mut self) -> Point {
        let spot = self.rng.pick(&self.specimen.spots);
        self.disturbed(spot)
    }

    fn doors(&mut self) -> Doors {
        let some = Doors::only(self.handles.iter().copied().filter(|_| self.rng.bool()));
        self.rng.pick(&[Doors::none(), Doors::all(), some])
    }

    fn costs(&mut self) -> Costs {
        let mut costs = Costs::new();
        for area in AREAS {
            let factor = self.rng.pick(&[0.001, 0.5, 3.0, 1e6]);
            costs = match self.rng.u8(..6) {
                0 => costs.forbid(area),
                1 => costs.cost(area, self.number(factor)).unwrap_or_default(),
                _ => costs,
            };
        }
        costs
    }

    fn may_use(&mut self) -> Traversals {
        self.rng.pick(&[Traversals::none(), Traversals::all(), Traversals::only(["drop", "ladder", "lift"])])
    }

    fn request(&mut self) -> PathRequest {
        let request = match self.rng.u8(..6) {
            0 => PathRequest::to_any(
                self.agent,
                self.point(),
                &[(); 3].map(|()| self.point())[self.rng.usize(..=3)..],
            ),
            _ => PathRequest::new(self.agent, self.point(), self.point()),
        };
        let request = request.doors(self.doors()).costs(self.costs()).may_use(self.may_use());
        let request = request.closest(self.rng.bool()).max_nodes(self.count(u32::MAX));
        match self.rng.u8(..4) {
            0 => request.back_off(self.length(4.0)),
            1 => request.turn_radius(self.length(6.0)),
            2 => request.snap(self.length(12.0)),
            _ => request,
        }
    }

    fn pose(&mut self) -> Pose {
        let rotation = self.rng.rotation().as_quat().to_array().map(|part| self.number(part));
        Pose::new(self.point(), rotation)
    }

    fn shape(&mut self) -> PathfindingObstacle {
        let pose = self.pose();
        let shape = match self.rng.u8(..4) {
            0 => PathfindingObstacle::cuboid([(); 3].map(|()| self.length(20.0))),
            1 => PathfindingObstacle::capsule(self.length(8.0), self.length(12.0)),
            2 => {
                let corners = [[(); 3]; 4].map(|corner| corner.map(|()| self.length(20.0)));
                PathfindingObstacle::mesh(&corners, &TETRAHEDRON).unwrap()
            }
            _ => PathfindingObstacle::copy_of(self.world.map(), self.rng.pick(&self.handles))
                .unwrap_or_else(|_| PathfindingObstacle::sphere(self.length(8.0))),
        };
        shape.at(pose.position).rotated(pose.rotation)
    }

    fn read_catalog(&mut self) {
        let (world, map) = (&self.world, self.world.map());
        _ = (map.bounds(), map.voxel_size(), format!("{world:?}"));
        map.agents().for_each(|agent| _ = map.agent(agent.name));
        map.markers().for_each(|marker| _ = map.marker(marker.name));
        for baked in map.obstacles() {
            _ = (map.obstacle(baked.name), map.obstacle_info(baked.id));
            _ = (world.pose(baked.id), world.door_state(baked.id));
        }
        for sector in map.sectors() {
            _ = (map.sector(sector.name), map.sector_info(sector.id), map.openings_of(sector.id).count());
        }
        map.openings().for_each(|opening| _ = opening.fits(self.agent));
        world.walkable_cells(self.agent);
    }

    fn finish_search(&mut self) {
        let has_ended = (0..PATIENCE).any(|_| self.search.advance(&self.world, 1000) != Status::Searching);
        assert!(has_ended, "a search never ends");
        assert_finite(self.search.path().waypoints().iter().map(|waypoint| waypoint.position));
        self.world.is_path_clear(self.search.path());
    }

    fn find_path(&mut self) {
        let request = self.request();
        self.search.start(&request);
        self.finish_search();
    }

    fn find_path_during_a_change(&mut self) {
        let (request, budget) = (self.request(), self.count(8));
        self.search.start(&request);
        _ = self.search.advance(&self.world, budget);
        self.change();
        self.finish_search();
    }

    fn look_around(&mut self) {
        let (agent, from, to, within) = (self.agent, self.point(), self.point(), self.length(30.0));
        _ = (self.world.is_free(agent, from), self.world.line_of_sight(agent, from, to));
        assert_finite(self.world.ray_cast(from, to).map(|hit| hit.position));
        assert_finite(self.world.nearest_free(agent, from, within));
        assert_finite(self.world.floor(agent, from).map(|height| [height; 3]));
        assert_finite(self.world.slide(agent, from, to));
        assert_finite(
            self.world.wall(agent, from, within).map(|wall| wall.normal.map(|at| at * wall.distance)),
        );
        assert_finite(self.world.random_point(agent, from, Area::Within(within), 1));
        let bounds = [from.map(|at| at - within), from.map(|at| at + within)];
        let solids = self.world.solids_in(bounds).flat_map(|part| part.boxes());
        let sectors = self.world.sectors_in(bounds).flat_map(|part| part.boxes());
        let free_space = self.world.free_space_in(agent, bounds).flat_map(|part| part.boxes());
        for corner in solids.chain(sectors).chain(free_space).flatten() {
            assert_finite(Some(corner));
        }
    }

    fn ask_about_ways(&mut self) {
        let (request, within) = (self.request(), self.length(30.0));
        let (world, map) = (&self.world, self.world.map());
        for baked in map.areas() {
            _ = (map.area(baked.name), world.pose(baked.id));
        }
        for (id, traversal) in map.traversals() {
            _ = (map.traversal(&traversal.name), world.traversal(id), world.traversal_kind(id));
        }
        _ = (world.areas(), world.leaps(self.agent));
        assert_finite(world.traps(&request).iter().flat_map(|trap| [trap.from, trap.to]));
        assert_finite(world.random_point_for(&request, Area::Within(within), 3));
        let bounds = [-within, within].map(|offset| request.from.map(|at| at + offset));
        assert_finite(world.areas_in(self.agent, bounds).flat_map(|part| part.boxes()).flatten());
    }

    fn change_traversals(&mut self) {
        let known = self.world.traversals().map(|(id, _)| id);
        let ids: Vec<_> = known.chain([TraversalId::DROP, TraversalId::from_bits(3)]).collect();
        let (id, mut traversal) = (self.rng.pick(&ids), Traversal::new("lift", self.point(), self.point()));
        traversal.both_ways = self.rng.bool();
        traversal.cost = self.rng.bool().then(|| self.length(20.0));
        _ = match self.rng.u8(..4) {
            0 => self.world.remove_traversal(id),
            1 => self.world.switch_traversal(id, self.rng.bool()),
            _ => self.world.add_traversal(traversal).map(drop),
        };
    }

    fn ask_about_sectors(&mut self) {
        let (request, doors, from) = (self.request(), self.doors(), self.point());
        _ = (self.world.is_reachable(&request), self.world.sector_route(&request));
        let of_the_house = self.rng.choice(SPECIMENS[0].map.sectors()).map(|sector| sector.id);
        for sector in [self.world.sector_at(from), of_the_house].into_iter().flatten() {
            self.world.neighbours(self.agent, sector);
            assert_finite(self.world.random_point_through(self.agent, &doors, from, Area::Sector(sector), 2));
        }
    }

    fn schedule(&mut self) {
        let tickets = [Priority::Low, Priority::High].map(|priority| {
            let request = self.request();
            self.scheduler.request(&request, priority)
        });
        let budget = self.count(200);
        self.scheduler.tick(&self.world, budget);
        _ = self.scheduler.poll(tickets[0], &mut Path::default());
        tickets.into_iter().for_each(|ticket| _ = self.scheduler.cancel(ticket));
    }

    fn fly(&mut self) {
        let (mut pilot, mut position) = (Pilot::new(self.agent), self.point());
        let options = &mut pilot.options;
        (options.arrive_distance, options.replan_distance) = (self.length(3.0), self.length(10.0));
        (options.back_off, options.turn_radius) = (self.length(2.0), self.length(3.0));
        (options.doors, options.max_nodes) = (self.doors(), self.count(2000));
        for tick in 0..20 {
            match tick {
                0 | 14 => pilot.set_target(self.point()),
                7 if self.rng.bool() => self.change(),
                _ => {}
            }
            let given = self.disturbed(position);
            let steering = pilot.update(&self.world, &mut self.scheduler, given);
            assert_finite([steering.direction]);
            let next = steering.advance(self.length(10.0));
            position = if given == position { next } else { position };
            self.scheduler.tick(&self.world, 300);
        }
        pilot.stop(&mut self.scheduler);
    }

    /// Returns the first source.
    fn spread_field(&mut self) -> Point {
        let metric = self.rng.pick(&[Metric::Steps, Metric::Metres, Metric::Metres]);
        let request = FieldRequest::new(self.agent, metric).diagonals(self.rng.bool()).doors(self.doors());
        let request = if self.rng.u8(..4) == 0 { request } else { request.limit(self.length(100.0)) };
        let sources: Vec<_> = (0..self.rng.u8(1..3)).map(|_| self.point()).collect();
        _ = self.field.start(&self.world, &request, &sources);
        let budget = self.count(50);
        self.field.advance(&self.world, budget);
        if self.rng.u8(..4) == 0 {
            self.change();
        }
        assert!((0..PATIENCE).any(|_| self.field.advance(&self.world, 10_000)), "a field never ends");
        sources[0]
    }

    fn read_field(&mut self) {
        self.spread_field();
        for _ in 0..4 {
            let (at, mut route) = (self.point(), Vec::new());
            let (field, world) = (&self.field, &self.world);
            _ = (field.at(world, at), field.is_stale(world), field.route(world, at, &mut route));
            assert_finite(route.into_iter().chain(field.toward(world, at)).chain(field.away(world, at)));
        }
    }

    fn follow_route(&mut self) {
        let (mut position, to, mut follower) = (self.spread_field(), self.point(), RouteFollower::new());
        _ = follower.go_to(&self.world, &self.field, to);
        for _ in 0..8 {
            let (given, close_enough) = (self.disturbed(position), self.length(1.0));
            if let RouteProgress::Toward { point: next, .. } =
                follower.steer(&self.world, given, close_enough)
            {
                position = next;
            }
        }
        assert_finite(follower.remaining().iter().copied());
    }

    fn run_npc(&mut self) {
        let player = self.spread_field();
        let mut options = NpcOptions::new(self.rng.pick(&[Temper::Friendly, Temper::Hostile, Temper::Timid]));
        (options.speed, options.wander_range) = (self.length(30.0), self.count(14));
        (options.notice_distance, options.attack_distance) = (self.number(40.0), self.number(2.0));
        options.attack_interval = self.number(0.5);
        let start = self.rng.pick(&self.specimen.spots);
        let (mut npc, mut wander) = (Npc::new(options, start, 3), Wander::new(self.count(14), 4));
        let mut cooldown = Cooldown::new();
        for tick in 0..10 {
            let (player, seconds) = (self.disturbed(player), self.number(0.2));
            npc.update(&self.world, &self.field, player, seconds);
            assert_finite(wander.next(&self.world, &self.field, npc.position()));
            _ = cooldown.tick(seconds, true, self.number(0.5));
            match tick {
                3 if self.rng.bool() => self.change(),
                7 => {
                    assert_finite([npc.position()]);
                    npc.set_position(self.point());
                }
                _ => {}
            }
        }
    }

    fn any_change(&mut self) -> Change {
        let id = if self.rng.u8(..3) == 0 {
            self.handles[self.handles.len() - 1]
        } else {
            self.rng.pick(&self.handles)
        };
        match self.rng.u8(..8) {
            7 => Change::Paint(self.rng.pick(&AREAS).into(), self.shape()),
            0 => Change::Add(self.shape()),
            1 => Change::Carve(self.shape()),
            2 => Change::Move(id, self.pose()),
            3 => Change::Remove(id),
            4 => Change::Close(id),
            _ => Change::Open(id),
        }
    }

    fn change(&mut self) {
        let change = self.any_change();
        self.handles.extend(self.world.apply([change]).unwrap_or_default());
    }

    fn change_in_a_batch(&mut self) {
        let (changes, shape, request) =
            ([self.any_change(), self.any_change()], self.shape(), self.request());
        self.handles.extend(self.world.apply(changes).unwrap_or_default());
        _ = self.world.would_cut(&shape, &request);
    }

    fn save_and_restore(&mut self) {
        if let Ok(restored) = World::restore(self.world.map(), &self.world.save().unwrap()) {
            self.world = restored.world;
        }
    }

    /// Also shows the search and the field a world of another map.
    fn build_grid(&mut self) {
        let size = [self.count(9), self.count(5)];
        if let Ok(map) = Map::from_grid(size, self.number(0.5), |x, z| x == z) {
            let (world, at) = (World::new(&map), self.point());
            _ = (world.is_path_clear(self.search.path()), self.search.advance(&world, 100));
            _ = (self.field.at(&world, at), self.field.toward(&world, at), self.field.advance(&world, 100));
        }
    }
}

#[track_caller]
fn assert_finite(points: impl IntoIterator<Item = Point>) {
    points
        .into_iter()
        .for_each(|point| assert!(point.iter().all(|at| at.is_finite()), "{point:?} is no point"));
}
