//! What areas and traversals add to the time of a path, beside Detour with area costs and off-mesh connections.
//!
//! The levels and the trips are those of the walkers' suite, and `NAVBAKE_LEVEL` picks among them as it does there.

mod patches;

use anyhow::{Context, Result, ensure};
use navbake_bake::{AgentSpec, Bake, BakeOptions, Mesh, Node, Scene, Tag};
use navbake_runtime::{
    AgentId, Change, Costs, Map, PathRequest, Search, Status, Traversal, Traversals, World,
};
use navbake_scenes::Triangle;

use self::patches::{Kind, Patch, cost_of};
use super::walkers::grounds::{GROUNDS, Ground, VOXEL_SIZE, WALKER};
use super::walkers::trips::{self, Trip};
use crate::levels::{Data, on_threads};
use crate::peers::recast::{Input, PLAIN_GROUND, Query, SoloMesh};
use crate::report::{best_of, mean, row, table, timed};

const ROUNDS: usize = 5;
const TRIPS: usize = 200;
/// Zip lines between the ends of so many trips.
const LINES: usize = 8;

/// What a request asks for beyond a plain path.
#[derive(Clone, Copy)]
struct Case {
    name: &'static str,
    kinds: &'static [Kind],
    has_traversals: bool,
}

const CASES: [Case; 4] = [
    Case { name: "Nothing, among areas", kinds: &[], has_traversals: false },
    Case { name: "Mud", kinds: &[Kind::Mud], has_traversals: false },
    Case { name: "Mud and roads", kinds: &[Kind::Road, Kind::Mud], has_traversals: false },
    Case { name: "Traversals", kinds: &[], has_traversals: true },
];

/// Rows by their names, each with a figure for each level.
#[derive(Default)]
struct Figures(Vec<(String, Vec<f64>)>);

impl Figures {
    fn add(&mut self, name: &str, figure: f64) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, figures)) => figures.push(figure),
            None => self.0.push((name.to_owned(), vec![figure])),
        }
    }
}

fn bake(triangles: &[Triangle], agent: AgentSpec) -> Result<Map> {
    let mut scene = Scene::new();
    scene.add(Node::new("Level", Tag::Static, Mesh::from_triangles(triangles)));
    Ok(Bake::new(&scene, &BakeOptions::new().voxel_size(VOXEL_SIZE).agent(agent)).run()?.map)
}

/// The mean of each trip's least time, in µs.
fn time_each<T>(trips: &[T], mut run: impl FnMut(&T)) -> f64 {
    let mut least = vec![f64::INFINITY; trips.len()];
    for _ in 0..ROUNDS {
        for (trip, least) in trips.iter().zip(&mut least) {
            *least = least.min(timed(|| run(trip)).1);
        }
    }
    mean(&least) * 1e6
}

fn request_for(trip: &Trip, case: Case) -> Result<PathRequest> {
    let costs =
        case.kinds.iter().try_fold(Costs::new(), |costs, kind| costs.cost(kind.name(), kind.factor()))?;
    let may_use = if case.has_traversals { Traversals::all() } else { Traversals::none() };
    Ok(PathRequest::new(AgentId::default(), trip.from, trip.to).corners(true).costs(costs).may_use(may_use))
}

/// Adds our rows for one agent. Returns the world, painted.
fn measure_ours(
    who: &str,
    map: &Map,
    trips: &[Trip],
    patches: &[Patch],
    figures: &mut Figures,
) -> Result<World> {
    let (bare, mut search) = (World::new(map), Search::new());
    let mut world = bare.clone();
    let paint = patches.iter().map(|patch| Change::Paint(patch.kind.name().into(), patch.shape()));
    let (painted, seconds) = timed(|| world.apply(paint));
    painted?;
    figures.add(&format!("{who}: painting all areas, ms"), seconds * 1e3);
    for trip in &trips[trips.len() - LINES..] {
        world.add_traversal(Traversal::new("zip", trip.from, trip.to))?;
    }
    let requests = |case| trips.iter().map(|trip| request_for(trip, case)).collect::<Result<Vec<_>>>();
    let plain = time_each(&requests(CASES[0])?, |request| _ = search.run(&bare, request));
    figures.add(&format!("{who}: a plain path, µs"), plain);
    for case in CASES {
        let requests = requests(case)?;
        let time = time_each(&requests, |request| _ = search.run(&world, request));
        figures.add(&format!("{who}: {} / plain", case.name), time / plain);
        let limited = requests.iter().filter(|request| search.run(&world, request) == Status::OutOfBudget);
        let limited = limited.count();
        if limited > 0 {
            println!("{who}, {}: {limited} of {} trips ran out of nodes", case.name, trips.len());
        }
    }
    Ok(world)
}

