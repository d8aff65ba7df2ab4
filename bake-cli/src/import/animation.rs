//! Where animations leave the nodes that they move.

use glam::{DAffine3, DQuat, DVec3};
use gltf::json::animation::Interpolation;
use gltf::json::validation::Checked;
use rustc_hash::FxHashMap;

use super::accessor::{Accessor, declared_count};
use super::buffers::Buffers;
use super::document::{Animation, Channel, Document, lookup};
use super::error::malformed;
use super::hierarchy::{local_transform, scale_rotation_translation, unit_rotation};
use super::{ImportError, Problem};

/// Keyframes are `f32`, so one that repeats the exported pose differs from it by about this share.
const KEYFRAME_ROUNDING: f64 = 1e-5;

/// The channels that drive each node, the most likely to open a door first.
pub struct Channels<'a>(FxHashMap<usize, Vec<(&'a Animation, &'a Channel)>>);

/// What the last keyframes change, by node.
#[derive(Default)]
pub struct EndPose(FxHashMap<usize, NodeEnd>);

#[derive(Default, PartialEq)]
struct NodeEnd {
    translation: Option<DVec3>,
    rotation: Option<DQuat>,
    scale: Option<DVec3>,
    morph_weights: Option<Vec<f32>>,
}

impl<'a> Channels<'a> {
    pub fn new(document: &'a Document) -> Self {
        let mut animations: Vec<&Animation> = document.animations.iter().collect();
        animations.sort_by_cached_key(|animation| {
            let name = animation.name.as_deref().unwrap_or_default().to_lowercase();
            (!name.contains("open"), name)
        });
        let mut by_node = FxHashMap::<_, Vec<_>>::default();
        for animation in animations {
            for channel in &animation.channels {
                if let Some(node) = channel.target.node.filter(|&node| node < document.nodes.len()) {
                    by_node.entry(node).or_default().push((animation, channel));
                }
            }
        }
        Self(by_node)
    }

    /// Where `nodes` end up, or `None` if no channel drives any of them.
    ///
    /// Each property takes the first channel that leaves it changed. So a closing animation loses to
    /// an opening one, and two leaves with an animation each both open.
    pub fn end_pose(&self, buffers: &Buffers, nodes: &[usize]) -> Result<Option<EndPose>, ImportError> {
        let mut pose = EndPose::default();
        for (&node, channels) in nodes.iter().filter_map(|node| self.0.get_key_value(node)) {
            let end = pose.0.entry(node).or_default();
            for (animation, channel) in channels {
                end.offer(buffers, node, animation, channel)
                    .map_err(|problem| buffers.document.blame(node, problem))?;
            }
        }
        Ok((!pose.0.is_empty()).then_some(pose))
    }
}

impl EndPose {
    pub fn changes_nothing(&self) -> bool {
        self.0.values().all(|end| *end == NodeEnd::default())
    }

    pub fn local_transform(&self, document: &Document, node: usize) -> DAffine3 {
        let Some(end) = self.0.get(&node) else { return local_transform(&document.nodes[node]) };
        let (scale, rotation, translation) = scale_rotation_translation(&document.nodes[node]);
        DAffine3::from_scale_rotation_translation(
            end.scale.unwrap_or(scale),
            end.rotation.unwrap_or(rotation),
            end.translation.unwrap_or(translation),
        )
    }

    pub fn morph_weights(&self, node: usize) -> Option<&[f32]> {
        self.0.get(&node)?.morph_weights.as_deref()
    }
}

impl NodeEnd {
    /// Takes the channel's last value if its property is still unchanged and the value changes it.
    fn offer(
        &mut self,
        buffers: &Buffers,
        node: usize,
        animation: &Animation,
        channel: &Channel,
    ) -> Result<(), Problem> {
        let (scale, rotation, translation) = scale_rotation_translation(&buffers.document.nodes[node]);
        let keys = || Keyframes::new(buffers, animation, channel);
        match channel.target.path.as_str() {
            "translation" if self.translation.is_none() => {
                self.translation = Some(keys()?.last()?.into()).filter(|&end| !is_near(end, translation));
            }
            "scale" if self.scale.is_none() => {
                self.scale = Some(keys()?.last()?.into()).filter(|&end| !is_near(end, scale));
            }
            "rotation" if self.rotation.is_none() => {
                self.rotation =
                    Some(unit_rotation(keys()?.last()?)).filter(|&end| !is_same_turn(end, rotation));
            }
            "weights" if self.morph_weights.is_none() => {
                let exported = buffers.document.morph_weights(node).iter().chain(std::iter::repeat(&0.0));
                let end = keys()?.last_weights(morph_target_count(buffers.document, node))?;
                self.morph_weights = Some(end).filter(|end| end.iter().zip(exported).any(|(a, b)| a != b));
            }
            _ => {}
        }
        Ok(())
    }
}

fn is_near(a: DVec3, b: DVec3) -> bool {
    a.abs_diff_eq(b, KEYFRAME_ROUNDING * b.abs().max_element().max(1.0))
}

fn is_same_turn(a: DQuat, b: DQuat) -> bool {
    a.abs_diff_eq(b, KEYFRAME_ROUNDING) || a.abs_diff_eq(-b, KEYFRAME_ROUNDING)
}

fn morph_target_count(document: &Document, node: usize) -> usize {
    let mesh = document.nodes[node].mesh.and_then(|mesh| document.meshes.get(mesh));
    let primitives = mesh.iter().flat_map(|mesh| &mesh.primitives);
    primitives.filter_map(|primitive| primitive.targets.as_ref()).map(Vec::len).max().unwrap_or(0)
}

/// The output values of one channel.
struct Keyframes<'a> {
    buffers: &'a Buffers<'a>,
    accessor: usize,
    /// A cubic spline stores a tangent after each value.
    ends_with_tangent: bool,
}

impl<'a> Keyframes<'a> {
    fn new(buffers: &'a Buffers<'a>, animation: &Animation, channel: &Channel) -> Result<Self, Problem> {
        let sampler = lookup(&animation.samplers, channel.sampler, "animation sampler")?;
        let ends_with_tangent = sampler.interpolation == Checked::Valid(Interpolation::CubicSpline);
        Ok(Self { buffers, accessor: sampler.output.value(), ends_with_tangent })
    }

    /// Where the last keyframe starts, if a keyframe is `width` elements.
    fn start_of_last(&self, width: usize) -> Result<usize, Problem> {
        let from_end = if self.ends_with_tangent { 2 * width } else { width };
        let start = declared_count(self.buffers.document, self.accessor)?.checked_sub(from_end);
        start.ok_or_else(|| malformed!("accessor {} holds no whole keyframe", self.accessor))
    }

    fn last<const N: usize>(&self) -> Result<[f64; N], Problem> {
        Ok(Accessor::open(self.buffers, self.accessor, "keyframes")?.get(self.start_of_last(1)?))
    }

    fn last_weights(&self, targets: usize) -> Result<Vec<f32>, Problem> {
        let weights = Accessor::<1>::open(self.buffers, self.accessor, "keyframes")?;
        let start = self.start_of_last(targets)?;
        Ok((start..start + targets).map(|index| weights.get(index)[0] as f32).collect())
    }
}
