//! What `diff` tells of areas and traversals.

use navbake_scenes::{Model, Node, garden};

use crate::{BAKE, baked};

/// The kind and the first name of each difference that is about them.
fn differences(change: impl FnOnce(&mut Model)) -> Vec<String> {
    let (folder, mut model) = (baked(), garden());
    change(&mut model);
    folder.write("garden.glb", model.to_glb());
    folder.navbake(&format!("{BAKE} -o new.navmap")).exits(0);
    let outcome = folder.navbake("diff garden.navmap new.navmap --json");
    let diff: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    let all = diff["differences"].as_array().unwrap();
    outcome.exits(i32::from(!all.is_empty()));
    let told = all
        .iter()
        .map(|found| format!("{} {}", found["kind"].as_str().unwrap(), found["names"][0].as_str().unwrap()));
    told.filter(|text| text.starts_with("area") || text.starts_with("traversal")).collect()
}

#[test]
fn tagged_ones_are_told_by_name() {
    let told = differences(|model| {
        model.move_to("Pond-navarea", [8.0, 0.0, 6.0]);
        model.node_mut("Path").unwrap().extras.insert("area".into(), "Gravel".into());
        model.move_to("Ladder-navto", [15.0, 2.0, 2.5]);
        model.remove("Ladder-navfrom.001");
        model.remove("Ladder-navto.001");
        model.extend([
            Node::marker("Zip-navfrom", [18.0, 2.0, 2.0]),
            Node::marker("Zip-navto", [2.0, 0.0, 2.0]),
        ]);
    });
    let expected = [
        "area_added Gravel",
        "area_changed Pond",
        "area_removed Road",
        "traversal_changed Ladder",
        "traversal_removed Ladder.001",
        "traversal_added Zip",
    ];
    assert_eq!(told, expected);
}

#[test]
fn a_ledge_is_one_difference_and_a_small_shift_is_none() {
    assert_eq!(differences(|model| model.move_to("Terrace", [0.13, 0.0, 0.17])), [] as [&str; 0]);
    assert_eq!(differences(|model| model.move_to("Terrace", [0.0, 1.0, 0.0])), ["traversal_removed drop"]);
    let stage = Node::cuboid("Stage", [0.0, 0.0, 0.0], [4.0, 1.0, 3.0]);
    assert_eq!(differences(|model| _ = model.add(stage)), ["traversal_added drop"]);
}
