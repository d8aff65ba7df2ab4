//! Places furniture where it blocks no doorway, door swing or shaft.

use std::sync::Arc;

use super::Room;
use crate::angle::sin_cos;
use crate::bounds::{Bounds, X, Y, Z};
use crate::random::Random;
use crate::{Mesh, Node, Point, furniture};

const MIN_PIECES: usize = 3;
const MAX_PIECES: usize = 6;
const ATTEMPTS: usize = 200;
const GAP_TO_WALL: f32 = 0.03;

pub struct Catalogue {
    /// The smallest comes first.
    pieces: [Piece; 7],
}

struct Piece {
    name: &'static str,
    mesh: Arc<Mesh>,
    size: Point,
}

struct Placement<'a> {
    piece: &'a Piece,
    position: Point,
    degrees: f32,
}

impl Catalogue {
    pub fn new() -> Self {
        let pieces = [
            ("Chair", furniture::chair()),
            ("Table", furniture::table()),
            ("Sofa", furniture::sofa()),
            ("Bed", furniture::bed()),
            ("Wardrobe", furniture::wardrobe()),
            ("Bookcase", furniture::bookcase()),
            ("Barrel", furniture::barrel()),
        ];
        Self {
            pieces: pieces.map(|(name, mesh)| Piece { name, size: mesh.bounds().size(), mesh: mesh.into() }),
        }
    }

    pub fn furnish(&self, room: &Room, openings: &[Bounds], random: &mut Random) -> Vec<Node> {
        let space = Bounds::new(room.min, room.max).grown(X, -GAP_TO_WALL).grown(Z, -GAP_TO_WALL);
        let wanted = MIN_PIECES + random.below(MAX_PIECES - MIN_PIECES + 1);
        let middle = Bounds::new(room.centre, room.centre).grown(X, 0.65).grown(Z, 0.65);
        let mut taken: Vec<Bounds> =
            openings.iter().map(|&opening| approach(opening)).chain([middle]).collect();

        // No approach reaches a corner, so chairs there always make up the minimum.
        let attempts =
            (0..ATTEMPTS).map(|_| self.pieces[random.below(self.pieces.len())].somewhere(space, random));
        let mut nodes = Vec::new();
        for placement in attempts.chain(self.pieces[0].in_corners(space)) {
            let footprint = placement.footprint();
            if taken.iter().all(|other| !other.spanning(Y, space.min[Y], space.max[Y]).overlaps(footprint)) {
                taken.push(footprint);
                nodes.push(placement.node(&room.name, nodes.len()));
            }
            if nodes.len() == wanted {
                break;
            }
        }
        nodes
    }
}

/// The floor to keep clear on both sides of a doorway, or around a shaft.
fn approach(opening: Bounds) -> Bounds {
    let is_shaft = opening.size()[Y] < 1.0;
    let (along, through) = opening.wall_axes();
    opening.grown(along, 0.2).grown(through, if is_shaft { 0.2 } else { 1.5 })
}

impl Piece {
    /// Mostly with its back to a wall, otherwise anywhere at any angle.
    fn somewhere(&self, space: Bounds, random: &mut Random) -> Placement<'_> {
        let wall = random.chance(0.7).then(|| random.below(4));
        let degrees = wall.map_or_else(|| random.between(0.0, 360.0), |wall| wall as f32 * 90.0);
        let Bounds { min, max } = self.positions_within(space, degrees);
        let (x, z) = (random.between(min[X], max[X]), random.between(min[Z], max[Z]));
        let [x, z] = wall.map_or([x, z], |wall| [[x, min[Z]], [min[X], z], [x, max[Z]], [max[X], z]][wall]);
        Placement { piece: self, position: [x, min[Y], z], degrees }
    }

    fn in_corners(&self, space: Bounds) -> [Placement<'_>; 4] {
        let Bounds { min, max } = self.positions_within(space, 0.0);
        [[min[X], min[Z]], [max[X], min[Z]], [min[X], max[Z]], [max[X], max[Z]]].map(|[x, z]| Placement {
            piece: self,
            position: [x, min[Y], z],
            degrees: 0.0,
        })
    }

    fn positions_within(&self, space: Bounds, degrees: f32) -> Bounds {
        let reach = self.turned_bounds(degrees).max;
        space.grown(X, -reach[X]).grown(Z, -reach[Z])
    }

    fn turned_bounds(&self, degrees: f32) -> Bounds {
        let (sin, cos) = sin_cos(degrees);
        let [width, height, depth] = self.size;
        let x = (width * cos.abs() + depth * sin.abs()) / 2.0;
        let z = (width * sin.abs() + depth * cos.abs()) / 2.0;
        Bounds::new([-x, 0.0, -z], [x, height, z])
    }
}

impl Placement<'_> {
    fn footprint(&self) -> Bounds {
        self.piece.turned_bounds(self.degrees).shifted(self.position)
    }

    fn node(&self, room: &str, number: usize) -> Node {
        let name = format!("{room}{}{number}", self.piece.name);
        Node::new(name, self.piece.mesh.clone()).at(self.position).turned(self.degrees)
    }
}
