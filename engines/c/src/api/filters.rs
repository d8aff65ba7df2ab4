//! Filters
//!
//! With no filter, closed doors are walls, every area costs the same, and no traversal is taken. A filter serves
//! all the worlds of its map. A search, a field or a bot keeps the rules that it was given, though the filter changes
//! or is destroyed.

use std::ffi::c_char;
use std::sync::Arc;

use navbake_runtime::{Costs, Doors, ObstacleId, ObstacleKind, Traversals};

use crate::boundary::{Out, Registry, text};
use crate::ids::{NbFilter, NbMap};
use crate::objects::{MapObject, check_owner};
use crate::results::{NbResult, Outcome, call, found};

static FILTERS: Registry<FilterObject> = Registry::new("filter");

struct FilterObject {
    map: Arc<MapObject>,
    rules: Rules,
    /// All that were allowed so far. The runtime's lists cannot be added to.
    doors: Vec<ObstacleId>,
    traversals: Vec<String>,
}

#[derive(Clone, Default)]
pub(super) struct Rules {
    pub(super) doors: Doors,
    pub(super) costs: Costs,
    pub(super) may_use: Traversals,
}

pub(super) fn rules_in(map: &MapObject, filter: NbFilter) -> Outcome<Rules> {
    if filter.id == 0 {
        return Ok(Rules::default());
    }
    let filter = FILTERS.shared(filter.id)?;
    check_owner(filter.map.id.id, map.id.id, ["filter", "map"])?;
    Ok(filter.rules.clone())
}

/// Makes a filter that is as good as none.
///
/// Threads: shares `map`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_filter_create(map: NbMap, filter: *mut NbFilter) -> NbResult {
    call(|| {
        let filter = Out::new(filter, "filter")?;
        let object = FilterObject {
            map: map.get()?,
            rules: Rules::default(),
            doors: Vec::new(),
            traversals: Vec::new(),
        };
        filter.put(NbFilter { id: FILTERS.insert(|_| object) })
    })
}

/// Frees a filter.
///
/// Threads: needs `filter` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_filter_destroy(filter: NbFilter) -> NbResult {
    call(|| FILTERS.remove(filter.id).map(drop))
}

/// Lets the agent open the door or the window with this name on its way.
///
/// Threads: needs `filter` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_filter_allow_door(filter: NbFilter, name: *const c_char) -> NbResult {
    call(|| {
        let name = text(name, "name")?;
        let filter = &mut *FILTERS.alone(filter.id)?;
        let map = &filter.map.map;
        let baked = map.obstacle(name).and_then(|id| map.obstacle_info(id));
        let door = found(baked.filter(|baked| baked.kind != ObstacleKind::Prop), "door or window", name)?;
        if !filter.doors.contains(&door.id) {
            filter.doors.push(door.id);
            filter.rules.doors = Doors::only(filter.doors.iter().copied());
        }
        Ok(())
    })
}

/// Lets the agent open every door, but no further window.
///
/// Threads: needs `filter` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_filter_allow_all_doors(filter: NbFilter) -> NbResult {
    call(|| {
        let FilterObject { map, rules, doors, .. } = &mut *FILTERS.alone(filter.id)?;
        let is_door = |id: &ObstacleId| {
            map.map.obstacle_info(*id).is_some_and(|baked| baked.kind == ObstacleKind::Door)
        };
        doors.retain(|id| !is_door(id));
        let has_windows = !doors.is_empty();
        doors.extend(map.map.obstacles().map(|baked| baked.id).filter(is_door));
        rules.doors = if has_windows { Doors::only(doors.iter().copied()) } else { Doors::all() };
        Ok(())
    })
}

/// Lets the agent take the traversals of this kind or name, also those that are added later.
///
/// Threads: needs `filter` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_filter_allow_traversal(
    filter: NbFilter,
    kind_or_name: *const c_char,
) -> NbResult {
    call(|| {
        let kind_or_name = text(kind_or_name, "kind_or_name")?;
        let FilterObject { rules, traversals, .. } = &mut *FILTERS.alone(filter.id)?;
        if rules.may_use != Traversals::all() && !traversals.iter().any(|known| known == kind_or_name) {
            traversals.push(kind_or_name.to_owned());
            rules.may_use = Traversals::only(&*traversals);
        }
        Ok(())
    })
}

/// Lets the agent take every traversal.
///
/// Threads: needs `filter` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_filter_allow_all_traversals(filter: NbFilter) -> NbResult {
    call(|| {
        FILTERS.alone(filter.id)?.rules.may_use = Traversals::all();
        Ok(())
    })
}

/// Makes a way through an area cost `factor` times its length, from 0.001 to 1000000. Under 1, paths seek it out.
/// The area need not be there yet.
///
/// Threads: needs `filter` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_filter_set_cost(filter: NbFilter, area: *const c_char, factor: f32) -> NbResult {
    call(|| {
        let area = text(area, "area")?;
        let costs = &mut FILTERS.alone(filter.id)?.rules.costs;
        *costs = costs.clone().cost(area, factor)?;
        Ok(())
    })
}

/// Keeps the agent's centre out of an area, until that is given a cost.
///
/// Threads: needs `filter` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_filter_forbid(filter: NbFilter, area: *const c_char) -> NbResult {
    call(|| {
        let area = text(area, "area")?;
        let costs = &mut FILTERS.alone(filter.id)?.rules.costs;
        *costs = costs.clone().forbid(area);
        Ok(())
    })
}
