//! What a search by the fast engine will take. This affects forecasts and refusals, and no answer.
//!
//! The formulas are fitted to 1,100 random jobs of 4 to 12 named wagons, on one Zen 5 core.

use itertools::Itertools;
use num_traits::ToPrimitive;

use crate::answers::Cost;
use crate::control::{Control, Disk};
use crate::engine::{Room, Size};
use crate::error::Result;
use crate::graph::LoopGroup;
use crate::puzzle::Layout;

/// Of the connected layouts, 98% had a peak between 0.64 and 1.34 times its estimate.
const MARGIN: f64 = 1.35;
/// None had less than half of it, and so a third counts as sure.
const SURE: f64 = 1.0 / 3.0;
/// The times below were fitted on Zen 5. Zen 3 takes about three times as long, so this lies between.
const SLOWER_THAN_ZEN_5: f64 = 1.8;
/// What a fast disk reads and writes in a second, in pages.
const DISK_BYTES_A_SECOND: f64 = 2.5e9;
/// A level on disk is done in about so many parts for each time that its peak fills the memory.
const PARTS_A_FILLING: f64 = 24.0;

/// One search of one graph.
#[derive(Clone, Copy)]
pub struct Estimate {
    size: Size,
    /// The moves that a shape has with one siding. The more there are, the fewer levels a search
    /// has, and the more of the graph changes in each.
    stride: f64,
    /// About how many components the named wagons can tell apart.
    components: f64,
    levels: f64,
    /// How many copies of the graph its levels come to, if it is connected.
    copies: f64,
    /// How many times as much it holds as a search that gives the old level back while it grows.
    holding: f64,
}

impl Estimate {
    pub fn new(layout: &Layout, size: Size, control: &Control) -> Result<Self> {
        let (w, named) = (layout.wagons() as f64, size.labels as f64);
        let mut components = 1.0;
        if LoopGroup::is_quick(layout) {
            let group = LoopGroup::new(layout, &control.clone().with_memory(u64::MAX))?;
            components =
                group.components().to_f64().unwrap_or(f64::MAX).min(f64::MAX).powf(named / w);
        }
        let degree = degree(size);
        // Where the two longest tracks have nearly all the room, the levels grow with its square.
        let rooms = (0..layout.tracks()).map(|track| layout.room(track)).sorted().rev();
        let other_room = rooms.skip(2).sum::<usize>() as f64;
        let (stride, narrowness, train) = match layout.headshunt() {
            Some(headshunt) => {
                let stride = degree / layout.sidings().len() as f64;
                (stride, 1.13 / (other_room - 1.0).max(1.0).powi(2), headshunt as f64)
            }
            None => (1.3, 0.36 / other_room.max(1.0).powi(2), 1.0),
        };
        let branching = 2.0 * (size.vertices() as f64).ln() / (degree + 1.0).ln().max(1.0);
        let levels = branching + 0.9 * w / train + narrowness * w * (named + 1.0);
        let copies = 0.22 * levels * (named / w).powf(0.75);
        Ok(Self { size, stride, components, levels, copies, holding: 1.0 })
    }

    /// The same for a search that keeps each level until the next is whole.
    pub fn keeping_two_levels(self) -> Self {
        Self { holding: 1.7, ..self }
    }

    /// The part of the graph's chunks that a component meets.
    fn share(&self) -> f64 {
        self.components.sqrt().min(24.0) / self.components
    }

    /// The most bytes that the pages of one rank take, if the graph is connected.
    fn peak(&self, ranks: usize) -> f64 {
        let ratio = 10.0 / self.size.labels.max(10) as f64;
        let copies = self.holding * (0.7 + 0.25 * self.stride) * ratio.powf(1.7);
        copies.min(2.0) * Room::copy(self.size) as f64 / ranks as f64
    }

    /// What one rank writes to disk in one search, with so much memory for the part `share` of the graph.
    fn written(&self, share: f64, memory: f64, ranks: usize) -> f64 {
        let spilled = (1.0 - memory / (share * self.peak(ranks))).max(0.0);
        spilled * share * self.copies * Room::copy(self.size) as f64 / ranks as f64
    }

