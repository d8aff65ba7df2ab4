//! Orders the things of one name by what and where they are.

use std::cmp::Ordering;

use navbake_runtime::Traversal;

use super::names::Named;
use crate::scene::{AreaVolume, Marker, Obstacle, ObstacleKind, Part, Triangle};

/// Static geometry, until it has its final name.
pub struct Static {
    pub part: Part,
    pub is_nofloor: bool,
    pub ground_area: Option<String>,
}

/// Orders lists of numbers as a dictionary orders words.
fn compare_numbers(a: &[f32], b: &[f32]) -> Ordering {
    let first_difference = a.iter().zip(b).map(|(a, b)| a.total_cmp(b)).find(|order| order.is_ne());
    first_difference.unwrap_or_else(|| a.len().cmp(&b.len()))
}

fn compare_meshes(a: &[Triangle], b: &[Triangle]) -> Ordering {
    compare_numbers(a.as_flattened().as_flattened(), b.as_flattened().as_flattened())
}

impl Named for Part {
    fn name(&self) -> &str {
        &self.name
    }

    fn rename(&mut self, name: String) {
        self.name = name;
    }

    fn compare_content(&self, other: &Self) -> Ordering {
        compare_meshes(&self.triangles, &other.triangles)
    }
}

impl Named for Static {
    fn name(&self) -> &str {
        &self.part.name
    }

    fn rename(&mut self, name: String) {
        self.part.name = name;
    }

    fn compare_content(&self, other: &Self) -> Ordering {
        self.part
            .compare_content(&other.part)
            .then(self.is_nofloor.cmp(&other.is_nofloor))
            .then_with(|| self.ground_area.cmp(&other.ground_area))
    }
}

impl Named for Obstacle {
    fn name(&self) -> &str {
        &self.part.name
    }

    fn rename(&mut self, name: String) {
        self.part.name = name;
    }

    fn compare_content(&self, other: &Self) -> Ordering {
        // Doors come first and props last, so that a prop never takes a door's name.
        let rank =
            |obstacle: &Self| (obstacle.kind != ObstacleKind::Door, obstacle.kind != ObstacleKind::Window);
        rank(self)
            .cmp(&rank(other))
            .then_with(|| compare_numbers(&self.position, &other.position))
            .then_with(|| self.part.compare_content(&other.part))
            .then_with(|| compare_numbers(&self.rotation, &other.rotation))
            .then_with(|| compare_meshes(&self.open, &other.open))
            .then_with(|| self.alias.cmp(&other.alias))
            .then_with(|| self.ground_area.cmp(&other.ground_area))
    }
}

impl Named for Marker {
    fn name(&self) -> &str {
        &self.name
    }

    fn rename(&mut self, name: String) {
        self.name = name;
    }

    fn compare_content(&self, other: &Self) -> Ordering {
        compare_numbers(&self.position, &other.position).then(self.is_start.cmp(&other.is_start))
    }
}

impl Named for AreaVolume {
    fn name(&self) -> &str {
        &self.part.name
    }

    fn rename(&mut self, name: String) {
        self.part.name = name;
    }

    fn compare_content(&self, other: &Self) -> Ordering {
        compare_numbers(&self.position, &other.position)
            .then_with(|| self.part.compare_content(&other.part))
            .then_with(|| compare_numbers(&self.rotation, &other.rotation))
            .then_with(|| self.area.cmp(&other.area))
    }
}

impl Named for Traversal {
    fn name(&self) -> &str {
        &self.name
    }

    fn rename(&mut self, name: String) {
        self.name = name;
    }

    fn compare_content(&self, other: &Self) -> Ordering {
        let rest = |it: &Self| (it.kind.clone(), it.both_ways, it.cost.map(f32::to_bits), it.agents.clone());
        compare_numbers(&self.from, &other.from)
            .then_with(|| compare_numbers(&self.to, &other.to))
            .then_with(|| rest(self).cmp(&rest(other)))
    }
}
