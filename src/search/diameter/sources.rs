//! Which class to search from next. This affects speed alone.
//!
//! Closing a pair of classes by Rule 2 costs about as much as it has suspects, and those are fewer
//! the nearer a source is to either class. So the next source is the class that promises to take
//! most off the cost of all the open pairs.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::graph::Graph;
use super::suspects::RuleTwo;

/// A search is taken to help classes up to so many moves from its source.
const REACH: usize = 8;

/// A pair of classes that may have two positions that are too far apart.
#[derive(Clone, Copy)]
pub struct OpenPair {
    pub classes: [u32; 2],
    /// How many suspects it has, or `u32::MAX` if that is unknown or more.
    pub suspects: u32,
    /// Whether some suspect has withstood every anchor. It is then likely to be too far indeed.
    pub has_failed: bool,
}

/// The class with its wagons most crowded together on few tracks. Little closes until the longest
/// distance is right, and the diameter is often attained from there.
pub fn first_source(graph: &Graph) -> usize {
    (0..graph.classes.len()).max_by_key(|&class| crowding(graph, class)).expect("there is a class")
}

fn crowding(graph: &Graph, class: usize) -> usize {
    let lengths = graph.space.shapes.lengths(graph.classes.leader(class));
    lengths.iter().map(|&length| usize::from(length).pow(2)).sum()
}

/// The best of the classes that have not been searched, where a search costs as much as `budget`
/// suspects. Some pair is open, and so neither of its classes has been searched.
pub fn next_source(rule: &RuleTwo, open: &[OpenPair], budget: u64) -> usize {
    let graph = rule.graph;
    let classes = graph.classes.len();
    let most = budget / crate::knob("CAP", 16) as u64 + 1;
    let expected: Vec<_> = (0..classes).map(|class| expected_suspects(rule, class, most)).collect();

    // What a source that is j moves from a class would save on that class's pairs.
    let mut savings = vec![[0; REACH]; classes];
    for pair in open {
        let [b, c] = pair.classes.map(|class| class as usize);
        let cost = most.min(pair.suspects.into());
        for (near, far) in [(b, c), (c, b)] {
            if pair.has_failed {
                savings[near][0] += most * crate::knob("FW", 4) as u64;
                continue;
            }
            for (saving, &expected) in savings[near].iter_mut().zip(&expected[far]) {
                *saving += cost.saturating_sub(expected);
            }
            savings[near][0] += 1;
        }
    }

    let searched: Vec<_> = rule.searches.iter().map(|it| it.search.source.shape).collect();
    let candidates = (0..classes).into_par_iter().with_min_len(32);
    let candidates = candidates.filter(|&class| !searched.contains(&graph.classes.leader(class)));
    let promise = |&source: &usize| {
        let near = graph.classes.distances(source);
        let saved = savings.iter().zip(near).filter_map(|(by, moves)| by.get(usize::from(moves)));
        (saved.sum::<u64>(), crowding(graph, source), Reverse(source))
    };
    candidates.max_by_key(promise).expect("an open class has not been searched")
}

/// For each j, how many suspects a new search will leave in `class`, for an anchor j moves from its
/// source. It is the mean of what the searches so far would leave, with each at `most`.
fn expected_suspects(rule: &RuleTwo, class: usize, most: u64) -> [u64; REACH] {
    let mut expected = [0; REACH];
    for (moves, expected) in (0..).zip(&mut expected).skip(1) {
        let left = rule.searches.iter().map(|it| {
            let far = it.search.far(class, rule.longest.saturating_sub(moves));
            far.count(class).map_or(most, |count| count.min(most))
        });
        *expected = left.sum::<u64>() / rule.searches.len() as u64;
    }
    expected
}
