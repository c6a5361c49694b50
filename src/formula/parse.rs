//! Reading a formula, by recursive descent:
//!
//! ```text
//! sum     = [+ | -] product {(+ | -) product}
//! product = power {[* | / | mod] power}
//! power   = atom [^ atom]
//! atom    = number | name | ( sum ) | function ( sum {, sum} )
//! ```

use itertools::Itertools;

use super::{Extreme, FUNCTIONS, Formula, Number, Operator, SIZES, SUPERSCRIPTS};
use crate::error::{Result, bad_input};

/// The most characters in a formula.
pub const MAX_LENGTH: usize = 200;
const OTHER_WORDS: [&str; 5] = ["max", "min", "mod", "e", "pi"];

impl Formula {
    /// Reads a formula whose variables are among `names`.
    pub fn parse(text: &str, names: &[&str]) -> Result<Self> {
        Self::parse_with(text, &|word| names.contains(&word), &names.join(", "))
    }

    /// Reads a formula whose variables, in lower case, pass `is_name`. A refusal says that they are
    /// `described` so.
    pub fn parse_with(text: &str, is_name: &dyn Fn(&str) -> bool, described: &str) -> Result<Self> {
        if text.chars().count() > MAX_LENGTH {
            bad_input!("a formula may have {MAX_LENGTH} characters");
        }
        let plain = in_ascii(text);
        let words = words(&plain, is_name);
        let mut parser = Parser { rest: &words, is_name, described };
        let formula = parser.sum().and_then(|formula| match parser.rest {
            [] => Ok(formula),
            _ => parser.refuse(),
        });
        formula.map_err(|error| error.within(format_args!("{text:?} is not a number or a formula")))
    }
}

/// A formula that was copied from print, as it would be typed.
fn in_ascii(text: &str) -> String {
    let mut plain = String::new();
    let mut is_raised = false;
    for c in text.to_lowercase().replace("**", "^").chars() {
        let digit = SUPERSCRIPTS.iter().position(|&raised| raised == c);
        match (c, digit) {
            (_, Some(digit)) if is_raised => plain += &digit.to_string(),
            (_, Some(digit)) => plain += &format!("^{digit}"),
            ('−' | '–', _) => plain.push('-'),
            ('·' | '×', _) => plain.push('*'),
            ('%', _) => plain += " mod ",
            ('π', _) => plain += " pi ",
            ('⌈', _) => plain += " ceil(",
            ('⌊', _) => plain += " floor(",
            ('⌉' | '⌋', _) => plain.push(')'),
            _ => plain.push(c),
        }
        is_raised = digit.is_some();
    }
    plain
}

/// The numbers, names and signs.
fn words<'a>(text: &'a str, is_name: &dyn Fn(&str) -> bool) -> Vec<&'a str> {
    let mut words = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if is_number(rest) {
            length_of_number(rest)
        } else if first.is_alphabetic() {
            let run = &rest[..length_of(rest, |c| c.is_alphanumeric() || c == '_')];
            length_of_name(run, is_name).unwrap_or(run.len())
        } else {
            first.len_utf8()
        };
        words.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    words
}

fn length_of(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit() || c == '.')
}

fn length_of_number(text: &str) -> usize {
    let mantissa = length_of(text, |c| c.is_ascii_digit() || c == '.');
    let Some(signed) = text[mantissa..].strip_prefix('e') else { return mantissa };
    let exponent = signed.strip_prefix(['-', '+']).unwrap_or(signed);
    match length_of(exponent, |c| c.is_ascii_digit()) {
        0 => mantissa,
        digits => text.len() - exponent.len() + digits,
    }
}

/// How much of a run of letters and digits is its first word, if it is made of words. It may be
/// several, as in `wh`, `wlog` or `mod2`.
fn length_of_name(run: &str, is_name: &dyn Fn(&str) -> bool) -> Option<usize> {
    let is_function = FUNCTIONS.iter().any(|function| function.name == run);
    if is_name(run) || is_function || OTHER_WORDS.contains(&run) {
        return Some(run.len());
    }
    let mut leaders = SIZES.into_iter().filter(|size| is_name(size)).chain(["mod"]);
    let (first, rest) = leaders.find_map(|first| Some((first, run.strip_prefix(first)?)))?;
    (is_number(rest) || length_of_name(rest, is_name).is_some()).then_some(first.len())
}

