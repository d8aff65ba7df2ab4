//! Saved worlds on other maps, and changes that are refused.

use navbake_cli::scene::ObstacleKind;
use navbake_runtime::{Change, DoorState, ObstacleId, PathfindingObstacle, Pose, World, WorldError};

use crate::build::{bake, cuboid, options, scene_of, tagged};
use crate::checks::is_solid;
use crate::house::{self, id, trip};

/// A `WorldError` to compare with. Only the runtime can build those that have fields.
#[derive(Debug, PartialEq)]
enum Refusal {
    Stale(ObstacleId),
    NotADoor(ObstacleId),
    NotMovable(ObstacleId),
    Other(WorldError),
}

impl From<WorldError> for Refusal {
    fn from(error: WorldError) -> Self {
        match error {
            WorldError::Stale { id, .. } => Self::Stale(id),
            WorldError::NotADoor { id, .. } => Self::NotADoor(id),
            WorldError::NotMovable { id, .. } => Self::NotMovable(id),
            other => Self::Other(other),
        }
    }
}

#[test]
fn on_a_rebaked_map_a_save_applies_what_still_exists_and_reports_the_rest() {
    let mut world = house::world();
    let copy = world
        .add(PathfindingObstacle::copy_of(house::map(), id("Barrel")).unwrap().at([1.0, 0.0, 11.0]))
        .unwrap();
    let ball = world.add(PathfindingObstacle::sphere(0.5).at([3.0, 1.0, 11.0])).unwrap();
    let gone = world.add(PathfindingObstacle::sphere(0.5)).unwrap();
    let moved = Change::Move(id("Crate"), [7.0, 0.0, 12.0].into());
    world
        .apply([
            Change::Remove(gone),
            Change::Open(id("Front")),
            Change::Open(id("KitchenWindow")),
            moved,
            Change::Remove(id("Chair")),
        ])
        .unwrap();

    let mut model = navbake_scenes::house();
    for name in ["Barrel", "KitchenWindow"] {
        model.remove(name);
    }
    model.move_to("Crate", [12.0, -0.15, 3.0]);
    let rebaked = bake(&house::import(&model), &options(0.125, None, &[0.1]));
    let restored = World::restore(&rebaked, &world.save().unwrap()).unwrap();
    assert_eq!(restored.missing, ["Barrel", "KitchenWindow"]);
    assert_eq!(restored.dropped, [copy]);

    let mut world = restored.world;
    assert_eq!(world.door_state(id("Front")), Some(DoorState::Open));
    assert!(world.is_reachable(&trip("Spawn", "HallSpot")));
    assert_eq!(world.pose(id("Chair")), None);
    assert!(is_solid(&world, [7.0, 0.5, 12.0]) && !is_solid(&world, [12.0, 0.3, 3.0]));
    assert_eq!(world.ray_cast([3.0, 3.0, 11.0], [3.0, 0.0, 11.0]).unwrap().obstacle, Some(ball));
    let new = world.add(PathfindingObstacle::sphere(0.1)).unwrap();
    assert!(![copy, ball, gone].contains(&new));
    assert_eq!(world.remove(gone).map_err(Refusal::from), Err(Refusal::Stale(gone)));
    assert_eq!(world.remove(ball), Ok(()));
}

#[test]
fn worlds_on_one_map_do_not_see_each_other() {
    let (mut first, second) = (house::world(), house::world());
    let copy = first.clone();
    first.apply([Change::Open(id("Front")), Change::Remove(id("Crate"))]).unwrap();
    let answers =
        |world: &World| (world.is_reachable(&trip("Spawn", "HallSpot")), is_solid(world, [9.0, 0.3, 11.0]));
    assert_eq!([&first, &second, &copy].map(answers), [(true, false), (false, true), (false, true)]);
}

