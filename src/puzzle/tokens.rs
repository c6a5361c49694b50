//! The pieces of a typed position, pattern or list, as far as they mean the same on any layout.

use itertools::Itertools;

use crate::error::{Result, bad_input};
use crate::formula::{Formula, MAX_LENGTH};

/// Marks of a free space: the hyphen, and what typesetters turn it into.
const DASHES: [char; 4] = ['-', '–', '—', '−'];
const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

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

/// The tokens of each track, in writing order.
pub(super) fn tracks(text: &str) -> Result<Vec<Vec<Token<'_>>>> {
    let has_formulas = text.contains("..") && text.contains(['w', 'W']);
    let is_list_bracket = |letter| OPENING.contains(&letter) || CLOSING.contains(&letter);
    if text.contains(|letter| is_list_bracket(letter) && !(has_formulas && "()".contains(letter))) {
        let advice = without_brackets(text);
        bad_input!("tracks are separated by |, and have no brackets; type '{advice}'");
    }
    text.split('|').map(track).collect()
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

/// Lists such as `[[1, 2], [], [3]]` in the notation: the innermost are the tracks.
fn without_brackets(text: &str) -> String {
    let is_clutter = |letter| {
        is_separator(letter)
            || OPENING.contains(&letter)
            || CLOSING.contains(&letter)
            || matches!(letter, '\'' | '"')
    };
    let tracks = if text.contains('|') {
        text.split('|').collect_vec()
    } else {
        text.split(OPENING).filter_map(|list| Some(list.split_once(CLOSING)?.0)).collect()
    };
    let words = |track: &&str| track.split(is_clutter).filter(|word| !word.is_empty()).join(" ");
    tracks.iter().map(words).join("|")
}

/// Reads the capacities of some tracks: `5,3,3`, or `5-3-3` as modellers write them.
///
/// ```
/// assert_eq!(inglenook::puzzle::parse_capacities("5-3-3")?, [5, 3, 3]);
/// # Ok::<(), inglenook::Error>(())
/// ```
pub fn parse_capacities(text: &str) -> Result<Vec<usize>> {
    let separators: &[char] = if text.contains(',') { &[','] } else { &DASHES };
    match text.split(separators).map(|capacity| capacity.trim().parse()).collect() {
        Ok(capacities) => Ok(capacities),
        Err(_) => bad_input!("{text:?} is not a list of capacities, such as 5,3,3 or 5-3-3"),
    }
}
