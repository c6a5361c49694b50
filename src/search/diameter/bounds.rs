//! Upper bounds on the distance between two classes of shapes.

use super::classes::Classes;

/// For each two classes, a distance that no two of their positions in one component exceed.
pub struct Bounds {
    rows: Vec<Vec<u16>>,
}

impl Bounds {
    pub fn new(classes: usize) -> Self {
        Self { rows: vec![vec![u16::MAX; classes]; classes] }
    }

    /// Learns from a search. With `near[b]` moves from class b to the source's class, and
    /// `depths[c]` at most from there to class c, b and c are at most `near[b] + depths[c]` apart.
    pub fn learn(&mut self, near: &[u16], depths: &[u16]) {
        for (b, row) in self.rows.iter_mut().enumerate() {
            for ((bound, near_c), depth_c) in row.iter_mut().zip(near).zip(depths) {
                *bound = (*bound)
                    .min(near[b].saturating_add(*depth_c))
                    .min(near_c.saturating_add(depths[b]));
            }
        }
    }

    /// Notes that no two positions of these classes are more than `moves` apart.
    pub fn lower(&mut self, b: usize, c: usize, moves: u16) {
        let bound = self.rows[b][c].min(moves);
        (self.rows[b][c], self.rows[c][b]) = (bound, bound);
    }

    /// Whether two positions of these classes may be more than `best` moves apart.
    #[inline]
    pub fn is_open(&self, b: usize, c: usize, best: u16) -> bool {
        self.rows[b][c] > best
    }

    /// How many classes may have a position more than `best` moves from one of class `b`.
    pub fn open_partners(&self, b: usize, best: u16) -> usize {
        self.rows[b].iter().filter(|&&bound| bound > best).count()
    }

    /// The open class to search from after so many `searches`. There is none once `best` is
    /// proved to be the diameter.
    ///
    /// Little closes until `best` is right, and the diameter is often attained from a crowded
    /// shape, so the first search and every fourth from the third start at the most crowded. The
    /// others start where most is open, in and around the class.
    pub fn next_source(&self, classes: &Classes, best: u16, searches: usize) -> Option<usize> {
        let open: Vec<usize> =
            (0..self.rows.len()).map(|class| self.open_partners(class, best)).collect();
        (0..open.len()).filter(|&class| open[class] > 0).max_by_key(|&class| {
            if searches == 0 || searches % 4 == 2 {
                classes.crowding(class)
            } else {
                open[class]
                    + classes.neighbours[class].iter().map(|&next| open[next]).sum::<usize>()
            }
        })
    }
}
