//! The inside of a thing is no room, and a closed box that is a room stays one.

use navbake_bake::{Bake, BakeOptions, Node, Tag};
use navbake_runtime::{Map, World};

use crate::sketch::{
    Faces, Sketch, all_play_at, bytes, cuboid, flipped, options as with_agents, seeds, terrain,
};

const INSIDE: [f32; 3] = [5.9, 1.6, 5.9];

fn options() -> BakeOptions {
    BakeOptions::new().voxel_size(0.125)
}

fn is_room(map: &Map, point: [f32; 3]) -> bool {
    World::new(map).sector_at(point).is_some_and(|id| !map.sector_info(id).unwrap().outdoors)
}

/// `draw` gets the corners of a box around [`INSIDE`], at least `least` metres wide.
fn try_seeds(expects_room: bool, least: f32, draw: impl Fn(&mut Sketch, [f32; 3], [f32; 3])) {
    for seed in seeds(4) {
        let mut sketch = Sketch::new(seed);
        let max =
            [5.0 + sketch.between(least, 10.0), sketch.between(2.6, 6.0), 5.0 + sketch.between(least, 10.0)];
        draw(&mut sketch, [5.0, 0.0, 5.0], max);
        let map = sketch.bake(Faces::AsDrawn, &options()).map;
        assert_eq!(is_room(&map, sketch.placed(INSIDE)), expects_room, "seed {seed}");
        if !expects_room {
            assert!(map.sectors().all(|sector| sector.outdoors), "seed {seed}");
        }
    }
}

fn ground(sketch: &mut Sketch) {
    sketch.block([0.0, -0.2, 0.0], [20.0, 0.0, 20.0]);
}

#[test]
fn a_closed_block_is_no_room() {
    try_seeds(false, 1.8, |sketch, min, max| {
        ground(sketch);
        sketch.block(min, max);
    });
}

#[test]
fn a_block_with_no_bottom_is_no_room() {
    try_seeds(false, 1.8, |sketch, min, max| {
        ground(sketch);
        sketch.add(cuboid(min, max).split_off(2));
    });
}

#[test]
fn a_block_that_is_sunk_into_a_hillside_is_no_room_above_or_below() {
    try_seeds(false, 1.8, |sketch, [x, _, z], max| {
        sketch.add(terrain(20.0, |x, _| 0.15 * (x - 5.0)));
        sketch.block([x, -3.0, z], max);
    });
}

#[test]
fn blocks_that_overlap_or_touch_are_no_rooms() {
    try_seeds(false, 3.0, |sketch, min, [x, y, z]| {
        ground(sketch);
        sketch.block(min, [x, y, z]);
        sketch.block([x - 1.0, 0.0, z - 1.5], [x + 3.0, y + 1.0, z + 3.0]);
        sketch.block([2.0, 0.0, 5.0], [5.0, y, z]);
        // A crate that is half in the wall is no furniture.
        sketch.block([6.5, 0.0, 4.4], [7.5, 1.0, 5.6]);
    });
}

#[test]
fn a_pillar_that_is_open_at_the_top_is_no_room() {
    try_seeds(false, 1.8, |sketch, min, _| {
        ground(sketch);
        let mut pillar = cuboid(min, [6.8, 6.0, 6.8]).split_off(4);
        // A rim leaves a mouth that is narrower than a doorway.
        for [x, u] in [[5.0, 5.5], [6.3, 6.8]] {
            pillar.extend(&cuboid([x, 5.0, 5.0], [u, 6.0, 6.8])[2..4]);
        }
        sketch.add(pillar);
    });
}

#[test]
fn the_blocks_of_a_level_that_is_inside_out_are_no_rooms() {
    try_seeds(false, 1.8, |sketch, min, max| {
        sketch.add(flipped(cuboid([0.0, -0.2, 0.0], [20.0, 0.0, 20.0])));
        sketch.add(flipped(cuboid(min, max)));
    });
}

