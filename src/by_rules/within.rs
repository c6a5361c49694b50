//! The first levels of a search, by the rules, for what those levels cost.

use std::ops::RangeInclusive;

use itertools::Itertools;
use num_bigint::BigUint;
use rayon::prelude::*;

use super::automaton::Automaton;
use super::ball::{Ball, Bucket, Growth};
use super::budget::{Budget, Listed};
use super::keys::Key;
use super::kinds::Kinds;
use super::packing::{Packing, with_packing};
use super::set::{KeySet, LONG_LIST, Share, count_positions};
use crate::answers::{Distances, HARDEST, check_rows};
use crate::control::{Control, Progress};
use crate::error::Result;
use crate::puzzle::{Layout, Pattern, Position};

/// The goals share one ball, while each start needs its own. So a search from the starts is the
/// cheaper only if the goals are more than this many times their number.
const GOALS_A_START: usize = 64;

/// What a search found before it ended.
struct Outcome<K> {
    /// Entry d is for the starts that need d moves.
    shares: Vec<Share<K>>,
    /// Whether the other starts are proved to have no way.
    finished: bool,
}

/// The distances up to `most`, with all other starts as `unreachable`, and whether those are proved
/// to be so. Refuses once it has spent its `allowance`, as a [`Budget`] reckons it.
pub fn distances_up_to(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    most: usize,
    allowance: u64,
    control: &Control,
) -> Result<(Distances, bool)> {
    let kinds = Kinds::told_apart_by(layout, goals);
    let budget = &Budget::with_allowance(control, allowance);
    let total = count_positions(layout, starts, control)?;
    // The goals may be counted while they are being listed.
    let _automata = budget.lease(Automaton::bytes(starts) + 2 * Automaton::bytes(goals))?;
    control.install(|| {
        with_packing!(layout, &kinds, |packing| {
            let starts = KeySet::new(packing, starts);
            let goals = KeySet::new(packing, goals);
            let search = Search { packing, starts, goals, total, most, keep: HARDEST, budget };
            Ok(search.summary(search.levels()?))
        })
    })
}

/// Visits each start whose distance is in `moves`, nearest first, on a layout of any size. It plays
/// the moves by the rules, and costs what the levels up to the last of `moves` cost.
pub fn each_start_within(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    moves: RangeInclusive<usize>,
    control: &Control,
    mut visit: impl FnMut(&Position, usize) -> Result<()> + Send,
) -> Result<()> {
    visit_within(layout, starts, goals, moves, control, &mut visit)
}

/// It is not generic, so that the search is compiled once, and not for every caller.
fn visit_within(
    layout: &Layout,
    starts: &[Pattern],
    goals: &[Pattern],
    moves: RangeInclusive<usize>,
    control: &Control,
    visit: &mut (dyn FnMut(&Position, usize) -> Result<()> + Send),
) -> Result<()> {
    layout.check_patterns(goals)?;
    let total = count_positions(layout, starts, control)?;
    // With these kinds, a key that stands for one start stands for starts alone.
    let kinds = Kinds::told_apart_by(layout, goals).split_by(layout, starts);
    let budget = &Budget::new(control);
    let _automata = budget.lease(Automaton::bytes(starts) + 2 * Automaton::bytes(goals))?;
    let most = *moves.end();
    control.install(|| {
        with_packing!(layout, &kinds, |packing| {
            let starts = KeySet::new(packing, starts);
            let goals = KeySet::new(packing, goals);
            let search = Search { packing, starts, goals, total, most, keep: usize::MAX, budget };
            let Outcome { shares, .. } = search.levels()?;
            check_rows(
                layout,
                &shares.iter().skip(*moves.start()).map(|share| &share.positions).sum(),
            )?;
            for (level, share) in shares.iter().enumerate().skip(*moves.start()) {
                for start in
                    share.first_keys.iter().flat_map(|key| kinds.variants(packing.unpack(key)))
                {
                    control.check()?;
                    visit(&start, level)?;
                }
            }
            Ok(())
        })
    })
}

struct Search<'a, K> {
    packing: &'a Packing<'a, K>,
    starts: KeySet<'a, K>,
    goals: KeySet<'a, K>,
    /// How many starts there are.
    total: BigUint,
    most: usize,
    /// How many keys of starts are kept for each level.
    keep: usize,
    budget: &'a Budget<'a>,
}

