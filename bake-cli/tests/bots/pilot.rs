use glam::Vec3;
use navbake_runtime::PilotState::{self, *};
use navbake_runtime::{
    AgentId, Area, Doors, ObstacleId, PathfindingObstacle, Pilot, Scheduler, Steering, World,
};

use crate::{HOUSE, ROOMS, open_house, spot};

struct Flight {
    world: World,
    scheduler: Scheduler,
    pilot: Pilot,
    position: [f32; 3],
    /// Each state that it has been in, without repeats in a row.
    states: Vec<PilotState>,
}

impl Flight {
    fn new(world: World, from: &str, to: [f32; 3]) -> Self {
        let mut pilot = Pilot::new(AgentId::default());
        pilot.set_target(to);
        Self { world, scheduler: Scheduler::new(), pilot, position: spot(from), states: Vec::new() }
    }

    fn steer(&mut self) -> Steering {
        let steering = self.pilot.update(&self.world, &mut self.scheduler, self.position);
        self.scheduler.tick(&self.world, 150);
        self.states.push(steering.state);
        self.states.dedup();
        steering
    }

    fn go_to(&mut self, next: [f32; 3]) {
        let hit = self.world.ray_cast(self.position, next);
        assert!(hit.is_none_or(|hit| hit.distance == 0.0), "{:?} to {next:?} meets {hit:?}", self.position);
        self.position = next;
    }

    fn tick(&mut self) -> PilotState {
        let steering = self.steer();
        self.go_to(steering.advance(0.08));
        steering.state
    }

    fn fly_until(&mut self, state: PilotState) {
        assert!(
            (0..2000).any(|_| self.tick() == state),
            "no {state:?} in {:?}, at {:?}",
            self.states,
            self.position
        );
    }

    fn fly_to_door(&mut self, door: ObstacleId) {
        assert!((0..2000).any(|_| is_at(door, self.tick())), "no {door:?} in {:?}", self.states);
    }

    fn distance_to(&self, point: [f32; 3]) -> f32 {
        Vec3::from(self.position).distance(point.into())
    }
}

fn is_at(wanted: ObstacleId, state: PilotState) -> bool {
    matches!(state, AtDoor { door, .. } if door == wanted)
}

fn seal(world: &mut World, centre: [f32; 3]) -> Vec<ObstacleId> {
    let sides = (0..3).flat_map(|axis| [(axis, -0.5), (axis, 0.5)]).map(|(axis, side)| {
        let (mut size, mut position) = ([1.1; 3], centre);
        (size[axis], position[axis]) = (0.1, centre[axis] + side);
        world.add(PathfindingObstacle::cuboid(size).at(position)).unwrap()
    });
    sides.collect()
}

#[test]
fn a_target_in_sight_needs_no_search() {
    let mut flight = Flight::new(open_house(), "Spawn", [5.0, 3.0, 14.0]);
    let _ = flight.pilot.update(&flight.world, &mut flight.scheduler, flight.position);
    assert_eq!(flight.scheduler.pending(), 0);
    flight.fly_until(Arrived);
    assert_eq!(flight.states, [Direct, Arrived]);
}

#[test]
fn it_gets_from_every_room_to_every_other_and_always_gets_nearer() {
    for (from, to) in ROOMS.iter().flat_map(|from| ROOMS.map(|to| (from, to))) {
        let (mut flight, mut left) = (Flight::new(open_house(), from, spot(to)), f32::INFINITY);
        for _ in 0..2000 {
            let steering = flight.steer();
            flight.go_to(steering.advance(0.08));
            if matches!(steering.state, Following | Direct) {
                assert!(
                    steering.remaining < std::mem::replace(&mut left, steering.remaining),
                    "{from} to {to}"
                );
            }
        }
        assert!(flight.distance_to(spot(to)) <= 0.25, "{from} to {to}: {:?}", flight.states);
        assert!(flight.states.iter().filter(|&&state| state == Waiting).count() <= 1, "{:?}", flight.states);
    }
}

