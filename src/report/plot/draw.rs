//! The look of a plot. kuva draws the axes, and renders the scene as SVG or PNG.
//!
//! Nothing rests on colour alone: each line has its own marker, each curve its own dashes, and a
//! lower bound is a hollow marker at the end of a broken line. kuva has no hollow markers of most
//! shapes, so the lines and their legend are added to its scene here.

use std::f64::consts::TAU;

use itertools::Itertools;
use kuva::backend::{raster::RasterBackend, svg::SvgBackend};
use kuva::render::axis::{add_axes_and_grid, add_labels_and_title};
use kuva::render::layout::{ComputedLayout, Layout, TickFormat};
use kuva::render::render::{PathData, Primitive, Scene, TextAnchor, build_path};
use kuva::render::theme::Theme;

use super::curve::Guide;
use super::series::{Point, Series, column_is};
use super::{Picture, Plot};
use crate::error::{Error, Result};

/// Colours for the colour-blind, dark and light by turns so that they differ in greyscale too.
const COLOURS: [&str; 6] = ["#004488", "#d98c00", "#8c1c3a", "#3aa590", "#000000", "#8f7fd0"];
/// Each marker is a regular polygon: its corners, its radius, and the turn to its first corner.
const MARKERS: [(usize, f64, f64); 5] =
    [(24, 4.2, 0.0), (4, 5.3, 0.125), (3, 5.8, 0.0), (4, 5.5, 0.0), (3, 5.8, 0.5)];
const DASHES: [&str; 6] = ["9 5", "2 4", "10 4 2 4", "5 5", "14 4", "10 4 2 4 2 4"];
const GREYS: [&str; 5] = ["#333333", "#555555", "#666666", "#777777", "#888888"];
const PNG_SCALE: f32 = 2.5;
const TEXT_SIZE: u32 = 13;
const LEGEND_LINE: f64 = 21.0;
/// Longer labels are cut, so that the picture stays the size of a page.
const MAX_LABEL: usize = 70;

type Pixel = (f64, f64);

/// How one line is drawn.
#[derive(Clone, Copy)]
struct Pen {
    colour: &'static str,
    dashes: Option<&'static str>,
    marker: Option<(usize, f64, f64)>,
    hollow: bool,
}

impl Pen {
    fn for_series(n: usize) -> Self {
        let marker = Some(MARKERS[n % MARKERS.len()]);
        Self { colour: COLOURS[n % COLOURS.len()], dashes: None, marker, hollow: false }
    }

    fn for_guide(n: usize) -> Self {
        let dashes = Some(DASHES[n % DASHES.len()]);
        Self { colour: GREYS[n % GREYS.len()], dashes, marker: None, hollow: false }
    }

    fn for_lower_bound(self) -> Self {
        Self { dashes: Some("4 4"), hollow: true, ..self }
    }

    fn line(self, scene: &mut Scene, points: Vec<Pixel>) {
        scene.add(Primitive::PolyLine {
            points,
            stroke: self.colour.into(),
            stroke_width: if self.marker.is_some() { 1.7 } else { 1.2 },
            stroke_dasharray: self.dashes.map(String::from),
        });
    }

    fn mark(self, scene: &mut Scene, (x, y): Pixel) {
        let Some((corners, radius, turn)) = self.marker else { return };
        // Rounding keeps the bytes the same with any library's sine.
        let offset = |length: f64| (length * radius * 64.0).round() / 64.0;
        let angles = (0..corners).map(|corner| TAU * (turn + corner as f64 / corners as f64));
        let outline =
            angles.map(|angle| (x + offset(angle.sin()), y - offset(angle.cos()))).collect_vec();
        scene.add(Primitive::Path(Box::new(PathData {
            d: build_path(&outline) + " Z",
            fill: Some(if self.hollow { "#ffffff" } else { self.colour }.into()),
            stroke: self.colour.into(),
            stroke_width: if self.hollow { 1.5 } else { 0.6 },
            opacity: None,
            stroke_dasharray: None,
        })));
    }
}

