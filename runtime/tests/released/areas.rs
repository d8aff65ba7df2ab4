//! Areas and their costs. Only add to this file.

use navbake_runtime::*;

use crate::{Point, is};

const _: for<'a> fn(&'a Map, &str) -> Option<BakedArea<'a>> = Map::area;
const _: fn(&mut World, &str, PathfindingObstacle) -> Result<ObstacleId, WorldError> = World::paint;
const _: fn(&World) -> Vec<PaintedArea<'_>> = World::areas;
const _: fn(&World, &Path) -> Option<f32> = World::path_cost;
const _: fn(String, PathfindingObstacle) -> Change = Change::Paint;
const _: &[WorldError] = &[WorldError::TooComplex, WorldError::InvalidAreaName];

const _: fn() -> Costs = Costs::new;
const _: fn(Costs, &str, f32) -> Result<Costs, InvalidCost> = Costs::cost;
const _: fn(Costs, &str) -> Costs = Costs::forbid;
const _: fn(&Costs) -> bool = Costs::is_empty;

fn lists<'a>(map: &'a Map, world: &'a World, agent: AgentId, bounds: [Point; 2]) {
    fn counted<T>(_: impl ExactSizeIterator<Item = T> + Send + Sync) {}
    counted::<BakedArea<'a>>(Map::areas(map));
    is::<Option<AreaPart<'a>>>(World::areas_in(world, agent, bounds).next());
}

/// A part's boxes borrow the world, and not the part.
fn boxes(part: AreaPart<'_>) -> impl Iterator<Item = [Point; 2]> {
    AreaPart::boxes(&part)
}

fn entries<'a>(baked: BakedArea<'a>, painted: PaintedArea<'a>, part: AreaPart<'a>, invalid: InvalidCost) {
    is::<(ObstacleId, &'a str, &'a str)>((baked.id, baked.name, baked.area));
    is::<(bool, Pose)>((baked.is_floor, baked.pose));
    is::<(ObstacleId, &'a str)>((painted.id, painted.area));
    is::<(bool, Option<[Point; 2]>)>((painted.is_floor, painted.bounds));
    is::<&'a str>(part.area);
    is::<(String, f32)>((invalid.area, invalid.factor));
}

#[test]
fn costs_start_empty_and_take_the_documented_factors() {
    assert!(Costs::new().is_empty() && Costs::default() == Costs::new());
    let is_taken = |factor| Costs::new().cost("Mud", factor).is_ok();
    assert_eq!([0.001, 1e6, -1.0, f32::NAN].map(is_taken), [true, true, false, false]);
}
