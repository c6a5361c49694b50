//! A layout's whole graph, in the formats of other tools.

use std::io::Write;

use petgraph::dot::{Config, Dot};
use petgraph::graph6::ToGraph6;

use crate::control::Control;
use crate::error::{Result, too_large};
use crate::graph::{Counts, Shapes, explicit_graph};
use crate::puzzle::Layout;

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
    let sizes = [("positions", counts.positions), ("edges", counts.edges)];
    for ((what, count), limit) in sizes.into_iter().zip(format.limits()) {
        if count > limit.into() {
            let hint =
                if format == GraphFormat::Edges { "" } else { "; --format edges takes more" };
            too_large!("the graph has {count} {what}, and this format's limit is {limit}{hint}");
        }
    }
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

/// No name can hold a comma or a quote, so no cell needs quoting.
fn write_edges(shapes: &Shapes, control: &Control, mut out: impl Write) -> Result<()> {
    let layout = shapes.layout();
    writeln!(out, "from,to")?;
    let (mut line, mut there) = (String::new(), layout.sorted());
    for here in shapes.positions() {
        control.check()?;
        line.clear();
        layout.show_into(&here, &mut line);
        line.push(',');
        let from = line.len();
        for step in layout.moves(&here) {
            there.clone_from(&here);
            layout.play(&mut there, step).expect("`moves` lists legal moves");
            if here < there {
                line.truncate(from);
                layout.show_into(&there, &mut line);
                line.push('\n');
                out.write_all(line.as_bytes())?;
            }
        }
    }
    Ok(())
}
