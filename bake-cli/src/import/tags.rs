//! What a node can be tagged as.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tag {
    Obstacle,
    Door,
    Window,
    Sector,
    Bounds,
    Ignore,
    Marker,
    NoFloor,
    Area,
    /// The start of a traversal.
    From,
    /// Its end.
    To,
    /// A marker where play starts.
    Start,
}

impl Tag {
    pub const ALL: [Self; 12] = [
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

    /// As a suffix, a flag and a key.
    pub fn word(self) -> &'static str {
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

    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tag| tag.word().eq_ignore_ascii_case(word))
    }

    /// As the value of the property `nav`, which needs no prefix to tell it from an ordinary name.
    pub fn property(self) -> &'static str {
        self.word().trim_start_matches("nav")
    }

    pub fn from_property(word: &str) -> Option<Self> {
        Self::from_word(word).or(Self::ALL.into_iter().find(|tag| tag.property().eq_ignore_ascii_case(word)))
    }

    pub fn is_marker(self) -> bool {
        matches!(self, Self::Marker | Self::Start)
    }

    pub fn is_end(self) -> bool {
        matches!(self, Self::From | Self::To)
    }

    pub fn opens(self) -> bool {
        matches!(self, Self::Door | Self::Window)
    }

    pub fn is_solid(self) -> bool {
        self == Self::NoFloor || self.moves()
    }

    pub fn is_volume(self) -> bool {
        matches!(self, Self::Sector | Self::Bounds | Self::Area)
    }

    pub fn moves(self) -> bool {
        self == Self::Obstacle || self.opens()
    }
}
