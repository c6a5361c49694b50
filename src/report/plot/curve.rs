//! Formulas in w. exmex parses and evaluates them, once they are spelt as it needs.

use std::str::FromStr;

use exmex::{BinOp, Express, FlatEx, MakeOperators, Operator};
use itertools::Itertools;

use super::axis::{SUPERSCRIPTS, superscript};
use crate::error::{Error, Result, bad_input};

const MAX_LENGTH: usize = 200;

type Function = fn(f64) -> f64;

const FUNCTIONS: [(&str, Function); 11] = [
    ("abs", f64::abs),
    ("ceil", f64::ceil),
    ("floor", f64::floor),
    ("round", f64::round),
    ("sqrt", f64::sqrt),
    ("exp", f64::exp),
    ("ln", f64::ln),
    ("log", f64::ln),
    ("log2", f64::log2),
    ("log10", f64::log10),
    ("factorial", factorial),
];
const OF_TWO: [&str; 2] = ["max", "min"];

fn factorial(n: f64) -> f64 {
    // 171! is past the largest float.
    let is_defined = n >= 0.0 && n.fract() == 0.0;
    if is_defined { (1..=n.min(171.0) as u8).map(f64::from).product() } else { f64::NAN }
}

/// The operators. exmex's own would read −w² as (−w)², so here a minus always stands between two
/// terms. They would also divide before multiplying, which can tip a `floor` or a `ceil`.
#[derive(Clone, Debug, PartialEq)]
struct Arithmetic;

impl MakeOperators<f64> for Arithmetic {
    fn make<'a>() -> Vec<Operator<'a, f64>> {
        let binary = |sign, prio, apply| {
            Operator::make_bin(sign, BinOp { apply, prio, is_commutative: false })
        };
        let mut operators = vec![
            binary("^", 3, f64::powf),
            binary("*", 2, |a, b| a * b),
            binary("/", 2, |a, b| a / b),
            binary("mod", 2, f64::rem_euclid),
            binary("+", 1, |a, b| a + b),
            binary("-", 1, |a, b| a - b),
            binary("max", 0, f64::max),
            binary("min", 0, f64::min),
            Operator::make_constant("pi", std::f64::consts::PI),
            Operator::make_constant("e", std::f64::consts::E),
        ];
        operators.extend(FUNCTIONS.map(|(name, function)| Operator::make_unary(name, function)));
        operators
    }
}

/// A formula in w, such as `ceil(w^2/2) + 2w - 2`.
///
/// ```
/// let curve: inglenook::report::Curve = "ceil(w^2/2)+2w-2".parse()?;
/// assert_eq!((curve.at(5.0), curve.label()), (21.0, "⌈w²/2⌉ + 2w − 2"));
/// # Ok::<(), inglenook::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    label: String,
    formula: FlatEx<f64, Arithmetic>,
}

impl Curve {
    /// The value at `w`, which is not finite where the formula has none.
    pub fn at(&self, w: f64) -> f64 {
        self.formula.eval_relaxed(&[w]).expect("w is the only variable")
    }

    /// The formula as a legend shows it.
    pub fn label(&self) -> &str {
        &self.label
    }
}

