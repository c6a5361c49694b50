//! The diameter, from as few searches as can be proved enough.
//!
//! Renaming wagons and exchanging equal tracks are symmetries, so one search from each class of
//! shapes would meet every distance. Far fewer are needed. A class is *open* while one of its
//! positions may be farther from some other than the longest distance found. Each search closes
//! its own class and, through [`bounds`] and [`trial`], many others. When no class is open, the
//! longest distance found is the diameter. `docs/how-it-works.md` has the proofs.

mod bounds;
mod classes;
mod survey;
mod suspects;
#[cfg(test)]
mod tests;
mod trial;

use self::bounds::Bounds;
use self::classes::Classes;
use self::survey::{Longest, Survey, Surveyor};
use self::suspects::Suspects;
use self::trial::Trial;
use super::answers::Diameter;
use super::engine::{Ball, MAX_LABELS, Size, Snapshot};
use super::space::Space;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::puzzle::{Layout, Wagon};

/// The bytes that all searches together may keep, on all ranks. It depends on the graph alone, so
/// that the searches and the witnesses are the same on any machine.
fn allowance(size: Size) -> u128 {
    let whole = Snapshot::most_bytes(size);
    whole.saturating_mul(8).min(whole / 4 + (256 << 20))
}

/// The size of the graph, and the bytes that a rank needs beside its tiling.
fn measure(layout: &Layout, ranks: usize) -> Result<(Size, u128)> {
    let (size, description) = Space::measure(layout, layout.wagons())?;
    let bounds = if size.labels <= MAX_LABELS { 2 * Classes::count(layout).pow(2) } else { 0 };
    let parts = [description, bounds, Ball::bytes(size, ranks), allowance(size) / ranks as u128];
    Ok((size, parts.into_iter().fold(0, u128::saturating_add)))
}

pub fn memory_needed(layout: &Layout, control: &Control) -> Result<u128> {
    let ranks = control.cluster().size();
    measure(layout, ranks).map(|(size, bytes)| bytes.saturating_add(size.tiling_bytes(ranks)))
}

pub fn diameter(layout: &Layout, control: &Control) -> Result<Diameter> {
    let (size, bytes) = measure(layout, control.cluster().size())?;
    let (space, tiling, _) = Space::tiled(layout, size, bytes, control)?;
    let classes = Classes::new(&space);
    let allowance = allowance(size) as u64;
    let surveyor = Surveyor {
        space: &space,
        classes: &classes,
        ball: Ball::new(tiling, None)?,
        allowance: allowance / 2,
        control,
    };
    let (mut longest, mut surveys) =
        (Longest { moves: 0, ends: [classes.standard(0); 2] }, Vec::new());
    let cut_short = match close_every_class(surveyor, &mut longest, &mut surveys) {
        Ok(()) => None,
        Err(late @ Error::TimedOut(_)) => Some(late),
        Err(error) => return Err(error),
    };
    let positions = (1..=layout.wagons() as u64).product::<u64>() * space.shapes.len() as u64;
    Ok(Diameter {
        at_least: longest.moves.into(),
        witnesses: longest.ends.map(|(shape, order)| {
            space
                .shapes
                .join(shape, &order.iter().map(|&label| Wagon::from(label)).collect::<Vec<_>>())
        }),
        components: surveys.first().map(|survey| positions / survey.volume),
        searches: surveys.len(),
        cut_short,
    })
}

fn close_every_class(
    mut surveyor: Surveyor,
    longest: &mut Longest,
    surveys: &mut Vec<Survey>,
) -> Result<()> {
    let (classes, control) = (surveyor.classes, surveyor.control);
    let (mut bounds, mut suspects) = (Bounds::new(classes.len()), Suspects::new(classes.len()));
    while let Some(class) = bounds.next_source(classes, longest.moves, surveys.len()) {
        let survey = surveyor.survey(class, surveys.len() + 1, longest)?;
        bounds.learn(&classes.distances(class), &survey.depths);
        surveys.push(survey);
        suspects.acquit(
            &Trial::new(classes, surveys, longest.moves, control),
            surveys[0].volume,
            &mut bounds,
        )?;
        make_room(surveys, surveyor.allowance);
    }
    Ok(())
}

/// Forgets the largest kept balls, which acquit least, until the rest fit into `allowance`.
fn make_room(surveys: &mut [Survey], allowance: u64) {
    while surveys.iter().flat_map(|survey| &survey.kept).map(|kept| kept.bytes).sum::<u64>()
        > allowance
    {
        let largest =
            surveys.iter_mut().max_by_key(|survey| survey.kept.front().map(|kept| kept.bytes));
        largest.expect("some ball is kept").kept.pop_front();
    }
}
