//! A table as Markdown, LaTeX, CSV or a b-file. In each of them the user's text stays text.

use itertools::{Itertools, chain, repeat_n};
use num_bigint::BigInt;

use super::{Cell, Crosstab};
use crate::Setting;
use crate::error::{Result, bad_input};
use crate::figures::label::latex;
use crate::figures::pivot::in_words;

/// A sequence in the form that the OEIS takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BFile {
    /// A line for each index, with its term.
    pub text: String,
    /// The first index whose term is missing or not known exactly, if there is one. The lines stop before it.
    pub stops_before: Option<String>,
}

impl BFile {
    /// Why it stops early, if it does. Its indices are the values of `column`.
    pub fn remark(&self, column: &str) -> Option<String> {
        let index = self.stops_before.as_ref()?;
        Some(format!(
            "the b-file stops before {column} = {index}, whose term is missing or not known exactly"
        ))
    }
}

impl Cell {
    fn text(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Unknown => "?".into(),
            Self::AtLeast(bound) => format!("≥{bound}"),
            Self::Exact(value) => value.clone(),
        }
    }

    fn latex(&self) -> String {
        let in_maths = |number: &str| match number.split_once('E') {
            Some((digits, power)) => {
                format!(r"{digits} \times 10^{{{}}}", power.parse().unwrap_or(0))
            }
            None => number.to_owned(),
        };
        match self {
            Self::AtLeast(bound) => format!(r"$\geq {}$", in_maths(bound)),
            Self::Exact(value) if value.contains(['-', 'E']) => format!("${}$", in_maths(value)),
            _ => self.text(),
        }
    }
}

impl Crosstab {
    /// A table in GitHub's Markdown.
    pub fn markdown(&self) -> String {
        let line =
            |cells: &mut dyn Iterator<Item = String>| format!("| {} |\n", cells.format(" | "));
        let mut stub = self.stub.iter().map(|column| in_words(column)).collect_vec();
        if let Some(corner) = stub.last_mut() {
            *corner += if corner.is_empty() { "" } else { r" \ " };
            *corner += &in_words(&self.across);
        }
        let mut text = line(&mut chain(&stub, &self.headings).map(|heading| markdown(heading)));
        let alignments = chain(repeat_n("---", stub.len()), repeat_n("---:", self.headings.len()));
        text += &line(&mut alignments.map(String::from));
        for (stub, cells) in &self.rows {
            text += &line(&mut chain(
                stub.iter().map(|word| markdown(word)),
                cells.iter().map(Cell::text),
            ));
        }
        text
    }

    /// A `tabular` that needs no package.
    pub fn latex(&self) -> String {
        let line =
            |cells: &mut dyn Iterator<Item = String>| format!("{} \\\\\n", cells.format(" & "));
        let (left, right) = (self.stub.len(), self.headings.len());
        let mut text =
            format!("\\begin{{tabular}}{{{}{}}}\n\\hline\n", "l".repeat(left), "r".repeat(right));
        let across = latex_heading(&self.across);
        text += &format!("{}\\multicolumn{{{right}}}{{c}}{{{across}}} \\\\\n", "& ".repeat(left));
        text += &format!("\\cline{{{}-{}}}\n", left + 1, left + right);
        let stub = self.stub.iter().map(|column| latex_heading(column));
        text += &line(&mut chain(stub, self.headings.iter().map(|heading| latex(heading))));
        text += "\\hline\n";
        for (stub, (_, cells)) in self.latex_stubs.iter().zip(&self.rows) {
            text += &line(&mut chain(stub.iter().cloned(), cells.iter().map(Cell::latex)));
        }
        text + "\\hline\n\\end{tabular}\n"
    }

    /// A CSV table.
    pub fn csv(&self) -> String {
        let mut out = csv::Writer::from_writer(Vec::new());
        let stub =
            self.stub.iter().map(|column| if column.is_empty() { &self.across } else { column });
        let mut lines =
            vec![chain(stub, &self.headings).map(|heading| csv_text(heading)).collect_vec()];
        for (stub, cells) in &self.rows {
            lines.push(
                chain(stub.iter().map(|word| csv_text(word)), cells.iter().map(Cell::text))
                    .collect(),
            );
        }
        lines.iter().try_for_each(|line| out.write_record(line)).expect("memory takes any line");
        String::from_utf8(out.into_inner().expect("memory takes any line")).expect("cells are text")
    }

    /// The one row as a sequence of whole numbers, as far as it is exact.
    pub fn bfile(&self) -> Result<BFile> {
        if self.is_divided {
            bad_input!(
                "a b-file is one sequence, so it takes no {}; {} picks one",
                Setting::Rows,
                Setting::Where
            );
        }
        if self.is_rounded {
            bad_input!(
                "a b-file has exact terms, so it takes no {}, and no irrational values",
                Setting::Digits
            );
        }
        let mut text = String::new();
        let mut next: Option<BigInt> = None;
        for (index, cell) in self.headings.iter().zip(&self.rows[0].1) {
            // The OEIS wants the indices consecutive.
            let number = whole(index)?;
            if let Some(missing) = next.replace(&number + 1).filter(|next| *next != number) {
                return Ok(BFile { text, stops_before: Some(missing.to_string()) });
            }
            let Cell::Exact(term) = cell else {
                if text.is_empty() {
                    bad_input!(
                        "the first term, for {} = {index}, is not known exactly",
                        self.across
                    );
                }
                return Ok(BFile { text, stops_before: Some(index.clone()) });
            };
            text += &format!("{number} {}\n", whole(term)?);
        }
        Ok(BFile { text, stops_before: None })
    }
}

fn whole(number: &str) -> Result<BigInt> {
    let (units, fraction) = number.split_once('.').unwrap_or((number, ""));
    match units.parse() {
        Ok(whole) if fraction.bytes().all(|digit| digit == b'0') => Ok(whole),
        _ => bad_input!("a b-file has only exact whole numbers, and {number} is not one"),
    }
}

fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if r"\`*_[]<>|~&$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    // Before a space a backslash is itself.
    escaped.replace(r" \\ ", r" \ ")
}

/// A column's name. That of the number of sidings is a variable.
fn latex_heading(column: &str) -> String {
    if column == "s" { "$s$".into() } else { latex(&in_words(column)) }
}

/// A spreadsheet would run a cell that starts as a formula does, unless an apostrophe leads.
fn csv_text(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}") } else { text.to_owned() }
}
