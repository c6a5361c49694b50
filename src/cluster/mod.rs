//! The processes that share one search. A single process is a cluster of one rank.
//!
//! Every rank runs the same code, and so makes the same exchanges in the same order. A rank that
//! fails stops exchanging and calls [`Cluster::finish`], which the others meet in place of their
//! next exchange. So an error on any rank becomes the same error on all, and none is left waiting.

mod launch;
#[cfg(feature = "mpi")]
mod world;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytemuck::{Pod, cast_slice, cast_slice_mut, zeroed_vec};

pub use self::launch::Launch;
pub(crate) use self::launch::number;
#[cfg(feature = "mpi")]
pub use self::world::{LONGEST_MESSAGE, World};
use crate::error::{Error, Result, bad_input};

/// The length that a rank announces when it has no more to say.
const FINISHED: u64 = u64::MAX;

/// What an MPI library maps and allocates, with room to spare.
const LINK_BYTES: u64 = 24 << 20;

/// The wires between ranks. Every rank calls each method, in the same order.
pub trait Link: Send + Sync {
    /// This process's number, from 0.
    fn rank(&self) -> usize;
    /// How many ranks there are.
    fn size(&self) -> usize;
    /// How many of them share this one's memory, itself included.
    fn on_this_machine(&self) -> usize;
    /// Sends `outgoing[r]` to rank r and fills `incoming[r]` from it. The lengths match.
    fn transfer(&self, outgoing: &[&[u8]], incoming: &mut [&mut [u8]]);
}

/// This process's view of the ranks. The default is to work alone.
#[derive(Clone, Default)]
pub struct Cluster {
    link: Option<Arc<dyn Link>>,
    /// The first failure that the ranks learnt of together. No exchange follows it.
    failure: Arc<OnceLock<Vec<u8>>>,
}

impl Cluster {
    /// The ranks that `link` joins.
    pub fn new(link: impl Link + 'static) -> Self {
        Self { link: Some(Arc::new(link)), failure: Arc::default() }
    }

    /// This process's number, from 0.
    pub fn rank(&self) -> usize {
        self.link.as_ref().map_or(0, |link| link.rank())
    }

    /// How many ranks there are.
    pub fn size(&self) -> usize {
        self.link.as_ref().map_or(1, |link| link.size())
    }

    /// How many of them share this one's memory, itself included.
    pub fn on_this_machine(&self) -> usize {
        self.link.as_ref().map_or(1, |link| link.on_this_machine())
    }

    /// The memory that the link takes for itself in each process.
    pub(crate) fn bytes_for_link(&self) -> u64 {
        if self.link.is_some() { LINK_BYTES } else { 0 }
    }

    /// Refuses to go on unless every rank describes its `job` alike. **All ranks call this.**
    pub(crate) fn agree(&self, job: impl std::fmt::Debug) -> Result<()> {
        if self.size() > 1 {
            let job = format!("{job:?}");
            if self
                .exchange(&vec![job.as_bytes(); self.size()])?
                .iter()
                .any(|other| other != job.as_bytes())
            {
                bad_input!("the ranks share one search, but were given different jobs");
            }
        }
        Ok(())
    }

    /// Sends `outgoing[r]` to rank r, and returns what each rank sent to this one.
    /// **All ranks call this.**
    pub(crate) fn exchange<T: Pod>(&self, outgoing: &[impl AsRef<[T]>]) -> Result<Vec<Vec<T>>> {
        let outgoing = &outgoing.iter().map(AsRef::as_ref).collect::<Vec<_>>();
        let Some(link) = &self.link else { return Ok(vec![outgoing[0].to_vec()]) };
        let lengths = outgoing.iter().map(|message| message.len() as u64);
        let lengths = self.announce(link.as_ref(), lengths.collect(), &[])?;
        if lengths.contains(&FINISHED) {
            let early = Error::BadInput("a rank ended before the search did".into());
            return Err(decode(self.failure.get_or_init(|| encode(&early))));
        }
        Ok(transfer(link.as_ref(), outgoing, lengths))
    }

