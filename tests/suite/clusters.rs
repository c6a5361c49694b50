//! Searches shared among ranks, with threads and channels in place of MPI.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use inglenook::cluster::{Cluster, Link};
use inglenook::puzzle::{Layout, Pattern};
use inglenook::search::{
    DiameterJob, DistanceTable, Guide, diameter, distances, each_start, find_diameter,
};
use inglenook::{Control, Error, Result};
use proptest::prelude::*;

use crate::common::{layouts, seeded};
use crate::engine::problems;

struct Channels {
    rank: usize,
    to: Vec<Sender<Vec<u8>>>,
    from: Mutex<Vec<Receiver<Vec<u8>>>>,
}

impl Link for Channels {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.to.len()
    }

    fn on_this_machine(&self) -> usize {
        self.size()
    }

    fn transfer(&self, outgoing: &[&[u8]], incoming: &mut [&mut [u8]]) {
        self.to
            .iter()
            .zip(outgoing)
            .for_each(|(rank, message)| rank.send(message.to_vec()).unwrap());
        for (rank, message) in self.from.lock().unwrap().iter().zip(incoming) {
            message.copy_from_slice(&rank.recv().expect("no rank leaves early"));
        }
    }
}

/// What `job` gives on each of so many ranks.
fn on_ranks<T: Send>(
    ranks: usize,
    job: impl Fn(usize, Control) -> Result<T> + Sync,
) -> Vec<Result<T>> {
    let mut senders = vec![Vec::new(); ranks];
    let receivers: Vec<Vec<_>> = (0..ranks)
        .map(|_| {
            let wires = senders.iter_mut().map(|senders| {
                let (sender, receiver) = channel();
                senders.push(sender);
                receiver
            });
            wires.collect()
        })
        .collect();
    std::thread::scope(|scope| {
        let threads = senders.into_iter().zip(receivers).enumerate().map(|(rank, (to, from))| {
            let (cluster, job) = (Cluster::new(Channels { rank, to, from: from.into() }), &job);
            scope.spawn(move || cluster.finish(job(rank, alone().with_cluster(cluster.clone()))))
        });
        threads.collect::<Vec<_>>().into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn alone() -> Control {
    Control::default().with_threads(1)
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn every_rank_finds_what_one_process_finds(
        (layout, starts, goals) in problems(prop_oneof![layouts(1..=7, 100_000), layouts(8..=9, 12_000_000)]),
        ranks in 1..=5_usize,
    ) {
        let job = |_, control: Control| {
            let mut rows = Vec::new();
            each_start(&layout, &starts, &goals, Some(1), &control, |start, _| {
                rows.push(start.clone());
                rows.truncate(1000);
                Ok(())
            })?;
            let found = diameter(&layout, &control)?;
            Ok((rows, distances(&layout, &starts, &goals, &control)?, found.witnesses, found.moves, found.evidence))
        };
        let expected = job(0, alone()).unwrap();
        for found in on_ranks(ranks, job) {
            prop_assert_eq!(&found.unwrap(), &expected);
        }
    }
}

#[test]
fn ranks_share_the_checkpoint_of_a_diameter() {
    let layout = Layout::inglenook(9, 3, &[3, 4, 4]).unwrap();
    let expected = diameter(&layout, &alone()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let job = DiameterJob { checkpoint: Some(folder.path().into()), ..DiameterJob::default() };
    // Other numbers of ranks then read what the first have saved.
    for ranks in [2, 1, 3] {
        let find = |_, control: Control| find_diameter(&layout, &job, &control)?.exact();
        on_ranks(ranks, find).into_iter().for_each(|found| assert_eq!(found.unwrap(), expected));
    }
}

#[test]
fn each_rank_keeps_on_disk_what_does_not_fit() {
    let layout = Layout::inglenook(10, 4, &[5, 6, 7]).unwrap();
    let (starts, goals) = ([Pattern::anywhere(&layout)], [layout.default_goal()]);
    let expected = distances(&layout, &starts, &goals, &Control::default()).unwrap();
    let job = |_, control: Control| {
        let control = control.with_memory(24 << 20);
        Ok((distances(&layout, &starts, &goals, &control)?, control.written() > 0))
    };
    on_ranks(2, job)
        .into_iter()
        .for_each(|found| assert_eq!(found.unwrap(), (expected.clone(), true)));
}

#[test]
fn a_call_that_would_look_at_one_rank_alone_is_refused() {
    let classic = Layout::classic();
    let goals = [classic.default_goal()];
    type Call<'a> = &'a (dyn Fn(&Control) -> Result<()> + Sync);
    let calls: [Call; 2] =
        [&|control| DistanceTable::new(&classic, &goals, control).map(drop), &|control| {
            Guide::new(&classic, &goals, control).map(drop)
        }];
    for call in calls {
        for outcome in on_ranks(2, |_, control| call(&control)) {
            assert!(matches!(outcome, Err(Error::BadInput(text)) if text.contains("one process")));
        }
    }
}

#[test]
fn a_failure_on_any_rank_is_the_failure_of_all() {
    let classic = Layout::classic();
    let stopped_midway = |control: Control| {
        let stop = Arc::new(AtomicBool::new(false));
        let control = control.with_stop_flag(stop.clone());
        control.with_watcher(move |progress| stop.store(progress.level >= 9, Ordering::Relaxed))
    };
    let hindrances: [(&(dyn Fn(Control) -> Control + Sync), &str); 3] = [
        (&|control| control.with_memory(1000), "`memory`"),
        (&|control| control.with_time_limit(Duration::ZERO), "`time_limit`"),
        (&stopped_midway, "interrupted"),
    ];
    for (hinder, cause) in hindrances {
        for unlucky in 0..3 {
            let job = |rank, control| {
                let control = if rank == unlucky { hinder(control) } else { control };
                diameter(&classic, &control)
            };
            for outcome in on_ranks(3, job) {
                assert!(outcome.unwrap_err().to_string().contains(cause));
            }
        }
    }
}

#[test]
fn ranks_with_different_jobs_are_refused() {
    for outcome in
        on_ranks(2, |rank, control| diameter(&Layout::cards(3 + rank, &[3, 3, 3])?, &control))
    {
        assert!(
            matches!(outcome, Err(Error::BadInput(message)) if message.contains("different jobs"))
        );
    }
}
