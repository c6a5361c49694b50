//! A plan with the position after each move: as a table, a LaTeX array or a picture.

mod cards;
mod frames;
#[cfg(feature = "plot")]
mod pdf;
mod scene;
mod svg;
mod table;

use std::io::Write;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

pub use self::cards::write_cards;
#[cfg(feature = "plot")]
pub use self::{cards::print_cards, pdf::MAX_PAGES, pdf::Paper};
use crate::Setting::Format;
use crate::control::check_free_memory;
use crate::error::{Result, bad_input, too_large};
use crate::plan::Plan;
use crate::puzzle::{Layout, Move, Pattern, Position, Wagon};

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
    start: Position,
    goal: Option<Pattern>,
    in_words: bool,
}

/// The start, or the position after a move.
struct Frame {
    /// How many moves have been made.
    number: usize,
    step: Option<Move>,
    position: Position,
    /// The wagons that have just changed track, from the left, and the track that they came to.
    moved: Vec<Wagon>,
    track: usize,
}

impl<'a> Drawing<'a> {
    /// Refuses a plan of this many moves if it is past a limit. With none, it checks the layout.
    pub fn check_size(layout: &Layout, moves: usize) -> Result<()> {
        let advice = format!("{Format} plan and {Format} json have no such limit");
        let width: usize = (0..layout.tracks()).map(|track| layout.room(track)).sum();
        if width > MAX_DRAWN_WIDTH {
            too_large!(
                "the tracks have {width} places, and at most {MAX_DRAWN_WIDTH} are drawn; {advice}"
            );
        }
        let places = width.saturating_mul(moves + 1);
        if places > MAX_DRAWN_PLACES {
            too_large!(
                "the positions of these {moves} moves have {places} places in all, and at most {MAX_DRAWN_PLACES} are drawn; {advice}"
            );
        }
        Ok(())
    }

    /// The most memory that the drawing of a plan of at most `moves` moves takes.
    pub fn memory_needed(moves: usize) -> u128 {
        (moves.min(MAX_DRAWN_PLACES / 2) * size_of::<Move>()) as u128
    }

    /// Plays `plan` from `start`.
    pub fn new(layout: &'a Layout, start: &Position, plan: &Plan) -> Result<Self> {
        layout.check_position(start)?;
        Self::check_size(layout, plan.moves().len())?;
        if let Err(derailment) = plan.replay(layout, start) {
            bad_input!("move {} cannot be drawn: {}", derailment.number, derailment.reason);
        }
        check_free_memory(Self::memory_needed(plan.moves().len()), "the drawing")?;
        let start = Position::from_valid(layout, start.stacks().to_vec());
        Ok(Self { layout, moves: plan.moves().to_vec(), start, goal: None, in_words: false })
    }

    /// Begins the picture with the one of `goals` in which the plan ends, or else with the first.
    pub fn with_goal(self, goals: &[Pattern]) -> Result<Self> {
        self.layout.check_patterns(goals)?;
        let end = self.frames().last().expect("the start is a frame").position;
        let goal = goals.iter().find(|goal| goal.matches(&end)).or(goals.first());
        Ok(Self { goal: goal.cloned(), ..self })
    }

    /// Gives the table a last column, which says each move in words.
    #[must_use]
    pub fn with_words(self) -> Self {
        Self { in_words: true, ..self }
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
        Ok(frames::write_svg(&format!("A plan for {}", self.layout), vec![svg::strip(self)], out)?)
    }

    /// Writes those pictures on the pages of a PDF.
    #[cfg(feature = "plot")]
    pub fn write_pdf(
        &self,
        paper: Paper,
        control: &crate::Control,
        out: &mut dyn Write,
    ) -> Result<()> {
        pdf::write(vec![svg::strip(self)], paper, control, out)
    }

    /// The frames, made as they are asked for, since all of them might not fit into memory.
    fn frames(&self) -> impl Iterator<Item = Frame> {
        let position = self.start.clone();
        let start = Frame { number: 0, step: None, position, moved: Vec::new(), track: 0 };
        std::iter::successors(Some(start), |before| {
            let step = *self.moves.get(before.number)?;
            let (_, track, _) = step.carries(before.position.stacks()[0].len());
            let mut position = before.position.clone();
            self.layout.play(&mut position, step).expect("the plan is legal");
            let mut moved =
                position.stacks()[track][before.position.stacks()[track].len()..].to_vec();
            self.layout.turn_for_writing(track, &mut moved);
            Some(Frame { number: before.number + 1, step: Some(step), position, moved, track })
        })
    }
}

impl Frame {
    /// The move that led here, in words.
    fn in_words(&self) -> String {
        let wagons = match self.moved.len() {
            ..=3 => self.moved.iter().map(|&wagon| self.position.layout().name(wagon)).join(", "),
            many => format!("{many} wagons"),
        };
        match self.step {
            None => String::new(),
            Some(Move::Card { to, .. }) => format!("Put {wagons} on pile {to}"),
            Some(Move::Shunt { siding, .. }) if self.track == 0 => {
                format!("Collect {wagons} from siding {siding}")
            }
            Some(Move::Shunt { siding, .. }) => format!("Leave {wagons} in siding {siding}"),
        }
    }
}

/// The columns that the longest name takes.
fn name_width(layout: &Layout) -> usize {
    let names = (0..layout.wagons() as Wagon).map(|wagon| layout.name(wagon).to_string());
    names.map(|name| name.width()).fold(1, usize::max)
}

/// What stands on each place of a track, in the order in which the track is written.
fn places<T: Copy>(layout: &Layout, track: usize, stack: &[T]) -> Vec<Option<T>> {
    let taken = stack.iter().copied().map(Some);
    let mut places = taken.pad_using(layout.room(track), |_| None).collect_vec();
    layout.turn_for_writing(track, &mut places);
    places
}

/// "Headshunt", "Siding 2" or "Pile 0".
fn heading(layout: &Layout, track: usize) -> String {
    let name = layout.track_name(track);
    let (initial, rest) = name.trim_start_matches("the ").split_at(1);
    initial.to_uppercase() + rest
}
