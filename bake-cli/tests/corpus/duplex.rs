//! The sectors of a real house, against its architect's list of rooms.

use std::collections::{BTreeMap, BTreeSet};

use navbake_cli::import::{ImportOptions, Level};
use navbake_cli::scene::Part;
use navbake_runtime::{SectorId, World};
use serde_json::Value;

use crate::data;

fn listed(key: &str) -> Vec<Value> {
    data::json("levels/duplex.rooms.json")[key].as_array().unwrap().clone()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

fn node_names(key: &str) -> Vec<String> {
    listed(key).iter().map(|entry| text(&entry["node_name"])).collect()
}

/// The baked house, and the sector of each room.
fn bake(options: &ImportOptions) -> (World, BTreeMap<String, SectorId>) {
    bake_level(&data::level("levels/duplex.glb", options))
}

fn bake_level(level: &Level) -> (World, BTreeMap<String, SectorId>) {
    let world = data::world(level, 0.1, 0.15);
    let sector = |room: &Value| {
        // The listed point may lie in furniture or on the stairs.
        let point = serde_json::from_value(room["point_inside"].clone()).unwrap();
        let sector =
            world.nearest_free(Default::default(), point, 1.0).and_then(|free| world.sector_at(free));
        (text(&room["id"]), sector.unwrap_or_else(|| panic!("{} has no sector", room["id"])))
    };
    let rooms = listed("rooms").iter().map(sector).collect();
    (world, rooms)
}

#[test]
#[ignore = "needs the corpus"]
fn each_inner_door_links_the_two_sectors_on_its_sides() {
    let (world, rooms) = bake(&ImportOptions {
        door: node_names("doors"),
        window: node_names("windows"),
        ..Default::default()
    });
    let mut inner = 0;
    for door in listed("doors") {
        // One door also lists a room that only its frame touches, first.
        let [.., a, b] = &door["rooms"].as_array().unwrap()[..] else { continue };
        let (id, [a, b]) =
            (world.map().obstacle(&text(&door["node_name"])).unwrap(), [a, b].map(|room| rooms[&text(room)]));
        let is_linked =
            world.map().openings_of(a).any(|opening| opening.door == Some(id) && opening.other_side(a) == b);
        assert!(a != b && is_linked, "{} are {a:?} and {b:?}", door["rooms"]);
        inner += 1;
    }
    assert_eq!(inner, 10);
}

#[test]
#[ignore = "needs the corpus"]
fn without_door_leaves_the_bedrooms_bathrooms_and_hallways_are_their_own_sectors() {
    let (world, rooms) = bake(&ImportOptions { ignore: node_names("doors"), ..Default::default() });
    for room in ["A202", "A203", "B202", "B203", "A104", "B104", "A201", "B201"] {
        let sharing: Vec<_> = rooms.keys().filter(|other| rooms[*other] == rooms[room]).collect();
        assert_eq!(sharing, [room]);
        assert!(!world.map().sector_info(rooms[room]).unwrap().outdoors, "{room} is outdoors");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn without_its_roof_it_has_the_same_rooms() {
    /// Just under the ceilings of the upper floor.
    const EAVES: f32 = 5.6;
    let tagged =
        ImportOptions { door: node_names("doors"), window: node_names("windows"), ..Default::default() };
    let doorless = ImportOptions { ignore: node_names("doors"), ..Default::default() };
    for (case, options) in [tagged, doorless].iter().enumerate() {
        let mut level = data::level("levels/duplex.glb", options);
        let (roofed, with_roof) = bake_level(&level);
        let Level::Scene(scene) = &mut level else { panic!("it is a glTF scene") };
        let is_lower = |part: &Part| part.triangles.as_flattened().iter().any(|corner| corner[1] < EAVES);
        scene.statics.retain(is_lower);
        scene.obstacles.retain(|obstacle| is_lower(&obstacle.part));
        let (open, without_roof) = bake_level(&level);

        let has_roof = |world: &World| world.sector_at([2.0, 6.05, 2.0]).is_none();
        assert!(has_roof(&roofed) && !has_roof(&open));
        assert_eq!(groups(&open, &without_roof), groups(&roofed, &with_roof), "case {case}");
    }
}

/// The rooms that share each sector. None may be outdoors.
fn groups(world: &World, rooms: &BTreeMap<String, SectorId>) -> BTreeSet<Vec<String>> {
    let mut groups = BTreeMap::<_, Vec<String>>::new();
    for (room, &sector) in rooms {
        assert!(!world.map().sector_info(sector).unwrap().outdoors, "{room} is outdoors");
        groups.entry(sector).or_default().push(room.clone());
    }
    groups.into_values().collect()
}
