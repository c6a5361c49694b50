//! The pieces of a typed position, pattern or list, as far as they mean the same on any layout.

use std::fmt;

use itertools::Itertools;

use crate::error::{Result, bad_input};
use crate::formula::{Formula, MAX_LENGTH};

/// Marks of a free space: the hyphen, and what typesetters turn it into.
const DASHES: [char; 4] = ['-', '–', '—', '−'];
const BRACKETS: [char; 6] = ['(', ')', '[', ']', '{', '}'];
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// One piece of a track.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A name or a number, or several with no spaces between them.
    Text(&'a str),
    /// `1..5`, or `w-1..1`.
    Range(&'a str, &'a str),
    /// `?`.
    Any,
    /// `*`.
    Run,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => out.write_str(text),
            Self::Range(first, last) => write!(out, "{first}..{last}"),
            Self::Any => out.write_str("?"),
            Self::Run => out.write_str("*"),
        }
    }
}

/// The tokens of each track, in writing order.
pub(super) fn tracks(text: &str) -> Result<Vec<Vec<Token<'_>>>> {
    let read = if is_nested(text) { listed } else { track };
    split(text)?.into_iter().map(read).collect()
}

/// Whether `text` is written track by track, and is no word for a set.
pub(crate) fn names_tracks(text: &str) -> bool {
    text.contains('|') || is_nested(text)
}

/// Whether it is lists such as `[[1, 2], [], [3]]`. Each of their items is one wagon, and is never
/// read letter by letter.
pub(super) fn is_nested(text: &str) -> bool {
    !text.contains('|') && text.trim_start().starts_with(list_brackets(text))
}

/// Round brackets belong to the ranges, if those may have formulas.
fn list_brackets(text: &str) -> &'static [char] {
    let has_formulas = text.contains("..") && text.contains(['w', 'W']);
    if has_formulas { &BRACKETS[2..] } else { &BRACKETS }
}

/// The text of each track.
pub(super) fn split(text: &str) -> Result<Vec<&str>> {
    let brackets = list_brackets(text);
    if !is_nested(text) {
        let is_clutter = |letter: char| letter.is_whitespace() || brackets.contains(&letter);
        return Ok(text.split('|').map(|track| track.trim_matches(is_clutter)).collect());
    }
    // Each bracket, with whether it opens, and the text that follows it.
    let opens = text.matches(brackets).map(|bracket| "([{".contains(bracket));
    let pieces = opens.zip(text.split(brackets).skip(1)).collect_vec();
    let is_gap = |gap: &str| gap.chars().all(|letter| is_separator(letter) || letter == ';');
    let lists = match &pieces[..] {
        [(true, before), lists @ .., (false, after)]
            if lists.first().is_some_and(|list| list.0) && is_gap(before) && is_gap(after) =>
        {
            lists
        }
        lists => lists,
    };
    let list = |pair: &[(bool, _)]| match *pair {
        [(true, list), (false, gap)] if is_gap(gap) => Ok(list),
        _ => bad_input!("give one list for each track, as in [[1,2],[3],[]], or else type 1 2|3|"),
    };
    lists.chunks(2).map(list).collect()
}

/// One track as a program prints it: its names may be quoted, and its free spaces null.
fn listed(list: &str) -> Result<Vec<Token<'_>>> {
    let is_negative = |item: &str| item.trim().parse::<i64>().is_ok_and(|number| number < 0);
    if let Some(item) = list.split(',').find(|item| is_negative(item)) {
        bad_input!("{} is no wagon; leave a free space out", item.trim());
    }
    let mut tokens = Vec::new();
    for (piece, is_quoted) in list.split(QUOTES).zip([false, true].into_iter().cycle()) {
        let mut own = track(piece)?;
        if !is_quoted {
            own.retain(|token| !matches!(token, Token::Text("null" | "None")));
        } else if own.len() > 1 {
            bad_input!("a name has no spaces, so type {} for {piece:?}", own.iter().format("_"));
        }
        tokens.extend(own);
    }
    Ok(tokens)
}

/// `text` in the same notation, with each number changed. One that becomes empty is left out.
pub(super) fn renumbered(text: &str, change: fn(&str) -> String) -> Option<String> {
    let word = |token: &Token| match *token {
        Token::Text(number) if is_number(number) => change(number),
        Token::Range(first, last) if is_number(first) && is_number(last) => {
            format!("{}..{}", change(first), change(last))
        }
        _ => token.to_string(),
    };
    let track = |tokens: &Vec<Token>, separator| {
        tokens.iter().map(word).filter(|word| !word.is_empty()).join(separator)
    };
    let tracks = tracks(text).ok()?;
    Some(if is_nested(text) {
        format!("[[{}]]", tracks.iter().map(|tokens| track(tokens, ",")).format("],["))
    } else {
        tracks.iter().map(|tokens| track(tokens, " ")).join("|")
    })
}

