//! The benchmark map formats.

use navbake_cli::import::{GridMap, VoxelMap, read_grid_map, read_voxel_map};

use crate::builder::assert_says;

const VOXELS: &str = "voxel 4 3 2\n0 0 0\n3 2 1\n";
const GRID: &str = "type octile\nheight 2\nwidth 3\nmap\n.@T\nGSW\n";

fn variants(text: &str) -> [String; 4] {
    [
        text.into(),
        text.trim_end().into(),
        format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")),
        text.replace(' ', " \t"),
    ]
}

#[test]
fn a_voxel_map_lists_its_blocked_voxels() {
    let expected = VoxelMap { size: [4, 3, 2], blocked: vec![[0, 0, 0], [3, 2, 1]] };
    for text in variants(VOXELS) {
        assert_eq!(read_voxel_map(text.as_bytes()).unwrap(), expected);
    }
}

#[test]
fn a_grid_map_is_read_row_by_row() {
    let expected = GridMap { width: 3, height: 2, blocked: vec![false, true, true, false, false, true] };
    for text in variants(GRID) {
        assert_eq!(read_grid_map(text.as_bytes()).unwrap(), expected);
    }
}

#[test]
fn a_bad_voxel_map_names_the_line() {
    let cases = [
        ("1 2 3\n", "line 1: expected `voxel WIDTH"),
        ("voxel 4 0 2\n", "from 1 up"),
        ("voxel 4 3 2\n\n1 -2 1\n", "line 3: expected a voxel"),
        ("voxel 4 3 2\n1 1 1 1\n", "line 2: expected a voxel"),
        ("voxel 4 3 2\n1 3 1\n", "line 2: voxel [1, 3, 1] lies outside"),
        ("voxel 4 4000000000 2\n", "past the limit of 16384"),
    ];
    for (text, cause) in cases {
        assert_says(&read_voxel_map(text.as_bytes()).unwrap_err().to_string(), &[cause]);
    }
}

#[test]
fn a_bad_grid_map_names_the_line() {
    let cases = [
        ("type octile", "{", "line 1: expected `type octile`"),
        ("GSW", "GS", "line 6: the row has 2 cells"),
        ("GSW", "G?W", "line 6: '?' is no terrain"),
        ("height 2", "height 16384", "ends after 2 of its 16384 rows"),
        ("height 2", "height 1", "line 6: there are more rows"),
        ("width 3", "width 16385", "past the limit"),
    ];
    for (good, bad, cause) in cases {
        assert_says(&read_grid_map(GRID.replace(good, bad).as_bytes()).unwrap_err().to_string(), &[cause]);
    }
}
