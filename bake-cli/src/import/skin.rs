//! Vertices that follow joints instead of their node.

use glam::{DAffine3, DMat4, DVec3};

use super::Problem;
use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::lookup;
use super::error::malformed;
use super::primitive::Influences;

/// For each joint, the transform from the mesh's space to the world.
pub struct Skin(Vec<DAffine3>);

impl Skin {
    pub fn open(
        buffers: &Buffers,
        skin: usize,
        world_of: impl Fn(usize) -> DAffine3,
    ) -> Result<Self, Problem> {
        let skin = lookup(&buffers.document.skins, skin, "skin")?;
        let inverse_binds = skin.inverse_bind_matrices;
        let inverse_binds = inverse_binds
            .map(|index| Accessor::<16>::open(buffers, index.value(), "inverse bind matrices"))
            .transpose()?;
        if inverse_binds.as_ref().is_some_and(|matrices| matrices.count() < skin.joints.len()) {
            return Err(malformed!("the skin has fewer inverse bind matrices than joints"));
        }
        let joints = skin.joints.iter().enumerate().map(|(number, joint)| {
            lookup(&buffers.document.nodes, joint.value(), "joint node")?;
            let inverse_bind = inverse_binds
                .as_ref()
                .map_or(DMat4::IDENTITY, |all| DMat4::from_cols_array(&all.get(number)));
            Ok(world_of(joint.value()) * DAffine3::from_mat4(inverse_bind))
        });
        joints.collect::<Result<_, _>>().map(Self)
    }

    /// Moves `vertex` from `position` into the world. `influences` must not be empty.
    pub fn place(&self, influences: &[Influences], vertex: usize, position: DVec3) -> Result<DVec3, Problem> {
        let follow = |joint: f64| Ok(lookup(&self.0, joint as usize, "joint")?.transform_point3(position));
        let (mut sum, mut total_weight) = (DVec3::ZERO, 0.0);
        for set in influences {
            let pulls = set.joints.get(vertex).into_iter().zip(set.weights.get(vertex));
            for (joint, weight) in pulls.filter(|&(_, weight)| weight != 0.0) {
                sum += follow(joint)? * weight;
                total_weight += weight;
            }
        }
        // Renderers bind a vertex that has no weights to its first joint.
        if total_weight == 0.0 { follow(influences[0].joints.get(vertex)[0]) } else { Ok(sum / total_weight) }
    }
}
