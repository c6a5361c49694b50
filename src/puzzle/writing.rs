//! Positions and patterns in the spaced form: `1 6 | | 4 7 8 | 2 3 5`.

use std::fmt;

use super::layout::Layout;
use super::names::Wagon;
use super::pattern::{Pattern, Word};
use super::position::Position;

impl Layout {
    /// Writes a position in the spaced form. One of another layout is written as that layout would.
    pub fn show(&self, position: &Position) -> String {
        let mut text = String::new();
        self.show_into(position, &mut text);
        text
    }

    /// Appends what [`show`](Self::show) gives to `text`.
    pub fn show_into(&self, position: &Position, text: &mut String) {
        let layout = if self.has_graph_of(position.layout()) { self } else { position.layout() };
        layout.write_tracks(position.stacks(), text, |wagon, text| layout.write_name(wagon, text));
    }

    fn write_tracks<T: Copy>(
        &self,
        stacks: &[Vec<T>],
        text: &mut String,
        write: impl Fn(T, &mut String),
    ) {
        for (track, stack) in stacks.iter().enumerate() {
            if track > 0 {
                text.push_str("| ");
            }
            let backwards = self.written_from_open_end(track);
            for index in 0..stack.len() {
                write(stack[if backwards { stack.len() - 1 - index } else { index }], text);
                text.push(' ');
            }
        }
        text.pop();
    }

    fn write_name(&self, wagon: Wagon, text: &mut String) {
        match self.names() {
            Some(names) => text.push_str(names.of(wagon)),
            None if wagon < 9 => text.push(char::from(b'1' + wagon as u8)),
            None => text.push_str(itoa::Buffer::new().format(wagon + 1)),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.layout().show(self))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let layout = self.layout();
        let mut text = String::new();
        layout.write_tracks(self.stacks(), &mut text, |word, text| match word {
            Word::Wagon(wagon) | Word::Alike(wagon) => layout.write_name(wagon, text),
            Word::Any => text.push('?'),
            Word::Run => text.push('*'),
        });
        out.pad(&text)
    }
}
