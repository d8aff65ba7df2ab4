//! The colours of the generated scenes.

/// Linear red, green, blue and opacity, as in glTF.
pub type Colour = [u8; 4];

pub const BARK: Colour = [45, 22, 10, 255];
pub const BRICK: Colour = [115, 30, 18, 255];
pub const CLOTH: Colour = [25, 60, 115, 255];
pub const GLASS: Colour = [80, 150, 210, 150];
pub const GRASS: Colour = [55, 110, 30, 255];
pub const INVISIBLE: Colour = [255, 255, 255, 0];
pub const LEAVES: Colour = [20, 70, 18, 255];
pub const PLASTER: Colour = [220, 190, 135, 255];
pub const STONE: Colour = [125, 120, 110, 255];
pub const WHITE: Colour = [235, 235, 230, 255];
pub const WOOD: Colour = [130, 70, 28, 255];
