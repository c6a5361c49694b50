//! Which pages are in memory, in a level that does not fit.
//!
//! What each batch will read is known before the level starts. So the level is done in *parts*, each
//! a run of batches, and the pages of the next part are fetched while this one grows. The pages that
//! make room for them are those whose next use is farthest off, which is Belady's rule.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

use foldhash::HashSet;

use super::pool::{Page, Pool};

/// A part takes at most one frame in so many. The others keep pages that will be read again.
const SHARE_OF_A_PART: usize = 6;
/// With so many batches for each thread, little is lost in waiting for a part's last.
const BATCHES_A_THREAD: usize = 16;

/// With a frame for less than one page in so many, a page that will be read again keeps its slot. That
/// saved a fifth of the writes. With twice the frames it saved a twentieth, and took an eighth more disk.
const SCARCE: usize = 12;

/// The next use of a page that none of the batches in hand reads is this, plus its last reader. A page
/// of the new level has twice this, and so comes after all the old ones.
const LATER: u64 = 1 << 40;

/// What the work on one batch needs.
#[derive(Default)]
pub struct Demand {
    /// The pages that it reads, each once.
    pub reads: Vec<u32>,
    /// The most chunks that it writes.
    pub chunks: usize,
}

/// What must move before a part can be grown.
#[derive(Default)]
pub struct Transfers {
    pub evict: Vec<u32>,
    /// Each page, and whether it keeps its slot.
    pub fetch: Vec<(u32, bool)>,
}

/// A demand is known by its place in the list, and a page by its number.
pub struct Pager {
    demands: Vec<Demand>,
    /// For each read of each demand, the next use of that page after it.
    uses_after: Vec<Vec<u64>>,
    /// Each page that it looks after, with its next use.
    pages: Vec<Option<(Page, u64)>>,
    /// Those of them that are in memory, or on their way there, by their next use.
    present: BTreeSet<(u64, u32)>,
}

impl Pager {
    /// Looks after the `old` pages, which the `demands` read. They may also read others, which stay
    /// in memory.
    pub fn new(demands: Vec<Demand>, old: impl Iterator<Item = Page>, pool: &Pool) -> Self {
        let mut next_use = vec![LATER; pool.addresses().len()];
        let mut uses_after = vec![Vec::new(); demands.len()];
        for (index, demand) in demands.iter().enumerate().rev() {
            let replace =
                |&page: &u32| std::mem::replace(&mut next_use[page as usize], index as u64);
            uses_after[index] = demand.reads.iter().map(replace).collect();
        }
        let pages = next_use.iter().map(|_| None).collect();
        let mut pager = Self { demands, uses_after, pages, present: BTreeSet::new() };
        for page in old {
            let first_use = next_use[page.number() as usize];
            pager.insert(page, first_use, pool);
        }
        pager
    }

    fn insert(&mut self, page: Page, mut next_use: u64, pool: &Pool) {
        let number = page.number();
        if next_use >= LATER {
            next_use += u64::from(page.last_reader);
        }
        if pool.has(number) {
            self.present.insert((next_use, number));
        }
        self.pages[number as usize] = Some((page, next_use));
    }

    /// Looks after a page of the new level.
    pub fn add_new(&mut self, page: Page, pool: &Pool) {
        self.insert(page, 2 * LATER, pool);
    }

    /// Whether any demand follows a part.
    pub fn has_more_after(&self, part: &Range<usize>) -> bool {
        part.end < self.demands.len()
    }

    /// The part that follows `running`, and what must move for it meanwhile, unless the two cannot
    /// both be in memory. `frames_for` says how many new pages so many chunks may take.
    pub fn plan(
        &mut self,
        running: &Range<usize>,
        threads: usize,
        frames_for: impl Fn(usize) -> usize,
        pool: &Pool,
    ) -> Option<(Range<usize>, Transfers)> {
        let part = self.part_from(running.end, threads, pool);
        let mut absent = BTreeMap::new();
        for index in part.clone() {
            let reads = self.demands[index].reads.iter().zip(&self.uses_after[index]);
            // What stays is the use after the part's last.
            absent.extend(reads.filter(|&(&number, _)| !pool.has(number)));
        }
        let written = |part: &Range<usize>| match part.len() {
            0 => 0,
            _ => frames_for(self.demands[part.clone()].iter().map(|demand| demand.chunks).sum()),
        };
        let lacking =
            (written(running) + written(&part) + absent.len()).saturating_sub(pool.vacant());

        // A page of either part is next used before the end of the second, and so stays.
        let unneeded = self.present.range((part.end as u64, 0)..);
        let victims: Vec<_> = unneeded.rev().take(lacking).copied().collect();
        if victims.len() < lacking {
            return None;
        }
        let is_scarce = pool.frames() * SCARCE < pool.addresses().len();
        let mut transfers = Transfers::default();
        for victim in victims {
            self.present.remove(&victim);
            transfers.evict.push(victim.1);
        }
        for (&number, &later) in absent {
            let (_, next_use) = self.pages[number as usize].as_ref().expect("it has been evicted");
            self.present.insert((*next_use, number));
            transfers.fetch.push((number, is_scarce && later < LATER));
        }
        Some((part, transfers))
    }

    fn part_from(&self, first: usize, threads: usize, pool: &Pool) -> Range<usize> {
        let most = pool.frames() / SHARE_OF_A_PART;
        let (mut reads, mut chunks) = (HashSet::<u32>::default(), 0);
        let mut end = first;
        for demand in self.demands[first..].iter().take(BATCHES_A_THREAD * threads) {
            reads.extend(&demand.reads);
            chunks += demand.chunks;
            if reads.len() + chunks / pool.page() > most && end > first {
                break;
            }
            end += 1;
        }
        first..end
    }

    /// Notes that a part has been grown. Returns the old pages that no later demand reads, if they
    /// are `spent`.
    pub fn finish(
        &mut self,
        part: Range<usize>,
        is_spent: impl Fn(&Page) -> bool,
        pool: &Pool,
    ) -> Vec<Page> {
        let mut spent = Vec::new();
        for index in part {
            let reads = std::mem::take(&mut self.demands[index].reads);
            for (number, later) in
                reads.into_iter().zip(std::mem::take(&mut self.uses_after[index]))
            {
                let Some((page, this_use)) = self.pages[number as usize].take() else { continue };
                self.present.remove(&(this_use, number));
                if later == LATER && is_spent(&page) {
                    spent.push(page);
                } else {
                    self.insert(page, later, pool);
                }
            }
        }
        spent
    }

    /// Hands back the pages that it still has: the old level's in the order of their last readers,
    /// and the new level's.
    pub fn into_pages(self) -> (VecDeque<Page>, Vec<Page>) {
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for (page, next_use) in self.pages.into_iter().flatten() {
            if next_use < 2 * LATER { old.push(page) } else { new.push(page) }
        }
        old.sort_unstable_by_key(|page| page.last_reader);
        (old.into(), new)
    }
}
