//! Upper bounds on the distance between two classes of shapes, and Rule 1.

/// For each two classes, a distance that no two of their positions in one component exceed.
pub struct Bounds {
    rows: Vec<Vec<u16>>,
}

impl Bounds {
    pub fn new(classes: usize) -> Self {
        Self { rows: vec![vec![u16::MAX; classes]; classes] }
    }

    /// Rule 1. With `near[b]` moves from class b to the class of a search's source, and `depths[c]`
    /// at most from there to class c, b and c are at most `near[b] + depths[c]` apart.
    pub fn learn(&mut self, near: &[u16], depths: &[u16]) {
        for (b, row) in self.rows.iter_mut().enumerate() {
            for ((bound, near_c), depth_c) in row.iter_mut().zip(near).zip(depths) {
                let from_b = near[b].saturating_add(*depth_c);
                let from_c = near_c.saturating_add(depths[b]);
                *bound = (*bound).min(from_b).min(from_c);
            }
        }
    }

    /// Notes that no two positions of these classes are more than `moves` apart.
    pub fn lower(&mut self, [b, c]: [usize; 2], moves: u16) {
        let bound = self.rows[b][c].min(moves);
        self.rows[b][c] = bound;
        self.rows[c][b] = bound;
    }

    /// The classes that may have a position more than `longest` moves from one of class `b`.
    pub fn open_partners(&self, b: usize, longest: u16) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(move |&c| self.rows[b][c] > longest)
    }

    /// The bound of two classes.
    pub fn of(&self, [b, c]: [usize; 2]) -> u16 {
        self.rows[b][c]
    }
}
