//! The paper's figures for the classic puzzle: 17, 18, 20 and 214 moves.

use itertools::Itertools;

use super::{Claim, states};
use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Pattern, Puzzle};
use crate::search::{self, Distances};
use crate::theory;

/// Section 2's starts: the headshunt and siding 1 are empty.
const TWO_SIDINGS: &str = "shuffled";
const ANYWHERE: &str = "anywhere";
/// Section 2's goal, which is that of Figures 2 and 3.
const TRAIN: &[&str] = &["train"];
/// The introduction's goal lets the other three wagons fill either short siding.
const TRAIN_EITHER_WAY: &[&str] = &["train", "|???||45678"];
const ALL_IN_ORDER: &[&str] = &["sorted"];

/// Figures 2, 3 and 4: the source, the start, the goal and the moves shown.
pub const FIGURES: [(&str, &str, &[&str], usize); 3] = [
    ("Figure 2", "||478|16235", TRAIN, 17),
    ("Figure 3", "16|47|358|2", TRAIN, 18),
    ("Figure 4", "||618|54723", ALL_IN_ORDER, 20),
];

/// The fewest moves between two sets of positions of the classic puzzle.
#[derive(Clone, Debug)]
pub struct Histogram {
    /// The pattern of the starts.
    pub from: &'static str,
    /// The patterns of the goals.
    pub to: &'static [&'static str],
    /// What the search found.
    pub found: Distances,
}

impl Histogram {
    fn search(from: &'static str, to: &'static [&'static str], control: &Control) -> Result<Self> {
        let classic = Layout::classic();
        let goals: Vec<Pattern> = to.iter().map(|goal| classic.pattern(goal)).try_collect()?;
        let found = search::distances(&classic, &[classic.pattern(from)?], &goals, control)?;
        Ok(Self { from, to, found })
    }

    /// The goals, as one text.
    pub fn goals(&self) -> String {
        self.to.join(" or ")
    }

    /// The moves that are enough for every start. None are if some start cannot be solved.
    fn worst(&self) -> Option<usize> {
        self.found.worst().filter(|_| self.found.unreachable == 0_u8.into())
    }

    fn range(&self) -> String {
        let starts = match self.found.starts() {
            one if one == 1_u8.into() => "one start".into(),
            many => format!("all {many} starts"),
        };
        format!("{starts}, from {} to {}; search", self.from, self.goals())
    }
}

/// For each goal, the histograms from two sidings and from anywhere.
pub struct Classic {
    train: [Histogram; 2],
    either_way: [Histogram; 2],
    in_order: [Histogram; 2],
}

impl Classic {
    pub fn search(control: &Control) -> Result<Self> {
        let both = |to| -> Result<_> {
            let from = |from| Histogram::search(from, to, control);
            Ok([from(TWO_SIDINGS)?, from(ANYWHERE)?])
        };
        Ok(Self {
            train: both(TRAIN)?,
            in_order: both(ALL_IN_ORDER)?,
            either_way: both(TRAIN_EITHER_WAY)?,
        })
    }

    pub fn histograms(self) -> Vec<Histogram> {
        [self.train, self.in_order, self.either_way].concat()
    }

    /// The claims of the introduction.
    pub fn claims(&self, control: &Control) -> Result<Vec<Claim>> {
        let worst = |claim: &str, stated, of: &Histogram| {
            let claim = format!("Classic puzzle: the most moves {claim}");
            states("Section 1.1", claim).exactly(stated, of.worst(), of.range())
        };
        let everywhere = &self.in_order[1];
        let unsolvable = (&everywhere.found.unreachable).try_into().ok();
        let always = "Classic puzzle: the starts that cannot be solved";
        let mut claims = vec![
            states("Section 1.1", always).exactly(0, unsolvable, everywhere.range()),
            worst("from two sidings, with five wagons in order", 17, &self.train[0]),
            worst("from anywhere, with five wagons in order", 18, &self.train[1]),
            worst("from two sidings, with all eight in order", 20, &self.in_order[0]),
            worst(
                "from two sidings, with the rest in either short siding",
                17,
                &self.either_way[0],
            ),
            worst("from anywhere, with the rest in either short siding", 18, &self.either_way[1]),
        ];
        for (figure, start, goal, moves) in FIGURES {
            let own = Histogram::search(start, goal, control)?;
            let claim = "The fewest moves from the figure's start to its goal";
            claims.push(states(figure, claim).exactly(moves, own.worst(), own.range()));
            // The paper does not say that the figures stay shortest under the looser goal.
            let loose = Histogram::search(start, TRAIN_EITHER_WAY, control)?;
            let claim = "The fewest moves from that start, with the rest in either short siding";
            claims.push(states(figure, claim).at_most(moves, loose.worst(), loose.range()));
        }
        Ok(claims)
    }

    /// The claims of the last paragraph.
    pub fn closing_claims(&self, control: &Control) -> Result<Vec<Claim>> {
        let classic = Layout::classic();
        let bound = theory::promised_moves(Puzzle::Inglenook, classic.wagons());
        let found = search::diameter(&classic, control)?;
        let diameter = found.moves;
        let [own_starts, anywhere] = &self.in_order;
        let hardest = anywhere.found.histogram.iter().enumerate().next_back();
        let beyond =
            hardest.map(|(moves, starts)| format!(". From anywhere, {starts} starts need {moves}"));
        Ok(vec![
            states("Section 4", "Classic puzzle: the moves that Theorem 7 allows").exactly(
                214,
                Some(bound),
                "the formula at w = 8",
            ),
            states("Section 4", "Classic puzzle: the diameter, which the paper only bounds")
                .at_most(214, Some(diameter), "every pair of positions; search"),
            states("Section 4", "Classic puzzle: the moves that are enough from its own starts")
                .exactly(20, own_starts.worst(), own_starts.range() + &beyond.unwrap_or_default()),
        ])
    }
}
