//! The form in which searches are stored, and sent between ranks. `docs/large.md` defines it.
//!
//! It says nothing of tiles or bits. A vertex is the lengths of the tracks with the labels on them,
//! or else its number: the shape, and then the digit of each label.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::graph::{Graph, Vertex};
use crate::engine::{Address, Piece, Size};
use crate::error::{Error, Result};
use crate::puzzle::{Position, Wagon};

/// A set is stored in runs of so many numbers: the orders of six labels.
const RUN: usize = 720;
/// A run with more numbers than this is stored as a bit for each.
const LONGEST_LIST: usize = RUN / 16;

/// A vertex, as the labels on each track from its closed end.
#[derive(Serialize, Deserialize)]
pub struct Stored(Vec<Vec<Wagon>>);

impl Stored {
    pub fn of(graph: &Graph, vertex: Vertex) -> Self {
        Self(graph.position(vertex).stacks().to_vec())
    }

    pub fn vertex(&self, graph: &Graph) -> Result<Vertex> {
        let (shape, order) =
            graph.space.shapes.split(&Position::new(graph.layout(), self.0.clone())?);
        Ok(Vertex { shape, order: order.iter().map(|&wagon| wagon as u8).collect() })
    }
}

/// A set of vertices of at least six labels, and how many they are.
pub fn set(pieces: impl Iterator<Item = Piece>, size: Size) -> (Vec<u8>, u64) {
    let mut bytes = Vec::new();
    let mut count = 0;
    for piece in pieces {
        let mut run = 0;
        let mut bits = [0_u8; RUN / 8];
        for number in piece.addresses().map(|address| address.number(size.labels)) {
            run = number / RUN as u64;
            let offset = (number % RUN as u64) as usize;
            bits[offset / 8] |= 1 << (offset % 8);
        }
        let len = piece.len() as usize;
        bytes.extend(run.to_le_bytes());
        bytes.extend((len as u16).to_le_bytes());
        if len <= LONGEST_LIST {
            bytes.extend(offsets(&bits).flat_map(u16::to_le_bytes));
        } else if len < RUN {
            bytes.extend(bits);
        }
        count += len as u64;
    }
    bytes.shrink_to_fit();
    (bytes, count)
}

fn offsets(bits: &[u8]) -> impl Iterator<Item = u16> {
    let bytes = (0..).zip(bits).filter(|&(_, &byte)| byte != 0);
    bytes.flat_map(|(index, byte)| {
        (0..8).filter(move |bit| byte >> bit & 1 == 1).map(move |bit| 8 * index + bit)
    })
}

/// Reads a [`set`].
pub fn read_set(mut bytes: &[u8], size: Size) -> impl Iterator<Item = Piece> {
    std::iter::from_fn(move || {
        let run = u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?);
        let len = usize::from(u16::from_le_bytes(bytes.split_off(..2)?.try_into().ok()?));
        let address =
            |offset: u16| Address::numbered(run * RUN as u64 + u64::from(offset), size.labels);
        if len <= LONGEST_LIST {
            let (list, _) = bytes.split_off(..2 * len)?.as_chunks();
            Piece::gather(list.iter().map(|&offset| address(u16::from_le_bytes(offset)))).next()
        } else if len < RUN {
            Piece::gather(offsets(bytes.split_off(..RUN / 8)?).map(address)).next()
        } else {
            Piece::gather((0..RUN as u16).map(address)).next()
        }
    })
}

/// What follows a set of so many bytes.
pub fn end_of_set(bytes: usize) -> [u8; 8] {
    (bytes as u64).to_le_bytes()
}

/// A record: a line of JSON, and then some sets, each followed by its length.
pub fn join(facts: &impl Serialize, sets: &[Vec<u8>]) -> Vec<u8> {
    let mut record = serde_json::to_vec(facts).expect("facts are JSON");
    record.push(b'\n');
    for set in sets {
        record.extend(set);
        record.extend(end_of_set(set.len()));
    }
    record
}

/// The facts and the sets of a record, which has passed its checksum if it was on disk.
pub fn split<T: DeserializeOwned>(record: &[u8]) -> Result<(T, Vec<&[u8]>)> {
    let read = || {
        let (facts, mut rest) = record.split_at(record.iter().position(|&byte| byte == b'\n')? + 1);
        let mut sets = Vec::new();
        while let Some((before, &len)) = rest.split_last_chunk() {
            let set;
            (rest, set) = before
                .split_at_checked(before.len().checked_sub(u64::from_le_bytes(len) as usize)?)?;
            sets.insert(0, set);
        }
        Some((serde_json::from_slice(facts).ok()?, sets))
    };
    read().ok_or_else(|| Error::Internal("the record of a search cannot be read back".into()))
}
