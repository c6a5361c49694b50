//! Which class to search from next. This affects speed alone.
//!
//! Closing a pair of classes by Rule 2 costs about as much as it has suspects, and those are fewer
//! the nearer a source is to either class. So the next source is the class that promises to take
//! most off the cost of all the open pairs. Any open class in its place took two fifths longer.

use itertools::Itertools;
use rayon::prelude::*;

use super::graph::{Graph, Vertex};
use super::suspects::RuleTwo;
use crate::engine::Order;
use crate::exhaustive::method::Labelling;
use crate::exhaustive::mobility::easiest_first;
use crate::puzzle::{Pattern, Puzzle};

/// A search is taken to help classes up to so many moves from its source.
const REACH: usize = 8;
/// A pair counts as no dearer than if so many of them cost a search, so that few cannot outweigh all.
const DEAREST_PAIRS: u64 = 16;

/// A pair of classes that may have two positions that are too far apart.
#[derive(Clone, Copy)]
pub struct OpenPair {
    pub classes: [u32; 2],
    /// How many suspects it has, or `u32::MAX` if that is unknown or more.
    pub suspects: u32,
    /// Whether some suspect has withstood every anchor. It is then likely to be too far indeed.
    pub has_failed: bool,
}

impl OpenPair {
    pub fn classes(&self) -> [usize; 2] {
        self.classes.map(|class| class as usize)
    }
}

/// The vertex from which a class is searched: its leader, with the labels of `labelling`.
pub fn source_of(graph: &Graph, class: usize, labelling: Labelling) -> Vertex {
    let shape = graph.classes.leader(class);
    let by_place = graph.position(Vertex { shape, order: Order::ascending(graph.size().labels) });
    let mut places = easiest_first(graph.layout(), &Pattern::from(&by_place));
    labelling.arrange(&mut places);
    Vertex { shape, order: places.iter().map(|&place| place as u8).collect::<Order>().inverse() }
}

/// A class from which the diameter is often attained. Little closes until L is right, and starting
/// from any class in its place took a third longer.
///
/// Cards are crowded onto few piles. An inglenook has its headshunt empty, and its wagons shared
/// evenly between two long sidings. But they are crowded too if those are nearly all its room.
pub fn first_source(graph: &Graph) -> usize {
    let layout = graph.layout();
    let rooms = (0..layout.tracks()).map(|track| layout.room(track)).sorted().rev().collect_vec();
    let other_room: usize = rooms.iter().skip(2).sum();
    let is_narrow = layout.wagons() >= 8 && rooms[0] == layout.wagons() && other_room <= 2;
    let score = |&class: &usize| {
        let lengths = graph.space.shapes.lengths(graph.classes.leader(class));
        let crowding = lengths.iter().map(|&it| (it as isize).pow(2)).sum::<isize>();
        if layout.puzzle() == Puzzle::Cards || is_narrow {
            return [crowding, 0, 0, 0];
        }
        let in_use = (1..lengths.len()).filter(|&siding| lengths[siding] > 0);
        let room = in_use.clone().map(|siding| layout.room(siding) as isize).sum();
        [-(lengths[0] as isize), -(in_use.count().max(2) as isize), -crowding, room]
    };
    (0..graph.classes.len()).max_by_key(score).expect("there is a class")
}

/// The best of the classes that have not been searched, where a search costs as much as `budget`
/// suspects. Some pair is open, and so neither of its classes has been searched.
pub fn next_source(rule: &RuleTwo, open: &[OpenPair], budget: u64) -> usize {
    let graph = rule.graph;
    let classes = graph.classes.len();
    let most = budget / DEAREST_PAIRS + 1;
    let expected: Vec<_> = (0..classes).map(|class| expected_suspects(rule, class, most)).collect();

    // What a source that is j moves from a class would save on that class's pairs.
    let mut savings = vec![[0; REACH]; classes];
    for pair in open {
        let [b, c] = pair.classes();
        let cost = most.min(pair.suspects.into());
        for (near, far) in [(b, c), (c, b)] {
            if pair.has_failed {
                savings[near][0] += most;
                continue;
            }
            for (saving, &expected) in savings[near].iter_mut().zip(&expected[far]) {
                *saving += cost.saturating_sub(expected);
            }
            savings[near][0] += 1;
        }
    }

    let exhaustive = rule.searches.iter().filter(|it| it.search.levels.is_some());
    let searched: Vec<_> = exhaustive.map(|it| it.search.source.shape).collect();
    let promise = |source: usize| -> u64 {
        if searched.contains(&graph.classes.leader(source)) {
            return 0;
        }
        let near = graph.classes.distances(source);
        savings.iter().zip(near).filter_map(|(by, &moves)| by.get(usize::from(moves))).sum()
    };
    let promises: Vec<_> = (0..classes).into_par_iter().with_min_len(32).map(promise).collect();
    (0..classes).max_by_key(|&class| promises[class]).expect("there is a class")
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
