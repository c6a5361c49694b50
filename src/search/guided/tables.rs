//! Distance tables that name only some of the wagons, and which of them to make next.
//!
//! Blur a goal by writing `?` for some of its wagons. Every plan for the goal is one for the blurred
//! goal too, so the distance in the blurred goal's table is a lower bound. The fewer wagons a table
//! names, the smaller and the weaker it is.

use itertools::Itertools;

use crate::control::Control;
use crate::error::Result;
use crate::graph::Shapes;
use crate::puzzle::{Layout, Pattern, Position, Puzzle, Wagon, Word};
use crate::search::DistanceTable;
use crate::search::hashed::Kinds;

/// The most tables that are kept, and so looked up.
pub const MOST_TABLES: usize = 4;

/// A position's distance in each table.
pub type Readings = [u16; MOST_TABLES];

/// The tables so far, the strongest first.
pub struct Tables {
    tables: Vec<Table>,
    /// The wagons that the goals name, those that are alike together, from the hardest to place.
    groups: Vec<Group>,
    /// The number of shapes, unless there are too many for any table.
    shapes: Option<usize>,
}

struct Table {
    distances: DistanceTable,
    named: Vec<Wagon>,
    bytes: usize,
}

struct Group {
    wagons: Vec<Wagon>,
    /// How easy its wagons are to bring to their places. The unit is a wagon in the way.
    ease: f64,
}

/// A table that could be made.
pub struct Offer {
    named: Vec<Wagon>,
    goals: Vec<Pattern>,
    /// The work after which it is worth making.
    pub price: u64,
    /// How many of the present tables can stay while it is made.
    keeps: usize,
}