#[test]
fn one_that_is_back_on_its_path_drops_the_search_that_would_lead_it_back() {
    let (mut random, mut withdrawn) = (fastrand::Rng::with_seed(1), 0);
    for (from, to) in ROOMS.iter().flat_map(|from| ROOMS.map(|to| (from, to))).cycle().take(600) {
        let mut flight = Flight::new(open_house(), from, spot(to));
        (0..random.u32(10..150)).for_each(|_| _ = flight.tick());
        let near = Area::Within(2.0);
        let thrown = flight.world.random_point(AgentId::default(), flight.position, near, random.u64(..));
        flight.position = thrown.unwrap();
        // The scheduler is busy with others meanwhile.
        let mut has_asked = false;
        for _ in 0..100 {
            let steering = flight.pilot.update(&flight.world, &mut flight.scheduler, flight.position);
            flight.go_to(steering.advance(0.08));
            let is_asking = flight.scheduler.pending() > 0;
            if has_asked && !is_asking && steering.state == Following {
                withdrawn += 1;
                break;
            }
            has_asked |= is_asking;
        }
        flight.fly_until(Arrived);
    }
    assert!(withdrawn >= 3, "{withdrawn}");
}

#[test]
fn a_bot_with_inertia_that_overshoots_corners_still_arrives() {
    for to in &ROOMS[1..] {
        let (mut flight, mut velocity) = (Flight::new(open_house(), "Spawn", spot(to)), Vec3::ZERO);
        let arrived = (0..3000).any(|_| {
            let steering = flight.steer();
            velocity = velocity.lerp(Vec3::from(steering.direction) * 0.05, 0.4);
            flight.go_to((Vec3::from(flight.position) + velocity).into());
            steering.state == Arrived
        });
        assert!(arrived, "to {to}: stuck at {:?}", flight.position);
    }
}

#[test]
fn it_chases_a_moving_target_and_asks_only_now_and_then() {
    let mut prey = Flight::new(open_house(), "LandingSpot", spot("KitchenSpot"));
    let mut hunter = Flight::new(open_house(), "Spawn", prey.position);
    for _ in 0..1000 {
        prey.tick();
        hunter.pilot.set_target(prey.position);
        hunter.tick();
    }
    assert!(hunter.distance_to(spot("KitchenSpot")) <= 0.5);
    assert!(hunter.states.iter().filter(|&&state| state == Waiting).count() <= 4, "{:?}", hunter.states);
}

#[test]
fn a_target_on_the_floor_is_reached_from_above() {
    let mut flight = Flight::new(open_house(), "Spawn", [2.0, 0.0, 4.0]);
    flight.fly_until(Arrived);
    assert!(flight.position[1] > 0.2 && flight.distance_to([2.0, 0.0, 4.0]) < 0.7);
}

#[test]
fn a_door_that_closes_ahead_sends_it_another_way() {
    let mut flight = Flight::new(open_house(), "Spawn", spot("KitchenSpot"));
    flight.world.open(HOUSE.obstacle("LivingRoomWindow").unwrap()).unwrap();
    flight.fly_until(Following);
    flight.world.close(HOUSE.obstacle("Front").unwrap()).unwrap();
    flight.fly_until(Arrived);
    assert_eq!(flight.states, [Waiting, Following, Direct, Arrived], "it must not stop for the new path");
}

#[test]
fn it_waits_near_a_room_that_is_cut_off_and_goes_in_when_it_opens() {
    let (mut flight, door) =
        (Flight::new(open_house(), "Spawn", spot("KitchenSpot")), HOUSE.obstacle("KitchenDoor").unwrap());
    flight.world.close(door).unwrap();
    flight.fly_until(CutOff);
    assert!(flight.states.contains(&Approaching) && flight.distance_to(spot("KitchenSpot")) < 2.5);
    (0..200).for_each(|_| assert_eq!((flight.tick(), flight.scheduler.pending()), (CutOff, 0)));
    flight.world.open(door).unwrap();
    flight.fly_until(Arrived);
}

#[test]
fn it_gives_up_in_the_room_of_a_boxed_target_until_the_box_breaks() {
    let mut flight = Flight::new(open_house(), "Spawn", spot("LivingRoomSpot"));
    let sides = seal(&mut flight.world, spot("LivingRoomSpot"));
    flight.fly_until(GaveUp);
    assert_eq!(flight.world.sector_at(flight.position), HOUSE.sector("LivingRoom"));
    sides.into_iter().for_each(|side| flight.world.remove(side).unwrap());
    flight.fly_until(Arrived);
}

#[test]
fn a_boxed_target_is_given_up_at_its_feet_too() {
    let [x, _, z] = spot("LivingRoomSpot");
    let mut flight = Flight::new(open_house(), "Spawn", [x, 0.0, z]);
    seal(&mut flight.world, [x, 0.45, z]);
    flight.fly_until(GaveUp);
}

