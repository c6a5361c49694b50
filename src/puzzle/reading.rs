//! Positions and patterns from text, with advice on what to type where the text is refused.

use itertools::Itertools;

use super::layout::{Layout, MAX_WAGONS};
use super::names::Wagon;
use super::pattern::{Pattern, Word};
use super::position::Position;
use super::sets::Set;
use super::tokens::{self, Token, formula_in_w, is_number, names_tracks};
use crate::error::{Error, Result, bad_input};
use crate::formula::Formula;
use crate::setting::Setting;

/// What the text is to give, which decides the advice.
#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Position,
    Pattern,
}

impl Layout {
    /// Reads a pattern, or the word for a [`Set`].
    pub fn pattern(&self, text: &str) -> Result<Pattern> {
        self.read(text, Expected::Pattern).map_err(quoting(text))
    }

    /// The same for text that is tried on many layouts. It gives `None` if the set is empty on this
    /// one, and fails only if the text would be wrong on any.
    pub fn pattern_if_any(&self, text: &str) -> Result<Option<Pattern>> {
        match self.pattern(text) {
            Ok(pattern) => Ok(Some(pattern)),
            Err(_) if self.is_well_formed(text) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Reads a position. Wagons that are alike are numbered in writing order.
    pub fn position(&self, text: &str) -> Result<Position> {
        let pattern = self.read(text, Expected::Position).map_err(quoting(text))?;
        let is_nameless = |wagon| Word::naming(self, wagon) == Word::Any;
        let position = self.first_match(&pattern);
        match position {
            Some((position, spare)) if spare.iter().copied().all(is_nameless) => Ok(position),
            _ => bad_input!("{text:?} has wildcards, but one position is needed"),
        }
    }

    /// Reads the start of a plan: a position in which `?` is some wagon that neither it nor any of
    /// `goals` names, so that it cannot matter which.
    ///
    /// ```
    /// let classic = inglenook::puzzle::Layout::classic();
    /// let start = classic.start("||478|?6??5", &[classic.pattern("train")?])?;
    /// assert_eq!(start.to_string(), "| | 4 7 8 | 1 6 2 3 5");
    /// # Ok::<(), inglenook::Error>(())
    /// ```
    pub fn start(&self, text: &str, goals: &[Pattern]) -> Result<Position> {
        self.check_patterns(goals)?;
        let pattern = self.read(text, Expected::Position).map_err(quoting(text))?;
        let Some((position, spare)) = self.first_match(&pattern) else {
            bad_input!(
                "{text:?} has a *, but a start is one position; type a ? for each wagon that the goal does not name"
            );
        };
        if spare.is_empty() {
            return Ok(position);
        }
        let is_spare = |wagon: &Wagon| spare.binary_search(wagon).is_ok();
        if let Some(wagon) = goals.iter().flat_map(Pattern::named).filter(is_spare).min() {
            bad_input!(
                "{text:?} does not say where wagon {} is, but the goal names it; put it in the place of a ?, or give {} a goal that leaves it out",
                self.name(wagon),
                Setting::To
            );
        }
        Ok(position)
    }

    /// Gives each word, in writing order, the first wagon that is left for it. Returns also the
    /// wagons that `?` took, in order. There is no such position if the pattern has a `*`.
    fn first_match(&self, pattern: &Pattern) -> Option<(Position, Vec<Wagon>)> {
        if let Some(position) = pattern.as_position() {
            return Some((position, Vec::new()));
        }
        if pattern.words().contains(&Word::Run) {
            return None;
        }
        let mut taken = vec![false; self.wagons()];
        let mut tracks = Vec::new();
        for (track, words) in pattern.stacks().iter().enumerate() {
            let mut words = words.clone();
            self.turn_for_writing(track, &mut words);
            let take = |word: Word| {
                let wagon = word.wagons(self).find(|&wagon| !taken[usize::from(wagon)])?;
                taken[usize::from(wagon)] = true;
                Some(wagon)
            };
            tracks.push(words.into_iter().map(take).collect_vec());
        }
        let spare =
            taken.iter().positions(|&taken| !taken).map(|wagon| wagon as Wagon).collect_vec();
        let mut left = spare.iter().copied();
        let mut stacks = Vec::new();
        for (track, wagons) in tracks.into_iter().enumerate() {
            let wagons = wagons.into_iter().map(|wagon| wagon.or_else(|| left.next()));
            let mut stack: Vec<Wagon> = wagons.collect::<Option<_>>()?;
            self.turn_for_writing(track, &mut stack);
            stacks.push(stack);
        }
        Some((Position::from_valid(self, stacks), spare))
    }

    fn read(&self, text: &str, expected: Expected) -> Result<Pattern> {
        advising_on_zero(text, |text| self.read_as_typed(text, expected))
    }

    fn read_as_typed(&self, text: &str, expected: Expected) -> Result<Pattern> {
        if !names_tracks(text)
            && let Some(set) = Set::named_on(text, self)?
        {
            return set.pattern(self);
        }
        let tracks = tokens::tracks(text)?;
        if let [train] = &tracks[..] {
            bad_input!(
                "the layout has {} tracks, separated by |, but this has 1; {}",
                self.tracks(),
                self.advice_on_bare(train, expected)
            );
        }
        self.check_track_count(tracks.len())?;
        if tokens::is_nested(text) {
            for &token in tracks.iter().flatten() {
                if let Token::Text(item) = token
                    && self.wagon_called(item).is_none()
                {
                    return Err(self.unknown(item, &[]));
                }
            }
        }
        let mut stacks = Vec::with_capacity(tracks.len());
        let mut placed = 0;
        for (track, tokens) in tracks.iter().enumerate() {
            let mut words = self.words(tokens, placed)?;
            placed += Word::lengths(&words, 0).start();
            self.turn_for_writing(track, &mut words);
            stacks.push(words);
        }
        let is_short = placed < self.wagons() && !stacks.iter().flatten().contains(&Word::Run);
        Pattern::new(self, stacks).map_err(|error| match expected {
            Expected::Pattern if is_short => {
                Error::BadInput(format!("{error}; type * on the tracks where the rest may stand"))
            }
            _ => error,
        })
    }

    /// The words of one track, after tracks that have `placed` wagons in all.
    fn words(&self, tokens: &[Token], placed: usize) -> Result<Vec<Word>> {
        let mut words = Vec::with_capacity(tokens.len());
        let mut placed = placed;
        for (index, &token) in tokens.iter().enumerate() {
            match token {
                Token::Any => words.push(Word::Any),
                Token::Run => words.push(Word::Run),
                Token::Text(text) => {
                    if self.read_text(text, &mut words).is_none() {
                        return Err(self.unknown(text, &tokens[index + 1..]));
                    }
                }
                Token::Range(first, last) => {
                    let range = self.range(first, last)?;
                    // A short text could otherwise fill the memory.
                    placed += range.len();
                    if placed > 2 * MAX_WAGONS {
                        bad_input!("this places more wagons than the layout's {}", self.wagons());
                    }
                    words.extend(range.into_iter().map(|wagon| Word::naming(self, wagon)));
                }
            }
        }
        Ok(words)
    }

    /// Adds the wagon that `text` names, or else one for each of its letters.
    fn read_text(&self, text: &str, words: &mut Vec<Word>) -> Option<()> {
        if let Some(wagon) = self.wagon_called(text) {
            words.push(Word::naming(self, wagon));
            return Some(());
        }
        for letter in text.chars() {
            let wagon = self.wagon_called(letter.encode_utf8(&mut [0; 4]))?;
            words.push(Word::naming(self, wagon));
        }
        Some(())
    }

    fn range(&self, first: &str, last: &str) -> Result<Vec<Wagon>> {
        // An end that is a formula gives a wagon's number, and then so may the other end.
        let is_formula = |text| self.wagon_called(text).is_none() && formula_in_w(text).is_some();
        let is_by_number = is_formula(first) || is_formula(last);
        let end = |text| match self.wagon_called(text) {
            Some(wagon) if self.alike(wagon).len() == 1 => Ok(wagon),
            Some(_) => bad_input!("several wagons are called {text}, so it cannot end a range"),
            None if is_by_number && (is_formula(text) || is_number(text)) => {
                match Formula::parse(text, &["w"])?.count(&[("w", self.wagons())])? {
                    number if (1..=self.wagons()).contains(&number) => Ok((number - 1) as Wagon),
                    _ => bad_input!("{text} is not among the wagons 1 to {}", self.wagons()),
                }
            }
            None => Err(self.unknown(text, &[])),
        };
        let (first, last) = (end(first)?, end(last)?);
        Ok(if first <= last { (first..=last).collect() } else { (last..=first).rev().collect() })
    }

    /// The first wagon with this name or number.
    fn wagon_called(&self, text: &str) -> Option<Wagon> {
        if let Some(names) = self.names() {
            return names.find(text);
        }
        if text.starts_with(['+', '0']) {
            return None;
        }
        let number: Wagon = text.parse().ok()?;
        (usize::from(number) <= self.wagons()).then(|| number - 1)
    }

    /// Why `text`, which the tokens `after` follow, is no wagon.
    fn unknown(&self, text: &str, after: &[Token]) -> Error {
        let mut message = match self.names() {
            Some(_) => format!("no wagon is called {text:?}"),
            None => format!("{text:?} is not among the wagons 1 to {}", self.wagons()),
        };
        let mut joined = text.to_owned();
        for token in after.iter().take(3) {
            let Token::Text(next) = token else { break };
            joined = format!("{joined}_{next}");
            if self.wagon_called(&joined).is_some() {
                return Error::BadInput(format!(
                    "{message}; a name has no spaces, so type {joined}"
                ));
            }
        }
        if has_zero_for_space(text) {
            message = format!("{message}; {ZERO_ADVICE}");
        } else if self.names().is_none() && text.chars().all(char::is_alphabetic) {
            message = format!("{message}; {} gives them names", Setting::Names);
        }
        Error::BadInput(message)
    }

    /// What to type in place of wagons that have no `|` among them.
    fn advice_on_bare(&self, tokens: &[Token], expected: Expected) -> String {
        let words = self.words(tokens, 0).unwrap_or_default();
        if expected == Expected::Pattern
            && !words.is_empty()
            && let Ok(train) = self.train(words.clone())
        {
            let track = self.track_name(self.longest_track());
            return format!("for that train in {track}, type '{train}'");
        }
        if let Some(spare) = self.wagons().checked_sub(words.len())
            && !words.is_empty()
        {
            let words = [vec![Word::Any; spare], words].concat();
            let places = self.longest_filled();
            let lay = |stack: &Vec<Wagon>| stack.iter().map(|&at| words[usize::from(at)]).collect();
            if let Ok(pattern) = Pattern::new(self, places.stacks().iter().map(lay).collect()) {
                return format!("say where the wagons stand, as in '{pattern}'");
            }
        }
        let example = self.sorted();
        match expected {
            Expected::Position => format!("type a position such as '{example}'"),
            Expected::Pattern => format!(
                "type a pattern such as '{example}', or anywhere, sorted, reversed, shuffled, train or train:K"
            ),
        }
    }

    /// Whether `text` could be a pattern if there were other tracks, or another number of wagons.
    fn is_well_formed(&self, text: &str) -> bool {
        if !names_tracks(text) {
            return matches!(Set::named_on(text, self), Ok(Some(_)));
        }
        let is_wagon = |text: &str| match self.names() {
            Some(_) => self.read_text(text, &mut Vec::new()).is_some(),
            None => is_number(text) && !text.starts_with('0'),
        };
        let is_sound = |token: &Token| match *token {
            Token::Text(text) => is_wagon(text),
            Token::Range(first, last) => {
                [first, last].into_iter().all(|end| is_wagon(end) || formula_in_w(end).is_some())
            }
            Token::Any | Token::Run => true,
        };
        tokens::tracks(text).is_ok_and(|tracks| tracks.iter().flatten().all(is_sound))
    }
}

pub(super) const ZERO_ADVICE: &str =
    "wagons count from 1, so for a free space type nothing in place of 0";

/// Reads `text`. If it is refused and has a 0, which may be a free space or else the first wagon,
/// the error offers each of these meanings that can be read.
pub(super) fn advising_on_zero<T>(text: &str, read: impl Fn(&str) -> Result<T>) -> Result<T> {
    let mut message = match read(text) {
        Err(Error::BadInput(message))
            if message.contains(ZERO_ADVICE) && !message.contains(". If 0") =>
        {
            message
        }
        outcome => return outcome,
    };
    let tried = |change| tokens::renumbered(text, change).filter(|text| read(text).is_ok());
    let without_zeros = tried(|number| number.trim_start_matches('0').into())
        .or_else(|| tried(|digits| digits.replace('0', "")));
    if let Some(text) = without_zeros {
        message += &format!(". If 0 is a free space, type '{text}'");
    }
    let next = |number: &str| number.parse().map_or(0, |it: u32| u64::from(it) + 1).to_string();
    if let Some(text) = tried(next) {
        message += &format!(". If 0 is a wagon, type '{text}'");
    }
    Err(Error::BadInput(message))
}

/// Whether this is a number such as `0`, `0012` or `120`, which is likelier than a wagon to hold a
/// free space.
pub(super) fn has_zero_for_space(text: &str) -> bool {
    is_number(text) && (text.starts_with('0') || text.len() > 2 && text.contains('0'))
}

/// For `map_err`: says which text was refused.
pub(super) fn quoting(text: &str) -> impl FnOnce(Error) -> Error {
    move |error| error.within(format_args!("{text:?}"))
}
