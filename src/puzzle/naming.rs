//! A start that says itself which wagons there are.

use itertools::Itertools;
use unicase::UniCase;

use super::layout::{Layout, MAX_WAGONS, Puzzle};
use super::names::{NAMELESS, Names};
use super::reading::{ZERO_ADVICE, advising_on_zero, has_zero_for_space, quoting};
use super::sets::Set;
use super::tokens::{self, Token, is_number};
use crate::error::{Error, Result, bad_input, too_large};
use crate::setting::Setting;

impl Layout {
    /// The layout with these tracks, the headshunt first, and the wagons that `start` has.
    ///
    /// They are the classic eight if `start` can be read so. Otherwise its numbers must come to 1
    /// to w, with each `?` filling a gap. Other words are names, numbered in alphabetical order. If
    /// all are in capitals and no track has two, and they are in no nested lists, they are read letter by letter.
    ///
    /// ```
    /// use inglenook::puzzle::{Layout, Puzzle};
    /// let layout = Layout::for_start(Puzzle::Cards, &[1, 2, 3], "|GB|R")?;
    /// assert_eq!(layout, Layout::cards(3, &[1, 2, 3])?.with_names(&["B", "G", "R"])?);
    /// # Ok::<(), inglenook::Error>(())
    /// ```
    pub fn for_start(puzzle: Puzzle, capacities: &[usize], start: &str) -> Result<Self> {
        advising_on_zero(start, |start| Self::for_start_as_typed(puzzle, capacities, start))
    }

    fn for_start_as_typed(puzzle: Puzzle, capacities: &[usize], start: &str) -> Result<Self> {
        let tracks = Tracks { puzzle, capacities };
        let smallest = tracks.with(1)?;
        let classic = tracks.with(Self::classic().wagons());
        if matches!(Set::named(start), Ok(Some(_))) {
            return classic;
        }
        let refusal = match classic.map(|classic| classic.start(start, &[]).map(|_| classic)) {
            Ok(Ok(classic)) => return Ok(classic),
            Ok(Err(refusal)) => Some(refusal),
            Err(_) => None,
        };

        let tokens = tokens::tracks(start).map_err(quoting(start))?;
        if tokens.len() != smallest.tracks()
            && let Some(refusal) = refusal
        {
            return Err(refusal);
        }
        let all = tokens.concat();
        let layout = if all.iter().all(|token| ends(token).all(is_number)) {
            tracks.numbered(start, &all, refusal)?
        } else {
            tracks.named(start, &tokens).map_err(quoting(start))?
        };
        layout.start(start, &[])?;
        Ok(layout)
    }
}

/// A layout that has no wagons yet.
struct Tracks<'a> {
    puzzle: Puzzle,
    capacities: &'a [usize],
}

