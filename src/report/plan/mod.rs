//! A plan with the position after each move: as a table, a LaTeX array or a picture.

mod svg;
mod table;

use std::io::Write;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::error::{Result, bad_input, too_large};
use crate::plan::Plan;
use crate::puzzle::{Layout, Move, Position, Wagon};

/// The most places, free or taken, in one position of a drawing.
pub const MAX_DRAWN_WIDTH: usize = 1_000;
/// The most places in all the positions of a drawing.
pub const MAX_DRAWN_PLACES: usize = 2_000_000;

/// A legal plan that is small enough to draw.
///
/// ```
/// use inglenook::{puzzle::Layout, report::Drawing};
/// let classic = Layout::classic();
/// let drawing = Drawing::new(&classic, &classic.position("||478|16235")?, &"m3 p2".parse()?)?;
/// let mut table = Vec::new();
/// drawing.write_text(&mut table)?;
/// assert!(String::from_utf8_lossy(&table).contains("| - - 2 3 5"));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub struct Drawing<'a> {
    layout: &'a Layout,
    moves: Vec<Move>,
    /// The start, and the position after each move.
    positions: Vec<Position>,
    /// The columns that the longest name takes.
    name_width: usize,
}

impl<'a> Drawing<'a> {
    /// Refuses a plan of this many moves if it is past a limit. With none, it checks the layout.
    pub fn check_size(layout: &Layout, moves: usize) -> Result<()> {
        const ADVICE: &str = "--format plan and --format json have no such limit";
        let width: usize = (0..layout.tracks()).map(|track| layout.room(track)).sum();
        if width > MAX_DRAWN_WIDTH {
            too_large!(
                "the tracks have {width} places, and at most {MAX_DRAWN_WIDTH} are drawn; {ADVICE}"
            );
        }
        let places = width.saturating_mul(moves + 1);
        if places > MAX_DRAWN_PLACES {
            too_large!(
                "the positions of these {moves} moves have {places} places in all, and at most {MAX_DRAWN_PLACES} are drawn; {ADVICE}"
            );
        }
        Ok(())
    }

    /// Plays `plan` from `start`.
    pub fn new(layout: &'a Layout, start: &Position, plan: &Plan) -> Result<Self> {
        Self::check_size(layout, plan.moves().len())?;
        let mut positions = vec![start.clone()];
        for (played, &step) in plan.moves().iter().enumerate() {
            let mut next = positions[played].clone();
            if let Err(reason) = layout.play(&mut next, step) {
                bad_input!("move {} cannot be drawn: {reason}", played + 1);
            }
            positions.push(next);
        }
        let names = (0..layout.wagons() as Wagon).map(|wagon| layout.name(wagon).to_string());
        let name_width = names.map(|name| name.width()).fold(1, usize::max);
        Ok(Self { layout, moves: plan.moves().to_vec(), positions, name_width })
    }

    /// Writes a table like the paper's figures. A dash is a free space.
    pub fn write_text(&self, out: &mut dyn Write) -> Result<()> {
        Ok(table::text(self, out)?)
    }

    /// Writes that table as LaTeX arrays of at most a page each, which need no package.
    pub fn write_latex(&self, out: &mut dyn Write) -> Result<()> {
        Ok(table::latex(self, out)?)
    }

    /// Writes a strip of pictures, one for each position, with the move in words.
    pub fn write_svg(&self, out: &mut dyn Write) -> Result<()> {
        Ok(svg::write(self, out)?)
    }

    /// What stands on each place of a track, in the order in which the track is written.
    fn places(&self, position: &Position, track: usize) -> Vec<Option<Wagon>> {
        let wagons = position.stacks()[track].iter().copied().map(Some);
        let mut places = wagons.pad_using(self.layout.room(track), |_| None).collect_vec();
        self.layout.turn_for_writing(track, &mut places);
        places
    }

    /// "Headshunt", "Siding 2" or "Pile 0".
    fn heading(&self, track: usize) -> String {
        let name = self.layout.track_name(track);
        let (initial, rest) = name.trim_start_matches("the ").split_at(1);
        initial.to_uppercase() + rest
    }
}
