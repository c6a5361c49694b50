//! Testing each level of a large search by the rules, at random positions.
//!
//! A position is in the next ball just if it or a neighbour is in this one. The neighbours come from
//! playing the moves on whole positions, so they owe nothing to the swaps, the tiling or the routes.

use rayon::prelude::*;

use super::labels::Labels;
use super::space::Space;
use crate::control::Control;
use crate::engine::{Address, BitBall, SwapGraph};
use crate::error::{Error, Result};
use crate::puzzle::Position;

/// A level gets one probe for so many partial chunks, which costs it about 1%.
const CHUNKS_A_PROBE: u64 = 1 << 15;
/// A probe that reads the disk costs so many times as much.
const COST_OF_THE_DISK: u64 = 16;

/// Some vertices, each with whether the next ball must have it.
pub struct Probes(Vec<(Address, bool)>);

/// **Collective.** Chooses probes for the next level of `ball`. Most are in or next to chunks that
/// have just changed, for there it will change others.
pub fn choose(ball: &BitBall, space: &Space, labels: &Labels, control: &Control) -> Result<Probes> {
    let (cluster, size) = (control.cluster(), space.size());
    let count = ball.tiling().switches.probes;
    let worth = ball.partial_chunks() / CHUNKS_A_PROBE;
    if count.is_none() && worth == 0 {
        return Ok(Probes(Vec::new()));
    }
    let worth = worth.div_ceil(if ball.has_spilled() { COST_OF_THE_DISK } else { 1 });
    let count = count.unwrap_or(worth as usize).div_ceil(cluster.size());
    let neighbours = |address| {
        let position = position(space, labels, address);
        let next = space.shapes.layout().neighbours(&position).map(|(_, next)| {
            let (shape, order) = space.shapes.split(&next);
            space.address(labels, shape, &order)
        });
        next.collect::<Vec<_>>()
    };

    let random = &mut fastrand::Rng::with_seed(ball.count() ^ cluster.rank() as u64);
    let choose = |changed| match random.u8(..4) {
        0 => random.u64(..size.vertices() as u64),
        1 => Address::number(changed, size.labels),
        _ => random.choice(neighbours(changed)).unwrap_or(changed).number(size.labels),
    };
    let changed = ball.sample_changed(count, &mut fastrand::Rng::with_seed(ball.partial_chunks()));
    let numbers = cluster.gather(changed.into_iter().map(choose).collect())?;
    let vertices: Vec<_> = numbers.iter().map(|&it| Address::numbered(it, size.labels)).collect();

    let closed = |&vertex: &Address| [vec![vertex], neighbours(vertex)].concat();
    let neighbourhoods: Vec<_> = vertices.par_iter().with_min_len(16).map(closed).collect();
    let mut inside = &ball.contains(&neighbourhoods.concat(), control)?[..];
    let expected = neighbourhoods.iter().map(|neighbourhood| {
        inside.split_off(..neighbourhood.len()).is_some_and(|own| own.contains(&true))
    });
    Ok(Probes(vertices.iter().copied().zip(expected).collect()))
}

impl Probes {
    /// **Collective.** Holds the `ball`, which has grown since, to them.
    pub fn check(
        self,
        ball: &BitBall,
        space: &Space,
        labels: &Labels,
        control: &Control,
    ) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let vertices: Vec<_> = self.0.iter().map(|&(vertex, _)| vertex).collect();
        for ((vertex, expected), found) in
            self.0.into_iter().zip(ball.contains(&vertices, control)?)
        {
            if found != expected {
                let (layout, position) = (space.shapes.layout(), position(space, labels, vertex));
                let (has, does) = if found { ("has", "do not") } else { ("lacks", "do") };
                return Err(Error::Internal(format!(
                    "{layout}: level {} of a search {has} {position}, though the rules {does} lead there",
                    ball.radius()
                )));
            }
        }
        Ok(())
    }
}

/// One of the positions that a vertex stands for.
fn position(space: &Space, labels: &Labels, vertex: Address) -> Position {
    let mut wagons = Vec::new();
    let shape = space.wagons(labels, vertex, labels.spare(), &mut wagons);
    space.shapes.join(shape, &wagons)
}
