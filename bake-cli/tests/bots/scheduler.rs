use navbake_runtime::internals::without_coarse_graphs;
use navbake_runtime::{
    Path, PathRequest, PathfindingObstacle, Priority, Scheduler, Search, Status, Ticket, World,
};

use crate::{all_trips, open_house, trip};

/// One that takes several turns.
fn long_trip() -> PathRequest {
    without_coarse_graphs(trip("Spawn", "BathroomSpot"))
}

/// Ticks until all have ended. Returns the tick on which each did, with its result.
fn serve(
    scheduler: &mut Scheduler,
    world: &World,
    tickets: &[Ticket],
    budget: u32,
) -> Vec<(u32, Status, Path)> {
    let mut results = vec![(0, Status::Searching, Path::default()); tickets.len()];
    for tick in 1.. {
        let spent = scheduler.tick(world, budget);
        assert!(spent == budget || (spent < budget && scheduler.pending() == 0), "{spent} of {budget}");
        for (result, &ticket) in
            results.iter_mut().zip(tickets).filter(|(result, _)| result.1 == Status::Searching)
        {
            (result.0, result.1) = (tick, scheduler.poll(ticket, &mut result.2));
        }
        if scheduler.pending() == 0 {
            break;
        }
    }
    results
}

#[test]
fn any_budget_gives_the_paths_of_single_searches_and_the_same_ticks_twice() {
    let (world, trips, mut search) = (open_house(), all_trips(), Search::new());
    for budget in [7, 75, 1000] {
        let [first, second] = [(); 2].map(|()| {
            let mut scheduler = Scheduler::new();
            let tickets: Vec<_> =
                trips.iter().map(|trip| scheduler.request(trip, Priority::Normal)).collect();
            serve(&mut scheduler, &world, &tickets, budget)
        });
        assert_eq!(first, second);
        for (trip, (_, status, path)) in trips.iter().zip(first) {
            assert_eq!((status, search.run(&world, trip)), (Status::Found, Status::Found));
            assert_eq!(&path, search.path());
        }
    }
}

#[test]
fn a_short_request_does_not_wait_for_long_ones_to_end() {
    let (world, mut scheduler) = (open_house(), Scheduler::new());
    let mut tickets = [(); 10].map(|()| scheduler.request(&long_trip(), Priority::Normal)).to_vec();
    tickets.push(scheduler.request(&trip("Spawn", "Spawn"), Priority::Normal));
    let ticks: Vec<u32> = serve(&mut scheduler, &world, &tickets, 75).iter().map(|result| result.0).collect();
    assert!(ticks[..10].iter().all(|&long| ticks[10] < long), "{ticks:?}");
    assert!(ticks[9] - ticks[0] <= 10, "equal requests should end within one round: {ticks:?}");
}

#[test]
fn higher_priority_ends_sooner_and_lower_is_not_starved() {
    let (world, mut scheduler, long) = (open_house(), Scheduler::new(), long_trip());
    let tickets =
        [Priority::Low, Priority::Normal, Priority::High].map(|priority| scheduler.request(&long, priority));
    let results = serve(&mut scheduler, &world, &tickets, 20);
    assert!(results[2].0 < results[1].0 && results[1].0 < results[0].0);

    let (low, mut path) = (scheduler.request(&long, Priority::Low), Path::default());
    let mut high = scheduler.request(&long, Priority::High);
    let ended = (0..500).any(|_| {
        scheduler.tick(&world, 75);
        if scheduler.poll(high, &mut path) == Status::Found {
            high = scheduler.request(&long, Priority::High);
        }
        scheduler.poll(low, &mut path) == Status::Found
    });
    assert!(ended, "a stream of urgent requests starved the other");
}

#[test]
fn a_ticket_goes_stale_and_never_names_a_later_request() {
    let (world, mut scheduler, mut path) = (open_house(), Scheduler::new(), Path::default());
    let cancelled = scheduler.request(&long_trip(), Priority::Normal);
    scheduler.tick(&world, 10);
    assert_eq!(scheduler.poll(cancelled, &mut path), Status::Searching);
    assert!(scheduler.cancel(cancelled));
    assert_eq!((scheduler.pending(), scheduler.tick(&world, 10)), (0, 0));
    let later = scheduler.request(&trip("Spawn", "VaultSpot"), Priority::Normal);
    assert!(!scheduler.cancel(cancelled));
    scheduler.tick(&world, 10);
    let polls = [cancelled, later, later].map(|ticket| scheduler.poll(ticket, &mut path));
    assert_eq!(polls, [Status::Idle, Status::Unreachable, Status::Idle]);
}

#[test]
fn a_crate_that_moves_every_tick_costs_a_search_almost_nothing() {
    let ticks_with = |moves: bool| {
        let (mut world, mut scheduler, mut path) = (open_house(), Scheduler::new(), Path::default());
        let beside = world.add(PathfindingObstacle::cuboid([0.5; 3]).at([8.0, 1.0, 3.0])).unwrap();
        let ticket = scheduler.request(&long_trip(), Priority::Normal);
        (1..1000).find(|&tick| {
            world.move_to(beside, [8.0, 1.0, 3.0 + f32::from(moves) * (tick % 10) as f32 / 10.0]).unwrap();
            scheduler.tick(&world, 10);
            scheduler.poll(ticket, &mut path) == Status::Found
        })
    };
    let (still, moving) = (ticks_with(false).unwrap(), ticks_with(true).unwrap());
    assert!(still > 10 && moving <= still + 3, "{still} ticks became {moving}");
}
