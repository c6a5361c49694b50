//! The referee: a layout's diameter and components, from the rules and nothing else.
//!
//! This file uses no other, and `rustc -O src/referee.rs` makes it a program. Its method is a
//! breadth-first search from many sources at once. A position is its *shape*, which is the number
//! of wagons on each track, and the *order* in which the wagons are read along the tracks.
//!
//! It assumes one fact: the rules do not look at names, so renaming the wagons is a symmetry.
//! Every pair of positions is therefore as far apart as a pair of which one is in the order
//! 0, 1, 2, …, and those positions, one for each shape, are the sources.

use std::collections::HashMap;
use std::iter::zip;

/// The wagons on each track. The headshunt comes first, and is read from the engine to the points.
/// A siding is read from the points to the buffer, and a pile from the bottom to the top.
pub type Position = Vec<Vec<u8>>;
/// The rules: the positions that are one move from a position, on tracks of these capacities.
pub type Rules = fn(&[usize], &Position) -> Vec<Position>;

/// A position has a word, with a bit for each of this many sources.
pub const SOURCES: usize = 64;
/// With more wagons, a rank would not fit in 32 bits.
pub const MAX_WAGONS: usize = 12;

/// The wagons of the headshunt are coupled to those of one siding, and the train is cut anew.
pub fn inglenook(capacities: &[usize], position: &Position) -> Vec<Position> {
    let mut neighbours = Vec::new();
    for siding in 1..position.len() {
        let train = [&position[0][..], &position[siding][..]].concat();
        for cut in (0..=train.len()).filter(|&cut| cut != position[0].len()) {
            let (held, left) = train.split_at(cut);
            if held.len() <= capacities[0] && left.len() <= capacities[siding] {
                let mut next = position.clone();
                (next[0], next[siding]) = (held.to_vec(), left.to_vec());
                neighbours.push(next);
            }
        }
    }
    neighbours
}

/// The top card of one pile is put on another that has room.
pub fn cards(capacities: &[usize], position: &Position) -> Vec<Position> {
    let mut neighbours = Vec::new();
    for from in 0..position.len() {
        let Some(&card) = position[from].last() else { continue };
        for to in (0..position.len()).filter(|&to| to != from) {
            if position[to].len() < capacities[to] {
                let mut next = position.clone();
                next[from].pop();
                next[to].push(card);
                neighbours.push(next);
            }
        }
    }
    neighbours
}

/// Every way to share `wagons` among tracks of these capacities, in lexicographic order.
fn shapes(wagons: usize, capacities: &[usize]) -> Vec<Vec<usize>> {
    let Some((&first, others)) = capacities.split_first() else {
        return if wagons == 0 { vec![Vec::new()] } else { Vec::new() };
    };
    let starting_with = |length: usize| {
        shapes(wagons - length, others).into_iter().map(move |rest| [vec![length], rest].concat())
    };
    (0..=first.min(wagons)).flat_map(starting_with).collect()
}

fn factorial(n: usize) -> usize {
    (1..=n).product()
}

/// The order with this rank, among all orders of the wagons in lexicographic order.
pub fn unrank(wagons: usize, rank: usize) -> Vec<u8> {
    let mut unused: Vec<u8> = (0..wagons as u8).collect();
    (1..=wagons).rev().map(|left| unused.remove(rank / factorial(left - 1) % left)).collect()
}

/// The rank of the order that has at each place i what `order` has at `places[i]`.
fn rank_after(places: &[u8], order: &[u8]) -> u32 {
    let (mut rank, mut unused) = (0, (1_u32 << order.len()) - 1);
    for &place in places {
        let wagon = 1 << order[place as usize];
        rank = rank * unused.count_ones() + (unused & (wagon - 1)).count_ones();
        unused -= wagon;
    }
    rank
}

/// The position with this shape and this order.
pub fn position(shape: &[usize], order: &[u8]) -> Position {
    let mut wagons = order.iter().copied();
    shape.iter().map(|&length| wagons.by_ref().take(length).collect()).collect()
}

/// What a search has found in one shape, at one distance.
pub struct News<'a> {
    /// Bit i stands for the source in the shape with the number `first_source + i`.
    pub first_source: usize,
    pub distance: usize,
    pub shape: &'a [usize],
    /// For each rank of an order, the sources that are exactly `distance` moves from it.
    pub words: &'a [u64],
}

