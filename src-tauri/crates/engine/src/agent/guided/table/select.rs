//! The small part of SQL in which the model says what to compute. Every model has read much SQL, and
//! a grammar keeps it to the columns that exist and the figures that the request has.

use std::sync::LazyLock;

use deskhand_documents::query::Operation;
use regex::Regex;

use super::view::{Field, View};
use crate::agent::guided::asking::any_of;
use crate::mentions::pattern;

pub const PARTS_OF_DATES: [&str; 3] = ["month", "quarter", "year"];

static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^SELECT (?<items>.+?) FROM t(?: WHERE (?<tests>.+?))?(?: GROUP BY (?<group>[^ ']+))?(?: ORDER BY (?<order>[^']+?) (?<way>ASC|DESC))?(?: LIMIT (?<limit>[0-9]+))?$",
    )
});
static AGGREGATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(SUM|AVG|MIN|MAX|COUNT)\((DISTINCT )?(.+)\)$"));
static TEST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"([^ ']+) (=|!=|>=|<=|>|<|IN|BETWEEN) (\((?:'[^']*'|, )+\)|'[^']*'|[0-9.]+(?: AND [0-9.]+(?: |$))?)",
    )
});

#[derive(Debug, Default, PartialEq)]
pub struct Select {
    pub columns: Vec<String>,
    pub aggregate: Option<(Operation, Option<String>)>,
    pub tests: Vec<Test>,
    pub group: Option<String>,
    /// The column to rank rows by, when there is no aggregate.
    pub order: Option<String>,
    /// The largest so many or, below zero, the smallest.
    pub top: Option<i64>,
    /// One of the view's sheets, where it is not about all.
    pub sheet: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub column: String,
    /// With several values, `=` means any of them and `!=` none.
    pub operator: String,
    pub values: Vec<String>,
}

pub fn grammar(view: &View, figures: &[String], must_rank: bool) -> String {
    let those = |fits: fn(&Field) -> bool| -> Vec<&str> {
        view.fields.iter().filter(|field| fits(field)).map(|field| field.alias.as_str()).collect()
    };
    let (texts, amounts, dates) = (those(Field::is_text), those(Field::is_amount), those(Field::is_date));
    let numbers = those(|field| !field.is_text() && !field.is_date());
    let parts = PARTS_OF_DATES.iter().copied().filter(|_| !dates.is_empty());
    let any = any_of(those(|_| true).into_iter().chain(parts.clone()));

    let mut aggregates = vec![format!(r"COUNT\((\*|(DISTINCT )?{any})\)")];
    aggregates.extend((!amounts.is_empty()).then(|| format!(r"(SUM|AVG|MIN|MAX)\({}\)", any_of(&amounts))));
    aggregates.extend((!dates.is_empty()).then(|| format!(r"(MIN|MAX)\({}\)", any_of(&dates))));
    let item = format!("({}|{any})", aggregates.join("|"));

    let (text, number) = (r"'[^'\x22\\\x0A]{0,60}'", any_of(figures.iter().map(String::as_str).chain(["0"])));
    let mut tests = Vec::new();
    tests.extend(
        (!texts.is_empty())
            .then(|| format!(r"{} (!?= ({text}|{number})|IN \({text}(, {text})*\))", any_of(&texts))),
    );
    tests
        .extend((!numbers.is_empty()).then(|| {
            format!("{} ((=|!=|>=?|<=?) {number}|BETWEEN {number} AND {number})", any_of(&numbers))
        }));
    let filter = if tests.is_empty() {
        String::new()
    } else {
        format!("( WHERE ({0})( AND ({0})){{0,4}})?", tests.join("|"))
    };
    let (more, order) =
        (format!("(, {item}){{0,3}} FROM t{filter}"), format!(" ORDER BY ([1-4]|{item}) (ASC|DESC)"));
    let labels = those(|field| !field.is_amount());
    if must_rank && !labels.is_empty() {
        let group = format!(" GROUP BY {}", any_of(labels.into_iter().chain(parts)));
        let (rows, groups) = (format!(r"(\*|{any}){more}({group})?"), format!("{item}{more}{group}"));
        return format!("NONE|SELECT ({rows}|{groups}){order} LIMIT [1-9][0-9]?");
    }
    format!(r"NONE|SELECT (\* FROM t{filter}|{item}{more})( GROUP BY {any})?({order}( LIMIT [1-9][0-9]?)?)?")
}

