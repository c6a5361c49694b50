//! Laying a figure out on its page, and drawing it as SVG.

use itertools::{Itertools, chain};

use super::axis::{Axis, Extent};
use super::legend::Legend;
use super::pen::Pen;
use super::svg::{Anchor, BLACK, CENTIMETRE, POINT, Spot, Svg};
use super::text::{LARGE, Paragraph, SMALL};
use super::{Figure, Point, Series, Size};
use crate::Setting;
use crate::error::{Result, bad_input};

/// What is left blank around the picture, and between its parts.
const GAP: i32 = 3 * POINT;
const TICK: i32 = 2 * POINT;
/// The room for the ticks along the bottom and their numbers.
const UNDER_THE_FRAME: i32 = 2 * TICK + SMALL + POINT;
/// The least width and height of the frame.
const SMALLEST_FRAME: i32 = 3 * CENTIMETRE / 2;

/// The frame in which the lines are drawn, and the labels of its axes.
struct Axes {
    left: i32,
    top: i32,
    width: i32,
    height: i32,
    x: Axis,
    y: Axis,
    x_label: Paragraph,
    y_label: Paragraph,
}

impl Axes {
    /// The largest frame that, with its labels, lies between `top` and `bottom` on the page.
    fn new(figure: &Figure, page_width: i32, top: i32, bottom: i32) -> Option<Self> {
        let [across, up] = figure.extents();
        // The frame's width is not yet known, but its margins are seldom more than this.
        let x_label = Paragraph::new(&figure.x_label, LARGE, page_width - 2 * CENTIMETRE);
        let height = bottom - top - UNDER_THE_FRAME - x_label.height();
        if height < SMALLEST_FRAME {
            return None;
        }
        let y_label = Paragraph::new(&figure.y_label, LARGE, height + 2 * GAP);
        let y =
            if figure.log_y { Axis::logarithmic(up, height) } else { Axis::upwards(up, height) };
        let left = GAP + y_label.height() + POINT + y.widest_label() + 2 * TICK;
        let x = Axis::across(across, page_width - left - GAP);
        let width = page_width - left - GAP.max(x.widest_label() / 2);
        let fits = width >= SMALLEST_FRAME && x_label.width() <= page_width - 2 * GAP;
        fits.then_some(Self { left, top, width, height, x, y, x_label, y_label })
    }

    /// Where a point is, from the frame's top left corner.
    fn spot(&self, (x, y): (f64, f64)) -> Spot {
        (self.x.place(x, 0, self.width), self.y.place(y, self.height, 0))
    }

    /// Draws the axes, with their ticks and their labels.
    fn draw_axes(&self, page: &mut Svg, page_width: i32) {
        let Self { left, top, .. } = *self;
        let (right, bottom) = (left + self.width, top + self.height);
        let middle = (left + self.width / 2).min(page_width - GAP - self.x_label.width() / 2);
        self.x_label.draw(page, (middle, bottom + UNDER_THE_FRAME), Anchor::TopMiddle);
        self.y_label.draw(page, (GAP, top + self.height / 2), Anchor::TopMiddleUpwards);
        let rule = |page: &mut Svg, from, to| page.line(&[from, to], BLACK, POINT * 3 / 5, None);
        for tick in &self.y.ticks {
            let y = top + self.y.place(tick.value, self.height, 0);
            page.line(&[(left, y), (right, y)], 0xdcdcdc, POINT * 2 / 5, None);
            page.text(
                &tick.label,
                SMALL,
                (left - 2 * TICK, y + POINT * 2 / 3),
                Anchor::MiddleRight,
            );
            rule(page, (left - TICK, y), (left, y));
        }
        for tick in &self.x.ticks {
            let x = left + self.x.place(tick.value, 0, self.width);
            page.text(&tick.label, SMALL, (x, bottom + 2 * TICK), Anchor::TopMiddle);
            rule(page, (x, bottom), (x, bottom + TICK));
        }
        rule(page, (left, top), (left, bottom));
        rule(page, (left, bottom), (right, bottom));
    }

    /// A curve goes over the lines that it may run along, and under their markers.
    fn draw_lines(&self, page: &mut Svg, figure: &Figure) {
        let on_page = |&point: &(f64, f64)| {
            let (x, y) = self.spot(point);
            (self.left + x, self.top + y)
        };
        let spots = |points: &[(f64, f64)]| points.iter().map(on_page).collect_vec();
        for (n, series) in figure.series.iter().enumerate() {
            for (exact, points) in stretches(series) {
                Pen::for_series(n).exact(exact).line(page, &spots(&points));
            }
        }
        for (n, overlay) in figure.overlays.iter().enumerate() {
            for piece in &overlay.pieces {
                Pen::for_curve(n).line(page, &spots(piece));
            }
        }
        for (n, series) in figure.series.iter().enumerate() {
            for point in &series.points {
                Pen::for_series(n).exact(point.exact).mark(page, on_page(&place(point)));
            }
        }
    }
}

