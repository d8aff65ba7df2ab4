//! The walker, and the levels that it is measured on.

use anyhow::Result;
use navbake_scenes::{Triangle, rocky_hills};

use crate::levels::Data;
use crate::peers::recast::Body;

pub const WALKER: Body = Body { radius: 0.3, height: 1.8, step: 0.4, slope: 45.0 };
pub const VOXEL_SIZE: f64 = 0.1;

pub struct Ground {
    pub name: &'static str,
    source: Source,
    /// A point of the floor that players are on. The largest island can be a roof, or the void round a level.
    pub played_at: [f32; 3],
}

enum Source {
    File { name: &'static str, scale: f32 },
    Hills,
}

pub const GROUNDS: [Ground; 5] = [
    // The whole floor.
    Ground {
        name: "dive-level",
        source: Source::File { name: "dive-level", scale: 1.0 },
        played_at: [-47.6, -4.6, -14.5],
    },
    // The arena. The largest island is its roof.
    Ground { name: "zdm2", source: Source::File { name: "zdm2", scale: 1.0 }, played_at: [0.6, -2.0, 14.1] },
    // The halls and their stairs, but not the closed-off hall at one end.
    Ground {
        name: "dungeon",
        source: Source::File { name: "dungeon-warkarma", scale: 0.01 },
        played_at: [22.6, -1.8, -62.8],
    },
    // The ground of the main yard. Recast does not join it to the decks above.
    Ground {
        name: "nav_test",
        source: Source::File { name: "recast-nav_test", scale: 4.0 },
        played_at: [-16.4, 1.1, 4.2],
    },
    // The ground between the rocks.
    Ground { name: "hills", source: Source::Hills, played_at: [152.3, 28.9, 158.2] },
];

impl Ground {
    /// In metres. Both sides are given these and nothing else.
    pub fn triangles(&self, data: &Data) -> Result<Vec<Triangle>> {
        match self.source {
            Source::Hills => Ok(rocky_hills(200.0, 1).triangles()),
            Source::File { name, scale } => {
                let scene = data.scene(name)?;
                let triangles = scene.statics.iter().flat_map(|part| &part.triangles);
                Ok(triangles.map(|corners| corners.map(|corner| corner.map(|n| n * scale))).collect())
            }
        }
    }
}