impl Tables {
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
        Self { tables: Vec::new(), groups: groups.collect(), shapes }
    }

    /// From now on, prefers the wagons that it would have named last.
    pub fn prefer_others(&mut self) {
        for group in &mut self.groups {
            group.ease = -group.ease;
        }
    }

    pub fn len(&self) -> usize {
        self.tables.len()
    }

    pub fn bytes(&self) -> usize {
        self.tables.iter().map(|table| table.bytes).sum()
    }

    /// How many wagons the strongest table names.
    pub fn strength(&self) -> usize {
        self.tables.first().map_or(0, |table| table.named.len())
    }

    /// How many wagons the goals name.
    fn named(&self) -> usize {
        self.groups.iter().map(|group| group.wagons.len()).sum()
    }

    /// Whether a table names all that the goals do, and so gives the distances themselves.
    pub fn is_exact(&self) -> bool {
        !self.tables.is_empty() && self.strength() == self.named()
    }

    /// Appends the order of a position's wagons to `orders`, and gives its shape. There must be a
    /// table.
    #[inline]
    pub fn split(&self, position: &Position, orders: &mut Vec<Wagon>) -> usize {
        self.tables[0].distances.shapes().split_into(position, orders)
    }

    /// What the tables say of a position, unless one of them knows that it has no way.
    pub fn read(&self, position: &Position) -> Option<Readings> {
        let mut readings = Readings::default();
        if !self.tables.is_empty() {
            let mut order = Vec::with_capacity(position.layout().wagons());
            let shape = self.split(position, &mut order);
            for (reading, table) in readings.iter_mut().zip(&self.tables) {
                *reading = table.distances.lookup(shape, &order)?.try_into().unwrap_or(u16::MAX);
            }
        }
        Some(readings)
    }

    /// What one table says of a position whose neighbour has the reading `beside`.
    #[inline]
    pub fn read_beside(&self, table: usize, shape: usize, order: &[Wagon], beside: u16) -> u16 {
        self.tables[table].distances.lookup_beside(shape, order, beside.into()) as u16
    }

    /// The table to make next, if one that would help can be made while all of them stay within so
    /// many bytes. It is a stronger one than any so far if that fits, and otherwise another choice
    /// of wagons.
    pub fn offer(&self, layout: &Layout, goals: &[Pattern], bytes: usize) -> Option<Offer> {
        if self.is_exact() {
            return None;
        }
        let strength = self.strength();
        let offer = |most| self.offer_of(layout, goals, most, bytes);
        let sizes = strength + 1..=self.named().min(MOST_NAMED);
        let stronger = sizes.filter_map(offer).filter(|offer| offer.named.len() > strength);
        let mut stronger = stronger.collect_vec();
        if let Some(largest) = stronger.last().map(|offer| offer.named.len()) {
            stronger.retain(|offer| offer.named.len() >= largest.min(FEWEST_NAMED));
        }
        // One more wagon saves about six sevenths of the search, and is often hardly dearer.
        let cheapest = stronger.iter().map(|offer| offer.price).min();
        let best = stronger.into_iter().rfind(|offer| Some(offer.price / 3) <= cheapest);

        // A second table of one size saves about two thirds, and each later one less.
        let equals = self.tables.iter().filter(|table| table.named.len() == strength).count();
        let another = offer(strength).filter(|offer| equals <= offer.keeps);
        match (best, another) {
            (Some(best), Some(another)) if 2 * equals as u64 * another.price < best.price => {
                Some(another)
            }
            (best, another) => best.or(another),
        }
    }

    /// The table that names all the wagons that the goals do, unless it is dearer or larger than this.
    pub fn exact_offer(
        &self,
        layout: &Layout,
        goals: &[Pattern],
        most: u64,
        bytes: usize,
    ) -> Option<Offer> {
        price(layout, self.shapes?, self.named().min(MOST_NAMED)).filter(|&price| price <= most)?;
        self.offer_of(layout, goals, self.named(), bytes)
    }

    /// A table of at most so many wagons, unless it does not fit or is nothing new.
    pub(super) fn offer_of(
        &self,
        layout: &Layout,
        goals: &[Pattern],
        most: usize,
        bytes: usize,
    ) -> Option<Offer> {
        let shapes = self.shapes?;
        let named = self.choose(most);
        if named.is_empty() || self.tables.iter().any(|table| is_subset(&named, &table.named)) {
            return None;
        }
        let price = price(layout, shapes, named.len())?;
        let goals = goals.iter().map(|goal| blur(layout, goal, &named)).unique().collect_vec();
        let needed = usize::try_from(DistanceTable::memory_needed(layout, &goals).ok()?).ok()?;
        let mut left = bytes.checked_sub(needed)?;
        let stay = self.tables.iter().take(MOST_TABLES - 1).take_while(|table| {
            left.checked_sub(table.bytes).inspect(|&rest| left = rest).is_some()
        });
        Some(Offer { keeps: stay.count(), named, goals, price })
    }

    /// At most so many wagons, ascending: the hardest, but with a preference for those that the
    /// present tables leave out.
    fn choose(&self, most: usize) -> Vec<Wagon> {
        let ease = |group: &Group| {
            let naming = self.tables.iter().filter(|table| table.named.contains(&group.wagons[0]));
            // A weaker table counts for less, since it will be the first to go.
            let shun = |table: &Table| 10.0 * 0.3_f64.powi(most as i32 - table.named.len() as i32);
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

    /// Makes the table that was offered.
    pub fn make(&mut self, layout: &Layout, offer: Offer, control: &Control) -> Result<()> {
        let Offer { named, goals, keeps, .. } = offer;
        self.tables.truncate(keeps);
        self.tables.retain(|table| !is_subset(&table.named, &named));
        let distances = DistanceTable::new(layout, &goals, control)?;
        let bytes = DistanceTable::memory_kept(layout, &goals)? as usize;
        let rank = self.tables.partition_point(|table| table.named.len() >= named.len());
        self.tables.insert(rank, Table { distances, named, bytes });
        Ok(())
    }
}

/// No table that names more wagons fits into any machine.
const MOST_NAMED: usize = 14;
/// A table that names fewer is too weak to be worth its lookups, unless no larger one fits.
const FEWEST_NAMED: usize = 5;
/// What any table costs, however small.
const SMALL_PRICE: u64 = 500;

/// The work after which a table of so many wagons is worth making, unless that is beyond all reason.
///
/// It is about a third of the work that the table takes, since a search that has come so far will
/// likely go on for several times as long. The engine's cost goes by its tiles, which hold the
/// orders of up to eight wagons. A tile costs less with fewer, though far from in proportion.
fn price(layout: &Layout, shapes: usize, named: usize) -> Option<u64> {
    const A_TILE: [f64; 9] = [2.0, 2.0, 2.0, 3.0, 4.0, 6.0, 8.0, 24.0, 45.0];
    let w = layout.wagons();
    let mut tiles = shapes as f64;
    for chosen in 0..named {
        tiles *= (w - chosen) as f64 / if chosen < 8 { chosen + 1 } else { 1 } as f64;
    }
    let moves = layout.moves(&layout.sorted()).take(1000).count().max(2 * layout.tracks());
    let levels = (w as f64 / 12.0).max(1.0);
    let price = tiles * A_TILE[named.min(8)] * levels * moves as f64 / 8.0;
    (price < 1e13).then(|| SMALL_PRICE + price as u64)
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
