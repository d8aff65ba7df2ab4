//! Counts what each thread allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use navbake_runtime::{AgentId, Field, FieldRequest, Metric, Npc, NpcSettings, RouteFollower, Temper};

use crate::grids::{Grid, centre};

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

#[allow(unsafe_code)]
// SAFETY: Every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: The caller keeps to the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: The caller keeps to the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn warm_fields_routes_and_npcs_allocate_nothing() {
    let world = Grid::new([90, 90], |[x, z]| x % 7 == 3 && z % 5 < 3).world();
    let (mut field, mut follower) = (Field::new(), RouteFollower::new());
    let mut npc = Npc::new(NpcSettings::new(Temper::Hostile), centre([30, 30]), 1);
    let mut play = || {
        let before = ALLOCATIONS.get();
        for (metric, limit) in [(Metric::Steps, 15.0), (Metric::Steps, 1e9), (Metric::Metres, 1e9)] {
            for at in (0..80).step_by(3) {
                let (request, player) =
                    (FieldRequest::new(AgentId::default(), metric).limit(limit), centre([at, at]));
                field.run(&world, &request, &[player]).unwrap();
                assert!(!field.is_stale(&world) && follower.go_to(&world, &field, centre([at + 5, at + 2])));
                let _ = (follower.steer(&world, player, 0.1), field.at(&world, centre([89, 0])));
                npc.update(&world, &field, player, 1.0);
            }
        }
        ALLOCATIONS.get() - before
    };
    assert!(play() > 0);
    assert_eq!(play(), 0);
}
