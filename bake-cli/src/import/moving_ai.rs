//! The two text formats of the Moving AI pathfinding benchmarks.

use super::{ImportError, Problem, files, limits};

/// A `.3dmap` file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct VoxelMap {
    pub size: [u32; 3],
    /// In the file's order. Each lies within `size`.
    pub blocked: Vec<[u32; 3]>,
}

/// A 2D `.map` file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GridMap {
    pub width: u32,
    pub height: u32,
    /// Row by row.
    pub blocked: Vec<bool>,
}

/// Reads `voxel W H D`, then `x y z` for each blocked voxel.
pub fn read_voxel_map(bytes: &[u8]) -> Result<VoxelMap, ImportError> {
    let mut lines = Lines::new(bytes)?;
    let size = lines.header_sides("voxel", "`voxel WIDTH HEIGHT DEPTH`")?;
    limits::MAP_VOXELS.check(size.map(u64::from).iter().product())?;
    let mut blocked = Vec::new();
    while let Some(line) = lines.next_line() {
        let voxel: [u32; 3] = numbers(line).ok_or_else(|| lines.fault("expected a voxel, as `X Y Z`"))?;
        if voxel.iter().zip(&size).any(|(coordinate, side)| coordinate >= side) {
            return Err(lines
                .fault(format!("voxel {voxel:?} lies outside the map's size of {size:?}"))
                .into());
        }
        blocked.push(voxel);
    }
    Ok(VoxelMap { size, blocked })
}

/// Reads `type octile`, `height H`, `width W`, `map`, then one row of characters a line.
pub fn read_grid_map(bytes: &[u8]) -> Result<GridMap, ImportError> {
    let mut lines = Lines::new(bytes)?;
    lines.header("type", "`type octile`, as in a Moving AI map; export any other level as glTF 2.0")?;
    let [height] = lines.header_sides("height", "`height ROWS`")?;
    let [width] = lines.header_sides("width", "`width COLUMNS`")?;
    lines.header("map", "`map`")?;
    let mut blocked = Vec::new();
    for row in 0..height {
        let line = lines.next_line();
        let line =
            line.ok_or_else(|| lines.fault(format!("the map ends after {row} of its {height} rows")))?;
        append_row(line, width, &mut blocked).map_err(|cause| lines.fault(cause))?;
    }
    if lines.next_line().is_some() {
        return Err(lines.fault(format!("there are more rows than the map's height of {height}")).into());
    }
    Ok(GridMap { width, height, blocked })
}

fn append_row(line: &str, width: u32, blocked: &mut Vec<bool>) -> Result<(), String> {
    for terrain in line.chars() {
        blocked.push(match terrain {
            '.' | 'G' | 'S' => false,
            '@' | 'O' | 'T' | 'W' => true,
            _ => return Err(format!("{terrain:?} is no terrain; use `.` for free and `@` for blocked")),
        });
    }
    if line.len() != width as usize {
        return Err(format!("the row has {} cells, but the map's width is {width}", line.len()));
    }
    Ok(())
}

/// Exactly `N` whole numbers.
fn numbers<const N: usize>(text: &str) -> Option<[u32; N]> {
    let mut words = text.split_ascii_whitespace();
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    words.next().is_none().then_some(numbers)
}

/// The lines that are not blank, counted for error messages.
struct Lines<'a> {
    rest: std::str::Lines<'a>,
    number: usize,
}

impl<'a> Lines<'a> {
    fn new(bytes: &'a [u8]) -> Result<Self, Problem> {
        files::refuse_placeholder(bytes)?;
        let text = str::from_utf8(files::without_byte_order_mark(bytes))
            .map_err(|error| Problem::Unreadable(format!("{error}; save the map as UTF-8 text")))?;
        Ok(Self { rest: text.lines(), number: 0 })
    }

    fn next_line(&mut self) -> Option<&'a str> {
        for line in self.rest.by_ref().map(str::trim_ascii) {
            self.number += 1;
            if !line.is_empty() {
                return Some(line);
            }
        }
        None
    }

    /// What follows `keyword` on the next line.
    fn header(&mut self, keyword: &str, form: &str) -> Result<&'a str, Problem> {
        let rest = self.next_line().and_then(|line| line.strip_prefix(keyword));
        rest.ok_or_else(|| self.fault(format!("expected {form}")))
    }

    fn header_sides<const N: usize>(&mut self, keyword: &str, form: &str) -> Result<[u32; N], Problem> {
        let sides = numbers(self.header(keyword, form)?).filter(|sides| !sides.contains(&0));
        let sides = sides.ok_or_else(|| self.fault(format!("expected {form} in whole numbers from 1 up")))?;
        for side in sides {
            limits::MAP_SIDE.check(u64::from(side))?;
        }
        Ok(sides)
    }

    fn fault(&self, cause: impl Into<String>) -> Problem {
        Problem::MapLine { line: self.number.max(1), cause: cause.into() }
    }
}
