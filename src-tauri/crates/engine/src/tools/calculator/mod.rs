//! The `calculate` tool. It works in exact fractions, and says so whenever a result is rounded.

mod lexer;
mod number;
mod parser;

use deskhand_protocol::{Fault, Source, Text, text};
use futures_util::FutureExt;
use serde_json::{Value, json};

use super::built_in::{BuiltIn, Does, argument, strict_schema};
use super::{Output, excerpt};
use crate::{Result, disk};

/// Why an expression has no value, in words for the model.
type Outcome<T> = std::result::Result<T, String>;

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "calculate",
        title: text!("Calculator", "计算器"),
        description: "Exact arithmetic. Use it for every calculation.",
        schema: strict_schema(json!({"expression": "Such as (12.5 + 3) * 4"}), &["expression"]),
        label: |arguments| {
            let expression = excerpt(argument(arguments, "expression"));
            text!("Calculating {expression}", "计算 {expression}")
        },
        does: Does::Read(|arguments, _| disk::blocking(move || run(&arguments)).boxed()),
    }
}

fn run(arguments: &Value) -> Result<Output> {
    let expression = argument(arguments, "expression").trim().trim_matches(['=', '＝', ' ']);
    let (digits, is_exact) = calculate(expression).map_err(|cause| Fault::bad_expression().because(cause))?;
    let (sign, note) = if is_exact { ("=", "") } else { ("≈", " (rounded)") };
    let working = Source::working(Text::verbatim(format!("{expression} {sign} {digits}")));
    let summary = Text::verbatim(format!("{sign} {}", excerpt(&digits)));
    Ok(Output { sources: vec![working], ..Output::new(format!("{digits}{note}"), summary) })
}

/// The value in decimals, and whether they are exact.
fn calculate(expression: &str) -> Outcome<(String, bool)> {
    Ok(parser::evaluate(&lexer::tokens(expression)?)?.decimals())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn office_sums_are_exact() {
        for (expression, value) in [
            ("0.1 + 0.2", "0.3"),
            ("12345678901234567890 * 98765432109876543210", "1219326311370217952237463801111263526900"),
            ("1/3 * 3", "1"),
            ("-2^2", "-4"),
            ("2**3**2", "512"),
            ("2^-2", "0.25"),
            ("¥1,234.50 × 12", "14814"),
            ("（１２＋３）÷４", "3.75"),
            ("1.5万 + 2亿", "200015000"),
            ("2,340 * 15%", "351"),
            ("200 * (1 + 13%)", "226"),
            ("5% + 3%", "0.08"),
            ("50% - 0.1", "0.4"),
            ("17 % 5", "2"),
            ("round(2.675, 2)", "2.68"),
            ("ROUND(-2.5)", "-3"),
            ("round(1250, -2)", "1300"),
            ("sum(1,200, 3,400.5)", "4600.5"),
            ("max(100,200)", "200"),
            ("avg([1, 2, 6]) + abs(-1) + floor(1.9) + ceil(0.1) + min(3, 2)", "8"),
            ("sqrt(1.44)", "1.2"),
            ("1.5e3 x 2", "3000"),
            ("1 / 1024", "0.0009765625"),
        ] {
            assert_eq!(calculate(expression), Ok((value.into(), true)), "{expression}");
        }
    }

    #[test]
    fn rounding_is_never_passed_off_as_exact() {
        for (expression, value) in [
            ("2/3", "0.666666666667"),
            ("1/3e15", "0.000000000000000333333333333"),
            ("sqrt(2)", "1.41421356237"),
            ("1.21^0.5", "1.1"),
            ("100000 * (1 + 0.05/12)^360", "446774.431401"),
            ("98765432109876 / 7", "14109347444268"),
        ] {
            assert_eq!(
                calculate(expression),
                Ok((value.into(), expression.ends_with("/ 7"))),
                "{expression}"
            );
        }
        assert_eq!(calculate("98765432109877 / 7").unwrap().0, "14109347444268.1429");
    }

    #[test]
    fn what_is_ambiguous_or_endless_is_refused_with_its_cause() {
        for (expression, cause) in [
            ("100 + 10%", "percent"),
            ("1,5 + 2", "comma"),
            ("2031-03-09", "date"),
            ("2031/3/9 - 2031/1/1", "date"),
            ("sum(1,050,2)", "leading zero"),
            ("1 200", "operator"),
            ("1万5", "operator"),
            ("1/0", "zero"),
            ("0^-1", "zero"),
            ("9^9^9", "large"),
            ("1e999999999", "large"),
            ("sqrt(-1)", "negative"),
            ("price * 2", "price"),
            ("(1", "bracket"),
            ("", "number"),
            (&"(".repeat(5000), "deep"),
        ] {
            assert!(
                calculate(expression).unwrap_err().contains(cause),
                "{expression}: {:?}",
                calculate(expression)
            );
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn agrees_with_integer_arithmetic(a: i32, b: i32, c: i32, d: i32) {
            let value = i128::from(a) - i128::from(b) * (i128::from(c) + i128::from(d));
            prop_assert_eq!(calculate(&format!("{a} - {b} * ({c} + {d})")), Ok((value.to_string(), true)));
        }

        #[test]
        fn any_result_reads_back_as_itself(expression in "([0-9]{1,3}|[-+*/^%(),.万 ]|round\\(|sqrt\\(){1,9}") {
            if let Ok((digits, _)) = calculate(&expression) && digits.len() < 30 {
                prop_assert_eq!(calculate(&digits), Ok((digits, true)));
            }
        }
    }
}
