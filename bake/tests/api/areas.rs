//! Areas and traversals go from a scene into its map, and from there into every world.

use navbake_bake::{
    Bake, BakeError, Baked, Compression, Mesh, Node, NodeProblem, Scene, Tag, Warning, to_bytes,
};
use navbake_runtime::{
    Costs, Doors, Map, PathRequest, Search, Status, Traversal, Traversals, World, WorldError,
};

use crate::level::{INDICES, VERTICES, cube, options, place, rooms};

const WEST: [f32; 3] = [2.0, 0.0, 3.0];
const NEAR_DOOR: [f32; 3] = [5.4, 0.0, 3.0];
const EAST: [f32; 3] = [10.0, 0.0, 3.0];

fn with(nodes: impl IntoIterator<Item = Node<'static>>) -> Scene<'static> {
    rooms().into_iter().chain(nodes).collect()
}

fn bake(nodes: impl IntoIterator<Item = Node<'static>>) -> Result<Baked, BakeError> {
    Bake::new(&with(nodes), &options()).run()
}

/// A wall of it across the west room.
fn smoke(area: &'static str, x: f32) -> Node<'static> {
    Node::area("Curtain", area, cube(place([x, 0.0, 0.0], [0.5, 3.0, 6.0])))
}

fn carpet() -> Node<'static> {
    Node::new("Carpet", Tag::Static, cube(place([3.8, 0.0, 0.0], [1.0, 0.05, 6.0])))
}

fn tube() -> Traversal {
    Traversal::new("teleport", WEST, EAST).name("Tube")
}

fn request(map: &Map, agent: &str, from: [f32; 3], to: [f32; 3]) -> PathRequest {
    PathRequest::new(map.agent(agent).unwrap(), from, to)
}

fn is_cut_off(map: &Map, request: PathRequest) -> bool {
    !World::new(map).is_reachable(&request)
}

#[test]
fn a_volume_is_not_solid_and_can_be_forbidden() {
    let Baked { map, warnings, .. } = bake([smoke("Smoke", 4.0)]).unwrap();
    assert_eq!(warnings, []);
    let baked = map.area("Curtain").unwrap();
    assert_eq!((baked.area, baked.is_floor, baked.pose.position), ("Smoke", false, [4.0, 0.0, 0.0]));
    for (agent, height) in [("guard", 0.0), ("drone", 1.0)] {
        let across = request(&map, agent, [2.0, height, 3.0], [5.4, height, 3.0]);
        assert!(!is_cut_off(&map, across.clone()));
        assert!(is_cut_off(&map, across.costs(Costs::new().forbid("Smoke"))), "{agent}");
    }
}

#[test]
fn a_volume_with_a_hole_stands_for_its_box() {
    let no_lid = Mesh::new(&VERTICES, &INDICES[6..]).transform(place([1.0, 0.0, 2.0], [2.0, 2.5, 2.0]));
    let map = bake([Node::area("Tub", "Acid", no_lid)]).unwrap().map;
    let within = request(&map, "drone", [2.0, 1.2, 3.0], [2.1, 1.2, 3.0]).snap(0.0);
    assert!(World::new(&map).is_reachable(&within));
    assert!(!World::new(&map).is_reachable(&within.costs(Costs::new().forbid("Acid"))));
}

#[test]
fn the_ground_on_a_mesh_is_forbidden_only_to_walkers() {
    let map = bake([carpet().ground_area("Lava")]).unwrap().map;
    assert!(map.area("Carpet").unwrap().is_floor);
    let no_lava = || Costs::new().forbid("Lava");
    assert!(!is_cut_off(&map, request(&map, "guard", WEST, NEAR_DOOR)));
    assert!(is_cut_off(&map, request(&map, "guard", WEST, NEAR_DOOR).costs(no_lava())));
    assert!(!is_cut_off(&map, request(&map, "drone", [2.0, 1.0, 3.0], [5.4, 1.0, 3.0]).costs(no_lava())));
}

#[test]
fn a_traversal_keeps_its_properties_and_leads_one_way() {
    let listed = tube().cost(2.0).agent("drone").agent("guard");
    let lift = Traversal::new("Lift", WEST, NEAR_DOOR).both_ways(true);
    let Baked { map, warnings, .. } = bake([&listed, &lift].map(|way| Node::traversal(way.clone()))).unwrap();
    assert_eq!(warnings, []);
    let world = World::new(&map);
    for given in [listed, lift] {
        assert_eq!(world.traversal(map.traversal(&given.name).unwrap()), Some(&given));
    }
    let by_tube = |from, to| request(&map, "guard", from, to).may_use(Traversals::only(["teleport"]));
    assert!(is_cut_off(&map, request(&map, "guard", WEST, EAST)));
    assert!(!is_cut_off(&map, by_tube(WEST, EAST)));
    assert!(is_cut_off(&map, by_tube(EAST, WEST)));
}

#[test]
fn neither_stretches_the_bounds_and_what_has_no_effect_is_told() {
    let floor = Node::new("Floor", Tag::Static, cube(place([0.0, -0.25, 0.0], [12.0, 0.25, 6.0])));
    let mut scene = Scene::from_iter([floor]);
    let plain = Bake::new(&scene, &options()).run().unwrap().map;
    let in_the_air = [20.0, 1.0, 3.0];
    scene.add(smoke("Smoke", 900.0));
    scene.add(Node::traversal(Traversal::new("Far", WEST, in_the_air)));
    scene.add(Node::traversal(Traversal::new("Wall", [-1.8, 1.0, 3.0], WEST).agent("guard").agent("gaurd")));
    scene.add(Node::traversal(Traversal::new("Wing", [-1.8, 1.0, 3.0], WEST)));
    let Baked { map, warnings, .. } = Bake::new(&scene, &options()).run().unwrap();
    assert_eq!(map.bounds(), plain.bounds());
    let told: Vec<_> = warnings.iter().map(Warning::to_string).collect();
    let expected =
        [r#""Curtain" lies wholly outside"#, r#""Far": none"#, r#"agent "gaurd""#, "at -1.80,1.00,3.00"];
    assert_eq!(told.len(), expected.len(), "{told:?}");
    assert!(told.iter().zip(expected).all(|(told, expected)| told.contains(expected)), "{told:?}");
}

#[test]
fn bad_areas_and_traversals_are_refused_by_name() {
    let unit = || cube(place([0.0; 3], [1.0; 3]));
    let way = |traversal| vec![Node::traversal(traversal)];
    let cases = [
        (vec![smoke("", 4.0)], "Curtain", NodeProblem::EmptyArea),
        (vec![carpet().ground_area("")], "Carpet", NodeProblem::EmptyArea),
        (vec![smoke("Smoke", 4.0), smoke("Fire", 2.0)], "Curtain", NodeProblem::DuplicateName),
        (vec![smoke("Smoke", f32::NAN)], "Curtain", NodeProblem::InvalidTransform),
        (vec![smoke("Smoke", 4.0).ground_area("Mud")], "Curtain", NodeProblem::NeedlessGroundArea),
        (
            vec![Node::new("Gate", Tag::Door, unit()).ground_area("Mud")],
            "Gate",
            NodeProblem::NeedlessGroundArea,
        ),
        (vec![Node::traversal(tube()), Node::traversal(tube())], "Tube", NodeProblem::DuplicateName),
        (way(tube().cost(-1.0)), "Tube", NodeProblem::InvalidCost),
        (way(tube().cost(f32::NAN)), "Tube", NodeProblem::InvalidCost),
        (way(tube().name("")), "", NodeProblem::EmptyName),
        (way(Traversal::new("", WEST, EAST).name("Tube")), "Tube", NodeProblem::EmptyKind),
        (way(Traversal::new("Tube", WEST, [f32::INFINITY; 3])), "Tube", NodeProblem::NotFinite),
    ];
    for (nodes, name, expected) in cases {
        let error = bake(nodes).unwrap_err();
        assert!(
            matches!(&error, BakeError::InvalidNode { node, problem, .. } if node == name && *problem == expected),
            "{error}"
        );
    }
    let error = bake([Node::area("Sea", "Water", cube(place([0.0; 3], [1e7, 1.0, 1.0])))]).unwrap_err();
    assert!(
        matches!(&error, BakeError::AreaRefused { node, reason: WorldError::TooLarge, .. } if node == "Sea"),
        "{error}"
    );
}

#[test]
fn a_rebake_follows_every_change_and_rebuilds_no_block() {
    let bytes = |map: &Map| to_bytes(map, Compression::None).unwrap();
    let first =
        bake([smoke("Smoke", 4.0), carpet().ground_area("Lava"), Node::traversal(tube())]).unwrap().map;
    let changed =
        with([Node::traversal(tube().both_ways(true)), carpet().ground_area("Road"), smoke("Fire", 3.0)]);
    let again = Bake::new(&changed, &options()).reuse(&first).run().unwrap();
    assert_eq!(again.blocks_rebuilt, 0);
    assert!(bytes(&again.map) == bytes(&Bake::new(&changed, &options()).run().unwrap().map));
    assert_eq!(again.map.area("Carpet").unwrap().area, "Road");
}

#[test]
fn a_floor_that_lies_on_another_is_not_in_its_area() {
    let slab = |name, area, [x, width]: [f32; 2], height| {
        Node::new(name, Tag::Static, cube(place([x, 0.0, 0.0], [width, height, 6.0]))).ground_area(area)
    };
    let map =
        bake([slab("Lawn", "Grass", [2.0, 3.0], 0.01), slab("Path", "Road", [3.0, 1.0], 0.03)]).unwrap().map;
    let costs = Costs::new().cost("Grass", 3.0).unwrap().cost("Road", 0.5).unwrap();
    let mut search = Search::new();
    _ = search.run(&World::new(&map), &request(&map, "guard", [2.5, 0.0, 3.0], [4.5, 0.0, 3.0]).costs(costs));
    assert!((search.path().cost() - 3.5).abs() < 0.2, "{}", search.path().cost());
}

#[test]
fn doors_and_forbidden_areas_count_together() {
    // The smoke lies in the doorway and around it.
    let map =
        bake([Node::area("Cloud", "Smoke", cube(place([5.5, 0.0, 0.0], [1.5, 3.0, 6.0])))]).unwrap().map;
    let door = map.obstacle("Middle").unwrap();
    for agent in ["guard", "drone"] {
        let trip = request(&map, agent, [2.0, 0.5, 3.0], [10.0, 0.5, 3.0]);
        for (doors, may_open) in [(Doors::none(), false), (Doors::all(), true), (Doors::only([door]), true)] {
            for (forbidden, is_open) in [("Smoke", false), ("Smoke", true), ("Lava", false), ("Lava", true)] {
                let (mut world, mut search) = (World::new(&map), Search::new());
                if is_open {
                    world.open(door).unwrap();
                }
                let trip = trip.clone().doors(doors.clone()).costs(Costs::new().forbid(forbidden));
                let has_way = forbidden != "Smoke" && (may_open || is_open);
                assert_eq!(world.is_reachable(&trip), has_way, "{trip:?}, open: {is_open}");
                assert_eq!(search.run(&world, &trip) == Status::Found, has_way);
                let names_door = search.path().waypoints().iter().any(|waypoint| waypoint.door == Some(door));
                assert_eq!(names_door, has_way && !is_open);
            }
        }
    }
}

#[test]
fn what_is_done_to_baked_areas_and_traversals_is_saved() {
    let map = bake([smoke("Smoke", 4.0), Node::traversal(tube())]).unwrap().map;
    let (curtain, id) = (map.area("Curtain").unwrap().id, map.traversal("Tube").unwrap());
    let trip = request(&map, "guard", WEST, NEAR_DOOR).costs(Costs::new().forbid("Smoke"));
    let reopened = |world: &World| World::restore(&map, &world.save().unwrap()).unwrap().world;
    let mut world = World::new(&map);
    assert!(!reopened(&world).is_reachable(&trip));

    world.move_to(curtain, [8.0, 0.0, 0.0]).unwrap();
    world.switch_traversal(id, false).unwrap();
    let moved = reopened(&world);
    assert!(moved.is_reachable(&trip) && !moved.is_traversal_on(id) && moved.traversal(id).is_some());
    assert_eq!(moved.areas(), world.areas());

    world.remove(curtain).unwrap();
    world.remove_traversal(id).unwrap();
    assert!(reopened(&world).areas().is_empty() && reopened(&world).traversal(id).is_none());
    let without = World::restore(&bake([]).unwrap().map, &world.save().unwrap()).unwrap();
    assert_eq!(without.missing, ["Curtain", "Tube"]);
    assert!(!World::new(&map).is_reachable(&trip));
}
