//! From SVG to PDF and PNG, with the text in the program's own font.

use std::fmt;
use std::sync::Arc;

use krilla::configure::{ConfigurationBuilder, PdfVersion};
use krilla::page::PageSettings;
use krilla_svg::SurfaceExt;
use resvg::{tiny_skia, usvg};

use crate::control::check_free_memory;
use crate::error::{Error, Result, bad_input};

const POINTS_AN_INCH: f32 = 72.0;
const PIXELS_AN_INCH: f32 = 300.0;

fn failed(cause: impl fmt::Debug) -> Error {
    Error::Internal(format!("the picture could not be converted: {cause:?}"))
}

/// What the program's font lacks is set in any font of the machine's.
fn options(units_an_inch: f32) -> usvg::Options<'static> {
    let mut options = usvg::Options { dpi: units_an_inch, ..usvg::Options::default() };
    let fonts = options.fontdb_mut();
    for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
        fonts.load_font_source(usvg::fontdb::Source::Binary(Arc::new(font)));
    }
    fonts.load_system_fonts();
    fonts.set_sans_serif_family("DejaVu Sans");
    options
}

fn typeset(svg: &str, options: &usvg::Options) -> Result<usvg::Tree> {
    let tree = usvg::Tree::from_str(svg, options).map_err(failed)?;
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

/// A document that grows page by page.
pub struct Pdf {
    document: krilla::Document,
    options: usvg::Options<'static>,
}

impl Pdf {
    pub fn new() -> Result<Self> {
        // pdfTeX warns of a figure in a later version than its own.
        let configuration = ConfigurationBuilder::new().with_version(PdfVersion::Pdf14);
        let configuration = configuration.finish().map_err(failed)?;
        let settings = krilla::SerializeSettings { configuration, ..Default::default() };
        Ok(Self {
            document: krilla::Document::new_with(settings),
            options: options(POINTS_AN_INCH),
        })
    }

    /// The page has the picture's own size, unless it is given in `points`.
    pub fn add_page(&mut self, svg: &str, points: Option<[f64; 2]>) -> Result<()> {
        let tree = typeset(svg, &self.options)?;
        let own = [tree.size().width(), tree.size().height()];
        let [width, height] = points.map_or(own, |sides| sides.map(|side| side as f32));
        let size = krilla::geom::Size::from_wh(width, height).expect("a size is positive");
        let mut page = self.document.start_page_with(PageSettings::new(size));
        page.surface().draw_svg(&tree, size, krilla_svg::SvgSettings::default());
        page.finish();
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        self.document.finish().map_err(failed)
    }
}

pub fn png(svg: &str) -> Result<Vec<u8>> {
    let tree = &typeset(svg, &options(PIXELS_AN_INCH))?;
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
