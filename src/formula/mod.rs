//! Formulas, such as `ceil(w^2/2) + 2w - 2`: the one language of grids, patterns, tables and plots.

mod number;
mod parse;
mod print;
mod ranges;

use std::fmt;

use crate::error::{Result, bad_input};
pub use number::{Number, Rounding};
pub use parse::MAX_LENGTH;
pub use print::SUPERSCRIPTS;
pub use ranges::Ranges;

/// The variables that a layout gives: its wagons, its headshunt and its number of sidings.
pub const SIZES: [&str; 3] = ["w", "h", "s"];

/// The value of each variable, if it has one.
pub type Values<'a> = &'a dyn Fn(&str) -> Option<Number>;

/// A formula, or any part of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    /// A number or a constant, as it was typed.
    Constant(String, Number),
    Variable(String),
    Bracket(Box<Self>),
    Negative(Box<Self>),
    Binary(Box<Self>, Operator, Box<Self>),
    Call(&'static Function, Box<Self>),
    /// `max` or `min` of several values.
    Extreme(Extreme, Vec<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    /// A product with no sign, as in `2w`.
    Beside,
    Over,
    Modulo,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    Max,
    Min,
}

#[derive(Debug)]
pub struct Function {
    name: &'static str,
    apply: fn(&Number) -> Option<Number>,
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Function {}

/// None of them but `abs` ever falls as its argument rises.
static FUNCTIONS: [Function; 11] = [
    Function { name: "abs", apply: |x| Some(x.abs()) },
    Function { name: "ceil", apply: |x| Some(x.round(Rounding::Up)) },
    Function { name: "floor", apply: |x| Some(x.round(Rounding::Down)) },
    Function { name: "round", apply: |x| Some(x.round(Rounding::Nearest)) },
    Function { name: "sqrt", apply: |x| x.power(&Number::half()) },
    Function { name: "exp", apply: |x| Number::E.power(x) },
    Function { name: "ln", apply: |x| x.log(&Number::E) },
    Function { name: "log", apply: |x| x.log(&Number::E) },
    Function { name: "log2", apply: |x| x.log(&2.into()) },
    Function { name: "log10", apply: |x| x.log(&10.into()) },
    Function { name: "factorial", apply: Number::factorial },
];

impl Formula {
    /// The value, unless a variable has none or there is none, as for 1/0.
    pub fn value(&self, values: Values) -> Option<Number> {
        match self {
            Self::Constant(_, number) => Some(number.clone()),
            Self::Variable(name) => values(name),
            Self::Bracket(inner) => inner.value(values),
            Self::Negative(inner) => Some(inner.value(values)?.negative()),
            Self::Binary(left, operator, right) => {
                let (left, right) = (left.value(values)?, right.value(values)?);
                match operator {
                    Operator::Plus => left.plus(&right),
                    Operator::Minus => left.plus(&right.negative()),
                    Operator::Times | Operator::Beside => left.times(&right),
                    Operator::Over => left.over(&right),
                    Operator::Modulo => left.modulo(&right),
                    Operator::Power => left.power(&right),
                }
            }
            Self::Call(function, argument) => (function.apply)(&argument.value(values)?),
            Self::Extreme(extreme, arguments) => {
                let each = arguments.iter().map(|argument| argument.value(values));
                let each = each.collect::<Option<Vec<_>>>()?.into_iter();
                if *extreme == Extreme::Max { each.max() } else { each.min() }
            }
        }
    }

    /// The value rounded down, as a count. One below 0 becomes 0, and a huge one becomes a number
    /// that is past every limit.
    pub fn count(&self, sizes: &[(&str, usize)]) -> Result<usize> {
        let size = |name: &str| Some(sizes.iter().find(|(own, _)| *own == name)?.1);
        let place = || {
            let known = self.variables().into_iter().flat_map(|name| Some((name, size(name)?)));
            let known: Vec<_> = known.map(|(name, size)| format!("{name} = {size}")).collect();
            if known.is_empty() { String::new() } else { format!(" at {}", known.join(", ")) }
        };
        let Some(value) = self.value(&|name| size(name).map(Number::from)) else {
            match self.variables().into_iter().find(|name| size(name).is_none()) {
                Some(name) => bad_input!("{self} cannot depend on {name} here"),
                None => bad_input!("{self} has no value{}", place()),
            }
        };
        let count = value.clamp(0.into(), (u32::MAX as usize).into()).round(Rounding::Down);
        if !count.is_exact() {
            bad_input!("{self} is too near a whole number{} to be rounded surely", place());
        }
        Ok(count.to_f64() as usize)
    }

    /// The names of its variables, each once.
    pub fn variables(&self) -> Vec<&str> {
        let parts: Vec<&Self> = match self {
            Self::Constant(..) => return Vec::new(),
            Self::Variable(name) => return vec![name],
            Self::Bracket(inner) | Self::Negative(inner) | Self::Call(_, inner) => vec![inner],
            Self::Binary(left, _, right) => vec![left, right],
            Self::Extreme(_, arguments) => arguments.iter().collect(),
        };
        let mut names: Vec<&str> = parts.into_iter().flat_map(Self::variables).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Whether the value is sure not to fall if the variables `rising` rise from their `values`. If
    /// those values are lower bounds, then so is the formula's.
    pub fn never_falls(&self, rising: &[&str], values: Values) -> bool {
        let is_fixed = |part: &Self| !part.variables().iter().any(|name| rising.contains(name));
        let holds = |part: &Self| part.never_falls(rising, values);
        let is_at_least =
            |part: &Self, least: usize| part.value(values).is_some_and(|it| it >= least.into());
        match self {
            _ if is_fixed(self) => true,
            Self::Constant(..) | Self::Variable(_) => true,
            Self::Bracket(inner) => holds(inner),
            Self::Negative(_) => false,
            Self::Call(function, argument) => function.name != "abs" && holds(argument),
            Self::Extreme(_, arguments) => arguments.iter().all(holds),
            Self::Binary(left, _, right) if !holds(left) || !holds(right) => false,
            Self::Binary(left, operator, right) => match operator {
                Operator::Plus => true,
                Operator::Minus => is_fixed(right),
                Operator::Times | Operator::Beside => {
                    (is_fixed(left) || is_at_least(right, 0))
                        && (is_fixed(right) || is_at_least(left, 0))
                }
                Operator::Over => is_fixed(right) && is_at_least(right, 0),
                Operator::Modulo => false,
                Operator::Power => {
                    is_at_least(left, usize::from(!is_fixed(right))) && is_at_least(right, 0)
                }
            },
        }
    }
}

impl fmt::Display for Formula {
    /// As in print: `⌈w²/2⌉ + 2w − 2`.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&print::UNICODE.print(self))
    }
}
