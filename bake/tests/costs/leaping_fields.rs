//! Fields flow over the drops, climbs and jumps that were found, the right way.

use glam::Vec3;
use navbake_bake::{AgentSpec, Bake, BakeOptions, Mesh, Node, Scene, Tag};
use navbake_runtime::{
    AgentId, Field, FieldRequest, Metric, PathRequest, PathfindingObstacle, Reading, Search, Status,
    TraversalId, Traversals, World,
};

const HIGH: [f32; 3] = [5.0, 12.0, 3.0];
const LOW: [f32; 3] = [20.0, 0.0, 3.0];

/// A balcony 12 m high whose edge is near that of a chunk, so that drops start in one and land in the next.
fn balcony(cell_width: u32) -> World {
    let mut scene = Scene::new();
    for (name, east, height) in [("Floor", 30.0, 0.0), ("Balcony", 12.7, 12.0)] {
        let [a, b, c, d] = [[0.0, 0.0], [east, 0.0], [east, 6.0], [0.0, 6.0]].map(|[x, z]| [x, height, z]);
        scene.add(Node::new(name, Tag::Static, Mesh::from_triangles(vec![[a, c, b], [a, d, c]])));
    }
    let agent = AgentSpec::walker("bot", 0.3, 1.7, 0.4).drop(13.0).cell_width(cell_width);
    let options = BakeOptions::new().voxel_size(0.1).bounds([[0.0, -1.0, 0.0], [30.0, 15.0, 6.0]]);
    World::new(&Bake::new(&scene, &options.agent(agent)).run().unwrap().map)
}

fn field(world: &World, request: &FieldRequest, source: [f32; 3]) -> Field {
    let mut field = Field::new();
    field.run(world, request, &[source]).unwrap();
    field
}

fn dropping() -> FieldRequest {
    FieldRequest::new(AgentId::default(), Metric::Metres).may_use(Traversals::only(["drop"]))
}

#[test]
fn a_drop_gives_distances_to_those_above_it() {
    for cell_width in [1, 4] {
        let (world, mut search) = (balcony(cell_width), Search::new());
        let trip = PathRequest::new(AgentId::default(), HIGH, LOW).may_use(Traversals::all());
        assert_eq!(search.run(&world, &trip), Status::Found);
        for (outward, source, reader) in [(false, LOW, HIGH), (true, HIGH, LOW)] {
            let request = dropping().outward(outward);
            let distance = field(&world, &request, source).at(&world, reader).distance().unwrap();
            assert!((distance - search.path().cost()).abs() < 1.0, "{distance}");
            assert_eq!(field(&world, &request, reader).at(&world, source), Reading::CutOff);
            let near = request.limit(2.0);
            assert_eq!(field(&world, &near, source).at(&world, reader), Reading::BeyondLimit);
            assert_eq!(field(&world, &near, reader).at(&world, source), Reading::CutOff);
        }
        let (field, mut at, mut taken) = (field(&world, &dropping(), LOW), HIGH, Vec::new());
        while let Some(step) = field.step(&world, at) {
            taken.extend(step.traversal);
            at = step.landing;
        }
        assert!(
            taken == [TraversalId::DROP] && Vec3::from(at).distance(LOW.into()) < 0.4,
            "{taken:?}, {at:?}"
        );
        let climbing = dropping().may_use(Traversals::only(["climb"]));
        assert_eq!(self::field(&world, &climbing, LOW).at(&world, HIGH), Reading::CutOff);
    }
}

#[test]
fn a_field_is_stale_once_a_wall_that_closed_the_drops_is_gone() {
    let mut world = balcony(1);
    let wall = world.add(PathfindingObstacle::cuboid([0.2, 1.0, 8.0]).at([12.4, 13.4, 3.0])).unwrap();
    // It covers the landings, and nothing as high as the wall.
    let below = field(&world, &dropping().limit(3.0), [15.0, 0.0, 3.0]);
    let walking = field(&world, &dropping().limit(3.0).may_use(Traversals::none()), [15.0, 0.0, 3.0]);
    assert_eq!(below.at(&world, HIGH), Reading::CutOff);
    world.add(PathfindingObstacle::cuboid([1.0; 3]).at([25.0, 0.5, 3.0])).unwrap();
    assert!(!below.is_stale(&world));
    world.remove(wall).unwrap();
    assert_eq!([below, walking].map(|field| field.is_stale(&world)), [true, false]);
}

#[test]
fn ground_that_drops_to_the_source_gets_no_stand_in() {
    let world = balcony(1);
    let read = |request: FieldRequest| field(&world, &request, [14.0, 0.0, 3.0]).at(&world, HIGH);
    assert!(read(dropping()).distance().is_some());
    assert_eq!(read(dropping().close_in(true)), read(dropping()));
    assert!(
        read(dropping().close_in(true).may_use(Traversals::none())).distance() < read(dropping()).distance()
    );
}
