//! Python's values as the library's.

use std::ops::RangeInclusive;

use inglenook::plan::parse_moves;
use inglenook::puzzle::{Description, Layout, Pattern, Position, Wagon, parse_capacities};
use itertools::{Itertools, process_results};
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyRange, PyRangeMethods, PyString};

use crate::errors::{OrRaise, TooLarge, value_error};

/// The most items that are taken from one iterable, which may have no end.
const MAX_ITEMS: usize = 1_000_000;

/// Any value that Python passes.
pub type Any<'py> = Bound<'py, PyAny>;

/// A whole number that is not negative: an `int`, or one of NumPy's or Sage's.
pub fn number(value: &Any, name: &str) -> PyResult<usize> {
    match value.extract::<usize>() {
        Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => {
            if value.lt(0)? {
                value_error!("{name}: it cannot be negative");
            }
            Err(TooLarge::new_err(format!("{name}: it is more than the limit of {}", usize::MAX)))
        }
        number => number,
    }
}

pub fn items<'py>(iterable: &Any<'py>, name: &str) -> PyResult<Vec<Any<'py>>> {
    let items: Vec<_> = iterable.try_iter()?.take(MAX_ITEMS + 1).collect::<PyResult<_>>()?;
    if items.len() > MAX_ITEMS {
        return Err(TooLarge::new_err(format!("{name}: it has more than {MAX_ITEMS} items")));
    }
    Ok(items)
}

pub fn numbers(iterable: &Any, name: &str) -> PyResult<Vec<usize>> {
    items(iterable, name)?.iter().map(|item| number(item, name)).collect()
}

/// The text of a `str`, or `None` for any other type.
pub fn text<'a>(value: &'a Any) -> PyResult<Option<&'a str>> {
    value.cast::<PyString>().ok().map(|text| text.to_str()).transpose()
}

/// One `str`, or several.
pub fn texts(value: Option<&Any>, name: &str) -> PyResult<Vec<String>> {
    let Some(value) = value else { return Ok(Vec::new()) };
    match text(value)? {
        Some(text) => Ok(vec![text.into()]),
        None => items(value, name)?.iter().map(|item| item.extract()).collect(),
    }
}

/// The moves that are wanted of a deck: a number, text such as `12..17`, or a `range`.
pub fn moves(value: &Any) -> PyResult<RangeInclusive<usize>> {
    let typed = match value.cast::<PyRange>() {
        Ok(range) if range.step()? == 1 => format!("{}..{}", range.start()?, range.stop()? - 1),
        _ => value.to_string(),
    };
    parse_moves(&typed).map_err(|error| error.within("moves")).or_raise()
}

/// The parts of a layout. Each list may also be text, as on the command line.
pub fn description(
    wagons: Option<Any>,
    headshunt: Option<Any>,
    sidings: Option<Any>,
    piles: Option<Any>,
    names: Option<Any>,
) -> PyResult<Description> {
    let capacities = |list: Any, name| match text(&list)? {
        Some(text) => parse_capacities(text).map_err(|error| error.within(name)).or_raise(),
        None => numbers(&list, name),
    };
    let words = |list: Any| match text(&list)? {
        Some(text) => Ok(text.split(',').map(String::from).collect()),
        None => items(&list, "names")?.iter().map(|name| name.extract()).collect(),
    };
    Ok(Description {
        wagons: wagons.map(|wagons| number(&wagons, "wagons")).transpose()?,
        headshunt: headshunt.map(|headshunt| number(&headshunt, "headshunt")).transpose()?,
        sidings: sidings.map(|sidings| capacities(sidings, "sidings")).transpose()?,
        piles: piles.map(|piles| capacities(piles, "piles")).transpose()?,
        names: names.map(words).transpose()?,
        colours: None,
    })
}

/// The wagons of each track of a position.
fn tracks<'py>(position: &Any<'py>) -> PyResult<Vec<Vec<Any<'py>>>> {
    let mut tracks = Vec::new();
    let mut placed = 0;
    for track in items(position, "a position")? {
        if let Some(text) = text(&track)? {
            value_error!("a track is a list of its wagons, and not the text {text:?}");
        }
        let wagons = items(&track, "a track")?;
        placed += wagons.len();
        if placed > MAX_ITEMS {
            return Err(TooLarge::new_err(format!("a position has over {MAX_ITEMS} wagons")));
        }
        tracks.push(wagons);
    }
    Ok(tracks)
}

