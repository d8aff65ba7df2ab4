//! The automatic voxel size, and the warnings of what voxels lose.

use glam::{Mat4, Vec3};
use navbake_bake::{AgentSpec, Bake, BakeError, BakeOptions, Baked, Node, Scene, Tag, Warning};
use navbake_runtime::{AgentId, PathRequest, World};

use crate::level::{cube, place};

/// Boxes, each a corner and a size, with a trip among them. All are turned and moved together.
struct Site {
    boxes: Vec<(Tag, [f32; 3], [f32; 3])>,
    trip: [[f32; 3]; 2],
    to_world: Mat4,
}

impl Site {
    /// Two closed rooms, with an opening between them at the origin.
    fn door(width: f32, height: f32) -> Self {
        let boxes = [
            ([-2.0, -0.2, -1.5], [4.0, 0.2, 3.0]),
            ([-2.0, 2.6, -1.5], [4.0, 0.0, 3.0]),
            ([-2.0, 0.0, -1.5], [4.0, 2.6, 0.0]),
            ([-2.0, 0.0, 1.5], [4.0, 2.6, 0.0]),
            ([-2.0, 0.0, -1.5], [0.0, 2.6, 3.0]),
            ([2.0, 0.0, -1.5], [0.0, 2.6, 3.0]),
            ([-0.1, 0.0, -1.5], [0.2, 2.6, 1.5 - width / 2.0]),
            ([-0.1, 0.0, width / 2.0], [0.2, 2.6, 1.5 - width / 2.0]),
            ([-0.1, height, -1.5], [0.2, 2.6 - height, 3.0]),
        ];
        let boxes = boxes.map(|(corner, size)| (Tag::Static, corner, size)).into();
        Self { boxes, trip: [[-1.0, 0.5, 0.0], [1.0, 0.5, 0.0]], to_world: Mat4::IDENTITY }
    }

    /// A flight with 2.1 m of headroom over the nose of each step, on a square of ground.
    fn stairs(ground: f32) -> Self {
        let mut boxes = vec![(Tag::Static, [-ground / 2.0, -0.2, -ground / 2.0], [ground, 0.2, ground])];
        for step in 0..10 {
            let (x, top) = (0.28 * step as f32, 0.17 * (step + 1) as f32);
            boxes.push((Tag::Static, [x, 0.0, -0.6], [if step == 9 { 1.5 } else { 0.28 }, top, 1.2]));
            boxes.push((Tag::Static, [x - 0.01, top + 2.1, -0.6], [0.01, 0.3, 1.2]));
        }
        Self { boxes, trip: [[-1.5, 0.0, 0.0], [3.3, 1.7, 0.0]], to_world: Mat4::IDENTITY }
    }

    fn anywhere(self, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let offset = Vec3::new(random.f32(), random.f32(), random.f32());
        let angle = if seed.is_multiple_of(4) { 45.0 * (seed / 4) as f32 } else { 360.0 * random.f32() };
        Self { to_world: Mat4::from_translation(offset) * Mat4::from_rotation_y(angle.to_radians()), ..self }
    }

    fn bake(&self, options: &BakeOptions) -> Baked {
        let mut scene = Scene::new();
        for (index, &(tag, corner, size)) in self.boxes.iter().enumerate() {
            let transform = self.to_world * Mat4::from_cols_array_2d(&place(corner, size));
            scene.add(Node::new(format!("Box{index}"), tag, cube(transform.to_cols_array_2d())));
        }
        scene.add(Node::marker("Start", self.point(self.trip[0])));
        Bake::new(&scene, options).run().unwrap()
    }

    fn point(&self, local: [f32; 3]) -> [f32; 3] {
        self.to_world.transform_point3(local.into()).into()
    }

    fn is_passable(&self, baked: &Baked) -> bool {
        let [from, to] = self.trip.map(|end| self.point(end));
        World::new(&baked.map).is_reachable(&PathRequest::new(AgentId::default(), from, to).snap(0.6))
    }
}

fn walker() -> BakeOptions {
    BakeOptions::new().agent(AgentSpec::walker("guard", 0.3, 1.8, 0.4))
}

#[test]
fn a_walker_gets_through_a_house_door_at_any_angle_and_offset() {
    for seed in 0..40 {
        let site = Site::door(0.8, 2.0).anywhere(seed);
        let baked = site.bake(&walker());
        assert!(site.is_passable(&baked), "seed {seed}");
        assert_eq!(baked.warnings, [], "seed {seed}");
    }
}

#[test]
fn a_walker_climbs_stairs_under_a_low_ceiling() {
    for seed in 0..16 {
        let site = Site::stairs(10.0).anywhere(seed);
        assert!(site.is_passable(&site.bake(&walker())), "seed {seed}");
    }
}

#[test]
fn wide_ground_keeps_its_stairs_and_warns_of_doors() {
    let site = Site::stairs(300.0).anywhere(1);
    let baked = site.bake(&walker());
    assert!(site.is_passable(&baked));
    let warnings = &baked.warnings;
    assert!(
        matches!(
            warnings[..],
            [Warning::CoarseVoxels { stairs: false, width: 0.8.., voxel_size: 0.04, suits: true, .. }]
        ),
        "{warnings:?}"
    );
}