pub fn parse(statement: &str) -> Option<Select> {
    let parts = STATEMENT.captures(statement)?;
    let part = |name: &str| parts.name(name).map(|part| part.as_str());
    let items: Vec<&str> = part("items")?.split(", ").collect();
    let order = part("order").map(|order| {
        order
            .parse::<usize>()
            .ok()
            .and_then(|place| items.get(place.checked_sub(1)?).copied())
            .unwrap_or(order)
    });
    let aggregate = order.into_iter().chain(items.iter().copied()).find_map(aggregate);
    let columns = items.iter().filter(|item| **item != "*" && !AGGREGATE.is_match(item));
    let limit = part("limit").and_then(|limit| limit.parse::<i64>().ok());
    let is_rising = part("way").is_some_and(|way| way.eq_ignore_ascii_case("ASC"));
    Some(Select {
        columns: columns.map(|column| column.to_string()).collect(),
        tests: TEST
            .captures_iter(part("tests").unwrap_or_default())
            .flat_map(|test| tests(&test[1], &test[2], &test[3]))
            .collect(),
        group: part("group").map(Into::into),
        order: order.filter(|_| aggregate.is_none()).map(Into::into),
        top: limit.map(|limit| if is_rising { -limit } else { limit }),
        aggregate,
        sheet: None,
    })
}

fn aggregate(item: &str) -> Option<(Operation, Option<String>)> {
    let parts = AGGREGATE.captures(item)?;
    let operation = match &*parts[1].to_uppercase() {
        "SUM" => Operation::Sum,
        "AVG" => Operation::Average,
        "MIN" => Operation::Min,
        "MAX" => Operation::Max,
        _ if parts.get(2).is_some() => Operation::Distinct,
        _ => return Some((Operation::Count, None)),
    };
    Some((operation, Some(parts[3].into())))
}

fn tests(column: &str, operator: &str, written: &str) -> Vec<Test> {
    let test = |operator: &str, values: Vec<&str>| Test {
        column: column.into(),
        operator: operator.into(),
        values: values.into_iter().map(|value| value.trim().into()).collect(),
    };
    let quoted: Vec<&str> = written.split('\'').skip(1).step_by(2).collect();
    match (&*operator.to_uppercase(), written.split_once(" AND ")) {
        ("BETWEEN", Some((low, high))) => vec![test(">=", vec![low]), test("<=", vec![high])],
        ("IN" | "BETWEEN", _) => vec![test("=", quoted)],
        _ if quoted.is_empty() => vec![test(operator, vec![written])],
        _ => vec![test(operator, quoted)],
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_ranking_takes_its_aggregate_from_the_order() {
        let select = parse("SELECT driver FROM t WHERE fuel BETWEEN 5 AND 9 AND van IN ('a', 'b') GROUP BY driver ORDER BY SUM(fuel) ASC LIMIT 2").unwrap();
        assert_eq!(select.aggregate, Some((Operation::Sum, Some("fuel".into()))));
        assert_eq!((select.group.as_deref(), select.top), (Some("driver"), Some(-2)));
        let tests: Vec<String> = select
            .tests
            .iter()
            .map(|test| format!("{}{}{}", test.column, test.operator, test.values.join("|")))
            .collect();
        assert_eq!(tests, ["fuel>=5", "fuel<=9", "van=a|b"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_value_is_only_ever_a_value(value in "(x|仓| AND | GROUP BY | LIMIT 1|, |\\)| = ){1,6}") {
            let select = parse(&format!("SELECT * FROM t WHERE a = '{value}' AND b > 3")).unwrap();
            prop_assert_eq!(&select.tests[0].values, &[value.trim()]);
            prop_assert_eq!((select.tests.len(), select.group, select.top), (2, None, None));
        }
    }
}
