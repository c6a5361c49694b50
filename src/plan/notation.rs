//! Plans as text: `m3 p2 home m2 p3 home`, or `0>2 1>0`.

use std::{fmt, io::Read, path::Path, str::FromStr};

use bytesize::ByteSize;
use itertools::Itertools;

use crate::control::check_free_memory;
use crate::error::{Error, Result, bad_input, too_large};
use crate::puzzle::Move;
use crate::sheet;

/// The most that [`Plan::read`] reads. No planner writes as much.
pub const MAX_PLAN_BYTES: u64 = 1 << 30;

/// A list of moves, which may or may not be legal.
///
/// It reads in any letter case, with or without `home`, and ignores punctuation between moves,
/// the numbers of a list and comments after `#`:
///
/// ```
/// let plan: inglenook::plan::Plan = "1. M3 P2, mh\n2. m2p3  # pick up the van".parse()?;
/// assert_eq!(plan.to_string(), "m3 p2 home m2 p3 home");
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan(pub(super) Vec<Move>);

impl Plan {
    /// The moves, in order.
    pub fn moves(&self) -> &[Move] {
        &self.0
    }

    /// Reads a plan from a file or a stream, which messages call `name`.
    pub fn read(source: impl Read, name: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        source.take(MAX_PLAN_BYTES + 1).read_to_end(&mut bytes).map_err(Error::file(name))?;
        if bytes.len() as u64 > MAX_PLAN_BYTES {
            too_large!("{}: a plan may take at most {}", name.display(), ByteSize(MAX_PLAN_BYTES));
        }
        check_free_memory(3 * bytes.len() as u128, "the plan")?;
        let text = sheet::decode(&bytes);
        String::from_utf8_lossy(&text).parse().map_err(|error: Error| error.within(name.display()))
    }
}

impl From<Vec<Move>> for Plan {
    fn from(moves: Vec<Move>) -> Self {
        Self(moves)
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().format(" ").fmt(out)
    }
}

impl serde::Serialize for Plan {
    /// As it displays.
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for Plan {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // Each move has one of these marks.
        let most = text.matches(['p', 'P', '>', '→']).count();
        check_free_memory((most * size_of::<Move>()) as u128, "the plan")?;
        let mut moves = Vec::with_capacity(most);
        let mut rest = Cursor(text);
        while rest.skip_punctuation() {
            let here = rest.0;
            if rest.word("home").or_else(|| rest.word("mh")).is_some() || rest.list_number() {
                continue;
            }
            let Some(step) = rest.step() else {
                let line = text[..text.len() - here.len()].matches('\n').count() + 1;
                let found: String =
                    here.chars().take_while(|c| !matches!(c, '\r' | '\n')).take(20).collect();
                bad_input!(
                    "line {line}, move {}: expected a move such as m3 p2 or 0>2, but found {found:?}",
                    moves.len() + 1
                );
            };
            moves.push(step);
        }
        Ok(Self(moves))
    }
}

/// The text that is still to be read.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a str);

impl Cursor<'_> {
    /// Says whether anything is left.
    fn skip_punctuation(&mut self) -> bool {
        loop {
            self.0 = self.0.trim_start_matches(|c: char| {
                c.is_whitespace() || matches!(c, ',' | ';' | '.' | '"' | '“' | '”' | '\u{feff}')
            });
            if self.word("#").is_none() {
                return !self.0.is_empty();
            }
            self.0 = self.0.trim_start_matches(|c| !matches!(c, '\r' | '\n'));
        }
    }

    fn word(&mut self, word: &str) -> Option<()> {
        let (head, rest) = self.0.trim_start().split_at_checked(word.len())?;
        head.eq_ignore_ascii_case(word).then(|| self.0 = rest)
    }

    fn number(&mut self) -> Option<usize> {
        let text = self.0.trim_start();
        self.0 = text.trim_start_matches(|c: char| c.is_ascii_digit());
        text[..text.len() - self.0.len()].parse().ok()
    }

    /// Skips `12.`, `12)` or `12:`, and says whether it was there.
    fn list_number(&mut self) -> bool {
        let mut ahead = *self;
        let rest = ahead.number().and_then(|_| ahead.0.strip_prefix(['.', ')', ':']));
        rest.map(|rest| self.0 = rest).is_some()
    }

    fn step(&mut self) -> Option<Move> {
        if self.word("m").is_some() {
            let siding = self.number()?;
            self.skip_punctuation();
            self.word("p")?;
            Some(Move::Shunt { siding, hold: self.number()? })
        } else {
            let from = self.number()?;
            [">", "->", "→"].into_iter().find_map(|arrow| self.word(arrow))?;
            Some(Move::Card { from, to: self.number()? })
        }
    }
}
