//! The balls around the goals, from a search of the whole graph that stops early.
//!
//! They serve as a perimeter does. The fast engine must first list all the graph's tiles, but then
//! a position costs it far less. So they suit graphs that could be searched whole, but
//! not as quickly as one problem can be solved. Without them, single problems of 8 to 10 wagons took two
//! or three times as long.

use crate::control::Control;
use crate::engine::{Address, BitBall, Fringe, LOW, Newest, SwapGraph};
use crate::error::Result;
use crate::exhaustive::from_goals::{FromGoals, Needs, Question, needs};
use crate::exhaustive::labels::Labels;
use crate::exhaustive::space::Space;
use crate::puzzle::{Layout, Pattern, Position, Wagon};

/// In a graph with more tiles, pattern databases do better.
const MOST_TILES: u128 = 20_000;
/// A ball that has one vertex in so many is the last. What follows is a database of the exact distances.
const LAST_SHARE: u128 = 4;
/// A level passes over so many tiles or partial chunks for one unit of the guided search's work.
const STEPS_A_UNIT: u64 = 4;

/// The balls of radius 0, 1, 2 and so on, as far as they have been made.
#[derive(Default)]
pub struct Balls {
    addresses: Option<(Space, Labels)>,
    /// For each radius, the vertices that are beyond it.
    beyond: Vec<Fringe>,
    /// Whether the last ball has every position that can reach a goal.
    complete: bool,
    /// The search, while it may go on.
    ball: Option<BitBall>,
    /// The work that the next upgrade would take, unless there can be none.
    cost: Option<u64>,
    /// The bytes that are kept, and those that the search has until it ends.
    kept_bytes: usize,
    ball_bytes: usize,
}

impl Balls {
    /// None yet. They are proposed if the graph suits them, and its search fits into so many bytes.
    pub fn new(layout: &Layout, goals: &[Pattern], bytes: usize) -> Self {
        let suits = |needs: &Needs| {
            let Needs { size, .. } = needs;
            size.labels >= LOW && size.tiles() <= MOST_TILES && needs.bytes <= bytes as u128
        };
        needs(layout, goals).ok().filter(suits).map(Self::proposed).unwrap_or_default()
    }

    pub fn proposed(needs: Needs) -> Self {
        Self {
            cost: Some(needs.size.tiles() as u64),
            kept_bytes: needs.graph_bytes as usize,
            ball_bytes: (needs.bytes - needs.graph_bytes) as usize,
            ..Self::default()
        }
    }

    /// The bytes that they take, or have been promised.
    pub fn bytes(&self) -> usize {
        self.kept_bytes + self.ball_bytes
    }

    pub fn cost(&self) -> Option<u64> {
        self.cost
    }

    /// Whether there is a ball of this radius.
    pub fn covers(&self, moves: usize) -> bool {
        moves < self.beyond.len()
    }

    /// Whether a position is within so many moves, which they must cover.
    pub fn is_within(&self, position: &Position, moves: usize, order: &mut Vec<Wagon>) -> bool {
        self.address(position, order).is_some_and(|it| !self.beyond[moves].contains(it))
    }

    /// How many balls lack a position. That is its distance if they [cover](Self::covers) it, and
    /// otherwise a lower bound. None if it has no way at all.
    pub fn at_least(&self, position: &Position) -> Option<usize> {
        let Some(address) = self.address(position, &mut Vec::new()) else { return Some(0) };
        let lacking = self.beyond.partition_point(|beyond| beyond.contains(address));
        (self.covers(lacking) || !self.complete).then_some(lacking)
    }

    fn address(&self, position: &Position, order: &mut Vec<Wagon>) -> Option<Address> {
        let (space, labels) = self.addresses.as_ref()?;
        order.clear();
        let shape = space.shapes.split_into(position, order);
        Some(space.address(labels, shape, order))
    }

    /// Adds one ball, or at first all the small ones, if that leaves some of the `free` bytes.
    pub fn grow(
        &mut self,
        layout: &Layout,
        goals: &[Pattern],
        mut free: usize,
        control: &Control,
    ) -> Result<()> {
        // Whatever goes wrong, the balls so far stand, and there are no more.
        self.cost = None;
        let mut ball = match self.ball.take() {
            Some(mut ball) => {
                self.complete = !ball.grow(control)?;
                ball
            }
            None => {
                let anywhere = [Pattern::anywhere(layout)];
                let question = Question::new(layout, &anywhere, goals)?;
                let FromGoals { space, labels, ball } =
                    FromGoals::new(question, Newest::First(0), 0, &control.in_memory())?;
                self.addresses = Some((space, labels));
                ball
            }
        };
        let size = self.addresses.as_ref().expect("the search has begun").0.size();
        let tiles = size.tiles() as u64;
        loop {
            let bytes = Fringe::bytes(size, tiles, ball.partial_chunks()) as usize;
            if self.complete || bytes > free / 2 {
                break;
            }
            self.beyond.push(ball.fringe(None, control)?);
            self.kept_bytes += bytes;
            free -= bytes;
            if LAST_SHARE * u128::from(ball.count()) >= size.vertices() {
                break;
            }
            if ball.partial_chunks() > tiles / 4 {
                self.cost = Some((tiles + ball.partial_chunks()) / STEPS_A_UNIT);
                self.ball = Some(ball);
                return Ok(());
            }
            self.complete = !ball.grow(control)?;
        }
        self.ball_bytes = 0;
        Ok(())
    }
}
