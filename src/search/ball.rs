//! A search that its caller drives, one level at a time.

use super::from_goals::{FromGoals, Question};
use crate::control::Control;
use crate::engine::Newest;
use crate::error::Result;
use crate::puzzle::{Layout, Pattern, Wagon};

/// The positions within some number of moves of the goals, as a bit for each position. It lies in
/// one process, and refuses a [`Control`] that has other ranks.
///
/// ```
/// use inglenook::{Control, graph::Shapes, puzzle::Layout, search::Ball};
/// let classic = Layout::classic();
/// let (shape, order) = Shapes::new(&classic)?.split(&classic.position("||478|16235")?);
/// let mut ball = Ball::new(&classic, &[classic.pattern("||???|45678")?], &Control::default())?;
/// while !ball.contains(shape, &order) {
///     ball.grow()?;
/// }
/// assert_eq!(ball.radius(), 17);
/// # Ok::<(), inglenook::Error>(())
/// ```
pub struct Ball {
    /// It is lost if a level is cut short.
    search: Option<FromGoals>,
    control: Control,
}

impl Ball {
    /// The goals themselves. The memory for the largest ball is set aside, but not yet touched.
    pub fn new(layout: &Layout, goals: &[Pattern], control: &Control) -> Result<Self> {
        control.check_alone("a ball")?;
        let anywhere = [Pattern::anywhere(layout)];
        let question = Question::new(layout, &anywhere, goals)?;
        let search = control.install(|| FromGoals::new(question, Newest::First(0), 0, control))?;
        Ok(Self { search: Some(search), control: control.clone() })
    }

    /// Adds the positions that are one move further. Returns whether there were any.
    ///
    /// A level uses up the ball before it. So after an error there is no ball, and any call panics.
    pub fn grow(&mut self) -> Result<bool> {
        let mut search = self.search.take().expect(LOST);
        let grew = self.control.install(|| search.grow(&self.control))?;
        self.search = Some(search);
        Ok(grew)
    }

    /// The most moves that a position in the ball needs.
    pub fn radius(&self) -> usize {
        self.search.as_ref().expect(LOST).ball.radius()
    }

    /// Roughly what part of the graph the ball covers, from 0 to 1.
    pub fn coverage(&self) -> f64 {
        self.search.as_ref().expect(LOST).ball.coverage()
    }

    /// Whether the ball has the position that [`Shapes::split`](crate::graph::Shapes::split) gives
    /// as `shape` and `order`.
    #[inline]
    pub fn contains(&self, shape: usize, order: &[Wagon]) -> bool {
        let FromGoals { space, labels, ball } = self.search.as_ref().expect(LOST);
        ball.contains(space.address(labels, shape, order))
    }
}

const LOST: &str = "a ball is not used after its growth has failed";