    /// How many searches the diameter takes. For one layout in twenty this is out by a factor of three.
    pub fn searches(&self, layout: &Layout, classes: u128) -> f64 {
        let (classes, ratio) = (classes as f64, 10.0 / layout.wagons() as f64);
        let puzzle = if layout.headshunt().is_some() { 1.5 } else { 0.85 };
        (puzzle * classes.powf(0.19) * self.stride.powf(0.16) * ratio.powf(2.25))
            .min(classes)
            .max(1.0)
    }

    /// The cost of some `searches` in a `room`, with so many pairs of `classes` to look at after each.
    pub fn cost(&self, searches: f64, classes: u128, room: Room, control: &Control) -> Cost {
        let (degree, share, tiles) = (degree(self.size), self.share(), self.size.tiles() as f64);
        let chunks = share * self.copies * self.size.chunks() as f64 * (8.4 + 1.6 * degree);
        let masks = share.sqrt() * self.levels * tiles * 1.7 * degree;
        let set_up = tiles * (240.0 + 5.0 * degree);
        let nanoseconds = set_up + searches * (chunks + masks + 17.0 * (classes as f64).powi(2));
        let working = 1e-9 * SLOWER_THAN_ZEN_5 * nanoseconds / speed_up(self.size, control);

        let (memory, peak) = (room.for_frames(1) as f64, share * self.peak(room.ranks));
        let mut cost = Cost::in_memory(0, working);
        if !room.is_whole() && peak > memory {
            let written = searches * self.written(share, memory, room.ranks);
            cost.parts = (PARTS_A_FILLING * peak / memory).ceil() as usize;
            (cost.scratch, cost.written) = ((peak - memory) as u128, written as u128);
            // All that is written is read back, and the disk works while the threads do.
            cost.seconds = (1.5 * working).hypot(2.1 * written / DISK_BYTES_A_SECOND);
        }
        cost
    }

    /// Whether it fits into a `room` and a `disk`, with a margin.
    pub fn fits(&self, room: Room, disk: Option<&Disk>) -> bool {
        // The share is known less well than the peak.
        let most = MARGIN * (2.0 * self.share()).min(1.0) * self.peak(room.ranks);
        room.is_whole() || most <= space(room, disk)
    }
}

fn degree(size: Size) -> f64 {
    size.moves as f64 / size.shapes as f64
}

fn space(room: Room, disk: Option<&Disk>) -> f64 {
    room.for_frames(1) as f64 + disk.map_or(0.0, |disk| disk.room as f64)
}

/// How many times as fast as one thread they all are. Two give 1.8. Many share the memory's
/// bandwidth, and are taken to give less and less.
fn speed_up(size: Size, control: &Control) -> f64 {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = control.threads().min(cores).min(size.tiles().div_ceil(64) as usize) as f64;
    let ranks = control.cluster().size() as f64;
    threads.min(16.0).powf(0.55) * threads.powf(0.3) * ranks.powf(0.85)
}

/// Refuses a search that has less than its `least` memory. One that `is_exhaustive` from a single
/// position is also refused if it surely cannot fit into its `room` and the scratch space.
pub fn admit(
    layout: &Layout,
    least: u128,
    room: Room,
    is_exhaustive: bool,
    control: &Control,
) -> Result<()> {
    control.check_memory(least, "the search")?;
    if room.is_whole() || !is_exhaustive {
        return Ok(());
    }
    let estimate = Estimate::new(layout, room.size, control)?;
    let (share, disk) = (SURE / estimate.components, control.disk()?);
    if share * estimate.peak(room.ranks) > space(room, disk.as_ref()) {
        return Err(room.enough().refusal("the search cannot fit into", disk.as_ref(), control));
    }
    let written = estimate.written(1.0 / estimate.components, room.bytes as f64, room.ranks);
    control.check_written((written / 2.0) as u128)
}
