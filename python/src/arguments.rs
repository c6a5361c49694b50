//! Python's values as the library's.

use inglenook::puzzle::{Description, Layout, Pattern, Position, Wagon, parse_capacities};
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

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

/// A position as text, or as tracks of numbers.
pub fn position(layout: &Layout, value: &Any) -> PyResult<Position> {
    match text(value)? {
        Some(text) => layout.position(text).or_raise(),
        None => from_tracks(layout, value),
    }
}

/// The same, but in text a `?` is a wagon that none of `goals` names.
pub fn start(layout: &Layout, value: &Any, goals: &[Pattern]) -> PyResult<Position> {
    match text(value)? {
        Some(text) => layout.start(text, goals).or_raise(),
        None => from_tracks(layout, value),
    }
}

fn from_tracks(layout: &Layout, tracks: &Any) -> PyResult<Position> {
    let mut stacks = Vec::new();
    let mut placed = 0;
    for (track, wagons) in items(tracks, "a position")?.iter().enumerate() {
        let mut stack = Vec::new();
        for number in numbers(wagons, "a wagon")? {
            if !(1..=layout.wagons()).contains(&number) {
                value_error!("{number} is not among the wagons 1 to {}", layout.wagons());
            }
            stack.push((number - 1) as Wagon);
        }
        placed += stack.len();
        if placed > layout.wagons() {
            value_error!("the position has more than the layout's {} wagons", layout.wagons());
        }
        layout.turn_for_writing(track, &mut stack);
        stacks.push(stack);
    }
    Position::new(layout, stacks).or_raise()
}

/// One pattern or position, or several for a union.
pub fn patterns(layout: &Layout, value: &Any, name: &str) -> PyResult<Vec<Pattern>> {
    let one = |value: &Any| match text(value)? {
        Some(text) => layout.pattern(text).map_err(|error| error.within(name)).or_raise(),
        None => Ok(Pattern::from(&from_tracks(layout, value)?)),
    };
    if text(value)?.is_some() {
        return Ok(vec![one(value)?]);
    }
    // An iterator can be read only once, so each item that is not text becomes a list.
    let mut union = Vec::new();
    let mut holds_numbers = false;
    for item in items(value, name)? {
        value.py().check_signals()?;
        if text(&item)?.is_some() {
            union.push(item);
        } else {
            let inner = items(&item, name)?;
            holds_numbers |= inner.first().is_some_and(|first| first.try_iter().is_err());
            union.push(PyList::new(value.py(), inner)?.into_any());
        }
    }
    match holds_numbers {
        _ if union.is_empty() => value_error!("{name}: there must be at least one"),
        true => Ok(vec![one(PyList::new(value.py(), union)?.as_any())?]),
        false => union.iter().map(one).collect(),
    }
}

/// The goals, which by default are the wagons in order.
pub fn goals(layout: &Layout, value: Option<&Any>) -> PyResult<Vec<Pattern>> {
    value.map_or_else(|| Ok(vec![layout.default_goal()]), |goals| patterns(layout, goals, "goals"))
}
