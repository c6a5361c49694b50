//! Laying a figure out on its page, and drawing it as SVG with plotters.

use itertools::{Itertools, chain};
use plotters::coord::ranged1d::Ranged;
use plotters::prelude::{ChartBuilder, IntoDrawingArea, SVGBackend};
use plotters::style::text_anchor::HPos;
use plotters::style::{BLACK, Color, RGBColor, WHITE};

use super::axis::{Axis, Extent};
use super::legend::{Legend, Spot};
use super::pen::Pen;
use super::text::{self, Area, Block, CENTIMETRE, Drawn, LARGE, POINT, SMALL};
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
struct Frame {
    left: i32,
    top: i32,
    width: i32,
    height: i32,
    x: Axis,
    y: Axis,
    x_label: Block,
    y_label: Block,
}

impl Frame {
    /// The largest frame that, with its labels, lies between `top` and `bottom` on the page.
    fn new(figure: &Figure, page_width: i32, top: i32, bottom: i32) -> Option<Self> {
        let [across, up] = figure.extents();
        // The frame's width is not yet known, but its margins are seldom more than this.
        let x_label = Block::new(&figure.x_label, LARGE, page_width - 2 * CENTIMETRE);
        let height = bottom - top - UNDER_THE_FRAME - x_label.height();
        if height < SMALLEST_FRAME {
            return None;
        }
        let y_label = Block::new(&figure.y_label, LARGE, height + 2 * GAP);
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
        (self.x.map(&x, (0, self.width)), self.y.map(&y, (self.height, 0)))
    }

    /// Draws the axes, their labels and the lines.
    fn draw(&self, page: &Area, figure: &Figure) -> Drawn {
        let below = self.top + self.height + UNDER_THE_FRAME;
        let middle = self.left + self.width / 2;
        let last_middle = page.dim_in_pixel().0 as i32 - GAP - self.x_label.width() / 2;
        self.x_label.draw(page, (middle.min(last_middle), below), HPos::Center)?;
        self.y_label.draw_upwards(page, (GAP, self.top + self.height / 2))?;

        let room = page.clone().shrink((0, self.top), (self.left + self.width, below - self.top));
        let mut chart = ChartBuilder::on(&room)
            .y_label_area_size(self.left)
            .x_label_area_size(UNDER_THE_FRAME)
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .bold_line_style(RGBColor(0xdc, 0xdc, 0xdc).stroke_width(POINT as u32 * 2 / 5))
            .axis_style(BLACK.stroke_width(POINT as u32 * 3 / 5))
            .set_all_tick_mark_size(TICK)
            .label_style(text::style(SMALL))
            .y_label_offset(POINT * 2 / 3)
            .draw()?;

        // A curve goes over the lines that it may run along, and under their markers.
        let area = chart.plotting_area();
        for (n, series) in figure.series.iter().enumerate() {
            for (exact, points) in stretches(series) {
                Pen::for_series(n).exact(exact).line(area, &points)?;
            }
        }
        for (n, guide) in figure.guides.iter().enumerate() {
            guide.pieces.iter().try_for_each(|piece| Pen::for_curve(n).line(area, piece))?;
        }
        for (n, series) in figure.series.iter().enumerate() {
            for point in &series.points {
                Pen::for_series(n).exact(point.exact).mark(area, place(point))?;
            }
        }
        Ok(())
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
    title: Block,
    frame: Frame,
    legend: Legend,
    legend_at: Spot,
}

impl Page {
    fn new(figure: &Figure) -> Option<Self> {
        let size = figure.size.unwrap_or(Size::DEFAULT);
        let [width, mut height] =
            size.centimetres().map(|side| (side * f64::from(CENTIMETRE)).round() as i32);
        let room = width - 2 * GAP;
        let title = Block::new(&figure.title, LARGE, room);
        let top = GAP + title.height() + GAP;
        let mut frame = Frame::new(figure, width, top, height - GAP)?;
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
            frame = Frame::new(figure, width, top, legend_top - GAP)?;
            ((width - legend.width()) / 2, legend_top)
        };
        let fits = height <= Size::LONGEST as i32 * CENTIMETRE;
        fits.then_some(Self { width, height, title, frame, legend, legend_at })
    }

    fn draw(&self, figure: &Figure, svg: &mut String) -> Drawn {
        let size = (self.width as u32, self.height as u32);
        let page = SVGBackend::with_string(svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        self.title.draw(&page, (self.width / 2, GAP), HPos::Center)?;
        self.frame.draw(&page, figure)?;
        self.legend.draw(&page, self.legend_at)?;
        page.present()
    }
}

impl Figure {
    /// The corners of each line, of data or of a curve.
    fn lines(&self) -> impl Iterator<Item = Vec<(f64, f64)>> {
        let data = self.series.iter().map(|series| series.points.iter().map(place).collect());
        chain(data, self.guides.iter().flat_map(|guide| guide.pieces.clone()))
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
        let guides = self.guides.iter().enumerate();
        entries.extend(guides.map(|(n, guide)| (Pen::for_curve(n), &*guide.label)));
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
        let mut svg = String::new();
        page.draw(self, &mut svg).expect("a string takes any drawing");
        // plotters gives the size in its own units, which would be taken for pixels.
        let size = |unit: &str, scale: i32| {
            let [width, height] =
                [page.width, page.height].map(|side| f64::from(side) / f64::from(scale));
            format!(r#"width="{width}{unit}" height="{height}{unit}""#)
        };
        Ok(svg.replacen(&size("", 1), &size("cm", CENTIMETRE), 1))
    }
}
