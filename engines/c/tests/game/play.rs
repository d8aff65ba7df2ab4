//! The match. It passes and gets every kind of quantity, and notes the answers in the map's coordinates.

use glam::{Mat3, Quat, Vec3};
use navbake::*;

use crate::axes::{Game, vector};
use crate::calls::{bytes, get, info, list, new, ok};
use crate::level::{Buffers, EAST, TERRACE, WEST, bake};

pub struct Played {
    game: Game,
    pub map: Vec<u8>,
    notes: Vec<(&'static str, f32)>,
}

impl Played {
    pub fn assert_like(&self, other: &Self, game: &Game) {
        for (index, (own, expected)) in self.notes.iter().zip(&other.notes).enumerate() {
            let is_alike = own.0 == expected.0 && (own.1 - expected.1).abs() < 2e-3;
            assert!(is_alike, "note {index} is {own:?}, not {expected:?}, in {game:?}");
        }
        assert_eq!(self.notes.len(), other.notes.len());
    }

    fn number(&mut self, what: &'static str, number: f32) {
        self.notes.push((what, number));
    }

    fn lengths<const N: usize>(&mut self, what: &'static str, lengths: [f32; N]) {
        self.notes.extend(lengths.map(|length| (what, length / self.game.units)));
    }

    fn direction(&mut self, what: &'static str, direction: NbVec3) {
        self.notes
            .extend((self.game.turn.transpose() * vector(direction)).to_array().map(|part| (what, part)));
    }

    fn point(&mut self, what: &'static str, point: NbVec3) {
        self.direction(what, (vector(point) / self.game.units).to_array().into());
    }

    fn bounds(&mut self, what: &'static str, bounds: NbBox) {
        assert!(vector(bounds.min).cmple(vector(bounds.max)).all(), "{what} is inside out");
        let [a, b] = [bounds.min, bounds.max].map(|corner| self.game.turn.transpose() * vector(corner));
        self.lengths(what, a.min(b).to_array());
        self.lengths(what, a.max(b).to_array());
    }

    fn pose(&mut self, what: &'static str, pose: NbPose) {
        let NbQuat { x, y, z, w } = pose.rotation;
        let matrix =
            self.game.turn.transpose() * Mat3::from_quat(Quat::from_xyzw(x, y, z, w)) * self.game.turn;
        self.notes.extend(matrix.to_cols_array().map(|part| (what, part)));
        self.point(what, pose.position);
    }

