//! Lower bounds that need no memory, and so serve on a layout of any size.

mod cards;
mod line;
mod shunting;
mod target;

pub use self::cards::Scratch;
use self::line::Line;
use self::shunting::Couplings;
use self::target::Target;
use crate::puzzle::{Layout, Move, Pattern, Position, Puzzle};

/// The counting bounds for a union of patterns.
pub struct Counting {
    goals: Vec<Goal>,
    /// Whether the goal is one position.
    single: bool,
}

struct Goal {
    target: Target,
    couplings: Option<Couplings>,
    line: Option<Line>,
}

impl Counting {
    pub fn new(layout: &Layout, patterns: &[Pattern]) -> Self {
        let is_cards = layout.puzzle() == Puzzle::Cards;
        let goal = |pattern: &Pattern| Goal {
            target: Target::new(layout, pattern),
            couplings: (!is_cards).then(|| Couplings::new(layout, pattern)),
            line: pattern.as_position().and_then(|end| Line::new(layout, &end)),
        };
        let single = matches!(patterns, [only] if only.as_position().is_some());
        Self { goals: patterns.iter().map(goal).collect(), single }
    }

    /// A lower bound on the moves from `position`. It may stop short once it is past `enough`.
    pub fn at_least(
        &self,
        layout: &Layout,
        position: &Position,
        enough: usize,
        scratch: &mut Scratch,
    ) -> usize {
        let to = |goal: &Goal| {
            let by_line = goal.line.as_ref().map_or(0, |line| line.moves(position));
            if by_line > enough {
                return by_line;
            }
            if let Some(couplings) = &goal.couplings {
                let visits = shunting::visits(layout, &goal.target, position);
                return by_line.max(visits).max(couplings.missing(position));
            }
            // Any card's two moves are fewer, so the cycles need not be looked for.
            if by_line > 2 * layout.wagons() {
                return by_line;
            }
            by_line.max(cards::moves(layout, &goal.target, position, None, enough, scratch))
        };
        self.goals.iter().map(to).min().unwrap_or(0)
    }

    /// Lists the legal moves, but for some that are sure to leave more than `budget` to make.
    ///
    /// Among many piles, one bound for each card that can move saves one for each of its moves. The
    /// other cards need at least what they would without it, and unless it goes to its own pile it
    /// must move again.
    pub fn moves(
        &self,
        layout: &Layout,
        position: &Position,
        budget: usize,
        scratch: &mut Scratch,
        moves: &mut Vec<Move>,
    ) {
        let ([goal], Puzzle::Cards, 5..) = (&self.goals[..], layout.puzzle(), layout.tracks())
        else {
            return layout.moves(position).for_each(|step| moves.push(step));
        };
        let piles = position.stacks();
        for (from, pile) in piles.iter().enumerate() {
            let Some(&card) = pile.last() else { continue };
            let others = cards::moves(layout, &goal.target, position, Some(from), budget, scratch);
            let targets = match goal.target.home(card) {
                _ if others > budget => continue,
                Some(home) if others == budget => home.track..home.track + 1,
                _ => 0..piles.len(),
            };
            let open = targets.filter(|&to| to != from && piles[to].len() < layout.room(to));
            moves.extend(open.map(|to| Move::Card { from, to }));
        }
    }

    /// A move with which some shortest plan begins: one that puts a card in its final place, on a
    /// pile that can never be full.
    ///
    /// Take any plan, and leave out the moves of that card and of those beneath it. What remains
    /// is legal after this move, reaches the goal, and is shorter.
    pub fn safe_move(&self, layout: &Layout, position: &Position) -> Option<Move> {
        if !self.single || layout.puzzle() != Puzzle::Cards {
            return None;
        }
        let target = &self.goals[0].target;
        position.stacks().iter().enumerate().find_map(|(from, pile)| {
            let home = target.home(*pile.last()?)?;
            let beneath = &target.tracks[home.track].named[..home.height?];
            let safe = layout.room(home.track) == layout.wagons()
                && position.stacks()[home.track] == beneath;
            safe.then_some(Move::Card { from, to: home.track })
        })
    }
}
