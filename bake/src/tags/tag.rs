//! What a node can be tagged as.

/// What an artist has tagged a node as, by the [suffix of its name](crate::NodeName) or by its property `nav`.
///
/// It is for importers, which choose a [`Node`](crate::Node) by it. The bake itself reads no tag from a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SceneTag {
    /// A prop.
    Obstacle,
    /// A door's leaf.
    Door,
    /// A window's leaf.
    Window,
    /// A volume that names a room.
    Sector,
    /// The space to bake.
    Bounds,
    /// Left out.
    Ignore,
    /// A named point.
    Marker,
    /// Solid, but no walker stands on it.
    NoFloor,
    /// A volume of an area.
    Area,
    /// The start of a traversal.
    From,
    /// Its end.
    To,
    /// A marker where play starts.
    Start,
}

impl SceneTag {
    /// Every tag of this release.
    pub const ALL: &'static [Self] = &[
        Self::Obstacle,
        Self::Door,
        Self::Window,
        Self::Sector,
        Self::Bounds,
        Self::Ignore,
        Self::Marker,
        Self::NoFloor,
        Self::Area,
        Self::From,
        Self::To,
        Self::Start,
    ];

    /// As it ends a name, after a hyphen: `door`, `navarea`.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Obstacle => "obstacle",
            Self::Door => "door",
            Self::Window => "window",
            Self::Sector => "sector",
            Self::Bounds => "bounds",
            Self::Ignore => "ignore",
            Self::Marker => "marker",
            Self::NoFloor => "nofloor",
            Self::Area => "navarea",
            Self::From => "navfrom",
            Self::To => "navto",
            Self::Start => "navstart",
        }
    }

    /// As the value of the property `nav`, which needs no prefix to tell it from an ordinary name: `door`, `area`.
    pub fn property(self) -> &'static str {
        self.suffix().trim_start_matches("nav")
    }

    /// The tag that the property `nav` gives. It takes either spelling, in any letter case and with spaces around it.
    pub fn from_property(value: &str) -> Option<Self> {
        let word = value.trim();
        let by_property = || Self::ALL.iter().copied().find(|tag| tag.property().eq_ignore_ascii_case(word));
        Self::from_suffix(word).or_else(by_property)
    }

    pub(super) fn from_suffix(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|tag| tag.suffix().eq_ignore_ascii_case(word))
    }
}
