//! How a diameter is fitted into memory: whole if it can be, and otherwise in parts.
//!
//! A plan depends on the layout, the memory and the number of ranks alone.

use super::anchors;
use super::assemble::BYTES_A_VERTEX;
use super::classes::Classes;
use super::funnel::Funnel;
use super::part::Limits;
use super::sources::OpenPair;
use crate::engine::{BitBall, Fringe, LOW, Region, Room, Size, Tiling};
use crate::error::Result;
use crate::puzzle::Layout;
use crate::search::space::Space;

/// A graph of fewer chunks is searched from another class sooner than Rule 2 can close one.
const LEAST_CHUNKS_FOR_FRINGES: u128 = 500;

/// In tenths of the memory that one part takes if all its chunks are partial: the least room for a
/// ball, the most that is of use, and the least for the fringes. Two levels of the part fit in 22.
const LEAST_ROOM: u128 = 28;
const MOST_ROOM: u128 = 120;
const LEAST_FOR_FRINGES: u128 = 7;

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub size: Size,
    pub classes: u128,
    /// The most bytes that a rank uses, apart from messages and more workers.
    pub bytes: u128,
    /// How many of the bytes of all ranks are for fringes. Half are for the search in progress.
    pub fringe_bytes: u64,
    pub parts: Option<PartsPlan>,
}

#[derive(Clone, Copy, Debug)]
pub struct PartsPlan {
    /// How many wagons a part fixes.
    pub fixed: usize,
    pub limits: Limits,
    /// The bytes of a ball, which the guided search has between balls.
    pub ball_bytes: u128,
}

impl Plan {
    /// The best plan within so much `memory` on each rank, or else the one that needs least.
    pub fn new(layout: &Layout, memory: u64, ranks: usize) -> Result<Self> {
        let mut plan = Self::whole(layout, ranks)?;
        for fixed in 1..=2 {
            if plan.bytes <= memory.into() {
                break;
            }
            if let Some(smaller) =
                Self::in_parts(layout, fixed, memory)?.filter(|it| it.bytes < plan.bytes)
            {
                plan = smaller;
            }
        }
        Ok(plan)
    }

    /// How many parts a search has.
    pub fn count(&self) -> usize {
        self.parts.map_or(1, |parts| part_count(self.size, parts.fixed))
    }

    pub fn whole(layout: &Layout, ranks: usize) -> Result<Self> {
        let (size, common) = common_bytes(layout)?;
        let fringe_bytes = most_fringe_bytes(size);
        let search = Tiling::bytes(size, ranks)
            + BitBall::bytes(size, ranks)
            + Room::whole(size, ranks).bytes()
            + Region::usual_bytes(size, ranks, 1);
        let bytes = common + search + u128::from(fringe_bytes) / ranks as u128;
        Ok(Self { size, classes: Classes::count(layout), bytes, fringe_bytes, parts: None })
    }

    /// Whole searches from every class. They keep no fringes, but their counts of each class at
    /// each level, of which there are seldom more than 4w where the classes are many.
    pub fn by_shape(layout: &Layout, ranks: usize) -> Result<Self> {
        let whole = Self::whole(layout, ranks)?;
        let counts =
            whole.classes * whole.classes * (4 * layout.wagons() * size_of::<u64>()) as u128;
        let bytes = whole.bytes - u128::from(whole.fringe_bytes) / ranks as u128 + counts;
        Ok(Self { bytes, fringe_bytes: 0, ..whole })
    }

    /// The plan with so many `fixed` wagons, if the layout has one. It takes what it can use of the
    /// `memory`, but no less than it needs.
    pub fn in_parts(layout: &Layout, fixed: usize, memory: u64) -> Result<Option<Self>> {
        let (size, common) = common_bytes(layout)?;
        if size.labels < LOW + fixed || tracks_for_parts(layout, fixed).is_empty() {
            return Ok(None);
        }
        let parts = part_count(size, fixed);
        let states = BitBall::bytes(size, 1);
        let fixed_bytes = common
            + Tiling::bytes(size, 1)
            + states
            + Room::for_tiles(size, 0).bytes()
            + Funnel::bytes(size.shapes, size.labels, fixed)
            + Region::usual_bytes(size, parts, 1);
        let tile = Room::tile_bytes(size) as u128;
        let tenth = (size.tiles().div_ceil(parts as u128) + 32) * tile / 10;
        let least_fringes = LEAST_FOR_FRINGES * tenth + 8 * u128::from(Fringe::bytes(size, 0, 0));

        // A little is left over, for more workers.
        let free = (u128::from(memory) / 32 * 31).saturating_sub(fixed_bytes);
        let room = (free * 2 / 3).min(free.saturating_sub(least_fringes));
        let room = room.clamp(LEAST_ROOM * tenth, MOST_ROOM * tenth);
        let fringes =
            free.saturating_sub(room).min(most_fringe_bytes(size).into()).max(least_fringes);
        let ball = Room::for_tiles(size, (room / tile) as usize);
        let limits = Limits {
            room: ball,
            outside: (ball.chunks(0) * 2 / 13).min((size.chunks() / parts as u128) as u64),
            // The lists of far vertices are made in the ball's memory, and must cost less than a search.
            vertices: (room as u64 / BYTES_A_VERTEX).min(size.vertices() as u64 / 1000 + (1 << 17)),
            bytes: fringes as u64 / 2,
        };
        let parts = Some(PartsPlan { fixed, limits, ball_bytes: room + states });
        let bytes = fixed_bytes + room + fringes;
        Ok(Some(Self {
            size,
            classes: Classes::count(layout),
            bytes,
            fringe_bytes: fringes as u64,
            parts,
        }))
    }
}

fn part_count(size: Size, fixed: usize) -> usize {
    (0..fixed).map(|earlier| size.labels - earlier).product()
}

/// The tracks whose closed ends can hold so many fixed wagons, the best first. The longer a siding
/// or pile is, the less its closed end is disturbed.
pub fn tracks_for_parts(layout: &Layout, fixed: usize) -> Vec<usize> {
    let first_siding = layout.tracks() - layout.sidings().len();
    let mut tracks: Vec<_> =
        (first_siding..layout.tracks()).rev().filter(|&it| layout.room(it) >= fixed).collect();
    tracks.sort_by_key(|&track| std::cmp::Reverse(layout.room(track)));
    tracks
}

/// The size of the graph, and the bytes of its shapes, its classes, and what is known of their pairs.
fn common_bytes(layout: &Layout) -> Result<(Size, u128)> {
    let (size, description) = Space::measure(layout, layout.wagons())?;
    let classes = Classes::count(layout);
    let pairs = classes * classes * (2 * size_of::<u16>() + 2 * size_of::<OpenPair>()) as u128;
    let loop_group = size.shapes * (4 * (layout.wagons() + layout.tracks()) as u128 + 128);
    let anchors = match most_fringe_bytes(size) {
        0 => 0,
        _ => anchors::bytes(size.shapes),
    };
    Ok((size, description + pairs + loop_group + anchors))
}

/// The most that fringes may take, on all ranks. It depends on the graph alone, so that whole
/// searches and their witnesses are the same on any machine.
fn most_fringe_bytes(size: Size) -> u64 {
    if size.labels < 6 || size.chunks() < LEAST_CHUNKS_FOR_FRINGES {
        return 0;
    }
    let everything = Fringe::bytes(size, size.tiles() as u64, size.chunks() as u64);
    (4 * everything).min(everything / 4 + (256 << 20))
}
