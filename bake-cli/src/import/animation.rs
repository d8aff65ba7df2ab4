//! Where animations find and leave the nodes that they move.

use std::collections::BTreeMap;

use glam::{DAffine3, DQuat, DVec4};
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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    /// Of this morph target.
    Weight(usize),
}

/// One animated property of one node. Its values have up to four numbers, and zeros after those.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    pub node: usize,
    pub property: Property,
}

/// The first and the last keyframe of one target.
pub struct Track {
    pub target: Target,
    pub start: DVec4,
    pub end: DVec4,
}

/// The part of an animation that drives some nodes.
pub struct Clip<'a> {
    pub name: &'a str,
    pub tracks: Vec<Track>,
}

/// The values that differ from those in the file.
#[derive(Clone, Default, PartialEq)]
pub struct Posture(pub BTreeMap<Target, DVec4>);

/// The channels that drive each node.
pub struct Channels<'a>(FxHashMap<usize, Vec<Driver<'a>>>);

struct Driver<'a> {
    animation: usize,
    channel: &'a Channel,
    /// `translation`, `weights`, `weights/2` and so on.
    path: &'a str,
}

impl<'a> Channels<'a> {
    pub fn new(document: &'a Document) -> Self {
        let mut by_node = FxHashMap::<_, Vec<_>>::default();
        for (animation, Animation { channels, .. }) in document.animations.iter().enumerate() {
            for channel in channels {
                if let Some((node, path)) =
                    node_and_path(channel).filter(|&(node, _)| node < document.nodes.len())
                {
                    by_node.entry(node).or_default().push(Driver { animation, channel, path });
                }
            }
        }
        Self(by_node)
    }

    /// The animations that move any of `nodes`, in the file's order.
    pub fn clips(&self, buffers: &Buffers<'a>, nodes: &[usize]) -> Result<Vec<Clip<'a>>, ImportError> {
        let document = buffers.document;
        let mut clips = BTreeMap::new();
        for (&node, drivers) in nodes.iter().filter_map(|node| self.0.get_key_value(node)) {
            for driver in drivers {
                let tracks = driver.tracks(buffers, node).map_err(|problem| document.blame(node, problem))?;
                let name = document.animations[driver.animation].name.as_deref().unwrap_or_default();
                clips
                    .entry(driver.animation)
                    .or_insert(Clip { name, tracks: Vec::new() })
                    .tracks
                    .extend(tracks);
            }
        }
        Ok(clips.into_values().filter(|clip| !clip.tracks.is_empty()).collect())
    }
}

/// `KHR_animation_pointer` gives both in one text, such as `/nodes/6/translation`.
fn node_and_path(channel: &Channel) -> Option<(usize, &str)> {
    match &channel.target.extensions.pointer {
        Some(pointer) if channel.target.path == "pointer" => {
            let (node, path) = pointer["pointer"].as_str()?.strip_prefix("/nodes/")?.split_once('/')?;
            Some((node.parse().ok()?, path))
        }
        _ => Some((channel.target.node?, &channel.target.path)),
    }
}

impl Driver<'_> {
    fn tracks(&self, buffers: &Buffers, node: usize) -> Result<Vec<Track>, Problem> {
        let animation = &buffers.document.animations[self.animation];
        let keys = || Keyframes::new(buffers, animation, self.channel);
        let track =
            |property, [start, end]: [DVec4; 2]| Track { target: Target { node, property }, start, end };
        let morph_targets = morph_target_count(buffers.document, node);
        let one_weight = self.path.strip_prefix("weights/").and_then(|number| number.parse().ok());
        Ok(match (self.path, one_weight) {
            ("translation", _) => vec![track(Property::Translation, keys()?.ends::<3>(1, 0)?)],
            ("scale", _) => vec![track(Property::Scale, keys()?.ends::<3>(1, 0)?)],
            ("rotation", _) => {
                let ends = keys()?.ends::<4>(1, 0)?.map(|turn| unit_rotation(turn.into()).into());
                vec![track(Property::Rotation, ends)]
            }
            ("weights", _) => (0..morph_targets)
                .map(|number| Ok(track(Property::Weight(number), keys()?.ends::<1>(morph_targets, number)?)))
                .collect::<Result<_, Problem>>()?,
            (_, Some(number)) if number < morph_targets => {
                vec![track(Property::Weight(number), keys()?.ends::<1>(1, 0)?)]
            }
            _ => Vec::new(),
        })
    }
}

impl Target {
    /// Whether two values differ by more than `slack`, and than rounding explains.
    pub fn differs(self, a: DVec4, b: DVec4, slack: f64) -> bool {
        let tolerance = slack + KEYFRAME_ROUNDING * b.abs().max_element().max(1.0);
        // A quaternion and its negative are the same turn.
        !(a.abs_diff_eq(b, tolerance)
            || (self.property == Property::Rotation && a.abs_diff_eq(-b, tolerance)))
    }

    pub fn exported(self, document: &Document) -> DVec4 {
        let (scale, rotation, translation) = scale_rotation_translation(&document.nodes[self.node]);
        match self.property {
            Property::Translation => translation.extend(0.0),
            Property::Rotation => rotation.into(),
            Property::Scale => scale.extend(0.0),
            Property::Weight(number) => {
                DVec4::X * f64::from(document.morph_weights(self.node).get(number).copied().unwrap_or(0.0))
            }
        }
    }
}

impl Posture {
    pub fn value(&self, document: &Document, target: Target) -> DVec4 {
        self.0.get(&target).copied().unwrap_or_else(|| target.exported(document))
    }

    pub fn local_transform(&self, document: &Document, node: usize) -> DAffine3 {
        let targets = [Property::Scale, Property::Rotation, Property::Translation]
            .map(|property| Target { node, property });
        if !targets.iter().any(|target| self.0.contains_key(target)) {
            return local_transform(&document.nodes[node]);
        }
        let [scale, rotation, translation] = targets.map(|target| self.value(document, target));
        DAffine3::from_scale_rotation_translation(
            scale.truncate(),
            DQuat::from_vec4(rotation),
            translation.truncate(),
        )
    }

    pub fn morph_weights(&self, document: &Document, node: usize) -> Vec<f32> {
        let weight =
            |number| self.value(document, Target { node, property: Property::Weight(number) }).x as f32;
        (0..morph_target_count(document, node)).map(weight).collect()
    }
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
    /// A cubic spline stores a tangent before and after each value.
    has_tangents: bool,
}

impl<'a> Keyframes<'a> {
    fn new(buffers: &'a Buffers<'a>, animation: &Animation, channel: &Channel) -> Result<Self, Problem> {
        let sampler = lookup(&animation.samplers, channel.sampler, "animation sampler")?;
        let has_tangents = sampler.interpolation == Checked::Valid(Interpolation::CubicSpline);
        Ok(Self { buffers, accessor: sampler.output.value(), has_tangents })
    }

    /// Element `place` of the first and of the last value, where a value is `width` elements of `N` numbers.
    fn ends<const N: usize>(&self, width: usize, place: usize) -> Result<[DVec4; 2], Problem> {
        let tangent = if self.has_tangents { width } else { 0 };
        let last = declared_count(self.buffers.document, self.accessor)?.checked_sub(width + tangent);
        let last = last.ok_or_else(|| malformed!("accessor {} holds no whole keyframe", self.accessor))?;
        let values = Accessor::<N>::open(self.buffers, self.accessor, "keyframes")?;
        Ok([tangent, last].map(|start| {
            let mut numbers = [0.0; 4];
            numbers[..N].copy_from_slice(&values.get(start + place));
            numbers.into()
        }))
    }
}
