//! Pattern databases: distance tables that name only some of the wagons, and which of them to make next.
//!
//! Blur a goal by writing `?` for some of its wagons. Every plan for the goal is one for the blurred
//! goal too, so the distance in the blurred goal's database is a lower bound. The fewer wagons a database
//! names, the smaller and the weaker it is.

use itertools::Itertools;

use crate::by_rules::Kinds;
use crate::control::Control;
use crate::error::Result;
use crate::exhaustive::DistanceTable;
use crate::graph::Shapes;
use crate::puzzle::{Layout, Pattern, Position, Puzzle, Wagon, Word};

/// The most databases that are kept, and so looked up.
pub const MOST_DATABASES: usize = 4;

/// A position's distance in each database.
pub type Readings = [u16; MOST_DATABASES];

/// The databases so far, the strongest first.
pub struct Databases {
    databases: Vec<Database>,
    /// The wagons that the goals name, those that are alike together, from the hardest to place.
    groups: Vec<Group>,
    /// The number of shapes, unless there are too many for any database.
    shapes: Option<usize>,
}

struct Database {
    distances: DistanceTable,
    named: Vec<Wagon>,
    bytes: usize,
}

struct Group {
    wagons: Vec<Wagon>,
    /// How easy its wagons are to bring to their places. The unit is a wagon in the way.
    ease: f64,
}

/// A database that could be made.
pub struct Proposal {
    named: Vec<Wagon>,
    goals: Vec<Pattern>,
    /// The work after which it is worth making.
    pub cost: u64,
    /// How many of the present databases can stay while it is made.
    keeps: usize,
}

impl Databases {
    pub fn new(layout: &Layout, goals: &[Pattern], kinds: &Kinds) -> Self {
        let mut ease = vec![f64::INFINITY; kinds.len()];
        for (track, words) in goals.iter().flat_map(|goal| goal.stacks().iter().enumerate()) {
            let is_headshunt = layout.puzzle() == Puzzle::Inglenook && track == 0;
            let bottom = f64::from(is_headshunt) - layout.room(track) as f64 / 2.0;
            for (height, &word) in words.iter().enumerate() {
                for wagon in word.wagons(layout) {
                    let ease = &mut ease[usize::from(kinds.of(wagon))];
                    *ease = ease.min(bottom + height as f64);
                }
            }
        }
        let named = (0..).zip(ease).filter(|(_, ease)| ease.is_finite());
        let groups = named.map(|(kind, ease)| Group { wagons: kinds.wagons(kind).into(), ease });
        let shapes = Shapes::count(layout).ok();
        Self { databases: Vec::new(), groups: groups.collect(), shapes }
    }

    /// From now on, prefers the wagons that it would have named last.
    pub fn prefer_others(&mut self) {
        for group in &mut self.groups {
            group.ease = -group.ease;
        }
    }

    pub fn len(&self) -> usize {
        self.databases.len()
    }

    pub fn bytes(&self) -> usize {
        self.databases.iter().map(|database| database.bytes).sum()
    }

    /// How many wagons the strongest database names.
    pub fn strength(&self) -> usize {
        self.databases.first().map_or(0, |database| database.named.len())
    }

    /// How many wagons the goals name.
    fn named(&self) -> usize {
        self.groups.iter().map(|group| group.wagons.len()).sum()
    }

    /// Whether a database names all that the goals do, and so gives the distances themselves.
    pub fn is_exact(&self) -> bool {
        !self.databases.is_empty() && self.strength() == self.named()
    }

    /// Appends the order of a position's wagons to `orders`, and gives its shape. There must be a
    /// database.
    #[inline]
    pub fn split(&self, position: &Position, orders: &mut Vec<Wagon>) -> usize {
        self.databases[0].distances.shapes().split_into(position, orders)
    }

    /// What the databases say of a position, unless one of them knows that it has no way.
    pub fn read(&self, position: &Position) -> Option<Readings> {
        let mut readings = Readings::default();
        if !self.databases.is_empty() {
            let mut order = Vec::with_capacity(position.layout().wagons());
            let shape = self.split(position, &mut order);
            for (reading, database) in readings.iter_mut().zip(&self.databases) {
                *reading = database.distances.lookup(shape, &order)?.try_into().unwrap_or(u16::MAX);
            }
        }
        Some(readings)
    }

    /// What one database says of a position whose neighbour has the reading `beside`.
    #[inline]
    pub fn read_beside(&self, database: usize, shape: usize, order: &[Wagon], beside: u16) -> u16 {
        self.databases[database].distances.lookup_beside(shape, order, beside.into()) as u16
    }

    /// The database to make next, if one that would help can be made while all of them stay within
    /// `bytes`. It is the next larger if that fits, and otherwise one of other wagons.
    pub fn propose(&self, layout: &Layout, goals: &[Pattern], bytes: usize) -> Option<Proposal> {
        if self.is_exact() {
            return None;
        }
        let strength = self.strength();
        let propose = |most| self.propose_of(layout, goals, most, bytes);
        let sizes = strength + 1..=self.named().min(MOST_NAMED);
        let stronger = sizes.filter_map(propose).filter(|proposal| proposal.named.len() > strength);
        let equals =
            self.databases.iter().filter(|database| database.named.len() == strength).count();
        let next = stronger.find_or_last(|proposal| proposal.named.len() >= FEWEST_NAMED);
        next.or_else(|| propose(strength).filter(|proposal| equals <= proposal.keeps))
    }

