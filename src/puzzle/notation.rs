//! Positions and patterns as text: `1 6 | | 4 7 8 | 2 3 5`.

use std::fmt;

use itertools::Either;

use super::layout::Layout;
use super::pattern::{Pattern, Word};
use super::position::{Position, Wagon};
use crate::error::{Result, bad_input};

/// Marks of a free space: the hyphen, and what typesetters turn it into.
const DASHES: [char; 4] = ['-', '–', '—', '−'];

impl Layout {
    /// What a wagon is called: its given name, or its number from 1.
    pub fn name(&self, wagon: Wagon) -> impl fmt::Display {
        match &self.names {
            Some(names) => Either::Left(names.of(wagon)),
            None => Either::Right(usize::from(wagon) + 1),
        }
    }

    /// Reads a position.
    pub fn position(&self, text: &str) -> Result<Position> {
        match self.pattern(text)?.as_position() {
            Some(position) => Ok(position),
            None => bad_input!("{text:?} has wildcards, but one position is needed"),
        }
    }

    /// Reads a pattern.
    pub fn pattern(&self, text: &str) -> Result<Pattern> {
        if text.trim().eq_ignore_ascii_case("anywhere") {
            return Ok(Pattern::anywhere(self));
        }
        let stacks = text.split('|').enumerate().map(|(track, text)| {
            let mut words = self.words(text)?;
            self.turn_for_writing(track, &mut words);
            Ok(words)
        });
        let pattern = stacks.collect::<Result<_>>().and_then(|stacks| Pattern::new(self, stacks));
        pattern.map_err(|error| error.within(format_args!("{text:?}")))
    }

    /// Writes a position in the spaced form.
    pub fn show(&self, position: &Position) -> String {
        let mut text = String::new();
        self.show_into(position, &mut text);
        text
    }

    /// Appends what [`show`](Self::show) gives to `text`.
    pub fn show_into(&self, position: &Position, text: &mut String) {
        for (track, stack) in position.stacks().iter().enumerate() {
            if track > 0 {
                text.push_str("| ");
            }
            for index in 0..stack.len() {
                let height =
                    if self.written_from_open_end(track) { stack.len() - 1 - index } else { index };
                match &self.names {
                    Some(names) => text.push_str(names.of(stack[height])),
                    None => text.push_str(itoa::Buffer::new().format(stack[height] + 1)),
                }
                text.push(' ');
            }
        }
        text.pop();
    }

    fn words(&self, track: &str) -> Result<Vec<Word>> {
        let mut words = Vec::new();
        for text in track.split(|c: char| c.is_whitespace() || c == ',' || DASHES.contains(&c)) {
            if let Some(word) = self.word(text) {
                words.push(word);
                continue;
            }
            for letter in text.chars() {
                match self.word(letter.encode_utf8(&mut [0; 4])) {
                    Some(word) => words.push(word),
                    None if self.names.is_some() => bad_input!("no wagon is called {text:?}"),
                    None => bad_input!("{text:?} is not among the wagons 1 to {}", self.wagons()),
                }
            }
        }
        Ok(words)
    }

    fn word(&self, text: &str) -> Option<Word> {
        match (text, &self.names) {
            ("?", _) => Some(Word::Any),
            ("*", _) => Some(Word::Run),
            (_, Some(names)) => names.find(text).map(Word::Wagon),
            (_, None) if text.starts_with(['+', '0']) => None,
            (_, None) => {
                let number: Wagon = text.parse().ok()?;
                (usize::from(number) <= self.wagons()).then(|| Word::Wagon(number - 1))
            }
        }
    }
}