/// A user's text as kuva must be given it: `$` would start a formula, and XML has no control codes.
fn literal(text: &str) -> String {
    let shown = text
        .chars()
        .map(|c| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c });
    let cut = if text.chars().count() > MAX_LABEL { "…" } else { "" };
    shown.take(MAX_LABEL).collect::<String>().replace('$', "\\$") + cut
}

/// The least step of 1, 2 or 5 times a power of ten that makes at most `ticks` steps of a range.
/// It is whole if all the values are.
fn tick_step(range: f64, ticks: f64, whole: bool) -> f64 {
    let steps = (if whole { 0 } else { -12 }..=300)
        .flat_map(|power| [1, 2, 5].map(|digit| format!("{digit}e{power}")));
    steps.flat_map(|step| step.parse()).find(|step| step * ticks >= range).unwrap_or(range)
}

fn extent(values: impl Iterator<Item = f64> + Clone) -> (f64, f64, bool) {
    let (least, most) = values.clone().minmax().into_option().unwrap_or((0.0, 1.0));
    (least, most, { values }.all(|value| value.fract() == 0.0))
}

fn tick_format(most: f64, whole: bool) -> TickFormat {
    match whole {
        _ if most >= 1e6 => TickFormat::Sci,
        true => TickFormat::Integer,
        false => TickFormat::Auto,
    }
}

fn axis_label(column: &str) -> String {
    let is = |name| column_is(column, name);
    let unit = if is("wagons") {
        ", w"
    } else if ["diameter", "component_diameter", "diameter_at_least", "upper_bound"]
        .into_iter()
        .any(is)
    {
        " (moves)"
    } else {
        ""
    };
    literal(&column.replace('_', " ")) + unit
}

/// The axes, wide enough for every point and every curve.
fn axes(plot: &Plot, series: &[Series], guides: &[Guide]) -> Layout {
    let points = series.iter().flat_map(|series| &series.points);
    let on_guides = guides.iter().flat_map(|guide| &guide.1);
    let (left, right, x_whole) =
        extent(points.clone().map(|point| point.x).chain(on_guides.clone().map(|point| point.0)));
    let (_, _, y_whole) = extent(points.clone().map(|point| point.y));
    let (low, high, _) = extent(points.map(|point| point.y).chain(on_guides.map(|point| point.1)));

    let x_span = if right > left { right - left } else { right.abs().max(1.0) };
    let x_step = tick_step(x_span, if right < 1000.0 { 14.0 } else { 6.0 }, x_whole);
    let (left, right) = (left - 0.04 * x_span, right + 0.04 * x_span);
    let mut layout = Layout::new((left, right), (low, high))
        .with_x_axis_min(left)
        .with_x_axis_max(right)
        .with_x_tick_step(x_step)
        .with_x_tick_format(tick_format(right, x_whole))
        .with_x_label(axis_label(&plot.x))
        .with_y_label(format!("largest {}", axis_label(&plot.y)))
        .with_tick_size(TEXT_SIZE)
        .with_label_size(TEXT_SIZE + 2)
        .with_title_size(TEXT_SIZE + 3)
        .with_theme(Theme { grid_color: "#e4e4e4".into(), ..Theme::light() });
    layout.title = plot.title.as_deref().map(literal);
    let (bottom, top) = if plot.log_y {
        layout = layout.with_log_y();
        (10_f64.powf(low.log10().floor()), 10_f64.powf(high.log10().floor() + 1.0))
    } else {
        let step = tick_step(high.max(0.0) - low.min(0.0), 9.0, y_whole);
        layout = layout.with_y_tick_step(step).with_y_tick_format(tick_format(high, y_whole));
        ((low.min(0.0) / step).floor() * step, ((high.max(0.0) / step).floor() + 1.0) * step)
    };
    layout.with_y_axis_min(bottom).with_y_axis_max(top)
}

