//! Options and their defaults mean what they do in the Rust API.

use navbake::*;
use navbake_runtime::{
    BotOptions, Change, Costs, Crowd, Doors, Field, FieldRequest, Map, Metric, Motion, PathRequest,
    PathfindingObstacle, Priority, Search, Traversals, World,
};

use crate::axes::Game;
use crate::calls::{bytes, get, info, list, new, ok, text};
use crate::level::{EAST, TERRACE, WEST, bake};

/// The level on both sides.
unsafe fn both() -> (NbMap, NbWorld, World) {
    let map = bake(&Game::native());
    let file = bytes(|bytes, capacity, count| nb_map_save(map, bytes, capacity, count));
    (map, get(|world| nb_world_create(map, world)), World::new(&Map::from_bytes(file).unwrap()))
}

/// A filter that opens the gate, takes the ladder and shuns the mud. Listing the only door must be like allowing all.
unsafe fn lenient(map: NbMap) -> (NbFilter, Doors, Traversals, Costs) {
    let filter = get(|filter| nb_filter_create(map, filter));
    ok(nb_filter_allow_door(filter, c"Gate".as_ptr()));
    ok(nb_filter_allow_traversal(filter, c"ladder".as_ptr()));
    ok(nb_filter_forbid(filter, c"Mud".as_ptr()));
    (filter, Doors::all(), Traversals::only(["ladder"]), Costs::new().forbid("Mud"))
}

#[test]
fn paths_whole_and_sliced() {
    unsafe {
        let (map, world, twin) = both();
        let (search, path) = (get(|search| nb_search_create(search)), get(|path| nb_path_create(path)));
        let (filter, doors, may_use, costs) = lenient(map);
        for (agent, bits) in twin.map().agents().flat_map(|agent| (0..256).map(move |bits| (agent.id, bits)))
        {
            let bit = |place: u32| bits >> place & 1;
            let length = |place: u32| bit(place) as f32 * 0.1 * place as f32;
            let mut ours = new(nb_path_request_init);
            let mut theirs = PathRequest::new(agent, WEST, TERRACE);
            ours.agent = NbAgent { map, number: agent.index() as u64 };
            [ours.from, ours.to] = [WEST.into(), TERRACE.into()];
            if bit(0) == 1 {
                ours.filter = filter;
                theirs = theirs.doors(doors.clone()).may_use(may_use.clone()).costs(costs.clone());
            }
            [ours.closest, ours.corners, ours.shortest] = [1, 2, 3].map(bit);
            [theirs.closest, theirs.corners, theirs.shortest] = [1, 2, 3].map(|place| bit(place) == 1);
            [ours.back_off, ours.turn_radius, ours.preferred_height, ours.wall_distance] =
                [4, 5, 6, 7].map(length);
            [theirs.back_off, theirs.turn_radius, theirs.preferred_height, theirs.wall_distance] =
                [4, 5, 6, 7].map(length);
            assert_eq!(ours.max_nodes, theirs.max_nodes);

            let mut oracle = Search::new();
            let expected = oracle.run(&twin, &theirs);
            let mut status = NbStatus::Searching;
            if bits % 3 == 0 {
                ok(nb_search_start(search, world, &ours));
                while status == NbStatus::Searching {
                    ok(nb_search_advance(search, 5, path, &mut status));
                }
            } else {
                ok(nb_search_run(search, world, &ours, path, &mut status));
            }
            assert_eq!(format!("{status:?}"), format!("{expected:?}"));
            let found = list(|a, b, c, d| nb_path_waypoints(path, a, b, c, d));
            let found = found.iter().map(|own| (own.position.into(), own.door.number, own.traversal.number));
            let expected = oracle.path().waypoints().iter().map(|own| {
                (
                    own.position,
                    own.door.map_or(0, |id| id.to_bits()),
                    own.traversal.map_or(0, |id| id.to_bits()),
                )
            });
            assert_eq!(Vec::<([f32; 3], _, _)>::from_iter(found), Vec::from_iter(expected), "{bits:08b}");
        }
    }
}

