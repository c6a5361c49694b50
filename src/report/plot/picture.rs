//! The kinds and sizes of picture. A PDF or a PNG is made from the SVG, so all three look alike.

use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use krilla::configure::{ConfigurationBuilder, PdfVersion};
use krilla::page::PageSettings;
use krilla_svg::SurfaceExt;
use resvg::{tiny_skia, usvg};

use super::text;
use crate::Setting;
use crate::control::check_free_memory;
use crate::error::{Error, Result, bad_input};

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
            Self::Pdf => pdf(&typeset(&svg, 72.0)?),
            Self::Png => png(&typeset(&svg, PIXELS_AN_INCH)?),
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

const PIXELS_AN_INCH: f32 = 300.0;

fn failed(cause: impl fmt::Debug) -> Error {
    Error::Internal(format!("the picture could not be converted: {cause:?}"))
}

/// Sets the text in the program's own font, and what that lacks in any font of the machine's.
fn typeset(svg: &str, units_an_inch: f32) -> Result<usvg::Tree> {
    let mut options = usvg::Options { dpi: units_an_inch, ..usvg::Options::default() };
    options.fontdb_mut().load_font_source(usvg::fontdb::Source::Binary(Arc::new(text::font())));
    options.fontdb_mut().load_system_fonts();
    let tree = usvg::Tree::from_str(svg, &options).map_err(failed)?;
    if let Some(character) = missing_glyph(tree.root()) {
        bad_input!(
            "no font on this machine can draw {character:?}; install one that can, change the text, or write an .svg"
        );
    }
    Ok(tree)
}

/// Some text that would be drawn as an empty box, which is glyph 0 of every font.
fn missing_glyph(group: &usvg::Group) -> Option<&str> {
    group.children().iter().find_map(|node| match node {
        usvg::Node::Group(inner) => missing_glyph(inner),
        usvg::Node::Text(text) => {
            let mut glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
            glyphs.find(|glyph| glyph.id.0 == 0).map(|glyph| &*glyph.text)
        }
        _ => None,
    })
}

fn pdf(tree: &usvg::Tree) -> Result<Vec<u8>> {
    let size = krilla::geom::Size::from_wh(tree.size().width(), tree.size().height());
    let size = size.expect("a size is positive");
    // pdfTeX warns of a figure in a later version than its own.
    let configuration = ConfigurationBuilder::new().with_version(PdfVersion::Pdf14);
    let configuration = configuration.finish().map_err(failed)?;
    let settings = krilla::SerializeSettings { configuration, ..Default::default() };
    let mut document = krilla::Document::new_with(settings);
    let mut page = document.start_page_with(PageSettings::new(size));
    page.surface().draw_svg(tree, size, krilla_svg::SvgSettings::default());
    page.finish();
    document.finish().map_err(failed)
}

fn png(tree: &usvg::Tree) -> Result<Vec<u8>> {
    let size = tree.size().to_int_size();
    // The pixels, a layer of them, and the file.
    check_free_memory(9 * u128::from(size.width() * size.height()), "the picture")?;
    let mut pixels =
        tiny_skia::Pixmap::new(size.width(), size.height()).expect("a size is positive");
    pixels.fill(tiny_skia::Color::WHITE);
    resvg::render(tree, tiny_skia::Transform::identity(), &mut pixels.as_mut());

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.width(), size.height());
    encoder.set_color(png::ColorType::Rgba);
    // With these, a word processor or TeX places the picture at its true size.
    let pixels_a_metre = (PIXELS_AN_INCH / 0.0254).round() as u32;
    let unit = png::Unit::Meter;
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: pixels_a_metre,
        yppu: pixels_a_metre,
        unit,
    }));
    encoder
        .write_header()
        .and_then(|mut image| image.write_image_data(pixels.data()))
        .map_err(failed)?;
    Ok(bytes)
}
