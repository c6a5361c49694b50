//! What `analyze` gives beside the diameter, and how it goes about a large one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use inglenook::graph::explicit_graph;
use inglenook::puzzle::Layout;
use inglenook::search::{Diameter, DiameterJob, Finding, Guide, Reach, diameter, find_diameter};
use inglenook::{Control, Engine, Error};
use num_bigint::BigUint;
use petgraph::algo::dijkstra;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::{Run, assert_refused, command, json, layouts, seeded};

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_counts_by_shape_are_those_of_all_pairs(layout in layouts(1..=5, 500)) {
        let graph = explicit_graph(&layout).unwrap();
        let mut pairs = BTreeMap::new();
        let mut shapes = BTreeMap::new();
        for from in graph.node_indices() {
            let distances = dijkstra(&graph, from, None, |_| 1_usize);
            distances.values().for_each(|&moves| *pairs.entry(moves).or_insert(0_u64) += 1);
            let farthest = *distances.values().max().unwrap();
            let antipodes = distances.values().filter(|&&moves| moves == farthest).count() as u64;
            shapes.insert(graph[from].shape(), (farthest, antipodes));
        }
        let apart: u64 = pairs.values().skip(1).sum();
        let moves: u64 = pairs.iter().map(|(&moves, count)| moves as u64 * count).sum();
        let job = DiameterJob { by_shape: true, ..DiameterJob::default() };
        for engine in [Engine::Fast, Engine::Reference] {
            let found = find_diameter(&layout, &job, &Control::default().with_engine(engine)).unwrap().exact().unwrap();
            let by_shape = found.by_shape.unwrap();
            prop_assert_eq!(found.moves, pairs.len() - 1);
            prop_assert_eq!(&by_shape.pairs, &pairs.values().map(|&count| BigUint::from(count)).collect::<Vec<_>>());
            prop_assert_eq!(Some(by_shape.radius), shapes.values().map(|&(farthest, _)| farthest).min());
            prop_assert_eq!(by_shape.mean_distance().is_some(), apart > 0);
            prop_assert!(by_shape.mean_distance().is_none_or(|mean| (mean.to_f64() - moves as f64 / apart as f64).abs() < 6e-7));
            let listed = by_shape.shapes.into_iter().map(|it| (it.shape, (it.eccentricity, it.antipodes)));
            prop_assert!(listed.eq(shapes.clone()));
        }
    }
}

#[test]
fn the_known_radii_and_means_are_found() {
    let centre = |record: &Value| {
        let shapes = record["shapes"].as_array().unwrap();
        (
            shapes.iter().filter(|shape| shape["eccentricity"] == record["radius"]).count(),
            shapes.len(),
        )
    };
    let classic = json("analyze --by-shape");
    assert_eq!((&classic["radius"], centre(&classic)), (&json!(20), (5, 53)));
    assert_eq!(classic["mean_distance"].to_string(), "14.115677");

    let tower = json("analyze -w 3 --piles 3,2,1 --by-shape");
    assert_eq!((&tower["radius"], centre(&tower)), (&json!(8), (6, 6)));
    assert_eq!(tower["mean_distance"].to_string(), "4.357143");
    assert_eq!(tower["pairs"], json!([36, 108, 168, 216, 174, 168, 186, 174, 66]));

    for (w, antipodes) in (3..).zip([1, 1, 2, 4, 12, 36]) {
        let record = json(&format!("analyze -w {w} --piles {w},{w},1 --by-shape"));
        let in_one_pile = record["shapes"].as_array().unwrap().last().unwrap();
        assert_eq!(
            (&in_one_pile["shape"], &in_one_pile["antipodes"]),
            (&json!([w, 0, 0]), &json!(antipodes))
        );
    }
}

#[test]
fn the_evidence_closes_each_class_once() {
    let record = json("analyze");
    assert_eq!(record["version"], env!("CARGO_PKG_VERSION"));
    let evidence = record["evidence"].as_array().unwrap();
    assert_eq!(record["searches"], evidence.len());
    let mut closed = Vec::new();
    for search in evidence {
        let from_source = json(&format!("distances --to {}", search["source"]));
        assert_eq!(search["eccentricity"], from_source["worst"]);
        closed.extend(search["closed"].as_array().unwrap().iter().map(Value::to_string));
    }
    // The two sidings of 3 can be exchanged, so a class is a shape in which they ascend.
    let shapes = json("analyze --by-shape")["shapes"].as_array().unwrap().clone();
    let shapes = shapes.iter().map(|it| &it["shape"]).filter(|it| it[1].as_u64() <= it[2].as_u64());
    closed.sort();
    assert_eq!(closed, shapes.map(Value::to_string).collect::<Vec<_>>());
}

#[test]
fn a_diameter_that_meets_a_limit_is_no_diameter() {
    let layout = Layout::inglenook(11, 4, &[4, 4, 5]).unwrap();
    let late = Control::default().with_time_limit(Duration::ZERO);
    assert!(matches!(diameter(&layout, &late), Err(Error::TimedOut(_))));

    // This memory is enough to start with, and too little for the middle levels.
    let cramped = Control::default().with_memory(200 << 20).in_memory();
    let Ok(Finding::AtLeast(bound)) = find_diameter(&layout, &DiameterJob::default(), &cramped)
    else {
        panic!("it cannot have finished");
    };
    assert!(matches!(bound.limit, Error::TooLarge(_)) && bound.at_least > 10);
    let [from, to] = &bound.witnesses;
    let mut guide = Guide::new(&layout, &[to.into()], &Control::default()).unwrap();
    assert_eq!(guide.distance(from).unwrap(), Some(bound.at_least));
}

