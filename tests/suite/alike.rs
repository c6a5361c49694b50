//! The graph in which alike wagons are not told apart.

use std::collections::HashMap;

use inglenook::analysis::{Wanted, analyze};
use inglenook::graph::{explicit_graph, factorial};
use inglenook::puzzle::{Layout, Pattern, Puzzle};
use inglenook::report::{GraphFormat, export};
use inglenook::search::{self, DiameterJob, HARDEST};
use inglenook::{Control, Engine};
use itertools::Itertools;
use num_bigint::BigUint;
use proptest::prelude::*;
use serde_json::json;

use crate::common::{assert_refused, json, layouts, patterns, run, seeded};

/// Layouts of both puzzles, connected or not, with any mix of alike and single wagons.
fn coloured(positions: u32) -> impl Strategy<Value = Layout> {
    let puzzle = prop_oneof![Just(Puzzle::Inglenook), Just(Puzzle::Cards)];
    let names = (1..=5_u8, 2..=9_usize).prop_flat_map(|(colours, wagons)| {
        prop::collection::vec((0..colours).prop_map(|it| char::from(b'a' + it).to_string()), wagons)
    });
    (puzzle, names, prop::collection::vec(1..=5_usize, 2..=5)).prop_filter_map(
        "a small puzzle with alike wagons",
        move |(puzzle, names, tracks)| {
            let layout = Layout::new(puzzle, names.len(), tracks).ok()?.with_names(&names).ok()?;
            let counts = inglenook::graph::Counts::by_names(&layout).ok()?;
            (layout.has_alike() && counts.positions <= positions.into()).then_some(layout)
        },
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn records_agree_with_all_pairs_in_the_explicit_graph(layout in coloured(800)) {
        let control = Control::default().with_threads(1);
        let reference = control.clone().with_engine(Engine::Reference);
        let expected = analyze(&layout, Wanted::ByShape, &reference)?;
        let graph = explicit_graph(&layout)?;
        for wanted in [Wanted::Counts, Wanted::Diameter, Wanted::ByShape] {
            let record = analyze(&layout, wanted, &control)?;
            prop_assert_eq!(&record.positions, &Some(graph.node_count().into()));
            prop_assert_eq!(&record.edges, &Some(graph.edge_count().into()));
            prop_assert_eq!(&record.components, &expected.components);
            prop_assert_eq!(record.contradiction(), None);
            if let Some((moves, [from, to])) = &record.longest {
                prop_assert_eq!(Some(*moves), expected.component_diameter());
                let plan = search::shortest_path(&layout, from, &[Pattern::like(to)], &control)?;
                prop_assert_eq!(plan.map(|plan| plan.len()), Some(*moves));
            }
            prop_assert_eq!(record.longest.is_some(), wanted != Wanted::Counts);
            prop_assert!(wanted != Wanted::ByShape || record.by_shape == expected.by_shape);
        }
        let audit = DiameterJob { by_shape: true, audit: true, ..DiameterJob::default() };
        let audited = search::find_diameter(&layout, &audit, &control)?.exact()?;
        prop_assert_eq!(audited.by_shape, expected.by_shape);

        let mut csv = Vec::new();
        export(&layout, GraphFormat::Edges, &control, &mut csv)?;
        let csv = String::from_utf8(csv)?;
        let rows = csv.lines().skip(1).map(|row| row.split(',').sorted().join(","));
        let edges = graph.raw_edges().iter().map(|edge| [edge.source(), edge.target()]);
        let edges = edges.map(|ends| ends.iter().map(|&end| graph[end].to_string()).sorted().join(","));
        prop_assert_eq!(rows.sorted().collect_vec(), edges.sorted().collect_vec());
    }
}

/// A layout with starts and goals that name some of its wagons. Many have enough alike wagons for
/// the search by kinds, and the others take the bit-parallel engine.
fn questions() -> impl Strategy<Value = (Layout, Pattern, Pattern)> {
    let names = prop_oneof![
        Just("aaaaab"),
        Just("aaabbbb"),
        Just("baaaaac"),
        Just("aaaaabb"),
        Just("aabbc"),
        Just("abaaa")
    ];
    let layouts = names.prop_flat_map(|names| {
        let names = names.chars().map(String::from).collect_vec();
        layouts(names.len()..=names.len(), 60_000)
            .prop_map(move |it| it.with_names(&names).unwrap())
    });
    layouts.prop_flat_map(|layout| {
        let named = |layout: Layout| {
            patterns(&layout).prop_map(move |it| layout.pattern(&it.to_string()).unwrap())
        };
        let starts = prop_oneof![Just(Pattern::anywhere(&layout)), named(layout.clone())];
        (Just(layout.clone()), starts, named(layout))
    })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn distances_count_all_wagons_apart_and_list_no_start_twice((layout, start, goal) in questions()) {
        let (starts, goals) = ([start], [goal]);
        let fast = Control::default().with_threads(1);
        let reference = fast.clone().with_engine(Engine::Reference);
        let list = |control: &Control| {
            let mut rows = Vec::new();
            search::each_start(&layout, &starts, &goals, None, control, |start, moves| {
                rows.push((moves.unwrap_or(usize::MAX), start.to_string()));
                Ok(())
            })?;
            assert!(rows.is_sorted_by_key(|row| row.0));
            Ok::<_, inglenook::Error>(rows.into_iter().sorted().collect_vec())
        };
        let rows = list(&reference)?;
        prop_assert!(rows.iter().map(|row| &row.1).all_unique());
        prop_assert_eq!(&list(&fast)?, &rows);
        let mut near = Vec::new();
        search::each_start_within(&layout, &starts, &goals, 0..=3, &fast, |start, moves| {
            near.push((moves, start.to_string()));
            Ok(())
        })?;
        prop_assert!(near.iter().sorted().eq(rows.iter().filter(|row| row.0 <= 3)));

        let expected = search::distances(&layout, &starts, &goals, &reference)?;
        let exchanges = layout.colour_sizes().into_iter().map(factorial).product::<BigUint>();
        prop_assert_eq!(expected.starts(), exchanges * rows.len());
        let worst = rows.iter().filter(|row| Some(row.0) == expected.worst()).map(|row| &row.1).collect_vec();
        let within = search::distances_within(&layout, &starts, &goals, 999, &fast)?.finished.unwrap();
        let audited = search::audit_distances(&layout, &starts, &goals, &fast)?;
        for found in [search::distances(&layout, &starts, &goals, &fast)?, within, audited, expected.clone()] {
            prop_assert_eq!((&found.histogram, &found.unreachable), (&expected.histogram, &expected.unreachable));
            let hardest = found.hardest.iter().map(ToString::to_string).unique();
            prop_assert_eq!(hardest.filter(|it| worst.contains(&it)).count(), found.hardest.len());
            prop_assert_eq!(found.hardest.len(), worst.len().min(HARDEST));
        }
    }
}

#[test]
fn known_graphs_have_their_counts_and_diameters() {
    let known = [
        ("--piles 2,2,1 --names a,a,b", [15, 21, 1, 7]),
        ("--piles 3,3,3 --names a,a,a,b,b,b", [200, 360, 1, 15]),
        ("--names a,a,a,a,b,b,b,b", [3710, 11_900, 1, 16]),
        ("-w 9 --colours 2", [5544, 16_758, 2, 16]),
        ("--colours 4", [133_560, 428_400, 1, 20]),
        ("-w 12 -m 12,12 --colours 2", [42_504, 118_272, 1, 49]),
    ];
    for (layout, expected) in known {
        let record = json(&format!("analyze {layout}"));
        let found =
            ["positions", "edges", "components", "component_diameter"].map(|it| &record[it]);
        assert_eq!(json!(found), json!(expected), "{layout}");
        let [from, to] = ["witness_from", "witness_to"].map(|it| record[it].as_str().unwrap());
        let plan = json(&format!("solve {layout} --from '{from}' --to '{to}'"));
        assert_eq!(plan["moves"], expected[3], "{layout}");
    }
}

/// These are large enough for the bounds to close most vertices, and for threads to share the work.
#[test]
fn bounds_lose_nothing_that_all_pairs_find() {
    for layout in ["-w 10 -H 3 -m 3,4,6", "-w 10 --piles 3,4,5,2", "-w 11 -H 2 -m 9,10"] {
        let diameter = json(&format!("analyze {layout} --colours 2 --threads 1"));
        let all = json(&format!("analyze {layout} --colours 2 --by-shape"));
        let pairs = all["pairs"].as_array().unwrap();
        assert_eq!(diameter["component_diameter"], pairs.len() - 1, "{layout}");
        assert_eq!(diameter["witness_to"], all["witness_to"], "{layout}");
        let searches = |record: &serde_json::Value| record["searches"].as_u64().unwrap();
        assert!(4 * searches(&diameter) < searches(&all), "{layout}");
    }
}

#[test]
fn the_paper_predicts_only_where_distinct_wagons_are_connected() {
    let fields = |layout: &str| {
        let record = json(&format!("analyze {layout}"));
        json!(["components", "predicted_connected", "upper_bound"].map(|it| &record[it]))
    };
    assert_eq!(fields("--colours 2"), json!([1, true, 214]));
    assert_eq!(fields("-w 9 --colours 2"), json!([2, null, null]));
    assert_eq!(fields("-w 9 --colours 1"), json!([1, null, null]));
    // Lemma 5 would ask for 9 moves.
    assert_eq!(json("analyze -w 6 --piles 5,5,1 --colours 1")["diameter"], 5);
}

#[test]
fn colours_are_shared_in_runs() {
    let names = |wagons, colours| {
        let layout = Layout::cards(wagons, &[1, 30]).unwrap().with_colours(colours).unwrap();
        layout.show(&layout.sorted())
    };
    assert_eq!(names(7, 3), "| a a a b b c c");
    assert_eq!(names(3, 9), "| a b c");
    assert!(names(28, 28).ends_with("y z aa ab"));
    assert_eq!(json("analyze --colours 8")["diameter"], 21);
    assert_refused("analyze --colours 0", 2, "--colours");
    assert_refused("analyze --colours 2 --names a,b", 2, "--names");
}

#[test]
fn limits_are_met_with_counts_and_a_need() {
    let large = "analyze -w 20 -m 20,20 --colours 2";
    assert_refused(&format!("{large} --memory 100M"), 3, "of memory");
    let forecast = json(&format!("{large} --memory 100M --dry-run"));
    assert_eq!((&forecast["positions"], &forecast["fits"]), (&json!(14_410_968), &json!(false)));
    assert_refused("analyze -w 40 -m 40,40 --colours 2", 3, "the limit is 4294967295");
    // Of 30 wagons in each colour, any ten may be trapped.
    assert_eq!(
        json("analyze -w 60 --piles 60,25,25 --colours 2 --no-diameter")["components"],
        1024
    );
    let stopped = run("analyze -w 16 -m 16,16 --colours 2 --time-limit 0s --format json");
    assert_eq!(stopped.code, 3);
    assert!(stopped.stdout.contains(r#""diameter":null"#) && stopped.stdout.contains("797940"));
}

#[test]
fn a_checkpoint_of_distinct_wagons_is_neither_read_nor_written() {
    let folder = tempfile::tempdir().unwrap();
    let job = format!("analyze --checkpoint '{}'", folder.path().display());
    let files = || -> HashMap<_, _> {
        let paths = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), std::fs::read(path).ok())).collect()
    };
    assert_eq!(json(&format!("{job} --colours 2"))["diameter"], 16);
    assert!(files().is_empty());
    assert_eq!(json(&job)["diameter"], 21);
    let saved = files();
    assert_eq!(json(&format!("{job} --colours 2"))["diameter"], 16);
    assert_eq!(files(), saved);
}