fn track(text: &str) -> Result<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut after_dash = false;
    let mut rest = text.trim_start_matches(is_separator);
    while let Some(first) = rest.chars().next() {
        let (token, after) = match first {
            '?' => (Some(Token::Any), &rest[1..]),
            '*' => (Some(Token::Run), &rest[1..]),
            _ if DASHES.contains(&first) => (None, &rest[first.len_utf8()..]),
            _ => text_or_range(rest).map(|(token, after)| (Some(token), after))?,
        };
        if let (true, Some(&before), Some(token)) = (after_dash, tokens.last(), token) {
            check_free_space(before, token)?;
        }
        after_dash = token.is_none();
        tokens.extend(token);
        rest = after.trim_start_matches(is_separator);
    }
    Ok(tokens)
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || letter == ','
}

/// The first token of `text`, and what follows it.
fn text_or_range(text: &str) -> Result<(Token<'_>, &str)> {
    let opens_range = |(_, rest): &(&str, &str)| rest.trim_start().starts_with("..");
    let (first, rest) = split_formula(text).filter(opens_range).unwrap_or_else(|| split_word(text));
    let Some(rest) = rest.trim_start().strip_prefix("..").map(str::trim_start) else {
        return Ok((Token::Text(first), rest));
    };
    let (last, rest) = split_formula(rest).unwrap_or_else(|| split_word(rest));
    if first.is_empty() || last.is_empty() {
        bad_input!("a range has a wagon at each end, as in 1..5");
    }
    Ok((Token::Range(first, last), rest))
}

/// `text` as a formula, if it is one in which w occurs.
pub(super) fn formula_in_w(text: &str) -> Option<Formula> {
    let formula = text.contains(['w', 'W']).then(|| Formula::parse(text, &["w"]))?;
    formula.ok().filter(|formula| !formula.variables().is_empty())
}

/// The formula in w with which `text` starts, if it does. Outside its brackets it ends where a word
/// would, except at a dash that subtracts.
fn split_formula(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    let mut ends_formula = |&(at, letter): &(usize, char)| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        text[at..].starts_with("..")
            || depth <= 0 && (is_separator(letter) || "?*".contains(letter))
    };
    let letters = text.char_indices().take(MAX_LENGTH + 1).take_while(|it| !ends_formula(it));
    let length = letters.map(|(_, letter)| letter.len_utf8()).sum();
    let formula = text[..length].trim_end_matches(DASHES);
    formula_in_w(formula).map(|_| text.split_at(formula.len()))
}

fn split_word(text: &str) -> (&str, &str) {
    let ends_word = |&(at, letter): &(usize, char)| {
        is_separator(letter)
            || DASHES.contains(&letter)
            || matches!(letter, '?' | '*')
            || text[at..].starts_with("..")
    };
    text.split_at(text.char_indices().find(ends_word).map_or(text.len(), |(at, _)| at))
}

/// Refuses a dash between these tokens, unless one of them may stand for no wagon.
fn check_free_space(before: Token, after: Token) -> Result<()> {
    let advice = match (before, after) {
        (Token::Run, _) | (_, Token::Run) => return Ok(()),
        (Token::Text(a), Token::Text(b)) if is_number(a) && is_number(b) => {
            format!("type {a}..{b} for a range, or {a} {b} for just those")
        }
        (Token::Text(a), Token::Text(b)) => {
            format!("type {a} {b} for two wagons, or {a}_{b} for one")
        }
        _ => "leave it out".to_owned(),
    };
    bad_input!("a dash is a free space, and none lies between two wagons; {advice}")
}

pub(super) fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads the capacities of some tracks: `5,3,3`, `5 3 3`, or `5-3-3` as modellers write them.
///
/// ```
/// assert_eq!(inglenook::puzzle::parse_capacities("5-3-3")?, [5, 3, 3]);
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn parse_capacities(text: &str) -> Result<Vec<usize>> {
    let separators: &[char] = if text.contains(',') { &[','] } else { &DASHES };
    let list = text.trim().trim_matches(BRACKETS);
    let capacities = match list.split(separators).collect_vec()[..] {
        [spaced] if !spaced.trim().is_empty() => spaced.split_whitespace().collect(),
        ref capacities => capacities.to_vec(),
    };
    match capacities.iter().map(|capacity| capacity.trim().parse()).collect() {
        Ok(capacities) => Ok(capacities),
        Err(_) => bad_input!("{text:?} is not a list of capacities, such as 5,3,3 or 5-3-3"),
    }
}
