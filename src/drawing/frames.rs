//! Pictures of one size in a grid: all on one SVG page, or on the pages of a PDF.

use std::io::{self, Write};
use std::ops::Range;

use super::scene::{MARGIN, STYLE};

/// Writes the picture of a frame. Each is asked for once, in order.
type Draw<'a> = Box<dyn FnMut(usize, &mut dyn Write) -> io::Result<()> + 'a>;

/// A series of pictures.
pub struct Frames<'a> {
    pub count: usize,
    pub size: [usize; 2],
    pub draw: Draw<'a>,
}

impl Frames<'_> {
    /// The fewest columns in which they make a page at most twice as high as it is wide.
    fn upright(&self) -> usize {
        let Self { count, size: [width, height], .. } = *self;
        let is_upright = |&columns: &usize| count.div_ceil(columns) * height <= 2 * columns * width;
        (1..count).find(is_upright).unwrap_or(count.max(1))
    }

    /// Writes some of them in rows, from the corner at `left` and `top`.
    pub fn write_rows(
        &mut self,
        frames: Range<usize>,
        columns: usize,
        [left, top]: [usize; 2],
        are_outlined: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let [width, height] = self.size;
        for (place, frame) in frames.enumerate() {
            let (x, y) = (left + place % columns * width, top + place / columns * height);
            writeln!(out, r#"<g transform="translate({x} {y})">"#)?;
            if are_outlined {
                writeln!(out, r#"<rect class="frame" width="{width}" height="{height}"/>"#)?;
            }
            (self.draw)(frame, out)?;
            writeln!(out, "</g>")?;
        }
        Ok(())
    }
}

/// Begins a white page.
pub fn begin(title: &str, [width, height]: [usize; 2], out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<title>{title}</title>
<style>{STYLE}</style>
<rect width="100%" height="100%" fill="#fff"/>"##
    )
}

/// Writes one page, with each series under the one before.
pub fn write_svg(title: &str, series: Vec<Frames>, out: &mut dyn Write) -> io::Result<()> {
    let extent = |frames: &Frames| {
        let columns = frames.upright();
        [columns * frames.size[0], frames.count.div_ceil(columns) * frames.size[1] + MARGIN]
    };
    let width = series.iter().map(|frames| extent(frames)[0]).fold(0, usize::max);
    let height: usize = series.iter().map(|frames| extent(frames)[1]).sum();
    begin(title, [width + 2 * MARGIN, height + MARGIN], out)?;
    let mut top = MARGIN;
    for mut frames in series {
        frames.write_rows(0..frames.count, frames.upright(), [MARGIN, top], true, out)?;
        top += extent(&frames)[1];
    }
    writeln!(out, "</svg>")
}
