//! A town with a gate, in the terminal. One 15-step field around the player moves everyone.
//!
//! The player `@` walks to the gate `=` and opens it. Townsfolk `t` wander. The bandits `B` outside wander
//! too, until the open gate lets the field reach them; `!` is an attack. Digits are the field.
//!
//!     cargo run -p navbake-runtime --example town

use std::error::Error;
use std::io::{IsTerminal, Write, stdout};
use std::time::Duration;

use navbake_runtime::{
    AgentId, Field, FieldRequest, Map, Metric, Npc, NpcAction, NpcOptions, ObstacleId, PathfindingObstacle,
    Reading, RouteFollower, RouteProgress, Temper, World,
};

const PLAN: [&str; 13] = [
    "######################################",
    "#......................#.............#",
    "#..####....####...t....#......B......#",
    "#..####....####........#.............#",
    "#......t...............#....##.......#",
    "#......................#.............#",
    "#..@...................=...B.........#",
    "#......................#.............#",
    "#..........t...........#.......##....#",
    "#..####....####........#....B........#",
    "#..####....####....t...#.............#",
    "#......................#.............#",
    "######################################",
];
/// The cells that the player clicks, in turn. The gate opens at the third.
const CLICKS: [[u32; 2]; 6] = [[9, 2], [17, 7], [22, 6], [28, 6], [33, 5], [26, 8]];
const FRAME: f32 = 0.1;
const FRAMES: u32 = 260;
const PLAYER_SPEED: f32 = 2.5;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

struct Town {
    world: World,
    field: Field,
    player: [f32; 3],
    follower: RouteFollower,
    clicks: usize,
    gate: Option<ObstacleId>,
    people: Vec<(Npc, NpcAction)>,
    attacks: u32,
}

fn centre([x, z]: [u32; 2]) -> [f32; 3] {
    [x as f32 + 0.5, 0.0, z as f32 + 0.5]
}

fn cell_of([x, _, z]: [f32; 3]) -> [u32; 2] {
    [x as u32, z as u32]
}

fn symbol([x, z]: [u32; 2]) -> char {
    PLAN[z as usize].as_bytes()[x as usize].into()
}

fn places_of(wanted: char) -> impl Iterator<Item = [f32; 3]> {
    let cells = (0..PLAN.len() as u32).flat_map(|z| (0..PLAN[0].len() as u32).map(move |x| [x, z]));
    cells.filter(move |&cell| symbol(cell) == wanted).map(centre)
}

impl Town {
    fn new() -> Outcome<Self> {
        let map =
            Map::from_grid([PLAN[0].len() as u32, PLAN.len() as u32], 1.0, |x, z| symbol([x, z]) == '#')?;
        let mut world = World::new(&map);
        // An obstacle blocks every cell that it touches, so the gate is a little smaller than its own.
        let gate = PathfindingObstacle::cuboid([0.9, 2.0, 0.9]).at(places_of('=').next().ok_or("no gate")?);
        let tempers = [('t', Temper::Friendly), ('B', Temper::Hostile)];
        let people =
            tempers.into_iter().flat_map(|(symbol, temper)| places_of(symbol).map(move |at| (temper, at)));
        let people = people.zip(1..).map(|((temper, at), seed)| Npc::new(NpcOptions::new(temper), at, seed));
        Ok(Self {
            gate: Some(world.add(gate)?),
            world,
            field: Field::new(),
            player: places_of('@').next().ok_or("no player")?,
            follower: RouteFollower::new(),
            clicks: 0,
            people: people.map(|npc| (npc, NpcAction::Standing)).collect(),
            attacks: 0,
        })
    }

    fn update(&mut self) -> Outcome {
        let before = cell_of(self.player);
        self.move_player()?;
        // The field is so cheap that it can follow the player from cell to cell.
        if cell_of(self.player) != before || self.field.is_stale(&self.world) {
            self.measure()?;
        }
        for (npc, action) in &mut self.people {
            *action = npc.update(&self.world, &self.field, self.player, FRAME);
            self.attacks += u32::from(matches!(action, NpcAction::Attacking { .. }));
        }
        Ok(())
    }

    fn measure(&mut self) -> Outcome {
        let request = FieldRequest::new(AgentId::default(), Metric::Steps).limit(15.0);
        Ok(self.field.run(&self.world, &request, &[self.player])?)
    }

    fn move_player(&mut self) -> Outcome {
        match self.follower.steer(&self.world, self.player, 0.1) {
            RouteProgress::Toward { point: [x, _, z], .. } => {
                let (dx, dz) = (x - self.player[0], z - self.player[2]);
                let share = (PLAYER_SPEED * FRAME / (dx * dx + dz * dz).sqrt()).min(1.0);
                self.player = [self.player[0] + dx * share, 0.0, self.player[2] + dz * share];
                Ok(())
            }
            _ => self.click(),
        }
    }

    fn click(&mut self) -> Outcome {
        if let Some(gate) = self.gate.take_if(|_| self.clicks == 3) {
            self.world.remove(gate)?;
        }
        if let Some(&cell) = CLICKS.get(self.clicks) {
            self.measure()?;
            self.clicks += usize::from(self.follower.go_to(&self.world, &self.field, centre(cell)));
        }
        Ok(())
    }

    fn look(&self, cell: [u32; 2]) -> char {
        let person = self.people.iter().find(|(npc, _)| cell_of(npc.position()) == cell);
        match (person, self.field.at(&self.world, centre(cell))) {
            _ if cell == cell_of(self.player) => '@',
            (Some((_, NpcAction::Attacking { .. })), _) => '!',
            (Some((npc, _)), _) if npc.options.temper == Temper::Hostile => 'B',
            (Some(_), _) => 't',
            (None, Reading::Distance(steps)) => char::from_digit(steps as u32, 10).unwrap_or('+'),
            (None, Reading::Blocked) => symbol(cell),
            (None, Reading::BeyondLimit) => '.',
            (None, _) => ' ',
        }
    }

    fn picture(&self) -> String {
        let row = |z| (0..PLAN[0].len() as u32).flat_map(move |x| [self.look([x, z]), ' ']).chain(['\n']);
        let gate = if self.gate.is_some() { "closed" } else { "open" };
        let rows: String = (0..PLAN.len() as u32).flat_map(row).collect();
        format!("{rows}gate {gate}, {} attacks  \n", self.attacks)
    }
}

fn main() -> Outcome {
    let (mut town, mut out) = (Town::new()?, stdout());
    for frame in 1..=FRAMES {
        town.update()?;
        if out.is_terminal() {
            write!(out, "{}\x1b[H{}", if frame == 1 { "\x1b[2J" } else { "" }, town.picture())?;
            std::thread::sleep(Duration::from_secs_f32(FRAME));
        } else if frame % (FRAMES / 4) == 0 {
            writeln!(out, "{}", town.picture())?;
        }
    }
    Ok(())
}
