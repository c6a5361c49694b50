//! The engine's optimisations, each of which can be switched off or forced on.
//!
//! None of them changes an answer. Tests use them to take small graphs down the paths of large
//! ones, and an audit uses them to take another route to the same numbers.

use std::io::{self, ErrorKind};

use super::room::PAGE;

/// Which optimisations are used. `None` leaves the choice to the size of the graph.
#[derive(Clone, Copy, Debug)]
pub struct Switches {
    /// The instruction set of the kernel.
    pub vectors: fearless_simd::Level,
    /// Whether cliques are gathered through hubs.
    pub hubs: bool,
    /// Whether new chunks are written past the caches.
    pub streaming: Option<bool>,
    /// How many tiles make a batch: a power of two.
    pub batch: Option<usize>,
    /// How many chunks a page has: a multiple of 128, which makes whole blocks of a disk.
    pub page: usize,
    /// A bound on the frames, below what the memory allows.
    pub frames: Option<usize>,
    /// How many positions test each level, in place of as many as it is worth.
    pub probes: Option<usize>,
    pub fault: Option<Fault>,
}

/// Something that a test makes the disk do.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(test), expect(dead_code))]
pub enum Fault {
    /// It takes one block at a time.
    ShortWrites,
    /// It flips a bit in every slot from this one on.
    FlipsBits(u32),
    /// It has room for so many slots.
    Full(u32),
}

impl Fault {
    /// Calls `write` for the `bytes` of a `slot`, as a disk with this `fault` would.
    pub fn write(
        fault: Option<Self>,
        bytes: &[u8],
        slot: u32,
        write: impl Fn(&[u8]) -> io::Result<usize>,
    ) -> io::Result<usize> {
        match fault {
            Some(Self::ShortWrites) => write(&bytes[..4096]),
            Some(Self::FlipsBits(first)) if slot >= first => {
                let mut changed = memmap2::MmapMut::map_anon(bytes.len())?;
                changed.copy_from_slice(bytes);
                changed[slot as usize * 977 % bytes.len()] ^= 1;
                write(&changed)
            }
            Some(Self::Full(slots)) if slot >= slots => Err(ErrorKind::StorageFull.into()),
            _ => write(bytes),
        }
    }
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            vectors: fearless_simd::Level::new(),
            hubs: true,
            streaming: None,
            batch: None,
            page: PAGE,
            frames: None,
            probes: None,
            fault: None,
        }
    }
}

/// Runs `work` compiled for the processor at hand, as far as it is inlined. Without this, even
/// counting the ones of a word takes a dozen instructions on x86-64.
#[inline(always)]
pub fn natively<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    work()
}

#[cfg(test)]
impl Switches {
    /// Every instruction set that this machine can run.
    pub fn instruction_sets() -> Vec<fearless_simd::Level> {
        use fearless_simd::Level;
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let vectors = [
            best.as_sse2().map(fearless_simd::Simd::level),
            best.as_sse4_2().map(fearless_simd::Simd::level),
            best.as_avx2().map(fearless_simd::Simd::level),
            best.as_avx512().map(fearless_simd::Simd::level),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let vectors = [Some(best)];
        vectors.into_iter().flatten().chain([Level::fallback()]).collect()
    }

    pub fn random(random: &mut fastrand::Rng) -> Self {
        Self {
            vectors: random.choice(Self::instruction_sets()).expect("there is the fallback"),
            hubs: random.usize(..4) > 0,
            streaming: Some(random.bool()),
            batch: Some(1 << random.usize(..=10)),
            probes: Some(random.usize(..4)),
            ..Self::default()
        }
    }
}
