//! Where plans and decks are written, and on what paper.

use std::path::PathBuf;

use clap::ValueEnum;
use inglenook::report::Paper;
use inglenook::{Error, Result};

#[derive(clap::Args)]
pub struct PrintArgs {
    /// Write to this file, not to standard output. An ending .pdf or .svg sets the format
    #[arg(short, long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// The paper of a PDF [default: a4]
    #[arg(long, value_name = "a4|letter")]
    paper: Option<Paper>,
}

impl PrintArgs {
    /// The format that was `given`, or else the picture that the file's name asks for.
    pub fn format<F: ValueEnum + Default>(&self, given: Option<F>) -> Result<F> {
        let ending = self.out.as_ref().and_then(|path| path.extension());
        let is_picture = |name: &&str| ending.is_some_and(|it| it.eq_ignore_ascii_case(name));
        let picture = ["pdf", "svg"].into_iter().find(is_picture);
        let format = given.or_else(|| F::from_str(picture?, false).ok()).unwrap_or_default();
        let is_pdf = format.to_possible_value().is_some_and(|value| value.get_name() == "pdf");
        match (is_pdf, &self.out, self.paper) {
            (true, None, _) => Err(Error::BadInput("--format pdf: give --out FILE".into())),
            (false, _, Some(_)) => Err(Error::BadInput("--paper: it needs --format pdf".into())),
            _ => Ok(format),
        }
    }

    pub fn paper(&self) -> Paper {
        self.paper.unwrap_or_default()
    }
}
