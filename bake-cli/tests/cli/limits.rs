//! Past each limit of `docs/limits.md` comes a clear refusal, and it takes little memory.

use navbake_formats::SaveTables;
use navbake_formats::records::{SavedShape, SavedWorld};
use navbake_scenes::Node;
use serde_json::{Value, json};

use crate::builder::{F32, Gltf, LEAF, U8, U32, assert_says, moved};
use crate::folder::{Folder, Outcome};
use crate::frame;

/// With 256 MiB of address space. Each thread and each of the allocator's arenas takes some.
fn capped(folder: &Folder, arguments: &str) -> Outcome {
    folder.navbake_after("ulimit -v 262144; export RAYON_NUM_THREADS=2 MALLOC_ARENA_MAX=1", arguments)
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, words: &str) {
    let folder = Folder::new();
    folder.write(name, bytes);
    capped(&folder, &format!("bake {name}")).refuses(words);
}

fn instanced(mut gltf: Gltf, count: u64) -> Gltf {
    let zeros = gltf.push("accessors", json!({"componentType": F32, "type": "VEC3", "count": count}));
    gltf.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": zeros}}});
    gltf
}

/// All but the first of its vertices are implied.
fn sparse_wall(vertices: u64) -> Gltf {
    let mut gltf = Gltf::wall();
    let indices = json!({"bufferView": gltf.view(&[0]), "componentType": U8});
    let sparse = json!({"count": 1, "indices": indices, "values": {"bufferView": 0}});
    gltf.json["accessors"][0] =
        json!({"componentType": F32, "type": "VEC3", "count": vertices, "sparse": sparse});
    gltf
}

fn with(mut gltf: Gltf, pointer: &str, value: impl Into<Value>) -> Gltf {
    *gltf.json.pointer_mut(pointer).unwrap() = value.into();
    gltf
}

#[test]
fn the_cap_leaves_room_for_a_real_bake() {
    let folder = Folder::new();
    capped(&folder, "bake house.glb --flyer drone:0.3 --compress").exits(0);
    capped(&folder, "path house.navmap --from Spawn --to HallSpot --may-open Front").exits(0);
}

#[test]
fn a_tiny_scene_cannot_declare_many_triangles() {
    for (gltf, words) in [
        (instanced(Gltf::wall(), 100_000_001), "past the limit of 100000000"),
        (instanced(Gltf::wall(), 99_000_000), "from a file this small"),
        (instanced(Gltf::wall(), 1 << 40), "elements in one accessor"),
        (sparse_wall(299_999_997), "from a file this small"),
        (instanced(sparse_wall(299_999_997), 0), "from a file this small"),
        (with(sparse_wall(3), "/accessors/0/sparse/count", u64::MAX), "runs past the end"),
    ] {
        assert_refused("tiny.glb", gltf.glb(), words);
    }
}

#[test]
fn a_scene_within_the_limits_that_outgrows_the_memory_is_refused() {
    let mut forest = Gltf::wall();
    forest.json["nodes"][0]["mesh"] = forest.mesh(&[LEAF; 2000]).into();
    assert_refused("forest.glb", instanced(forest, 49_000).glb(), "cannot get 7840000000 bytes of memory");
}

#[test]
fn a_bake_that_runs_out_of_memory_says_so_and_leaves_the_old_map() {
    let folder = Folder::baked();
    let old = folder.read("house.navmap");
    capped(&folder, "bake house.glb --voxel-size 0.002").refuses("memory");
    assert!(folder.read("house.navmap") == old);
}

#[test]
fn huge_buffers_and_files_are_refused() {
    let mut gltf = Gltf::wall();
    gltf.json["buffers"] = json!([{"byteLength": 17u64 << 30}]);
    assert_refused("tiny.glb", gltf.glb(), "bytes of buffers");
    let folder = Folder::new();
    gltf.json["buffers"] = json!([{"byteLength": 15u64 << 30, "uri": "house.glb"}]);
    folder.write("tiny.glb", gltf.glb());
    capped(&folder, "bake tiny.glb").refuses("the scene expects 16106127360");
    std::fs::File::create(folder.path("hollow.glb")).unwrap().set_len(9 << 30).unwrap();
    capped(&folder, "bake hollow.glb").refuses("bytes in one file");
}

