//! Evaluates tokens by recursive descent, with the precedence of school arithmetic.

use super::Outcome;
use super::lexer::Token;
use super::number::Number;

const DEEPEST: u32 = 100;

pub fn evaluate(tokens: &[Token]) -> Outcome<Number> {
    let mut parser = Parser { rest: tokens, depth: 0, ends_in_percent: false };
    let value = parser.sum()?;
    match parser.rest.first() {
        None => Ok(value),
        Some(Token::Sign(',')) => Err("A comma is out of place. Write decimals with a point.".into()),
        Some(Token::Sign(sign)) => Err(format!("“{sign}” is out of place.")),
        Some(Token::Name(name)) => Err(format!("“{name}” is not an operator.")),
        Some(Token::Number(_)) => Err("An operator is missing between two numbers.".into()),
    }
}

struct Parser<'a> {
    rest: &'a [Token],
    depth: u32,
    /// The last product was a lone percentage.
    ends_in_percent: bool,
}

impl Parser<'_> {
    fn sum(&mut self) -> Outcome<Number> {
        let mut value = self.product()?;
        let mut is_rate = self.ends_in_percent || value.is_one();
        while let Some(sign) = self.take(&['+', '-']) {
            let term = self.product()?;
            // A desk calculator makes 100 + 10% into 110, and a spreadsheet into 100.1.
            if self.ends_in_percent && !is_rate {
                return Err("Adding a percent is ambiguous. Write it like 100 * (1 + 10%).".into());
            }
            is_rate &= self.ends_in_percent;
            value = value.apply(sign, &term)?;
        }
        Ok(value)
    }

    fn product(&mut self) -> Outcome<Number> {
        let mut value = self.signed()?;
        while let Some(sign) = self.take(&['*', '/', '%']) {
            value = value.apply(sign, &self.signed()?)?;
            self.ends_in_percent = false;
        }
        Ok(value)
    }

    fn signed(&mut self) -> Outcome<Number> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err("The brackets are nested too deeply.".into());
        }
        let value = match self.take(&['+', '-']) {
            Some(sign) => Number::from(0).apply(sign, &self.signed()?)?,
            None => match (self.scaled()?, self.take(&['^'])) {
                (base, Some(sign)) => base.apply(sign, &self.signed()?)?,
                (value, None) => value,
            },
        };
        self.depth -= 1;
        Ok(value)
    }

    fn scaled(&mut self) -> Outcome<Number> {
        let mut value = self.operand()?;
        while let Some(unit) = self.take(&['千', '万', '亿']) {
            let scale = [('千', 1000), ('万', 10_000)].into_iter().find(|(name, _)| *name == unit);
            value = value.apply('*', &scale.map_or(100_000_000, |(_, scale)| scale).into())?;
        }
        // Before another operand, the sign means a remainder.
        let is_remainder =
            matches!(self.rest.get(1), Some(Token::Number(_) | Token::Name(_) | Token::Sign('(')));
        self.ends_in_percent = !is_remainder && self.take(&['%']).is_some();
        if self.ends_in_percent { value.apply('/', &100.into()) } else { Ok(value) }
    }

    fn operand(&mut self) -> Outcome<Number> {
        match self.rest.split_off_first() {
            Some(Token::Number(number)) => Ok(number.clone()),
            Some(Token::Sign('(')) => self.sum().and_then(|value| self.close(')').map(|()| value)),
            Some(Token::Sign('[')) => self.sum().and_then(|value| self.close(']').map(|()| value)),
            Some(Token::Name(name)) if self.take(&['(']).is_some() => Number::call(name, &self.arguments()?),
            Some(Token::Name(name)) => Err(format!("“{name}” is not a number. Put its value in its place.")),
            Some(Token::Sign(sign)) => Err(format!("A number is missing before “{sign}”.")),
            None => Err("A number is missing at the end.".into()),
        }
    }

    fn arguments(&mut self) -> Outcome<Vec<Number>> {
        let is_list = self.take(&['[']).is_some();
        let mut arguments = vec![self.sum()?];
        while self.take(&[',']).is_some() {
            arguments.push(self.sum()?);
        }
        if is_list {
            self.close(']')?;
        }
        self.close(')').map(|()| arguments)
    }

    fn close(&mut self, bracket: char) -> Outcome<()> {
        self.take(&[bracket]).map(drop).ok_or_else(|| "An operator or a closing bracket is missing.".into())
    }

    fn take(&mut self, signs: &[char]) -> Option<char> {
        let sign = signs.iter().copied().find(|sign| self.rest.first() == Some(&Token::Sign(*sign)))?;
        self.rest = &self.rest[1..];
        Some(sign)
    }
}
