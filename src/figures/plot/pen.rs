//! How each line looks. Nothing rests on colour alone: a line of data has a marker of its own, a
//! curve has dashes, and a lower bound is a hollow marker on a broken line.

use std::f64::consts::TAU;

use super::svg::{BLACK, POINT, Rgb, Spot, Svg, WHITE};

/// Colours for the colour-blind, dark and light by turns so that they differ in greyscale too.
const COLOURS: [Rgb; 7] = [0x005aa8, 0xe08e00, 0x9c1c3a, 0x3aa590, 0x442a88, 0xd078a8, 0x4d5c10];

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
    /// Its corners around a centre.
    fn corners(self, (x, y): Spot, scale: f64) -> Vec<Spot> {
        let corner = |n: u8| {
            let angle = TAU * (self.turn + f64::from(n) / f64::from(self.corners));
            let radius = scale * self.radius * if n % 2 == 1 { self.waist } else { 1.0 };
            (x + length(radius * angle.sin()), y - length(radius * angle.cos()))
        };
        (0..self.corners).map(corner).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Pen {
    colour: Rgb,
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
        let colour = if round == 0 { BLACK } else { COLOURS[round % COLOURS.len()] };
        Self { colour, dashes: Some(CURVE_DASHES[n % CURVE_DASHES.len()]), marker: None }
    }

    /// For the entry of the legend that explains hollow markers.
    pub fn for_any_bound() -> Self {
        Self { colour: 0x707070, ..Self::for_series(0).exact(false) }
    }

    /// This pen if the values are exact, and otherwise its broken and hollow form.
    pub fn exact(self, exact: bool) -> Self {
        if exact { self } else { Self { dashes: Some(BROKEN), ..self } }
    }

    pub fn line(self, page: &mut Svg, spots: &[Spot]) {
        let is_curve = self.marker.is_none();
        if is_curve {
            // A curve that fits runs along a line of data, and must not be lost against it.
            page.line(spots, WHITE, length(1.3), None);
        }
        let dashes = self.dashes.map(|(dash, gap)| [length(dash), length(gap)]);
        page.line(spots, self.colour, length(if is_curve { 0.7 } else { 1.0 }), dashes);
    }

    pub fn mark(self, page: &mut Svg, at: Spot) {
        let Some(n) = self.marker else { return };
        let outline = MARKERS[n % MARKERS.len()];
        page.polygon(&outline.corners(at, 1.0), self.colour);
        if self.dashes.is_some() {
            page.polygon(&outline.corners(at, 0.64), WHITE);
        }
        if let Some(frame) = FRAMES[n / MARKERS.len()] {
            let mut path = frame.corners(at, 1.0);
            path.extend_from_within(..2);
            page.line(&path, self.colour, length(0.5), None);
        }
    }
}
