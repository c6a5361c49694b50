//! The table of the paper's figures, as plain text and as LaTeX.

use std::io::{self, Write};

use itertools::{Itertools, chain};
use unicode_width::UnicodeWidthStr;

use super::Drawing;

/// As many rows as fit on a page of LaTeX's article class.
const ROWS_A_PAGE: usize = 40;

/// The headings, and then a row for each position: its number, its move and each of its tracks.
fn rows(drawing: &Drawing) -> Vec<Vec<String>> {
    let (layout, tracks) = (drawing.layout, 0..drawing.layout.tracks());
    let headings = tracks.clone().map(|track| drawing.heading(track));
    let mut rows = vec![chain([String::new(), "Move".into()], headings).collect()];
    let moves = chain(["start".into()], drawing.moves.iter().map(ToString::to_string));
    for (number, (step, position)) in moves.zip(&drawing.positions).enumerate() {
        let cells = tracks.clone().map(|track| {
            let names = drawing.places(position, track).into_iter().map(|place| {
                let name = place.map_or("-".into(), |wagon| layout.name(wagon).to_string());
                padding(&name, drawing.name_width) + &name
            });
            names.format(" ").to_string()
        });
        rows.push(chain([number.to_string(), step], cells).collect());
    }
    rows
}

/// `format!` pads by characters, and a name may have wide ones or combining marks.
fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}

pub fn text(drawing: &Drawing, out: &mut dyn Write) -> io::Result<()> {
    let rows = rows(drawing);
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).fold(0, usize::max);
    let widths = (0..rows[0].len()).map(widest).collect_vec();
    for row in &rows {
        let mut cells =
            row.iter().zip(&widths).map(|(cell, &width)| cell.clone() + &padding(cell, width));
        let step = cells.nth(1).unwrap_or_default();
        let line = format!("{:>1$}  {step}  {2}", row[0], widths[0], cells.format(" | "));
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

pub fn latex(drawing: &Drawing, out: &mut dyn Write) -> io::Result<()> {
    let rows = rows(drawing);
    let headings = rows[0].iter().map(|heading| format!(r"\mbox{{{heading}}}")).join(" & ");
    let columns = "|c".repeat(drawing.layout.tracks());
    for (index, page) in rows[1..].chunks(ROWS_A_PAGE).enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        // `\ensuremath` lets the array stand in text, in a figure or in a display.
        writeln!(out, "\\ensuremath{{\\begin{{array}}{{rl{columns}}}\n{headings} \\\\ \\hline")?;
        for row in page {
            // Of all that a name may hold, only the underscore means anything to TeX.
            let typed = |cell: &String| cell.replace('_', r"\symbol{95}").replace(' ', "~");
            let cells = row[1..].iter().map(|cell| format!(r"\texttt{{{}}}", typed(cell)));
            writeln!(out, r"{} & {} \\", row[0], cells.format(" & "))?;
        }
        writeln!(out, r"\end{{array}}}}")?;
    }
    Ok(())
}
