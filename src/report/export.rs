//! A layout's whole graph, in the formats of other tools.

use std::{collections::HashMap, io::Write};

use itertools::Itertools;
use num_traits::ToPrimitive;
use petgraph::dot::{Config, Dot};
use petgraph::graph6::ToGraph6;

use crate::control::Control;
use crate::error::{Result, too_large};
use crate::graph::{Counts, Shapes, explicit_graph};
use crate::puzzle::{Layout, Wagon};

/// The forms in which a graph is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum GraphFormat {
    /// A CSV table from,to with each edge once, of up to 2,000,000,000 edges
    #[default]
    Edges,
    /// Graphviz, with the positions as labels, of up to 2,500,000 positions and 10,000,000 edges
    Dot,
    /// nauty's one line, without labels, of up to 10,000 positions
    Graph6,
}

impl GraphFormat {
    /// About how many bytes petgraph takes. Its graph6 spends a string on each pair of vertices.
    fn memory(self, positions: u128, tracks: u128) -> u128 {
        match self {
            Self::Edges => 0,
            Self::Dot => positions * (500 + 60 * tracks),
            Self::Graph6 => positions * (40 * positions + 60 * tracks),
        }
    }

    /// The most positions, and the most edges.
    fn limits(self) -> [u64; 2] {
        match self {
            Self::Edges => [2_000_000_000, 2_000_000_000],
            Self::Dot => [2_500_000, 10_000_000],
            Self::Graph6 => [10_000, 10_000_000],
        }
    }
}

/// Writes the whole graph. A list of edges is streamed, and takes no memory to speak of.
///
/// ```
/// use inglenook::report::{GraphFormat, export};
/// let layout = inglenook::puzzle::Layout::inglenook(1, 1, &[1])?;
/// let mut csv = Vec::new();
/// export(&layout, GraphFormat::Edges, &Default::default(), &mut csv)?;
/// assert_eq!(csv, b"from,to\n| 1,1 |\n");
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn export(
    layout: &Layout,
    format: GraphFormat,
    control: &Control,
    mut out: impl Write,
) -> Result<()> {
    let shapes = Shapes::new(layout)?;
    let counts = Counts::of(layout)?;
    let sizes = [("positions", &counts.positions), ("edges", &counts.edges)];
    for ((what, count), limit) in sizes.into_iter().zip(format.limits()) {
        if *count > limit.into() {
            let hint =
                if format == GraphFormat::Edges { "" } else { "; --format edges takes more" };
            too_large!("the graph has {count} {what}, and this format's limit is {limit}{hint}");
        }
    }
    let positions = counts.positions.to_u128().expect("it is within a limit");
    control.check_memory(format.memory(positions, layout.tracks() as u128), "the export")?;
    match format {
        GraphFormat::Edges => return write_edges(&shapes, control, out),
        GraphFormat::Dot => {
            let graph =
                explicit_graph(layout)?.map_owned(|_, position| layout.show(&position), |_, ()| "");
            write!(out, "{}", Dot::with_config(&graph, &[Config::EdgeNoLabel]))?;
        }
        GraphFormat::Graph6 => writeln!(out, "{}", explicit_graph(layout)?.graph6_string())?,
    }
    Ok(())
}

/// Works shape by shape, since the positions of one differ only in the names that fill its text.
/// No name can hold a comma or a quote, so no cell needs quoting.
fn write_edges(shapes: &Shapes, control: &Control, mut out: impl Write) -> Result<()> {
    let layout = shapes.layout();
    let w = layout.wagons();
    let names = (0..w as Wagon).map(|wagon| layout.name(wagon).to_string()).collect_vec();
    let wagon: HashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
    writeln!(out, "from,to")?;
    let mut line = Vec::new();
    for shape in 0..shapes.len() {
        let in_order = (0..w as Wagon).collect_vec();
        let from = layout.show(&shapes.join(shape, &in_order));
        // Every move changes the shape, so each edge is met once on its way up.
        let moves = shapes.moves(shape).into_iter().filter(|&(next, _)| next > shape);
        for (next, swap) in moves {
            let mut swapped = in_order.clone();
            swap.apply(&mut swapped);
            let model = format!("{from},{}\n", layout.show(&shapes.join(next, &swapped)));
            // Each wagon of this one edge with the text before it, and then the text that is left.
            let (mut slots, mut text) = (Vec::new(), String::new());
            for piece in model.split_inclusive([' ', ',', '\n']) {
                let (word, gap) = piece.split_at(piece.len() - 1);
                match wagon.get(word) {
                    Some(&place) => slots.push((std::mem::replace(&mut text, gap.into()), place)),
                    None => text += piece,
                }
            }
            for renaming in names.iter().permutations(w) {
                control.check()?;
                line.clear();
                for (before, place) in &slots {
                    line.extend_from_slice(before.as_bytes());
                    line.extend_from_slice(renaming[*place].as_bytes());
                }
                line.extend_from_slice(text.as_bytes());
                out.write_all(&line)?;
            }
        }
    }
    Ok(())
}
