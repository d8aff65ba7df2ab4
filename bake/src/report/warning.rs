//! What the maker of a level should hear about.

/// Something that looks like a mistake, but does not stop a bake. Lengths are in metres.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// A walker's step is less than a voxel, so it may lose stairs and kerbs.
    #[non_exhaustive]
    StepTooSmall {
        /// The walker's name.
        agent: String,
        /// A voxel size that keeps the step. `None` if the limits allow none.
        voxel_size: Option<f64>,
    },
    /// `doorway` is more than the voxel size allows.
    #[non_exhaustive]
    DoorwayTooWide {
        /// The width that was used in its place.
        widest: f64,
    },
    /// A few nodes lie far beyond all the rest, and so stretch the bounds.
    #[non_exhaustive]
    StrayNode {
        /// The name of the farthest.
        node: String,
        /// How many more there are.
        others: usize,
        /// How far it extends from the middle of the level.
        distance: f64,
        /// How far the rest of the level does.
        rest: f64,
    },
    /// The scene is so wide that it may not be in metres.
    #[non_exhaustive]
    SuspiciousUnits {
        /// Its longest side.
        width: f64,
    },
    /// One node has nearly all of the surface. This is told only as the cause of a level that is too large.
    #[non_exhaustive]
    DominantNode {
        /// Its name.
        node: String,
    },
    /// A sector volume holds no free space of its own, so no sector has its name.
    #[non_exhaustive]
    EmptySector {
        /// Its name.
        node: String,
    },
    /// None of the static geometry lies within the bounds.
    NothingInBounds,
    /// The level is so large that the automatic voxel size is coarser than suits a walker.
    #[non_exhaustive]
    CoarseVoxels {
        /// The walker's name.
        agent: String,
        /// The voxel size that was chosen.
        chosen: f64,
        /// It may miss openings that are narrower than this.
        width: f64,
        /// Or lower than this.
        height: f64,
        /// Whether it may lose stairs too.
        stairs: bool,
        /// The voxel size that would suit it, or the nearest that the limits allow, which can be `chosen`.
        voxel_size: f64,
        /// Whether `voxel_size` suits it. If not, only a smaller level does.
        suits: bool,
    },
    /// An agent fits through an untagged opening, but not at this voxel size, and has no other way round.
    ///
    /// Only the few that cut off the most are told.
    #[non_exhaustive]
    MissedOpening {
        /// The agent's name.
        agent: String,
        /// A point in the opening. A walker's is at about the height of its feet.
        position: [f32; 3],
        /// A voxel size at which it gets through.
        voxel_size: f64,
    },
    /// No part of a volume or a floor of an area lies within the bounds.
    #[non_exhaustive]
    AreaOutOfBounds {
        /// Its node's name.
        node: String,
    },
    /// Nobody can use a traversal, since none of its agents fits near both of its ends.
    #[non_exhaustive]
    UnusableTraversal {
        /// Its name.
        node: String,
        /// The end to blame.
        position: [f32; 3],
    },
    /// A traversal lists an agent that is not being baked.
    #[non_exhaustive]
    UnknownAgent {
        /// The traversal's name.
        node: String,
        /// The name that it lists.
        agent: String,
    },
    /// An agent fits near no place where play starts, so its main region was found from the level.
    #[non_exhaustive]
    UnusableStart {
        /// The agent's name.
        agent: String,
        /// The name of the first start, if that is a marker.
        marker: Option<String>,
        /// Where that start is.
        position: [f32; 3],
    },
}
