//! The few elements of SVG that a plot is made of.

use std::fmt::Write;

use itertools::Itertools;

/// Coordinates are whole numbers, so their unit is made small.
pub const CENTIMETRE: i32 = 1000;
/// The printer's point, near enough.
pub const POINT: i32 = 35;

/// Text is measured in the first, which the program carries. The others are no wider.
const FAMILIES: &str = "DejaVu Sans, Helvetica, Arial, sans-serif";

/// A place on the page, from its top left corner.
pub type Spot = (i32, i32);

/// Red, green and blue, as in `0x005aa8`.
pub type Rgb = u32;
pub const BLACK: Rgb = 0x000000;
pub const WHITE: Rgb = 0xffffff;

/// Which point of a line of text is placed.
#[derive(Clone, Copy)]
pub enum Anchor {
    TopLeft,
    TopMiddle,
    /// The same, of text that is read upwards.
    TopMiddleUpwards,
    MiddleRight,
}

/// A page, with what has been drawn on it so far.
pub struct Svg(String);

impl Svg {
    /// A white page.
    pub fn new(width: i32, height: i32) -> Self {
        let [across, down] = [width, height].map(|side| f64::from(side) / f64::from(CENTIMETRE));
        let mut page = Self(String::new());
        page.add(format_args!(
            r#"<svg width="{across}cm" height="{down}cm" viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg" font-family="{FAMILIES}">"#
        ));
        page.clear((0, 0), width, height);
        page
    }

    fn add(&mut self, element: std::fmt::Arguments) {
        writeln!(self.0, "{element}").expect("a string takes any text");
    }

    /// Covers a rectangle with white.
    pub fn clear(&mut self, (x, y): Spot, width: i32, height: i32) {
        self.add(format_args!(
            r##"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="#FFFFFF"/>"##
        ));
    }

    /// A line through `spots`. If it has `dashes`, they are the lengths of one and of a gap.
    pub fn line(&mut self, spots: &[Spot], colour: Rgb, width: i32, dashes: Option<[i32; 2]>) {
        let dashes = dashes.map(|[dash, gap]| format!(r#" stroke-dasharray="{dash} {gap}""#));
        self.add(format_args!(
            r##"<polyline fill="none" stroke="#{colour:06X}" stroke-width="{width}"{} points="{}"/>"##,
            dashes.unwrap_or_default(),
            points(spots)
        ));
    }

    pub fn polygon(&mut self, corners: &[Spot], colour: Rgb) {
        self.add(format_args!(r##"<polygon fill="#{colour:06X}" points="{}"/>"##, points(corners)));
    }

    pub fn text(&mut self, text: &str, size: i32, (x, y): Spot, anchor: Anchor) {
        let placing = match anchor {
            Anchor::TopLeft => r#"dy="0.76em""#,
            Anchor::TopMiddle => r#"dy="0.76em" text-anchor="middle""#,
            Anchor::TopMiddleUpwards => {
                &format!(r#"dy="0.76em" text-anchor="middle" transform="rotate(270 {x} {y})""#)
            }
            Anchor::MiddleRight => r#"dy="0.5ex" text-anchor="end""#,
        };
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        self.add(format_args!(
            r#"<text x="{x}" y="{y}" {placing} font-size="{size}">{text}</text>"#
        ));
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}

fn points(spots: &[Spot]) -> String {
    spots.iter().map(|(x, y)| format!("{x},{y}")).join(" ")
}