fn place(point: &Point) -> (f64, f64) {
    (point.x, point.y)
}

/// The longest pieces of a line that are whole, between exact points, or broken.
fn stretches(series: &Series) -> Vec<(bool, Vec<(f64, f64)>)> {
    let mut stretches: Vec<(bool, Vec<_>)> = Vec::new();
    for (a, b) in series.points.iter().tuple_windows() {
        let exact = a.exact && b.exact;
        match stretches.last_mut() {
            Some((was_exact, points)) if *was_exact == exact => points.push(place(b)),
            _ => stretches.push((exact, vec![place(a), place(b)])),
        }
    }
    stretches
}

/// Everything that has a place on the page.
struct Page {
    width: i32,
    height: i32,
    title: Paragraph,
    frame: Axes,
    legend: Legend,
    legend_at: Spot,
}

impl Page {
    fn new(figure: &Figure) -> Option<Self> {
        let size = figure.size.unwrap_or(Size::DEFAULT);
        let [width, mut height] =
            size.centimetres().map(|side| (side * f64::from(CENTIMETRE)).round() as i32);
        let room = width - 2 * GAP;
        let title = Paragraph::new(&figure.title, LARGE, room);
        let top = GAP + title.height() + GAP;
        let mut frame = Axes::new(figure, width, top, height - GAP)?;
        let mut legend = Legend::new(&figure.legend(), room);

        let lines = figure.lines().map(|line| line.into_iter().map(|at| frame.spot(at)).collect());
        let corner = legend.free_corner((frame.width, frame.height), &lines.collect_vec());
        let legend_at = if let Some((x, y)) = corner {
            (frame.left + x, frame.top + y)
        } else {
            legend = legend.in_columns(room);
            if figure.size.is_none() {
                height += legend.height();
            }
            let legend_top = height - GAP - legend.height();
            frame = Axes::new(figure, width, top, legend_top - GAP)?;
            ((width - legend.width()) / 2, legend_top)
        };
        let fits = height <= Size::LONGEST as i32 * CENTIMETRE;
        fits.then_some(Self { width, height, title, frame, legend, legend_at })
    }

    fn draw(&self, figure: &Figure) -> String {
        let mut page = Svg::new(self.width, self.height);
        self.title.draw(&mut page, (self.width / 2, GAP), Anchor::TopMiddle);
        self.frame.draw_axes(&mut page, self.width);
        self.frame.draw_lines(&mut page, figure);
        self.legend.draw(&mut page, self.legend_at);
        page.finish()
    }
}

impl Figure {
    /// The corners of each line, of data or of a curve.
    fn lines(&self) -> impl Iterator<Item = Vec<(f64, f64)>> {
        let data = self.series.iter().map(|series| series.points.iter().map(place).collect());
        chain(data, self.overlays.iter().flat_map(|overlay| overlay.pieces.clone()))
    }

    /// What each axis must take in.
    fn extents(&self) -> [Extent; 2] {
        let coordinates: [fn((f64, f64)) -> f64; 2] = [|(x, _)| x, |(_, y)| y];
        coordinates.map(|coordinate| {
            let values = self.lines().flatten().map(coordinate);
            let (low, high) = values.minmax().into_option().expect("a figure has a point");
            let mut data = self.series.iter().flat_map(|series| &series.points);
            Extent { low, high, whole: data.all(|point| coordinate(place(point)).fract() == 0.0) }
        })
    }

    fn legend(&self) -> Vec<(Pen, &str)> {
        let mut entries = Vec::new();
        if self.names_its_lines {
            let series = self.series.iter().enumerate();
            entries.extend(series.map(|(n, series)| (Pen::for_series(n), &*series.label)));
        }
        if self.series.iter().flat_map(|series| &series.points).any(|point| !point.exact) {
            entries.push((Pen::for_any_bound(), "hollow: a lower bound"));
        }
        let overlays = self.overlays.iter().enumerate();
        entries.extend(overlays.map(|(n, overlay)| (Pen::for_curve(n), &*overlay.label)));
        entries
    }

    pub(super) fn svg(&self) -> Result<String> {
        let Some(page) = Page::new(self) else {
            let size = self.size.unwrap_or(Size::DEFAULT);
            bad_input!(
                "{}: in {size} cm the legend and the labels leave no room for the lines; give a larger size, or less text",
                Setting::Size
            );
        };
        Ok(page.draw(self))
    }
}