#[test]
fn flyers_leave_the_size_to_the_level() {
    for options in [BakeOptions::new(), BakeOptions::new().agent(AgentSpec::flyer("drone", 0.3))] {
        assert_eq!(Site::stairs(10.0).bake(&options).map.voxel_size(), 0.1);
    }
}

#[test]
fn a_high_step_keeps_the_voxels_within_its_limit() {
    let baked = Site::stairs(10.0).bake(&BakeOptions::new().agent(AgentSpec::walker("goat", 0.3, 1.8, 0.9)));
    assert_eq!(baked.map.voxel_size(), 0.05);
    assert_eq!(baked.warnings, []);
}

#[test]
fn a_missed_opening_is_told_with_its_place_and_a_size_that_does() {
    let flyer = BakeOptions::new().agent(AgentSpec::flyer("drone", 0.3));
    for (options, width, height) in [(walker(), 0.8, 2.55), (walker(), 1.4, 1.88), (flyer, 0.8, 2.0)] {
        let mut missed = 0;
        for seed in 0..12 {
            let site = Site::door(width, height).anywhere(seed);
            let baked = site.bake(&options.clone().voxel_size(0.1));
            if site.is_passable(&baked) {
                assert_eq!(baked.warnings, []);
                continue;
            }
            missed += 1;
            let [Warning::MissedOpening { position, voxel_size, .. }] = baked.warnings[..] else {
                panic!("{width} by {height}, seed {seed}: {:?}", baked.warnings);
            };
            let off_centre = Vec3::from(position) - Vec3::from(site.point([0.0; 3]));
            assert!(off_centre.with_y(0.0).length() < width / 2.0 + 0.2, "seed {seed}: {off_centre}");
            assert!(site.is_passable(&site.bake(&options.clone().voxel_size(voxel_size))), "seed {seed}");
        }
        assert!(missed >= 3, "{width} by {height}: {missed}");
    }
}

#[test]
fn nothing_is_told_of_an_opening_that_is_too_small_or_has_a_door() {
    let mut with_door = Site::door(0.72, 2.0);
    with_door.boxes.push((Tag::Door, [-0.02, 0.0, -0.36], [0.04, 2.0, 0.72]));
    for site in [Site::door(0.58, 2.2), Site::door(1.2, 1.78), with_door] {
        let site = site.anywhere(1);
        assert_eq!(site.bake(&walker().voxel_size(0.1)).warnings, []);
    }
}

#[test]
fn a_size_past_the_limits_is_not_advised() {
    // At 0.04 m, the box around this prop is over the limit for an obstacle.
    let mut site = Site::stairs(300.0);
    site.boxes.push((Tag::Obstacle, [-30.0, 0.0, 20.0], [60.0, 60.0, 60.0]));
    let baked = site.bake(&walker());
    let [ref warning @ Warning::CoarseVoxels { voxel_size, suits: false, .. }] = baked.warnings[..] else {
        panic!("{:?}", baked.warnings);
    };
    assert!(voxel_size > 0.04 && voxel_size <= 0.1, "{voxel_size}");
    let text = warning.to_string();
    assert!(text.contains("with bounds") && !text.contains("set voxel_size"), "{text}");
    let part = site.bake(&walker().bounds([[-5.0, -1.0, -5.0], [5.0; 3]]));
    assert_eq!((part.map.voxel_size(), part.warnings), (0.04, vec![]));
}

#[test]
fn a_missed_opening_is_not_told_with_a_size_that_the_whole_level_is_too_large_for() {
    let options = walker().voxel_size(0.1);
    let is_missed = |site: &Site| matches!(site.bake(&options).warnings[..], [Warning::MissedOpening { .. }]);
    let mut site = (0..12).map(|seed| Site::door(0.8, 2.55).anywhere(seed)).find(is_missed).unwrap();
    // At 0.05 m, the box around this prop is over the limit for an obstacle.
    site.boxes.push((Tag::Obstacle, [10.0, 0.0, 10.0], [70.0; 3]));
    assert_eq!(site.bake(&options).warnings, []);
}

#[test]
fn the_size_that_is_advised_for_a_step_keeps_it() {
    let site = Site::stairs(10.0);
    for step in [0.04, 0.12, 0.3, 0.4] {
        let options = BakeOptions::new().agent(AgentSpec::walker("guard", 0.3, 1.8, step));
        let lost_step = |size| {
            site.bake(&options.clone().voxel_size(size)).warnings.into_iter().find_map(
                |warning| match warning {
                    Warning::StepTooSmall { voxel_size, .. } => Some(voxel_size),
                    _ => None,
                },
            )
        };
        assert_eq!(lost_step(lost_step(0.5).flatten().unwrap()), None, "{step}");
    }
}

#[test]
fn the_size_that_is_advised_for_a_large_agent_holds_a_larger_one_too() {
    let scene = Scene::from_iter([Node::new("Box", Tag::Static, cube(place([0.0; 3], [4.0; 3])))]);
    let options =
        BakeOptions::new().agent(AgentSpec::flyer("blimp", 4.0)).agent(AgentSpec::flyer("airship", 20.0));
    let bake = |size| Bake::new(&scene, &options.clone().voxel_size(size)).run();
    let Err(BakeError::AgentTooLarge { voxel_size, .. }) = bake(0.1) else {
        panic!("the blimp was not refused")
    };
    assert_eq!(bake(voxel_size).unwrap().map.agents().count(), 2);
}
