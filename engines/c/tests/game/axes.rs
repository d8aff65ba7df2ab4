//! A game with axes of its own plays the same match as one with the map's.

use glam::{Mat3, Quat, Vec3};
use navbake::{NbAxes, NbAxis, NbBox, NbPose, NbQuat, NbVec3};

use crate::play::play;

/// A game's coordinates. It converts by matrices, as the library does not.
#[derive(Clone, Copy, Debug)]
pub struct Game {
    pub axes: NbAxes,
    /// From the map's directions to the game's.
    pub turn: Mat3,
    pub units: f32,
}

const AXES: [(NbAxis, Vec3); 6] = [
    (NbAxis::PlusX, Vec3::X),
    (NbAxis::MinusX, Vec3::NEG_X),
    (NbAxis::PlusY, Vec3::Y),
    (NbAxis::MinusY, Vec3::NEG_Y),
    (NbAxis::PlusZ, Vec3::Z),
    (NbAxis::MinusZ, Vec3::NEG_Z),
];

pub fn vector(vector: NbVec3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

impl Game {
    fn new(indices: [usize; 3], units: f32) -> Self {
        let [x, y, z] = indices.map(|index| AXES[index]);
        let axes = NbAxes { x: x.0, y: y.0, z: z.0, units_per_metre: units };
        Self { axes, turn: Mat3::from_cols(x.1, y.1, z.1), units }
    }

    pub fn native() -> Self {
        Self::new([0, 2, 4], 1.0)
    }

    pub fn point(&self, point: [f32; 3]) -> NbVec3 {
        (self.turn * Vec3::from(point) * self.units).to_array().into()
    }

    pub fn size(&self, size: [f32; 3]) -> NbVec3 {
        vector(self.point(size)).abs().to_array().into()
    }

    pub fn bounds(&self, corners: [[f32; 3]; 2]) -> NbBox {
        let [a, b] = corners.map(|corner| vector(self.point(corner)));
        NbBox { min: a.min(b).to_array().into(), max: a.max(b).to_array().into() }
    }

    pub fn matrix(&self, matrix: Mat3) -> Mat3 {
        self.turn * matrix * self.turn.transpose()
    }

    pub fn pose(&self, position: [f32; 3], rotation: Quat) -> NbPose {
        let [x, y, z, w] = Quat::from_mat3(&self.matrix(Mat3::from_quat(rotation))).to_array();
        NbPose { position: self.point(position), rotation: NbQuat { x, y, z, w } }
    }
}

#[test]
fn all_48_ways_to_lay_the_axes_play_the_same_match() {
    let native = play(Game::native());
    let all = (0..216).map(|number| Game::new([number % 6, number / 6 % 6, number / 36], 128.0));
    let games = Vec::from_iter(all.filter(|game| game.turn.determinant() != 0.0));
    assert_eq!(games.len(), 48);
    for game in games {
        let played = play(game);
        played.assert_like(&native, &game);
        // A power of two scales exactly.
        assert!(played.map == native.map, "{game:?} bakes other bytes");
    }
}

#[test]
fn so_does_a_left_handed_game_in_centimetres() {
    let game = Game::new([0, 4, 2], 100.0);
    play(game).assert_like(&play(Game::native()), &game);
}
