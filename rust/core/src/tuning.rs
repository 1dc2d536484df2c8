//! Every number that was chosen for the strength of the search, in the order of its work.
//!
//! The greedy formula is not among them: it defines `GreedyBot`, and never changes. The *size* of a
//! budget is its number of simulations, or about as many as its time buys.

/// How many placements the network judges beyond one of each group.
pub mod looks {
    /// When it plays with no search, and in its training.
    pub const ALONE: usize = 32;
    pub const LEARNING: usize = 10;
    /// At the root of a search, for each unit of the size.
    pub const ROOT: f32 = 2.0;
    /// In its tree, for the searcher and for the others.
    pub const OWN: usize = 12;
    pub const OTHERS: usize = 2;
    /// The points of promise that a group loses with each look that finds nothing better.
    pub const WEAR: f32 = 0.1;
}

/// The root of a search with rollouts.
pub mod root {
    /// It tries this many candidates for each unit of the root of the size, and at most so many.
    pub const CANDIDATES: f32 = 1.2;
    pub const MAX_CANDIDATES: usize = 64;
    /// The points that each further placement of a group is taken to lose.
    pub const REPEAT: f32 = 0.4;
    /// The scale of root noise, in points of regret.
    pub const NOISE: f32 = 4.0;
    /// What a point of regret takes from a candidate's sum of rewards.
    pub const TRUST: f32 = 0.15;
    /// A deficit in reward that costs a dropped action all but `1 / e` of its visits.
    pub const TOLERANCE: f64 = 0.01;
}

/// The tree below each candidate.
pub mod tree {
    /// A node gets edges on this visit. Until then its mover plays greedily, which is far quicker.
    pub const EXPAND_AFTER: f32 = 3.0;
    pub const MAX_EDGES: usize = 12;
    /// A node has one edge open, and this many more for each unit of the root of its visits.
    pub const WIDENING: f32 = 0.55;
    pub const EXPLORATION: f32 = 0.15;
    /// What a point of regret takes from an edge's sum of rewards.
    pub const TRUST: f32 = 0.3;
}

/// Where a simulation ends, and what that is worth. A pair is for building and for dismantling.
pub mod leaf {
    /// A forecast is taken after every so many turns, and gets this part of the weight that is left.
    pub const STRIDE: usize = 2;
    pub const PART: f32 = 0.3;
    /// From each size on: the turns of a simulation, and those whose nodes get edges on the first
    /// visit. The network plays them, which pays only once more greedy samples tell nothing new.
    pub const DEPTHS: [(f32, [[usize; 2]; 2]); 3] =
        [(0.0, [[4, 1], [6, 2]]), (400.0, [[6, 1], [6, 6]]), (1500.0, [[8, 2], [8, 8]])];
    /// The lead, in points, that makes a win `e` times as likely: while building, and later.
    pub const DOUBT_BUILDING: f32 = 10.0;
    pub const DOUBT: f32 = 0.5;
    pub const DOUBT_PER_TILE: f32 = 0.4;
}

/// When endgames are solved and not sampled. Their effort is their tiles, and a part of their cards.
pub mod endgame {
    pub const EFFORT_PER_CARD: f32 = 0.5;
    /// The effort within reach of one simulation, of each doubling of the size, and of any size.
    pub const REACH: f32 = 7.0;
    pub const REACH_PER_DOUBLING: f32 = 0.75;
    pub const MAX_REACH: f32 = 17.0;
}

/// The guided search. Its other constants are arguments, in `Guidance`.
pub mod guided {
    /// The most of the budget that the first visit of each action may take.
    pub const FIRST_SWEEP: f64 = 2.0 / 3.0;
    /// A sweep adds at most this part to an action's visits, since they learn nothing from each other.
    pub const SWEEP_GROWTH: f64 = 0.5;
    /// A node below the root keeps this many actions, those with the highest logits.
    pub const MAX_EDGES: usize = 64;
    /// An action whose logit is this far below the highest is never tried.
    pub const HOPELESS: f32 = 50.0;
    /// Values that lie closer together than this are not stretched any further.
    pub const MIN_SPREAD: f32 = 0.02;
    /// An action's visits meet this many worlds, and as many more as the root of their number.
    pub const WORLDS: u32 = 2;
    /// With no more tiles than this left, certain wins are worked out.
    pub const CERTAIN_TILES: usize = 4;
}

/// Rating actions.
pub mod rating {
    /// The turns of a simulation, and those that the network plays.
    pub const TURNS: usize = 6;
    pub const CAREFUL: usize = 2;
    /// With no more tiles than this left, the game is played to its end.
    pub const LATE: usize = 12;
}

/// From a forecast to a win chance, fitted to games of greedy, network and searching players alike.
/// `benches/reviews.py` shows how well. The *stake* is the two largest sizes less the smallest.
pub mod odds {
    /// A lead of this many times the doubt is taken for a sure win.
    pub const HOPELESS: f32 = 7.0;
    /// Points that are scored are surer than those forecast, and count this part more: while
    /// building, and later.
    pub const BANKED: [f32; 2] = [0.14, 0.05];
    /// The log odds by which a simulation flatters a builder, who plays on knowing the other hand.
    /// A high stake shows opponents who block less than the network expects. More of them dilute both.
    pub const FLATTERY: f32 = 0.27;
    pub const FLATTERY_PER_STAKE: f32 = 0.014;

    /// The lead, in points, that makes a win `e` times as likely.
    pub mod doubt {
        /// For each tile in the bag, and each unit of the stake.
        pub const BUILDING: f32 = 0.32;
        /// For each tile on the field and each unit of the stake, beyond `SPENT` of them.
        pub const DISMANTLING: f32 = 0.094;
        pub const SPENT: f32 = 13.0;
        pub const LEAST: f32 = 0.5;
        /// Its factor for 2, 3 and 4 players.
        pub const BY_PLAYERS: [f32; 3] = [1.0, 0.76, 0.67];
    }
}
