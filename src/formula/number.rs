//! The values of formulas: fractions of any size, and floats only where no fraction will do.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{Euclid, One, Signed, ToPrimitive, Zero};

/// The longest power that is worked out exactly. The counts of every layout are shorter.
const MAX_BITS: u64 = 1 << 19;
/// Its factorial is about that long.
const MAX_FACTORIAL: u32 = 30_000;
/// A float that is this near to a whole number, for its size, may stand for one on either side.
const DOUBT: f64 = 1e-12;

#[derive(Clone, Debug)]
pub enum Number {
    /// A numerator over a positive denominator. They are not reduced: formulas are short, and the
    /// greatest common divisor of two counts would cost far more than all else.
    Exact(BigInt, BigInt),
    /// It is never NaN.
    Float(f64),
}

use Number::{Exact, Float};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Down,
    Up,
    /// A half goes away from 0.
    Nearest,
}

impl Number {
    pub const E: Self = Float(std::f64::consts::E);

    pub fn half() -> Self {
        Exact(1.into(), 2.into())
    }

    pub fn whole(number: impl Into<BigInt>) -> Self {
        Exact(number.into(), BigInt::one())
    }

    /// `digits` × 10^`exponent`.
    pub fn decimal(digits: BigInt, exponent: i32) -> Option<Self> {
        Self::whole(digits).times(&Self::whole(10).power(&Self::whole(exponent))?)
    }

    pub fn float(value: f64) -> Option<Self> {
        (!value.is_nan()).then_some(Float(value))
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Exact(..))
    }

    /// The value, if it is exactly a whole number.
    pub fn to_whole(&self) -> Option<BigInt> {
        match self {
            Exact(above, below) if (above % below).is_zero() => Some(above / below),
            _ => None,
        }
    }

    /// It is infinite past the range of floats.
    pub fn to_f64(&self) -> f64 {
        match self {
            Exact(above, below) => {
                let surplus = above.bits().min(below.bits()).saturating_sub(64);
                let float = |part: &BigInt| (part >> surplus).to_f64().expect("at worst infinite");
                float(above) / float(below)
            }
            Float(value) => *value,
        }
    }

    pub fn negative(&self) -> Self {
        match self {
            Exact(above, below) => Exact(-above, below.clone()),
            Float(value) => Float(-value),
        }
    }

    pub fn abs(&self) -> Self {
        self.negative().max(self.clone())
    }

    pub fn plus(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Exact(a, b), Exact(c, d)) => Some(Exact(a * d + c * b, b * d)),
            _ => Self::float(self.to_f64() + other.to_f64()),
        }
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Exact(a, b), Exact(c, d)) => Some(Exact(a * c, b * d)),
            _ => Self::float(self.to_f64() * other.to_f64()),
        }
    }

    pub fn over(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            _ if *other == 0.into() => None,
            (Exact(a, b), Exact(c, d)) => Some(Exact(a * d * c.signum(), b * c.abs())),
            _ => Self::float(self.to_f64() / other.to_f64()),
        }
    }

    /// The remainder that is not negative.
    pub fn modulo(&self, other: &Self) -> Option<Self> {
        let modulus = other.abs();
        let multiple = self.over(&modulus)?.round(Rounding::Down).times(&modulus)?;
        self.plus(&multiple.negative())
    }

    /// A root is exact if it is a whole number.
    pub fn power(&self, exponent: &Self) -> Option<Self> {
        if exponent.is_exact() && *exponent == 0.into() {
            return Some(1.into());
        }
        if self.is_exact() && *exponent < 0.into() {
            return Self::whole(1).over(&self.power(&exponent.negative())?);
        }
        if let Some(power) = exponent.to_whole().and_then(|times| self.exact_power(&times)) {
            return Some(power);
        }
        if let (Some(base), Exact(above, below)) = (self.to_whole(), exponent)
            && !base.is_negative()
            && let Some(raised) = self.exact_power(above).and_then(|power| power.to_whole())
            && let Some(degree) = below.to_u32()
            && let root = Self::whole(raised.nth_root(degree))
            && root.exact_power(below) == Some(Self::whole(raised))
        {
            return Some(root);
        }
        Self::float(self.to_f64().powf(exponent.to_f64()))
    }

    fn exact_power(&self, times: &BigInt) -> Option<Self> {
        let (Exact(above, below), times) = (self, times.to_u32()?) else { return None };
        let bits = (above.bits().max(below.bits()) - 1) * u64::from(times);
        (bits <= MAX_BITS).then(|| Exact(above.pow(times), below.pow(times)))
    }

    /// It is exact if it is a whole number.
    pub fn log(&self, base: &Self) -> Option<Self> {
        if *self <= 0.into() {
            return None;
        }
        // A count may be far past the range of floats.
        let ln = |whole: &BigInt| {
            let surplus = whole.bits().saturating_sub(1000);
            Self::whole(whole >> surplus).to_f64().ln() + surplus as f64 * std::f64::consts::LN_2
        };
        let natural = match self {
            Exact(above, below) => ln(above) - ln(below),
            Float(value) => value.ln(),
        };
        let log = natural / base.to_f64().ln();
        let nearest = Self::whole(log.round() as i32);
        let is_whole = |power: Self| self.is_exact() && power.is_exact() && power == *self;
        if base.power(&nearest).is_some_and(is_whole) { Some(nearest) } else { Self::float(log) }
    }

    pub fn factorial(&self) -> Option<Self> {
        match self.to_whole().filter(|number| !number.is_negative())?.to_u32() {
            Some(number @ ..=MAX_FACTORIAL) => Some(Self::whole((1..=number).product::<BigInt>())),
            _ => Some(Float(f64::INFINITY)),
        }
    }

    /// A whole number. It is exact unless a float leaves the choice in doubt.
    pub fn round(&self, rounding: Rounding) -> Self {
        match (self, rounding) {
            (_, Rounding::Up) => self.negative().round(Rounding::Down).negative(),
            (_, Rounding::Nearest) => {
                let shifted = self.abs().plus(&Self::half()).expect("a half is finite");
                let size = shifted.round(Rounding::Down);
                if *self < 0.into() { size.negative() } else { size }
            }
            (Exact(above, below), _) => Self::whole(above.div_euclid(below)),
            (Float(value), _) if (value - value.round()).abs() > DOUBT * value.abs() => {
                Self::whole(value.floor() as i64)
            }
            (Float(value), _) => Float(value.round()),
        }
    }
}

impl From<usize> for Number {
    fn from(number: usize) -> Self {
        Self::whole(number)
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Exact(a, b), Exact(c, d)) => (a * d).cmp(&(c * b)),
            _ => self.to_f64().partial_cmp(&other.to_f64()).expect("neither is NaN"),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}
