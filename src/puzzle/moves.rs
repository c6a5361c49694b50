//! The legal moves (Definitions 2 and 5 of the paper).

use std::fmt;

use itertools::{Either, iproduct};

use super::layout::{Layout, Puzzle};
use super::position::Position;

/// A move, which displays in the notation of plans.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// `m3 p2 home`: go into a siding, and come back with `hold` wagons in all.
    Shunt {
        /// The siding, from 1.
        siding: usize,
        /// How many wagons are in the headshunt afterwards.
        hold: usize,
    },
    /// `0>2`: put the top card of one pile on another.
    Card {
        /// The pile that loses the card, from 0.
        from: usize,
        /// The pile that gains it.
        to: usize,
    },
}

/// Why a move cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    /// A card move in an inglenook, or a shunting move among cards.
    #[error("it is a move of the other puzzle")]
    OtherPuzzle,
    /// The position is not one of this layout's.
    #[error("the position belongs to another layout")]
    OtherLayout,
    /// The move names a track that the layout lacks.
    #[error("there is no {0}")]
    NoSuchTrack(String),
    /// The move leaves the position as it is.
    #[error("it moves nothing")]
    MovesNothing,
    /// The track has too few wagons.
    #[error("it takes {wanted} from {track}, which has {present}")]
    TooFew {
        /// The track's name.
        track: String,
        /// How many wagons the move takes.
        wanted: usize,
        /// How many there are.
        present: usize,
    },
    /// The track is too short.
    #[error("it puts {wanted} in {track}, which has room for {free} more")]
    NoRoom {
        /// The track's name.
        track: String,
        /// How many wagons the move brings.
        wanted: usize,
        /// How many more would fit.
        free: usize,
    },
}

impl Layout {
    /// Makes a move. An illegal one leaves `position` as it was.
    pub fn play(&self, position: &mut Position, step: Move) -> Result<(), IllegalMove> {
        if !self.has_graph_of(position.layout()) {
            return Err(IllegalMove::OtherLayout);
        }
        let stacks = &mut position.stacks;
        let (from, to, wanted) = match (self.puzzle(), step) {
            (Puzzle::Inglenook, Move::Shunt { siding: 0, .. }) => {
                return Err(IllegalMove::NoSuchTrack("siding 0".into()));
            }
            (Puzzle::Inglenook, Move::Shunt { .. }) | (Puzzle::Cards, Move::Card { .. }) => {
                step.carries(stacks[0].len())
            }
            _ => return Err(IllegalMove::OtherPuzzle),
        };
        if from.max(to) >= self.tracks() {
            return Err(IllegalMove::NoSuchTrack(self.track_name(from.max(to))));
        }
        let Some([source, target]) =
            stacks.get_disjoint_mut([from, to]).ok().filter(|_| wanted > 0)
        else {
            return Err(IllegalMove::MovesNothing);
        };
        let (present, free) = (source.len(), self.capacities()[to] - target.len());
        if wanted > present {
            return Err(IllegalMove::TooFew { track: self.track_name(from), wanted, present });
        }
        if wanted > free {
            return Err(IllegalMove::NoRoom { track: self.track_name(to), wanted, free });
        }
        target.extend(source.drain(present - wanted..).rev());
        Ok(())
    }

    /// Every legal move from `position`, on the layout that it belongs to.
    pub fn moves(&self, position: &Position) -> impl Iterator<Item = Move> {
        position.layout().moves_of_shape(|track| position.stacks[track].len())
    }

    /// Every legal move from a position whose tracks have these lengths.
    pub(crate) fn moves_of_shape(
        &self,
        length: impl Fn(usize) -> usize + Copy,
    ) -> impl Iterator<Item = Move> {
        match self.headshunt() {
            Some(headshunt) => Either::Left((1..self.tracks()).flat_map(move |siding| {
                let train = length(0) + length(siding);
                (train.saturating_sub(self.capacities()[siding])..=train.min(headshunt))
                    .filter(move |&hold| hold != length(0))
                    .map(move |hold| Move::Shunt { siding, hold })
            })),
            None => {
                let sources = (0..self.tracks()).filter(move |&pile| length(pile) > 0);
                let targets =
                    (0..self.tracks()).filter(move |&pile| length(pile) < self.capacities()[pile]);
                let pairs = iproduct!(sources, targets).filter(|(from, to)| from != to);
                Either::Right(pairs.map(|(from, to)| Move::Card { from, to }))
            }
        }
    }

    /// Every legal move from `position`, with the position that it leads to.
    pub fn neighbours(&self, position: &Position) -> impl Iterator<Item = (Move, Position)> {
        self.moves(position).map(|step| {
            let mut next = position.clone();
            position.layout().play(&mut next, step).expect("`moves` lists legal moves");
            (step, next)
        })
    }
}

impl Move {
    /// Of two plans from one position, the first is that whose first differing move has the least.
    pub(crate) fn precedence(self, position: &Position) -> (usize, usize, usize) {
        let held = position.stacks[0].len();
        match self {
            Self::Shunt { siding, hold } => (siding, usize::from(hold > held), hold.abs_diff(held)),
            Self::Card { from, to } => (from.max(to), from.min(to), from),
        }
    }

    /// The track that loses wagons, the track that gains them, and how many, if track 0 has `held`.
    pub(crate) fn carries(self, held: usize) -> (usize, usize, usize) {
        match self {
            Self::Card { from, to } => (from, to, 1),
            Self::Shunt { siding, hold } if hold > held => (siding, 0, hold - held),
            Self::Shunt { siding, hold } => (0, siding, held - hold),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Shunt { siding, hold } => write!(out, "m{siding} p{hold} home"),
            Self::Card { from, to } => write!(out, "{from}>{to}"),
        }
    }
}