fn number(word: &str) -> Option<Number> {
    let (mantissa, exponent) = word.split_once('e').unwrap_or((word, "0"));
    let (units, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - fraction.len() as i32;
    Number::decimal([units, fraction].concat().parse().ok()?, exponent)
}

struct Parser<'a> {
    rest: &'a [&'a str],
    is_name: &'a dyn Fn(&str) -> bool,
    described: &'a str,
}

impl Parser<'_> {
    /// Passes the next word if it is this one.
    fn takes(&mut self, word: &str) -> bool {
        let is_next = self.rest.first() == Some(&word);
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    fn refuse<T>(&self) -> Result<T> {
        let example = "write it as in ceil(w^2/2)+2w-2 or 2^(-w)";
        match self.rest.first() {
            Some(word) => bad_input!("{word:?} is out of place; {example}"),
            None => bad_input!("it ends too soon; {example}"),
        }
    }

    fn sum(&mut self) -> Result<Formula> {
        let is_negative = !self.takes("+") && self.takes("-");
        let first = self.product()?;
        let mut sum = if is_negative { Formula::Negative(first.into()) } else { first };
        loop {
            let operator = match () {
                _ if self.takes("+") => Operator::Plus,
                _ if self.takes("-") => Operator::Minus,
                _ => return Ok(sum),
            };
            sum = Formula::Binary(sum.into(), operator, self.product()?.into());
        }
    }

    fn product(&mut self) -> Result<Formula> {
        let mut product = self.power()?;
        loop {
            let operator = match self.rest.first() {
                None | Some(&("+" | "-" | ")" | ",")) => return Ok(product),
                _ if self.takes("*") => Operator::Times,
                _ if self.takes("/") => Operator::Over,
                _ if self.takes("mod") => Operator::Modulo,
                _ => Operator::Beside,
            };
            product = Formula::Binary(product.into(), operator, self.power()?.into());
        }
    }

    fn power(&mut self) -> Result<Formula> {
        let base = self.atom()?;
        if !self.takes("^") {
            return Ok(base);
        }
        let power = Formula::Binary(base.into(), Operator::Power, self.atom()?.into());
        if self.takes("^") {
            bad_input!("a power of a power needs brackets, as in 2^(w^2)");
        }
        Ok(power)
    }

    fn atom(&mut self) -> Result<Formula> {
        if self.takes("(") {
            let inner = self.sum()?;
            return if self.takes(")") {
                Ok(Formula::Bracket(inner.into()))
            } else {
                self.refuse()
            };
        }
        let Some((&word, rest)) = self.rest.split_first() else { return self.refuse() };
        if !is_number(word) && !word.starts_with(char::is_alphabetic) || word == "mod" {
            return self.refuse();
        }
        self.rest = rest;
        let constant = |number| Ok(Formula::Constant(word.into(), number));
        let function = FUNCTIONS.iter().find(|function| function.name == word);
        let is_function = function.is_some() || word == "max" || word == "min";
        match word {
            _ if is_function && self.takes("(") => match (function, self.arguments()?) {
                (Some(function), arguments) => match arguments.into_iter().exactly_one() {
                    Ok(argument) => Ok(Formula::Call(function, argument.into())),
                    Err(_) => bad_input!("{word} takes one value, and a decimal mark is a point"),
                },
                (None, arguments) if word == "max" => Ok(Formula::Extreme(Extreme::Max, arguments)),
                (None, arguments) => Ok(Formula::Extreme(Extreme::Min, arguments)),
            },
            _ if is_number(word) => match number(word) {
                Some(_) if rest.first().is_some_and(|next| is_number(next)) => self.refuse(),
                Some(number) => constant(number),
                None => bad_input!("{word:?} is not a number such as 12 or 1.5"),
            },
            _ if (self.is_name)(word) => Ok(Formula::Variable(word.into())),
            _ if is_function => bad_input!("{word} needs brackets, as in {word}(w)"),
            "e" => constant(Number::E),
            "pi" => constant(Number::Float(std::f64::consts::PI)),
            _ => {
                let functions = FUNCTIONS.iter().map(|function| function.name);
                let known = functions.chain(OTHER_WORDS).join(", ");
                bad_input!("{word:?} is not {}, or one of {known}", self.described)
            }
        }
    }

    /// What follows a function's opening bracket, up to its closing one.
    fn arguments(&mut self) -> Result<Vec<Formula>> {
        let mut arguments = vec![self.sum()?];
        while self.takes(",") {
            arguments.push(self.sum()?);
        }
        if self.takes(")") { Ok(arguments) } else { self.refuse() }
    }
}
