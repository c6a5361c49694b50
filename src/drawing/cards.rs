//! A deck of puzzles as cards to print and cut out, and a sheet of their answers.

use std::io::Write;

use itertools::{Itertools, chain};
use unicode_width::UnicodeWidthStr;

use super::Drawing;
use super::frames::{self, Frames};
use super::scene::{MARGIN, Scene, legend};
use crate::error::{Result, counted};
use crate::plan::Deck;

/// The most moves in one frame of the answers.
const MOVES_A_FRAME: usize = 30;
/// From one line of an answer down to the next.
const LINE: usize = 14;

/// Writes an SVG page with a card for each puzzle: its number, its moves, its start and its goal.
/// The plans, if the deck has them, follow in words.
pub fn write_cards(deck: &Deck, out: &mut dyn Write) -> Result<()> {
    let title = format!("Puzzles for {}", deck.goal().layout());
    Ok(frames::write_svg(&title, series(deck)?, out)?)
}

/// Writes the same as a PDF, with lines to cut along, and with the plans on pages of their own.
#[cfg(feature = "plot")]
pub fn print_cards(
    deck: &Deck,
    paper: super::Paper,
    control: &crate::Control,
    out: &mut dyn Write,
) -> Result<()> {
    super::pdf::write(series(deck)?, paper, control, out)
}

fn series(deck: &Deck) -> Result<Vec<Frames<'_>>> {
    Drawing::check_size(deck.goal().layout(), 2 * deck.puzzles().len())?;
    Ok(chain([cards(deck)], answers(deck)?).collect())
}

fn cards(deck: &Deck) -> Frames<'_> {
    let scene = Scene::new(deck.goal().layout());
    let legend = legend(deck.goal());
    let [width, height] = scene.size(legend.len().max("It can be done in 1000 moves".len()));
    let draw = move |number: usize, out: &mut dyn Write| {
        let card = deck.card(number);
        let heading = format!("Puzzle {}: start", number + 1);
        let challenge = format!("It can be done in {}", counted(card.moves, "move"));
        scene.draw([&heading, &challenge], &(&card.start).into(), &[], out)?;
        writeln!(out, r#"<g transform="translate(0 {height})">"#)?;
        scene.draw(["Goal", &legend], &card.goal, &[], out)?;
        writeln!(out, "</g>")
    };
    Frames { count: deck.puzzles().len(), size: [width, 2 * height], draw: Box::new(draw) }
}

fn answers(deck: &Deck) -> Result<Option<Frames<'_>>> {
    // Each has a heading, and moves with their numbers.
    let mut blocks: Vec<(String, Vec<(usize, String)>)> = Vec::new();
    for (card, number) in deck.cards().zip(1..) {
        let Some(plan) = &card.plan else { continue };
        let drawing = Drawing::new(deck.goal().layout(), &card.start, plan)?;
        let mut moves = drawing.frames().skip(1).map(|frame| (frame.number, frame.in_words()));
        let mut heading = format!("Answer {number}: {}", counted(card.moves, "move"));
        for _ in 0..card.moves.div_ceil(MOVES_A_FRAME).max(1) {
            blocks.push((heading, moves.by_ref().take(MOVES_A_FRAME).collect_vec()));
            heading = format!("Answer {number}, continued");
        }
    }
    let Some(lines) = blocks.iter().map(|(_, moves)| moves.len()).max() else { return Ok(None) };
    let letters = blocks.iter().flat_map(|(_, moves)| moves).map(|(_, words)| words.width());
    let indent = MARGIN + 26;
    let size = [indent + 7 * letters.fold(22, usize::max) + MARGIN, 34 + lines * LINE];
    let count = blocks.len();
    let draw = move |block: usize, out: &mut dyn Write| {
        let (heading, moves) = &blocks[block];
        writeln!(out, r#"<text class="move" x="{MARGIN}" y="19">{heading}</text>"#)?;
        for (line, (number, words)) in moves.iter().enumerate() {
            let (x, y) = (indent - 5, 36 + line * LINE);
            writeln!(
                out,
                r#"<text x="{x}" y="{y}" text-anchor="end">{number}.</text><text x="{indent}" y="{y}">{words}</text>"#
            )?;
        }
        Ok(())
    };
    Ok(Some(Frames { count, size, draw: Box::new(draw) }))
}