#[test]
fn a_refused_change_is_a_typed_error_and_undoes_its_whole_batch() {
    let mut world = house::world();
    let ball = PathfindingObstacle::sphere(0.5).at([3.0, 1.0, 11.0]);
    let [kept, stale] = [(); 2].map(|()| world.add(ball.clone()).unwrap());
    world.apply([Change::Remove(stale), Change::Remove(id("BathroomWindow"))]).unwrap();
    let (unknown, nan) = (ObstacleId::from_bits(u64::MAX), f32::NAN);
    let torn = PathfindingObstacle::mesh(&[[0.0; 3], [nan; 3], [1.0; 3]], &[[0, 1, 2]]).unwrap();
    let refused = [
        (Change::Remove(stale), Refusal::Stale(stale)),
        (Change::Move(stale, Pose::default()), Refusal::Stale(stale)),
        (Change::Open(unknown), Refusal::Stale(unknown)),
        (Change::Close(id("BathroomWindow")), Refusal::Stale(id("BathroomWindow"))),
        (Change::Remove(id("Barrel")), Refusal::Stale(id("Barrel"))),
        (Change::Open(kept), Refusal::NotADoor(kept)),
        (Change::Close(id("Crate")), Refusal::NotADoor(id("Crate"))),
        (Change::Move(id("Front"), Pose::default()), Refusal::NotMovable(id("Front"))),
        (Change::Move(kept, [0.0, nan, 0.0].into()), Refusal::Other(WorldError::InvalidPose)),
        (Change::Move(id("Crate"), [f32::INFINITY; 3].into()), Refusal::Other(WorldError::InvalidPose)),
        (Change::Add(ball.clone().rotated([0.0; 4])), Refusal::Other(WorldError::InvalidPose)),
        (Change::Carve(ball.clone().rotated([nan; 4])), Refusal::Other(WorldError::InvalidPose)),
        (
            Change::Add(PathfindingObstacle::cuboid([1.0, -1.0, 1.0])),
            Refusal::Other(WorldError::InvalidShape),
        ),
        (Change::Add(PathfindingObstacle::capsule(1.0, nan)), Refusal::Other(WorldError::InvalidShape)),
        (Change::Add(torn), Refusal::Other(WorldError::InvalidShape)),
    ];
    let save = world.save().unwrap();
    for (change, error) in refused {
        let batch =
            [Change::Open(id("Front")), Change::Add(ball.clone()), Change::Remove(id("Barrel")), change];
        assert_eq!(world.apply(batch).map_err(Refusal::from), Err(error));
        assert!(world.save().unwrap() == save && !world.is_reachable(&trip("Spawn", "HallSpot")));
    }
    let mesh = PathfindingObstacle::mesh(&[[0.0; 3]], &[[0, 0, 7]]);
    assert!(matches!(mesh, Err(WorldError::InvalidIndex { index: 7, .. })), "{mesh:?}");
    assert_eq!(
        PathfindingObstacle::copy_of(house::map(), kept).map_err(Refusal::from),
        Err(Refusal::Stale(kept))
    );
}

#[test]
fn a_shape_past_the_size_limit_is_refused() {
    let map = bake(&scene_of(Vec::new()), &options(1.0, Some([[-1000.0; 3], [1000.0; 3]]), &[0.0]));
    let mut world = World::new(&map);
    assert_eq!(world.add(PathfindingObstacle::sphere(900.0)), Err(WorldError::TooLarge));
    assert!(world.is_free(Default::default(), [0.0; 3]));
}

#[test]
fn a_shape_too_large_to_place_exactly_is_refused() {
    let mut world = house::world();
    for side in [1e6, 1e20, f32::MAX] {
        assert_eq!(world.add(PathfindingObstacle::cuboid([side; 3])), Err(WorldError::TooLarge));
    }
    assert!(!is_solid(&world, house::spot("Spawn")));
    world.add(PathfindingObstacle::cuboid([1e4; 3])).unwrap();
    assert!(is_solid(&world, house::spot("Spawn")));
}

#[test]
fn a_moved_prop_that_has_become_a_door_is_reported_and_not_moved() {
    let [before, after] = [ObstacleKind::Prop, ObstacleKind::Door].map(|kind| {
        let mut scene = scene_of(Vec::new());
        scene.obstacles.push(tagged("Slab", kind, cuboid([0.5; 3], [1.0; 3]), Vec::new()));
        bake(&scene, &options(0.1, Some([[0.0; 3], [3.2; 3]]), &[0.0]))
    });
    let (mut world, slab) = (World::new(&before), before.obstacle("Slab").unwrap());
    world.move_to(slab, [1.5; 3]).unwrap();
    let restored = World::restore(&after, &world.save().unwrap()).unwrap();
    assert_eq!((restored.missing, restored.dropped), (vec!["Slab".to_owned()], vec![slab]));
    assert!(!is_solid(&restored.world, [2.2; 3]));
}

#[test]
fn a_full_world_takes_no_more_but_can_change_and_be_restored() {
    let map = bake(&scene_of(Vec::new()), &options(1.0, Some([[0.0; 3], [2048.0; 3]]), &[0.0]));
    // Two specks at the corners of the largest box that a shape may have.
    let specks = PathfindingObstacle::mesh(&[[9.0; 3], [2030.0, 500.0, 2030.0]], &[[0; 3], [1; 3]]).unwrap();
    let (mut world, ball) = (World::new(&map), PathfindingObstacle::sphere(1.0).at([50.0; 3]));
    let ids = world.apply(vec![Change::Add(specks); 16]).unwrap();
    assert_eq!(world.add(ball.clone()), Err(WorldError::Full));
    world.move_to(ids[0], [1.0; 3]).unwrap();
    assert_eq!(World::restore(&map, &world.save().unwrap()).unwrap().dropped, []);
    world.apply([Change::Add(ball.clone()), Change::Remove(ids[1])]).unwrap();
    world.add(ball).unwrap();
}