    /// The database that names all the wagons that the goals do, unless it is dearer or larger than this.
    pub fn propose_exact(
        &self,
        layout: &Layout,
        goals: &[Pattern],
        most: u64,
        bytes: usize,
    ) -> Option<Proposal> {
        cost(layout, self.shapes?, self.named().min(MOST_NAMED)).filter(|&cost| cost <= most)?;
        self.propose_of(layout, goals, self.named(), bytes)
    }

    /// A database of at most so many wagons, unless it does not fit or is nothing new.
    pub(super) fn propose_of(
        &self,
        layout: &Layout,
        goals: &[Pattern],
        most: usize,
        bytes: usize,
    ) -> Option<Proposal> {
        let shapes = self.shapes?;
        let named = self.choose(most);
        if named.is_empty()
            || self.databases.iter().any(|database| is_subset(&named, &database.named))
        {
            return None;
        }
        let cost = cost(layout, shapes, named.len())?;
        let goals = goals.iter().map(|goal| blur(layout, goal, &named)).unique().collect_vec();
        let needed = usize::try_from(DistanceTable::memory_needed(layout, &goals).ok()?).ok()?;
        let mut left = bytes.checked_sub(needed)?;
        let stay = self.databases.iter().take(MOST_DATABASES - 1).take_while(|database| {
            left.checked_sub(database.bytes).inspect(|&rest| left = rest).is_some()
        });
        Some(Proposal { keeps: stay.count(), named, goals, cost })
    }

    /// At most so many wagons, ascending: the hardest, but with a preference for those that the
    /// present databases leave out.
    fn choose(&self, most: usize) -> Vec<Wagon> {
        let ease = |group: &Group| {
            let naming =
                self.databases.iter().filter(|database| database.named.contains(&group.wagons[0]));
            // A weaker database counts for less, since it will be the first to go.
            let shun = |database: &Database| {
                10.0 * 0.3_f64.powi(most as i32 - database.named.len() as i32)
            };
            group.ease + naming.map(shun).sum::<f64>()
        };
        let mut named = Vec::new();
        for group in self.groups.iter().sorted_by(|a, b| ease(a).total_cmp(&ease(b))) {
            if named.len() + group.wagons.len() <= most {
                named.extend(&group.wagons);
            }
        }
        named.sort();
        named
    }

    /// Makes the database that was proposed.
    pub fn make(&mut self, layout: &Layout, proposal: Proposal, control: &Control) -> Result<()> {
        let Proposal { named, goals, keeps, .. } = proposal;
        self.databases.truncate(keeps);
        self.databases.retain(|database| !is_subset(&database.named, &named));
        let distances = DistanceTable::new(layout, &goals, control)?;
        let bytes = DistanceTable::memory_kept(layout, &goals)? as usize;
        let rank = self.databases.partition_point(|database| database.named.len() >= named.len());
        self.databases.insert(rank, Database { distances, named, bytes });
        Ok(())
    }
}

/// No database that names more wagons fits into any machine.
const MOST_NAMED: usize = 14;
/// A database that names fewer is too weak to be worth its lookups, unless no larger one fits.
const FEWEST_NAMED: usize = 5;
/// What any database costs, however small.
const SMALL_COST: u64 = 500;

/// The work after which a database of so many wagons is worth making, unless that is beyond all reason.
///
/// It is about a third of the work that the database takes, since a search that has come so far will
/// likely go on for several times as long. The engine's cost goes by its tiles, which hold the
/// orders of up to eight wagons. A tile costs less with fewer, though far from in proportion.
/// With one cost for every tile, problems of 11 and 12 wagons took 2.3 times as long.
fn cost(layout: &Layout, shapes: usize, named: usize) -> Option<u64> {
    const A_TILE: [f64; 9] = [2.0, 2.0, 2.0, 3.0, 4.0, 6.0, 8.0, 24.0, 45.0];
    let w = layout.wagons();
    let mut tiles = shapes as f64;
    for chosen in 0..named {
        tiles *= (w - chosen) as f64 / if chosen < 8 { chosen + 1 } else { 1 } as f64;
    }
    let moves = layout.moves(&layout.sorted()).take(1000).count().max(2 * layout.tracks());
    let levels = (w as f64 / 12.0).max(1.0);
    let cost = tiles * A_TILE[named.min(8)] * levels * moves as f64 / 8.0;
    (cost < 1e13).then(|| SMALL_COST + cost as u64)
}

fn is_subset(some: &[Wagon], all: &[Wagon]) -> bool {
    some.iter().all(|wagon| all.contains(wagon))
}

/// The pattern with `?` for each word that can match a wagon other than the `named`.
fn blur(layout: &Layout, goal: &Pattern, named: &[Wagon]) -> Pattern {
    let blur = |&word: &Word| {
        let stays = word.wagons(layout).all(|wagon| named.contains(&wagon));
        if stays { word } else { Word::Any }
    };
    let stacks = goal.stacks().iter().map(|words| words.iter().map(blur).collect());
    Pattern::new(layout, stacks.collect()).expect("it matches all that the goal matches")
}
