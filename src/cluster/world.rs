//! The link between ranks that MPI provides.

use std::num::NonZero;

use mpi::Threading;
use mpi::environment::Universe;
use mpi::request::{self, WaitGuard};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};

use super::{Cluster, Link};
use crate::error::{Result, bad_input};

/// MPI counts are 32-bit, so a longer message goes in pieces.
pub const LONGEST_MESSAGE: NonZero<usize> = NonZero::new(1 << 30).unwrap();

/// MPI, from its start to its end. Dropping this waits for all the other ranks to drop theirs.
pub struct World {
    _universe: Universe,
    cluster: Cluster,
}

struct Wires {
    rank: usize,
    size: usize,
    on_this_machine: usize,
    longest_message: usize,
}

impl World {
    /// Starts MPI, which a process can do once. No message will be longer than `longest_message`
    /// bytes, or than [`LONGEST_MESSAGE`]. All ranks must give the same length.
    pub fn start(longest_message: NonZero<usize>) -> Result<Self> {
        // A job's calls come from whichever of its threads leads, but never from two at once.
        let Some((universe, Threading::Serialized | Threading::Multiple)) =
            mpi::initialize_with_threading(Threading::Serialized)
        else {
            bad_input!("MPI has been started already, or does not support MPI_THREAD_SERIALIZED");
        };
        let world = universe.world();
        let wires = Wires {
            rank: world.rank() as usize,
            size: world.size() as usize,
            on_this_machine: world.split_shared(0).size() as usize,
            longest_message: longest_message.min(LONGEST_MESSAGE).get(),
        };
        Ok(Self { _universe: universe, cluster: Cluster::new(wires) })
    }

    /// All its ranks. The cluster is of no use once the world is dropped.
    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }
}

impl Link for Wires {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.size
    }

    fn on_this_machine(&self) -> usize {
        self.on_this_machine
    }

    /// MPI delivers the messages between two ranks in order, so pieces need no numbers.
    fn transfer(&self, outgoing: &[&[u8]], incoming: &mut [&mut [u8]]) {
        let world = SimpleCommunicator::world();
        request::scope(|scope| {
            let mut pending = Vec::new();
            for (rank, message) in (0..).zip(incoming) {
                let pieces = message.chunks_mut(self.longest_message);
                pending.extend(pieces.map(|piece| {
                    WaitGuard::from(
                        world.process_at_rank(rank).immediate_receive_into(scope, piece),
                    )
                }));
            }
            for (rank, message) in (0..).zip(outgoing) {
                let pieces = message.chunks(self.longest_message);
                pending.extend(pieces.map(|piece| {
                    WaitGuard::from(world.process_at_rank(rank).immediate_send(scope, piece))
                }));
            }
        });
    }
}
