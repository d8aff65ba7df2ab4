//! Maps and saved worlds that are damaged behind valid checksums, and then played on.
//!
//! An input is a recipe and not a file, so it stays short and outlives a change of layout. Each of its
//! steps is an edit of the file or an action of a [`Player`], and the first also picks the specimen.

use std::sync::LazyLock;

use fastrand::Rng;
use navbake_runtime::{Map, OpenOptions, World};

use super::Target;
use super::player::Player;
use super::specimens::{OLD_SPECIMENS, SPECIMENS, Specimen};
use crate::frame;
use crate::seeds::Draw;

/// Whether it is an edit, what it works on, two bytes for how, and two words.
type Step = [u8; STEP];
const STEP: usize = 12;
const MOST_STEPS: usize = 32;
const EDGES: [u32; 12] =
    [0, 1, 32, 127, 1 << 20, !0, !1, 1 << 31, !(1 << 31), 0x7f80_0000, 0x7f7f_ffff, 0x8080_8080];

pub struct Maps;
/// Maps of format 1, whose walkers' ground is built from the damaged tables.
pub struct OldMaps;
pub struct Saves;
/// Sound maps, so that only the arguments are hostile.
pub struct Arguments;

/// How a recipe becomes a world.
pub trait Opening {
    fn specimens() -> &'static [LazyLock<Specimen>] {
        &SPECIMENS
    }

    fn open(specimen: &Specimen, is_compressed: bool, steps: &[Step]) -> Option<World>;
}

impl Opening for Maps {
    fn open(specimen: &Specimen, is_compressed: bool, steps: &[Step]) -> Option<World> {
        let map = Map::from_bytes(damaged(&specimen.files[usize::from(is_compressed)], steps)).ok()?;
        Some(World::new(&map))
    }
}

impl Opening for OldMaps {
    fn specimens() -> &'static [LazyLock<Specimen>] {
        &OLD_SPECIMENS
    }

    fn open(specimen: &Specimen, is_compressed: bool, steps: &[Step]) -> Option<World> {
        let bytes = damaged(&specimen.files[usize::from(is_compressed)], steps);
        Some(World::new(&OpenOptions::new().verify(false).from_bytes(bytes).ok()?))
    }
}

impl Opening for Saves {
    fn open(specimen: &Specimen, _: bool, steps: &[Step]) -> Option<World> {
        let world = World::restore(&specimen.map, &damaged(&specimen.save, steps)).ok()?.world;
        let again = World::restore(&specimen.map, &world.save().unwrap()).expect("its own save is refused");
        assert_eq!(again.dropped, [], "its own save loses shapes");
        Some(world)
    }
}

impl Opening for Arguments {
    fn open(specimen: &Specimen, _: bool, _: &[Step]) -> Option<World> {
        Some(World::new(&specimen.map))
    }
}

impl<T: Opening> Target for T {
    fn seed(rng: &mut Rng) -> Vec<u8> {
        (0..12 * STEP).map(|_| rng.u8(..)).collect()
    }

    fn mutate(input: &mut Vec<u8>, rng: &mut Rng) {
        input.resize((input.len() / STEP).clamp(1, MOST_STEPS) * STEP, 0);
        let (at, step) = (rng.usize(..input.len() / STEP) * STEP, [(); STEP].map(|()| rng.u8(..)));
        match rng.u8(..4) {
            0 => input.extend(step),
            1 => input[at..][..STEP].copy_from_slice(&step),
            2 => input[at + 4..][..4].copy_from_slice(&step[..4]),
            _ => drop(input.drain(at..at + STEP)),
        }
    }

    fn run(input: &[u8]) -> bool {
        let Some((first, steps)) = input.as_chunks::<STEP>().0.split_first() else { return false };
        let (specimen, steps) = (
            &T::specimens()[usize::from(first[0]) % T::specimens().len()],
            &steps[..steps.len().min(MOST_STEPS)],
        );
        let Some(world) = T::open(specimen, first[1] % 8 == 7, steps) else { return false };
        let mut player = Player::new(world, specimen);
        for step in steps.iter().filter(|step| !is_edit(step)) {
            player.act(step[1], step[2], word(step, 4).into());
        }
        true
    }
}

fn is_edit(step: &Step) -> bool {
    step[0].is_multiple_of(4)
}

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap())
}

/// Picks a section before a place in it, so that small tables get as much damage as large ones.
fn damaged(sound: &[u8], steps: &[Step]) -> Vec<u8> {
    let (entries, mut bytes) = (frame::entries(sound), sound.to_vec());
    for step in steps.iter().filter(|step| is_edit(step)) {
        let entry = entries[usize::from(step[1]) % entries.len()];
        let section = frame::section(sound, entry);
        let part = match step[2] % 32 {
            0 => entry..entry + 32,
            1 => 8..28,
            // The archive's root, which says where the records are.
            2 => section.end - 12..section.end,
            _ => section,
        };
        let (words, place) = (part.len() / 4, word(step, 4) as usize);
        // The same field of many records, so that the actions meet the damage.
        let stride = if step[2] >= 192 { 1 + (place >> 16) % 56 } else { words };
        let places = (place % words.min(stride)..words).step_by(stride).take(256);
        let other = word(&bytes, part.start + word(step, 8) as usize % words * 4);
        for at in places.map(|index| part.start + 4 * index) {
            let new = edited(word(&bytes, at), other, step[3], word(step, 8));
            bytes[at..at + 4].copy_from_slice(&new.to_le_bytes());
        }
    }
    frame::reseal(&mut bytes);
    bytes
}

fn edited(old: u32, other: u32, how: u8, value: u32) -> u32 {
    let shift = value >> 8 & 24;
    match how % 8 {
        0 => Rng::with_seed(value.into()).pick(&EDGES),
        1 => value,
        2 => other,
        3 => old ^ 1 << (value % 32),
        4 => old.wrapping_add(value % 4 + 1),
        5 => old.wrapping_sub(value % 4 + 1),
        6 => value % 64,
        _ => old & !(0xff << shift) | (value & 0xff) << shift,
    }
}
