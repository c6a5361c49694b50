//! A quick look for some plan of at most n moves. Finding none proves nothing.
//!
//! On 11 to 13 wagons, IDA* alone took from 1.1 to 7 times as long to find such plans.

use std::collections::HashSet;

use rayon::prelude::*;

use super::bounds::{Bounds, Candidate, Scratch, Wanted};
use super::databases::Readings;
use super::steps::{make, weight};
use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Move, Position};

/// So many positions of a level go to a thread at a time.
const GRAIN: usize = 32;

struct Node {
    position: Position,
    readings: Readings,
    /// What takes back the last move.
    back: Option<Move>,
}

/// The most memory that each position of a beam's width takes, in a search of `depth` levels.
pub fn bytes_a_position(layout: &Layout, depth: usize) -> usize {
    let position = 100 + 56 * layout.tracks() + 4 * layout.wagons();
    let moves = (layout.tracks() * layout.tracks()).max(4 * layout.room(0));
    3 * position + 2 * moves * size_of::<(usize, Candidate)>() + depth * size_of::<(usize, Move)>()
}

/// Searches breadth first, but keeps only the `width` likeliest positions of each level. It seeks a
/// way to a goal or into the perimeter that begins a plan of at most `moves`, and adds its work to `spent`.
pub fn search(
    bounds: &Bounds,
    start: &Position,
    moves: usize,
    width: usize,
    spent: &mut u64,
    control: &Control,
) -> Result<Option<Vec<Move>>> {
    let Some(readings) = bounds.databases.read(start) else { return Ok(None) };
    let mut level = vec![Node { position: start.clone(), readings, back: None }];
    let mut keys = HashSet::<_, foldhash::fast::FixedState>::default();
    // For each level, the number of each position's parent in the one before, and the move from there.
    let mut arrivals: Vec<Vec<(usize, Move)>> = Vec::new();
    for budget in (0..moves).rev() {
        let expand = |(part, nodes): (usize, &mut [Node])| {
            let mut scratch = Scratch::default();
            let mut candidates = Vec::new();
            let mut onwards = Vec::new();
            for (parent, Node { position, readings, back }) in (part * GRAIN..).zip(nodes) {
                control.check()?;
                let wanted = Wanted::Enough(*back);
                bounds.candidates(
                    position,
                    *readings,
                    budget,
                    wanted,
                    &mut scratch,
                    &mut candidates,
                );
                onwards.extend(candidates.iter().map(|&candidate| (parent, candidate)));
            }
            Ok((onwards, scratch.tried))
        };
        let parts: Vec<_> = match level.len() {
            ..=GRAIN => vec![expand((0, &mut level))?],
            _ => {
                control.install(|| level.par_chunks_mut(GRAIN).enumerate().map(expand).collect())?
            }
        };
        let mut onwards = Vec::new();
        for (part, tried) in parts {
            onwards.extend(part);
            *spent += 2 * tried * weight(&bounds.layout);
        }
        onwards.sort_by_key(|(_, candidate)| candidate.estimate);

        let keys_before = std::mem::take(&mut keys);
        let mut next = Vec::new();
        let mut arrived = Vec::with_capacity(width.min(onwards.len()));
        for (parent, Candidate { step, readings, .. }) in onwards {
            control.check()?;
            let mut position = level[parent].position.clone();
            let back = Some(make(&bounds.layout, &mut position, step));
            if bounds.cover(budget) || bounds.is_goal(&position) {
                return Ok(Some(trace(&arrivals, parent, step)));
            }
            let key = bounds.packing().pack(&position);
            if !keys_before.contains(&key) && keys.insert(key) {
                next.push(Node { position, readings, back });
                arrived.push((parent, step));
            }
            if next.len() == width {
                break;
            }
        }
        level = next;
        arrivals.push(arrived);
    }
    Ok(None)
}

/// The moves from the start to position number `node` of the last level, and then `last`.
fn trace(arrivals: &[Vec<(usize, Move)>], mut node: usize, last: Move) -> Vec<Move> {
    let mut moves = vec![last];
    for level in arrivals.iter().rev() {
        let (parent, step) = level[node];
        moves.push(step);
        node = parent;
    }
    moves.reverse();
    moves
}
