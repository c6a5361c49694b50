//! A wrong bound seldom shows in the diameter, which is often found early. So every bound is held
//! against the truth, also while the longest distance is still too short.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;

use super::searcher::Allowance;
use super::sources::source_of;
use super::strategy::open_pairs;
use super::*;
use crate::engine::{BitBall, Fault};
use crate::exhaustive::method::{Labelling, Method};
use crate::puzzle::{Move, Pattern};
use crate::search::tests::{cramped, random_layout, random_method};
use crate::search::{Guide, distances};

fn exact(layout: &Layout, options: &Options, control: &Control) -> Result<Diameter> {
    control.install(|| diameter(layout, options, control))?.exact()
}

/// Lets `work` prove what it likes, with the checkpoint in a `folder`.
fn with_saved_proof<T: Send>(
    layout: &Layout,
    method: Method,
    folder: Option<&Path>,
    work: impl FnOnce(&Graph, &mut Proof) -> Result<T> + Send,
) -> Result<T> {
    let control = &Control::default().with_threads(2);
    control.install(|| {
        let room = Budget::new(layout, &Options::default(), 1 << 30, 1)?.room;
        let (graph, checkpoint) =
            (Graph::new(layout, control)?, Checkpoint::open(folder, layout, control)?);
        let vertex = source_of(&graph, 0, method.labelling);
        work(
            &graph,
            &mut Proof::new(&graph, vertex, method.switches, room, 0, checkpoint, control)?,
        )
    })
}

fn with_proof<T: Send>(
    layout: &Layout,
    method: Method,
    work: impl FnOnce(&Graph, &mut Proof) -> Result<T> + Send,
) -> Result<T> {
    with_saved_proof(layout, method, None, work)
}

fn search_from(class: usize, graph: &Graph, proof: &mut Proof) -> Result<()> {
    proof.search(source_of(graph, class, Labelling::Usual), Allowance::default(), |_, _, _| ())
}

/// The greatest distance between each two classes, from a search of every one.
fn true_distances(layout: &Layout) -> Vec<Vec<u16>> {
    let truth = with_proof(layout, Method::default(), |graph, proof| {
        (0..graph.classes.len()).try_for_each(|class| search_from(class, graph, proof))?;
        Ok(proof.searches().iter().map(|it| it.search.depths.clone()).collect())
    });
    truth.unwrap()
}

fn assert_sound(proof: &Proof, truth: &[Vec<u16>], layout: &Layout) {
    assert!(proof.longest().moves <= *truth.iter().flatten().max().unwrap(), "{layout}");
    for (b, c) in itertools::iproduct!(0..truth.len(), 0..truth.len()) {
        assert!(proof.bounds().of([b, c]) >= truth[b][c], "{layout}: the classes {b} and {c}");
    }
}

/// A shortest plan from y to x, however long, or else one that is spoilt in some way.
fn any_plan(graph: &Graph, ends: [graph::Vertex; 2], random: &mut Rng) -> Vec<Move> {
    let [x, y] = ends.map(|end| graph.position(end));
    let control = Control::default().with_threads(1).with_memory(1 << 26);
    let mut guide = Guide::new(graph.layout(), &[Pattern::from(&x)], &control).unwrap();
    let moves = guide.distance(&y).unwrap().unwrap();
    let mut plan = guide.plan_within(&y, moves).unwrap().unwrap();
    match random.u8(..8) {
        0 => plan.clear(),
        1 => plan.truncate(moves - 1),
        2 => random.shuffle(&mut plan),
        _ => {}
    }
    plan
}

