//! What `analyze` gives beside the diameter, and how it goes about a large one.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Duration;

use inglenook::graph::explicit_graph;
use inglenook::puzzle::Layout;
use inglenook::search::{DiameterJob, Finding, diameter, find_diameter};
use inglenook::{Control, Engine, Error};
use num_bigint::BigUint;
use petgraph::algo::dijkstra;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::{assert_refused, command, json, layouts, run, seeded};

/// A layout of nine wagons, and a memory in which it is searched in parts.
const IN_PARTS: &str = "analyze -w 9 -H 3 -m 3,4,5 --memory 31M";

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
fn a_diameter_that_runs_out_of_time_is_no_diameter() {
    // The time runs out while the watcher looks at the third level.
    let hurried = || {
        let control = Control::default().with_time_limit(Duration::from_secs(2));
        control.with_watcher(|progress| {
            if progress.level == 3 {
                std::thread::sleep(Duration::from_secs(2));
            }
        })
    };
    let classic = Layout::classic();
    std::thread::scope(|scope| {
        scope.spawn(|| assert!(matches!(diameter(&classic, &hurried()), Err(Error::TimedOut(_)))));
        let found = find_diameter(&classic, &DiameterJob::default(), &hurried());
        assert!(matches!(found, Ok(Finding::AtLeast(bound)) if bound.at_least == 3));
    });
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

#[test]
fn a_dry_run_states_a_memory_that_is_enough() {
    let whole = json("analyze -w 9 -H 3 -m 3,4,5 --dry-run");
    assert_eq!(
        (&whole["positions"], &whole["fits"], &whole["parts"]),
        (&json!(21_409_920), &json!(true), &json!(1))
    );
    assert!(whole["seconds"].as_f64().unwrap() > 0.0);
    assert_eq!(json(&format!("{IN_PARTS} --dry-run"))["parts"], 9);

    for job in [
        "analyze -w 13 -H 4 -m 5,5,5",
        "analyze -w 14 -H 4 -m 5,6,6",
        "distances -w 13 -H 4 -m 5,5,5",
    ] {
        let short = json(&format!("{job} --dry-run --memory 100M"));
        assert_eq!(short["fits"], false);
        assert_refused(&format!("{job} --memory 100M"), 3, "--memory");
        let enough = json(&format!("{job} --dry-run --memory {}", short["memory"]));
        assert_eq!((&enough["fits"], &enough["parts"]), (&json!(true), &short["parts"]));
    }
    let hopeless = json("analyze -w 17 -H 4 -m 7,7,7 --dry-run");
    assert_eq!((&hopeless["fits"], &hopeless["memory"]), (&json!(false), &Value::Null));
}

#[test]
fn a_run_in_parts_that_is_killed_goes_on_to_the_same_answer() {
    let unbroken = json(&format!("{IN_PARTS} --threads 1"));
    assert_eq!(unbroken["diameter"], 24);
    assert!(unbroken["evidence"][0]["eccentricity_at_most"].is_u64());

    let folder = tempfile::tempdir().unwrap();
    let job = format!("{IN_PARTS} --checkpoint '{}'", folder.path().display());
    let mut child = command(&job).stdout(Stdio::null()).spawn().unwrap();
    while folder.path().read_dir().unwrap().count() < 3 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(json(&job), unbroken);

    let foreign = run(&format!("analyze --checkpoint '{}'", folder.path().display()));
    assert!(
        foreign.code == 2 && foreign.stderr.contains("another job, -w 9"),
        "{}",
        foreign.stderr
    );
}