#[test]
fn the_set_up_of_many_piles_looks_at_the_clock() {
    let piles = format!("--piles 2{}", ",2".repeat(299));
    for job in ["analyze --by-shape", "distances"] {
        assert_refused(&format!("{job} -w 2 {piles} --time-limit 1ms"), 3, "--time-limit");
    }
    assert_eq!(
        json(&format!("analyze -w 2 {piles}"))["diameter"],
        json("analyze -w 2 --piles 2,2,2,2,2,2,2 --engine reference")["diameter"]
    );
}

/// The searches that a run makes, and does not take from its checkpoint. With it comes its answer.
fn new_searches(layout: &Layout, folder: &Path) -> (BTreeSet<usize>, Diameter) {
    let searches = Arc::new(Mutex::new(BTreeSet::new()));
    let seen = searches.clone();
    let control = Control::default().with_watcher(move |progress| {
        seen.lock().unwrap().insert(progress.search);
    });
    let job = DiameterJob { checkpoint: Some(folder.into()), ..DiameterJob::default() };
    let found = find_diameter(layout, &job, &control).unwrap().exact().unwrap();
    (searches.lock().unwrap().clone(), found)
}

/// The name and the bytes of each finished file.
fn saved(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_finished = |path: &PathBuf| {
        path.extension().is_some_and(|it| it == "inglenook") && !path.ends_with("lock.inglenook")
    };
    paths
        .filter(is_finished)
        .map(|path| (path.file_name().unwrap().into(), fs::read(path).unwrap()))
        .collect()
}

#[test]
fn a_run_that_is_killed_goes_on_where_it_was_to_the_same_answer() {
    let layout = Layout::inglenook(9, 3, &[3, 4, 5]).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let job = |arguments| {
        let mut job = command(arguments);
        job.arg("--checkpoint").arg(folder.path());
        job
    };
    let mut child =
        job("analyze -w 9 -H 3 -m 3,4,5 --threads 1").stdout(Stdio::null()).spawn().unwrap();
    while saved(folder.path()).len() < 2 {
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();

    let finished = saved(folder.path()).len();
    let (searches, found) = new_searches(&layout, folder.path());
    assert_eq!(found, diameter(&layout, &Control::default()).unwrap());
    assert_eq!(searches, (finished + 1..=found.evidence.len()).collect());

    let foreign = Run::from(job("analyze").output().unwrap());
    assert!(
        foreign.code == 2 && foreign.stderr.contains("another job, -w 9"),
        "{}",
        foreign.stderr
    );
}

#[test]
fn a_second_run_on_a_checkpoint_is_told_that_it_is_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let job = DiameterJob { checkpoint: Some(folder.path().into()), ..DiameterJob::default() };
    let (path, second) = (folder.path().to_owned(), Arc::new(OnceLock::new()));
    let told = second.clone();
    let control = Control::default().with_watcher(move |_| {
        told.get_or_init(|| {
            Run::from(command("analyze --checkpoint").arg(&path).output().unwrap())
        });
    });
    let first = find_diameter(&Layout::classic(), &job, &control).unwrap().exact().unwrap();
    let second = second.get().unwrap();
    assert!(second.code == 2 && second.stderr.contains("is in use"), "{}", second.stderr);
    assert_eq!(new_searches(&Layout::classic(), folder.path()), (BTreeSet::new(), first));
}

#[test]
fn the_checkpoints_of_an_earlier_version_are_taken_up_and_lose_no_file() {
    let disconnected = Layout::inglenook(9, 2, &[3, 4, 4]).unwrap();
    for (name, layout, moves, in_parts, most_new) in [
        ("whole", Layout::inglenook(7, 3, &[3, 3, 4]).unwrap(), None, 0, 0),
        ("parts", disconnected.clone(), Some(25), 4, 1),
        ("parts-cut", disconnected, Some(25), 3, 3),
        ("parts-connected", Layout::cards(9, &[3, 3, 3, 3]).unwrap(), Some(24), 1, 1),
    ] {
        let stored =
            saved(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/0.2.0").join(name));
        let folder = tempfile::tempdir().unwrap();
        stored.iter().for_each(|(file, bytes)| fs::write(folder.path().join(file), bytes).unwrap());
        let (searches, found) = new_searches(&layout, folder.path());
        assert_eq!(
            found.moves,
            moves.unwrap_or_else(|| diameter(&layout, &Control::default()).unwrap().moves)
        );
        let bounds = found.evidence.iter().filter(|it| matches!(it.reach, Reach::AtMost(_)));
        assert_eq!(bounds.count(), in_parts, "{name}");
        assert!(searches.len() <= most_new, "{name}: {searches:?}");
        let now = saved(folder.path());
        assert!(stored.iter().all(|(file, bytes)| now.get(file) == Some(bytes)), "{name}");
    }
}