/// The sources, the budgets and the plans are all chosen at random, and many of the plans are false.
#[test]
fn no_choice_can_make_a_proof_wrong() {
    let mut random = Rng::with_seed(1979);
    let (mut by_rule_two, mut by_plans, mut refused) = (0, 0, 0);
    for _ in 0..12 {
        let layout = random_layout(&mut random, 8..=8, 20..=60);
        let truth = true_distances(&layout);
        let found = with_proof(&layout, random_method(&mut random), |graph, proof| {
            while !proof.is_complete() {
                let shape = random.usize(..graph.space.shapes.len());
                let mut source = graph::Vertex { shape, ..proof.longest().ends[0] };
                random.shuffle(&mut source.order);
                let own = [0, 1 << 17, 1 << 24, 1 << 24][random.usize(..4)];
                proof.search(source, Allowance { own, held: 0 }, |_, _, _| ())?;
                if random.u8(..4) == 0 {
                    proof.forget(random.usize(..proof.searches().len()));
                }
                let open = open_pairs(proof, true).into_iter().map(|pair| pair.classes());
                let pairs: Vec<_> = open.filter(|_| random.bool()).collect();
                let cleared = proof.close_by_rule_two(&pairs)?;
                by_rule_two += cleared.iter().filter(|&&it| it).count();

                let failed = pairs.iter().zip(cleared).filter(|&(_, is_cleared)| !is_cleared);
                let lists = failed.filter_map(|(&pair, _)| proof.uncleared(pair, 2).unwrap());
                for left in lists.take(2).collect::<Vec<_>>() {
                    let seed = random.u64(..);
                    match proof.close_by_plans(&left, |ends| {
                        any_plan(graph, ends, &mut Rng::with_seed(seed))
                    }) {
                        true => by_plans += 1,
                        false => refused += 1,
                    }
                }
                assert_sound(proof, &truth, &layout);
            }
            Ok(proof.longest().moves)
        });
        assert_eq!(found.unwrap(), *truth.iter().flatten().max().unwrap(), "{layout}");
    }
    assert!(
        by_rule_two > 500 && by_plans > 3 && refused > 3,
        "{by_rule_two}, {by_plans}, {refused}"
    );
}

#[test]
fn no_switch_changes_a_diameter() {
    let mut random = Rng::with_seed(21);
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
    let mut random = Rng::with_seed(22);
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
        searches_saved += searched.evidence.len().saturating_sub(guided.evidence.len());
    }
    assert!(searches_saved > 0);
}

/// What the self-checks say of searches from so many classes, if `fault` strikes after each level.
fn complaint(
    layout: &Layout,
    probes: usize,
    searches: usize,
    fault: impl FnMut(&mut BitBall) + Send + Sync + 'static,
) -> Option<String> {
    let mut method = Method::default();
    method.switches.probes = Some(probes);
    let outcome = with_proof(layout, method, |graph, proof| {
        proof.searcher().fault = Box::new(fault);
        (0..searches).try_for_each(|class| search_from(class, graph, proof))
    });
    match outcome {
        Err(Error::Internal(fault)) => Some(fault),
        other => other.map(|()| None).unwrap(),
    }
}

/// Does `harm` once, at this radius.
fn once(radius: usize, seed: u64, harm: fn(&mut BitBall, &mut Rng)) -> impl FnMut(&mut BitBall) {
    let mut random = Some(Rng::with_seed(seed));
    move |ball| random.take_if(|_| ball.radius() == radius).iter_mut().for_each(|it| harm(ball, it))
}

/// A bit that is set too soon upsets the counts of pairs, and one that is lost may upset the volume.
#[test]
fn a_flipped_bit_is_an_internal_error() {
    let flip = |seed| once(2 + seed as usize % 6, seed, BitBall::flip_a_bit);
    let faults: Vec<_> =
        (0..24).filter_map(|seed| complaint(&Layout::classic(), 0, 4, flip(seed))).collect();
    assert!(faults.len() >= 20, "{faults:?}");
    assert!(faults.iter().any(|fault| fault.contains("disagree on the pairs")));

    // Here the bit is likely to be another component's.
    let disconnected = Layout::inglenook(8, 1, &[4, 5]).unwrap();
    let fault = complaint(&disconnected, 0, 1, once(1, 0, BitBall::flip_a_bit)).unwrap();
    assert!(fault.contains("loop group"), "{fault}");
}

