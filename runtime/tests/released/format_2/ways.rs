//! The stored areas and traversals. Only add to this file.

use navbake_runtime::*;

use super::{LAWN, is_in, maps, path, taken};

#[test]
fn it_lists_its_areas() {
    for map in maps() {
        assert_eq!(map.areas().len(), 4);
        let area = |node| map.area(node).map(|area| (area.area, area.is_floor)).unwrap();
        assert_eq!(
            ["Pond", "Mud", "Smoke", "Path"].map(area),
            [("Pond", false), ("Mud", false), ("Smoke", false), ("Road", true)]
        );
    }
}

#[test]
fn its_areas_have_their_shapes() {
    for map in maps() {
        let world = World::new(&map);
        assert_eq!(
            [4.6, 5.4, 6.6, 7.4].map(|x| is_in(&world, "guard", "Pond", [x, LAWN, 6.0])),
            [false, true, true, false]
        );
        assert_eq!([2.5, 3.5].map(|y| is_in(&world, "drone", "Smoke", [8.5, y, 5.5])), [false, true]);
        assert_eq!([8.0, 9.1].map(|z| is_in(&world, "guard", "Road", [3.0, 0.05, z])), [false, true]);
        let along = PathRequest::new(map.agent("guard").unwrap(), [2.0, 0.05, 9.1], [10.0, 0.05, 9.1]);
        let cost = path(&world, &along.costs(Costs::new().cost("Road", 0.5).unwrap())).unwrap().cost();
        assert!((3.9..4.3).contains(&cost), "{cost}");
    }
}

#[test]
fn it_lists_its_traversals() {
    let ladder = Traversal::new("ladder", [10.3, LAWN, 1.5], [11.7, 2.03, 1.5]).cost(5.0).agent("guard");
    let hatch = Traversal::new("teleport", [3.0, 0.5, 5.0], [3.0, 0.5, 1.0]).both_ways(true);
    let zip = Traversal::new("Zip", [12.0, 2.03, 2.2], [7.0, LAWN, 3.5]);
    let tagged = [ladder.name("Ladder"), hatch.name("Hatch"), zip];
    for map in maps() {
        let listed = map.traversals();
        assert_eq!(listed.len(), 3);
        for traversal in &tagged {
            assert!(
                listed.contains(&(map.traversal(&traversal.name).unwrap(), traversal.clone())),
                "{listed:?}"
            );
        }
    }
}

#[test]
fn its_traversals_lead_their_own_ways() {
    for map in maps() {
        let world = World::new(&map);
        let both_ways = |agent, [from, to]: [&str; 2], kind| {
            [[from, to], [to, from]].map(|ends| taken(&world, agent, ends, &[kind]).as_deref() == Some(kind))
        };
        assert_eq!(both_ways("guard", ["Spawn", "Lookout"], "ladder"), [true, false]);
        assert_eq!(both_ways("guard", ["Spawn", "Lookout"], "Zip"), [false, true]);
        assert_eq!(both_ways("drone", ["Spawn", "Inside"], "teleport"), [true, true]);
    }
}
