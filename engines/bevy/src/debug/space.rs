//! The lines that show a world's ground, free space, rooms and areas.

use std::hash::{DefaultHasher, Hash, Hasher};

use bevy_color::{Color, LinearRgba};
use navbake_runtime::{Agent, World};

use crate::world::{Loaded, Stamp};

type Corners = [[f32; 3]; 2];

const AREA: LinearRgba = LinearRgba::rgb(1.0, 0.05, 0.02);

#[derive(Default, PartialEq)]
pub(super) struct Layers {
    pub ground: bool,
    pub free_space: bool,
    pub rooms: bool,
    pub areas: bool,
    pub agent: Option<String>,
    pub bounds: Corners,
}

/// Listing a world's space takes far longer than a frame should, so the lines are kept until it changes.
#[derive(Default)]
pub(super) struct Sketch {
    edit: Stamp,
    layers: Layers,
    /// In the map's space.
    pub lines: Vec<(Corners, LinearRgba)>,
}

impl Sketch {
    pub fn update(&mut self, loaded: &Loaded, layers: Layers) {
        if self.edit == loaded.edit_stamp && self.layers == layers {
            return;
        }
        self.lines.clear();
        let world = &loaded.world;
        let chosen = || {
            world.map().agents().filter(|agent| layers.agent.as_ref().is_none_or(|name| name == agent.name))
        };
        let walker = chosen().find(|agent| agent.walker.is_some());
        let flyer = chosen().find(|agent| agent.walker.is_none());
        for agent in walker.filter(|_| layers.ground).into_iter().chain(flyer.filter(|_| layers.free_space)) {
            for part in world.free_space_in(agent.id, layers.bounds) {
                self.add_space(world, &agent, part.boxes(), colour_of(part.component));
            }
        }
        if let Some(agent) = walker.or(flyer).filter(|_| layers.areas) {
            for part in world.areas_in(agent.id, layers.bounds) {
                self.add_space(world, &agent, part.boxes(), AREA);
            }
        }
        if layers.rooms {
            for room in
                world.map().sectors().filter(|room| !room.outdoors && overlap(room.bounds, layers.bounds))
            {
                self.add_box(room.bounds, colour_of(room.id));
            }
        }
        self.edit = loaded.edit_stamp;
        self.layers = layers;
    }

    fn add_space(
        &mut self,
        world: &World,
        agent: &Agent,
        boxes: impl Iterator<Item = Corners>,
        colour: LinearRgba,
    ) {
        for corners in boxes {
            match agent.walker {
                // A walker's boxes start in the voxel that its floor is in.
                Some(_) => {
                    self.add_rectangle(corners, corners[0][1] + 1.5 * world.map().voxel_size(), colour)
                }
                None => self.add_box(corners, colour),
            }
        }
    }

    fn add_rectangle(&mut self, corners: Corners, y: f32, colour: LinearRgba) {
        let ring = ring(corners, y);
        self.lines.extend((0..4).map(|side| ([ring[side], ring[(side + 1) % 4]], colour)));
    }

    fn add_box(&mut self, corners: Corners, colour: LinearRgba) {
        let [low, high] = corners.map(|corner| corner[1]);
        self.add_rectangle(corners, low, colour);
        self.add_rectangle(corners, high, colour);
        let uprights = ring(corners, low).into_iter().zip(ring(corners, high));
        self.lines.extend(uprights.map(|(bottom, top)| ([bottom, top], colour)));
    }
}

fn ring([min, max]: Corners, y: f32) -> [[f32; 3]; 4] {
    [[min[0], y, min[2]], [max[0], y, min[2]], [max[0], y, max[2]], [min[0], y, max[2]]]
}

fn overlap(a: Corners, b: Corners) -> bool {
    (0..3).all(|axis| a[0][axis] <= b[1][axis] && b[0][axis] <= a[1][axis])
}

/// From green to violet, since paths are yellow and areas red.
fn colour_of(thing: impl Hash) -> LinearRgba {
    let mut hasher = DefaultHasher::new();
    thing.hash(&mut hasher);
    Color::hsl(100.0 + (hasher.finish() % 200) as f32, 0.9, 0.6).into()
}
