//! `inglenook completions`.

use clap::CommandFactory;
use clap_complete::Shell;
use inglenook::Result;

use super::{Command, Out, Reply};

/// Write a script that lets a shell complete the commands and flags
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  inglenook completions bash > ~/.local/share/bash-completion/completions/inglenook"
)]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self, out: Out) -> Result<Reply> {
        // clap_complete panics if it cannot write, as on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Command::command(), "inglenook", &mut script);
        out.write_all(&script)?;
        Ok(Reply::Yes)
    }
}
