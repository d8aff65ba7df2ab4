//! A yard as exact shapes.

use glam::{Quat, Vec3};
use navbake_runtime::PathfindingObstacle;

pub const RADIUS: f32 = 0.3;
/// How far the voxels of a shape can stand out from it: a voxel's diagonal.
pub const FUZZ: f32 = 0.175;

#[derive(Debug, Clone, Copy)]
pub enum Form {
    /// Its size, and how far it is turned about the y axis.
    Cuboid(Vec3, f32),
    /// Upright, with its radius and the length between its caps.
    Capsule(f32, f32),
}

#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub centre: Vec3,
    pub form: Form,
}

impl Shape {
    pub fn between(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        let (min, max) = (min.into(), max.into());
        Self { centre: min.midpoint(max), form: Form::Cuboid(max - min, 0.0) }
    }

    /// Negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        let offset = point - self.centre;
        match self.form {
            Form::Cuboid(size, turn) => {
                let beyond = (Quat::from_rotation_y(-turn) * offset).abs() - size / 2.0;
                beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0)
            }
            Form::Capsule(radius, length) => {
                offset.with_y((offset.y.abs() - length / 2.0).max(0.0)).length() - radius
            }
        }
    }

    pub fn obstacle(&self) -> PathfindingObstacle {
        let shape = match self.form {
            Form::Cuboid(size, turn) => {
                PathfindingObstacle::cuboid(size.into()).rotated(Quat::from_rotation_y(turn).into())
            }
            Form::Capsule(radius, length) => PathfindingObstacle::capsule(radius, length),
        };
        shape.at(self.centre.into())
    }
}

/// One way over a traversal.
#[derive(Debug, Clone, Copy)]
pub struct Hop {
    pub from: Vec3,
    pub to: Vec3,
    pub cost: f32,
}

/// What one request sees.
#[derive(Debug, Clone, Default)]
pub struct Model {
    /// The least corner is the origin. A walker's has no height.
    pub size: Vec3,
    pub walls: Vec<Shape>,
    /// Each with its factor, which is infinite if it is forbidden.
    pub areas: Vec<(Shape, f32)>,
    pub hops: Vec<Hop>,
}

impl Model {
    pub fn clearance(&self, point: Vec3) -> f32 {
        self.walls.iter().map(|wall| wall.distance(point)).fold(f32::MAX, f32::min)
    }

    /// The dearest factor of the areas that touch a voxel. What is forbidden is kept well away from.
    pub fn rate_of_voxel(&self, middle: Vec3, edge: f32) -> f32 {
        let touches = |&&(shape, factor): &&(Shape, f32)| match shape.distance(middle) {
            distance if factor.is_infinite() => distance < 2.0 * FUZZ,
            distance if distance.abs() > edge => distance < 0.0,
            _ => (0..64).any(|sample| {
                let within = Vec3::from([0, 2, 4].map(|shift| (sample >> shift & 3) as f32 / 3.0 - 0.5));
                shape.distance(middle + within * edge * 0.999) < 0.0
            }),
        };
        self.areas.iter().filter(touches).map(|&(_, factor)| factor).reduce(f32::max).unwrap_or(1.0)
    }

    /// The least and the greatest rate that voxels could give a point.
    pub fn rates(&self, point: Vec3) -> [f32; 2] {
        let sure = self.areas.iter().filter(|(shape, _)| shape.distance(point) < -0.002);
        let sure = sure.map(|&(_, factor)| factor).reduce(f32::max);
        let near =
            self.areas.iter().filter(|(shape, _)| shape.distance(point) < FUZZ).map(|&(_, factor)| factor);
        [sure.unwrap_or(near.clone().fold(1.0, f32::min)), near.fold(sure.unwrap_or(1.0), f32::max)]
    }
}
