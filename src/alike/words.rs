//! The orders of wagons of which some are alike, numbered without gaps.
//!
//! A *stock* says how many wagons there are of each colour, as one number in a mixed radix. Words
//! are sorted by their last place first, since moves disturb the start of an order most. So the
//! number of a word is a sum over its places: the words that have the same stock up to there, and a
//! smaller colour there.

use crate::graph::next_arrangement;

/// Wagons of one colour are alike. Colours count from 0.
pub type Colour = u16;

/// Every word with a given number of wagons of each colour.
pub struct Words {
    sizes: Vec<usize>,
    /// What one wagon of each colour adds to a stock.
    units: Vec<usize>,
    /// For each stock and colour, how many of the stock's words end in a smaller colour.
    before: Vec<u32>,
    len: usize,
}

impl Words {
    /// The words with `sizes[c]` wagons of colour c. There must be fewer than 2³².
    pub fn new(sizes: &[usize]) -> Self {
        let mut units = Vec::new();
        let mut stocks = 1;
        for size in sizes {
            units.push(stocks);
            stocks *= size + 1;
        }
        let mut words_of_stock: Vec<u32> = Vec::with_capacity(stocks);
        let mut before = Vec::with_capacity(stocks * sizes.len());
        for stock in 0..stocks {
            let mut words = 0;
            for (size, unit) in sizes.iter().zip(&units) {
                before.push(words);
                if stock / unit % (size + 1) > 0 {
                    words += words_of_stock[stock - unit];
                }
            }
            words_of_stock.push(words.max(1));
        }
        Self { sizes: sizes.to_vec(), units, before, len: words_of_stock[stocks - 1] as usize }
    }

    /// The bytes that [`new`](Self::new) takes.
    pub fn bytes(sizes: &[usize]) -> usize {
        sizes.iter().map(|size| size + 1).product::<usize>() * (sizes.len() + 1) * size_of::<u32>()
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// How many wagons there are of each colour.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The number of a word.
    #[inline]
    pub fn number(&self, word: impl IntoIterator<Item = Colour>) -> u32 {
        let mut stock = 0;
        let terms = word.into_iter().map(usize::from).map(|colour| {
            stock += self.units[colour];
            self.before[stock * self.sizes.len() + colour]
        });
        terms.sum()
    }

    /// The word with this number.
    pub fn word(&self, mut number: u32) -> Vec<Colour> {
        let mut word = vec![0; self.sizes.iter().sum()];
        let mut stock = self.before.len() / self.sizes.len() - 1;
        for place in word.iter_mut().rev() {
            let before = &self.before[stock * self.sizes.len()..][..self.sizes.len()];
            let colour = before.partition_point(|&words| words <= number) - 1;
            number -= before[colour];
            stock -= self.units[colour];
            *place = colour as Colour;
        }
        word
    }

    /// What `image` makes of each word in turn, which it is given with its last place first.
    pub fn map_backwards<T>(&self, mut image: impl FnMut(&[Colour]) -> T) -> Vec<T> {
        // Read backwards, the words come as they do in a dictionary.
        let mut backwards = self.word(0);
        backwards.reverse();
        let images = (0..self.len).map(|_| {
            let image = image(&backwards);
            next_arrangement(&mut backwards, |&colour| colour);
            image
        });
        images.collect()
    }
}