/// How the search from one start ended.
enum Fate {
    Solved(usize),
    Unreachable,
    Beyond,
}

impl<'a, K: Key> Search<'a, K> {
    /// Lists the starts and the goals side by side, and searches from those that run out first.
    fn levels(&self) -> Result<Outcome<K>> {
        let mut more_starts = self.starts.keys();
        let mut starts = Listed::new(self.packing.key_bytes(), self.budget);
        let mut goals = Listed::new(self.packing.key_bytes(), self.budget);
        for goal in self.goals.keys() {
            goals.push(goal)?;
            if goals.len() == LONG_LIST && !self.goals.may_be_listed(self.budget.control())? {
                drop((starts, goals));
                let starts = self.starts.list("both the goals and the starts", self.budget)?;
                return self.inwards_from_each(&starts);
            }
            if goals.len().is_multiple_of(GOALS_A_START) {
                let Some(start) = more_starts.next() else {
                    drop(goals);
                    return self.inwards_from_each(&starts);
                };
                starts.push(start)?;
            }
        }
        let ball = Ball::new(self.packing, &goals, self.budget)?;
        drop((starts, goals));
        self.outwards_from_goals(ball)
    }

    fn outwards_from_goals(&self, mut ball: Ball<K>) -> Result<Outcome<K>> {
        let control = self.budget.control();
        let mut shares = Vec::new();
        let mut leases = Vec::new();
        let mut solved = BigUint::ZERO;
        loop {
            let lists =
                ball.rim().par_iter().map(|list| self.starts.share(&list.keys, self.keep, control));
            let share =
                lists.try_reduce(Share::default, |first, later| Ok(first.and(later, self.keep)))?;
            solved += &share.positions;
            leases.push(self.budget.lease(2 * share.first_keys.len() * self.packing.key_bytes())?);
            shares.push(share);
            if solved == self.total || ball.radius() == self.most {
                return Ok(Outcome { shares, finished: solved == self.total });
            }
            if ball.grow(&|_| Ok(false))? == Growth::Complete {
                return Ok(Outcome { shares, finished: true });
            }
            let fraction = ball.radius() as f64 / self.most as f64;
            control.report(Progress::new(1, ball.radius(), fraction));
        }
    }

    fn inwards_from_each(&self, starts: &[K]) -> Result<Outcome<K>> {
        let mut levels = Outcome { shares: Vec::new(), finished: true };
        for start in starts.chunks(1) {
            match self.fate(start)? {
                Fate::Solved(moves) => {
                    if levels.shares.len() <= moves {
                        levels.shares.resize_with(moves + 1, Share::default);
                    }
                    let share = self.starts.share(start, 1, self.budget.control())?;
                    levels.shares[moves] =
                        std::mem::take(&mut levels.shares[moves]).and(share, self.keep);
                }
                Fate::Unreachable => {}
                Fate::Beyond => levels.finished = false,
            }
        }
        Ok(levels)
    }

    fn fate(&self, start: &[K]) -> Result<Fate> {
        let has_goal = |list: &Bucket<K>| {
            let goals = self.goals.share(&list.keys, 1, self.budget.control())?;
            Ok(!goals.first_keys.is_empty())
        };
        let mut ball = Ball::new(self.packing, start, self.budget)?;
        if has_goal(&ball.rim()[0])? {
            return Ok(Fate::Solved(0));
        }
        while ball.radius() < self.most {
            match ball.grow(&has_goal)? {
                Growth::Grown => {}
                Growth::Found => return Ok(Fate::Solved(ball.radius() + 1)),
                Growth::Complete => return Ok(Fate::Unreachable),
            }
        }
        Ok(Fate::Beyond)
    }

    fn summary(&self, Outcome { mut shares, finished }: Outcome<K>) -> (Distances, bool) {
        while shares.pop_if(|share| share.first_keys.is_empty()).is_some() {}
        let hardest_keys = shares.last().filter(|_| finished).map(|share| &share.first_keys);
        let hardest = hardest_keys.into_iter().flatten().flat_map(|key| self.starts.examples(key));
        let hardest = hardest.unique_by(Position::kinds).take(HARDEST).collect();
        let histogram: Vec<_> = shares.into_iter().map(|share| share.positions).collect();
        let unreachable = &self.total - histogram.iter().sum::<BigUint>();
        (Distances { histogram, unreachable, hardest }, finished)
    }
}
