//! Numbers, as spreadsheets write them: `1,234.5`, `1.234,5`, `1 234`, `4.55E+10`.

use std::fmt;

use num_bigint::{BigInt, BigUint, Sign};

use crate::error::{Result, bad_input};
use crate::formula::{Number, Rounding};

/// What may stand between thousands, apart from the point and the comma.
const GAPS: [char; 6] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'];
/// The largest exponent that is read. The counts of 10,000 wagons have fewer digits.
const MAX_EXPONENT: i32 = 100_000;

/// The most decimal places that are written out. A tinier number is given an exponent.
const MAX_PLACES: i32 = 99;
/// The digits of a float that outlast the roundings in a formula.
const FLOAT_DIGITS: i32 = 12;

/// What the rest of a file says about a number such as `1.234`.
#[derive(Clone, Copy)]
pub(super) struct Marks {
    /// The decimal mark of other numbers in its column.
    pub shown: Option<char>,
    /// What stands between the cells.
    pub separator: u8,
}

impl Marks {
    /// The decimal mark that is to be expected.
    fn point(self) -> char {
        self.shown.unwrap_or(if self.separator == b';' { ',' } else { '.' })
    }
}

/// A number with the digits that a cell shows, no more and no fewer. It displays in plain form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal {
    negative: bool,
    digits: BigUint,
    /// The power of ten for which the last digit stands.
    exponent: i32,
}

impl Decimal {
    pub(super) fn parse(text: &str, marks: Marks) -> Result<Self> {
        match readings(text) {
            [None, None] => bad_input!("{text:?} is not a number such as 12 or 1.5"),
            [Some(with_point), Some(with_comma)] if with_point != with_comma => {
                let is_usual = text.contains(marks.point()) || marks.separator == b',';
                if marks.shown.is_none() && !is_usual {
                    bad_input!(
                        "{text:?} may be {with_point} or {with_comma}; format the column without thousands separators"
                    );
                }
                Ok(if marks.point() == '.' { with_point } else { with_comma })
            }
            [Some(number), _] | [_, Some(number)] => Ok(number),
        }
    }

    pub(super) fn parse_count(text: &str, marks: Marks) -> Result<Self> {
        let is_count = |number: &Self| number.exponent > 0 || number.to_whole().is_some();
        match readings(text).map(|number| number.filter(|n| !n.negative && is_count(n))) {
            [None, None] => bad_input!("{text:?} is not a whole number"),
            [Some(with_point), Some(with_comma)] if with_point != with_comma => {
                if marks.shown.is_none() && text.contains(marks.point()) {
                    let [a, b] = [with_point, with_comma].map(|number| number.to_f64());
                    let (less, more) = (a.min(b), a.max(b));
                    bad_input!(
                        "{text:?} may be {less} or {more}; format the column as plain digits"
                    );
                }
                Ok(if marks.point() == '.' { with_point } else { with_comma })
            }
            [Some(number), _] | [_, Some(number)] => Ok(number),
        }
    }

