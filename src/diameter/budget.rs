//! How a diameter's memory is shared between its ball and its fringes. This affects speed alone.
//!
//! The fringes' share depends on the layout, the memory and the number of ranks, and on nothing else.

use super::anchors;
use super::classes::Classes;
use super::options::Options;
use super::sources::OpenPair;
use crate::engine::{BitBall, Fringe, Region, Room, Size, Tiling};
use crate::error::Result;
use crate::exhaustive::space::Space;
use crate::puzzle::Layout;

/// A graph of fewer chunks is searched from another class sooner than Rule 2 can close one.
const LEAST_CHUNKS_FOR_FRINGES: u128 = 500;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub classes: u128,
    /// What each rank needs beside its room.
    pub fixed: u128,
    /// The room of each rank. The ball lends some of it to the fringes and to the guided search.
    pub room: Room,
    /// The most bytes that the fringes of all ranks take. Half are for the search in progress.
    pub fringe_bytes: u64,
    /// Whether they would take more if they could.
    pub is_cramped: bool,
}

impl Budget {
    /// For so much `memory` on each rank, which may be too little.
    pub fn new(layout: &Layout, options: &Options, memory: u64, ranks: usize) -> Result<Self> {
        let (size, description) = Space::measure(layout, layout.wagons())?;
        let classes = Classes::count(layout);
        let pairs = classes * classes * (2 * size_of::<u16>() + 2 * size_of::<OpenPair>()) as u128;
        let loop_group = size.shapes * (4 * (layout.wagons() + layout.tracks()) as u128 + 128);
        let search = Tiling::bytes(size, ranks)
            + BitBall::bytes(size, ranks)
            + Region::usual_bytes(size, ranks, 1);
        let mut fixed = description + pairs + loop_group + search;
        if options.by_shape {
            // Each search keeps its count of each class at each level. Where the classes are many,
            // the levels are seldom more than 4w.
            fixed += classes * classes * (4 * layout.wagons() * size_of::<u64>()) as u128;
        }

        let most = if options.rule_two { most_fringe_bytes(size) } else { 0 };
        let to_make = Fringe::bytes_to_make(size.tiles().div_ceil(ranks as u128) as u64);
        let overhead =
            if most == 0 { 0 } else { anchors::bytes(size.shapes) + u128::from(to_make) };
        let most_of_a_rank = u128::from(most).div_ceil(ranks as u128);
        let enough = fixed + Room::whole(size, ranks) + overhead + most_of_a_rank;

        // The fringes get half of what the ball can do without, or all that it has no use for.
        let free = u128::from(memory).saturating_sub(fixed);
        let beyond = |room| free.saturating_sub(room + overhead);
        let share = (beyond(Room::least(size, ranks)) / 2).max(beyond(Room::whole(size, ranks)));
        let fringe_bytes = (share * ranks as u128).min(most.into()) as u64;
        let bytes = if fringe_bytes == 0 { free } else { free - overhead };
        let room = Room { size, ranks, bytes, enough };
        Ok(Self { classes, fixed, room, fringe_bytes, is_cramped: fringe_bytes < most })
    }

    /// The least memory in which the job can be done.
    pub fn least(&self) -> u128 {
        self.fixed + Room::least(self.room.size, self.room.ranks)
    }

    /// The part of so many bytes of fringes that one rank holds.
    pub fn of_a_rank(&self, bytes: u64) -> u128 {
        u128::from(bytes) / self.room.ranks as u128
    }
}

/// The most that fringes may take, on all ranks. It depends on the graph alone, so that the
/// witnesses are the same on any machine that has the room.
fn most_fringe_bytes(size: Size) -> u64 {
    if size.labels < 6 || size.chunks() < LEAST_CHUNKS_FOR_FRINGES {
        return 0;
    }
    let everything = Fringe::bytes(size, size.tiles() as u64, size.chunks() as u64);
    (4 * everything).min(everything / 4 + (256 << 20))
}
