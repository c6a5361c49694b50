//! Shortest paths from a position to a set of goals.
//!
//! Two hashed [`Sphere`]s grow towards each other, one around the start and one around the goals.
//! They take no account of the size of the graph, so they find a short path on any layout. When
//! they have used their allowance, the fast engine's [`Ball`] takes over around the goals. It is
//! hundreds of times cheaper for each position, but remembers no paths. The position in which it
//! meets the start's sphere lies on a shortest path, and the search begins again from there.
//!
//! Of all shortest paths, the one found is the first in the order of the moves. So neither the
//! allowances nor the threads can change it.

mod goals;
mod sphere;
mod vertices;

use std::ops::RangeInclusive;

use itertools::Itertools;
use rayon::prelude::*;

use self::goals::Goals;
use self::sphere::Sphere;
use self::vertices::{Packed, Plain, Vertices};
use super::Ball;
use crate::control::{Control, Engine};
use crate::error::{Error, Result, too_large};
use crate::graph::Shapes;
use crate::puzzle::{Layout, Move, Pattern, Position, Puzzle};

/// The start's sphere gets one unit of work, which is one move on a packed position, for so many
/// positions of the graph.
const POSITIONS_A_UNIT: f64 = 6_000.0;
/// But it gets no less than what a ball costs to set up, and no more than takes a second or so.
const WORK: RangeInclusive<usize> = 10_000..=8_000_000;
/// What each sphere gets where no ball fits, so that a refusal comes within a second.
const WORK_WITHOUT_BALL: usize = 1_500_000;
/// Looking for one position in a ball costs as much as one level of so many of its positions.
const POSITIONS_A_PROBE: f64 = 1_500.0;
/// No unit of work stores more.
const BYTES_A_UNIT: u64 = 64;
/// The reference search goes on until its memory is used, if the graph is no larger than this.
const REFERENCE_POSITIONS: f64 = 1e9;

/// The moves of a shortest path from `start` to a position that matches one of `goals`, if there
/// is a path. Refuses within about a second if the search cannot fit.
///
/// ```
/// let tower = inglenook::puzzle::Layout::cards(3, &[1, 2, 3])?;
/// let (start, goal) = (tower.position("||123")?, tower.pattern("||321")?);
/// let path = inglenook::search::shortest_path(&tower, &start, &[goal], &Default::default())?;
/// assert_eq!(path.map(|moves| moves.len()), Some(7));
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn shortest_path(
    layout: &Layout,
    start: &Position,
    goals: &[Pattern],
    control: &Control,
) -> Result<Option<Vec<Move>>> {
    let goals = Goals::new(layout, goals);
    match (control.engine() == Engine::Fast).then(|| Packed::new(&goals)).flatten() {
        Some(packed) => Search::new(&packed, &goals, control).moves_from(start),
        None => Search::new(&Plain(layout), &goals, control).moves_from(start),
    }
}

struct Search<'a, V: Vertices> {
    vertices: &'a V,
    goals: &'a Goals<'a>,
    control: &'a Control,
    /// The sphere around the goals, unless they are too many to list.
    far: Option<Sphere<'a, V>>,
}

/// How the growth of the two spheres ended.
enum Meeting {
    /// At this entry of the near sphere.
    At(usize),
    /// One of them covers its whole component.
    Never,
    /// They are out of work.
    NotYet,
}

impl<'a, V: Vertices> Search<'a, V> {
    fn new(vertices: &'a V, goals: &'a Goals, control: &'a Control) -> Self {
        let listed = goals.list(100_000 / vertices.cost());
        let far =
            listed.map(|list| Sphere::new(vertices, list.iter().map(|goal| vertices.node(goal))));
        Self { vertices, goals, control, far }
    }

    fn moves_from(mut self, start: &Position) -> Result<Option<Vec<Move>>> {
        let Some(path) = self.path_from(self.vertices.node(&self.goals.blur(start)))? else {
            return Ok(None);
        };
        let shapes = path.iter().map(|node| self.vertices.position(node).shape());
        let puzzle = self.goals.layout().puzzle();
        Ok(Some(shapes.tuple_windows().map(|(from, to)| step(puzzle, &from, &to)).collect()))
    }

    fn path_from(&mut self, start: V::Node) -> Result<Option<Vec<V::Node>>> {
        let mut path = vec![start];
        let mut remaining = None;
        let mut work = ((self.goals.positions() / POSITIONS_A_UNIT) as usize).min(*WORK.end());
        loop {
            let mut near = Sphere::new(self.vertices, path.pop());
            work = work.max(*WORK.start());
            let mut meeting = self.meet(&mut near, work / 8, work / 8)?;
            if let Meeting::NotYet = meeting {
                meeting = match self.ball()? {
                    Err(too_large) => self.meet_or_refuse(&mut near, too_large)?,
                    Ok(ball) => match self.meet(&mut near, work, 0)? {
                        Meeting::NotYet => self.meet_ball(&mut near, ball, &mut remaining)?,
                        decided => decided,
                    },
                };
            }
            let Meeting::At(entry) = meeting else { return Ok(None) };
            path.extend(near.path_to(entry));
            let last = &path[path.len() - 1];
            if self.arrived(last) {
                let onwards = self.far.as_ref().map(|far| far.path_in_from(last));
                path.extend(onwards.into_iter().flatten());
                return Ok(Some(path));
            }
            // The next ball will be smaller, and so less worth saving.
            work /= 4;
        }
    }

