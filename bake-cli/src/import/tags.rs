//! The families of tags that the importer treats alike.

pub use navbake_bake::SceneTag as Tag;

pub trait TagFamily: Copy {
    fn is_marker(self) -> bool;
    /// Of a traversal.
    fn is_end(self) -> bool;
    fn opens(self) -> bool;
    fn is_solid(self) -> bool;
    fn is_volume(self) -> bool;
    fn moves(self) -> bool;
}

impl TagFamily for Tag {
    fn is_marker(self) -> bool {
        matches!(self, Self::Marker | Self::Start)
    }

    fn is_end(self) -> bool {
        matches!(self, Self::From | Self::To)
    }

    fn opens(self) -> bool {
        matches!(self, Self::Door | Self::Window)
    }

    fn is_solid(self) -> bool {
        self == Self::NoFloor || self.moves()
    }

    fn is_volume(self) -> bool {
        matches!(self, Self::Sector | Self::Bounds | Self::Area)
    }

    fn moves(self) -> bool {
        self == Self::Obstacle || self.opens()
    }
}