#[test]
fn fields() {
    unsafe {
        let (map, world, twin) = both();
        let (field, guard) = (get(|field| nb_field_create(world, field)), twin.map().agent("guard").unwrap());
        let (filter, doors, may_use, costs) = lenient(map);
        let source = NbVec3::from(TERRACE);
        for bits in 0..16 {
            let mut ours = NbFieldRequest { sources: &source, source_count: 1, ..new(nb_field_request_init) };
            ours.agent = NbAgent { map, number: guard.index() as u64 };
            let mut theirs = FieldRequest::new(guard, Metric::Metres);
            if bits & 1 != 0 {
                ours.filter = filter;
                theirs = theirs.doors(doors.clone()).may_use(may_use.clone()).costs(costs.clone());
            }
            let flips = [2, 4, 8].map(|bit| bits & bit != 0);
            for (own, flip) in
                [&mut ours.diagonals, &mut ours.outward, &mut ours.close_in].into_iter().zip(flips)
            {
                *own ^= i32::from(flip);
            }
            for (own, flip) in
                [&mut theirs.diagonals, &mut theirs.outward, &mut theirs.close_in].into_iter().zip(flips)
            {
                *own ^= flip;
            }
            let mut oracle = Field::new();
            oracle.run(&twin, &theirs, &[TERRACE]).unwrap();
            ok(nb_field_start(field, &ours));
            while get(|is_complete| nb_field_advance(field, 100, is_complete)) == 0 {}
            for point in [WEST, EAST, [2.0, 0.0, 2.0], [7.6, 1.5, 5.6]] {
                let (expected, mut distance) = (oracle.at(&twin, point), 0.0);
                let reading = get(|reading| nb_field_at(field, point.into(), reading, &mut distance));
                assert!(format!("{expected:?}").starts_with(&format!("{reading:?}")));
                assert_eq!(distance, expected.distance().unwrap_or(f32::INFINITY));
            }
        }
    }
}

#[test]
fn crowds() {
    unsafe {
        let (map, world, twin) = both();
        let (crowd, mut oracle) = (get(|crowd| nb_crowd_create(world, crowd)), Crowd::new());
        let (filter, _, may_use, costs) = lenient(map);
        let doors = Doors::only(twin.map().obstacle("Gate"));
        let guard = twin.map().agent("guard").unwrap();
        for index in 0..6 {
            let mut ours = NbBotOptions { user_data: index, ..new(nb_bot_options_init) };
            ours.agent = NbAgent { map, number: guard.index() as u64 };
            let mut theirs = BotOptions::new(guard);
            match index {
                0 => (ours.motion, theirs.motion) = (NbMotion::Unsteered, Motion::Unsteered),
                1 => (ours.motion, theirs.motion) = (NbMotion::Physics, Motion::Physics),
                2 => (ours.turn_rate, theirs.turn_rate) = (90.0, 90.0),
                3 => (ours.close_in, theirs.pilot.close_in) = (1, true),
                _ => {
                    ours = NbBotOptions { filter, priority: NbPriority::High, ..ours };
                    theirs.priority = Priority::High;
                    theirs.pilot.priority = Priority::High;
                    theirs.pilot.doors = doors.clone();
                    theirs.pilot.may_use = may_use.clone();
                    theirs.pilot.costs = costs.clone();
                }
            }
            let position = [0.7, 0.0, 0.6 + 0.7 * index as f32];
            ok(nb_crowd_set_target(
                crowd,
                get(|bot| nb_crowd_add(crowd, &ours, position.into(), bot)),
                EAST.into(),
            ));
            let bot = oracle.add(&twin, theirs, position).unwrap();
            oracle.set_target(bot, EAST).unwrap();
        }
        let mut doors_waited_at = Vec::new();
        for _ in 0..200 {
            ok(nb_crowd_tick(crowd, 0.05));
            oracle.tick(&twin, 0.05);
            assert_eq!(get(|hash| nb_crowd_state_hash(crowd, hash)), oracle.state_hash());
            let bots = list(|a, b, c, d| nb_crowd_bots(crowd, a, b, c, d));
            assert!(bots.iter().map(|bot| bot.user_data).eq(0..6));
            for (bot, expected) in bots.iter().zip(oracle.bots()) {
                let vectors = [bot.position, bot.velocity, bot.facing].map(<[f32; 3]>::from);
                assert_eq!(vectors, [expected.position, expected.velocity, expected.facing]);
                assert!(format!("{:?}", expected.state).starts_with(&format!("{:?}", bot.state)));
                doors_waited_at.extend((bot.state == NbBotState::AtDoor).then_some(bot.door));
            }
        }
        assert_eq!(
            text(info(|info, size| nb_world_obstacle_info(world, doors_waited_at[0], info, size)).name),
            "Gate"
        );
    }
}

