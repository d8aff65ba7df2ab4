//! Whom `check` and `diff` blame for changes to a flat of two rooms.

use navbake_scenes::{Model, Node};

use crate::project::{DRONE, Project, assert_has};

const TO_COOK: &str = "from = 'Spawn'\nto = 'Cook'";
const DIFF: &[&str] = &["diff", "old.navmap", "house.navmap"];

/// A hall and a kitchen with a doorway 1 m wide between them, and these nodes.
fn flat(nodes: impl IntoIterator<Item = Node>) -> Model {
    let shell = [
        Node::cuboid("Floor", [0.0, -0.2, 0.0], [10.0, 0.0, 5.0]),
        Node::cuboid("Roof", [0.0, 2.4, 0.0], [10.0, 2.6, 5.0]),
        Node::cuboid("West", [-0.2, 0.0, 0.0], [0.0, 2.4, 5.0]),
        Node::cuboid("East", [10.0, 0.0, 0.0], [10.2, 2.4, 5.0]),
        Node::cuboid("North", [0.0, 0.0, -0.2], [10.0, 2.4, 0.0]),
        Node::cuboid("South", [0.0, 0.0, 5.0], [10.0, 2.4, 5.2]),
        Node::cuboid("Mid1", [4.9, 0.0, 0.0], [5.1, 2.4, 2.0]),
        Node::cuboid("Mid2", [4.9, 0.0, 3.0], [5.1, 2.4, 5.0]),
        Node::cuboid("Lintel", [4.9, 2.1, 2.0], [5.1, 2.4, 3.0]),
        Node::cuboid("Hall-sector", [0.0; 3], [5.0, 2.4, 5.0]),
        Node::cuboid("Kitchen-sector", [5.0, 0.0, 0.0], [10.0, 2.4, 5.0]),
        Node::marker("Spawn", [1.0; 3]),
        Node::marker("Cook", [9.0, 1.0, 1.0]),
    ];
    shell.into_iter().chain(nodes).collect()
}

/// In line with the doorway.
fn cupboard(name: &str, x: f32) -> Node {
    Node::cuboid(name, [x, 0.0, 2.0], [x + 0.8, 2.0, 3.0])
}

fn door() -> Node {
    Node::cuboid("Leaf-door", [-0.05, 0.0, 0.0], [0.05, 2.1, 1.0]).at([5.0, 0.0, 2.0])
}

/// The scene is `new`, and both maps are of `old`.
fn changed(old: &Model, new: &Model) -> Project {
    let project = Project::new(DRONE, &[TO_COOK]);
    project.export(old);
    project.run(&["bake"], 0);
    std::fs::copy(project.path("house.navmap"), project.path("old.navmap")).unwrap();
    project.export(new);
    project
}

fn blockers(project: &Project) -> Vec<String> {
    let failure = project.failures(&[]).pop().unwrap();
    let names = failure["blockers"].as_array().unwrap().iter().map(|one| one["name"].as_str().unwrap());
    let mut names: Vec<_> = names.map(str::to_owned).collect();
    names.sort();
    names
}

#[test]
fn two_props_in_one_doorway_are_blamed_and_not_the_wall() {
    for shelf in ["Shelf", "Shelf-obstacle"] {
        let blocked = flat([cupboard("Fridge", 5.1), cupboard(shelf, 4.1)]);
        assert_eq!(blockers(&changed(&blocked, &blocked)), ["Fridge", "Shelf"]);
        let clear = flat([cupboard("Fridge", 8.0), cupboard(shelf, 1.0)]);
        assert_eq!(blockers(&changed(&clear, &blocked)), ["Fridge", "Shelf"]);
    }
}

#[test]
fn a_marker_that_moves_out_is_the_one_cut_off_and_the_only_change() {
    let mut moved = flat([]);
    moved.move_to("Cook", [-4.0, 1.0, 1.0]);
    let project = changed(&flat([]), &moved);
    let failures = project.failures(&[]);
    assert_eq!(failures[0]["message"], "house.navmap is stale: Cook moved");
    assert_has(&failures[1]["message"].to_string(), "Cook is cut off from Spawn, as marker Cook moved from");
    project.run(&["bake"], 0);
    let diff = project.json(DIFF, 1);
    assert_eq!(diff["differences"].as_array().unwrap().len(), 1, "{diff}");
    assert_eq!(
        diff["differences"][0]["message"],
        "Cook: marker cut off from bot, as Cook was moved from (9.0, 1.0, 1.0); Spawn is on the other side"
    );
    assert_eq!(diff["settings"], serde_json::json!([]));
}

#[test]
fn a_door_put_into_a_doorway_is_one_difference() {
    let project = changed(&flat([]), &flat([door()]));
    project.run(&["bake"], 0);
    let diff = project.json(DIFF, 1);
    assert_eq!(
        Vec::from_iter(diff["differences"].as_array().unwrap().iter().map(|one| &one["kind"])),
        ["door_changed"]
    );
}

#[test]
fn only_the_namesake_that_changed_is_listed() {
    let chair = |x: &f32| Node::cuboid("Chair", [*x, 0.0, 4.0], [x + 0.5, 1.0, 4.5]);
    let chairs = |places: &[f32]| flat(places.iter().map(chair));
    for (places, change) in [(&[8.0, 3.0, 7.0][..], "moved"), (&[3.0, 7.0], "removed")] {
        let stale = &changed(&chairs(&[1.0, 3.0, 7.0]), &chairs(places)).failures(&[])[0];
        assert_eq!(stale["nodes"].as_array().unwrap().len(), 1, "{stale}");
        assert_eq!(stale["nodes"][0]["change"], change);
        assert!(stale["nodes"][0]["from"][0].as_f64().unwrap() < 2.0, "{stale}");
    }
}

#[test]
fn a_closed_door_that_opens_too_little_is_not_called_open() {
    let [wide, ajar] = [90, 5].map(|angle| flat([door().extra("open_angle", angle)]));
    let message = changed(&wide, &ajar).failures(&[])[1]["message"].as_str().unwrap().to_owned();
    assert_has(&message, "by the door Leaf at");
    assert!(message.ends_with("which blocks the way even when open"), "{message}");
}

#[test]
fn a_large_rock_buries_a_marker_but_a_furnished_box_does_not() {
    let project = Project::new(DRONE, &["from = 'Out'\nto = 'In'\nexpect = 'sealed'"]);
    let mut model = Model::from_iter([
        Node::cuboid("Ground", [-5.0, -0.2, -5.0], [5.0, 0.0, 5.0]),
        Node::cuboid("Rock", [0.0; 3], [3.0; 3]),
        Node::marker("Out", [-2.0, 1.0, -2.0]),
        Node::marker("In", [1.5; 3]),
    ]);
    project.export(&model);
    assert_eq!(project.failures(&["--in-memory"])[0]["node"], "Rock");
    model.add(Node::cuboid("Stool", [0.3, 0.0, 0.3], [0.6, 0.5, 0.6]));
    project.export(&model);
    project.run(&["check", "--in-memory"], 0);
}