/// Tracks of names or numbers, in the notation's nested lists.
fn nested(tracks: &[Vec<Any>]) -> PyResult<String> {
    let item = |wagon: &Any| match text(wagon)? {
        Some(name) => Ok(format!("\"{name}\"")),
        None if wagon.is_none() => Ok("None".into()),
        None => number(wagon, "a wagon").map(|number| number.to_string()),
    };
    let list = |track: &Vec<Any>| process_results(track.iter().map(item), |mut it| it.join(","));
    process_results(tracks.iter().map(list), |lists| format!("[[{}]]", lists.format("],[")))
}

/// A position in the notation, whether it is given so or as tracks.
pub fn notation(value: &Any) -> PyResult<String> {
    text(value)?.map_or_else(|| nested(&tracks(value)?), |text| Ok(text.into()))
}

/// Text, or tracks. Tracks of plain numbers have the wagons' numbers, even if these have names.
fn read<T>(
    layout: &Layout,
    value: &Any,
    from_text: impl Fn(&str) -> inglenook::Result<T>,
    from_position: impl Fn(Position) -> T,
) -> PyResult<T> {
    if let Some(text) = text(value)? {
        return from_text(text).or_raise();
    }
    let tracks = tracks(value)?;
    if tracks.iter().flatten().any(|wagon| wagon.is_none() || wagon.is_instance_of::<PyString>()) {
        return from_text(&nested(&tracks)?).or_raise();
    }
    let wagon = |wagon: &Any| match number(wagon, "a wagon")? {
        number if (1..=layout.wagons()).contains(&number) => Ok((number - 1) as Wagon),
        number => value_error!(
            "{number} is not among the wagons 1 to {}; count from 1, and leave a free space out",
            layout.wagons()
        ),
    };
    let mut stacks = Vec::new();
    for (track, wagons) in tracks.iter().enumerate() {
        let mut stack: Vec<Wagon> = wagons.iter().map(wagon).collect::<PyResult<_>>()?;
        layout.turn_for_writing(track, &mut stack);
        stacks.push(stack);
    }
    Position::new(layout, stacks).map(from_position).or_raise()
}

/// A position as text, or as tracks of names or numbers.
pub fn position(layout: &Layout, value: &Any) -> PyResult<Position> {
    read(layout, value, |text| layout.position(text), |position| position)
}

/// The same, but a `?` is a wagon that none of `goals` names.
pub fn start(layout: &Layout, value: &Any, goals: &[Pattern]) -> PyResult<Position> {
    read(layout, value, |text| layout.start(text, goals), |position| position)
}

/// One pattern or position, or several for a union.
pub fn patterns(layout: &Layout, value: &Any, name: &str) -> PyResult<Vec<Pattern>> {
    let from_text = |text: &str| layout.pattern(text).map_err(|error| error.within(name));
    let one = |value: &Any| read(layout, value, from_text, |position| Pattern::from(&position));
    if text(value)?.is_some() {
        return Ok(vec![one(value)?]);
    }
    // An iterator can be read only once, so each item that is not text becomes a list.
    let mut union = Vec::new();
    let mut holds_wagons = false;
    for item in items(value, name)? {
        value.py().check_signals()?;
        if text(&item)?.is_some() {
            union.push(item);
        } else {
            let inner = items(&item, name)?;
            let is_wagon =
                |item: &Any| item.is_instance_of::<PyString>() || item.try_iter().is_err();
            holds_wagons |= inner.first().is_some_and(is_wagon);
            union.push(PyList::new(value.py(), inner)?.into_any());
        }
    }
    match holds_wagons {
        _ if union.is_empty() => value_error!("{name}: there must be at least one"),
        true => Ok(vec![one(PyList::new(value.py(), union)?.as_any())?]),
        false => union.iter().map(one).collect(),
    }
}

/// The starts, which by default are the set with this `word`.
pub fn starts(layout: &Layout, value: Option<&Any>, word: &str) -> PyResult<Vec<Pattern>> {
    match value {
        Some(starts) => patterns(layout, starts, "starts"),
        None => Ok(vec![layout.pattern(word).or_raise()?]),
    }
}

/// The goals, which by default are the wagons in order.
pub fn goals(layout: &Layout, value: Option<&Any>) -> PyResult<Vec<Pattern>> {
    value.map_or_else(|| Ok(vec![layout.default_goal()]), |goals| patterns(layout, goals, "goals"))
}
