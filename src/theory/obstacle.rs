//! Why a layout cannot always be solved, and what would cure it, in a modeller's words.

use std::fmt;

use itertools::Itertools;

use super::connectivity::{can_reorder, kept_clear, max_wagons, piles, predicted_connected};
use crate::puzzle::{Layout, Position, Puzzle};

/// What stands in the way, as the proofs of Theorem 1 and Lemma 2 find it. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    layout: Layout,
}

/// The obstacle of a layout that the paper says is disconnected.
///
/// ```
/// let crowded = inglenook::puzzle::Layout::inglenook(9, 3, &[3, 3, 5])?;
/// let obstacle = inglenook::theory::obstacle(&crowded).unwrap();
/// assert_eq!(obstacle.trapped(), [(3, 1)]);
/// assert!(obstacle.at(&crowded.position("|1|234|56789")?).contains("wagon 9"));
/// assert_eq!(obstacle.cure(), "Use at most 8 wagons, or lengthen the headshunt to 4.");
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn obstacle(layout: &Layout) -> Option<Obstacle> {
    (!predicted_connected(layout)).then(|| Obstacle { layout: layout.clone() })
}

impl Obstacle {
    /// Whether the wagons stand in one line, whose order no move changes.
    pub fn order_is_fixed(&self) -> bool {
        !can_reorder(&piles(&self.layout))
    }

    /// Each track that has wagons trapped at its closed end, with their number: the wagons that
    /// the other tracks have no room for.
    pub fn trapped(&self) -> Vec<(usize, usize)> {
        let piles = piles(&self.layout);
        let spare = piles.iter().sum::<usize>() - self.layout.wagons();
        let long = piles.into_iter().enumerate().filter(|&(_, pile)| pile > spare);
        long.map(|(track, pile)| (track, pile - spare)).collect()
    }

    /// The capacities of a layout that works, with the fewest new tracks and then the fewest new
    /// spaces. New tracks come last.
    pub fn longer_tracks(&self) -> Vec<usize> {
        let (mut piles, w) = (piles(&self.layout), self.layout.wagons());
        piles.resize(piles.len().max(3), 1);
        if !can_reorder(&piles) {
            piles[0] = 1;
        }
        // All the piles but the longest must hold w, so the longest has at least their average.
        let longest = piles.iter().copied().fold(w.div_ceil(piles.len() - 1), usize::max);
        let mut wanting = (w + longest).saturating_sub(piles.iter().sum());
        for pile in piles.iter_mut().sorted_by_key(|pile| **pile) {
            let added = wanting.min(longest - *pile);
            *pile += added;
            wanting -= added;
        }
        piles[0] += kept_clear(self.layout.puzzle(), 0);
        piles
    }

    /// The smallest changes that let every puzzle be solved, as a sentence.
    pub fn cure(&self) -> String {
        let layout = &self.layout;
        let track_kind = if layout.puzzle() == Puzzle::Cards { "pile" } else { "siding" };
        let changes = self.longer_tracks().into_iter().enumerate().filter_map(|(track, new)| {
            match layout.capacities().get(track) {
                None => Some(format!("add a {track_kind} of {new}")),
                Some(&old) if old == new => None,
                Some(_) => Some(format!("lengthen {} to {new}", layout.track_name(track))),
            }
        });
        let changes = listed(changes.collect());
        match max_wagons(layout) {
            1 => sentence(&changes),
            most => format!("Use at most {most} {}s, or {changes}.", self.piece()),
        }
    }

    /// The obstacle as a sentence that names the wagons of `position`.
    pub fn at(&self, position: &Position) -> String {
        self.describe(|track, count| {
            // The nearest trapped wagon can be drawn into a full headshunt, only to be put back.
            let stacks = position.stacks();
            let wagons = stacks[track].iter().chain(stacks[0].last()).take(count);
            let names = wagons.map(|&wagon| self.layout.name(wagon).to_string());
            let plural = if count > 1 { "s" } else { "" };
            format!("{}{plural} {}", self.piece(), listed(names.collect()))
        })
    }

    fn piece(&self) -> &'static str {
        if self.layout.puzzle() == Puzzle::Cards { "card" } else { "wagon" }
    }

    /// `subject` words the wagons that are trapped on a track, given the track and their number.
    fn describe(&self, subject: impl Fn(usize, usize) -> String) -> String {
        let layout = &self.layout;
        if self.order_is_fixed() {
            let line = match (layout.puzzle(), layout.tracks()) {
                (Puzzle::Cards, _) => {
                    "with two piles, the cards form one line, up one pile and down the other"
                }
                (_, 2) => {
                    "with one siding, the wagons form one line from the engine to the buffer stop"
                }
                _ => {
                    "with two sidings and a headshunt of 1, the wagons form one line from buffer stop to buffer stop"
                }
            };
            return format!("The order can never change: {line}.");
        }
        let clauses = self.trapped().into_iter().map(|(track, count)| {
            let (subject, name) = (subject(track, count), layout.track_name(track));
            match layout.puzzle() {
                Puzzle::Inglenook if track > 0 => {
                    format!("{subject} can never get from {name} to another siding")
                }
                _ => format!("{subject} can never leave {name}"),
            }
        });
        format!("There is too little free space: {}.", listed(clauses.collect()))
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.describe(|track, count| {
            let end = match (self.layout.puzzle(), track) {
                (Puzzle::Cards, _) => "at the bottom",
                (_, 0) => "next to the engine",
                _ => "at the buffer stop",
            };
            match count {
                1 => format!("the {} {end}", self.piece()),
                _ => format!("the {count} {}s {end}", self.piece()),
            }
        }))
    }
}

/// "a", "a and b" or "a, b and c".
fn listed(items: Vec<String>) -> String {
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

fn sentence(words: &str) -> String {
    format!("{}{}.", words[..1].to_uppercase(), &words[1..])
}
