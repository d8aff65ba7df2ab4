//! Takes the walker's radius off the edges of the ground.
//!
//! An edge is a *wall* if something rises beyond it, and a *drop* if not. The radius is always kept from
//! walls. From drops it is kept where that leaves the ground connected as it was: a plank keeps its middle
//! line, unless it is narrower than the radius.

use super::Gait;
use super::floors::{Floor, Floors};
use super::gaps::above;
use super::joins::{Joins, edge_of, is_well_inside};
use super::sheets::Sheets;
use super::walls::{Walls, are_within_radius, around_columns};
use super::window::{Way, Window};

/// The floors of `ground` that the walker can stand on. `bridges` are those that span a gap, and
/// `sills` those that cost no radius but bear no foot.
pub fn keep_clear(
    gait: &Gait,
    window: &Window,
    sheets: &Sheets,
    joins: &Joins,
    ground: &Floors,
    bridges: &Floors,
    sills: &Floors,
) -> Floors {
    if gait.radius == 0.0 {
        return without_false_steps(gait, window, sheets, joins, ground) - sills;
    }
    let mut walls = Walls::new(ground);
    let mut drops = Way::ALL.map(|_| ground.none());
    for way in Way::ALL {
        for floor in edge_of(window, joins, ground, way).iter() {
            let surface = sheets.get(floor);
            if !is_well_inside(gait, window, &surface) {
                continue;
            }
            let beyond = window.next_to(floor.column, way);
            if window.is_solid(beyond, surface.top as i32, above(surface.height + gait.height)) {
                walls.add(gait, sheets, ground, floor, way, beyond);
            } else {
                drops[way.index()].insert(floor);
            }
        }
    }
    let near_walls = walls.floors_near(gait, window, sheets, joins);
    let free = ground.clone() - sills - &near_walls;
    let drops = drops.map(|edges| edges.within(|word| window.known(word)));
    if drops.iter().all(Floors::is_empty) {
        return free;
    }
    let mut brink = brink(gait, joins, &drops, bridges);
    if gait.is_lenient {
        // A ledge along a wall keeps whatever the wall leaves of it.
        brink = brink - &joins.with_neighbours(&joins.with_neighbours(&near_walls));
    }
    keep_from_drops(gait, window, sheets, joins, free - &brink, &drops, bridges)
}

/// The floors from which a door's leaf, which is all that `window` holds, would keep the walker.
pub fn near_leaf(gait: &Gait, window: &Window, sheets: &Sheets, joins: &Joins) -> Floors {
    let [bottom, top] = [window.span.min.y, window.span.max.y];
    let under = sheets
        .present
        .clone()
        .within(|word| window.stack(word, bottom, top).iter().fold(0, |any, row| any | row));
    let mut touched = under.none();
    for floor in under.iter() {
        let height = sheets.get(floor).height;
        if window.is_solid(floor.column, above(height + gait.step) - 1, above(height + gait.height)) {
            touched.insert(floor);
        }
    }
    if gait.radius == 0.0 { touched } else { around_columns(gait, joins, &touched) }
}

/// The floors within half the radius of a drop. They are given up even if that cuts a way.
fn brink(gait: &Gait, joins: &Joins, drops: &[Floors; 4], bridges: &Floors) -> Floors {
    // The middle of a plank as wide as the radius is over half of it from the middle of each empty column.
    // The radius is a hair short, and a cable must not pass for that.
    let half = gait.radius / 2.0 + 0.01;
    // In coarse voxels the last column goes too, or a cable would pass.
    let limit = if gait.is_lenient { half * half } else { (half * half).max(1.0) };
    let within = |limit: f32, [across_x, across_z]: [Floors; 2]| {
        let is_too_near = |along: f32, across: f32| (along + 1.0) * (along + 1.0) + across * across <= limit;
        joins.dilated(&across_x, is_too_near) | &joins.dilated(&across_z, |x, z| is_too_near(z, x))
    };
    let across = [0, 1].map(|axis| drops[axis].clone() | &drops[axis + 2]);
    if bridges.is_empty() {
        return within(limit, across);
    }
    // Gaps are bridged along x and z, which leaves a notch at each end of an oblique one. That is no true edge.
    let mut notches = bridges.clone();
    for _ in 0..gait.gap / 2 + 1 {
        notches = joins.with_neighbours(&notches);
    }
    within(limit, across.clone().map(|edges| edges - &notches))
        | &within(limit.min(1.0), across.map(|edges| edges & &notches))
}

/// Takes the rest of the radius off the drops, wherever that disconnects nothing.
fn keep_from_drops(
    gait: &Gait,
    window: &Window,
    sheets: &Sheets,
    joins: &Joins,
    free: Floors,
    drops: &[Floors; 4],
    bridges: &Floors,
) -> Floors {
    // The true edge lies somewhere in the last column, so the radius is kept from all of that.
    let edges = drops.iter().fold(free.none(), |all, edges| all | edges);
    let near = around_columns(gait, joins, &(behind_bridges(gait, joins, &edges, bridges) | &edges));
    // A plank that leaves the window must not look like a dead end, which would be peeled away.
    let near = sheets.select(window, &near, |floor| is_well_inside(gait, window, &floor));
    let near = near.within(|word| window.known(word));
    let thin = thinned(gait, joins, free.clone(), &near);
    let lines = thin.clone() & &near;
    if lines.is_empty() {
        return thin;
    }
    let unsafe_floors = near_walls_beyond(gait, window, sheets, drops, &(free.clone() & &near));
    let free = free - &unsafe_floors;
    let thin = if unsafe_floors.is_empty() { thin } else { thinned(gait, joins, free.clone(), &near) };

    // An oblique line of single columns can be walked only in zigzags, so its inner corners are filled.
    let lines = thin.clone() & &near;
    let [beside_x, beside_z] = [0, 1].map(|axis| joins.widened(&lines, axis));
    (beside_x & &beside_z & &free) | &thin
}