    fn way(&mut self, what: &'static str, waypoints: Vec<NbWaypointInfo>) {
        for waypoint in waypoints {
            self.point(what, waypoint.position);
        }
    }
}

struct Match {
    game: Game,
    map: NbMap,
    world: NbWorld,
    drone: NbAgent,
    guard: NbAgent,
    filter: NbFilter,
}

pub fn play(game: Game) -> Played {
    unsafe {
        let baked = bake(&game);
        let file = bytes(|bytes, capacity, count| nb_map_save(baked, bytes, capacity, count));
        let options = NbMapOptions { axes: game.axes, ..new(nb_map_options_init) };
        let map = get(|map| nb_map_load(file.as_ptr(), file.len() as i64, &options, map));
        let [drone, guard] =
            [c"drone", c"guard"].map(|name| get(|agent| nb_map_find_agent(map, name.as_ptr(), agent)));
        let (world, filter) =
            (get(|world| nb_world_create(map, world)), get(|filter| nb_filter_create(map, filter)));
        ok(nb_filter_allow_all_traversals(filter));
        ok(nb_filter_set_cost(filter, c"Mud".as_ptr(), 1.5));

        let own = Match { game, map, world, drone, guard, filter };
        let mut notes = Played { game, map: file, notes: Vec::new() };
        own.change(&mut notes);
        own.list(&mut notes);
        own.ask(&mut notes);
        own.search(&mut notes);
        own.spread(&mut notes);
        own.steer(&mut notes);
        notes
    }
}

impl Match {
    unsafe fn change(&self, notes: &mut Played) {
        let Self { game, world, .. } = *self;
        let tilt = Quat::from_axis_angle(Vec3::new(0.3, 0.9, 0.2).normalize(), 0.7);
        let shape = |kind, position| NbShape { kind, pose: game.pose(position, tilt), ..new(nb_shape_init) };
        let [gate, prop] =
            [c"Gate", c"Crate"].map(|name| get(|id| nb_world_find_obstacle(world, name.as_ptr(), id)));
        ok(nb_world_open(world, gate));

        let (size, radius, length) = (game.size([0.71, 0.33, 0.17]), 0.13 * game.units, 0.57 * game.units);
        let buffers = Buffers::cuboid(&game, [[0.0; 3], [0.41, 0.23, 0.13]]);
        for shape in [
            NbShape { size, ..shape(NbShapeKind::Box, [3.01, 2.21, 5.31]) },
            NbShape { radius, ..shape(NbShapeKind::Sphere, [0.51, 2.31, 3.01]) },
            NbShape { radius, length, ..shape(NbShapeKind::Capsule, [2.01, 2.21, 5.31]) },
            NbShape { mesh: buffers.mesh(), ..shape(NbShapeKind::Mesh, [0.51, 2.11, 4.01]) },
            NbShape { original: prop, ..shape(NbShapeKind::Copy, [2.61, 0.01, 5.31]) },
        ] {
            let id = get(|id| nb_world_add(world, &shape, id));
            notes.pose("a shape", info(|info, size| nb_world_obstacle_info(world, id, info, size)).pose);
        }
        notes.pose("the prop", info(|info, size| nb_world_obstacle_info(world, prop, info, size)).pose);
        ok(nb_world_move(world, prop, game.pose([0.71, 0.01, 5.21], tilt)));
        let hole =
            NbShape { size: game.size([0.91, 0.53, 0.47]), ..shape(NbShapeKind::Box, [4.11, 2.01, 5.01]) };
        get(|id| nb_world_carve(world, &hole, id));
        let fire = NbShape { size, ..shape(NbShapeKind::Box, [5.51, 0.21, 0.61]) };
        let fire = get(|id| nb_world_paint(world, c"Fire".as_ptr(), &fire, id));
        let pose = game.pose([5.31, 0.21, 0.71], tilt.inverse());
        let change = NbChange { kind: NbChangeKind::Move, obstacle: fire, pose, ..new(nb_change_init) };
        ok(nb_world_apply(world, &change, 1, std::ptr::null_mut(), 0, &mut 0));
    }

    unsafe fn list(&self, notes: &mut Played) {
        let Self { game, map, world, guard, .. } = *self;
        let whole = info(|info, size| nb_map_info(map, info, size));
        notes.bounds("the map", whole.bounds);
        notes.lengths("a voxel", [whole.voxel_size]);
        for agent in list(|a, b, c, d| nb_map_agents(map, a, b, c, d)) {
            let NbAgentInfo { radius, height, step, cell_size, drop, climb, jump, slope, .. } = agent;
            notes.lengths("an agent", [radius, height, step, cell_size, drop, climb, jump]);
            notes.number("a slope", slope);
        }
        notes.point("a marker", list(|a, b, c, d| nb_map_markers(map, a, b, c, d))[0].position);
        notes.point("the main point", get(|point| nb_map_main_point(map, guard, point)));
        notes.point("the marker", get(|point| nb_map_find_marker(map, c"Spawn".as_ptr(), point)));
        for sector in list(|a, b, c, d| nb_map_sectors(map, a, b, c, d)) {
            notes.bounds("a sector", sector.bounds);
            notes.point("inside a sector", sector.inside);
            notes.lengths("a volume", [sector.volume / game.units / game.units]);
        }
        for area in list(|a, b, c, d| nb_world_areas(world, a, b, c, d)) {
            notes.bounds("an area", area.bounds);
        }
        let ladder = list(|a, b, c, d| nb_world_traversals(world, a, b, c, d))[0];
        notes.lengths("the ladder's cost", [ladder.cost]);
        for traversal in [ladder, list(|a, b, c, d| nb_world_leaps(world, guard, a, b, c, d))[0]] {
            notes.point("a traversal's start", traversal.from);
            notes.point("a traversal's end", traversal.to);
        }
        let bounds = game.bounds([[0.15, -0.05, 0.25], [5.85, 2.65, 5.75]]);
        for layer in [NbLayer::Solids, NbLayer::FreeSpace, NbLayer::Sectors, NbLayer::Areas] {
            let request = NbDrawRequest { layer, bounds, agent: guard, ..new(nb_draw_request_init) };
            let boxes = list(|a, b, c, d| nb_world_draw(world, &request, a, b, c, d));
            assert!(!boxes.is_empty());
            for drawn in boxes {
                notes.bounds("a drawn box", drawn.bounds);
            }
        }
    }