fn measure_detour(
    mut input: Input,
    world: &World,
    trips: &[Trip],
    patches: &[Patch],
    figures: &mut Figures,
) -> Result<()> {
    let mut search = Search::new();
    for case in &CASES[1..] {
        input.areas =
            patches.iter().filter(|patch| case.kinds.contains(&patch.kind)).map(Patch::marked).collect();
        input.connections.clear();
        if case.has_traversals {
            input.connections.extend(world.traversals().map(|(_, line)| [line.from, line.to]));
            input.connections.extend(world.leaps(AgentId::default()).iter().map(|leap| [leap.from, leap.to]));
        }
        let mesh = SoloMesh::build(&input)?;
        let mut query = Query::new(&mesh)?;
        let least = case.kinds.iter().map(|kind| kind.factor()).fold(1.0, f32::min);
        query.set_cost(PLAIN_GROUND, 1.0 / least);
        for &kind in case.kinds {
            query.set_cost(kind as u8, kind.factor() / least);
        }
        figures.add(
            &format!("Detour: {}, µs", case.name),
            time_each(trips, |trip| _ = query.run(trip.from, trip.to)),
        );
        let mut ratios = Vec::new();
        for trip in trips.iter().filter(|_| !case.kinds.is_empty()) {
            if query.run(trip.from, trip.to) && search.run(world, &request_for(trip, *case)?) == Status::Found
            {
                let ours = Vec::from_iter(search.path().waypoints().iter().map(|waypoint| waypoint.position));
                ratios.push(
                    cost_of(query.corners(), patches, case.kinds) / cost_of(&ours, patches, case.kinds),
                );
            }
        }
        if !ratios.is_empty() {
            figures.add(&format!("Detour: {}, its cost / ours", case.name), mean(&ratios));
        }
    }
    Ok(())
}

fn measure(ground: &Ground, data: &Data, figures: &mut Figures) -> Result<()> {
    let triangles = ground.triangles(data)?;
    let input = Input::new(&triangles, WALKER, VOXEL_SIZE as f32);
    let mesh = SoloMesh::build(&input)?;
    let mut query = Query::new(&mesh)?;
    let island = mesh.island(query.polygon_at(ground.played_at).context("Detour has no floor there")?);
    let trips = &trips::choose(&island, &triangles, ground.played_at, &mut query)?[..TRIPS];
    let patches = patches::scatter(trips, island.iter().map(trips::plan_area).sum());

    let walker = AgentSpec::walker("walker", WALKER.radius, WALKER.height, WALKER.step).slope(WALKER.slope);
    let leaper = walker.clone().drop(3.0).climb(1.2).jump(2.0);
    let [plain, leaping] = [&walker, &leaper]
        .map(|agent| on_threads(1, || best_of(3, || timed(|| bake(&triangles, agent.clone())).1)));
    figures.add("A bake that finds leaps / one that does not", leaping? / plain?);
    let world = measure_ours("Walker", &bake(&triangles, leaper)?, trips, &patches, figures)?;
    figures.add("Detour: a plain path, µs", time_each(trips, |trip| _ = query.run(trip.from, trip.to)));
    measure_detour(input, &world, trips, &patches, figures)?;

    let raised = |[x, y, z]: [f32; 3]| [x, y + 1.2, z];
    let flights =
        Vec::from_iter(trips.iter().map(|trip| Trip { from: raised(trip.from), to: raised(trip.to) }));
    measure_ours(
        "Flyer",
        &bake(&triangles, AgentSpec::flyer("drone", WALKER.radius))?,
        &flights,
        &patches,
        figures,
    )?;
    Ok(())
}

pub fn run(data: &Data) -> Result<()> {
    let wanted = std::env::var("NAVBAKE_LEVEL").unwrap_or_default();
    let (mut figures, mut names) = (Figures::default(), Vec::new());
    for ground in GROUNDS.iter().filter(|ground| ground.name.contains(&wanted)) {
        measure(ground, data, &mut figures).with_context(|| format!("on {}", ground.name))?;
        names.push(ground.name);
    }
    ensure!(!names.is_empty(), "NAVBAKE_LEVEL is {wanted:?}, which names no level");
    table("Costs and traversals", &format!("Measure | {} | Geometric mean", names.join(" | ")));
    for (name, figures) in figures.0 {
        let overall = mean(&Vec::from_iter(figures.iter().map(|figure| figure.ln()))).exp();
        let cells = Vec::from_iter(figures.iter().chain([&overall]).map(|figure| format!("{figure:.2}")));
        row!("{name} | {}", cells.join(" | "));
    }
    Ok(())
}
