//! Text that is measured, and broken into lines to fit its room.

use std::sync::LazyLock;

use super::svg::{Anchor, POINT, Spot, Svg};

/// The sizes of type in print, whatever the size of the picture.
pub const SMALL: i32 = 8 * POINT;
pub const LARGE: i32 = 9 * POINT;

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
pub struct Paragraph {
    lines: Vec<String>,
    size: i32,
}

impl Paragraph {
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

    /// Draws it with the `anchor` of its first line at a spot.
    pub fn draw(&self, page: &mut Svg, (x, y): Spot, anchor: Anchor) {
        for (line, n) in self.lines.iter().zip(0..) {
            let down = n * self.line_height() + self.size / 6;
            let spot =
                if let Anchor::TopMiddleUpwards = anchor { (x + down, y) } else { (x, y + down) };
            page.text(line, self.size, spot, anchor);
        }
    }
}
