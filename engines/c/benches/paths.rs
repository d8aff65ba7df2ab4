//! Finds the same paths through the Rust API and through the C API. docs/performance.md has the method.
//!
//! `cargo bench -p navbake-c -- MAP AGENT [ROUNDS]`

// It calls the C API.
#![allow(unsafe_code)]

use std::error::Error;
use std::ffi::CString;
use std::hint::black_box;
use std::time::{Duration, Instant};

use navbake::*;
use navbake_runtime::{AgentId, Area, Map, ObstacleKind, PathRequest, Search, World};

const TRIPS: u64 = 500;
const MOST_WAYPOINTS: usize = 4096;

type Trip = [[f32; 3]; 2];

/// Both sides count the waypoints of all trips.
#[inline(never)]
fn through_rust(search: &mut Search, world: &World, agent: AgentId, trips: &[Trip]) -> usize {
    let mut total = 0;
    for &[from, to] in trips {
        let _ = black_box(search.run(world, &PathRequest::new(agent, from, to)));
        total += black_box(search.path().waypoints()).len();
    }
    total
}

/// A game whose Z is up, so that every point is converted.
#[derive(Default)]
struct Game {
    world: NbWorld,
    agent: NbAgent,
    search: NbSearch,
    path: NbPath,
    waypoints: Vec<NbWaypointInfo>,
}

fn size<T>() -> i32 {
    size_of::<T>() as i32
}

impl Game {
    fn new(file: &str, agent: &str) -> Result<Self, Box<dyn Error>> {
        let (file, agent) = (CString::new(file)?, CString::new(agent)?);
        let mut game = Self { waypoints: Vec::with_capacity(MOST_WAYPOINTS), ..Self::default() };
        let (mut options, mut map) = Default::default();
        // SAFETY: Each pointer is to a live value of its type.
        let results = unsafe {
            nb_map_options_init(&mut options, size::<NbMapOptions>());
            options.axes = NbAxes { y: NbAxis::PlusZ, z: NbAxis::MinusY, ..options.axes };
            [
                nb_map_open(file.as_ptr(), &options, &mut map),
                nb_map_find_agent(map, agent.as_ptr(), &mut game.agent),
                nb_world_create(map, &mut game.world),
                nb_search_create(&mut game.search),
                nb_path_create(&mut game.path),
            ]
        };
        assert_eq!(results, [NbResult::Ok; 5]);
        Ok(game)
    }

    #[inline(never)]
    fn through_c(&mut self, trips: &[Trip]) -> usize {
        // As through a shared library, none of the calls can be inlined.
        let (init, run, read) = black_box((
            nb_path_request_init as unsafe extern "C" fn(_, _) -> _,
            nb_search_run as unsafe extern "C" fn(_, _, _, _, _) -> _,
            nb_path_waypoints as unsafe extern "C" fn(_, _, _, _, _) -> _,
        ));
        let (mut request, mut status, mut total) = (NbPathRequest::default(), NbStatus::Idle, 0);
        for trip in trips {
            let mut count = 0;
            // SAFETY: Each pointer is to a live value of its type, and the buffer has that capacity.
            unsafe {
                init(&raw mut request, size::<NbPathRequest>());
                request.agent = self.agent;
                [request.from, request.to] = trip.map(|[x, y, z]| NbVec3 { x, y: -z, z: y });
                run(self.search, self.world, &raw const request, self.path, &raw mut status);
                let buffer = self.waypoints.as_mut_ptr();
                read(self.path, buffer, size::<NbWaypointInfo>(), MOST_WAYPOINTS as i32, &raw mut count);
            }
            total += count as usize;
        }
        total
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|argument| argument != "--bench"));
    let [file, name, rest @ ..] = &arguments[..] else { return Err("give a map and an agent".into()) };
    let rounds = rest.first().map_or(Ok(200), |rounds| rounds.parse())?;

    let map = Map::open(file)?;
    let (mut world, agent) = (World::new(&map), map.agent(name).ok_or("the map has no such agent")?);
    let (mut search, mut game) = (Search::new(), Game::new(file, name)?);
    for door in map.obstacles().filter(|baked| baked.kind == ObstacleKind::Door) {
        world.open(door.id)?;
        let twin = NbObstacle { world: game.world, number: door.id.to_bits() };
        assert_eq!(nb_world_open(game.world, twin), NbResult::Ok);
    }
    let start = map.main_point(agent).ok_or("the agent fits nowhere")?;
    let point = |seed| world.random_point(agent, start, Area::Within(1000.0), seed);
    let trips = Vec::from_iter((0..TRIPS).filter_map(|seed| Some([point(seed)?, point(TRIPS + seed)?])));

    let (mut rust, mut c) = (Duration::MAX, Duration::MAX);
    for _ in 0..rounds {
        let began = Instant::now();
        let expected = through_rust(&mut search, &world, agent, &trips);
        let between = Instant::now();
        assert_eq!(game.through_c(&trips), expected);
        c = c.min(between.elapsed());
        rust = rust.min(between - began);
    }
    let [rust, c] = [rust, c].map(|time| time.as_secs_f64() * 1e6 / trips.len() as f64);
    println!(
        "{} paths: {rust:.2} µs in Rust, {c:.2} µs in C, {:+.1}%",
        trips.len(),
        (c / rust - 1.0) * 100.0
    );
    Ok(())
}
