//! How an NPC behaves.

/// What an NPC does when the player is near.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Temper {
    /// It goes on wandering.
    #[default]
    Friendly,
    /// It closes in and attacks.
    Hostile,
    /// It flees.
    Timid,
}

/// How an NPC behaves. Distances to the player are along the field, whatever its metric.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct NpcOptions {
    /// What it does when the player is near.
    pub temper: Temper,
    /// In metres a second.
    pub speed: f32,
    /// Whether the next three are in metres, rather than in cells.
    pub is_in_metres: bool,
    /// Unless it roams, it wanders to distances from the player of 0 to this.
    pub wander_range: u32,
    /// It notices the player nearer than this.
    pub notice_distance: f32,
    /// It stops and attacks this far away.
    pub attack_distance: f32,
    /// The seconds between attacks.
    pub attack_interval: f32,
    /// If set, it strolls within this many metres of its [home](crate::Npc::home), wherever the player is.
    pub roam_radius: Option<f32>,
    /// One that roams stands for up to this many seconds between strolls.
    pub rest: f32,
}

impl NpcOptions {
    /// The defaults for a baked level.
    ///
    /// It walks at 1.5 m/s, and roams within 6 m of its home with rests of up to 3 s. It notices the player
    /// within 8 m, and attacks from 1.5 m, every 0.5 s.
    pub fn in_metres(temper: Temper) -> Self {
        Self {
            is_in_metres: true,
            notice_distance: 8.0,
            attack_distance: 1.5,
            roam_radius: Some(6.0),
            ..Self::new(temper)
        }
    }

    /// The defaults for a game on a grid, in cells. A bake's cells are too small for these: see
    /// [`Self::in_metres`].
    ///
    /// It walks at 1.5 m/s, and wanders within 14 cells of the player. It notices the player within 5 cells, and
    /// attacks from 2, every 0.5 s.
    pub fn new(temper: Temper) -> Self {
        Self {
            temper,
            speed: 1.5,
            is_in_metres: false,
            wander_range: 14,
            notice_distance: 5.0,
            attack_distance: 2.0,
            attack_interval: 0.5,
            roam_radius: None,
            rest: 3.0,
        }
    }
}
