//! The kinds and sizes of picture. A PDF or a PNG is made from the SVG, so all three look alike.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::Setting;
use crate::error::{Error, Result, bad_input};
use crate::typeset::{self, Pdf};

/// The kinds of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    /// Vector graphics, for the web. Whatever shows it supplies the font.
    Svg,
    /// Vector graphics with their font, for a paper.
    Pdf,
    /// Pixels, 300 to the inch.
    Png,
}

impl Picture {
    /// The kind that a file's name asks for.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Self::Svg),
            Some("pdf") => Ok(Self::Pdf),
            Some("png") => Ok(Self::Png),
            _ => bad_input!(
                "{}: {} does not end in .pdf, .svg or .png",
                Setting::Out,
                path.display()
            ),
        }
    }

    pub(super) fn convert(self, svg: String) -> Result<Vec<u8>> {
        match self {
            Self::Svg => Ok(svg.into_bytes()),
            Self::Pdf => {
                let mut pdf = Pdf::new()?;
                pdf.add_page(&svg, None)?;
                pdf.finish()
            }
            Self::Png => typeset::png(&svg),
        }
    }
}

/// The width and the height of a picture, written as `12x8` in centimetres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size([f64; 2]);

impl Size {
    pub(super) const DEFAULT: Self = Self([12.0, 8.0]);
    const SHORTEST: f64 = 3.0;
    pub(super) const LONGEST: f64 = 60.0;

    /// Each side is from 3 to 60 centimetres.
    pub fn new(width: f64, height: f64) -> Result<Self> {
        let size = Self([width, height]);
        if !size.0.iter().all(|side| (Self::SHORTEST..=Self::LONGEST).contains(side)) {
            bad_input!(
                "each side of {size} must be from {} to {} centimetres",
                Self::SHORTEST,
                Self::LONGEST
            );
        }
        Ok(size)
    }

    /// The width and the height.
    pub fn centimetres(self) -> [f64; 2] {
        self.0
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let side = |side: &str| side.replace(',', ".").replace("cm", "").trim().parse().ok();
        match text.split(['x', 'X', '×']).map(side).collect::<Vec<_>>()[..] {
            [Some(width), Some(height)] => Self::new(width, height),
            _ => bad_input!("{text:?} is not a width and a height in centimetres, such as 12x8"),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}x{}", self.0[0], self.0[1])
    }
}
