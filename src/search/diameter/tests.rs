//! A wrong bound seldom shows in the diameter, which is often found early. So every bound is held
//! against the truth, also while the longest distance is still too short.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::*;
use crate::puzzle::Pattern;
use crate::search::distances;
use crate::search::tests::{random_layout, random_method};

fn exact(layout: &Layout, options: &Options, control: &Control) -> Result<Diameter> {
    control.install(|| diameter(layout, options, control))?.exact()
}

fn with_proof<T: Send>(
    layout: &Layout,
    options: &Options,
    work: impl FnOnce(&mut Proof) -> Result<T> + Send,
) -> T {
    let control = &Control::default().with_threads(2);
    let outcome = control.install(|| {
        let plan = options.plan.map_or_else(|| Plan::whole(layout, 1), Ok)?;
        let graph = Graph::new(layout, plan.size, control)?;
        let searcher =
            Searcher::new(&graph, plan, options, Checkpoint::open(None, layout)?, control)?;
        work(&mut Proof::new(&graph, plan, options, searcher, control))
    });
    outcome.unwrap_or_else(|error| panic!("{layout}: {error}"))
}

/// The greatest distance between each two classes, from a search of every one.
fn true_distances(layout: &Layout) -> Vec<Vec<u16>> {
    with_proof(layout, &Options { rule_two: false, ..Options::default() }, |proof| {
        (0..proof.graph.classes.len()).try_for_each(|class| proof.search_from(class))?;
        Ok(proof.searches.iter().map(|it| it.search.depths.clone()).collect())
    })
}

/// Checks every bound after each of some searches. Returns how many pairs Rule 2 closed.
fn check_bounds(layout: &Layout, options: &Options, searches: usize, seed: u64) -> usize {
    let truth = true_distances(layout);
    with_proof(layout, options, |proof| {
        let mut closed = 0;
        for class in fastrand::Rng::with_seed(seed).choose_multiple(0..truth.len(), searches) {
            proof.search_from(class)?;
            assert!(proof.longest() >= *truth[class].iter().max().unwrap(), "{layout}");
            assert!(proof.longest() <= *truth.iter().flatten().max().unwrap(), "{layout}");
            let open = proof.open_pairs();
            closed += open.len() - proof.try_pairs(open)?.len();
            for (b, c) in itertools::iproduct!(0..truth.len(), 0..truth.len()) {
                if let Some(less) = truth[b][c].checked_sub(1) {
                    let is_sound = proof.bounds.open_partners(b, less).any(|open| open == c);
                    assert!(is_sound, "{layout}: classes {b} and {c} are {} apart", truth[b][c]);
                }
            }
        }
        Ok(closed)
    })
}

#[test]
fn no_bound_is_ever_below_the_true_distance_between_two_classes() {
    let mut random = fastrand::Rng::with_seed(1979);
    let mut closed = 0;
    for _ in 0..20 {
        let layout = random_layout(&mut random, 8..=8, 20..=70);
        let options = Options { method: random_method(&mut random), ..Options::default() };
        closed += check_bounds(&layout, &options, 3, random.u64(..));
    }
    assert!(closed > 1000, "Rule 2 closed only {closed} pairs");
}

#[test]
fn no_switch_changes_a_diameter() {
    let mut random = fastrand::Rng::with_seed(21);
    for _ in 0..12 {
        let layout = random_layout(&mut random, 7..=9, 8..=25);
        let truth = true_distances(&layout).into_iter().flatten().max().unwrap();
        for rule_two in [false, true] {
            let options =
                Options { method: random_method(&mut random), rule_two, ..Options::default() };
            assert_eq!(
                exact(&layout, &options, &Control::default()).unwrap().moves,
                usize::from(truth)
            );
        }
    }
}

#[test]
fn the_guided_search_settles_what_rule_two_leaves() {
    let mut random = fastrand::Rng::with_seed(22);
    let mut searches_saved = 0;
    for _ in 0..12 {
        let layout = random_layout(&mut random, 8..=8, 30..=80);
        let truth = true_distances(&layout).into_iter().flatten().max().unwrap();
        let [guided, searched] = [u64::MAX >> 8, 0].map(|cost| {
            let options = Options { search_cost: Some(cost), ..Options::default() };
            exact(&layout, &options, &Control::default()).unwrap()
        });
        assert_eq!(guided.moves, usize::from(truth), "{layout}");
        let [from, to] = guided.witnesses.each_ref().map(|end| [Pattern::from(end)]);
        assert_eq!(
            distances(&layout, &from, &to, &Control::default()).unwrap().worst(),
            Some(guided.moves)
        );
        searches_saved += searched.evidence.len() - guided.evidence.len();
    }
    assert!(searches_saved > 0);
}

