//! A wrong bound seldom shows in the diameter, which is often found early. So every bound is held
//! against the truth, also while the longest distance is still too short.

use super::*;
use crate::puzzle::Puzzle;

/// Checks every bound after each of some searches. Returns how many pairs the trials closed.
fn check_bounds(layout: &Layout, random: &mut fastrand::Rng, control: &Control) -> Result<usize> {
    let (size, bytes) = measure(layout, 1)?;
    let (space, tiling, _) = Space::tiled(layout, size, bytes, control)?;
    let (classes, ball) = (&Classes::new(&space), Ball::new(tiling, None)?);
    let mut surveyor = Surveyor { space: &space, classes, ball, allowance: u64::MAX, control };
    let mut survey = |class| {
        surveyor.survey(class, 1, &mut Longest { moves: 0, ends: [classes.standard(0); 2] })
    };
    let truth: Vec<_> =
        (0..classes.len()).map(|class| Ok(survey(class)?.depths)).collect::<Result<_>>()?;

    let (mut bounds, mut suspects) = (Bounds::new(classes.len()), Suspects::new(classes.len()));
    let (mut surveys, mut best, mut closed) = (Vec::new(), 0, 0);
    for class in random.choose_multiple(0..classes.len(), 4) {
        surveys.push(survey(class)?);
        best = truth[class].iter().fold(best, |best, &depth| depth.max(best));
        bounds.learn(&classes.distances(class), &truth[class]);
        let open = |bounds: &Bounds| {
            (0..classes.len()).map(|class| bounds.open_partners(class, best)).sum::<usize>()
        };
        closed += open(&bounds);
        // A graph that is said to be huge makes every trial seem cheap.
        suspects.acquit(
            &Trial::new(classes, &surveys, best, control),
            u64::MAX >> 16,
            &mut bounds,
        )?;
        closed -= open(&bounds);
        for (b, c) in itertools::iproduct!(0..classes.len(), 0..classes.len()) {
            let too_low =
                truth[b][c].checked_sub(1).is_some_and(|less| !bounds.is_open(b, c, less));
            assert!(!too_low, "{layout}: classes {b} and {c} are {} apart", truth[b][c]);
        }
    }
    Ok(closed)
}

#[test]
fn no_bound_is_ever_below_the_true_distance_between_two_classes() {
    let (mut random, control) =
        (fastrand::Rng::with_seed(1979), Control::default().with_threads(1));
    let (mut layouts, mut closed) = (0, 0);
    while layouts < 24 {
        // Few different capacities, so that equal tracks are common.
        let capacities = (0..random.usize(3..=5)).map(|_| random.usize(2..=4)).collect();
        let Ok(layout) =
            Layout::new([Puzzle::Inglenook, Puzzle::Cards][layouts % 2], 8, capacities)
        else {
            continue;
        };
        if (20..=100).contains(&crate::graph::Shapes::count(&layout).unwrap()) {
            closed += control.install(|| check_bounds(&layout, &mut random, &control)).unwrap();
            layouts += 1;
        }
    }
    assert!(closed > 1000, "the trials closed only {closed} pairs");
}
