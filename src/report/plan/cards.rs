//! A deck of puzzles as cards to print and cut out.

use std::io::Write;

use super::scene::{Scene, legend, page, upright};
use super::{Drawing, moves_in_words};
use crate::error::Result;
use crate::plan::Deck;

/// Writes an SVG page with a card for each puzzle: its number, its moves, its start and its goal.
pub fn write_cards(deck: &Deck, out: &mut dyn Write) -> Result<()> {
    let layout = deck.goal().layout();
    let puzzles = deck.puzzles();
    Drawing::check_size(layout, 2 * puzzles.len())?;
    let scene = Scene::new(layout);
    let legend = legend(deck.goal());
    let [width, height] = scene.size(legend.len().max("It can be done in 1000 moves".len()));
    let size = [width, 2 * height];
    let title = format!("Puzzles for {layout}");
    page(&title, puzzles.len(), upright(puzzles.len(), size), size, out, |card, out| {
        let (start, moves) = &puzzles[card];
        let heading = format!("Puzzle {}: start", card + 1);
        let challenge = format!("It can be done in {}", moves_in_words(*moves));
        scene.draw([&heading, &challenge], &start.into(), &[], out)?;
        writeln!(out, r#"<g transform="translate(0 {height})">"#)?;
        scene.draw(["Goal", &legend], deck.goal(), &[], out)?;
        writeln!(out, "</g>")
    })?;
    Ok(())
}
