//! Random levels: walls with holes and doors in them, boxes and loose triangles.

use fastrand::Rng;
use glam::DVec3;
use navbake_cli::bake::BakeOptions;
use navbake_cli::scene::{ObstacleKind, Scene, Triangle};
use navbake_runtime::Map;

use crate::build::{self, Point, cuboid, mapped, narrow, pierced, scene_of, tagged, wide};
use crate::seeds::Draw;

pub struct RandomLevel {
    pub scene: Scene,
    pub options: BakeOptions,
    pub voxel_size: f64,
    /// The corners of the bounds, in voxels.
    pub min: DVec3,
    pub max: DVec3,
}

impl RandomLevel {
    /// A few blocks around the origin, small enough for dense oracles.
    pub fn small(rng: &mut Rng) -> Self {
        Self::small_at(rng, 0.0)
    }

    /// The same, this many metres out on each axis.
    pub fn small_at(rng: &mut Rng, metres: f64) -> Self {
        let size = rng.within(DVec3::new(36.0, 20.0, 36.0), DVec3::new(76.0, 40.0, 60.0));
        Self::empty(rng, metres, size).divided(rng).cluttered(rng)
    }

    /// Rooms of several blocks each, far enough apart for the coarse graphs.
    pub fn long(rng: &mut Rng) -> Self {
        Self::empty(rng, 0.0, DVec3::new(260.0, 24.0, 70.0)).divided(rng).divided(rng).cluttered(rng)
    }

    /// Mostly empty blocks, which merge, over more than one region.
    pub fn open(rng: &mut Rng) -> Self {
        Self::empty(rng, 0.0, DVec3::new(420.0, 130.0, 200.0)).cluttered(rng)
    }

    fn empty(rng: &mut Rng, metres: f64, size: DVec3) -> Self {
        let voxel_size = rng.pick(&[0.1, 0.1, 0.25, 0.07]);
        let min = (rng.within(-size, DVec3::ZERO) + metres / voxel_size).round();
        let (min, max) = match rng.u8(..4) {
            0 => ((min / 32.0).round() * 32.0, ((min / 32.0).round() + (size / 32.0).round()) * 32.0),
            _ => (min, min + size.round()),
        };
        let radii = [0.0, rng.pick(&[0.4, 1.0, 1.5, 2.0, 3.0]) * voxel_size].map(|radius| radius as f32);
        let mut options = build::options(voxel_size, None, &radii);
        options.bounds = Some([min, max].map(|corner| (corner * voxel_size).into()));
        Self { scene: scene_of(Vec::new()), options, voxel_size, min, max }
    }

    fn divided(mut self, rng: &mut Rng) -> Self {
        (0..rng.u8(2..5)).for_each(|_| self.add_wall(rng));
        self
    }

    /// A wall across the whole level, with a hole that may be too small or hold a door.
    fn add_wall(&mut self, rng: &mut Rng) {
        let (axis, thickness) = (rng.pick(&[0, 0, 1, 2]), rng.pick(&[0.0, 0.0, 1.0, 2.3, 5.0]));
        let (mut centre, half) =
            (rng.within(self.min + 4.0, self.max - 4.0), rng.within(DVec3::ONE, DVec3::splat(9.0)));
        if rng.bool() {
            centre = centre.round();
        }
        let across = |mut min: DVec3, mut max: DVec3| {
            (min[axis], max[axis]) = (centre[axis], centre[axis] + thickness);
            [min, max].map(|corner| self.metres(corner))
        };
        let (wall, hole) = (across(self.min - 10.0, self.max + 10.0), across(centre - half, centre + half));
        self.scene.statics[0].triangles.extend(pierced(wall, axis, hole));
        if let Some(kind) =
            rng.pick(&[None, Some(ObstacleKind::Door), Some(ObstacleKind::Door), Some(ObstacleKind::Window)])
        {
            let (leaf, swing) = (cuboid(hole[0], hole[1]), rng.offset(20.0) * self.voxel_size);
            let open = if rng.bool() { mapped(&leaf, |corner| corner + swing) } else { Vec::new() };
            self.scene.obstacles.push(tagged(
                &format!("Leaf{}", self.scene.obstacles.len()),
                kind,
                leaf,
                open,
            ));
        }
    }

    fn cluttered(mut self, rng: &mut Rng) -> Self {
        for _ in 0..rng.u8(2..7) {
            let (centre, solid) = (self.point(rng), self.turned_box(rng));
            let loose = [(); 3].map(|()| narrow(wide(centre) + rng.offset(16.0) * self.voxel_size));
            self.scene.statics[0].triangles.extend(solid.into_iter().chain([loose]));
        }
        for index in 0..rng.u8(..3) {
            let prop = self.turned_box(rng);
            self.scene.obstacles.push(tagged(&format!("Prop{index}"), ObstacleKind::Prop, prop, Vec::new()));
        }
        self
    }

    fn turned_box(&self, rng: &mut Rng) -> Vec<Triangle> {
        let half = rng.within(DVec3::splat(0.5), DVec3::splat(9.0)) * self.voxel_size;
        let (centre, rotation) =
            (wide(self.point(rng)), if rng.bool() { rng.rotation() } else { Default::default() });
        mapped(&cuboid(narrow(-half), narrow(half)), |corner| centre + rotation * corner)
    }

    pub fn bake(&self) -> Map {
        build::bake(&self.scene, &self.options)
    }

    /// What stands in a new world.
    pub fn triangles(&self) -> Vec<Triangle> {
        self.scene.parts().flat_map(|part| part.triangles.clone()).collect()
    }

    pub fn metres(&self, voxels: DVec3) -> Point {
        narrow(voxels * self.voxel_size)
    }

    pub fn voxels(&self, metres: Point) -> DVec3 {
        wide(metres) / self.voxel_size
    }

    /// Anywhere in the bounds.
    pub fn point(&self, rng: &mut Rng) -> Point {
        self.metres(rng.within(self.min + 0.1, self.max - 0.1))
    }

    /// Often on the faces, edges and centres of voxels, where ties happen.
    pub fn awkward_point(&self, rng: &mut Rng) -> Point {
        let point = rng.within(self.min + 1.0, self.max - 1.0);
        self.metres(rng.pick(&[
            point,
            point,
            point.round(),
            point.floor() + 0.5,
            (point * 2.0).round() / 2.0,
        ]))
    }
}
