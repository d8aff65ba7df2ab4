//! Bad input gets an error or a warning that names its cause, and never a panic.

use navbake_bake::{
    AgentSpec, Bake, BakeError, BakeOptions, Mesh, Node, NodeProblem, Scene, Setting, Tag, Warning,
};

use crate::level::{INDICES, VERTICES, cube, options, place, scene};

const TAGS: [Tag; 6] = [Tag::Static, Tag::Obstacle, Tag::Door, Tag::Window, Tag::Sector, Tag::Bounds];

fn unit() -> Mesh<'static> {
    Mesh::new(&VERTICES, &INDICES)
}

/// The name and the problem of the node for which the level is refused, once it has this one too.
fn refusal(node: Node<'static>) -> (String, NodeProblem) {
    let mut scene = scene();
    scene.add(node);
    match Bake::new(&scene, &options()).run() {
        Err(BakeError::InvalidNode { node, problem, .. }) => (node, problem),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_bad_mesh_is_named_whatever_its_tag() {
    let row_major = [[1.0, 0.0, 0.0, 5.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
    let cases = [
        (Mesh::new(&VERTICES, &[0, 1, 2, 3]), NodeProblem::PartialTriangle),
        (Mesh::new(&[[0.0, f32::NAN, 0.0]], &[0, 0, 0]), NodeProblem::NotFinite),
        (Mesh::from_triangles(&[[[f32::INFINITY; 3]; 3]]), NodeProblem::NotFinite),
        (cube(place([f32::MAX; 3], [f32::MAX; 3])), NodeProblem::NotFinite),
        (cube(place([f32::NAN; 3], [1.0; 3])), NodeProblem::InvalidTransform),
        (cube(row_major), NodeProblem::InvalidTransform),
    ];
    for (mesh, problem) in cases {
        for tag in TAGS {
            assert_eq!(refusal(Node::new("Bad", tag, mesh.clone())), ("Bad".into(), problem));
        }
        assert_eq!(refusal(Node::new("Bad", Tag::Door, unit()).open_pose(mesh)).1, problem);
    }
    let (_, problem) = refusal(Node::new("Bad", Tag::Static, Mesh::new(&VERTICES, &[0, 1, 8])));
    assert!(matches!(problem, NodeProblem::IndexOutOfRange { index: 8, vertices: 8, .. }), "{problem}");
}

#[test]
fn bad_names_and_poses_are_refused() {
    let (prop, upright) = (Node::new("Prop", Tag::Obstacle, unit()), [0.0, 0.0, 0.0, 1.0]);
    let cases = [
        (Node::new("", Tag::Static, unit()), NodeProblem::EmptyName),
        (Node::new("Floor", Tag::Static, unit()), NodeProblem::DuplicateName),
        (Node::new("Crate", Tag::Door, unit()), NodeProblem::DuplicateName),
        (Node::marker("East", [0.0; 3]), NodeProblem::DuplicateName),
        (Node::marker("Lost", [f32::NAN; 3]), NodeProblem::NotFinite),
        (Node::marker("Spot", [0.0; 3]).origin([0.0; 3], upright), NodeProblem::NeedlessOrigin),
        (prop.clone().open_pose(unit()), NodeProblem::NeedlessOpenPose),
        (prop.clone().origin([f32::NAN; 3], upright), NodeProblem::NotFinite),
        (prop.clone().origin([0.0; 3], [0.0; 4]), NodeProblem::InvalidRotation),
        (prop.origin([0.0; 3], [f32::NAN; 4]), NodeProblem::InvalidRotation),
    ];
    for (node, problem) in cases {
        assert_eq!(refusal(node).1, problem);
    }
}

#[test]
fn a_bad_option_is_named_as_a_field() {
    let guard = AgentSpec::walker("guard", 0.3, 1.8, 0.4);
    let with = |agent| BakeOptions::new().agent(agent);
    let cases = [
        (options().voxel_size(f64::NAN), Setting::VoxelSize, "voxel_size must"),
        (options().bounds([[1.0; 3], [0.0; 3]]), Setting::Bounds, "bounds must"),
        (options().doorway(0.0), Setting::Doorway, "doorway must"),
        (options().sector_size(f32::INFINITY), Setting::SectorSize, "sector_size must"),
        (with(AgentSpec::flyer("", 0.0)), Setting::AgentName, "an agent's name"),
        (with(guard.clone().radius(-1.0)), Setting::Radius, "an agent's radius"),
        (with(guard.clone().slope(91.0)), Setting::Slope, "a walker's slope"),
        (with(guard.cell_width(0)), Setting::CellWidth, "a walker's cell width"),
    ];
    for (options, expected, start) in cases {
        let error = Bake::new(&scene(), &options).run().unwrap_err();
        assert!(matches!(error, BakeError::InvalidSetting { setting, .. } if setting == expected), "{error}");
        assert!(error.to_string().starts_with(start), "{error}");
    }
}

#[test]
fn advice_names_no_flag_and_works() {
    let level = Scene::from_iter([Node::new("Hall", Tag::Static, cube(place([0.0; 3], [4000.0; 3])))]);
    let error = Bake::new(&level, &options()).run().unwrap_err();
    let text = error.to_string();
    assert!(
        text.contains("centimetres") && text.contains("raise voxel_size") && !text.contains("--"),
        "{text}"
    );
    assert!(matches!(error, BakeError::TooLarge { cause: Some(Warning::SuspiciousUnits { .. }), .. }));

    let giant = options().agent(AgentSpec::flyer("airship", 9.0));
    let Err(BakeError::AgentTooLarge { voxel_size, setting: Setting::Radius, .. }) =
        Bake::new(&scene(), &giant).run()
    else {
        panic!("the airship was not refused");
    };
    let warnings = Bake::new(&scene(), &giant.voxel_size(voxel_size)).run().unwrap().warnings;
    assert!(matches!(&warnings[0], Warning::StepTooSmall { agent, .. } if agent == "guard"), "{warnings:?}");
    assert!(warnings[0].to_string().ends_with("lower voxel_size to 0.3"));

    // Voxels that keep the guard's step would not hold this one.
    let larger = options().agent(AgentSpec::flyer("airship", 15.0)).voxel_size(0.5);
    let warnings = Bake::new(&scene(), &larger).run().unwrap().warnings;
    assert!(matches!(warnings[0], Warning::StepTooSmall { voxel_size: None, .. }), "{warnings:?}");
    assert!(!warnings[0].to_string().contains("lower voxel_size"));
}

#[test]
fn an_empty_scene_needs_bounds() {
    assert_eq!(Bake::new(&Scene::new(), &options()).run().unwrap_err(), BakeError::EmptyScene);
    let baked = Bake::new(&Scene::new(), &options().bounds([[0.0; 3], [4.0; 3]])).run().unwrap();
    assert_eq!(baked.map.bounds(), [[0.0; 3], [4.0; 3]]);
}

#[test]
fn flat_empty_huge_and_far_meshes_never_panic() {
    const NUMBERS: [f32; 12] = [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, -1.0, 2.5, 1e-30, 1e9, 1e30, f32::MIN];
    let mut random = fastrand::Rng::with_seed(1);
    let mut baked = 0;
    for round in 0..400 {
        let mut scene = Scene::new();
        for name in ["A", "B"] {
            // Half of the rounds leave out the huge numbers, so that more of them get past the plan.
            let count = if round % 2 == 0 { 9 } else { NUMBERS.len() };
            let mut number = || NUMBERS[random.usize(..count)];
            let mut column = |last| [number(), number(), number(), last];
            let transform = [column(0.0), column(0.0), column(0.0), column(1.0)];
            let mesh = Mesh::new(&VERTICES, &INDICES[..random.choice([0, 3, 36, 36]).unwrap()]);
            scene.add(Node::new(name, random.choice(TAGS).unwrap(), mesh.transform(transform)));
        }
        let mut options = options().voxel_size(0.25);
        options.bounds = random.choice([None, Some([[-2.0; 3], [2.0; 3]])]).unwrap();
        baked += usize::from(Bake::new(&scene, &options).run().is_ok());
    }
    assert!((200..400).contains(&baked), "{baked} were baked");
}
