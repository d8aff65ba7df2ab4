//! A wall can change rooms far from it, and a rebake must follow.

use glam::vec2;
use navbake_bake::{AgentSpec, Bake, BakeOptions, Compression, to_bytes};

use crate::buildings::{halls, rotundas};
use crate::site::{between, seeds};

#[test]
fn edits_that_part_join_and_open_rooms_rebake_to_the_bytes_of_a_full_bake() {
    let mut changed_rooms = 0;
    for (seed, mut random) in seeds(4) {
        let mut site = [halls, rotundas][seed as usize % 2](&mut random, seed % 4 < 2);
        let options = BakeOptions::new().voxel_size(0.2).agent(AgentSpec::flyer("drone", 0.3));
        let options =
            options.clone().bounds(site.bake(&options).bounds().map(|corner| corner.map(f64::from)));
        let mut map = site.bake(&options);
        for turn in 0..8 {
            if random.bool() {
                // Removing the node would rename all later ones.
                let index = random.usize(..site.solids.len());
                site.solids[index].truncate(1);
            } else {
                let x = between(&mut random, 2.0, 24.0);
                site.pierced_wall([vec2(x, -7.0), vec2(x, 9.0)], 4.0, 9.0, [2.0, 3.0]);
            }
            let rebaked = Bake::new(&site.scene(), &options).reuse(&map).run().unwrap().map;
            let [partial, full] =
                [&rebaked, &site.bake(&options)].map(|map| to_bytes(map, Compression::None).unwrap());
            assert!(partial == full, "seed {seed}, turn {turn}");
            changed_rooms += u32::from(rebaked.sectors().len() != map.sectors().len());
            map = rebaked;
        }
    }
    assert!(changed_rooms >= 8, "only {changed_rooms} edits changed the rooms");
}

#[test]
fn setting_the_doorway_to_its_default_is_another_setting() {
    let (site, options) = (halls(&mut fastrand::Rng::with_seed(1), true), BakeOptions::new().voxel_size(0.2));
    let (before, options) = (site.bake(&options), options.doorway(BakeOptions::DEFAULT_DOORWAY));
    let after = Bake::new(&site.scene(), &options).reuse(&before).run().unwrap().map;
    assert_eq!(before.sectors().len() - after.sectors().len(), 5);
}