#[test]
fn it_waits_outside_the_locked_door_and_not_under_the_floor() {
    let mut outside = Flight::new(World::new(&HOUSE), "Spawn", spot("HallSpot"));
    outside.fly_until(CutOff);
    assert!(outside.position[1] > 0.0 && outside.position[2] > 7.9, "{:?}", outside.position);
    let mut below = Flight::new(open_house(), "KitchenSpot", [1.5, 2.9, 6.6]);
    below.world.close(HOUSE.obstacle("MainBedroomDoor").unwrap()).unwrap();
    below.fly_until(CutOff);
    assert_eq!(below.world.sector_at(below.position), HOUSE.sector("Landing"));
}

#[test]
fn a_key_or_a_respawn_ends_being_cut_off() {
    for has_key in [true, false] {
        let mut flight = Flight::new(World::new(&HOUSE), "Spawn", spot("HallSpot"));
        flight.fly_until(CutOff);
        if has_key {
            flight.pilot.options.doors = Doors::all();
            flight.fly_to_door(HOUSE.obstacle("Front").unwrap());
        } else {
            flight.position = spot("LivingRoomSpot");
            flight.fly_until(Arrived);
        }
    }
}

#[test]
fn patrol_points_lie_above_the_lawn_and_behind_doors_that_may_be_opened() {
    let (world, drone) = (World::new(&HOUSE), AgentId::default());
    let kitchen = Area::Sector(HOUSE.sector("Kitchen").unwrap());
    for seed in 0..100 {
        let [x, y, z] = world.random_point(drone, spot("Spawn"), Area::Within(3.0), seed).unwrap();
        assert!(y > 0.0 || world.ray_cast([x, y, z], [x, 20.0, z]).is_none(), "{x},{y},{z}");
        let inside = world.random_point_through(drone, &Doors::all(), spot("Spawn"), kitchen, seed);
        assert_eq!(world.sector_at(inside.unwrap()), HOUSE.sector("Kitchen"));
    }
    assert_eq!(world.random_point(drone, spot("Spawn"), kitchen, 0), None);
}

#[test]
fn it_stops_at_each_door_that_it_may_open() {
    let mut flight = Flight::new(World::new(&HOUSE), "Spawn", spot("BathroomSpot"));
    flight.pilot.options.doors = Doors::all();
    for name in ["Front", "BathroomDoor"] {
        let door = HOUSE.obstacle(name).unwrap();
        flight.fly_to_door(door);
        assert!(is_at(door, flight.tick()));
        flight.world.open(door).unwrap();
    }
    flight.fly_until(Arrived);
}

#[test]
fn it_backs_out_of_a_crate_that_lands_on_it() {
    let mut flight = Flight::new(open_house(), "Spawn", spot("HallSpot"));
    flight.fly_until(Following);
    flight.world.add(PathfindingObstacle::cuboid([1.5; 3]).at(flight.position)).unwrap();
    flight.fly_until(Arrived);
    assert!(flight.states.contains(&Escaping));
}

#[test]
fn it_gives_up_on_a_target_past_its_node_limit() {
    let mut flight = Flight::new(open_house(), "Spawn", spot("BathroomSpot"));
    flight.pilot.options.max_nodes = 8;
    flight.fly_until(GaveUp);
    (0..200).for_each(|_| assert_eq!(flight.tick(), GaveUp));
}

#[test]
fn stopping_frees_the_request_and_bad_numbers_do_no_harm() {
    let mut flight = Flight::new(open_house(), "Spawn", spot("BathroomSpot"));
    let _ = flight.pilot.update(&flight.world, &mut flight.scheduler, flight.position);
    assert_eq!(flight.scheduler.pending(), 1);
    flight.pilot.stop(&mut flight.scheduler);
    assert_eq!((flight.scheduler.pending(), flight.tick()), (0, Idle));
    flight.pilot.set_target([f32::NAN, 0.0, f32::INFINITY]);
    flight.fly_until(CutOff);
    assert_eq!(flight.pilot.update(&flight.world, &mut flight.scheduler, [f32::NAN; 3]).state, Stuck);
}

#[test]
fn a_walker_is_piloted_up_the_stairs() {
    let mut flight = Flight::new(open_house(), "Spawn", [1.5, 2.7, 6.6]);
    (flight.pilot, flight.position) = (Pilot::new(HOUSE.agent("guard").unwrap()), [5.0, -0.15, 12.5]);
    flight.pilot.set_target([1.5, 2.7, 6.6]);
    let arrived = (0..3000).any(|_| {
        let steering = flight.steer();
        flight.position = steering.advance(0.05);
        steering.state == Arrived
    });
    assert!(
        arrived && flight.distance_to([1.5, 2.7, 6.6]) < 0.5,
        "{:?} at {:?}",
        flight.states,
        flight.position
    );
}