#[test]
fn distances_cost_what_the_distinguishable_positions_cost() {
    let job = "distances -w 12 -m 12,12 --colours 2 --memory 40M";
    let found = json(job);
    assert_eq!((&found["starts"], &found["worst"]), (&json!(42_504_u64 * 720 * 720), &json!(49)));
    assert_eq!(found["tells_alike_apart"], true);
    assert_eq!(json(&format!("{job} --dry-run"))["fits"], true);
    assert_eq!(run(&format!("{job} --each")).stdout.lines().count(), 1 + 42_504);
    assert!(run(job).stdout.contains("tell alike wagons apart"));
}

#[test]
fn a_sweep_has_rows_with_colours_after_the_plain_ones() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("colours.csv");
    let sweep = |grid: &str| {
        let run = run(&format!("sweep {grid} --by-shape --out '{}'", path.display()));
        assert_eq!(run.code, 0, "{}", run.stderr);
        std::fs::read_to_string(&path).unwrap()
    };
    let plain = sweep("-w 3..4 --piles 2,2,1");
    sweep("-w 4 -H 9 -m 2,2 --colours 2");
    let table = sweep("-w 3..4 --piles 2,2,1 --colours 2..9");
    assert!(table.starts_with(&plain));
    let rows = table.lines().skip(1).map(|row| row.split(',').collect_vec()).collect_vec();
    let names = rows.iter().map(|row| row[..2].join(" ")).collect_vec();
    assert_eq!(
        names,
        ["cards 3", "cards 4", "inglenook:2 4", "cards:2 3", "cards:2 4", "cards:3 4"]
    );
    assert_eq!(rows[3][5..13], ["15", "21", "1", "true", "7", "7", "7", "21"]);
    assert_eq!(rows[4][7..10], ["4", "", ""]);

    let verify = format!("verify '{}'", path.display());
    for engine in ["fast", "reference"] {
        let verified = run(&format!("{verify} --engine {engine}"));
        assert_eq!(verified.code, 0, "{}{}", verified.stdout, verified.stderr);
    }
    let tabled = run(&format!("table '{}' --rows wagons --columns puzzle", path.display()));
    assert!(tabled.stdout.contains("cards:2"), "{}", tabled.stderr);
    std::fs::write(&path, table.replace("true,7,7,7", "true,8,8,8")).unwrap();
    assert_eq!(run(&verify).code, 1);
    std::fs::write(&path, table.replace("cards:3", "cards:4")).unwrap();
    assert_refused(&verify, 2, "number of colours");
}

#[test]
fn worst_cases_with_colours_are_those_of_distances() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("worst.csv");
    let sets = "--from shuffled --to sorted";
    assert_eq!(run(&format!("sweep --colours 2,4 {sets} --out '{}'", path.display())).code, 0);
    let table = std::fs::read_to_string(&path).unwrap();
    assert_eq!(table.lines().count(), 3);
    for (row, colours) in table.lines().skip(1).zip([2, 4]) {
        let found = json(&format!("distances --colours {colours} {sets}"));
        assert!(row.starts_with(&format!("inglenook:{colours},")), "{row}");
        assert!(row.contains(&format!(",40320,0,{},{},", found["worst"], found["mean"])), "{row}");
    }
    assert_eq!(run(&format!("verify '{}'", path.display())).code, 0);
}
