//! Exported graphs, read back.

use std::collections::BTreeSet;

use inglenook::Control;
use inglenook::graph::{Shapes, explicit_graph};
use inglenook::puzzle::Layout;
use inglenook::report::{GraphFormat, export};
use itertools::Itertools;
use petgraph::algo::{dijkstra, is_isomorphic};
use petgraph::graph::UnGraph;
use petgraph::graph6::FromGraph6;
use proptest::prelude::*;

use crate::common::{assert_refused, layouts, run, seeded};

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn the_edge_list_has_each_edge_of_the_explicit_graph_once(layout in layouts(1..=5, 3000)) {
        let mut csv = Vec::new();
        export(&layout, GraphFormat::Edges, &Default::default(), &mut csv).unwrap();
        let csv = String::from_utf8(csv).unwrap();
        let ends = |line: &str| line.split(',').map(|end| layout.position(end).unwrap()).collect::<BTreeSet<_>>();
        let graph = explicit_graph(&layout).unwrap();
        let edges = graph.raw_edges().iter().map(|edge| BTreeSet::from([edge.source(), edge.target()].map(|end| graph[end].clone())));
        prop_assert!(csv.lines().skip(1).map(ends).sorted().eq(edges.sorted()));
    }
}

#[test]
fn a_long_edge_list_has_one_order_on_any_threads_and_with_names_of_any_length() {
    let names = ["a", "van", "Güterwagen_mit_Bremserhaus", "tank", "coal", "8_letter", "z"];
    let layout = Layout::inglenook(7, 1, &[3, 4]).unwrap().with_names(&names).unwrap();
    let shapes = Shapes::new(&layout).unwrap();
    let mut expected = String::from("from,to\n");
    for shape in 0..shapes.len() {
        for (next, swap) in shapes.moves(shape).into_iter().filter(|&(next, _)| next > shape) {
            for mut order in (0..7).permutations(7) {
                expected += &layout.show(&shapes.join(shape, &order));
                swap.apply(&mut order);
                expected += &format!(",{}\n", layout.show(&shapes.join(next, &order)));
            }
        }
    }
    for threads in [1, 3] {
        let mut csv = Vec::new();
        let control = Control::default().with_threads(threads);
        export(&layout, GraphFormat::Edges, &control, &mut csv).unwrap();
        assert!(csv == expected.as_bytes());
    }
}

#[test]
fn the_tower_of_london_in_graph6_and_in_dot_is_one_graph_of_diameter_8() {
    let export = |format| {
        run(&format!("export --names rot,grün,blau --piles 1,2,3 --format {format}")).stdout
    };
    let graph = UnGraph::<(), ()>::from_graph6_string(export("graph6").trim().into());
    let distances =
        graph.node_indices().flat_map(|from| dijkstra(&graph, from, None, |_| 1).into_values());
    assert_eq!((graph.node_count(), graph.edge_count(), distances.max()), (36, 54, Some(8)));

    let dot = export("dot");
    assert!(dot.starts_with("graph {") && dot.contains("label = \"rot | grün | blau\""));
    let edge =
        |line: &str| line.split_whitespace().flat_map(str::parse::<u32>).collect_tuple::<(_, _)>();
    assert!(is_isomorphic(&graph, &UnGraph::<(), ()>::from_edges(dot.lines().filter_map(edge))));
}

#[test]
fn each_format_refuses_a_graph_past_its_limit() {
    assert_refused("export --format graph6", 3, "limit is 10000;");
    assert_refused("export -w 9 --format dot", 3, "limit is 2500000;");
    assert_refused(
        &format!("export -w 2 --piles 1{} --format dot", ",1".repeat(249)),
        3,
        "edges, and",
    );
    assert_refused("export -w 5 --format graph6 --memory 100M", 3, "--memory");
    assert_refused("export -w 12 -H 4 -m 4,5,6", 3, "limit is 2000000000");
}

#[test]
fn a_closed_pipe_ends_the_output_quietly() {
    for arguments in [
        "export",
        "sweep -w 1..3 -H 1..9 -s 2..3 -m 1..9",
        "sweep -w 1..9 -s 3 -m 1..30 --dry-run",
        "completions bash",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = crate::common::command(arguments).stdout(writer).output().unwrap();
        assert!(
            output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"),
            "{output:?}"
        );
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let script = run(&format!("completions {shell}")).stdout;
        assert!(script.contains("sweep") && script.contains("dry-run"), "{shell}");
    }
}
