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
use super::window::{Way, Window};

/// The floors of `ground` that the walker can stand on. `bridges` are those that span a gap.
pub fn keep_clear(
    gait: &Gait,
    window: &Window,
    sheets: &Sheets,
    joins: &Joins,
    ground: &Floors,
    bridges: &Floors,
) -> Floors {
    if gait.radius == 0.0 {
        return without_false_steps(gait, window, sheets, joins, ground);
    }
    // By axis, and by way.
    let mut walls = [ground.none(), ground.none()];
    let mut drops = Way::ALL.map(|_| ground.none());
    for way in Way::ALL {
        for floor in edge_of(window, joins, ground, way).iter() {
            let surface = sheets.get(floor);
            if !is_well_inside(gait, window, &surface) {
                continue;
            }
            let mut beyond = window.line(floor.column, way, 1);
            if beyond.any(|column| {
                window.is_solid(column, surface.top as i32, above(surface.height + gait.height))
            }) {
                walls[way.axis()].insert(floor);
            } else {
                drops[way.index()].insert(floor);
            }
        }
    }
    // A wall is the far side of its floor's column. Along it, the columns next to that one touch it too.
    let by_walls = joins.widened(&walls[0], 1) | &joins.widened(&walls[1], 0);
    let free = ground.clone() - &within_radius(gait, joins, &by_walls);
    if drops.iter().all(Floors::is_empty) {
        return free;
    }
    keep_from_drops(gait, window, sheets, joins, free, &drops, bridges)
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

fn within_radius(gait: &Gait, joins: &Joins, floors: &Floors) -> Floors {
    joins.dilated(floors, |x, z| x * x + z * z < gait.radius * gait.radius)
}

/// The floors that have a point nearer than the radius to some point of these columns.
fn around_columns(gait: &Gait, joins: &Joins, floors: &Floors) -> Floors {
    within_radius(gait, joins, &with_neighbours(joins, floors))
}

/// `floors`, and the eight around each that it is joined to.
fn with_neighbours(joins: &Joins, floors: &Floors) -> Floors {
    joins.widened(&joins.widened(floors, 0), 1)
}

fn keep_from_drops(
    gait: &Gait,
    window: &Window,
    sheets: &Sheets,
    joins: &Joins,
    free: Floors,
    drops: &[Floors; 4],
    bridges: &Floors,
) -> Floors {
    let [across_x, across_z] = [0, 1].map(|axis| drops[axis].clone() | &drops[axis + 2]);
    // The true edge lies somewhere in the last column, so the radius is kept from all of that.
    let edges = across_x.clone() | &across_z;
    let near = around_columns(gait, joins, &(behind_bridges(gait, joins, &edges, bridges) | &edges));
    // A plank that leaves the window must not look like a dead end, which would be peeled away.
    let near = sheets.select(window, &near, |floor| is_well_inside(gait, window, &floor)).within(|word| {
        Way::ALL.iter().fold(u64::MAX, |inner, &way| inner & window.with_neighbour(word, way))
    });
    // The middle of a plank as wide as the radius is over half of it from the middle of each empty column.
    let mut limit = half_squared(gait);
    // In coarse voxels the last column goes too, or a cable would pass. A map of format 1 keeps its planks.
    if limit < 1.0 && !sheets.select(window, &sheets.present, |floor| floor.is_exact()).is_empty() {
        limit = 1.0;
    }
    let is_too_near = |along: f32, across: f32| (along + 1.0) * (along + 1.0) + across * across <= limit;
    let free =
        free - &joins.dilated(&across_x, is_too_near) - &joins.dilated(&across_z, |x, z| is_too_near(z, x));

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
        found = with_neighbours(joins, &found) & bridges;
    }
    with_neighbours(joins, &found)
}

/// The radius is a hair short, and a cable must not pass for that.
fn half_squared(gait: &Gait) -> f32 {
    let half = gait.radius / 2.0 + 0.01;
    half * half
}

/// Peels the floors in `near` off `floors`, except where that would disconnect any (Rosenfeld, "A
/// Characterization of Parallel Thinning Algorithms"). Peeling each side in turn leaves the middle.
fn thinned(gait: &Gait, joins: &Joins, mut floors: Floors, near: &Floors) -> Floors {
    // Half of the radius is gone already.
    for _ in 0..(gait.radius / 2.0) as i32 + gait.gap / 2 + 4 {
        let mut has_peeled = false;
        for way in Way::ALL {
            let exposed = floors.clone() & near;
            if exposed.is_empty() {
                return floors;
            }
            let [left, behind, right] = [1, 2, 3].map(|quarters| way.turned(quarters));
            let has_behind = joins.beside(&floors, behind);
            // A neighbour to one side can be done without only if it is joined round the back.
            let [has_left, has_right] = [left, right].map(|side| joins.beside(&floors, side));
            let [round_left, round_right] =
                [left, right].map(|side| joins.beside(&(has_behind.clone() & &floors), side));
            let cuts_side =
                ((has_left.clone() - &round_left) | &(has_right.clone() - &round_right)) & &has_behind;
            let cuts_across = (has_left & &has_right) - &has_behind;
            let peeled = exposed - &joins.beside(&floors, way) - &cuts_side - &cuts_across;
            has_peeled |= !peeled.is_empty();
            floors = floors - &peeled;
        }
        if !has_peeled {
            break;
        }
    }
    floors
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
            let gap = |offset: i32| ((offset.abs() - 1).max(0).pow(2)) as f32;
            for z in (wall_z - radius).max(window.span.min.z)..(wall_z + radius + 1).min(window.span.max.z) {
                for x in
                    (wall_x - radius).max(window.span.min.x)..(wall_x + radius + 1).min(window.span.max.x)
                {
                    if gap(x - wall_x) + gap(z - wall_z) < gait.radius * gait.radius {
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