#[test]
fn batches_and_saves() {
    unsafe {
        let (map, world, mut twin) = both();
        let [gate, prop] =
            [c"Gate", c"Crate"].map(|name| get(|id| nb_world_find_obstacle(world, name.as_ptr(), id)));
        let [twin_gate, twin_prop] = ["Gate", "Crate"].map(|name| twin.map().obstacle(name).unwrap());
        let pose = NbPose { position: EAST.into(), ..NbPose::default() };
        let shape = NbShape { size: [1.0, 2.0, 0.5].into(), pose, ..new(nb_shape_init) };
        let twin_shape = PathfindingObstacle::cuboid([1.0, 2.0, 0.5]).at(EAST);
        let change = |kind, obstacle| NbChange {
            kind,
            obstacle,
            pose,
            shape: &shape,
            area: c"Ice".as_ptr(),
            ..new(nb_change_init)
        };
        let (ours, theirs): (Vec<_>, Vec<_>) = [
            (change(NbChangeKind::Close, gate), Change::Close(twin_gate)),
            (change(NbChangeKind::Add, gate), Change::Add(twin_shape.clone())),
            (change(NbChangeKind::Open, gate), Change::Open(twin_gate)),
            (change(NbChangeKind::Carve, gate), Change::Carve(twin_shape.clone())),
            (change(NbChangeKind::Remove, prop), Change::Remove(twin_prop)),
            (change(NbChangeKind::Paint, gate), Change::Paint("Ice".into(), twin_shape)),
        ]
        .into_iter()
        .unzip();
        let expected = Vec::from_iter(twin.apply(theirs).unwrap().iter().map(|id| id.to_bits()));

        let batch = get(|batch| nb_batch_create(world, ours.as_ptr(), 6, batch));
        while get(|is_ready| nb_batch_advance(batch, 1, is_ready)) == 0 {}
        let ids = list(|ids, _, capacity, count| nb_batch_commit(batch, ids, capacity, count));
        assert_eq!(Vec::from_iter(ids.iter().map(|id| id.number)), expected);
        let save = bytes(|bytes, capacity, count| nb_world_save(world, bytes, capacity, count));
        assert_eq!(save, twin.save().unwrap());

        let restored = get(|world| nb_world_restore(map, save.as_ptr(), save.len() as i64, world));
        assert_eq!(get(|hash| nb_world_state_hash(restored, hash)), twin.state_hash());
        let states = list(|a, b, c, d| nb_world_obstacles(restored, a, b, c, d));
        let mut states =
            Vec::from_iter(states.iter().map(|own| (text(own.name), own.kind, own.is_open, own.is_removed)));
        states.sort_by(|a, b| a.0.cmp(&b.0));
        assert_eq!(
            states,
            [("Crate".into(), NbObstacleKind::Prop, 0, 1), ("Gate".into(), NbObstacleKind::Door, 1, 0)]
        );
        assert_eq!(nb_world_remove(restored, ids[0]), NbResult::ForeignId);
        ok(nb_world_remove(restored, NbObstacle { world: restored, ..ids[0] }));

        let scene = get(|scene| nb_scene_create(&new(nb_scene_options_init), scene));
        let bounds = NbBox { min: [0.0; 3].into(), max: [8.0; 3].into() };
        let options = NbBakeOptions { has_bounds: 1, bounds, voxel_size: 0.5, ..new(nb_bake_options_init) };
        let bare = get(|map| nb_scene_bake(scene, &options, None, std::ptr::null_mut(), map));
        let rebaked = get(|world| nb_world_restore(bare, save.as_ptr(), save.len() as i64, world));
        let losses = list(|a, b, c, d| nb_world_losses(rebaked, a, b, c, d));
        assert_eq!(Vec::from_iter(losses.iter().map(|loss| text(loss.name))), ["Crate", "Gate"]);
    }
}
