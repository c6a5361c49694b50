//! Lengths on the page, and text that is measured and broken into lines to fit them.

use std::sync::LazyLock;

use plotters::coord::Shift;
use plotters::prelude::{DrawingArea, DrawingAreaErrorKind, FontTransform, SVGBackend};
use plotters::style::TextStyle;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// plotters draws at whole coordinates, so its unit is made small.
pub const CENTIMETRE: i32 = 1000;
/// The printer's point, near enough.
pub const POINT: i32 = 35;

/// The sizes of type in print, whatever the size of the picture.
pub const SMALL: i32 = 8 * POINT;
pub const LARGE: i32 = 9 * POINT;

/// Text is measured in the first, which the program carries. The others are no wider.
const FAMILIES: &str = "DejaVu Sans, Helvetica, Arial, sans-serif";

/// A part of the page, with coordinates of the kind `C`.
pub type Area<'a, C = Shift> = DrawingArea<SVGBackend<'a>, C>;
pub type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub fn style(size: i32) -> TextStyle<'static> {
    // plotters takes the height of a line, and divides it by this for the size of the type.
    const LINE_OVER_TYPE: f64 = 1.24;
    (FAMILIES, f64::from(size) * LINE_OVER_TYPE).into()
}

/// The width of one line. A character that the font lacks is taken to be square.
pub fn width(text: &str, size: i32) -> i32 {
    static FACE: LazyLock<ttf_parser::Face> = LazyLock::new(|| {
        ttf_parser::Face::parse(dejavu::sans::regular(), 0).expect("a TrueType font")
    });
    let em = FACE.units_per_em();
    let advance = |c| FACE.glyph_index(c).and_then(|glyph| FACE.glyph_hor_advance(glyph));
    let total: f64 = text.chars().map(|c| f64::from(advance(c).unwrap_or(em))).sum();
    (total * f64::from(size) / f64::from(em)).ceil() as i32
}

/// A text, broken into lines.
pub struct Block {
    lines: Vec<String>,
    size: i32,
}

impl Block {
    /// Breaks `text` between words, or inside a word that alone is wider than `room`.
    pub fn new(text: &str, size: i32, room: i32) -> Self {
        // XML has no way to write these.
        let is_space = |c: char| c == ' ' || c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(is_space).filter(|word| !word.is_empty()) {
            match lines.last_mut() {
                Some(line) if width(&format!("{line} {word}"), size) <= room => line.push(' '),
                _ => lines.push(String::new()),
            }
            for c in word.chars() {
                match lines.last_mut() {
                    Some(line) if width(&format!("{line}{c}"), size) <= room => line.push(c),
                    _ => lines.push(c.into()),
                }
            }
        }
        Self { lines, size }
    }

    fn line_height(&self) -> i32 {
        self.size * 13 / 10
    }

    pub fn width(&self) -> i32 {
        self.lines.iter().map(|line| width(line, self.size)).max().unwrap_or(0)
    }

    pub fn height(&self) -> i32 {
        self.line_height() * self.lines.len() as i32
    }

    /// Each line, with how far its top is below the block's.
    fn rows(&self) -> impl Iterator<Item = (&String, i32)> {
        self.lines.iter().zip(0..).map(|(line, n)| (line, n * self.line_height() + self.size / 6))
    }

    /// Draws it with its top at `y`, and with its left end or its middle at `x`.
    pub fn draw(&self, page: &Area, (x, y): (i32, i32), anchor: HPos) -> Drawn {
        let style = style(self.size).pos(Pos::new(anchor, VPos::Top));
        self.rows().try_for_each(|(line, down)| page.draw_text(line, &style, (x, y + down)))
    }

    /// Draws it to be read upwards, with its top at `x` and its middle at `y`.
    pub fn draw_upwards(&self, page: &Area, (x, y): (i32, i32)) -> Drawn {
        let style = style(self.size).pos(Pos::new(HPos::Center, VPos::Top));
        let style = style.transform(FontTransform::Rotate270);
        self.rows().try_for_each(|(line, down)| page.draw_text(line, &style, (x + down, y)))
    }
}
