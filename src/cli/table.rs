//! `inglenook table`.

use inglenook::Result;
use inglenook::report::Tabulation;

use super::datasets::DatasetArgs;
use super::{Out, Reply};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// For a README or a wiki
    #[default]
    Markdown,
    /// A tabular that needs no package
    Latex,
    /// For a spreadsheet
    Csv,
    /// The OEIS's two columns, for one sequence
    Bfile,
}

/// Make a table for a paper, with the largest value for each row and column
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  inglenook table grid.csv --rows headshunt --columns wagons --where s=3 --format latex"
)]
pub struct Args {
    /// Make a row for each value of these columns, or for each file with the word "table"
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    rows: Vec<String>,
    /// Make a column for each value of this column
    #[arg(long, value_name = "COLUMN", default_value_t = Tabulation::default().columns)]
    columns: String,
    /// The column whose largest value fills each cell, or a formula such as 'diameter/w^2'
    /// [default: diameter, or worst in a table of worst cases]
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    value: Option<String>,
    /// Round to N decimal places
    #[arg(long, value_name = "N")]
    digits: Option<usize>,
    #[command(flatten)]
    data: DatasetArgs,
    /// A row's name. Repeat it for each row, in their order
    #[arg(long = "label", value_name = "TEXT")]
    labels: Vec<String>,
    /// How to print the table
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    pub fn run(self, out: Out) -> Result<Reply> {
        let datasets = self.data.read(&self.columns, self.value.as_deref())?;
        let tabulation = Tabulation {
            rows: self.rows,
            columns: self.columns,
            value: datasets.value.clone(),
            digits: self.digits,
            conditions: self.data.conditions,
            labels: self.labels,
        };
        datasets.show(|tables| {
            let crosstab = tabulation.crosstab(tables)?;
            let mut remarks = crosstab.remarks().to_vec();
            let text = match self.format {
                Format::Markdown => crosstab.markdown(),
                Format::Latex => crosstab.latex(),
                Format::Csv => crosstab.csv(),
                Format::Bfile => {
                    let bfile = crosstab.bfile()?;
                    remarks.extend(bfile.remark(&tabulation.columns));
                    bfile.text
                }
            };
            out.write_all(text.as_bytes())?;
            out.flush()?;
            Ok(remarks)
        })
    }
}