    /// The value, if it is a whole number that is not negative, and shows its units: `21.0` and
    /// `2.1E+01` do, but `4.55E+10` has been rounded.
    pub fn to_whole(&self) -> Option<BigUint> {
        if self.exponent == 0 {
            return (!self.negative).then(|| self.digits.clone());
        }
        let unit = BigUint::from(10_u8).pow(u32::try_from(-self.exponent).ok()?);
        let is_whole = !self.negative && &self.digits % &unit == BigUint::ZERO;
        is_whole.then(|| &self.digits / unit)
    }

    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        match u64::try_from(&self.digits) {
            Ok(whole) if self.exponent == 0 && !self.negative => whole as f64,
            _ => self.to_string().parse().expect("the plain form is a float's"),
        }
    }

    /// Its value in a formula. One that does not show its units has been rounded, so is not exact.
    pub(crate) fn to_number(&self) -> Number {
        let sign = if self.negative { Sign::Minus } else { Sign::Plus };
        let digits = || BigInt::from_biguint(sign, self.digits.clone());
        let exact = (-MAX_PLACES..=0).contains(&self.exponent).then(digits);
        let exact = exact.and_then(|digits| Number::decimal(digits, self.exponent));
        exact.unwrap_or_else(|| Number::Float(self.to_f64()))
    }

    /// A finite `number` to `places` decimal places. A float gives no more digits than it is good for.
    pub(crate) fn rounded(number: &Number, places: usize, rounding: Rounding) -> Self {
        let mut exponent = -(places as i32);
        let mut exact = number.clone();
        if let Number::Float(value) = number {
            exponent =
                exponent.max(value.abs().log10().floor().max(-1e3) as i32 + 1 - FLOAT_DIGITS);
            let text = format!("{value:.*e}", FLOAT_DIGITS as usize + 2);
            let Self { negative, digits, exponent } = text.parse().expect("a finite float");
            let sign = if negative { Sign::Minus } else { Sign::Plus };
            exact = Number::decimal(BigInt::from_biguint(sign, digits), exponent).expect("exact");
        }
        let scaled = Number::decimal(1.into(), -exponent).and_then(|scale| exact.times(&scale));
        let digits = scaled.and_then(|scaled| scaled.round(rounding).to_whole()).expect("exact");
        let (sign, digits) = digits.into_parts();
        Self { negative: sign == Sign::Minus, digits, exponent }
    }

    /// How many decimal places it shows.
    pub fn places(&self) -> usize {
        usize::try_from(-self.exponent).unwrap_or(0)
    }
}

impl std::str::FromStr for Decimal {
    type Err = crate::Error;

    /// Reads a number whose decimal mark is the point.
    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, Marks { shown: Some('.'), separator: b',' })
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.negative { "-" } else { "" };
        let width = self.places().min(MAX_PLACES as usize) + 1;
        let digits = format!("{:0>width$}", self.digits.to_string());
        let (point, exponent) = match digits.len().checked_sub(self.places()) {
            Some(point @ 1..) if self.exponent <= 0 => (point, String::new()),
            _ => (1, format!("E{:+03}", self.exponent + digits.len() as i32 - 1)),
        };
        let (whole, fraction) = digits.split_at(point);
        let mark = if fraction.is_empty() { "" } else { "." };
        write!(out, "{sign}{whole}{mark}{fraction}{exponent}")
    }
}

/// What `text` is if the decimal mark is the point, and if it is the comma.
fn readings(text: &str) -> [Option<Decimal>; 2] {
    // Most cells are a few digits and nothing else.
    if let Ok(digits) = text.parse::<u64>() {
        return [Some(Decimal { negative: false, digits: digits.into(), exponent: 0 }), None];
    }
    let with_point = read(text, '.', ',');
    let with_comma = if text.contains(['.', ',']) { read(text, ',', '.') } else { None };
    [with_point, with_comma]
}

pub(super) fn is_number(text: &str) -> bool {
    readings(text).iter().any(Option::is_some)
}

/// The decimal mark that a number must have been written with, if it leaves no doubt.
pub(super) fn point_shown(text: &str) -> Option<char> {
    match text.contains(['.', ',']).then(|| readings(text))? {
        [Some(_), None] => Some('.'),
        [None, Some(_)] => Some(','),
        _ => None,
    }
}

fn read(text: &str, point: char, thousands: char) -> Option<Decimal> {
    let negative = text.starts_with(['-', '−']);
    let text = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent.parse().ok().filter(|e| (-MAX_EXPONENT..=MAX_EXPONENT).contains(e))?;
    let (whole, fraction) = mantissa.split_once(point).unwrap_or((mantissa, ""));

    let mut groups = whole.split(|c| c == thousands || GAPS.contains(&c));
    let mut digits = groups.next()?.to_owned();
    let may_be_grouped =
        (1..=3).contains(&digits.len()) && !digits.starts_with('0') && mantissa == text;
    for group in groups {
        if !may_be_grouped || group.len() != 3 {
            return None;
        }
        digits += group;
    }
    digits += fraction;
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let digits: BigUint = digits.parse().ok()?;
    let exponent = exponent - i32::try_from(fraction.len()).ok()?;
    Some(Decimal { negative: negative && digits != BigUint::ZERO, digits, exponent })
}
