//! `inglenook plot`.

use std::path::PathBuf;

use inglenook::Result;
use inglenook::report::{Curve, Plot, Size};

use super::Reply;
use super::datasets::DatasetArgs;

/// Draw the largest value of one column of tables against another
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  inglenook plot grid.csv --by headshunt --bounds --size 12x8 --out growth.pdf"
)]
pub struct Args {
    /// The picture, whose name ends in .pdf, .svg or .png
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    /// The column along the bottom
    #[arg(long, value_name = "COLUMN", default_value_t = Plot::default().x)]
    x: String,
    /// The column up the side, or a formula such as 'diameter/w^2'. Its largest value for each x
    /// is drawn [default: diameter, or worst in a table of worst cases]
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    y: Option<String>,
    /// Draw a line for each value of these columns, or for each file with the word "table"
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    by: Vec<String>,
    #[command(flatten)]
    data: DatasetArgs,
    /// Add the paper's upper and lower bounds on the largest diameter
    #[arg(long)]
    bounds: bool,
    /// Add a formula in w, such as 'ceil(w^2/2)+2w-2'. It may be repeated
    #[arg(long = "curve", value_name = "FORMULA", allow_hyphen_values = true)]
    curves: Vec<Curve>,
    /// Use a logarithmic scale up the side
    #[arg(long)]
    log_y: bool,
    /// The width and the height in centimetres [default: 12x8, and taller if the legend needs it]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// A line above the plot
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The words along the bottom
    #[arg(long, value_name = "TEXT")]
    x_label: Option<String>,
    /// The words up the side
    #[arg(long, value_name = "TEXT")]
    y_label: Option<String>,
    /// A line's name in the legend. Repeat it for each line, in their order
    #[arg(long = "label", value_name = "TEXT")]
    labels: Vec<String>,
}

impl Args {
    pub fn run(self) -> Result<Reply> {
        let datasets = self.data.read(&self.x, self.y.as_deref())?;
        let plot = Plot {
            x: self.x,
            y: datasets.value.clone(),
            by: self.by,
            conditions: self.data.conditions,
            bounds: self.bounds,
            curves: self.curves,
            log_y: self.log_y,
            title: self.title,
            x_label: self.x_label,
            y_label: self.y_label,
            labels: self.labels,
            size: self.size,
        };
        datasets.show(|tables| {
            let figure = plot.figure(tables)?;
            figure.save(&self.out)?;
            Ok(figure.remarks().to_vec())
        })
    }
}
