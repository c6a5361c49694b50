//! Decks and plans, written to a file whose name says in which format.

use std::path::Path;

use inglenook::plan::Deck;
use inglenook::report::{Drawing, Paper, print_cards, write_cards};
use inglenook::sweep::Table;
use inglenook::{Control, Error, Result, disk};

/// A file that has been found fit to write.
pub struct Printout<'a> {
    path: &'a Path,
    ending: String,
    paper: Paper,
}

impl<'a> Printout<'a> {
    /// The name must have one of `endings`.
    pub fn new(path: &'a Path, endings: &[&str], paper: &str) -> Result<Self> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if !endings.contains(&ending.as_str()) {
            let endings = endings.join(" or .");
            return Err(Error::BadInput(format!("out: the name must end in .{endings}")));
        }
        Table::refuse_to_replace(path)?;
        let paper = paper.parse().map_err(|error: Error| error.within("paper"))?;
        Ok(Self { path, ending, paper })
    }

    pub fn deck(&self, deck: &Deck, control: &Control) -> Result<()> {
        let mut bytes = Vec::new();
        match self.ending.as_str() {
            "pdf" => print_cards(deck, self.paper, control, &mut bytes)?,
            "svg" => write_cards(deck, &mut bytes)?,
            _ => deck.write_csv(&mut bytes)?,
        }
        disk::write(self.path, &bytes)
    }

    pub fn plan(&self, drawing: &Drawing, control: &Control) -> Result<()> {
        let mut bytes = Vec::new();
        match self.ending.as_str() {
            "pdf" => drawing.write_pdf(self.paper, control, &mut bytes)?,
            "svg" => drawing.write_svg(&mut bytes)?,
            _ => drawing.write_latex(&mut bytes)?,
        }
        disk::write(self.path, &bytes)
    }
}