    unsafe fn ask(&self, notes: &mut Played) {
        let Self { game, world, drone, guard, .. } = *self;
        let [west, east, by_wall] =
            [[1.03, 1.03, 1.07], [7.03, 1.23, 1.57], [3.93, 1.03, 1.07]].map(|at| game.point(at));
        assert_eq!([west, by_wall].map(|at| get(|is| nb_world_is_free(world, drone, at, is))), [1, 0]);
        let sees = |to| get(|is| nb_world_line_of_sight(world, drone, west, to, is));
        assert_eq!([sees(game.point([3.03, 1.53, 2.07])), sees(east)], [1, 0]);
        let nearest = get(|point| nb_world_nearest_free(world, drone, by_wall, game.units, point));
        assert_eq!(get(|is| nb_world_is_free(world, drone, nearest, is)), 1);
        notes.point("the nearest point", nearest);
        assert_eq!(
            nb_world_nearest_free(world, drone, by_wall, 0.1 * game.units, &mut { west }),
            NbResult::NoAnswer
        );

        let hit = info(|info, size| nb_world_ray_cast(world, west, east, info, size));
        notes.point("a hit", hit.position);
        notes.direction("a hit's normal", hit.normal);
        notes.lengths("a hit's distance", [hit.distance]);
        notes.point(
            "the floor",
            get(|point| nb_world_floor(world, guard, game.point([7.23, 2.5, 5.17]), point)),
        );
        notes.point("a slide", get(|point| nb_world_slide(world, drone, west, east, point)));
        let near_wall = game.point([3.23, 1.33, 1.27]);
        let mut wall = info(|info, size| nb_world_wall(world, drone, near_wall, game.units, info, size));
        notes.direction("a wall's normal", wall.normal);
        notes.lengths("a wall's distance", [wall.distance]);
        let size = size_of_val(&wall) as i32;
        assert_eq!(
            nb_world_wall(world, drone, near_wall, 0.1 * game.units, &mut wall, size),
            NbResult::NoAnswer
        );
        let sector = get(|sector| nb_map_find_sector(self.map, c"West".as_ptr(), sector));
        assert_eq!(get(|sector| nb_world_sector_at(world, west, sector)), sector);
        let request = NbPathRequest { agent: drone, from: west, ..new(nb_path_request_init) };
        notes.point(
            "a random point",
            get(|point| nb_world_random_point(world, &request, game.units, 5, point)),
        );
        notes.point(
            "one in a sector",
            get(|point| nb_world_random_point_in(world, &request, sector, 5, point)),
        );
    }

    unsafe fn search(&self, notes: &mut Played) {
        let Self { game, world, drone, guard, filter, .. } = *self;
        let (search, path) = (get(|search| nb_search_create(search)), get(|path| nb_path_create(path)));
        let plain = NbPathRequest {
            agent: drone,
            from: game.point(WEST),
            to: game.point(EAST),
            ..new(nb_path_request_init)
        };
        let goals = [game.point(TERRACE)];
        let length = 0.625 * game.units;
        for (request, expected) in [
            (plain, NbStatus::Found),
            (NbPathRequest { snap: 0.05 * game.units, ..plain }, NbStatus::StartBlocked),
            (NbPathRequest { back_off: length, ..plain }, NbStatus::Found),
            (NbPathRequest { turn_radius: length, ..plain }, NbStatus::Found),
            (NbPathRequest { preferred_height: length, wall_distance: length, ..plain }, NbStatus::Found),
            (
                NbPathRequest { agent: guard, filter, goals: goals.as_ptr(), goal_count: 1, ..plain },
                NbStatus::Found,
            ),
        ] {
            assert_eq!(get(|status| nb_search_run(search, world, &request, path, status)), expected);
            let found = info(|info, size| nb_path_info(path, info, size));
            notes.lengths("a path", [found.length, found.cost, found.start_snapped, found.goal_snapped]);
            notes.way("a waypoint", list(|a, b, c, d| nb_path_waypoints(path, a, b, c, d)));
        }
        notes.lengths("its cost now", [get(|cost| nb_path_cost_now(path, cost))]);

        let [from, threat] = [[3.03, 0.0, 3.17], [7.03, 1.03, 3.17]].map(|at| game.point(at));
        let [within, spacing, height] = [2.55, 0.55, 1.05].map(|metres| metres * game.units);
        let request = NbCoverRequest {
            agent: guard,
            from,
            threat,
            within,
            spacing,
            height,
            ..new(nb_cover_request_init)
        };
        let mut points = [NbCoverInfo { position: from, distance: 0.0 }; 64];
        let size = size_of::<NbCoverInfo>() as i32;
        let count =
            get(|count| nb_search_cover(search, world, &request, points.as_mut_ptr(), size, 64, count));
        assert!((2..64).contains(&count));
        for point in &points[..count as usize] {
            notes.point("cover", point.position);
            notes.lengths("the way to cover", [point.distance]);
        }
    }