pub(super) fn draw(
    plot: &Plot,
    series: &[Series],
    guides: &[Guide],
    picture: Picture,
) -> Result<Vec<u8>> {
    let visible = |(label, points): &Guide| {
        (
            label.clone(),
            points
                .iter()
                .copied()
                .filter(|point| point.1 > 0.0 || point.1 == 0.0 && !plot.log_y)
                .collect(),
        )
    };
    let guides: Vec<Guide> = guides.iter().map(visible).collect();
    let mut legend = series
        .iter()
        .enumerate()
        .map(|(n, series)| (Pen::for_series(n), &*series.label))
        .collect_vec();
    if series.iter().flat_map(|series| &series.points).any(|point| !point.exact) {
        let pen = Pen { colour: GREYS[0], ..Pen::for_series(0) };
        legend.push((pen.for_lower_bound(), "hollow: a lower bound only"));
    }
    legend.extend(guides.iter().enumerate().map(|(n, guide)| (Pen::for_guide(n), &*guide.0)));

    let longest = legend.iter().map(|(_, label)| literal(label).chars().count()).max().unwrap_or(0);
    let legend_width = 70.0 + 0.6 * f64::from(TEXT_SIZE) * longest as f64;
    let layout = axes(plot, series, &guides)
        .with_width(560.0 + legend_width)
        .with_height((80.0 + LEGEND_LINE * legend.len() as f64).max(440.0))
        .with_force_margins(84.0, legend_width);
    let frame = ComputedLayout::from_layout(&layout);
    let mut scene = Scene::new(frame.width, frame.height);
    scene.font_family = Some("DejaVu Sans, Helvetica, Arial, sans-serif".into());
    add_axes_and_grid(&mut scene, &frame, &layout);
    add_labels_and_title(&mut scene, &frame, &layout);

    let pixel = |x: f64, y: f64| {
        [frame.map_x(x), frame.map_y(y)].map(|at| (at * 64.0).round() / 64.0).into()
    };
    for (n, (_, points)) in guides.iter().enumerate().filter(|(_, guide)| guide.1.len() > 1) {
        Pen::for_guide(n).line(&mut scene, points.iter().map(|&(x, y)| pixel(x, y)).collect());
    }
    for (n, series) in series.iter().enumerate() {
        let pen =
            |exact| if exact { Pen::for_series(n) } else { Pen::for_series(n).for_lower_bound() };
        let at = |point: &Point| pixel(point.x, point.y);
        for (a, b) in series.points.iter().tuple_windows() {
            pen(a.exact && b.exact).line(&mut scene, vec![at(a), at(b)]);
        }
        series.points.iter().for_each(|point| pen(point.exact).mark(&mut scene, at(point)));
    }
    add_legend(&mut scene, &legend, (frame.width - legend_width + 16.0, frame.margin_top + 8.0));
    match picture {
        Picture::Svg => Ok(SvgBackend::default().render_scene(&scene).into_bytes()),
        Picture::Png => rasterise(scene),
    }
}

fn rasterise(mut scene: Scene) -> Result<Vec<u8>> {
    // kuva scales everything but the dashes.
    for element in &mut scene.elements {
        if let Primitive::PolyLine { stroke_dasharray: Some(dashes), .. } = element {
            let lengths = dashes.split(' ').flat_map(str::parse::<f32>);
            *dashes = lengths.map(|length| length * PNG_SCALE).join(" ");
        }
    }
    RasterBackend::new().with_scale(PNG_SCALE).render_scene(&scene).map_err(Error::BadInput)
}

fn add_legend(scene: &mut Scene, legend: &[(Pen, &str)], (left, top): Pixel) {
    for (n, (pen, label)) in legend.iter().enumerate() {
        let y = top + LEGEND_LINE * n as f64;
        pen.line(scene, vec![(left, y), (left + 36.0, y)]);
        pen.mark(scene, (left + 18.0, y));
        scene.add(Primitive::Text {
            x: left + 44.0,
            y: y + 4.5,
            content: literal(label),
            size: TEXT_SIZE,
            anchor: TextAnchor::Start,
            rotate: None,
            bold: false,
            color: None,
        });
    }
}