/// A bit that is set too soon upsets the counts of pairs, and one that is lost may upset the volume.
#[test]
fn a_flipped_bit_is_an_internal_error() {
    let classic = Layout::classic();
    let mut faults = Vec::new();
    for seed in 0..24 {
        let fault = Some((seed as usize % 2, 2 + seed as usize % 6, seed));
        match exact(&classic, &Options { fault, ..Options::default() }, &Control::default()) {
            Err(Error::Internal(fault)) => faults.push(fault),
            other => assert_eq!(other.unwrap().moves, 21),
        }
    }
    assert!(faults.len() >= 20, "{faults:?}");
    assert!(faults.iter().any(|fault| fault.contains("disagree on the pairs")));

    // Here the bit is likely to be another component's.
    let disconnected = Layout::inglenook(8, 1, &[4, 5]).unwrap();
    let options = Options { fault: Some((0, 1, 0)), ..Options::default() };
    let fault = exact(&disconnected, &options, &Control::default()).unwrap_err();
    assert!(matches!(&fault, Error::Internal(text) if text.contains("loop group")), "{fault}");
}

/// A plan in parts, whose funnels are `narrower` times narrower than memory would make them.
fn in_parts(layout: &Layout, fixed: usize, narrower: u64) -> Option<Plan> {
    let mut plan = Plan::in_parts(layout, fixed, 1 << 30).unwrap()?;
    let parts = plan.parts.as_mut()?;
    parts.limits.outside /= narrower;
    parts.ball_bytes = 1 << 28;
    Some(plan)
}

#[test]
fn a_diameter_in_parts_is_that_of_whole_searches() {
    let mut random = fastrand::Rng::with_seed(15);
    let (mut disconnected, mut widened) = (0, 0);
    for (fixed, narrower) in [(1, 1), (1, 4), (1, 16), (1, 1 << 20), (2, 1), (2, 4)].repeat(2) {
        let layout = random_layout(&mut random, 8 + fixed..=8 + fixed, 4..=36 / fixed / fixed);
        let Some(plan) = in_parts(&layout, fixed, narrower) else { continue };
        let whole = exact(&layout, &Options::default(), &Control::default()).unwrap();
        let other_track = random.usize(..4) == 0;
        let method = random_method(&mut random);
        let options = Options {
            plan: Some(plan),
            method,
            other_track,
            rule_two: !other_track,
            ..Options::default()
        };
        let found = exact(&layout, &options, &Control::default().with_threads(3));
        let found = found.unwrap_or_else(|error| panic!("{layout}, {fixed}, {narrower}: {error}"));
        assert_eq!((found.moves, found.components), (whole.moves, whole.components), "{layout}");
        let [from, to] = found.witnesses.each_ref().map(|end| [Pattern::from(end)]);
        assert_eq!(
            distances(&layout, &from, &to, &Control::default()).unwrap().worst(),
            Some(found.moves)
        );
        assert_eq!(found.parts, if fixed == 1 { 9 } else { 90 });
        disconnected += usize::from(found.components > 1);
        widened += usize::from(found.evidence.windows(2).any(|two| two[0].source == two[1].source));
    }
    assert!(disconnected > 0 && widened > 0, "{disconnected} disconnected, {widened} tried again");
}

#[test]
fn more_antipodes_than_can_be_listed_cost_no_further_search() {
    let layout = Layout::cards(9, &[1, 9, 9]).unwrap();
    let options = Options { plan: in_parts(&layout, 1, 1), most_listed: 16, ..Options::default() };
    let found = exact(&layout, &options, &Control::default()).unwrap();
    assert_eq!(found.moves, 57);
    assert!(found.evidence.windows(2).all(|two| two[0].source != two[1].source));
}

#[test]
fn no_bound_of_a_search_in_parts_is_below_the_true_distance() {
    let mut random = fastrand::Rng::with_seed(16);
    for narrower in [1, 2, 4, 8] {
        let layout = random_layout(&mut random, 9..=9, 20..=35);
        let options = Options { plan: in_parts(&layout, 1, narrower), ..Options::default() };
        check_bounds(&layout, &options, 2, narrower);
    }
}

