//! `inglenook export`.

use inglenook::Result;
use inglenook::report::{GraphFormat, export};

use super::options::{Choices, LayoutArgs, SearchArgs, one_of};
use super::{Out, Reply};

/// Write a layout's whole graph, for networkx, igraph, Graphviz or nauty
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inglenook export -w 3 --piles 1,2,3 --format dot > london.dot")]
#[command(mut_arg("engine", |engine| engine.hide(true)))]
pub struct Args {
    /// The form to write
    #[arg(long, value_parser = one_of(FORMATS), default_value = "edges")]
    format: GraphFormat,
    #[command(flatten)]
    layout: LayoutArgs,
    #[command(flatten)]
    means: SearchArgs,
}

const FORMATS: &Choices<GraphFormat> = &[
    (
        GraphFormat::Edges,
        "edges",
        "A CSV table from,to with each edge once, of up to 2,000,000,000 edges",
    ),
    (
        GraphFormat::Dot,
        "dot",
        "Graphviz, with the positions as labels, of up to 2,500,000 positions and 10,000,000 edges",
    ),
    (GraphFormat::Graph6, "graph6", "nauty's one line, without labels, of up to 10,000 positions"),
];

impl Args {
    pub fn run(self, out: Out) -> Result<Reply> {
        export(&self.layout.layout()?, self.format, &self.means.plain_control(), out)?;
        Ok(Reply::Yes)
    }
}
