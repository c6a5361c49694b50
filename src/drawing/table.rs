//! The table of the paper's figures, as plain text and as LaTeX.

use std::io::{self, Write};

use itertools::{Itertools, chain};
use unicode_width::UnicodeWidthStr;

use super::{Drawing, heading, name_width, places};

/// As many rows as fit on a page of LaTeX's article class.
const ROWS_A_PAGE: usize = 40;

/// The headings, and then a row for each position: its number, its move, each of its tracks, and
/// perhaps its move in words.
fn rows(drawing: &Drawing) -> impl Iterator<Item = Vec<String>> {
    let layout = drawing.layout;
    let name_width = name_width(layout);
    let tracks = (0..layout.tracks()).map(|track| heading(layout, track));
    let mut headings = chain([String::new(), "Move".into()], tracks).collect_vec();
    headings.extend(drawing.in_words.then(|| "In words".into()));
    let rows = drawing.frames().map(move |frame| {
        let step = frame.step.map_or("start".into(), |step| step.to_string());
        let mut row = vec![frame.number.to_string(), step];
        for (track, stack) in frame.position.stacks().iter().enumerate() {
            let mut names = places(layout, track, stack).into_iter().map(|place| {
                let name = place.map_or("-".into(), |wagon| layout.name(wagon).to_string());
                padding(&name, name_width) + &name
            });
            row.push(names.join(" "));
        }
        row.extend(drawing.in_words.then(|| frame.in_words()));
        row
    });
    chain([headings], rows)
}

/// `format!` pads by characters, and a name may have wide ones or combining marks.
fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}

pub fn text(drawing: &Drawing, out: &mut dyn Write) -> io::Result<()> {
    let mut widths = Vec::new();
    for row in rows(drawing) {
        widths.resize(row.len(), 0);
        for (width, cell) in widths.iter_mut().zip(&row) {
            *width = cell.width().max(*width);
        }
    }
    for row in rows(drawing) {
        let mut cells =
            row.iter().zip(&widths).map(|(cell, &width)| cell.clone() + &padding(cell, width));
        let step = cells.nth(1).unwrap_or_default();
        let tracks = cells.by_ref().take(drawing.layout.tracks()).join(" | ");
        let words = cells.next().unwrap_or_default();
        let line = format!("{:>1$}  {step}  {tracks}   {words}", row[0], widths[0]);
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

pub fn latex(drawing: &Drawing, out: &mut dyn Write) -> io::Result<()> {
    let mut rows = rows(drawing);
    let headings = rows.next().unwrap_or_default();
    let headings = headings.iter().map(|heading| format!(r"\mbox{{{heading}}}")).join(" & ");
    let columns = "|c".repeat(drawing.layout.tracks()) + if drawing.in_words { "|l" } else { "" };
    for (index, page) in rows.chunks(ROWS_A_PAGE).into_iter().enumerate() {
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