    unsafe fn spread(&self, notes: &mut Played) {
        let Self { game, world, guard, .. } = *self;
        let field = get(|field| nb_field_create(world, field));
        let [source, near, far] = [WEST, [2.83, 0.0, 0.87], EAST].map(|at| game.point(at));
        for (metric, limit, unit) in [(NbMetric::Length, 3.05, game.units), (NbMetric::Steps, 30.0, 1.0)] {
            let request =
                NbFieldRequest { agent: guard, metric, limit: limit * unit, ..new(nb_field_request_init) };
            ok(nb_field_start(field, &NbFieldRequest { sources: &source, source_count: 1, ..request }));
            assert_eq!(get(|is_complete| nb_field_advance(field, u32::MAX, is_complete)), 1);
            let mut distance = 0.0;
            assert_eq!(
                get(|reading| nb_field_at(field, far, reading, &mut distance)),
                NbReading::BeyondLimit
            );
            assert_eq!(get(|reading| nb_field_at(field, near, reading, &mut distance)), NbReading::Distance);
            notes.number("a field's distance", distance / unit);
            let step = info(|info, size| nb_field_step(field, near, info, size));
            notes.point("a step", step.point);
            notes.point("its landing", step.landing);
            notes.point("a step away", get(|point| nb_field_away(field, near, point)));
            notes.way("a field's way", list(|a, b, c, d| nb_field_waypoints(field, near, a, b, c, d)));
        }
    }

    unsafe fn steer(&self, notes: &mut Played) {
        let Self { game, world, guard, filter, .. } = *self;
        let crowd = get(|crowd| nb_crowd_create(world, crowd));
        let [speed, acceleration, radius, arrive_distance] =
            [2.5, 5.0, 0.375, 0.5].map(|metres| metres * game.units);
        let usual = NbBotOptions { agent: guard, filter, ..new(nb_bot_options_init) };
        let quick = NbBotOptions { speed, acceleration, radius, arrive_distance, ..usual };
        let walker = get(|bot| nb_crowd_add(crowd, &quick, game.point(WEST), bot));
        let climber = get(|bot| nb_crowd_add(crowd, &usual, game.point(EAST), bot));
        ok(nb_crowd_set_target(crowd, walker, game.point([3.23, 0.0, 0.77])));
        ok(nb_crowd_set_target(crowd, climber, game.point(TERRACE)));
        ok(nb_crowd_place(crowd, climber, game.point([5.03, 0.0, 4.57]), game.point([0.5, 0.0, 0.25])));
        for _ in 0..60 {
            ok(nb_crowd_tick(crowd, 0.05));
            for bot in list(|a, b, c, d| nb_crowd_bots(crowd, a, b, c, d)) {
                notes.point("a bot", bot.position);
                notes.point("its velocity", bot.velocity);
                notes.point("its landing", bot.landing);
                notes.direction("its facing", bot.facing);
                notes.way("its way", list(|a, b, c, d| nb_crowd_waypoints(crowd, bot.id, a, b, c, d)));
            }
        }
        let states =
            [walker, climber].map(|bot| info(|info, size| nb_crowd_bot_info(crowd, bot, info, size)).state);
        assert_eq!(states, [NbBotState::Arrived, NbBotState::AtTraversal]);
    }
}