/// The greatest distance within a component, and the number of components. `watch` is shown what
/// is found past the sources themselves, and may stop the search.
pub fn judge<Stop>(
    rules: Rules,
    wagons: usize,
    capacities: &[usize],
    mut watch: impl FnMut(News) -> Result<(), Stop>,
) -> Result<(usize, usize), Stop> {
    let (shapes, ranks) = (shapes(wagons, capacities), factorial(wagons));
    let orders: Vec<u8> = (0..ranks).flat_map(|rank| unrank(wagons, rank)).collect();
    // A move rearranges the places, whichever wagons are in them. Its table says where each rank goes.
    let mut tables: HashMap<Vec<u8>, Vec<u32>> = HashMap::new();
    let (mut diameter, mut components) = (0, 0);

    for first_source in (0..shapes.len()).step_by(SOURCES) {
        // Bit i of `ball[shape][rank]` says that source i is less than `distance` moves from there.
        let mut ball = vec![vec![0_u64; ranks]; shapes.len()];
        for (bit, words) in ball[first_source..].iter_mut().take(SOURCES).enumerate() {
            words[0] = 1 << bit;
        }
        let mut news = ball.clone();
        for distance in 1.. {
            for (number, shape) in shapes.iter().enumerate() {
                let words = &mut news[number];
                words.fill(0);
                for next in rules(capacities, &position(shape, &orders[..wagons])) {
                    let next_shape: Vec<usize> = next.iter().map(Vec::len).collect();
                    let there = &ball[shapes.binary_search(&next_shape).expect("a move is legal")];
                    let table = tables.entry(next.concat()).or_insert_with_key(|places| {
                        orders.chunks(wagons).map(|order| rank_after(places, order)).collect()
                    });
                    for (word, &rank) in zip(words.iter_mut(), table.iter()) {
                        *word |= there[rank as usize];
                    }
                }
                zip(words.iter_mut(), &ball[number]).for_each(|(word, old)| *word &= !old);
                watch(News { first_source, distance, shape, words })?;
            }
            if news.iter().flatten().all(|&word| word == 0) {
                break;
            }
            diameter = diameter.max(distance);
            for (words, news) in zip(&mut ball, &news) {
                zip(words, news).for_each(|(word, new)| *word |= new);
            }
        }
        // If one component meets every shape, then each is that one with its wagons renamed.
        let reached = |words: &Vec<u64>| words.iter().filter(|&word| word & 1 == 1).count();
        assert!(ball.iter().all(|words| reached(words) > 0), "a component misses a shape");
        components = shapes.len() * ranks / ball.iter().map(reached).sum::<usize>();
    }
    Ok((diameter, components))
}

/// Reads the arguments of the program, and answers them.
fn answer(arguments: &[String]) -> Result<(usize, usize), &'static str> {
    let usage =
        "usage: referee inglenook WAGONS HEADSHUNT SIDING..., or referee cards CARDS PILE PILE...";
    let (rules, free_spaces): (Rules, usize) = match arguments.first().map(String::as_str) {
        Some("inglenook") if arguments.len() >= 4 => (inglenook, 1),
        Some("cards") if arguments.len() >= 4 => (cards, 0),
        _ => return Err(usage),
    };
    let numbers = arguments[1..].iter().map(|text| text.parse().ok().filter(|&number| number > 0));
    let numbers: Vec<usize> = numbers.collect::<Option<_>>().ok_or("give whole numbers, from 1")?;
    let (wagons, capacities) = (numbers[0], &numbers[1..]);
    if wagons > MAX_WAGONS || shapes(wagons, capacities).len() * factorial(wagons) > 1 << 30 {
        return Err("the limits are 12 wagons and 2^30 positions, which take 16 bytes each");
    }
    if wagons + free_spaces > capacities.iter().map(|&room| room.min(wagons)).sum() {
        return Err("the wagons do not fit, or leave an inglenook no free space");
    }
    judge(rules, wagons, capacities, |_| Ok(()))
}

#[allow(dead_code, reason = "the library has this file too, and calls only `judge`")]
fn main() {
    match answer(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok((diameter, components)) => println!("{diameter} {components}"),
        Err(message) => {
            eprintln!("error: {message}");
            std::process::exit(2);
        }
    }
}
