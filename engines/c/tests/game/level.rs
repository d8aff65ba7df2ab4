//! A yard with a wall across it, a door in that, and a terrace with a ladder.

use std::ffi::CStr;
use std::ptr::null_mut;

use glam::{Mat3, Vec3};
use navbake::*;

use crate::axes::Game;
use crate::calls::{get, new, ok};

pub const WEST: [f32; 3] = [1.03, 0.0, 1.07];
pub const EAST: [f32; 3] = [7.03, 0.0, 1.57];
pub const TERRACE: [f32; 3] = [7.23, 1.5, 5.17];

/// Positions with something else between them, as in a vertex buffer.
pub struct Buffers(Vec<(NbVec3, [f32; 2])>, Vec<u16>);

impl Buffers {
    pub fn cuboid(game: &Game, [min, max]: [[f32; 3]; 2]) -> Self {
        let corner = |bits: usize| [0, 1, 2].map(|axis| [min, max][bits >> axis & 1][axis]);
        let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
        let wound =
            triangles.flat_map(|[a, b, c]| if game.turn.determinant() < 0.0 { [a, c, b] } else { [a, b, c] });
        Self((0..8).map(|bits| (game.point(corner(bits)), [f32::NAN; 2])).collect(), wound.collect())
    }

    pub fn mesh(&self) -> NbMesh {
        NbMesh {
            vertices: (&raw const self.0[0].0).cast(),
            indices: self.1.as_ptr().cast(),
            vertex_count: 8,
            vertex_stride: 20,
            index_count: 36,
            index_size: 2,
        }
    }
}

fn transform(game: &Game, matrix: Mat3, origin: [f32; 3]) -> NbTransform {
    let [x, y, z] = game.matrix(matrix).to_cols_array_2d().map(NbVec3::from);
    NbTransform { x, y, z, origin: game.point(origin) }
}

pub unsafe fn bake(game: &Game) -> NbMap {
    let scene = get(|scene| {
        nb_scene_create(&NbSceneOptions { axes: game.axes, ..new(nb_scene_options_init) }, scene)
    });
    let plain = new(nb_node_init);
    let add = |name: &CStr, corners, node| {
        let buffers = Buffers::cuboid(game, corners);
        ok(nb_scene_add_node(scene, &NbNode { name: name.as_ptr(), mesh: buffers.mesh(), ..node }));
    };
    add(c"Floor", [[0.0, -0.2, 0.0], [8.0, 0.0, 6.0]], plain);
    add(c"Wall", [[4.03, 0.0, 0.0], [4.23, 3.0, 2.43]], plain);
    add(c"Other wall", [[4.03, 0.0, 3.93], [4.23, 3.0, 6.0]], plain);
    add(c"Terrace", [[6.33, 0.0, 4.33], [8.0, 1.5, 6.0]], plain);
    add(
        c"Mud",
        [[1.53, -0.1, 1.53], [2.53, 0.5, 3.53]],
        NbNode { tag: NbTag::Area, area: c"Mud".as_ptr(), ..plain },
    );
    add(c"West", [[0.0, 0.0, 0.0], [4.0, 3.0, 6.0]], NbNode { tag: NbTag::Sector, ..plain });
    let hinge = [4.13, 0.0, 2.43];
    let door = NbNode {
        tag: NbTag::Door,
        transform: transform(game, Mat3::IDENTITY, hinge),
        has_open_pose: 1,
        open_transform: transform(game, Mat3::from_cols(Vec3::NEG_Z, Vec3::Y, Vec3::X), hinge),
        ..plain
    };
    add(c"Gate", [[-0.05, 0.0, 0.0], [0.05, 3.0, 1.5]], door);
    let turned = transform(game, Mat3::from_rotation_y(0.4) * 0.5, [1.03, 0.0, 5.03]);
    add(
        c"Crate",
        [[-0.6, 0.0, -0.3], [0.6, 1.1, 0.3]],
        NbNode { tag: NbTag::Prop, transform: turned, ..plain },
    );
    ok(nb_scene_add_start(scene, c"Start".as_ptr(), game.point(EAST)));
    ok(nb_scene_add_marker(scene, c"Spawn".as_ptr(), game.point(WEST)));
    let [from, to] = [[5.73, 0.0, 5.17], [6.93, 1.5, 5.17]].map(|end| game.point(end));
    let ladder = NbTraversalOptions {
        from,
        to,
        kind: c"ladder".as_ptr(),
        cost: 3.0 * game.units,
        ..new(nb_traversal_options_init)
    };
    ok(nb_scene_add_traversal(scene, &ladder));

    let [radius, height, step, drop, climb, jump] =
        [0.25, 1.75, 0.35, 2.05, 0.55, 0.65].map(|metres| metres * game.units);
    let drone = NbAgentOptions { name: c"drone".as_ptr(), radius, ..new(nb_agent_options_init) };
    ok(nb_scene_add_agent(scene, &drone));
    ok(nb_scene_add_agent(
        scene,
        &NbAgentOptions { name: c"guard".as_ptr(), height, step, drop, climb, jump, ..drone },
    ));

    let options = NbBakeOptions {
        voxel_size: f64::from(game.units) / 10.0,
        has_bounds: 1,
        bounds: game.bounds([[0.05, -0.45, 0.05], [7.95, 2.75, 5.95]]),
        doorway: 1.75 * game.units,
        sector_size: 16.0 * game.units,
        threads: 1,
        ..new(nb_bake_options_init)
    };
    let map = get(|map| nb_scene_bake(scene, &options, None, null_mut(), map));
    ok(nb_scene_destroy(scene));
    map
}