    /// Whether the way on from `node` is known.
    fn arrived(&self, node: &V::Node) -> bool {
        match &self.far {
            Some(far) => far.contains(node),
            None => self.goals.contains(&self.vertices.position(node)),
        }
    }

    /// Grows the thinner of the spheres, for as long as one can afford it, until they touch.
    fn meet(&mut self, near: &mut Sphere<'a, V>, work: usize, far_work: usize) -> Result<Meeting> {
        let memory = usize::try_from(self.control.memory() / BYTES_A_UNIT).unwrap_or(usize::MAX);
        loop {
            if let Some(entry) = near.rim().find(|&entry| self.arrived(near.node(entry))) {
                return Ok(Meeting::At(entry));
            }
            let sides = [Some((&mut *near, work)), self.far.as_mut().map(|far| (far, far_work))];
            let able = sides.into_iter().flatten();
            let able = able.filter(|(sphere, work)| sphere.can_afford((memory / 2).min(*work)));
            let Some((sphere, _)) = able.min_by_key(|(sphere, _)| sphere.rim().len()) else {
                return Ok(Meeting::NotYet);
            };
            if !sphere.grow(self.control)? {
                return Ok(Meeting::Never);
            }
        }
    }

    /// A ball around the goals, or the reason why there is none.
    fn ball(&self) -> Result<Result<Ball, String>> {
        if self.control.engine() == Engine::Reference {
            return Ok(Err("the reference search needs more --memory, or a smaller graph".into()));
        }
        match Ball::new(self.goals.layout(), self.goals.patterns(), self.control) {
            Err(Error::TooLarge(reason)) => Ok(Err(reason)),
            other => other.map(Ok),
        }
    }

    fn meet_or_refuse(&mut self, near: &mut Sphere<'a, V>, reason: String) -> Result<Meeting> {
        let patient = self.control.engine() == Engine::Reference
            && self.goals.positions() <= REFERENCE_POSITIONS;
        let work = if patient { usize::MAX } else { WORK_WITHOUT_BALL };
        match self.meet(near, work, work)? {
            Meeting::NotYet => {
                too_large!(
                    "any plan has over {} moves, which is too far to search: {reason}",
                    self.cleared(near)
                )
            }
            decided => Ok(decided),
        }
    }

    /// The length up to which there is no path, given that the spheres have not met.
    fn cleared(&self, near: &Sphere<V>) -> usize {
        near.radius() + self.far.as_ref().map_or(0, Sphere::radius)
    }

    /// Grows `ball` until it touches `near`. `remaining` is the distance to the goals, if known:
    /// from the centre of `near` on entry, and from the meeting on return.
    fn meet_ball(
        &self,
        near: &mut Sphere<V>,
        mut ball: Ball,
        remaining: &mut Option<usize>,
    ) -> Result<Meeting> {
        // No path is this short.
        let mut cleared = remaining.map_or(self.cleared(near), |distance| distance - 1);
        // Without one step from the start, the search would begin again where it is.
        if near.radius() == 0 && !near.grow(self.control)? {
            return Ok(Meeting::Never);
        }
        let shapes = Shapes::new(self.goals.layout())?;
        // In levels of a ball that covers the whole graph.
        let probe_cost = match remaining {
            None => near.len() as f64 * POSITIONS_A_PROBE / self.goals.positions(),
            Some(_) => 0.0,
        };
        loop {
            // Levels that cost less than a probe go by without one. But the ball must stop short
            // of the start, or the length of the path would be lost.
            let (mut spent, mut grew) = (0.0, true);
            while grew
                && (near.radius() + ball.radius() <= cleared
                    || spent < probe_cost && ball.radius() < cleared)
            {
                grew = ball.grow()?;
                spent += ball.coverage();
            }
            let inside = |order: &mut Vec<_>, entry| {
                let shape = self.vertices.split(&shapes, near.node(entry), order);
                ball.contains(shape, order).then_some(entry)
            };
            // The first entry in the ball belongs to the first level that touches it.
            let first = near.first_at(cleared + 1 - ball.radius());
            let entries = (first..near.len()).into_par_iter().with_min_len(4096);
            let probe = || Ok(entries.map_init(Vec::new, inside).find_map_first(|entry| entry));
            match self.control.install(probe)? {
                Some(entry) => {
                    *remaining = Some(ball.radius());
                    return Ok(Meeting::At(entry));
                }
                None if grew => cleared = near.radius() + ball.radius(),
                None => return Ok(Meeting::Never),
            }
        }
    }
}

/// The move between two neighbouring shapes.
fn step(puzzle: Puzzle, before: &[usize], after: &[usize]) -> Move {
    let changed = (0..before.len()).filter(|&track| before[track] != after[track]);
    let (first, second) = changed.collect_tuple().expect("a move changes two tracks");
    match puzzle {
        Puzzle::Inglenook => Move::Shunt { siding: second, hold: after[0] },
        Puzzle::Cards if after[first] < before[first] => Move::Card { from: first, to: second },
        Puzzle::Cards => Move::Card { from: second, to: first },
    }
}
