//! `inglenook reproduce`.

use std::path::PathBuf;

use inglenook::report::{Claim, Kept, Verdict, reproduce};
use inglenook::{Error, Result};
use serde_json::json;

use super::options::SearchArgs;
use super::output::{self, Format};
use super::{Out, Reply};

/// Compute the paper's results afresh, print the verdicts, and write the tables
///
/// It exits 1 if it refutes any claim but answer (b), which is known to be a slip. A file in the
/// folder that you have written or changed is never overwritten.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inglenook reproduce --out results/paper")]
pub struct Args {
    /// The folder for the claims, the histograms, the tables and the plot
    #[arg(long, value_name = "DIR", default_value = "results/paper")]
    out: PathBuf,
    /// How to print the verdicts
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    pub fn run(self, out: Out) -> Result<Reply> {
        // A folder that cannot be made should not cost the whole computation.
        std::fs::create_dir_all(&self.out).map_err(Error::file(&self.out))?;
        let results = reproduce(&self.search.control())?;
        let kept = results.write(&self.out)?;
        let claims = &results.ledger.claims;
        match self.format {
            Format::Text => claims.iter().try_for_each(|claim| text(out, claim))?,
            Format::Json => output::json(out, &json!({ "claims": claims }))?,
        }
        out.flush()?;
        kept.iter().for_each(note_kept);
        let holding = claims.iter().filter(|claim| claim.verdict == Verdict::Holds).count();
        output::note(format_args!(
            "{holding} of {} claims hold. Wrote {} files to {}; start with claims.md.",
            claims.len(),
            results.files.len(),
            self.out.display()
        ));
        Ok(if results.ledger.surprises().next().is_none() { Reply::Yes } else { Reply::No })
    }
}

fn note_kept(kept: &Kept) {
    output::note(match kept {
        Kept::Merged(table) => format!("{} keeps your rows and notes.", table.display()),
        Kept::Beside { own, fresh } => format!(
            "{} is yours, and is left as it is. The fresh one is {}.",
            own.display(),
            fresh.display()
        ),
    });
}

fn text(out: Out, claim: &Claim) -> Result<()> {
    writeln!(out, "{:<8} {}. {}", claim.verdict.word(), claim.source, claim.claim)?;
    writeln!(out, "{:<8} stated: {}; computed: {}", "", claim.stated, claim.computed)?;
    if claim.verdict == Verdict::Refuted {
        writeln!(out, "{:<8} checked: {}", "", claim.range)?;
    }
    Ok(())
}
