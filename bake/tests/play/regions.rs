//! The main region is the one that the level was drawn around.

use glam::Vec3;
use navbake_bake::{AgentSpec, BakeOptions, Node};
use navbake_runtime::MainSource;

use crate::sketch::{Faces, Sketch, all_play_at, cuboid, flipped, options, seeds, terrain};

const ALL_FACES: [Faces; 3] = [Faces::AsDrawn, Faces::Flipped, Faces::DoubleSided];

/// Where a level is played, as it was drawn.
struct Played {
    /// Half a metre over the floor.
    point: [f32; 3],
    /// The main point must be in this box.
    within: [[f32; 3]; 2],
}

fn try_seeds(count: u64, all_faces: &[Faces], draw: impl Fn(&mut Sketch) -> Played) {
    let mut faults = Vec::new();
    for seed in seeds(count) {
        let mut sketch = Sketch::new(seed);
        let Played { point, within: [min, max] } = draw(&mut sketch);
        let faces = all_faces[seed as usize % all_faces.len()];
        let map = sketch.bake(faces, &options()).map;
        let points =
            Vec::from_iter(map.agents().map(|agent| sketch.as_drawn(map.main_point(agent.id).unwrap())));
        let is_within = |at: &Vec3| at.cmpge(Vec3::from(min) - 0.01).all() && at.cmple(max.into()).all();
        if !points.iter().all(is_within) || !all_play_at(&map, sketch.placed(point)) {
            faults.push(format!("seed {seed}, {faces:?}: {points:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_flat_with_no_ceiling_is_played_on_its_floor() {
    try_seeds(9, &ALL_FACES, |sketch| {
        let (rooms, side) = (sketch.rng.u8(2..5), sketch.between(3.2, 5.0));
        // Walls this thick can be walked on, and their tops are all connected.
        let (width, thickness) = (f32::from(rooms) * side, sketch.between(0.1, 0.9));
        sketch.block([-0.2, -0.2, -0.2], [width + 0.2, 0.0, 5.2]);
        sketch.walls([0.0; 3], [width, 2.5, 5.0]);
        for x in (0..rooms).map(|room| f32::from(room) * side) {
            sketch.furnish([x, 0.0, 0.0]);
            if x > 0.0 {
                sketch.block([x - thickness, 0.0, 0.0], [x, 2.5, 3.5]);
                sketch.block([x - thickness, 2.1, 3.5], [x, 2.5, 5.0]);
            }
        }
        Played { point: [1.0, 0.5, 3.0], within: [[0.0; 3], [width, 2.0, 5.0]] }
    });
}

#[test]
fn a_single_room_is_played_inside_and_not_on_its_roof() {
    try_seeds(18, &ALL_FACES, |sketch| {
        let max = [sketch.between(3.0, 14.0), sketch.between(2.3, 4.0), sketch.between(3.0, 9.0)];
        sketch.furnish([0.0; 3]);
        match sketch.rng.u8(0..4) {
            0 => sketch.add(flipped(cuboid([0.0; 3], max))),
            1 => sketch.add(cuboid([0.0; 3], max)),
            2 => sketch.sealed_room([0.0; 3], max),
            _ => {
                sketch.sealed_room([0.0; 3], max);
                // A parapet.
                sketch.walls([0.0, max[1], 0.0], [max[0], max[1] + 1.2, max[2]]);
            }
        }
        Played { point: [2.0, 0.5, 2.0], within: [[0.0; 3], max] }
    });
}

#[test]
fn a_crawl_space_and_a_loft_lose_to_a_smaller_room() {
    try_seeds(6, &ALL_FACES, |sketch| {
        let width = sketch.between(10.0, 14.0);
        for [floor, ceiling] in [[-1.2, -0.2], [0.0, 2.5], [2.7, 3.8]] {
            sketch.sealed_room([0.0, floor, 0.0], [width, ceiling, 7.0]);
        }
        sketch.block([0.6 * width, 0.0, 0.0], [0.6 * width + 0.2, 2.5, 7.0]);
        Played { point: [2.0, 0.5, 2.0], within: [[0.0; 3], [0.6 * width, 2.5, 7.0]] }
    });
}

#[test]
fn open_terrain_outweighs_a_sealed_hut_and_the_insides_of_blocks() {
    try_seeds(6, &ALL_FACES, |sketch| {
        let (slope, bump) = (sketch.between(0.0, 0.1), sketch.between(0.0, 0.5));
        sketch.add(terrain(36.0, |x, z| slope * x + bump * (z / 3.0).sin()));
        sketch.sealed_room([3.0, 1.5, 3.0], [7.0, 4.0, 7.0]);
        let side = sketch.between(2.0, 8.0);
        sketch.block([12.0, -1.0, 12.0], [12.0 + side, 7.0, 12.0 + side]);
        Played { point: [30.0, 30.0 * slope + 0.9, 28.0], within: [[0.0, -0.5, 0.0], [36.0, 5.5, 36.0]] }
    });
}

/// Ground of 24 by 16 m whose top is at 0, with a hole from 16, 9 to 19, 12.
fn ground_with_a_pit(sketch: &mut Sketch, thickness: f32, depth: f32) {
    for [x, z, u, w] in
        [[0.0, 0.0, 16.0, 16.0], [19.0, 0.0, 24.0, 16.0], [16.0, 0.0, 19.0, 9.0], [16.0, 12.0, 19.0, 16.0]]
    {
        sketch.block([x, -thickness, z], [u, 0.0, w]);
    }
    sketch.block([16.0, -thickness, 9.0], [19.0, -depth, 12.0]);
}

#[test]
fn thick_ground_outweighs_a_pit_in_it() {
    try_seeds(12, &[Faces::AsDrawn], |sketch| {
        let thickness = sketch.between(2.0, 8.0);
        let depth = thickness - sketch.between(0.2, 1.2);
        ground_with_a_pit(sketch, thickness, depth);
        Played { point: [3.0, 0.5, 3.0], within: [[0.0, -8.0, 0.0], [24.0, 2.0, 16.0]] }
    });
}

#[test]
fn thick_ground_outweighs_a_ledge_at_its_foot_and_an_empty_shed_on_it() {
    try_seeds(8, &[Faces::AsDrawn], |sketch| {
        let thickness = sketch.between(2.0, 8.0);
        sketch.block([0.0, -thickness, 0.0], [30.0, 0.0, 30.0]);
        if sketch.rng.bool() {
            sketch.block([30.0, -thickness, 4.0], [33.0, 0.3 - thickness, 9.0]);
        } else {
            sketch.sealed_room([3.0, 0.2, 3.0], [6.0, 2.6, 6.0]);
        }
        Played { point: [20.0, 0.5, 20.0], within: [[0.0, -8.0, 0.0], [33.0, 5.0, 30.0]] }
    });
}

#[test]
fn corridors_outweigh_the_rock_that_they_are_cut_into() {
    try_seeds(6, &[Faces::AsDrawn], |sketch| {
        // With under a tenth of the floor, a corridor is like a ditch in a field.
        let (thickness, width) = (sketch.between(0.2, 3.0), sketch.between(3.0, 5.0));
        sketch.block([0.0, -thickness, 0.0], [30.0, 0.0, 24.0]);
        sketch.block([0.0; 3], [30.0, 3.0, 10.0]);
        sketch.block([0.0, 0.0, 10.0 + width], [30.0, 3.0, 24.0]);
        for x in [0.0, 29.0] {
            sketch.block([x, 0.0, 10.0], [x + 1.0, 3.0, 10.0 + width]);
        }
        Played { point: [15.0, 0.5, 10.7], within: [[0.0; 3], [30.0, 5.0, 24.0]] }
    });
}

#[test]
fn an_arena_outweighs_the_void_in_the_box_around_it() {
    try_seeds(6, &[Faces::AsDrawn, Faces::Flipped], |sketch| {
        let max = [sketch.between(10.0, 14.0), 4.0, sketch.between(10.0, 14.0)];
        sketch.add(flipped(cuboid([0.0; 3], max)));
        for x in [3.0, 7.0] {
            sketch.block([x, 0.0, 4.0], [x + 0.6, 4.0, 4.6]);
        }
        let around = cuboid([-5.0, -4.0, -5.0], [19.0, 8.0, 19.0]);
        let is_sky = sketch.rng.bool();
        sketch.add(if is_sky { flipped(around) } else { around });
        Played { point: [2.0, 0.5, 2.0], within: [[0.0; 3], max] }
    });
}

#[test]
fn a_village_is_found_on_a_vast_plain() {
    let mut sketch = Sketch::fixed();
    sketch.block([-600.0, -1.0, -600.0], [600.0, 0.0, 600.0]);
    for [x, z] in (0..25u8).map(|house| [house / 5, house % 5].map(|along| 300.0 + 16.0 * f32::from(along))) {
        sketch.block([x, 0.0, z], [x + 9.0, 7.0, z + 9.0]);
    }
    let map = sketch.bake(Faces::AsDrawn, &BakeOptions::new().voxel_size(1.0)).map;
    let [x, y, z] = map.main_point(Default::default()).unwrap();
    assert!([x, z].iter().all(|along| (290.0..385.0).contains(along)) && y < 4.0, "{x}, {y}, {z}");
}

/// Two sealed rooms, of 24 and 36 square metres.
pub fn two_rooms() -> Sketch {
    let mut sketch = Sketch::fixed();
    sketch.sealed_room([0.0; 3], [4.0, 2.5, 6.0]);
    sketch.sealed_room([6.0, 0.0, 0.0], [12.0, 2.5, 6.0]);
    sketch
}

#[test]
fn the_share_of_the_floor_leaves_out_the_roofs() {
    let options = BakeOptions::new().voxel_size(0.1).agent(AgentSpec::flyer("gnat", 0.0));
    let map = two_rooms().bake(Faces::AsDrawn, &options).map;
    let region = map.main_region(Default::default()).unwrap();
    assert_eq!(region.source, MainSource::Found);
    assert!(region.point[0] > 6.0 && (region.floor_area - 36.0).abs() < 6.0, "{region:?}");
    assert!((region.floor_share.unwrap() - 0.6).abs() < 0.08, "{region:?}");
}

#[test]
fn markers_speak_for_the_smaller_room() {
    let mut sketch = two_rooms();
    for (name, x) in [("Chest", 1.0), ("Guard", 2.0), ("Key", 3.0), ("Secret", 9.0)] {
        sketch.nodes.push(Node::marker(name, [x, 1.0, 3.0]));
    }
    assert!(all_play_at(&sketch.bake(Faces::AsDrawn, &options()).map, [2.0, 0.5, 2.0]));
}

#[test]
fn a_level_with_no_floor_is_played_in_its_open_space_and_walkers_have_no_region() {
    let mut sketch = Sketch::fixed();
    sketch.add(vec![[[0.0; 3], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]]]);
    let map = sketch.bake(Faces::AsDrawn, &options()).map;
    let [drone, guard] = ["drone", "guard"].map(|name| map.main_region(map.agent(name).unwrap()));
    assert_eq!((drone.unwrap().floor_share, guard), (None, None));
}

/// A sealed room with a table, on a plane that reaches `margin` metres beyond it.
fn room_on_a_plane(sketch: &mut Sketch, margin: f32) {
    sketch.block([-margin, -0.4, -margin], [6.0 + margin, -0.02, 5.0 + margin]);
    sketch.sealed_room([0.0; 3], [6.0, 2.8, 5.0]);
    sketch.block([3.5, 0.7, 3.0], [4.9, 0.76, 3.8]);
}

#[test]
fn a_furnished_room_outweighs_the_bare_ground_around_it() {
    try_seeds(9, &ALL_FACES, |sketch| {
        let margin = sketch.between(2.0, 20.0);
        room_on_a_plane(sketch, margin);
        Played { point: [1.5, 0.5, 1.5], within: [[0.0; 3], [6.0, 2.8, 5.0]] }
    });
}

#[test]
fn a_village_outweighs_its_one_furnished_room() {
    try_seeds(3, &ALL_FACES, |sketch| {
        room_on_a_plane(sketch, 20.0);
        for [x, z] in [[-12.0, -10.0], [-12.0, 2.0], [12.0, -10.0], [12.0, 2.0], [0.0, 12.0], [0.0, -12.0]] {
            sketch.block([x, -0.02, z], [x + 6.0, 4.0, z + 6.0]);
        }
        Played { point: [-3.0, 0.5, -3.0], within: [[-20.0, -0.2, -20.0], [26.0, 2.0, 25.0]] }
    });
}

#[test]
fn the_shares_of_a_room_and_of_the_ground_around_it_make_up_the_whole() {
    let share = |start: [f32; 3]| {
        let mut sketch = Sketch::fixed();
        room_on_a_plane(&mut sketch, 20.0);
        sketch.nodes.push(Node::start("Start", start));
        let map = sketch.bake(Faces::AsDrawn, &options()).map;
        map.main_region(map.agent("guard").unwrap()).unwrap().floor_share.unwrap()
    };
    let [inside, outside] = [[1.5, 0.0, 1.5], [-5.0, 0.0, -5.0]].map(share);
    assert!(inside < outside && (inside + outside - 1.0).abs() < 0.02, "{inside} {outside}");
}
