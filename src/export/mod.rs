//! A layout's whole graph, in the formats of other tools.

mod edges;

use std::io::Write;

use num_traits::ToPrimitive;
use petgraph::dot::{Config, Dot};
use petgraph::graph6::ToGraph6;

use crate::control::Control;
use crate::error::{Result, too_large};
use crate::graph::{Counts, explicit_graph};
use crate::puzzle::Layout;
use crate::search::MAX_ROWS;
use crate::setting::Setting::Format;

/// The forms in which a graph is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GraphFormat {
    /// A CSV table `from,to` with each edge once, of up to 2,000,000,000 edges.
    #[default]
    Edges,
    /// Graphviz, with the positions as labels, of up to 2,500,000 positions and 10,000,000 edges.
    Dot,
    /// nauty's one line, without labels, of up to 10,000 positions.
    Graph6,
}

impl GraphFormat {
    /// About how many bytes it takes. petgraph's graph6 spends a string on each pair of vertices.
    fn memory(self, layout: &Layout, positions: u128) -> Result<u128> {
        let tracks = layout.tracks() as u128;
        match self {
            Self::Edges => edges::memory_needed(layout),
            Self::Dot => Ok(positions * (500 + 60 * tracks)),
            Self::Graph6 => Ok(positions * (40 * positions + 60 * tracks)),
        }
    }

    /// The most positions, and the most edges.
    fn limits(self) -> [u64; 2] {
        match self {
            Self::Edges => [MAX_ROWS, MAX_ROWS],
            Self::Dot => [2_500_000, 10_000_000],
            Self::Graph6 => [10_000, 10_000_000],
        }
    }
}

/// Writes the whole graph, in which alike wagons are not told apart. A list of edges is formatted on all threads, and streamed.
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
    let counts = Counts::by_names(layout)?;
    let sizes = [("positions", &counts.positions), ("edges", &counts.edges)];
    for ((what, count), limit) in sizes.into_iter().zip(format.limits()) {
        if *count > limit.into() {
            let hint = match format {
                GraphFormat::Edges => String::new(),
                _ => format!("; {Format} edges takes more"),
            };
            too_large!("the graph has {count} {what}, and this format's limit is {limit}{hint}");
        }
    }
    let positions = counts.positions.to_u128().expect("it is within a limit");
    control.check_memory(format.memory(layout, positions)?, "the export")?;
    match format {
        GraphFormat::Edges => edges::write_edges(layout, control, &mut out)?,
        GraphFormat::Dot => {
            let graph =
                explicit_graph(layout)?.map_owned(|_, position| layout.show(&position), |_, ()| "");
            write!(out, "{}", Dot::with_config(&graph, &[Config::EdgeNoLabel]))?;
        }
        GraphFormat::Graph6 => writeln!(out, "{}", explicit_graph(layout)?.graph6_string())?,
    }
    Ok(())
}