impl FromStr for Curve {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.chars().count() > MAX_LENGTH {
            bad_input!("a formula may have {MAX_LENGTH} characters");
        }
        let plain = in_ascii(text);
        let words = words(&plain);
        let Ok(formula) = FlatEx::parse(&spelt_out(&words)?) else {
            bad_input!(
                "{text:?} is not a formula such as ceil(w^2/2)+2w-2 or 2^(-w); look at its brackets and signs"
            );
        };
        Ok(Self { label: label(&words), formula })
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
fn words(text: &str) -> Vec<&str> {
    let word = r"[0-9.]+(e[-+]?[0-9]+)?|log(2|10)\b|w|[a-z]+|\S";
    let word = exmex::regex::Regex::new(word).expect("a regular expression");
    word.find_iter(text).map(|found| found.as_str()).collect()
}

fn is_function(word: &str) -> bool {
    OF_TWO.contains(&word) || FUNCTIONS.iter().any(|&(name, _)| name == word)
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

fn is_value(word: &str) -> bool {
    ["w", "e", "pi"].contains(&word) || number(word).is_some()
}

/// Whether `word` multiplies what ends with the word before it, as in `2w`.
fn is_factor(before: &str, word: &str) -> bool {
    let are_numbers = number(before).is_some() && number(word).is_some();
    (is_value(before) || before == ")")
        && (is_value(word) || is_function(word) || word == "(")
        && !are_numbers
}

/// Whether a sign after this word has no term before it.
fn opens(word: &str) -> bool {
    word == "(" || word == ","
}

/// The formula with a `*` for each product and a 0 before each lone sign.
fn spelt_out(words: &[&str]) -> Result<String> {
    let mut text = String::new();
    // For each open bracket, whether the factor that is being read has been raised to a power.
    let mut raised = vec![false];
    for (&before, &word) in std::iter::once(&"(").chain(words).tuple_windows() {
        if is_function(before) && word != "(" {
            bad_input!("{before} needs brackets, as in {before}(w)");
        }
        let is_sign = ["+", "-", "*", "/", "mod", ","].contains(&word);
        if !(is_sign || is_value(word) || is_function(word) || "^()".contains(word)) {
            let names = FUNCTIONS.iter().map(|(name, _)| name).chain(&OF_TWO).join(", ");
            bad_input!("{word:?} is not w, a number, + - * / ^ mod, or one of {names}");
        }
        // exmex would also read `+ 1 2` as a sum.
        let starts_a_term = is_value(word) || is_function(word) || word == "(";
        let ends_a_term = is_value(before) || before == ")";
        if is_factor(before, word) {
            text += "* ";
        } else if opens(before) && (word == "-" || word == "+") {
            text += "0 ";
        } else if starts_a_term == ends_a_term {
            bad_input!(
                "{word:?} is out of place; a formula is written as ceil(w^2/2)+2w-2, or 2^(-w)"
            );
        }
        if let Some(is_raised) = raised.last_mut() {
            if word == "^" && *is_raised {
                bad_input!("a power of a power needs brackets, as in 2^(w^2)");
            }
            *is_raised = word == "^" || *is_raised && !is_sign && !is_factor(before, word);
        }
        match word {
            "(" => raised.push(false),
            ")" => drop(raised.pop()),
            _ => {}
        }
        text += &number(word).map_or(word.to_owned(), |number| number.to_string());
        text.push(' ');
    }
    Ok(text)
}

/// The formula as it is printed.
fn label(words: &[&str]) -> String {
    let mut label = String::new();
    let mut closers = Vec::new();
    let padded = std::iter::once("(").chain(words.iter().copied()).chain([""]);
    let is_whole = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    for (before, word, after) in padded.tuple_windows() {
        match word {
            "ceil" | "floor" => {}
            "(" => {
                let (opener, closer) = match before {
                    "ceil" => ('⌈', '⌉'),
                    "floor" => ('⌊', '⌋'),
                    _ => ('(', ')'),
                };
                label.push(opener);
                closers.push(closer);
            }
            ")" => label.extend(closers.pop()),
            "^" if is_whole(after) => {}
            _ if before == "^" && is_whole(word) => label += &superscript(word),
            "*" if number(before).is_some() && after == "w" => {}
            "*" => label.push('·'),
            "-" if opens(before) => label.push('−'),
            "-" => label += " − ",
            "+" | "mod" => label += &format!(" {word} "),
            "," => label += ", ",
            "pi" => label.push('π'),
            _ if is_factor(before, word) && word != "w" => label += &format!(" {word}"),
            _ => label += word,
        }
    }
    label.trim().to_owned()
}
