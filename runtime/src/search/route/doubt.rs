//! Judges whether a flyer's taut line may have a much shorter rival, from what its search has met.

/// From a way through this many sectors to one through that many, a line may be up to this share longer without being in
/// doubt.
const MANY_SECTORS: [f32; 2] = [6.0, 12.0];
const SECTORS_ALLOWANCE: f32 = 0.08;
/// The same from cells of this many boxes to cells of that many, where no sectors guide the search. Among sectors, so
/// many boxes mostly mean oblique walls, behind which there may well be a shorter way.
const CLUTTERED: [f32; 2] = [48.0, 112.0];
const CLUTTER_ALLOWANCE: f32 = 0.05;
/// The same for a hasty request, anywhere.
const HASTY_ALLOWANCE: f32 = 0.2;
/// Without sectors to guide it, the quick search over pieces overrates a way through a building. So a line of this many
/// times the straight one is then in doubt, whatever that search says: in the open, and among clutter.
const LONG_WAY_ROUND: [f32; 2] = [1.1, 1.15];

/// A trip without sectors grows *dear* from a first round of this many nodes to one of that many, and from cells of this
/// many boxes to cells of that many.
const DEAR_NODES: [f32; 2] = [60.0, 240.0];
const DEAR_CELLS: [f32; 2] = [45.0, 68.0];

/// A dear trip's long way round is in doubt only from this many times the estimate: in the open, and among clutter.
const DEAR_WAY_ROUND: [f32; 2] = [0.92, 1.03];

/// A line of this many times the least estimate of the coarse searches has met a detour that they cannot see: on a usual
/// trip, and on the dearest.
const UNEXPLAINED: [f32; 2] = [1.1, 1.14];

/// What makes every line longer than the coarse graphs say, the untried ones too. A second round would then be dear, and
/// would find the same way again.
#[derive(Debug, Clone, Copy, Default)]
pub struct Bias {
    /// Of the boxes that were expanded, and of all the boxes in their cells: how finely clutter cuts the free space.
    cells: u32,
    boxes: f32,
    /// Those along the way. Over many, what each is underrated by evens out.
    pub sectors: usize,
    /// Those that the first round expanded.
    pub nodes: u32,
}

impl Bias {
    /// Hears of the cell of each box that is expanded.
    pub fn note_cell(&mut self, boxes: usize) {
        self.cells += 1;
        self.boxes += boxes as f32;
    }

    /// The longest line that is not in doubt, given the least estimate that the coarse searches have left untried.
    pub fn trusted_length(self, untried: f32, straight: f32, is_hasty: bool) -> f32 {
        if is_hasty || untried.is_infinite() {
            untried * (1.0 + HASTY_ALLOWANCE)
        } else if self.sectors > 0 {
            untried * (1.0 + SECTORS_ALLOWANCE * share_of(self.sectors as f32, MANY_SECTORS))
        } else {
            let clutter = share_of(self.boxes_per_cell(), CLUTTERED);
            let allowed = untried * (1.0 + CLUTTER_ALLOWANCE * clutter);
            let long_way_round = between(LONG_WAY_ROUND, clutter) * straight;
            let dear_way_round = self.dearness() * untried * between(DEAR_WAY_ROUND, clutter);
            allowed.min(long_way_round.max(dear_way_round))
        }
    }

    /// Whether a line is far longer than the least that the coarse searches expect.
    pub fn is_unexplained(self, length: f32, expected: f32) -> bool {
        length > between(UNEXPLAINED, self.dearness()) * expected
    }

    /// From 0 to 1: how much more than usual a second round would cost.
    pub fn dearness(self) -> f32 {
        if self.sectors > 0 {
            return 0.0;
        }
        share_of(self.boxes_per_cell(), DEAR_CELLS) * share_of(self.nodes as f32, DEAR_NODES)
    }

    fn boxes_per_cell(self) -> f32 {
        self.boxes / self.cells.max(1) as f32
    }
}

/// How far a value lies from one bound to the other, from 0 to 1.
pub fn share_of(value: f32, [low, high]: [f32; 2]) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

/// The reverse of [`share_of`].
pub fn between([from, to]: [f32; 2], share: f32) -> f32 {
    from + share * (to - from)
}