#[test]
fn parts_do_not_depend_on_the_threads_even_when_their_room_overflows() {
    let layout = Layout::inglenook(9, 3, &[3, 4, 4]).unwrap();
    let mut plan = Plan::in_parts(&layout, 1, 0).unwrap().unwrap();
    let parts = plan.parts.as_mut().unwrap();
    parts.limits.outside *= 9;
    parts.ball_bytes = 1 << 28;
    let options = Options { plan: Some(plan), ..Options::default() };
    let [alone, together] = [1, 4].map(|threads| {
        exact(&layout, &options, &Control::default().with_threads(threads)).unwrap()
    });
    assert_eq!(alone, together);
    assert_eq!(
        alone.moves,
        exact(&layout, &Options::default(), &Control::default()).unwrap().moves
    );
}

/// Runs until so many levels have been reported. Returns the outcome, and how many were.
fn run_for(levels: usize, layout: &Layout, options: &Options) -> (Result<Diameter>, usize) {
    let (stop, seen) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    let control = Control::default().with_stop_flag(stop.clone());
    let counter = seen.clone();
    let control =
        control.with_watcher(move |_| stop.store(counter.fetch_add(1, Relaxed) >= levels, Relaxed));
    (exact(layout, options, &control), seen.load(Relaxed))
}

fn files(folder: &Path) -> Vec<std::path::PathBuf> {
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

#[test]
fn a_run_that_is_taken_up_again_gives_the_answer_of_an_unbroken_one() {
    let layout = Layout::inglenook(9, 3, &[3, 4, 4]).unwrap();
    for plan in [None, in_parts(&layout, 1, 1)] {
        let (unbroken, levels) =
            run_for(usize::MAX, &layout, &Options { plan, ..Options::default() });
        let unbroken = unbroken.unwrap();
        let folder = tempfile::tempdir().unwrap();
        let options =
            Options { plan, checkpoint: Some(folder.path().into()), ..Options::default() };
        // No search or part has so many levels, so each stint gets further.
        let stint = 40.max(levels / 4);
        let mut stints = 1;
        let found = loop {
            match run_for(stint, &layout, &options).0 {
                Err(Error::Interrupted) => stints += 1,
                outcome => break outcome.unwrap(),
            }
            assert!(stints < 20);
        };
        assert!(stints > 1);
        assert_eq!(found, unbroken);
        assert_eq!(run_for(usize::MAX, &layout, &options).1, 0, "all is remembered");

        for (index, file) in files(folder.path()).iter().enumerate() {
            let mut bytes = std::fs::read(file).unwrap();
            let middle = bytes.len() / 2;
            match index % 3 {
                0 => bytes.truncate(middle),
                1 => bytes[middle] ^= 1,
                _ => bytes[10] ^= 3,
            }
            std::fs::write(file, bytes).unwrap();
        }
        let (found, again) = run_for(usize::MAX, &layout, &options);
        assert_eq!((found.unwrap(), again), (unbroken, levels), "nothing damaged is believed");

        let foreign = exact(&Layout::classic(), &options_in(folder.path()), &Control::default());
        assert!(matches!(foreign, Err(Error::BadInput(text)) if text.contains("another job")));
    }
}

fn options_in(folder: &Path) -> Options {
    Options { checkpoint: Some(folder.into()), ..Options::default() }
}

#[test]
fn idle_tracks_change_no_diameter() {
    let layouts = [
        Layout::cards(1, &[1; 5]),
        Layout::cards(2, &[2; 9]),
        Layout::cards(3, &[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3]),
        Layout::cards(3, &[3; 11]),
        Layout::inglenook(2, 1, &[1; 8]),
        Layout::inglenook(3, 2, &[2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1]),
    ];
    for layout in layouts.map(Result::unwrap) {
        let control = Control::default();
        let every_track = Options { by_shape: true, rule_two: false, ..Options::default() };
        let (found, expected) = (
            exact(&layout, &Options::default(), &control).unwrap(),
            exact(&layout, &every_track, &control).unwrap(),
        );
        assert_eq!(
            (found.moves, found.components),
            (expected.moves, expected.components),
            "{layout}"
        );
        let [from, to] = found.witnesses.each_ref().map(|end| [Pattern::from(end)]);
        assert_eq!(distances(&layout, &from, &to, &control).unwrap().worst(), Some(found.moves));
    }
}