#[test]
fn a_box_that_faces_inward_is_a_room() {
    try_seeds(true, 1.8, |sketch, min, max| {
        sketch.block([0.0, -0.3, 0.0], [20.0, -0.1, 20.0]);
        sketch.add(flipped(cuboid(min, max)));
    });
}

#[test]
fn a_bare_box_that_is_the_whole_level_is_a_room_and_is_played_in() {
    for seed in seeds(6) {
        let mut sketch = Sketch::new(seed);
        let max = [sketch.between(3.0, 12.0), sketch.between(2.4, 5.0), sketch.between(3.0, 9.0)];
        sketch.block([0.0; 3], max);
        let (map, inside) = (sketch.bake(Faces::AsDrawn, &with_agents()).map, sketch.placed([1.5, 0.5, 1.5]));
        assert!(is_room(&map, inside) && all_play_at(&map, inside), "seed {seed}");
    }
}

#[test]
fn a_lone_slab_a_lone_pillar_and_a_box_with_something_on_top_are_no_rooms() {
    try_seeds(false, 1.8, |sketch, _, _| sketch.block([0.0; 3], [30.0, 3.0, 30.0]));
    try_seeds(false, 1.8, |sketch, min, _| sketch.block(min, [6.6, 6.0, 6.6]));
    for tag in [Tag::Static, Tag::Obstacle] {
        try_seeds(false, 3.0, |sketch, min, max| {
            sketch.block(min, max);
            let statue = sketch.mesh(cuboid([6.0, max[1], 6.0], [6.5, max[1] + 1.5, 6.5]));
            sketch.nodes.push(Node::new("Statue", tag, statue));
        });
    }
}

#[test]
fn the_void_around_a_level_is_no_room_whether_or_not_it_is_sealed() {
    for seed in seeds(8) {
        let mut sketch = Sketch::new(seed);
        let max = [sketch.between(9.0, 14.0), 4.0, sketch.between(9.0, 14.0)];
        sketch.add(flipped(cuboid([5.0, 0.0, 5.0], max)));
        let mut around = cuboid([0.0, -4.0, 0.0], [19.0, 8.0, 19.0]);
        let is_cracked = seed % 4 < 2;
        if is_cracked {
            around.splice(2..4, cuboid([0.6, 0.0, 0.0], [19.0, 8.0, 19.0]).drain(2..4));
        }
        sketch.add(if seed % 2 == 0 { flipped(around) } else { around });
        let map = sketch.bake(Faces::AsDrawn, &options()).map;
        assert!(is_room(&map, sketch.placed(INSIDE)), "seed {seed}");
        assert_eq!(map.sectors().filter(|sector| !sector.outdoors).count(), 1, "seed {seed}");
        let void = World::new(&map).sector_at(sketch.placed([2.0, 2.0, 2.0]));
        assert_eq!(void.is_some(), is_cracked, "seed {seed}");
    }
}

#[test]
fn a_hall_around_a_cabin_is_a_room() {
    try_seeds(true, 1.8, |sketch, _, _| {
        sketch.sealed_room([0.0; 3], [19.0, 8.0, 19.0]);
        sketch.sealed_room([9.0, 2.0, 9.0], [15.0, 5.0, 15.0]);
    });
}

#[test]
fn a_box_with_furniture_a_prop_or_a_marker_is_a_room() {
    try_seeds(true, 3.0, |sketch, min, max| {
        ground(sketch);
        sketch.block(min, max);
        sketch.furnish([max[0] - 1.1, 0.0, 5.0]);
    });
    try_seeds(true, 3.0, |sketch, min, max| {
        ground(sketch);
        sketch.block(min, max);
        sketch.nodes.push(Node::new(
            "Chair",
            Tag::Obstacle,
            sketch.mesh(cuboid([6.5, 0.0, 6.5], [7.0, 0.9, 7.0])),
        ));
    });
    try_seeds(true, 1.8, |sketch, min, max| {
        ground(sketch);
        sketch.block(min, max);
        sketch.nodes.push(Node::marker("Vault", sketch.placed(INSIDE)));
    });
}

