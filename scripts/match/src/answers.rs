//! Asks a world for paths, fields and all the answers that need neither.

use navbake_runtime::{
    Agent, Area, Costs, Cover, CoverRequest, Doors, Field, FieldRequest, Metric, PathRequest, Search, Status,
    Traversals, World,
};

use crate::dice::Dice;
use crate::log::{Log, Outcome};

/// What an agent may use. Each is at its default half of the time.
pub fn permits(dice: &mut Dice) -> Outcome<(Doors, Costs, Traversals)> {
    let costs = Costs::new().cost("Mud", 3.0)?.cost("Road", 0.7)?.forbid("Fire");
    Ok((
        if dice.one_in(2) { Doors::all() } else { Doors::none() },
        if dice.one_in(2) { costs } else { Costs::new() },
        if dice.one_in(2) { Traversals::all() } else { Traversals::none() },
    ))
}

fn request(world: &World, agent: &Agent, dice: &mut Dice) -> Outcome<PathRequest> {
    let (doors, costs, may_use) = permits(dice)?;
    let [from, to, other] = [(); 3].map(|()| dice.free_point(world, agent));
    let request = match dice.bits() % 8 {
        0 => PathRequest::to_any(agent.id, from, &[to, other]),
        1 => PathRequest::new(agent.id, from, dice.point(4.0)).closest(true),
        2 => PathRequest::new(agent.id, from, to).shortest(true),
        3 => PathRequest::new(agent.id, from, to).preferred_height(1.5).wall_distance(0.6),
        4 => PathRequest::new(agent.id, from, to).back_off(0.4),
        5 | 6 => PathRequest::new(agent.id, from, to).turn_radius(dice.between(0.5, 4.0)),
        _ => PathRequest::new(agent.id, from, to),
    };
    Ok(request.doors(doors).costs(costs).may_use(may_use))
}

pub fn paths(world: &World, dice: &mut Dice) -> Outcome {
    let (mut log, mut search) = (Log::new("paths"), Search::new());
    let (mut found, mut turning, mut at_doors, mut traversing) = (0, 0, 0, 0);
    for agent in world.map().agents() {
        for _ in 0..100 {
            let request = request(world, &agent, dice)?;
            search.start(&request);
            // The tick in which a search ends is part of a game's state.
            let mut slices = 1;
            while search.advance(world, 200) == Status::Searching {
                slices += 1;
            }
            let (path, waypoints) = (search.path(), search.path().waypoints());
            log.add((search.status(), slices, search.expanded(), waypoints, path.length(), path.cost()));
            found += usize::from(search.status() == Status::Found);
            turning += usize::from(request.turn_radius > 0.0 && waypoints.len() > 2);
            at_doors += usize::from(waypoints.iter().any(|waypoint| waypoint.door.is_some()));
            traversing += usize::from(waypoints.iter().any(|waypoint| waypoint.traversal.is_some()));
        }
    }
    log.finish(&[
        ("found", found),
        ("with turns", turning),
        ("through doors", at_doors),
        ("over traversals", traversing),
    ])
}

pub fn fields(world: &World, dice: &mut Dice) -> Outcome {
    let (mut log, mut field, mut route) = (Log::new("fields"), Field::new(), Vec::new());
    let mut distances = 0;
    for agent in world.map().agents() {
        for number in 0..6 {
            let metric = if agent.walker.is_some() && number < 2 { Metric::Steps } else { Metric::Metres };
            let (doors, costs, may_use) = permits(dice)?;
            let request = FieldRequest::new(agent.id, metric).doors(doors).costs(costs).may_use(may_use);
            field.run(world, &request.close_in(dice.one_in(2)), &[dice.free_point(world, &agent)])?;
            log.add(field.visited());
            for _ in 0..40 {
                let point = dice.free_point(world, &agent);
                let reading = field.at(world, point);
                log.add((reading, field.step(world, point), field.away(world, point)));
                log.add((field.route(world, point, &mut route), &route));
                distances += usize::from(reading.distance().is_some());
            }
        }
    }
    log.finish(&[("distances", distances)])
}

pub fn queries(world: &World, dice: &mut Dice) -> Outcome {
    let (mut log, mut cover) = (Log::new("queries"), Cover::new());
    let (mut hits, mut hiding_places, mut leaps) = (0, 0, 0);
    for agent in world.map().agents() {
        for number in 0..100 {
            let request = request(world, &agent, dice)?;
            let (from, to) = (request.from, request.to);
            let hit = world.ray_cast(from, to);
            hits += usize::from(hit.is_some());
            log.add((hit, world.line_of_sight(agent.id, from, to), world.floor(agent.id, to)));
            log.add((world.slide(agent.id, from, to), world.wall(agent.id, from, 3.0)));
            log.add((world.is_reachable(&request), world.sector_route(&request)));
            log.add(world.random_point_for(&request, Area::Within(6.0), dice.bits()));
            if number % 20 == 0 {
                let places = world.cover(&CoverRequest::new(agent.id, from, to, 6.0), &mut cover)?;
                hiding_places += places.len();
                log.add((places, world.traps(&request)));
            }
        }
        let found = world.leaps(agent.id);
        leaps += found.len();
        log.add(found);
    }
    log.finish(&[("ray hits", hits), ("hiding places", hiding_places), ("leaps", leaps)])
}