/// The corner of a pit is narrow enough to be bridged, and then its true edge lies half a gap farther in.
fn behind_bridges(gait: &Gait, joins: &Joins, edges: &Floors, bridges: &Floors) -> Floors {
    let mut found = edges.clone() & bridges;
    if found.is_empty() {
        return found;
    }
    for _ in 0..gait.gap / 2 {
        found = joins.with_neighbours(&found) & bridges;
    }
    // Bridges that go on from there span a slit, into whose end no foot slips.
    let mut slits = bridges.clone() - &joins.with_neighbours(&found);
    for _ in 0..gait.gap / 2 + 2 {
        slits = joins.with_neighbours(&slits) & bridges;
    }
    joins.with_neighbours(&(found - &slits))
}

/// Peels the floors in `near` off `floors`, except where that would disconnect any (Rosenfeld, "A
/// Characterization of Parallel Thinning Algorithms"). Peeling each side in turn leaves the middle.
fn thinned(gait: &Gait, joins: &Joins, mut floors: Floors, near: &Floors) -> Floors {
    let mut scratch = [(); 7].map(|()| floors.none());
    // Once each side in a row has had nothing to peel, none ever will.
    let mut idle_sides = 0;
    // Half of the radius is gone already.
    for _ in 0..(gait.radius / 2.0) as i32 + gait.gap / 2 + 4 {
        for way in Way::ALL {
            idle_sides = if peel(joins, &mut floors, near, way, &mut scratch) { 0 } else { idle_sides + 1 };
            if idle_sides == Way::ALL.len() {
                return floors;
            }
        }
    }
    floors
}

/// Peels one side. False if no floor could go.
fn peel(joins: &Joins, floors: &mut Floors, near: &Floors, way: Way, scratch: &mut [Floors; 7]) -> bool {
    let [has_ahead, has_behind, has_left, has_right, backed, round_left, round_right] = scratch;
    let [left, behind, right] = [1, 2, 3].map(|quarters| way.turned(quarters));
    joins.set_beside(floors, way, has_ahead);
    let exposed = floors.words().iter().zip(near.words()).zip(has_ahead.words());
    if exposed.fold(0, |any, ((floors, near), has_ahead)| any | (floors & near & !has_ahead)) == 0 {
        return false;
    }
    joins.set_beside(floors, behind, has_behind);
    joins.set_beside(floors, left, has_left);
    joins.set_beside(floors, right, has_right);
    for ((backed, floors), has_behind) in
        backed.words_mut().iter_mut().zip(floors.words()).zip(has_behind.words())
    {
        *backed = floors & has_behind;
    }
    // A neighbour to one side can be done without only if it is joined round the back.
    joins.set_beside(backed, left, round_left);
    joins.set_beside(backed, right, round_right);

    let floors = floors.words_mut();
    let [near, has_ahead, has_behind, has_left, has_right, round_left, round_right] =
        [near, has_ahead, has_behind, has_left, has_right, round_left, round_right]
            .map(|set| &set.words()[..floors.len()]);
    let mut all_peeled = 0;
    for word in 0..floors.len() {
        let cuts_side =
            (has_left[word] & !round_left[word] | has_right[word] & !round_right[word]) & has_behind[word];
        let cuts_across = has_left[word] & has_right[word] & !has_behind[word];
        let peeled = floors[word] & near[word] & !(has_ahead[word] | cuts_side | cuts_across);
        floors[word] &= !peeled;
        all_peeled |= peeled;
    }
    all_peeled != 0
}

/// Those of `floors` that are within the radius of a solid across a drop, such as a wall beside a plank.
fn near_walls_beyond(
    gait: &Gait,
    window: &Window,
    sheets: &Sheets,
    drops: &[Floors; 4],
    floors: &Floors,
) -> Floors {
    let mut found = floors.none();
    let radius = gait.radius.ceil() as i32;
    for way in Way::ALL {
        for edge in drops[way.index()].iter() {
            let surface = sheets.get(edge);
            let body = [gait.step, gait.height].map(|up| above(surface.height + up));
            let mut beyond = window.line(edge.column, way, radius);
            let Some(wall) = beyond.find(|&column| window.is_solid(column, body[0], body[1])) else {
                continue;
            };
            let [wall_x, wall_z] = window.coordinates(wall);
            for z in (wall_z - radius).max(window.span.min.z)..(wall_z + radius + 1).min(window.span.max.z) {
                for x in
                    (wall_x - radius).max(window.span.min.x)..(wall_x + radius + 1).min(window.span.max.x)
                {
                    if are_within_radius(gait, x - wall_x, z - wall_z) {
                        for floor in sheets.near(window.column(x, z), surface.top, gait.climb as f32) {
                            found.insert(floor);
                        }
                    }
                }
            }
        }
    }
    found & floors
}

/// With no radius, floors that are not joined can lie side by side. Where their bands would meet and so
/// join them after all, the upper one is given up.
fn without_false_steps(
    gait: &Gait,
    window: &Window,
    sheets: &Sheets,
    joins: &Joins,
    ground: &Floors,
) -> Floors {
    let mut free = ground.clone();
    for way in Way::ALL {
        for floor in edge_of(window, joins, ground, way).iter() {
            let own = sheets.get(floor);
            let is_lower = |other: Floor| ground.contains(other) && sheets.get(other).height <= own.height;
            let mut beyond = window.line(floor.column, way, 1);
            if beyond.any(|column| sheets.near(column, own.top, gait.climb as f32).any(is_lower)) {
                free.remove(floor);
            }
        }
    }
    free
}
