//! `inglenook solve --problems`.

use std::path::Path;

use inglenook::plan::{List, Verdict};
use inglenook::{Control, Result};

use super::Args;
use crate::cli::output::note;
use crate::cli::progress::Bar;
use crate::cli::tables::counted;
use crate::cli::{Out, Reply, replay};

impl Args {
    pub(super) fn solve_list(&self, path: &Path, control: &Control, out: Out) -> Result<Reply> {
        let (source, name) = replay::open(path)?;
        let list = List::read(source, name, control)?;
        let given = self.layout.description();
        list.remarks(given.clone())?.iter().for_each(note);
        let bar = Bar::without_end();
        let mut solved = 0;
        let mut impossible = 0;
        let mut unsettled = Vec::new();
        let ending =
            list.solve(given, &self.to, self.count, control, &mut *out, |line, verdict| {
                match verdict {
                    Verdict::Solved { .. } => solved += 1,
                    Verdict::Impossible => impossible += 1,
                    Verdict::Unsettled { .. } => unsettled.push(line),
                }
                bar.show(0.0, || format!("line {line}"));
            });
        bar.clear();
        out.flush()?;
        if ending.is_ok() || !unsettled.is_empty() {
            let problems = counted(solved + impossible + unsettled.len(), "problem");
            note(format_args!("{problems}: {solved} solved, {impossible} with no plan"));
        }
        if let Some(first) = unsettled.first() {
            let rows = counted(unsettled.len(), "row");
            note(format_args!("{rows} got only a lower bound, the first on line {first}"));
        }
        ending.map(|()| Reply::Yes)
    }
}
