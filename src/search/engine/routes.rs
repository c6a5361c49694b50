//! What each swap does to a tile, tabulated once by following single orders through it.

use std::sync::LazyLock;

use super::index::{Address, LOW, Order};
use crate::graph::Swap;

/// What a swap of eight places does to the chunks of a tile.
#[derive(Clone)]
pub struct Route {
    /// For each chunk of the image: the chunk that it comes from, and that chunk's [`Network`].
    pub sources: [[u8; 2]; 64],
    /// The chunks of the image whose network is not the identity.
    pub permuted: u64,
    /// A mask of chunks is an 8 × 8 board, and the swap acts on its rows and on its columns.
    sweeps: [Sweep; 2],
}

/// The exchange of two runs of rows, or of columns.
#[derive(Clone)]
struct Sweep {
    rising: u64,
    falling: u64,
    rise: u8,
    fall: u8,
}

/// What a swap of six places does to the bits of a chunk.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Network {
    /// For each pair of blocks: how its even bytes are made, and its odd bytes.
    pub bytes: [[Bytes; 2]; 3],
    /// The offset in bytes of the block that each block comes from: a multiple of 16 below 96.
    pub blocks: [u8; 6],
}

/// How 16 bytes of an image are made. Each has two entries, for its source's even and odd bits.
#[derive(Clone, Copy, Default)]
pub struct Bytes {
    /// The byte of the block that the bits come from.
    pub sources: [u8; 32],
    /// −2^k, where the bits turn k places to the left. A signed byte has no +2^7.
    pub turns: [u8; 32],
}

/// Every route and every network, by [`number`].
pub struct Tables {
    pub routes: Vec<Route>,
    pub networks: [Network; 64],
}

pub static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let mut networks = [Network::default(); 64];
    swaps(6).for_each(|swap| networks[usize::from(number(swap))] = Network::new(swap));
    Tables { routes: swaps(LOW).map(Route::new).collect(), networks }
});

/// The identity, and then the swaps within so many places, in the order of [`number`].
fn swaps(places: usize) -> impl Iterator<Item = Swap> {
    let cuts = (2..=places).flat_map(|end| {
        (1..end).flat_map(move |middle| (0..middle).map(move |p| (p, middle, end)))
    });
    [Swap::IDENTITY]
        .into_iter()
        .chain(cuts.map(|(p, middle, end)| Swap::new(p, middle - p, end - middle)))
}

/// A swap is three cuts between places, which the combinatorial number system numbers.
#[inline]
pub fn number(swap: Swap) -> u8 {
    let (p, a, b) = swap.runs();
    let (middle, end) = (p + a, p + a + b);
    if a == 0 {
        0
    } else {
        (1 + p + middle * (middle - 1) / 2 + end * (end - 1) * (end - 2) / 6) as u8
    }
}

impl Route {
    fn new(swap: Swap) -> Self {
        let (mut sources, mut permuted) = ([[0; 2]; 64], 0);
        for (seven, six) in
            (0..64).map(|chunk| (chunk / 8, chunk % 8)).filter(|(seven, six)| seven != six)
        {
            let rest = swap.peel(seven).1.peel(six - usize::from(six > seven)).1;
            let image = 8 * swap.image(seven) + swap.image(six);
            sources[image] = [(8 * seven + six) as u8, number(rest)];
            permuted |= u64::from(rest != Swap::IDENTITY) << image;
        }
        let (p, a, b) = swap.runs();
        let sweep = |first_line: u64, stride: usize| {
            let lines = |from: usize, count| {
                (from..from + count).map(|line| first_line << (stride * line)).sum()
            };
            Sweep {
                rising: lines(p, a),
                falling: lines(p + a, b),
                rise: (stride * b) as u8,
                fall: (stride * a) as u8,
            }
        };
        Self { sources, permuted, sweeps: [sweep(0xff, 8), sweep(0x0101_0101_0101_0101, 1)] }
    }

    /// Where the chunks in `mask` go.
    #[inline(always)]
    pub fn image(&self, mask: u64) -> u64 {
        self.sweeps.iter().fold(mask, |mask, sweep| {
            mask & !(sweep.rising | sweep.falling)
                | (mask & sweep.rising) << sweep.rise
                | (mask & sweep.falling) >> sweep.fall
        })
    }
}

impl Network {
    fn new(swap: Swap) -> Self {
        // A symmetry of the square turns a byte's even bits one way and its odd bits the other, so
        // following one of each is enough. Byte 15 of a block is multiplied by zero.
        let mut network = Self::default();
        for from in (0..768).filter(|bit| bit % 128 < 120 && bit % 8 < 2) {
            let mut order = Order::in_chunk(from);
            swap.apply(&mut order);
            let to = Address::of(0, &order).bit;
            network.blocks[to / 128] = (16 * (from / 128)) as u8;
            let (bytes, entry) =
                (&mut network.bytes[to / 256][to / 8 % 2], to % 256 / 16 * 2 + from % 2);
            bytes.sources[entry] = (from % 128 / 8) as u8;
            bytes.turns[entry] = (1_u8 << ((to + 8 - from % 8) % 8)).wrapping_neg();
        }
        network
    }
}
