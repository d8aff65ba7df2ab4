//! Trees of about 220 triangles that stand on their origin.

use crate::{Mesh, palette};

const CROWN_SIDES: u32 = 12;

pub fn broadleaf() -> Mesh {
    tree(&[[0.4, 2.4], [1.3, 2.7], [1.9, 3.3], [2.1, 4.0], [1.9, 4.7], [1.5, 5.3], [0.9, 5.8], [0.2, 6.0]])
}

pub fn conifer() -> Mesh {
    tree(&[[2.0, 2.4], [1.1, 3.8], [1.6, 3.8], [0.75, 5.2], [1.2, 5.2], [0.4, 6.5], [0.75, 6.5], [0.03, 8.0]])
}

/// The trunk starts underground, so that it meets a slope all round.
fn tree(crown: &[[f32; 2]]) -> Mesh {
    let trunk = Mesh::lathe(&[[0.3, -0.3], [0.18, 2.6]], 9).coloured(palette::BARK);
    trunk.and(Mesh::lathe(crown, CROWN_SIDES).coloured(palette::LEAVES))
}