    /// What every rank holds, in the order of the ranks. **All ranks call this.**
    pub(crate) fn gather<T: Pod>(&self, held: Vec<T>) -> Result<Vec<T>> {
        if self.link.is_none() {
            return Ok(held);
        }
        Ok(self.exchange(&vec![&held[..]; self.size()])?.concat())
    }

    /// The sum of what every rank has. **All ranks call this.**
    pub(crate) fn sum(&self, own: u64) -> Result<u64> {
        Ok(self.gather(vec![own])?.into_iter().sum())
    }

    /// **Collective.** The sums, entry by entry, of lists of one length.
    pub(crate) fn sums(&self, own: Vec<u64>) -> Result<Vec<u64>> {
        if self.link.is_none() {
            return Ok(own);
        }
        let mut sums = vec![0; own.len()];
        for (index, term) in self.gather(own)?.into_iter().enumerate() {
            let len = sums.len();
            sums[index % len] += term;
        }
        Ok(sums)
    }

    /// Ends a job on every rank. If any rank failed, all return an error, and the same one unless
    /// they failed by themselves. **All ranks call this.**
    pub fn finish<T>(&self, outcome: Result<T>) -> Result<T> {
        let Some(link) = &self.link else { return outcome };
        let failure = outcome.as_ref().err().map(encode).unwrap_or_default();
        let others = self.announce(link.as_ref(), vec![FINISHED; link.size()], &failure);
        outcome.and_then(|answer| others.map(|_| answer))
    }

    /// Tells each rank the length of its next message, or else of this rank's `failure`.
    fn announce(&self, link: &dyn Link, lengths: Vec<u64>, failure: &[u8]) -> Result<Vec<u64>> {
        if let Some(failure) = self.failure.get() {
            return Err(decode(failure));
        }
        let headers: Vec<_> =
            lengths.iter().map(|&length| [length, failure.len() as u64]).collect();
        let headers: Vec<_> = headers.iter().map(|header| &header[..]).collect();
        let (lengths, failures): (_, Vec<u64>) = transfer(link, &headers, vec![2; link.size()])
            .iter()
            .map(|header| (header[0], header[1]))
            .unzip();
        let Some(first) = failures.iter().position(|&length| length > 0) else {
            return Ok(lengths);
        };
        let failure = transfer(link, &vec![failure; link.size()], failures).swap_remove(first);
        Err(decode(self.failure.get_or_init(|| failure)))
    }
}

fn transfer<T: Pod>(link: &dyn Link, outgoing: &[&[T]], lengths: Vec<u64>) -> Vec<Vec<T>> {
    let mut incoming: Vec<Vec<T>> =
        lengths.into_iter().map(|length| zeroed_vec(length as usize)).collect();
    let outgoing: Vec<&[u8]> = outgoing.iter().map(|message| cast_slice(message)).collect();
    link.transfer(
        &outgoing,
        &mut incoming.iter_mut().map(|message| cast_slice_mut(message)).collect::<Vec<_>>(),
    );
    incoming
}

/// A letter for the kind of error, and then its text.
fn encode(error: &Error) -> Vec<u8> {
    match error {
        Error::Interrupted => "I".into(),
        Error::TimedOut(limit) => format!("T{}", limit.as_nanos()),
        Error::TooLarge(message) => format!("L{message}"),
        Error::Internal(message) => format!("X{message}"),
        _ if error.is_closed_pipe() => "P".into(),
        _ => format!("B{error}"),
    }
    .into_bytes()
}

fn decode(failure: &[u8]) -> Error {
    let text = String::from_utf8_lossy(&failure[1..]).into_owned();
    match failure[0] {
        b'I' => Error::Interrupted,
        b'T' => Error::TimedOut(Duration::from_nanos(text.parse().unwrap_or(u64::MAX))),
        b'L' => Error::TooLarge(text),
        b'X' => Error::Internal(text),
        b'P' => Error::Output(std::io::ErrorKind::BrokenPipe.into()),
        _ => Error::BadInput(text),
    }
}
