//! The form in which searches are stored. `docs/maths/formats.md` defines it.
//!
//! It says nothing of tiles or bits. A vertex is the lengths of the tracks with the labels on them,
//! or else its number: the shape, and then the digit of each label.

use std::io::{self, BufRead, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;

use serde::Deserialize;
use serde_json::{Value, json};

use super::graph::{Graph, Vertex};
use crate::engine::{Address, Piece, Size};
use crate::puzzle::Position;

/// A set is stored in runs of so many numbers: the orders of six labels.
const RUN: usize = 720;
/// A run with more numbers than this is stored as a bit for each.
const LONGEST_LIST: usize = RUN / 16;

/// A vertex, as the labels on each track from its closed end.
pub fn vertex(vertex: Vertex, graph: &Graph) -> Value {
    json!(graph.position(vertex).stacks())
}

/// Reads a [`vertex`], if that is one of this graph.
pub fn read_vertex(stored: &Value, graph: &Graph) -> Option<Vertex> {
    let position = Position::new(graph.layout(), Vec::deserialize(stored).ok()?).ok()?;
    let (shape, order) = graph.space.shapes.split(&position);
    Some(Vertex { shape, order: order.iter().map(|&wagon| wagon as u8).collect() })
}

/// A set of vertices of at least six labels.
pub fn set(pieces: &[Piece], size: Size) -> Vec<u8> {
    let mut bytes = Vec::new();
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
    }
    bytes
}

fn offsets(bits: &[u8]) -> impl Iterator<Item = u16> {
    let bytes = (0..).zip(bits).filter(|&(_, &byte)| byte != 0);
    bytes.flat_map(|(index, byte)| {
        (0..8).filter(move |bit| byte >> bit & 1 == 1).map(move |bit| 8 * index + bit)
    })
}

/// Where the sets are in a `stretch` of a file. Each is followed by its length.
pub fn sets(file: &mut (impl Read + Seek), stretch: Range<u64>) -> io::Result<Vec<Range<u64>>> {
    let mut sets = Vec::new();
    let mut end = stretch.end;
    while end > stretch.start {
        let last = file.seek(SeekFrom::Start(end - 8))?;
        end = last.checked_sub(u64::from_le_bytes(bytes(file)?)).ok_or(ErrorKind::InvalidData)?;
        sets.insert(0, end..last);
    }
    Ok(sets)
}

/// Reads the [`set`] in a `stretch` of a file.
pub fn read_set(
    file: &mut (impl BufRead + Seek),
    stretch: Range<u64>,
    size: Size,
) -> impl Iterator<Item = io::Result<Piece>> {
    let failure = file.seek(SeekFrom::Start(stretch.start)).err();
    let mut set = file.take(stretch.end - stretch.start);
    let pieces = std::iter::from_fn(move || (set.limit() > 0).then(|| read_run(&mut set, size)));
    failure.map(Err).into_iter().chain(pieces)
}

fn read_run(set: &mut impl Read, size: Size) -> io::Result<Piece> {
    let run = u64::from_le_bytes(bytes(set)?);
    let len = usize::from(u16::from_le_bytes(bytes(set)?));
    let address =
        |offset: u16| Address::numbered(run * RUN as u64 + u64::from(offset), size.labels);
    let piece = if len <= LONGEST_LIST {
        let list = &mut [[0; 2]; LONGEST_LIST][..len];
        set.read_exact(list.as_flattened_mut())?;
        Piece::of(list.iter().map(|&offset| address(u16::from_le_bytes(offset))))
    } else if len < RUN {
        Piece::of(offsets(&bytes::<{ RUN / 8 }>(set)?).map(address))
    } else {
        Piece::of((0..RUN as u16).map(address))
    };
    piece.ok_or_else(|| ErrorKind::InvalidData.into())
}

fn bytes<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}
