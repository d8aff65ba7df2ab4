//! `.3dmap` and `.map` files, through the importer, the bake and a path.

use fastrand::Rng;
use navbake_cli::bake::{Progress, bake, preview};
use navbake_cli::import::{Level, read_grid_map, read_voxel_map};
use navbake_runtime::{AgentId, PathRequest, Search, Status, World};

use super::Target;
use super::mutate::mutate_bytes;
use crate::build::options;
use crate::seeds::Draw;

/// Larger maps are only planned, since their bakes are slow and hold nothing new.
const MOST_BAKED_SIDE: u32 = 600;

pub struct BenchmarkMaps;

impl Target for BenchmarkMaps {
    fn seed(rng: &mut Rng) -> Vec<u8> {
        let [width, height, depth] = [(); 3].map(|()| rng.pick(&[1, 3, 9, 34]));
        let (header, lines): (_, Vec<String>) = if rng.bool() {
            let voxel = |_| format!("{} {} {}", rng.u32(..width), rng.u32(..height), rng.u32(..depth));
            (format!("voxel {width} {height} {depth}"), (0..20).map(voxel).collect())
        } else {
            let row = |_| (0..width).map(|_| char::from(rng.pick(b"....GS@OTW"))).collect();
            (format!("type octile\nheight {height}\nwidth {width}\nmap"), (0..height).map(row).collect())
        };
        format!("{header}\n{}\n", lines.join("\n")).into()
    }

    fn mutate(input: &mut Vec<u8>, rng: &mut Rng) {
        let digits: Vec<_> = (0..input.len().min(40)).filter(|&at| input[at].is_ascii_digit()).collect();
        match rng.choice(digits).filter(|_| rng.bool()) {
            Some(at) => {
                let number = rng.pick(&["0", "32", "257", "16384", "16385", "4294967296", "-1"]);
                input.splice(at..=at, number.bytes());
            }
            None => mutate_bytes(input, rng),
        }
    }

    fn run(input: &[u8]) -> bool {
        let (level, size) = if let Ok(map) = read_voxel_map(input) {
            assert!(map.blocked.iter().all(|voxel| voxel.iter().zip(map.size).all(|(&at, side)| at < side)));
            (Level::Voxels(map.clone()), map.size)
        } else if let Ok(map) = read_grid_map(input) {
            assert_eq!(map.blocked.len(), (map.width * map.height) as usize);
            (Level::Grid(map.clone()), [map.width, 1, map.height])
        } else {
            return false;
        };
        // A grid without agents takes another way through the bake.
        let options = options(1.0, None, &[0.0, 1.0][..input.len() % 3]);
        preview(&level, &options, |_, _| ()).expect("what the importer accepts is within the limits");
        if size.iter().all(|&side| side <= MOST_BAKED_SIDE) {
            let world = World::new(&bake(&level, &options, &Progress::hidden()).unwrap().map);
            let request = PathRequest::new(AgentId::default(), [0.5; 3], size.map(|side| side as f32 - 0.5));
            let status = Search::new().run(&world, &request.clone().max_nodes(u32::MAX));
            assert_eq!(status == Status::Found, world.is_reachable(&request));
        }
        true
    }
}
