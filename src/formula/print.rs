//! A formula as it is printed: in plain text, or as LaTeX's mathematics.

use itertools::Itertools;

use super::{Extreme, Formula, Operator};

pub const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// The signs in which two ways of printing differ.
pub(super) struct Style {
    minus: &'static str,
    times: &'static str,
    modulo: &'static str,
    /// Between factors that would run together.
    gap: &'static str,
    ceil: [&'static str; 2],
    floor: [&'static str; 2],
    root: [&'static str; 2],
    /// A constant, a variable or a function.
    word: fn(&str) -> String,
    /// An exponent, which is printed already.
    raised: fn(&str) -> String,
}

pub(super) const UNICODE: Style = Style {
    minus: "−",
    times: "·",
    modulo: " mod ",
    gap: " ",
    ceil: ["⌈", "⌉"],
    floor: ["⌊", "⌋"],
    root: ["sqrt(", ")"],
    word: |word| if word == "pi" { "π".into() } else { word.replace('_', " ") },
    raised: |exponent| {
        let digits = exponent.chars().map(|c| Some(SUPERSCRIPTS[c.to_digit(10)? as usize]));
        digits.collect::<Option<_>>().unwrap_or_else(|| format!("^{exponent}"))
    },
};

const LATEX: Style = Style {
    minus: "-",
    times: r" \cdot ",
    modulo: r" \bmod ",
    gap: r"\,",
    ceil: [r"\lceil ", r" \rceil"],
    floor: [r"\lfloor ", r" \rfloor"],
    root: [r"\sqrt{", "}"],
    word: |word| match word {
        "pi" | "exp" | "ln" | "log" | "max" | "min" => format!(r"\{word}"),
        "log2" | "log10" => format!(r"\log_{{{}}}", &word[3..]),
        _ if word.len() == 1 || word.bytes().all(|c| c.is_ascii_digit() || c == b'.') => {
            word.into()
        }
        _ => format!(r"\mbox{{{}}}", word.replace('_', " ")),
    },
    raised: |exponent| match exponent.len() {
        1 => format!("^{exponent}"),
        _ => format!("^{{{exponent}}}"),
    },
};

impl Formula {
    /// As it stands between dollar signs: `\lceil w^2/2 \rceil + 2w - 2`.
    pub fn latex(&self) -> String {
        LATEX.print(self)
    }

    /// Whether a letter straight after it is read as a factor of it all, as after the 2 of `2w`.
    fn is_coefficient(&self) -> bool {
        matches!(self, Self::Constant(text, _) if !text.contains(char::is_alphabetic))
    }
}

impl Style {
    pub fn print(&self, formula: &Formula) -> String {
        match formula {
            Formula::Constant(word, _) | Formula::Variable(word) => (self.word)(word),
            Formula::Bracket(inner) => format!("({})", self.print(inner)),
            Formula::Negative(inner) => format!("{}{}", self.minus, self.print(inner)),
            Formula::Call(function, argument) => match (function.name, self.print(argument)) {
                ("ceil", argument) => self.ceil.join(&argument),
                ("floor", argument) => self.floor.join(&argument),
                ("sqrt", argument) => self.root.join(&argument),
                (name, argument) => format!("{}({argument})", (self.word)(name)),
            },
            Formula::Extreme(extreme, arguments) => {
                let name = if *extreme == Extreme::Max { "max" } else { "min" };
                let mut arguments = arguments.iter().map(|argument| self.print(argument));
                format!("{}({})", (self.word)(name), arguments.join(", "))
            }
            Formula::Binary(left, operator, right) => self.binary(left, *operator, right),
        }
    }

    fn binary(&self, left: &Formula, operator: Operator, right: &Formula) -> String {
        let (before, after) = (self.print(left), self.print(right));
        let is_one_letter = after.chars().take_while(|c| c.is_alphabetic()).count() == 1;
        let opens = ["(", self.ceil[0], self.floor[0]].iter().any(|sign| after.starts_with(sign));
        let is_digit = after.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        // In print, 1/2w would be taken for 1/(2w).
        let follows_a_quotient = matches!(left, Formula::Binary(_, Operator::Over, _));
        let sign = match operator {
            Operator::Power => return before + &(self.raised)(&after),
            Operator::Plus => " + ",
            Operator::Minus => &format!(" {} ", self.minus),
            Operator::Over => "/",
            Operator::Modulo => self.modulo,
            Operator::Times | Operator::Beside if left.is_coefficient() && is_one_letter => "",
            Operator::Times => self.times,
            Operator::Beside if follows_a_quotient || is_digit => self.times,
            Operator::Beside if opens => "",
            Operator::Beside => self.gap,
        };
        before + sign + &after
    }
}
