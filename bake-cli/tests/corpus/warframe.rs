//! The Warframe voxel benchmark.

use glam::IVec3;
use navbake_runtime::{Search, Status};

use crate::data::{self, request, wide};
use crate::oracle::grid::Grid;

/// Read here, so that the importer is under test too.
fn solid_voxels(file: &str) -> Grid<bool> {
    let text = data::text(file);
    let numbers: Vec<i32> = text.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    let mut solid = Grid::new(IVec3::ZERO, IVec3::from_slice(&numbers), |_| false);
    numbers[3..].chunks(3).for_each(|voxel| solid.set(IVec3::from_slice(voxel), true));
    solid
}

#[test]
#[ignore = "needs the corpus"]
fn every_query_is_found_and_touches_no_solid_voxel() {
    let (mut search, mut queries, mut ratios) = (Search::new(), 0, Vec::new());
    for name in ["A1", "BC1", "Complex", "DA1", "EB1", "Simple"] {
        let file = format!("warframe/{name}.3dmap");
        let (world, solid) =
            (data::world(&data::level(&file, &Default::default()), 1.0, 0.0), solid_voxels(&file));
        for line in data::text(&format!("{file}.3dscen")).lines().skip(2) {
            let numbers: Vec<f32> = line.split_whitespace().map(|word| word.parse().unwrap()).collect();
            let ends = [0, 3].map(|first| [0, 1, 2].map(|axis| numbers[first + axis] + 0.5));
            assert_eq!(search.run(&world, &request(ends[0], ends[1])), Status::Found, "{name}: {line}");
            let points: Vec<_> =
                search.path().waypoints().iter().map(|waypoint| wide(waypoint.position)).collect();
            assert_eq!([points[0], points[points.len() - 1]], ends.map(wide), "{name}: {line}");
            for pair in points.windows(2) {
                let is_inside = solid.get(pair[1].floor().as_ivec3()).is_some();
                assert!(is_inside && !solid.meets(pair[0], pair[1], 0.0), "{name}: {line}: {pair:?}");
            }
            queries += 1;
            if matches!(name, "BC1" | "DA1" | "EB1") {
                ratios.push(f64::from(search.path().length() / numbers[6]));
            }
        }
    }
    assert_eq!(queries, 60_000);
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    assert!(mean <= 0.94, "paths on the three large maps are {mean} of the listed optimum");
}
