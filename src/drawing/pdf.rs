//! Pictures on sheets of paper, with lines to cut along.

use std::io::{self, Write};
use std::ops::Range;
use std::str::FromStr;

use super::frames::{self, Frames};
use crate::Setting;
use crate::control::Control;
use crate::error::{Error, Result, bad_input, too_large};
use crate::typeset::Pdf;

/// The most pages in a PDF.
pub const MAX_PAGES: usize = 1_000;

/// In points: the centimetre at the edge of the paper, which a printer may not reach.
const EDGE: f64 = 28.0;
/// The points to a unit of a picture: at least, for the sake of another column, and at most. The
/// type is then from 8 to 11 points.
const SCALES: Range<f64> = 0.66..0.9;

/// A size of paper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Paper {
    /// 210 by 297 mm.
    #[default]
    A4,
    /// 8½ by 11 inches.
    Letter,
}

impl FromStr for Paper {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match &*text.trim().to_lowercase() {
            "a4" => Self::A4,
            "letter" => Self::Letter,
            _ => bad_input!("{text:?} is not a4 or letter"),
        })
    }
}

/// How frames of one size fill a page.
struct Imposition {
    /// In points.
    page: [f64; 2],
    scale: f64,
    columns: usize,
    rows: usize,
}

impl Imposition {
    fn new(paper: Paper, size: [usize; 2]) -> Self {
        let [width, height] = size.map(|side| side as f64);
        let mut page = match paper {
            Paper::A4 => [595.276, 841.89],
            Paper::Letter => [612.0, 792.0],
        };
        // A long layout is larger on a page that is turned.
        if width > height && width * SCALES.start > page[0] - 2.0 * EDGE {
            page.reverse();
        }
        let [across, down] = page.map(|side| side - 2.0 * EDGE);
        let columns = (across / (width * SCALES.start)).floor().max(1.0);
        let rows = (down / (height * SCALES.start)).floor().max(1.0);
        let scale = (across / (columns * width)).min(down / (rows * height)).min(SCALES.end);
        Self { page, scale, columns: columns as usize, rows: rows as usize }
    }

    fn len(&self) -> usize {
        self.columns * self.rows
    }

    /// Writes a page with some of `frames` as SVG, in which a unit is a point.
    fn write(
        &self,
        frames: &mut Frames,
        shown: Range<usize>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let Self { page, scale, columns, .. } = *self;
        let [width, height] = frames.size;
        let rows = shown.len().div_ceil(columns);
        let left = (page[0] - scale * (columns * width) as f64) / 2.0;
        let top = (page[1] - scale * (self.rows * height) as f64) / 2.0;
        frames::begin("", page.map(|side| side.ceil() as usize), out)?;
        writeln!(out, r#"<g transform="translate({left} {top}) scale({scale})">"#)?;
        frames.write_rows(shown, columns, [0, 0], false, out)?;
        // The lines run a little past the frames, so that a ruler can still find them after a cut.
        write!(out, r##"<path stroke="#888" stroke-width="0.7" stroke-dasharray="6 4" d=""##)?;
        (0..=rows).try_for_each(|n| write!(out, "M-15 {}h{}", n * height, columns * width + 30))?;
        (0..=columns).try_for_each(|n| write!(out, "M{} -15v{}", n * width, rows * height + 30))?;
        writeln!(out, r#""/></g></svg>"#)
    }
}

/// Each series begins a page. An empty one gives a blank page, since a PDF must have one.
pub fn write(
    series: Vec<Frames>,
    paper: Paper,
    control: &Control,
    out: &mut dyn Write,
) -> Result<()> {
    let pages =
        |frames: &Frames| frames.count.div_ceil(Imposition::new(paper, frames.size).len()).max(1);
    let all: usize = series.iter().map(pages).sum();
    if all > MAX_PAGES {
        too_large!(
            "{all} pages are more than the limit of {MAX_PAGES}; take another {}",
            Setting::Format
        );
    }
    let mut pdf = Pdf::new()?;
    for mut frames in series {
        let imposition = Imposition::new(paper, frames.size);
        for page in 0..pages(&frames) {
            control.check()?;
            let shown = page * imposition.len()..frames.count.min((page + 1) * imposition.len());
            let mut svg = Vec::new();
            imposition.write(&mut frames, shown, &mut svg)?;
            pdf.add_page(&String::from_utf8_lossy(&svg), Some(imposition.page))?;
        }
    }
    Ok(out.write_all(&pdf.finish()?)?)
}
