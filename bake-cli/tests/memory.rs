//! Memory stays flat while a world changes. A test binary of its own, because it counts every allocation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::VecDeque;

use navbake_cli::bake::{AgentSpec, BakeOptions, Progress, bake};
use navbake_cli::import::Level;
use navbake_cli::scene::{Part, Scene};
use navbake_runtime::{AgentId, Map, PathRequest, PathfindingObstacle, Search, Status, World};
use navbake_scenes::Mesh;

thread_local! {
    /// For each thread, so that tests can run side by side.
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

#[allow(unsafe_code)]
// SAFETY: Each call goes to the system allocator unchanged, and the counters allocate nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: The caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        // SAFETY: The caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// A wall that ends at the origin, in bounds that go `reach` metres from there.
fn map(reach: f64) -> Map {
    let triangles = Mesh::cuboid([0.0, -9.0, -9.0], [0.1, 9.0, 0.0]).triangles().collect();
    let scene = Scene { statics: vec![Part { name: "Wall".into(), triangles }], ..Default::default() };
    let options = BakeOptions::new()
        .voxel_size(0.2)
        .bounds([[-reach; 3], [reach; 3]])
        .agent(AgentSpec::flyer("drone", 0.2));
    bake(&Level::Scene(scene), &options, &Progress::hidden()).unwrap().map
}

/// Adds and removes this many obstacles, a few standing at a time, and returns the bytes then in use.
fn churn(world: &mut World, count: u32, rng: &mut fastrand::Rng, spread: f32) -> isize {
    let mut standing = VecDeque::new();
    for index in 0..count {
        let centre = [(); 3].map(|()| (rng.f32() * 2.0 - 1.0) * spread);
        let side = if index % 1000 == 0 { 60.0 } else { 1.0 };
        standing.push_back(world.add(PathfindingObstacle::cuboid([side; 3]).at(centre)).unwrap());
        assert!(!world.is_free(AgentId::default(), centre), "obstacle {index} was dropped");
        if standing.len() > 3 {
            world.remove(standing.pop_front().unwrap()).unwrap();
        }
    }
    standing.drain(..).for_each(|id| world.remove(id).unwrap());
    LIVE_BYTES.get()
}

#[test]
fn a_hundred_thousand_adds_and_removes_leave_memory_flat() {
    let (mut world, mut rng) = (World::new(&map(6.0)), fastrand::Rng::with_seed(1));
    let warm = churn(&mut world, 5_000, &mut rng, 14.0);
    let growth = churn(&mut world, 45_000, &mut rng, 14.0) - warm;
    assert!(growth < 16 << 10, "it grew by {growth} bytes");
    assert!(world.line_of_sight(AgentId::default(), [-5.0, 0.0, 2.0], [5.0, 0.0, 2.0]));
}

#[test]
fn obstacles_that_roam_a_big_map_leave_nothing_behind() {
    let (mut world, mut rng) = (World::new(&map(400.0)), fastrand::Rng::with_seed(1));
    let warm = churn(&mut world, 500, &mut rng, 400.0);
    let growth = churn(&mut world, 1_500, &mut rng, 400.0) - warm;
    assert!(growth < 64 << 10, "it grew by {growth} bytes");
}

#[test]
fn a_new_world_costs_next_to_nothing() {
    let map = map(400.0);
    let before = LIVE_BYTES.get();
    let _world = World::new(&map);
    assert!((1..16 << 10).contains(&(LIVE_BYTES.get() - before)));
}

#[test]
fn a_warm_search_allocates_nothing() {
    let (world, mut search) = (World::new(&map(6.0)), Search::new());
    let request = PathRequest::new(AgentId::default(), [-3.0, 0.0, -4.0], [3.0, 0.0, -4.0]).turn_radius(0.5);
    let [cold, _, warm] = [(); 3].map(|()| {
        let before = ALLOCATIONS.get();
        assert_eq!(search.run(&world, &request), Status::Found);
        ALLOCATIONS.get() - before
    });
    assert!(cold > 0 && warm == 0, "{cold} allocations, then {warm}");
}
