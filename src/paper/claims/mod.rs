//! The ledger: each checkable statement of the paper, beside what was computed.

mod bounds;
mod classic;
mod conversion;
mod questions;
mod solvability;

use std::fmt::Display;

use itertools::Itertools;
use serde::Serialize;

#[cfg(feature = "plot")]
pub(super) use classic::FIGURES;
pub use classic::Histogram;

use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Puzzle};
use crate::table::Row;
use crate::theory;

/// The most wagons in the layouts that are searched again for each of many goals.
const FEW_WAGONS: usize = 5;

/// What the computation says of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It is true over the whole range that was checked.
    Holds,
    /// There is a counterexample.
    Refuted,
}

impl Verdict {
    /// The word that stands for it in tables.
    pub fn word(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Refuted => "refuted",
        }
    }
}

/// One row of the ledger.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Claim {
    /// The statement.
    pub claim: String,
    /// Where the paper makes it.
    pub source: &'static str,
    /// What the paper says.
    pub stated: String,
    /// What was computed.
    pub computed: String,
    /// Whether the two agree.
    pub verdict: Verdict,
    /// What was checked, and by which means.
    pub range: String,
    /// Whether the statement is known to be a slip, so that refuting it is no surprise.
    #[serde(skip)]
    pub known_slip: bool,
}

/// The claims, and the histograms behind those about the classic puzzle.
#[derive(Clone, Debug)]
pub struct Ledger {
    /// The claims, in the order of the paper.
    pub claims: Vec<Claim>,
    /// The distances in the classic puzzle.
    pub histograms: Vec<Histogram>,
}

impl Ledger {
    /// Checks the whole paper, against `rows` and against searches of its own.
    pub fn check(rows: &[&Row], control: &Control) -> Result<Self> {
        let classic = classic::Classic::search(control)?;
        let claims = [
            questions::claims(control)?,
            classic.claims(control)?,
            Self::general_claims(rows, theory::predicted_connected, control)?,
            classic.closing_claims(control)?,
        ];
        Ok(Self { claims: claims.concat(), histograms: classic.histograms() })
    }

    /// Checks what the paper says of all layouts, on those of `rows`. `solvable` is the criterion
    /// on trial: [`theory::predicted_connected`], or a rival to it.
    ///
    /// ```
    /// use inglenook::{report::{Ledger, Verdict}, sweep::Experiment};
    /// let control = Default::default();
    /// let table = Experiment::parse("wagons = '7..9' \n no-diameter = true")?.run(&control)?;
    /// let rows: Vec<_> = table.rows().collect();
    /// let on_trial = |solvable| Ledger::general_claims(&rows, solvable, &control);
    /// assert_eq!(on_trial(inglenook::theory::predicted_connected)?[0].verdict, Verdict::Holds);
    /// assert_eq!(on_trial(|_| true)?[0].verdict, Verdict::Refuted);
    /// # Ok::<(), inglenook::Error>(())
    /// ```
    pub fn general_claims(
        rows: &[&Row],
        solvable: fn(&Layout) -> bool,
        control: &Control,
    ) -> Result<Vec<Claim>> {
        let solvability = solvability::claims(rows, solvable, control)?;
        Ok([solvability, conversion::claims(rows, control)?, bounds::claims(rows)].concat())
    }

    /// The refuted claims that are not known slips. There should be none.
    pub fn surprises(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(|claim| claim.verdict == Verdict::Refuted && !claim.known_slip)
    }
}

/// A statement that awaits its check.
struct Statement {
    source: &'static str,
    claim: String,
}

fn states(source: &'static str, claim: impl Into<String>) -> Statement {
    Statement { source, claim: claim.into() }
}

impl Statement {
    fn judged(
        self,
        stated: impl Display,
        computed: impl Display,
        holds: bool,
        range: impl Display,
    ) -> Claim {
        Claim {
            claim: self.claim,
            source: self.source,
            stated: stated.to_string(),
            computed: computed.to_string(),
            verdict: if holds { Verdict::Holds } else { Verdict::Refuted },
            range: range.to_string(),
            known_slip: false,
        }
    }

    /// The paper gives this very figure.
    fn exactly(self, stated: usize, computed: Option<usize>, range: impl Display) -> Claim {
        self.judged(stated, figure(computed), computed == Some(stated), range)
    }

    /// The paper gives a figure that is enough.
    fn at_most(self, stated: usize, computed: Option<usize>, range: impl Display) -> Claim {
        let holds = computed.is_some_and(|computed| computed <= stated);
        self.judged(format_args!("at most {stated}"), figure(computed), holds, range)
    }

    /// The paper says something of every layout of a kind. `cases` says whether each bore it out.
    /// With no case at all the claim is not borne out, so that no check passes by being empty.
    fn always(self, stated: &str, cases: &[(&Layout, bool)], means: &str) -> Claim {
        let (all, against) = (cases.len(), cases.iter().filter(|(_, holds)| !holds).collect_vec());
        let computed = match against.first() {
            None => format!("as stated in {all} of {all}"),
            Some((first, _)) => format!("false in {} of {all}, such as {first}", against.len()),
        };
        let range = format!("{}; {means}", extent(cases.iter().map(|&(layout, _)| layout)));
        self.judged(stated, computed, all > 0 && against.is_empty(), range)
    }
}

fn figure(computed: Option<usize>) -> String {
    computed.map_or("none".into(), |figure| figure.to_string())
}

/// "120 layouts with w 1..6, h 1..3, s 2, capacities 1..4".
fn extent<'a>(layouts: impl Iterator<Item = &'a Layout> + Clone) -> String {
    let span = |name: &str, values: fn(&Layout) -> Vec<usize>| {
        let (least, most) = layouts.clone().flat_map(values).minmax().into_option()?;
        Some(format!("{name} {}", [least, most].iter().dedup().format("..")))
    };
    let spans = [
        span("w", |layout| vec![layout.wagons()]),
        span("h", |layout| layout.headshunt().into_iter().collect()),
        span("s", |layout| vec![layout.tracks() - 1]),
        span("capacities", |layout| layout.sidings().to_vec()),
    ];
    format!("{} layouts with {}", layouts.count(), spans.iter().flatten().format(", "))
}

/// The rows of one puzzle that have an exact diameter of a component, and at most `wagons` wagons.
fn searched<'a>(rows: &[&'a Row], puzzle: Puzzle, wagons: usize) -> impl Iterator<Item = &'a Row> {
    rows.iter().copied().filter(move |row| {
        let layout = row.layout();
        layout.puzzle() == puzzle && layout.wagons() <= wagons && row.component_diameter().is_some()
    })
}