#[test]
fn a_box_with_double_walls_is_a_room_whichever_way_they_face() {
    try_seeds(true, 1.8, |sketch, min, max| {
        ground(sketch);
        sketch.block(min, max);
        sketch.block(min.map(|at| at - 0.25), max.map(|at| at + 0.25));
    });
    try_seeds(true, 1.8, |sketch, min, max| {
        ground(sketch);
        sketch.add([cuboid(min, max), flipped(cuboid(min, max))].concat());
    });
}

#[test]
fn a_cellar_under_the_terrain_is_a_room() {
    try_seeds(true, 1.8, |sketch, min, max| {
        sketch.add(terrain(20.0, |_, _| max[1] + 0.5));
        sketch.sealed_room(min, max);
    });
}

#[test]
fn a_rebake_notices_what_changes_no_wall_and_still_makes_a_room() {
    let scene = |faces_inward: bool, chair: f32| {
        let mut sketch = Sketch::fixed();
        ground(&mut sketch);
        let block = cuboid([5.0, 0.0, 5.0], [9.0, 3.0, 9.0]);
        sketch.add(if faces_inward { flipped(block) } else { block });
        let mesh = sketch.mesh(cuboid([chair, 0.0, 7.0], [chair + 0.5, 0.9, 7.5]));
        sketch.nodes.push(Node::new("Chair", Tag::Obstacle, mesh));
        sketch.scene(Faces::AsDrawn)
    };
    let options = options().bounds([[0.0, -1.0, 0.0], [20.0, 4.0, 20.0]]);
    let mut previous = Bake::new(&scene(false, 2.0), &options).run().unwrap().map;
    for (faces_inward, chair) in [(true, 2.0), (false, 2.0), (false, 7.0), (false, 12.0)] {
        let scene = scene(faces_inward, chair);
        let again = Bake::new(&scene, &options).reuse(&previous).run().unwrap().map;
        assert_eq!(is_room(&again, INSIDE), faces_inward || chair == 7.0);
        assert!(bytes(&again) == bytes(&Bake::new(&scene, &options).run().unwrap().map));
        previous = again;
    }
}

#[test]
fn a_rebake_notices_a_prop_on_top_of_a_lone_box() {
    let scene = |height: f32| {
        let mut sketch = Sketch::fixed();
        sketch.block([5.0, 0.0, 5.0], [9.0, 3.0, 9.0]);
        let mesh = sketch.mesh(cuboid([3.0, height, 7.0], [4.9, height + 0.9, 7.5]));
        sketch.nodes.push(Node::new("Plank", Tag::Obstacle, mesh));
        sketch.scene(Faces::AsDrawn)
    };
    let options = options().bounds([[4.0, -1.0, 4.0], [10.0, 5.0, 10.0]]);
    let mut previous = Bake::new(&scene(0.0), &options).run().unwrap().map;
    for height in [3.0, 0.0] {
        previous = Bake::new(&scene(height), &options).reuse(&previous).run().unwrap().map;
        assert_eq!(is_room(&previous, INSIDE), height == 0.0);
    }
}

#[test]
fn a_full_chest_in_a_hall_is_no_room_and_a_cabin_there_is_one() {
    for seed in seeds(4) {
        let mut sketch = Sketch::new(seed);
        sketch.sealed_room([0.0; 3], [19.0, 6.0, 12.0]);
        sketch.sealed_room([3.0, 0.2, 3.0], [6.5, 1.9, 5.0]);
        sketch.block([3.1, 0.2, 3.1], [3.7, 0.7, 3.7]);
        sketch.sealed_room([11.0, 0.2, 3.0], [15.0, 2.8, 7.0]);
        let map = sketch.bake(Faces::AsDrawn, &options()).map;
        assert_eq!(World::new(&map).sector_at(sketch.placed([5.0, 1.0, 4.0])), None, "seed {seed}");
        assert!(is_room(&map, sketch.placed([13.0, 1.0, 5.0])), "seed {seed}");
    }
}
