//! How each line looks. Nothing rests on colour alone: a line of data has a marker of its own, a
//! curve has dashes, and a lower bound is a hollow marker on a broken line.

use std::f64::consts::TAU;

use plotters::coord::CoordTranslate;
use plotters::element::{DashedPathElement, EmptyElement, PathElement, Polygon};
use plotters::style::{Color, RGBColor, WHITE};

use super::text::{Area, Drawn, POINT};

/// Colours for the colour-blind, dark and light by turns so that they differ in greyscale too.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0x00, 0x5a, 0xa8),
    RGBColor(0xe0, 0x8e, 0x00),
    RGBColor(0x9c, 0x1c, 0x3a),
    RGBColor(0x3a, 0xa5, 0x90),
    RGBColor(0x44, 0x2a, 0x88),
    RGBColor(0xd0, 0x78, 0xa8),
    RGBColor(0x4d, 0x5c, 0x10),
];

/// A regular polygon or a star.
#[derive(Clone, Copy)]
struct Outline {
    corners: u8,
    /// In points.
    radius: f64,
    /// The part of a turn from the top to the first corner.
    turn: f64,
    /// The radius of every second corner, over that of the others.
    waist: f64,
}

const fn polygon(corners: u8, radius: f64, turn: f64) -> Outline {
    Outline { corners, radius, turn, waist: 1.0 }
}

const fn star(rays: u8, turn: f64) -> Outline {
    Outline { corners: 2 * rays, radius: 3.6, turn, waist: 0.46 }
}

const MARKERS: [Outline; 10] = [
    polygon(20, 2.3, 0.0),
    polygon(4, 2.9, 0.125),
    polygon(3, 3.3, 0.0),
    polygon(4, 3.0, 0.0),
    polygon(3, 3.3, 0.5),
    star(5, 0.0),
    star(4, 0.125),
    polygon(3, 3.3, 0.25),
    star(4, 0.0),
    polygon(3, 3.3, 0.75),
];
/// The second ten markers stand in a ring, and the third in a box.
const FRAMES: [Option<Outline>; 3] =
    [None, Some(polygon(20, 4.3, 0.0)), Some(polygon(4, 5.5, 0.125))];

/// The most lines in one plot. Each has a marker of its own.
pub const MAX_LINES: usize = MARKERS.len() * FRAMES.len();

/// The lengths of a dash and of the gap after it, in points.
type Dashes = (f64, f64);
const CURVE_DASHES: [Dashes; 6] =
    [(4.0, 2.5), (0.8, 1.6), (10.0, 2.5), (2.0, 5.0), (2.0, 1.2), (7.0, 6.0)];
const BROKEN: Dashes = (2.5, 2.0);

fn length(points: f64) -> i32 {
    (points * f64::from(POINT)).round() as i32
}

impl Outline {
    /// Its corners around the origin.
    fn corners(self, scale: f64) -> Vec<(i32, i32)> {
        let corner = |n: u8| {
            let angle = TAU * (self.turn + f64::from(n) / f64::from(self.corners));
            let radius = scale * self.radius * if n % 2 == 1 { self.waist } else { 1.0 };
            (length(radius * angle.sin()), -length(radius * angle.cos()))
        };
        (0..self.corners).map(corner).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Pen {
    colour: RGBColor,
    dashes: Option<Dashes>,
    /// The number of its marker. A curve has none.
    marker: Option<usize>,
}

impl Pen {
    /// For line `n` of the data, from 0.
    pub fn for_series(n: usize) -> Self {
        Self { colour: COLOURS[n % COLOURS.len()], dashes: None, marker: Some(n) }
    }

    /// For curve `n`. The first few are black.
    pub fn for_curve(n: usize) -> Self {
        let round = n / CURVE_DASHES.len();
        let colour = if round == 0 { RGBColor(0, 0, 0) } else { COLOURS[round % COLOURS.len()] };
        Self { colour, dashes: Some(CURVE_DASHES[n % CURVE_DASHES.len()]), marker: None }
    }

    /// For the entry of the legend that explains hollow markers.
    pub fn for_any_bound() -> Self {
        Self { colour: RGBColor(0x70, 0x70, 0x70), ..Self::for_series(0).exact(false) }
    }

    /// This pen if the values are exact, and otherwise its broken and hollow form.
    pub fn exact(self, exact: bool) -> Self {
        if exact { self } else { Self { dashes: Some(BROKEN), ..self } }
    }

    pub fn line<C>(self, area: &Area<C>, points: &[C::From]) -> Drawn
    where
        C: CoordTranslate<From: Clone>,
    {
        let stroke = |colour: RGBColor, width| colour.stroke_width(length(width) as u32);
        let is_curve = self.marker.is_none();
        if is_curve {
            // A curve that fits runs along a line of data, and must not be lost against it.
            area.draw(&PathElement::new(points, stroke(WHITE, 1.3)))?;
        }
        let stroke = stroke(self.colour, if is_curve { 0.7 } else { 1.0 });
        match self.dashes {
            None => area.draw(&PathElement::new(points, stroke)),
            Some((dash, gap)) => area.draw(&DashedPathElement::new(
                points.to_vec(),
                length(dash),
                length(gap),
                stroke,
            )),
        }
    }

    pub fn mark<C>(self, area: &Area<C>, at: C::From) -> Drawn
    where
        C: CoordTranslate<From: Clone>,
    {
        let Some(n) = self.marker else { return Ok(()) };
        let centre = || EmptyElement::at(at.clone());
        let outline = MARKERS[n % MARKERS.len()];
        area.draw(&(centre() + Polygon::new(outline.corners(1.0), self.colour)))?;
        if self.dashes.is_some() {
            area.draw(&(centre() + Polygon::new(outline.corners(0.64), WHITE)))?;
        }
        if let Some(frame) = FRAMES[n / MARKERS.len()] {
            let mut path = frame.corners(1.0);
            path.extend_from_within(..2);
            let stroke = self.colour.stroke_width(length(0.5) as u32);
            area.draw(&(centre() + PathElement::new(path, stroke)))?;
        }
        Ok(())
    }
}
