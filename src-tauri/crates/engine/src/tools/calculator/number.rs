//! A fraction of bounded size that remembers whether it is exact.

use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::Outcome;

/// About 15,000 digits: forty years of monthly interest fit, and no step takes long.
const MOST_BITS: u64 = 50_000;
const EXACT_PLACES: i32 = 30;
const SIGNIFICANT_DIGITS: i32 = 12;
const TOO_LARGE: &str = "A number in it is too large.";

#[derive(Clone, PartialEq)]
pub struct Number {
    value: BigRational,
    is_exact: bool,
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        Self { value: BigRational::from_integer(integer.into()), is_exact: true }
    }
}

impl Number {
    pub fn from_digits(digits: &str, exponent: i64) -> Outcome<Self> {
        let value =
            BigRational::from_integer(digits.parse().map_err(|_| "A point stands without a number.")?);
        Self { value, is_exact: true }.apply('*', &Self::from(10).power(&exponent.into())?)
    }

    pub fn is_one(&self) -> bool {
        self.value.is_one()
    }

    pub fn apply(&self, sign: char, other: &Self) -> Outcome<Self> {
        let (left, right) = (&self.value, &other.value);
        let value = match sign {
            '+' => left + right,
            '-' => left - right,
            '*' => left * right,
            '^' => return self.power(other),
            _ if right.is_zero() => return Err("It divides by zero.".into()),
            '/' => left / right,
            // As in a spreadsheet, a remainder has the sign of the divisor.
            _ => left - right * (left / right).floor(),
        };
        let result = Self { value, is_exact: self.is_exact && other.is_exact };
        if result.bits() > MOST_BITS { Err(TOO_LARGE.into()) } else { Ok(result) }
    }

    pub fn call(name: &str, arguments: &[Self]) -> Outcome<Self> {
        let sum = || arguments.iter().try_fold(Self::from(0), |sum, number| sum.apply('+', number));
        let values = || arguments.iter().map(|number| number.value.clone());
        let value = match (name, arguments) {
            ("sum", _) => return sum(),
            ("avg" | "average" | "mean", _) => return sum()?.apply('/', &(arguments.len() as i64).into()),
            ("sqrt", [number]) => return number.square_root(),
            ("pow", [base, exponent]) => return base.power(exponent),
            ("min", _) => values().min().unwrap_or_default(),
            ("max", _) => values().max().unwrap_or_default(),
            ("abs", [number]) => number.value.abs(),
            ("floor", [number]) => number.value.floor(),
            ("ceil", [number]) => number.value.ceil(),
            ("round", [number]) => number.value.round(),
            ("round", [number, places]) if places.value.is_integer() => {
                let scale = Self::from(10).power(places)?.value;
                (&number.value * &scale).round() / scale
            }
            _ => {
                return Err(format!(
                    "There is no function “{name}” that takes these {} value(s).",
                    arguments.len()
                ));
            }
        };
        Ok(Self { value, is_exact: arguments.iter().all(|number| number.is_exact) })
    }

    fn power(&self, exponent: &Self) -> Outcome<Self> {
        if self.value.is_zero() && exponent.value.is_negative() {
            return Err("It divides by zero.".into());
        }
        let whole = exponent.value.to_i32().filter(|_| exponent.value.is_integer());
        if let Some(whole) = whole.filter(|whole| self.bits() * u64::from(whole.unsigned_abs()) <= MOST_BITS)
        {
            return Ok(Self { value: self.value.pow(whole), is_exact: self.is_exact && exponent.is_exact });
        }
        if self.value.is_negative() && !exponent.value.is_integer() {
            return Err("It takes a root of a negative number.".into());
        }
        let float =
            self.value.to_f64().zip(exponent.value.to_f64()).map(|(base, exponent)| base.powf(exponent));
        let float = float.filter(|float| float.is_normal() || self.value.is_zero());
        Ok(Self { value: float.and_then(BigRational::from_float).ok_or(TOO_LARGE)?, is_exact: false })
    }

    fn square_root(&self) -> Outcome<Self> {
        if self.value.is_negative() {
            return Err("It takes a root of a negative number.".into());
        }
        let scale = ten_to(EXACT_PLACES).to_integer();
        let root = (self.value.numer() * self.value.denom() * &scale * &scale).sqrt();
        let value = BigRational::new(root, self.value.denom() * scale);
        Ok(Self { is_exact: self.is_exact && &value * &value == self.value, value })
    }

    fn bits(&self) -> u64 {
        self.value.numer().bits().max(self.value.denom().bits())
    }

    /// The value in decimals, and whether they are exact. Rounding keeps at least four places.
    pub fn decimals(&self) -> (String, bool) {
        let size = self.value.abs();
        let is_exact = self.is_exact && (&size * ten_to(EXACT_PLACES)).is_integer();
        let length = |integer: &dyn ToString| integer.to_string().len() as i32;
        let mut magnitude = length(size.numer()) - length(size.denom());
        magnitude += i32::from(size >= ten_to(magnitude));
        let places = if is_exact { EXACT_PLACES } else { (SIGNIFICANT_DIGITS - magnitude).max(4) };

        let digits = (size * ten_to(places)).round().to_integer().to_string();
        let digits = "0".repeat((places as usize + 1).saturating_sub(digits.len())) + &digits;
        let (whole, fraction) = digits.split_at(digits.len() - places as usize);
        let sign = if self.value.is_negative() { "-" } else { "" };
        (format!("{sign}{whole}.{}", fraction.trim_end_matches('0')).trim_end_matches('.').into(), is_exact)
    }
}

fn ten_to(exponent: i32) -> BigRational {
    BigRational::from_integer(10.into()).pow(exponent)
}
