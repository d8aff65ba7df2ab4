//! What holds for every tick: the same result on any threads, no allocation, and no harm from bad input.

use fastrand::Rng;
use navbake_runtime::{
    Area, Bot, BotId, BotOptions, Crowd, CrowdError, Field, Motion, PathfindingObstacle, PilotState, World,
};

use crate::kit::{Stage, TICK, decks, plain};

/// Walkers and flyers that are sent to and fro.
struct Bustle {
    world: World,
    crowd: Crowd,
    trips: Vec<(BotId, [[f32; 3]; 2])>,
}

impl Bustle {
    fn new(stage: &Stage) -> Self {
        let (world, mut crowd, mut trips) = (stage.world(), Crowd::new(), Vec::new());
        for index in 0..200 {
            let agent = [stage.walker, stage.flyer][index as usize % 2];
            let ends = [0, 1].map(|end| {
                world.random_point(agent, [0.0, 3.5, 0.0], Area::Within(14.0), 2 * index + end).unwrap()
            });
            trips.push((crowd.add(&world, BotOptions::new(agent).speed(3.0), ends[0]).unwrap(), ends));
        }
        Self { world, crowd, trips }
    }

    fn start_over(&mut self) {
        for (bot, ends) in &mut self.trips {
            let options = self.crowd.bot_options(*bot).unwrap().clone();
            self.crowd.remove(*bot).unwrap();
            *bot = self.crowd.add(&self.world, options, ends[0]).unwrap();
        }
    }

    fn play(&mut self, ticks: usize, spread: impl Fn(&(dyn Fn() + Sync))) {
        for tick in 0..ticks {
            for (index, (bot, ends)) in self.trips.iter().enumerate() {
                self.crowd.set_target(*bot, ends[(tick + index) / 200 % 2]).unwrap();
            }
            self.crowd.tick_on(&self.world, TICK, &spread);
        }
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bots() {
    let stage = decks(20.0);
    let ends = [0, 1, 3].map(|count| {
        let mut bustle = Bustle::new(&stage);
        for x in [-5.0, 5.0] {
            bustle.play(150, |work| {
                std::thread::scope(|threads| {
                    for _ in 0..count {
                        threads.spawn(work);
                    }
                });
            });
            bustle.world.add(PathfindingObstacle::cuboid([1.0; 3]).at([x, 0.5, 0.0])).unwrap();
        }
        bustle.crowd.bots().collect::<Vec<Bot>>()
    });
    assert!(ends[0] == ends[1] && ends[0] == ends[2]);
    assert!(ends[0].iter().filter(|bot| bot.velocity != [0.0; 3]).count() > 50);
}

#[test]
fn a_warm_crowd_allocates_nothing() {
    let mut bustle = Bustle::new(&decks(20.0));
    // New bots play the same match again, so no search is larger than those that warmed the crowd. A search
    // swaps some of its buffers, so it can take more than one match until each has held the largest.
    let mut matches = (0..5).map(|_| {
        bustle.start_over();
        allocation_counter::measure(|| bustle.play(600, |_| {})).count_total
    });
    assert!(matches.next() > Some(0) && matches.any(|count| count == 0));
}

#[test]
fn bad_numbers_and_stale_handles_are_refused_by_name() {
    let stage = plain(4.0);
    let (world, mut crowd, options) = (stage.world(), Crowd::new(), BotOptions::new(stage.walker));
    let refusal =
        |crowd: &mut Crowd, options: BotOptions, at| crowd.add(&world, options, at).unwrap_err().to_string();
    assert!(refusal(&mut crowd, options.clone().speed(-1.0), [0.0; 3]).contains("speed"));
    assert!(refusal(&mut crowd, options.clone().acceleration(0.0), [0.0; 3]).contains("acceleration"));
    assert!(refusal(&mut crowd, options.clone().turn_rate(f32::NAN), [0.0; 3]).contains("turn rate"));
    assert!(refusal(&mut crowd, options.clone(), [f32::INFINITY; 3]).contains("position"));
    assert!(crowd.is_empty());

    let gone = crowd.add(&world, options.clone(), [0.0; 3]).unwrap();
    crowd.remove(gone).unwrap();
    let (bot, field) = (crowd.add(&world, options, [90.0; 3]).unwrap(), crowd.add_field(Field::new()));
    crowd.remove_field(field).unwrap();
    assert_eq!((crowd.bot(gone), crowd.remove(gone)), (None, Err(CrowdError::UnknownBot)));
    assert_eq!(crowd.set_target(bot, field), Err(CrowdError::UnknownField));
    crowd.tick(&world, TICK);
    assert_eq!(crowd.bot(bot).unwrap().state, PilotState::Stuck);
}

#[test]
fn extreme_numbers_and_another_world_leave_every_answer_finite() {
    let stages = [decks(0.0), plain(4.0)];
    let worlds = stages.each_ref().map(Stage::world);
    let numbers = [0.0, 1e-30, 1e-3, 0.3, 1.0, 1.0, 3.0, 5.0, 1e4, 1e12];
    for seed in 0..100 {
        let (mut random, mut crowd, mut bots) = (Rng::with_seed(seed), Crowd::new(), Vec::new());
        for _ in 0..60 {
            let [a, b, c, d, x, y, z] = [(); 7].map(|()| random.choice(numbers).unwrap());
            let (world, agent) = (
                &worlds[usize::from(random.u8(..8) == 0)],
                random.choice([stages[0].walker, stages[0].flyer]).unwrap(),
            );
            let motion =
                random.choice([Motion::Crowd, Motion::Crowd, Motion::Physics, Motion::Unsteered]).unwrap();
            let options =
                BotOptions::new(agent).motion(motion).speed(a).acceleration(b).turn_rate(c).radius(d);
            match (random.u8(..6), random.choice(&bots).copied()) {
                (0, Some(bot)) => crowd.place(bot, [x, y, z], [a, -b, c]).unwrap(),
                (1, Some(bot)) => _ = crowd.set_bot_options(world, bot, options),
                (2 | 3, Some(bot)) => crowd.set_target(bot, [-x, y, z]).unwrap(),
                _ => bots.extend(crowd.add(world, options, [x, y, z])),
            }
            crowd.tick(world, random.choice([0.05, 0.05, 0.3, 1e-6, -1.0, f32::NAN]).unwrap());
            for bot in crowd.bots() {
                assert!(
                    [bot.position, bot.velocity, bot.facing]
                        .as_flattened()
                        .iter()
                        .all(|number| number.is_finite()),
                    "seed {seed}: {bot:?}"
                );
            }
        }
    }
}
