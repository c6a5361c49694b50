//! A long text that is formatted on all threads, and written in order.

use crate::control::Control;
use crate::error::Result;

/// Writes each batch of text while the next is being formatted, and so holds two at a time.
pub struct OrderedWriter<'a, T> {
    control: &'a Control,
    write: &'a mut dyn FnMut(&T) -> Result<()>,
    unwritten: Vec<T>,
}

impl<'a, T: Send> OrderedWriter<'a, T> {
    /// Only the calling thread calls `write`.
    pub fn new(control: &'a Control, write: &'a mut dyn FnMut(&T) -> Result<()>) -> Self {
        Self { control, write, unwritten: Vec::new() }
    }

    /// Adds the pieces of text that `format` makes, which it may do with rayon's iterators.
    pub fn add(&mut self, format: impl FnOnce() -> Vec<T> + Send) -> Result<()> {
        let ready = std::mem::take(&mut self.unwritten);
        self.control.pool()?.in_place_scope(|scope| {
            scope.spawn(|_| self.unwritten = format());
            ready.iter().try_for_each(|text| self.control.check().and_then(|()| (self.write)(text)))
        })
    }

    /// Writes the last batch.
    pub fn finish(mut self) -> Result<()> {
        self.add(Vec::new)
    }
}
