//! Where a level is cut, and where its reach is judged from.

use navbake_scenes::Node;
use serde::Deserialize;
use serde_json::Value;

use crate::folder::Folder;
use crate::page;

fn baked(nodes: impl IntoIterator<Item = Node>) -> Folder {
    let folder = Folder::new();
    folder.write_scene("a.glb", nodes);
    folder.navbake("bake a.glb --voxel-size 0.2").exits(0);
    folder
}

/// Four walls around a square floor.
fn room(side: f32, floor: f32, height: f32) -> [Node; 5] {
    let top = floor + height;
    [
        Node::cuboid("Floor", [0.0, floor - 0.2, 0.0], [side, floor, side]),
        Node::cuboid("West", [0.0, floor, 0.0], [0.2, top, side]),
        Node::cuboid("East", [side - 0.2, floor, 0.0], [side, top, side]),
        Node::cuboid("North", [0.0, floor, 0.0], [side, top, 0.2]),
        Node::cuboid("South", [0.0, floor, side - 0.2], [side, top, side]),
    ]
}

/// How many pixels of a plan have the colour of cut solids or of their insides.
fn dark_pixels(folder: &Folder, flags: &str) -> usize {
    folder.navbake(&format!("view a.navmap -o plan.png --size 400 {flags}")).exits(0);
    let plan = tiny_skia::Pixmap::decode_png(&folder.read("plan.png")).unwrap();
    plan.pixels().iter().filter(|pixel| pixel.red().max(pixel.green()).max(pixel.blue()) < 115).count()
}

#[test]
fn a_tower_has_a_storey_for_each_floor_and_none_for_its_roof() {
    let floors = (0..15_u8).flat_map(|storey| room(6.0, 3.0 * f32::from(storey), 3.0));
    let folder = baked(floors.chain([Node::cuboid("Roof", [0.0, 44.8, 0.0], [6.0, 45.0, 6.0])]));
    let data = page(&folder, "a.navmap --start 3,1,3");
    let storeys = Vec::<f64>::deserialize(&data["storeys"]).unwrap();
    assert_eq!(storeys.len(), 15, "{storeys:?}");
    for (storey, cut) in (0..).zip(storeys) {
        assert!((1.2..1.9).contains(&(cut - 3.0 * f64::from(storey))), "{cut}");
    }
    let height = page(&folder, "a.navmap --start 3,22,3")["height"].as_f64().unwrap();
    assert!((22.2..22.9).contains(&height), "{height}");
}

#[test]
fn the_hollow_around_an_arena_that_is_open_to_the_sky_is_no_storey() {
    // The arena is sunk into the lid of a closed box.
    let lid =
        [[-8.0, -8.0, 18.0, 0.0], [-8.0, 10.0, 18.0, 18.0], [-8.0, 0.0, 0.0, 10.0], [10.0, 0.0, 18.0, 10.0]];
    let lid = lid.map(|[x, z, far_x, far_z]| Node::cuboid("Lid", [x, 3.8, z], [far_x, 4.0, far_z]));
    let hull = [
        Node::cuboid("Bottom", [-8.0, -6.2, -8.0], [18.0, -6.0, 18.0]),
        Node::cuboid("West", [-8.0, -6.0, -8.0], [-7.8, 4.0, 18.0]),
        Node::cuboid("East", [17.8, -6.0, -8.0], [18.0, 4.0, 18.0]),
        Node::cuboid("North", [-8.0, -6.0, -8.0], [18.0, 4.0, -7.8]),
        Node::cuboid("South", [-8.0, -6.0, 17.8], [18.0, 4.0, 18.0]),
        Node::marker("Player-navstart", [5.0, 1.0, 5.0]),
    ];
    let data = page(&baked(room(10.0, 0.0, 4.0).into_iter().chain(lid).chain(hull)), "a.navmap");
    let storeys = Vec::<f64>::deserialize(&data["storeys"]).unwrap();
    assert!(matches!(storeys[..], [cut] if (1.2..1.9).contains(&cut)), "{storeys:?}");
    assert_eq!(data["setups"][0]["spaces"][0]["start"]["name"], "Player");
}

#[test]
fn no_cut_goes_through_a_hill_unless_it_is_asked_to() {
    let terraces = (1..=24_u8).map(f32::from).map(|step| {
        let [inset, top] = [2.0 + 0.4 * step, 0.2 * step];
        Node::cuboid("Hill", [inset, top - 0.2, inset], [26.0 - inset, top, 26.0 - inset])
    });
    let folder = baked(terraces.chain([Node::cuboid("Ground", [-10.0, -0.2, -10.0], [30.0, 0.0, 30.0])]));
    assert!(page(&folder, "a.navmap")["height"].as_f64().unwrap() > 4.8);
    let [followed, level] = ["", "--height 1.5"].map(|flags| dark_pixels(&folder, flags));
    assert!(level > 15_000 && followed < 1500, "{level} {followed}");
}

#[test]
fn a_building_on_a_vast_plain_fills_the_picture() {
    let plain = Node::cuboid("Plain", [-60.0, -0.2, -60.0], [60.0, 0.0, 60.0]);
    let folder = baked(room(6.0, 0.0, 3.0).into_iter().chain([plain]));
    let [min, max] = <[[f64; 3]; 2]>::deserialize(&page(&folder, "a.navmap")["content"]).unwrap();
    assert!((-3.0..0.0).contains(&min[0]) && (6.0..9.0).contains(&max[0]), "{min:?} {max:?}");
}

#[test]
fn start_wins_over_from_which_wins_over_the_map() {
    let folder = Folder::baked();
    let start = |flags: &str| -> Value {
        page(&folder, &format!("house.navmap {flags}"))["setups"][0]["spaces"][0]["start"]["name"].clone()
    };
    assert_eq!(start("--from KitchenSpot --to Spawn"), "KitchenSpot");
    assert_eq!(start("--from KitchenSpot --to Spawn --start VaultSpot"), "VaultSpot");
    folder.navbake("view house.navmap -o a.html --start 90,0,0").refuses("--start lies outside the map");
    folder.navbake("view house.navmap -o a.html --start Spwan").refuses("Spawn");
}

#[test]
fn an_agent_that_does_not_fit_at_the_start_is_warned_of() {
    let folder = Folder::baked();
    folder.navbake("bake house.glb -o big.navmap --voxel-size 0.1 --flyer big:1.5").exits(0);
    let answer = folder.navbake("view big.navmap -o a.html --start VaultSpot --json").json(0);
    assert!(answer["warnings"][0].as_str().unwrap().starts_with("big fits nowhere near VaultSpot"));
}

#[test]
fn a_grid_map_has_no_floor_and_so_no_storey() {
    let folder = Folder::new();
    folder.write("grid.map", "type octile\nheight 3\nwidth 4\nmap\n@@@@\n@..@\n@@@@\n");
    folder.navbake("bake grid.map").exits(0);
    assert_eq!(page(&folder, "grid.navmap")["storeys"], Value::Array(Vec::new()));
}
