//! `inglenook export`.

use inglenook::report::{GraphFormat, export};
use inglenook::{Control, Result};

use super::options::LayoutArgs;
use super::{Answer, Out};

/// Write a layout's whole graph, for networkx, igraph, Graphviz or nauty
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inglenook export -w 3 --piles 1,2,3 --format dot > london.dot")]
pub struct Args {
    /// The form to write
    #[arg(long, value_enum, default_value_t)]
    format: GraphFormat,
    /// The most memory that dot or graph6 may use, such as 8G [default: nine tenths of what is free]
    #[arg(long, value_name = "SIZE", value_parser = inglenook::control::parse_memory)]
    memory: Option<u64>,
    #[command(flatten)]
    layout: LayoutArgs,
}

impl Args {
    pub fn run(self, out: Out) -> Result<Answer> {
        let control = self.memory.into_iter().fold(Control::default(), Control::with_memory);
        export(&self.layout.layout()?, self.format, &control, out)?;
        Ok(Answer::Yes)
    }
}
