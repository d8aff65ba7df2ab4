//! A small level that uses every tag. The command's tests bake it too.

use navbake_bake::{AgentSpec, Bake, BakeOptions, Compression, Mesh, Node, Scene, Tag, to_bytes};

pub type Transform = [[f32; 4]; 4];

/// A cube from 0 to 1. The bits of an index are its x, y and z.
pub const VERTICES: [[f32; 3]; 8] = [
    [0.0, 0.0, 0.0],
    [1.0, 0.0, 0.0],
    [0.0, 1.0, 0.0],
    [1.0, 1.0, 0.0],
    [0.0, 0.0, 1.0],
    [1.0, 0.0, 1.0],
    [0.0, 1.0, 1.0],
    [1.0, 1.0, 1.0],
];
pub const INDICES: [u32; 36] = [
    0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7,
    6,
];

/// Where the door slides to when it opens.
pub const DOOR_SLIDE: [f32; 3] = [0.0, 0.0, 1.25];
pub const MARKERS: [(&str, [f32; 3]); 2] = [("West", [2.0, 1.0, 3.0]), ("East", [10.0, 1.0, 3.0])];

/// Two rooms with a door between them, as cubes with a transform.
pub const CUBES: [(&str, Tag, Transform); 14] = [
    ("Floor", Tag::Static, place([0.0, -0.25, 0.0], [12.0, 0.25, 6.0])),
    ("Ceiling", Tag::Static, place([0.0, 3.0, 0.0], [12.0, 0.25, 6.0])),
    ("North", Tag::Static, place([0.0, 0.0, -0.25], [12.0, 3.0, 0.25])),
    ("South", Tag::Static, place([0.0, 0.0, 6.0], [12.0, 3.0, 0.25])),
    ("West", Tag::Static, place([-0.25, 0.0, 0.0], [0.25, 3.0, 6.0])),
    ("Pane", Tag::Window, place([12.0, 0.0, 0.0], [0.25, 3.0, 6.0])),
    ("Left", Tag::Static, place([6.0, 0.0, 0.0], [0.25, 3.0, 2.5])),
    ("Right", Tag::Static, place([6.0, 0.0, 3.625], [0.25, 3.0, 2.375])),
    ("Middle", Tag::Door, place([6.0, 0.0, 2.5], [0.125, 3.0, 1.125])),
    ("Crate", Tag::Obstacle, place([1.0, 0.0, 1.0], [0.7, 0.7, 0.7])),
    ("Mirrored", Tag::Obstacle, place([9.0, 0.0, 1.0], [-0.7, 0.7, 0.7])),
    (
        "Turned",
        Tag::Obstacle,
        [[0.6, 0.0, -0.8, 0.0], [0.0, 1.0, 0.0, 0.0], [0.8, 0.0, 0.6, 0.0], [3.0, 0.0, 5.0, 1.0]],
    ),
    ("Study", Tag::Sector, place([0.0, 0.0, 0.0], [6.0, 3.0, 6.0])),
    ("All", Tag::Bounds, place([-2.0, -1.0, -2.0], [30.0, 8.0, 20.0])),
];

pub const fn place([x, y, z]: [f32; 3], [width, height, depth]: [f32; 3]) -> Transform {
    [[width, 0.0, 0.0, 0.0], [0.0, height, 0.0, 0.0], [0.0, 0.0, depth, 0.0], [x, y, z, 1.0]]
}

pub fn cube(transform: Transform) -> Mesh<'static> {
    Mesh::new(&VERTICES, &INDICES).transform(transform)
}

/// Bumpy ground beside the rooms, with enough triangles to be checked and sorted in several tasks.
pub fn terrain() -> Vec<[[f32; 3]; 3]> {
    let corner = |x: u32, z: u32| [15.0 + x as f32 / 8.0, (x * z % 7) as f32 / 64.0, z as f32 / 8.0];
    let squares = (0..80).flat_map(|x| (0..80).map(move |z| (x, z)));
    let halves = squares.flat_map(|(x, z)| {
        [
            [corner(x, z), corner(x, z + 1), corner(x + 1, z)],
            [corner(x + 1, z), corner(x, z + 1), corner(x + 1, z + 1)],
        ]
    });
    halves.collect()
}

/// The cubes and the markers.
pub fn rooms() -> Vec<Node<'static>> {
    let mut nodes = Vec::from(MARKERS.map(|(name, position)| Node::marker(name, position)));
    for (name, tag, transform) in CUBES {
        let mut node = Node::new(name, tag, cube(transform));
        if tag == Tag::Door {
            let mut open = transform;
            open[3][2] += DOOR_SLIDE[2];
            node = node.open_pose(cube(open));
        }
        nodes.push(node);
    }
    nodes
}

pub fn scene() -> Scene<'static> {
    rooms().into_iter().chain([Node::new("Terrain", Tag::Static, Mesh::from_triangles(terrain()))]).collect()
}

pub fn options() -> BakeOptions {
    let options = BakeOptions::new().voxel_size(0.1);
    options.agent(AgentSpec::flyer("drone", 0.2)).agent(AgentSpec::walker("guard", 0.25, 1.7, 0.3))
}

pub fn bytes_of(scene: &Scene) -> Vec<u8> {
    to_bytes(&Bake::new(scene, &options()).run().unwrap().map, Compression::None).unwrap()
}
