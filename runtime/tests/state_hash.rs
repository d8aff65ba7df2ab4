//! Equal states have one hash, and each kind of change gives another.

use std::collections::BTreeMap;

use navbake_runtime::{
    AgentId, BotId, BotOptions, Costs, Crowd, Doors, Field, FieldRequest, Map, Metric, Motion, ObstacleId,
    PathfindingObstacle, Pose, Priority, Target, Traversal, Traversals, World,
};

const HOUSE: &[u8] = include_bytes!("released/format_1/house.navmap");

fn assert_all_differ(hashes: impl IntoIterator<Item = (&'static str, u64)>) {
    let mut names = BTreeMap::new();
    for (name, hash) in hashes {
        assert_eq!(names.insert(hash, name), None, "{name} has the hash of another state");
    }
}

fn cube(size: f32) -> PathfindingObstacle {
    PathfindingObstacle::cuboid([size; 3]).at([5.0, 0.5, 10.0])
}

fn sheet(height: f32) -> PathfindingObstacle {
    PathfindingObstacle::mesh(&[[1.0, 0.0, 1.0], [2.0, 0.0, 1.0], [1.0, height, 1.0]], &[[0, 1, 2]]).unwrap()
}

fn ladder() -> Traversal {
    Traversal::new("ladder", [5.0, 0.0, 12.0], [5.0, 2.0, 12.0])
}

fn baked(world: &World, name: &str) -> ObstacleId {
    world.map().obstacle(name).unwrap()
}

type WorldEdit = fn(&mut World);

const WORLD_EDITS: &[(&str, WorldEdit)] = &[
    ("nothing", |_| {}),
    ("an open door", |world| world.open(baked(world, "Front")).unwrap()),
    ("another open door", |world| world.open(baked(world, "KitchenDoor")).unwrap()),
    ("a destroyed door", |world| world.remove(baked(world, "Front")).unwrap()),
    ("a moved prop", |world| world.move_to(baked(world, "Barrel"), [5.0, 0.0, 10.0]).unwrap()),
    ("a crate", |world| _ = world.add(cube(1.0)).unwrap()),
    ("a larger crate", |world| _ = world.add(cube(1.0_f32.next_up())).unwrap()),
    ("a moved crate", |world| {
        let id = world.add(cube(1.0)).unwrap();
        world.move_to(id, Pose::from([5.0, 0.5, 10.0_f32.next_up()])).unwrap();
    }),
    ("a turned crate", |world| _ = world.add(cube(1.0).rotated([0.0, 0.1, 0.0, 1.0])).unwrap()),
    ("a handle used up", |world| {
        let id = world.add(cube(1.0)).unwrap();
        world.remove(id).unwrap();
    }),
    ("a mesh", |world| _ = world.add(sheet(1.0)).unwrap()),
    ("another mesh", |world| _ = world.add(sheet(2.0)).unwrap()),
    ("a hole", |world| _ = world.carve(cube(1.0)).unwrap()),
    ("mud", |world| _ = world.paint("Mud", cube(1.0)).unwrap()),
    ("more mud", |world| _ = world.paint("Mud", cube(2.0)).unwrap()),
    ("ice", |world| _ = world.paint("Ice", cube(1.0)).unwrap()),
    ("a ladder", |world| _ = world.add_traversal(ladder()).unwrap()),
    ("a dearer ladder", |world| _ = world.add_traversal(ladder().cost(9.0)).unwrap()),
    ("a ladder that is off", |world| {
        let id = world.add_traversal(ladder()).unwrap();
        world.switch_traversal(id, false).unwrap();
    }),
];

#[test]
fn a_world_s_hash_tells_each_change_and_survives_a_save() {
    let (map, twin_map) = (Map::from_bytes(HOUSE).unwrap(), Map::from_bytes(HOUSE).unwrap());
    assert_all_differ(WORLD_EDITS.iter().map(|&(name, edit)| {
        let mut world = World::new(&map);
        edit(&mut world);
        let restored = World::restore(&twin_map, &world.save().unwrap()).unwrap().world;
        assert_eq!(restored.state_hash(), world.state_hash(), "{name}");
        (name, world.state_hash())
    }));
}

#[test]
fn a_world_s_hash_forgets_how_it_came_about() {
    let map = Map::from_bytes(HOUSE).unwrap();
    let (mut direct, mut roundabout) = (World::new(&map), World::new(&map));
    let [front, kitchen] = ["Front", "KitchenDoor"].map(|name| baked(&direct, name));
    direct.open(front).unwrap();
    direct.add(cube(1.0)).unwrap();

    roundabout.open(kitchen).unwrap();
    let id = roundabout.add(cube(1.0).at([2.0, 0.5, 2.0])).unwrap();
    roundabout.move_to(id, cube(1.0).pose()).unwrap();
    roundabout.open(front).unwrap();
    roundabout.close(kitchen).unwrap();
    assert_eq!(roundabout.state_hash(), direct.state_hash());
}

const START: [f32; 3] = [0.0, 0.0, 1.5];
const GOAL: [f32; 3] = [14.5, 0.0, 1.5];

/// One bot, and a wall between it and the goal.
struct Game {
    world: World,
    crowd: Crowd,
    bot: BotId,
}

impl Game {
    fn new() -> Self {
        let world = World::new(&Map::from_grid([16, 16], 1.0, |x, z| x == 8 && z < 12).unwrap());
        let mut crowd = Crowd::new();
        let bot = crowd.add(&world, BotOptions::new(AgentId::default()), START).unwrap();
        Self { world, crowd, bot }
    }

    fn set(&mut self, edit: impl FnOnce(&mut BotOptions)) {
        let mut options = BotOptions::new(AgentId::default());
        edit(&mut options);
        self.crowd.set_bot_options(&self.world, self.bot, options).unwrap();
    }

    fn add_field(&mut self, metric: Metric, source: [f32; 3]) -> Target {
        let mut field = Field::new();
        field.run(&self.world, &FieldRequest::new(AgentId::default(), metric), &[source]).unwrap();
        self.crowd.add_field(field).into()
    }

    fn add_bot(&mut self) {
        self.crowd.add(&self.world, BotOptions::new(AgentId::default()), START).unwrap();
    }
}

type GameEdit = fn(&mut Game);

const GAME_EDITS: &[(&str, GameEdit)] = &[
    ("nothing", |_| {}),
    ("a budget", |game| game.crowd.options.budget = Some(7)),
    ("a tick", |game| game.crowd.tick(&game.world, 0.05)),
    ("two ticks", |game| game.crowd.tick(&game.world, 0.2)),
    ("a second bot", Game::add_bot),
    ("no bot", |game| game.crowd.remove(game.bot).unwrap()),
    ("a bot with another handle", |game| {
        game.crowd.remove(game.bot).unwrap();
        game.add_bot();
    }),
    ("a position", |game| game.crowd.place(game.bot, [0.0, 0.0, 1.5_f32.next_up()], [0.0; 3]).unwrap()),
    ("a velocity", |game| game.crowd.place(game.bot, START, [1.0, 0.0, 0.0]).unwrap()),
    ("a target", |game| game.crowd.set_target(game.bot, GOAL).unwrap()),
    ("another target", |game| game.crowd.set_target(game.bot, START).unwrap()),
    ("a field", |game| _ = game.add_field(Metric::Steps, GOAL)),
    ("another metric", |game| _ = game.add_field(Metric::Metres, GOAL)),
    ("another source", |game| _ = game.add_field(Metric::Steps, [2.5, 0.0, 2.5])),
    ("a field as the target", |game| {
        let field = game.add_field(Metric::Steps, GOAL);
        game.crowd.set_target(game.bot, field).unwrap();
    }),
    ("a motion", |game| game.set(|options| options.motion = Motion::Physics)),
    ("a speed", |game| game.set(|options| options.speed = 2.0)),
    ("a radius", |game| game.set(|options| options.radius = Some(0.2))),
    ("a priority", |game| game.set(|options| options.priority = Priority::High)),
    ("a turn radius", |game| game.set(|options| options.pilot.turn_radius = 1.0)),
    ("doors", |game| game.set(|options| options.pilot.doors = Doors::all())),
    ("one door", |game| game.set(|options| options.pilot.doors = Doors::only([ObstacleId::from_bits(1)]))),
    ("no mud", |game| game.set(|options| options.pilot.costs = Costs::new().forbid("Mud"))),
    ("no ice", |game| game.set(|options| options.pilot.costs = Costs::new().forbid("Ice"))),
    ("dear ice", |game| game.set(|options| options.pilot.costs = Costs::new().cost("Ice", 2.0).unwrap())),
    ("traversals", |game| game.set(|options| options.pilot.may_use = Traversals::all())),
    ("ladders", |game| game.set(|options| options.pilot.may_use = Traversals::only(["ladder"]))),
];

#[test]
fn a_crowd_s_hash_tells_each_change() {
    assert_all_differ(GAME_EDITS.iter().map(|&(name, edit)| {
        let (mut game, mut twin) = (Game::new(), Game::new());
        edit(&mut game);
        edit(&mut twin);
        assert_eq!(game.crowd.state_hash(), twin.crowd.state_hash(), "{name}");
        (name, game.crowd.state_hash())
    }));
}

#[test]
fn the_two_zeros_hash_alike() {
    let (game, mut twin) = (Game::new(), Game::new());
    twin.crowd.place(twin.bot, [-0.0, -0.0, START[2]], [-0.0; 3]).unwrap();
    assert_eq!(game.crowd.state_hash(), twin.crowd.state_hash());
}

#[test]
fn crowds_keep_one_hash_until_their_worlds_part() {
    let mut games = [Game::new(), Game::new()];
    let play = |game: &mut Game| {
        game.crowd.set_target(game.bot, GOAL).unwrap();
        game.crowd.tick(&game.world, 1.0);
        game.crowd.state_hash()
    };
    for _ in 0..3 {
        assert_eq!(play(&mut games[0]), play(&mut games[1]));
    }
    games[1].world.add(PathfindingObstacle::cuboid([1.0; 3]).at([8.5, 0.5, 12.5])).unwrap();
    assert_ne!(play(&mut games[0]), play(&mut games[1]));
}
