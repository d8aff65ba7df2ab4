//! The velocity that a script asks for, which lapses when it stops asking.

use godot::prelude::*;

/// A wish holds for this many physics ticks, since a script may make it only once a frame.
const LIFE_TICKS: u32 = 6;

#[derive(Default)]
pub struct Wish {
    /// `None` if no script has ever asked.
    velocity: Option<Vector3>,
    age: u32,
}

impl Wish {
    pub fn make(&mut self, velocity: Vector3) {
        *self = Self { velocity: Some(velocity), age: 0 };
    }

    pub fn tick(&mut self) {
        self.age = self.age.saturating_add(1);
    }

    pub fn last(&self) -> Option<Vector3> {
        self.velocity
    }

    pub fn has_lapsed(&self) -> bool {
        self.age > LIFE_TICKS
    }

    /// A walker's is measured as seen from above.
    pub fn speed(&self, walks: bool) -> Option<f32> {
        self.velocity.map(|velocity| if walks { velocity.x.hypot(velocity.z) } else { velocity.length() })
    }

    /// A body goes on falling when the wish has lapsed, but not rising.
    pub fn climb(&self) -> f32 {
        let climb = self.velocity.map_or(0.0, |velocity| velocity.y);
        if self.has_lapsed() { climb.min(0.0) } else { climb }
    }
}
