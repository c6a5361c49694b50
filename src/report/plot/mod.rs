//! Plots of sweep tables.

mod curve;
mod draw;
mod series;

use std::path::Path;

pub use curve::Curve;
pub use series::{MAX_LINES, Point, Series};

use crate::error::{Error, Result, bad_input};
use crate::sweep::Table;

/// The kinds of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    /// Vector graphics, for a paper.
    Svg,
    /// Pixels, about 300 to the inch at the width of a page.
    Png,
}

/// The largest `y` for each `x`, with a line for each value of `by`.
///
/// ```
/// use inglenook::report::{Picture, Plot};
/// let experiment = inglenook::sweep::Experiment::parse("wagons = '2..5' \n piles = 'w,w,1'")?;
/// let table = experiment.run(&Default::default())?;
/// let plot = Plot { bounds: true, curves: vec!["w^2/2".parse()?], ..Plot::default() };
/// let tables = [("piles w, w, 1", &table)];
/// assert_eq!(plot.series(&tables)?[0].points[3].y, 21.0);
/// assert!(plot.draw(&tables, Picture::Svg)?.starts_with(b"<svg"));
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, clap::Args)]
pub struct Plot {
    /// The column along the bottom
    #[arg(long, value_name = "COLUMN", default_value_t = Self::default().x)]
    pub x: String,
    /// The column up the side, of which the largest value for each x is drawn
    #[arg(long, value_name = "COLUMN", default_value_t = Self::default().y)]
    pub y: String,
    /// Draw a line for each value of these columns, or for each file with the word "table"
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    pub by: Vec<String>,
    /// Keep only the rows with this value, such as s=3. It may be repeated
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    pub conditions: Vec<String>,
    /// Add the paper's upper and lower bounds on the largest diameter
    #[arg(long)]
    pub bounds: bool,
    /// Add a polynomial in w, such as w^2/2 or w^2/2+2w-3. It may be repeated
    #[arg(long = "curve", value_name = "FORMULA")]
    pub curves: Vec<Curve>,
    /// Use a logarithmic scale up the side
    #[arg(long)]
    pub log_y: bool,
    /// A line above the plot
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
}

impl Default for Plot {
    fn default() -> Self {
        Self {
            x: "wagons".into(),
            y: "diameter".into(),
            by: Vec::new(),
            conditions: Vec::new(),
            bounds: false,
            curves: Vec::new(),
            log_y: false,
            title: None,
        }
    }
}

impl Plot {
    /// The bytes of the picture. Each table comes with its name, for `by: ["table"]`.
    pub fn draw(&self, tables: &[(&str, &Table)], picture: Picture) -> Result<Vec<u8>> {
        let series = self.series(tables)?;
        draw::draw(self, &series, &self.guides(&series)?, picture)
    }

    /// Writes the picture to a file whose name ends in `.svg` or `.png`.
    pub fn save(&self, tables: &[(&str, &Table)], path: &Path) -> Result<()> {
        let picture = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Picture::Svg,
            Some("png") => Picture::Png,
            _ => bad_input!("--out: {} does not end in .svg or .png", path.display()),
        };
        std::fs::write(path, self.draw(tables, picture)?).map_err(Error::file(path))
    }
}