#[test]
fn huge_meshopt_streams_are_refused() {
    for (count, stored, words) in [
        (u32::MAX, 36, "bytes of decompressed data"),
        (300_000_000, 36, "too short to hold"),
        (80_000_000, 1 << 20, "cannot get 960000000 bytes of memory"),
    ] {
        let mut gltf = Gltf::wall();
        gltf.view(&vec![0; stored]);
        let stream = json!({"buffer": 0, "byteLength": stored, "byteStride": 12, "count": count, "mode": "ATTRIBUTES"});
        gltf.json["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression": stream});
        assert_refused("tiny.glb", gltf.glb(), words);
    }
}

#[test]
fn huge_draco_streams_are_refused_before_they_are_decoded() {
    let mut gltf = Gltf::wall();
    // A header that declares 200 million faces and as many points.
    let many = [0x80, 0x84, 0xaf, 0x5f];
    let view = gltf.view(&[&b"DRACO\x02\x02\x01\0\0\0"[..], &many, &many, &[0; 64]].concat());
    gltf.primitive()["indices"] = gltf.accessor(&[0; 12], U32, "SCALAR", 3).into();
    gltf.primitive()["extensions"] =
        json!({"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}});
    assert_refused("tiny.glb", gltf.glb(), "the Draco data cannot be decoded");
    gltf.json["meshes"][0]["primitives"] = vec![gltf.primitive().clone(); 2].into();
    let gltf = with(gltf, "/accessors/0/count", 200_000_000);
    assert_refused("tiny.glb", gltf.glb(), "4800000024 bytes of decompressed data");
}

#[test]
fn node_trees_cannot_be_deep_or_share_children() {
    let tree = |depth, children: fn(usize) -> Value| {
        let links = (1..depth).map(|child| json!({"children": children(child)}));
        Gltf::with_nodes(links.chain([json!({"mesh": 0})]).collect()).glb()
    };
    assert_refused("deep.glb", tree(100_000, |child| json!([child])), "1001 levels of nodes");
    assert_refused("doubling.glb", tree(64, |child| json!([child, child])), "as a child more than once");
    assert_refused("name.glb", with(Gltf::wall(), "/nodes/0/name", "x".repeat(4097)).glb(), "a node's name");
}

#[test]
fn a_benchmark_map_cannot_declare_a_huge_grid() {
    assert_refused("huge.3dmap", "voxel 16384 16384 16384\n", "voxels is past the limit");
    assert_refused("long.3dmap", "voxel 16385 1 1\n", "cells along one side");
    assert_refused(
        "huge.map",
        "type octile\nheight 16384\nwidth 16384\nmap\n",
        "ends after 0 of its 16384 rows",
    );
}

#[test]
fn a_grid_or_an_agent_past_the_limits_is_refused() {
    let folder = Folder::new();
    folder.write_scene("plain.glb", [Node::cuboid("Ground", [0.0; 3], [4000.0, 1.0, 4000.0])]);
    folder.write_scene("hill.glb", [Node::cuboid("Hill", [0.0; 3], [140.0; 3]).tagged("obstacle")]);
    let crowd: String = (0..33).map(|index| format!(" --flyer bot{index}:0")).collect();
    for (arguments, words) in [
        ("house.glb --bounds 105000,0,0,105001,1,1", "within 104858 m of the origin"),
        ("house.glb --bounds 0,0,0,20000,100,20000", "over 524288 cubes of 256"),
        ("plain.glb", "the limit is 1e9"),
        ("hill.glb", "the limit for its tag is 65536"),
        ("house.glb --flyer blimp:3.3", "a radius of 33 voxels and the limit is 32"),
        ("house.glb --walker giant:0.3:26:0.3", "a height of 260 voxels and the limit is 256"),
        ("house.glb --walker stilts:0.3:9:2.1", "a step of 21 voxels and the limit is 20"),
        (&format!("house.glb{crowd}"), "at most 32 agents"),
    ] {
        capped(&folder, &format!("bake {arguments} --voxel-size 0.1")).refuses(words);
    }
}

#[test]
fn sector_volumes_cannot_be_huge_alone_or_together() {
    for (count, side, words) in
        [(1, 330.0, "the limit for its tag is 1048576"), (100, 300.0, "blocks in all")]
    {
        // Not watertight, so it stands for the box around it.
        let mut gltf = Gltf::with_nodes(vec![json!({"name": "Air-sector", "mesh": 1}); count].into());
        gltf.mesh(&[LEAF, moved(LEAF, [side; 3])]);
        let folder = Folder::new();
        folder.write("air.glb", gltf.glb());
        capped(&folder, "bake air.glb --voxel-size 0.1").refuses(words);
    }
}

#[test]
fn a_compressed_map_cannot_declare_huge_sections() {
    let folder = Folder::new();
    folder.navbake("bake house.glb --voxel-size 0.2 --compress").exits(0);
    let mut map = folder.read("house.navmap");
    // Each is a size that zstd could reach, and under the limit. Their sum is not.
    for entry in frame::entries(&map) {
        let size = (frame::section(&map, entry).len() as u32).saturating_mul(30_000).min(60 << 20);
        map[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
    }
    frame::reseal(&mut map);
    folder.write("house.navmap", map);
    capped(&folder, "info house.navmap").refuses("bytes of unpacked sections is past the limit");
}

/// The answers to a script on two kilometres of empty space, at least one of which must be an error.
fn answers_in_the_open(folder: &Folder, script: &[Value]) -> String {
    folder.navbake("bake house.glb --voxel-size 1 --bounds -1000,-1000,-1000,1000,1000,1000").exits(0);
    folder.write("script", script.iter().map(|line| format!("{line}\n")).collect::<String>());
    capped(folder, "run house.navmap script").exits(2).to_owned()
}

fn ball(id: usize, radius: f32) -> Value {
    json!({"op": "add", "id": id.to_string(), "sphere": {"center": [0, 0, 0], "radius": radius}})
}

#[test]
fn an_obstacle_past_the_size_limit_is_refused() {
    assert!(answers_in_the_open(&Folder::new(), &[ball(0, 900.0)]).contains("65,536 blocks"));
}

#[test]
fn a_mesh_of_many_huge_triangles_is_refused() {
    let vertices = [[-900, 0, -900], [900, 0, -900], [0, 400, 900]];
    let mesh =
        json!({"op": "add", "id": "a", "mesh": {"vertices": vertices, "triangles": vec![[0, 1, 2]; 20_000]}});
    assert!(answers_in_the_open(&Folder::new(), &[mesh]).contains("4,194,304 blocks"));
}

#[test]
fn a_batch_of_many_huge_shapes_is_refused() {
    let batch = json!({"op": "batch", "changes": Vec::from_iter((0..1000).map(|id| ball(id, 600.0)))});
    assert!(answers_in_the_open(&Folder::new(), &[batch]).contains("1,048,576 blocks"));
}

#[test]
fn a_small_save_cannot_hold_many_huge_shapes_or_many_copies_of_its_tables() {
    let ball =
        SavedShape { kind: 1, size: [600.0, 0.0, 0.0], rotation: [0.0, 0.0, 0.0, 1.0], ..Default::default() };
    let shapes = |kind| {
        (1..5000).map(|at| SavedShape { handle: at.into(), kind, source: [at, 50_000], ..ball }).collect()
    };
    for (kind, words) in
        [(1, "blocks under the world's shapes"), (2, "overlaps another"), (3, "overlaps another")]
    {
        let save = SaveTables {
            world: vec![SavedWorld { next_handle: 5000 }].into(),
            text: vec![b'x'; 50_000].into(),
            shapes: shapes(kind),
            triangles: vec![LEAF; 50_000].into(),
            ..Default::default()
        };
        let folder = Folder::new();
        folder.write("save", save.to_bytes().unwrap());
        assert_says(&answers_in_the_open(&folder, &[json!({"op": "restore", "file": "save"})]), &[words]);
    }
}

#[test]
fn a_script_cannot_restore_from_what_is_not_a_file() {
    let folder = Folder::new();
    assert!(
        answers_in_the_open(&folder, &[json!({"op": "restore", "file": "."})]).contains("not a regular file")
    );
}

#[test]
fn many_threads_compress_a_small_map_in_little_memory() {
    capped(&Folder::new(), "bake house.glb --jobs 32 --compress").exits(0);
}