/// A lone search still reaches every position after such a fault, so nothing else notices it.
#[test]
fn the_probes_catch_a_wrong_route_and_a_lost_tile() {
    let classic = Layout::classic();
    assert_eq!(complaint(&classic, 200, 1, |_| ()), None);
    for harm in [BitBall::mistake_a_route, BitBall::lose_a_tile] {
        let unnoticed =
            (0..8).filter(|&seed| complaint(&classic, 0, 1, once(14, seed, harm)).is_none());
        let caught: Vec<_> =
            unnoticed.map(|seed| complaint(&classic, 500, 1, once(14, seed, harm))).collect();
        let by_rules = caught.iter().flatten().filter(|fault| fault.contains("the rules")).count();
        assert!(caught.len() >= 6 && by_rules + 1 >= caught.len(), "{caught:?}");
    }
}

#[test]
fn a_diameter_on_disk_is_the_one_in_memory() {
    let mut random = Rng::with_seed(15);
    let mut on_disk = 0;
    for fault in [None, Some(Fault::ShortWrites)].repeat(2) {
        let layout = random_layout(&mut random, 9..=9, 45..=60);
        let expected = exact(&layout, &Options::default(), &Control::default()).unwrap();
        let method = Method { switches: cramped(&mut random, fault), ..Method::default() };
        let control = Control::default().with_threads(2);
        assert_eq!(
            exact(&layout, &Options { method, ..Options::default() }, &control).unwrap(),
            expected
        );
        on_disk += usize::from(control.written() > 0);
    }
    assert!(on_disk >= 2);
}

#[test]
fn a_full_disk_leaves_a_lower_bound() {
    let layout = Layout::inglenook(9, 3, &[3, 4, 5]).unwrap();
    let mut options = Options::default();
    options.method.switches = cramped(&mut Rng::with_seed(1), Some(Fault::Full(20)));
    let control = Control::default().with_threads(2);
    let Ok(Finding::AtLeast(found)) = control.install(|| diameter(&layout, &options, &control))
    else {
        panic!("it cannot have finished");
    };
    assert!(
        matches!(&found.limit, Error::TooLarge(text) if text.contains("is full")),
        "{}",
        found.limit
    );
    let [from, to] = found.witnesses.each_ref().map(|end| [Pattern::from(end)]);
    assert!(found.at_least > 5);
    assert_eq!(distances(&layout, &from, &to, &control).unwrap().worst(), Some(found.at_least));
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
    let (unbroken, levels) = run_for(usize::MAX, &layout, &Options::default());
    let unbroken = unbroken.unwrap();
    let folder = tempfile::tempdir().unwrap();
    let options = options_in(folder.path());
    // No search has so many levels, so each stint gets further.
    let mut stints = 1;
    let found = loop {
        match run_for(40, &layout, &options).0 {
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

    let foreign = exact(&Layout::classic(), &options, &Control::default());
    assert!(matches!(foreign, Err(Error::BadInput(text)) if text.contains("another job")));
}

#[test]
fn the_bounds_of_stored_searches_in_parts_are_true() {
    let stored = [
        ("parts", Layout::inglenook(9, 2, &[3, 4, 4]), 4),
        ("parts-connected", Layout::cards(9, &[3, 3, 3, 3]), 1),
    ];
    let mut closed = 0;
    for (name, layout, searches) in stored {
        let (layout, folder) = (layout.unwrap(), tempfile::tempdir().unwrap());
        for file in
            files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/0.2.0").join(name))
        {
            std::fs::copy(&file, folder.path().join(file.file_name().unwrap())).unwrap();
        }
        let truth = true_distances(&layout);
        let cleared =
            with_saved_proof(&layout, Method::default(), Some(folder.path()), |graph, proof| {
                for search in proof.saved() {
                    assert!(proof.take_up(&search, u64::MAX)?);
                }
                assert_eq!((proof.searches().len(), proof.longest().moves), (searches, 0));
                let (_, class) = proof.hints()?.into_iter().max().unwrap();
                search_from(class, graph, proof)?;
                assert_eq!(proof.longest().moves, *truth.iter().flatten().max().unwrap());
                let open: Vec<_> =
                    open_pairs(proof, true).iter().map(|pair| pair.classes()).collect();
                let cleared = proof.close_by_rule_two(&open)?;
                assert_sound(proof, &truth, &layout);
                Ok(cleared.into_iter().filter(|&it| it).count())
            });
        closed += cleared.unwrap();
    }
    assert!(closed > 0);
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
