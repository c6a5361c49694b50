//! `inglenook export`.

use inglenook::Result;
use inglenook::report::{GraphFormat, export};

use super::options::{LayoutArgs, SearchArgs};
use super::{Answer, Out};

/// Write a layout's whole graph, for networkx, igraph, Graphviz or nauty
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inglenook export -w 3 --piles 1,2,3 --format dot > london.dot")]
#[command(mut_arg("engine", |engine| engine.hide(true)))]
pub struct Args {
    /// The form to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    layout: LayoutArgs,
    #[command(flatten)]
    means: SearchArgs,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// A CSV table from,to with each edge once, of up to 2,000,000,000 edges
    #[default]
    Edges,
    /// Graphviz, with the positions as labels, of up to 2,500,000 positions and 10,000,000 edges
    Dot,
    /// nauty's one line, without labels, of up to 10,000 positions
    Graph6,
}

impl Args {
    pub fn run(self, out: Out) -> Result<Answer> {
        let format = match self.format {
            Format::Edges => GraphFormat::Edges,
            Format::Dot => GraphFormat::Dot,
            Format::Graph6 => GraphFormat::Graph6,
        };
        export(&self.layout.layout()?, format, &self.means.plain_control(), out)?;
        Ok(Answer::Yes)
    }
}
