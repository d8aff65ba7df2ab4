//! The cache beside a map saves time, and changes nothing else.

use navbake_scenes::{Node, house};

use crate::folder::Folder;

const BAKE: &str = "bake house.glb --voxel-size 0.1 --flyer drone:0.2 --json";

fn with_pillar(x: f32) -> Vec<u8> {
    let mut model = house();
    model.add(Node::cuboid("Pillar", [0.0; 3], [0.3, 2.0, 0.3]).at([x, 0.0, 11.0]));
    model.to_glb()
}

/// Bakes the house with a pillar there, and returns the number of blocks built.
fn bake(folder: &Folder, x: f32) -> u64 {
    folder.write("house.glb", with_pillar(x));
    folder.navbake(BAKE).json(0)["blocks_rebuilt"].as_u64().unwrap()
}

#[test]
fn a_missing_stale_or_damaged_cache_only_costs_time_and_is_replaced() {
    let files = |folder: &Folder| ["house.navmap", "house.navcache"].map(|name| folder.read(name));
    let folder = Folder::new();
    let all = bake(&folder, 1.0);
    let [map, cache] = files(&folder);
    assert!(bake(&folder, 2.0) < all / 4, "a sound cache saves nothing");
    let wanted = files(&folder);
    let flipped = |at: usize| {
        let mut bytes = cache.clone();
        bytes[at] ^= 4;
        Some(bytes)
    };
    let stumps = [0, 3, 40, cache.len() - 1].map(|length| Some(cache[..length].to_vec()));
    let others = [None, Some(wanted[1].clone()), flipped(2), flipped(8), flipped(cache.len() / 2)];
    for (case, bad) in others.into_iter().chain(stumps).enumerate() {
        folder.write("house.navmap", &map);
        match bad {
            Some(bytes) => folder.write("house.navcache", bytes),
            None => std::fs::remove_file(folder.path("house.navcache")).unwrap(),
        }
        assert!(bake(&folder, 2.0) > all / 2, "case {case}");
        assert!(files(&folder) == wanted, "case {case}");
    }
    assert_eq!(folder.names(), ["house.glb", "house.navcache", "house.navmap"]);
}

#[test]
fn another_file_with_its_name_is_kept_and_the_bake_says_so() {
    let map = Folder::baked().read("house.navmap");
    for theirs in [&b"my notes"[..], &[0, 1, 2, 3, 255], &with_pillar(1.0), &map] {
        let folder = Folder::new();
        folder.write("house.navcache", theirs);
        let outcome = folder.navbake(BAKE);
        outcome.exits(0);
        assert!(outcome.stderr.contains("house.navcache: it exists and is not a cache"), "{outcome:?}");
        assert!(folder.read("house.navcache") == theirs && folder.read("house.navmap") == map);
    }
}
