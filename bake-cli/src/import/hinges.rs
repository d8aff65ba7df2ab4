//! Tells an animated hinge, which carries a leaf and its fittings, from a ship that happens to have a door.

use std::collections::BTreeMap;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::animation::Channels;
use super::geometry::{Geometry, Pose};
use super::groups::Group;
use super::properties::Opening;
use super::tags::{Tag, TagFamily};
use super::{ImportError, clips, doors};
use crate::scene::bounds_of;

/// How far a knob may stand out from the box around its leaf, as a share of that box's diagonal.
const OVERHANG: f32 = 0.25;

type Corners = [Vec3; 2];

/// Gives each door that has no other way to open the hinge that it hangs on, and the static meshes on that.
pub fn hang_doors(
    geometry: &Geometry,
    channels: &Channels,
    groups: &mut [Group],
    warnings: &mut Vec<String>,
) -> Result<(), ImportError> {
    let hierarchy = geometry.hierarchy;
    let mut doors_by_hinge = BTreeMap::<usize, Vec<usize>>::default();
    for (door, group) in groups.iter().enumerate() {
        if let Some(hinge) = possible_hinge(geometry, channels, group)? {
            doors_by_hinge.entry(hinge).or_default().push(door);
        }
    }
    if doors_by_hinge.is_empty() {
        return Ok(());
    }
    let mut loads = FxHashMap::<usize, Vec<(usize, Corners)>>::default();
    for (index, group) in groups.iter().enumerate().filter(|(_, group)| group.is_solid()) {
        let hinges: Vec<_> =
            hierarchy.lineage(group.root).filter(|node| doors_by_hinge.contains_key(node)).collect();
        if !hinges.is_empty()
            && let Some(corners) = bounds_of(&geometry.triangles(&group.pieces, Pose::EXPORTED)?)
        {
            for hinge in hinges {
                loads.entry(hinge).or_default().push((index, corners.map(Vec3::from)));
            }
        }
    }
    for (hinge, doors) in doors_by_hinge {
        let load = loads.remove(&hinge).unwrap_or_default();
        let Some(leaf) = leaf_of(&load).filter(|leaf| doors.contains(leaf)) else {
            for door in doors {
                let [door, hinge] = [groups[door].root, hinge].map(|node| hierarchy.name_of(node));
                warnings.push(format!(
                    "node {door:?} is gone when open, since the animation of {hinge:?} moves more than a leaf; animate the leaf, or give it open_angle"
                ));
            }
            continue;
        };
        for door in doors {
            groups[door].hinges.push(hinge);
        }
        for (fitting, _) in load {
            if groups[fitting].tag.is_none_or(|tag| tag == Tag::NoFloor) {
                let pieces = groups[fitting].give_up();
                groups[leaf].adopt(pieces);
            }
        }
    }
    Ok(())
}

/// The nearest ancestor that an animation moves.
fn possible_hinge(
    geometry: &Geometry,
    channels: &Channels,
    door: &Group,
) -> Result<Option<usize>, ImportError> {
    if !door.tag.is_some_and(Tag::opens) || door.opening != Opening::default() || door.pieces.is_empty() {
        return Ok(None);
    }
    let is_moved = |nodes: &[usize]| {
        let found = channels.clips(geometry.buffers, nodes)?;
        Ok::<_, ImportError>(found.iter().any(|clip| clips::moves_anything(geometry.document, clip)))
    };
    if is_moved(&doors::driving_nodes(geometry, door))? {
        return Ok(None);
    }
    for ancestor in geometry.hierarchy.lineage(door.root).skip(1) {
        if is_moved(&[ancestor])? {
            return Ok(Some(ancestor));
        }
    }
    Ok(None)
}

/// The largest group, if all the others are smaller and close by it.
fn leaf_of(load: &[(usize, Corners)]) -> Option<usize> {
    let diagonal = |[min, max]: Corners| min.distance(max);
    let &(leaf, corners) = load.iter().max_by(|a, b| diagonal(a.1).total_cmp(&diagonal(b.1)))?;
    let margin = OVERHANG * diagonal(corners);
    let is_fitting = |other: Corners| {
        diagonal(other) < diagonal(corners)
            && other[0].cmpge(corners[0] - margin).all()
            && other[1].cmple(corners[1] + margin).all()
    };
    load.iter().all(|&(group, other)| group == leaf || is_fitting(other)).then_some(leaf)
}