impl Tracks<'_> {
    fn with(&self, wagons: usize) -> Result<Layout> {
        Layout::new(self.puzzle, wagons, self.capacities.to_vec())
    }

    /// The same, but it blames the start, since no number of wagons was given.
    fn holding(&self, wagons: usize) -> Result<Layout> {
        let room: usize = self.capacities.iter().sum();
        let most = room - usize::from(self.puzzle == Puzzle::Inglenook);
        if wagons > MAX_WAGONS {
            too_large!("the start has more than the limit of {MAX_WAGONS} wagons");
        }
        if !(1..=most).contains(&wagons) {
            bad_input!("this has {wagons} wagons, but these tracks can have 1 to {most}");
        }
        self.with(wagons)
    }

    /// The layout of a start that has only numbers. `refusal` is why the classic wagons failed.
    fn numbered(&self, start: &str, tokens: &[Token], refusal: Option<Error>) -> Result<Layout> {
        let classic = Layout::classic().wagons();
        let as_words = numbers(tokens, false);
        let as_digits = numbers(tokens, !tokens::is_nested(start));
        let Some(wagons) = [&as_words, &as_digits].into_iter().find(|list| flaw(list).is_none())
        else {
            if let Some(refusal) = refusal.filter(|_| as_digits.len() <= classic) {
                return Err(refusal);
            }
            let is_digits = |list: &[Option<usize>]| list.len() < 10;
            let likelier = if is_digits(&as_digits) || tokens.len() <= self.capacities.len() {
                &as_digits
            } else {
                &as_words
            };
            let zero = tokens.iter().flat_map(ends).any(has_zero_for_space);
            let cause = if zero { ZERO_ADVICE.into() } else { flaw(likelier).unwrap_or_default() };
            bad_input!("{start:?}: {cause}");
        };
        let wagons = wagons.len();
        let layout = self.holding(wagons).map_err(quoting(start))?;
        if self.puzzle == Puzzle::Inglenook && wagons < classic && !tokens.contains(&Token::Run) {
            bad_input!(
                "{start:?} has {wagons} of the classic {classic} wagons; add the rest, or if these are all, give {} {wagons}",
                Setting::Wagons
            );
        }
        match refusal {
            Some(refusal) if tokens.contains(&Token::Run) => Err(refusal),
            _ => Ok(layout),
        }
    }

    /// The layout of a start that has names.
    fn named(&self, start: &str, tracks: &[Vec<Token>]) -> Result<Layout> {
        let words = tracks.iter().flatten().flat_map(ends).collect_vec();
        if let Some(range) = tracks.iter().flatten().find(|it| matches!(it, Token::Range(..))) {
            if let Some(end) = ends(range).find(|end| tokens::formula_in_w(end).is_some()) {
                bad_input!(
                    "{end} in a range needs {}, or else {}",
                    Setting::Wagons,
                    Setting::Names
                );
            }
            bad_input!("a range of names needs their order, which {} gives", Setting::Names);
        }
        if words.iter().any(|word| word.bytes().all(|digit| digit == b'0')) {
            bad_input!("{ZERO_ADVICE}");
        }
        let numbered = words.iter().filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        if let Some(odd) = numbered.min_by_key(|word| is_number(word)) {
            bad_input!(
                "this mixes names with numbers, as in {odd:?}; number all the wagons, or list their names in {}",
                Setting::Names
            );
        }
        check_spaces(start)?;

        let is_pair = |pair: &[Token]| matches!(pair, [Token::Text(_), Token::Text(_)]);
        let by_letter = !tokens::is_nested(start)
            && words.iter().all(|word| word.chars().all(char::is_uppercase))
            && !tracks.iter().any(|track| track.windows(2).any(is_pair));
        let mut names = if by_letter {
            words.iter().flat_map(|word| word.chars().map(String::from)).collect_vec()
        } else {
            words.iter().map(|&word| word.to_owned()).collect_vec()
        };
        names.sort_by(|a, b| UniCase::new(a).cmp(&UniCase::new(b)));
        let nameless = tracks.iter().flatten().filter(|&&token| token == Token::Any).count();

        let is_split = names.len() > words.len();
        names.resize(names.len() + nameless, NAMELESS.to_owned());
        let layout = self.holding(names.len()).and_then(|layout| {
            let layout = layout.named(Names::new(&names)?);
            // Only now is it known whether the letters fit on their tracks.
            if by_letter && tracks.len() == layout.tracks() {
                let length = |track: &Vec<Token>| {
                    let letters = |token: &Token| match token {
                        Token::Text(text) => text.chars().count(),
                        _ => usize::from(*token == Token::Any),
                    };
                    let length = track.iter().map(letters).sum();
                    length..=length
                };
                layout.check_lengths(tracks.iter().map(length), &[])?;
            }
            Ok(layout)
        });
        match layout {
            Err(Error::BadInput(cause)) if is_split => bad_input!(
                "{cause}. Capitals are read letter by letter, so type longer names in lower case"
            ),
            layout => layout,
        }
    }
}

/// Refuses `Brake Van, Tank`, where commas part the wagons and so a space is within a name.
fn check_spaces(start: &str) -> Result<()> {
    for track in tokens::split(start)?.into_iter().filter(|track| track.contains(',')) {
        for name in track.split(',').map(str::trim) {
            let words = name.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
            let words = words.collect_vec();
            if words.len() > 1 {
                bad_input!("a name has no spaces, so type {} for {name:?}", words.join("_"));
            }
        }
    }
    Ok(())
}

/// The texts in a token.
fn ends<'a>(token: &Token<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let texts = match *token {
        Token::Text(text) => [Some(text), None],
        Token::Range(first, last) => [Some(first), Some(last)],
        Token::Any | Token::Run => [None, None],
    };
    texts.into_iter().flatten()
}

/// The number of each wagon in `tokens`, or `None` for a `?`. It stops once there are too many.
fn numbers(tokens: &[Token], by_digit: bool) -> Vec<Option<usize>> {
    let number = |text: &str| text.parse().unwrap_or(usize::MAX);
    let mut numbers = Vec::new();
    for &token in tokens {
        match token {
            Token::Text(text) if by_digit => {
                numbers.extend(text.bytes().map(|digit| Some(usize::from(digit - b'0'))));
            }
            Token::Text(text) if text.starts_with('0') => numbers.push(Some(0)),
            Token::Text(text) => numbers.push(Some(number(text))),
            Token::Range(first, last) => {
                let range = number(first).min(number(last))..=number(first).max(number(last));
                numbers.extend(range.take(MAX_WAGONS + 1).map(Some));
            }
            Token::Any => numbers.push(None),
            Token::Run => {}
        }
        if numbers.len() > MAX_WAGONS {
            break;
        }
    }
    numbers
}

/// Why these numbers do not come to 1 to w, if they do not.
fn flaw(numbers: &[Option<usize>]) -> Option<String> {
    let wagons = numbers.len();
    let given = || numbers.iter().flatten();
    let cause = if let Some(twice) = given().duplicates().next() {
        format!("{twice} appears twice")
    } else {
        format!("one is {}", given().find(|number| !(1..=wagons).contains(number))?)
    };
    Some(format!(
        "these {wagons} wagons must be numbered 1 to {wagons}, but {cause}; for other labels, list them in {}",
        Setting::Names
    ))
}
