//! A quick look for some plan of at most n moves. Finding none proves nothing.

use std::collections::HashSet;

use rayon::prelude::*;

use super::bounds::{Bounds, Candidate, Scratch, Wanted};
use super::steps::{make, weight};
use super::tables::Readings;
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

/// The most memory that each position of a beam's width takes.
pub fn bytes_a_position(layout: &Layout) -> usize {
    let position = 100 + 56 * layout.tracks() + 4 * layout.wagons();
    let moves = (layout.tracks() * layout.tracks()).max(4 * layout.room(0));
    3 * position + 2 * moves * size_of::<(usize, Candidate)>()
}

/// Searches breadth first, but keeps only the `width` likeliest positions of each level. It says
/// whether it found a plan of at most `moves`, and adds its work to `spent`.
pub fn finds_plan(
    bounds: &Bounds,
    start: &Position,
    moves: usize,
    width: usize,
    spent: &mut u64,
    control: &Control,
) -> Result<bool> {
    let Some(readings) = bounds.tables.read(start) else { return Ok(false) };
    let mut level = vec![Node { position: start.clone(), readings, back: None }];
    let mut keys = HashSet::<_, foldhash::fast::FixedState>::default();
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
        for (parent, Candidate { step, readings, .. }) in onwards {
            control.check()?;
            let mut position = level[parent].position.clone();
            let back = Some(make(&bounds.layout, &mut position, step));
            if bounds.cover(budget) || bounds.is_goal(&position) {
                return Ok(true);
            }
            let key = bounds.keys.of(&position);
            if !keys_before.contains(&key) && keys.insert(key) {
                next.push(Node { position, readings, back });
            }
            if next.len() == width {
                break;
            }
        }
        level = next;
    }
    Ok(false)
}
