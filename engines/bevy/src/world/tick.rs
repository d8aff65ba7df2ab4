//! Ticks the crowds on Bevy's task pool.

use bevy_ecs::prelude::*;
use bevy_tasks::{ComputeTaskPool, TaskPool};
use bevy_time::Time;

use super::state::{Loaded, NavBudget, NavWorld};

/// Waking a thread costs about as much as ticking this many bots.
const BOTS_FOR_A_THREAD: usize = 128;

pub(crate) fn tick_crowds(mut worlds: Query<(&mut NavWorld, &NavBudget)>, time: Res<Time>) {
    let seconds = time.delta_secs();
    let pool = ComputeTaskPool::get_or_init(TaskPool::default);
    let mut crowds = worlds.iter_mut().filter_map(|(nav, budget)| {
        let loaded = nav.into_inner().loaded.as_mut()?;
        loaded.crowd.options.budget = budget.search_nodes;
        Some(loaded)
    });
    let Some(first) = crowds.next() else { return };
    let mut others = crowds.peekable();
    if others.peek().is_none() {
        return tick(first, seconds, pool);
    }
    pool.scope(|scope| {
        for loaded in others {
            scope.spawn(async move { tick(loaded, seconds, pool) });
        }
        tick(first, seconds, pool);
    });
}

fn tick(Loaded { world, crowd, .. }: &mut Loaded, seconds: f32, pool: &TaskPool) {
    let helpers = (crowd.len() / BOTS_FOR_A_THREAD).saturating_sub(1).min(pool.thread_num());
    if helpers == 0 {
        return crowd.tick(world, seconds);
    }
    crowd.tick_on(world, seconds, |work| {
        pool.scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(async move { work() });
            }
            work();
        });
    });
}
