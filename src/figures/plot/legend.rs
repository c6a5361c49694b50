//! The legend. It goes in a corner that the lines leave free, or else in columns under the plot.

use itertools::Itertools;

use super::pen::Pen;
use super::svg::{Anchor, POINT, Spot, Svg};
use super::text::{Paragraph, SMALL};

/// The length of the piece of line before each label, and the room that it takes.
const SAMPLE: i32 = 23 * POINT;
const INDENT: i32 = SAMPLE + 4 * POINT;
const BETWEEN_COLUMNS: i32 = 12 * POINT;
/// What is kept clear around the legend.
const PADDING: i32 = 4 * POINT;

pub struct Legend {
    entries: Vec<(Pen, Paragraph)>,
    /// How many entries stand in one column.
    rows: usize,
}

impl Legend {
    /// The legend in one column, with its labels broken to fit `room`.
    pub fn new(entries: &[(Pen, &str)], room: i32) -> Self {
        let entry =
            |&(pen, label): &(Pen, &str)| (pen, Paragraph::new(label, SMALL, room - INDENT));
        Self { entries: entries.iter().map(entry).collect(), rows: entries.len().max(1) }
    }

    /// The same in as few rows as fit `room`.
    pub fn in_columns(mut self, room: i32) -> Self {
        self.rows = 1;
        while self.rows < self.entries.len() && self.width() > room {
            self.rows += 1;
        }
        self
    }

    pub fn width(&self) -> i32 {
        let columns = self.entries.chunks(self.rows);
        columns.map(|column| column_width(column) + BETWEEN_COLUMNS).sum::<i32>() - BETWEEN_COLUMNS
    }

    pub fn height(&self) -> i32 {
        let height =
            |column: &[(Pen, Paragraph)]| column.iter().map(|(_, label)| label.height()).sum();
        self.entries.chunks(self.rows).map(height).max().unwrap_or(0)
    }

    /// Its place in a corner of a frame of this size, where it covers none of the `lines`.
    pub fn free_corner(&self, (width, height): (i32, i32), lines: &[Vec<Spot>]) -> Option<Spot> {
        let near = 3 * PADDING / 2;
        let far_x = width - near - self.width();
        let far_y = height - near - self.height();
        if far_x < near || far_y < near {
            return None;
        }
        let is_free = |&(left, top): &Spot| {
            let across = left - 2 * PADDING..=left + self.width() + 2 * PADDING;
            let down = top - 2 * PADDING..=top + self.height() + 2 * PADDING;
            let mut inked = lines.iter().flat_map(|line| spots_along(line));
            !inked.any(|(x, y)| across.contains(&x) && down.contains(&y))
        };
        [(near, near), (far_x, far_y), (far_x, near), (near, far_y)].into_iter().find(is_free)
    }

    pub fn draw(&self, page: &mut Svg, (mut left, top): Spot) {
        if self.entries.is_empty() {
            return;
        }
        let corner = (left - PADDING / 2, top - PADDING / 2);
        page.clear(corner, self.width() + PADDING, self.height() + PADDING);
        for column in self.entries.chunks(self.rows) {
            let mut y = top;
            for (pen, label) in column {
                let middle = y + 5 * SMALL / 8;
                pen.line(page, &[(left, middle), (left + SAMPLE, middle)]);
                pen.mark(page, (left + SAMPLE / 2, middle));
                label.draw(page, (left + INDENT, y), Anchor::TopLeft);
                y += label.height();
            }
            left += column_width(column) + BETWEEN_COLUMNS;
        }
    }
}

fn column_width(column: &[(Pen, Paragraph)]) -> i32 {
    INDENT + column.iter().map(|(_, label)| label.width()).max().unwrap_or(0)
}

/// The corners of a line, and spots between them that are no more than the padding apart.
fn spots_along(line: &[Spot]) -> impl Iterator<Item = Spot> {
    let between = line.iter().tuple_windows().flat_map(|(&(x, y), &(next_x, next_y))| {
        let steps = (next_x - x).abs().max((next_y - y).abs()) / PADDING + 1;
        (1..steps).map(move |n| (x + (next_x - x) * n / steps, y + (next_y - y) * n / steps))
    });
    line.iter().copied().chain(between)
}
