//! Once warm, the scheduler and the pilots allocate nothing.

use navbake_runtime::{AgentId, Doors, Path, Pilot, PilotState, Priority, Scheduler, Status, World};

use crate::{HOUSE, ROOMS, all_trips, open_house, spot, trip};

#[test]
fn a_warm_scheduler_allocates_nothing() {
    let mut world = open_house();
    let kitchen = HOUSE.obstacle("KitchenDoor").unwrap();
    world.close(kitchen).unwrap();
    let mut trips: Vec<_> = all_trips().into_iter().map(|trip| trip.closest(true).turn_radius(0.5)).collect();
    trips.push(trip("Spawn", "KitchenSpot").doors(Doors::only([kitchen])));
    let (mut scheduler, mut path, mut tickets) = (Scheduler::new(), Path::default(), Vec::new());
    let mut round = || {
        tickets.extend(trips.iter().map(|trip| scheduler.request(trip, Priority::Normal)));
        while scheduler.tick(&world, 300) > 0 {}
        let found = tickets.drain(..).filter(|&ticket| scheduler.poll(ticket, &mut path) == Status::Found);
        assert!(found.count() > 40);
    };
    assert!(allocation_counter::measure(&mut round).count_total > 0);
    assert_eq!(allocation_counter::measure(&mut round).count_total, 0);
}

#[test]
fn warm_pilots_allocate_nothing() {
    let (world, mut scheduler): (World, _) = (open_house(), Scheduler::new());
    let mut pilots = ROOMS.map(|_| Pilot::new(AgentId::default()));
    let mut round = || {
        let (mut positions, mut states) = (ROOMS.map(spot), [PilotState::Idle; ROOMS.len()]);
        pilots.iter_mut().zip(ROOMS.iter().rev()).for_each(|(pilot, room)| pilot.set_target(spot(room)));
        for _ in 0..600 {
            for ((pilot, position), state) in pilots.iter_mut().zip(&mut positions).zip(&mut states) {
                let steering = pilot.update(&world, &mut scheduler, *position);
                (*position, *state) = (steering.advance(0.1), steering.state);
            }
            scheduler.tick(&world, 300);
        }
        assert_eq!(states, [PilotState::Arrived; ROOMS.len()]);
    };
    round();
    assert_eq!(allocation_counter::measure(&mut round).count_total, 0);
}

#[test]
fn a_pending_search_holds_memory_for_what_it_touched() {
    let (world, mut scheduler) = (open_house(), Scheduler::new());
    let memory = allocation_counter::measure(|| {
        (0..100).for_each(|_| _ = scheduler.request(&trip("Spawn", "BathroomSpot"), Priority::Normal));
        scheduler.tick(&world, 100 * 75);
    });
    assert_eq!(scheduler.pending(), 100);
    assert!(memory.bytes_current < 100 * 40_000, "{} bytes for each", memory.bytes_current / 100);
}
