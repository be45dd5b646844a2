use deskhand_documents::query::{Ask, Plan, Show};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::folder::{Folder, cells};
use crate::office::advice;

const ORDERS: &str = "Order No,Buyer,Team,Placed,Price in EUR,金额（万元）
1,C1,R and D,2026-01-31 18:00,10.10,1
2,C2,Sales,2026-02-01,20.20,60
3,c1,sales,2026-03-31 09:30,30.30,2
4,C3,O'Neil's,2026-04-01,,3
5,C9,,2025-02-10,5,4
";

#[test]
fn filters_are_read_as_people_and_models_write_them() {
    let folder = Folder::with("orders.csv", ORDERS);
    for (filter, orders) in [
        ("team = SALES", "2;3"),
        ("Team = R and D and Placed >= 2026", "1"),
        ("\"Team\" == 'O'Neil's'", "4"),
        ("team != sales", "1;4;5"),
        ("team is null", "5"),
        ("team in ('Sales', 'R and D')", "1;2;3"),
        ("team contains ale, price in eur > €25", "3"),
        ("Price in EUR between 5 and 10.10", "1;5"),
        ("placed = 2026-Q1", "1;2;3"),
        ("Placed <= 2026-01-31 AND Placed > 2025", "1"),
        ("placed between 2026/2/1 and 2026年3月", "2;3"),
        ("placed like '2026-02%'", "2"),
        ("month(placed) = 2", "2;5"),
        ("year = 2025", "5"),
        ("(buyer = C2 or buyer = C3) and 金额 < 50万", "4"),
        ("金额>2且team=sales", "2"),
    ] {
        let answer =
            folder.plan(json!({"filter": filter})).unwrap_or_else(|error| panic!("{filter}: {error:?}"));
        assert_eq!(
            answer.rows.iter().map(|row| row[0].to_string()).collect::<Vec<_>>().join(";"),
            orders,
            "{filter}"
        );
    }
}

#[test]
fn figures_are_grouped_ranked_and_explained() {
    let folder = Folder::with("orders.csv", ORDERS);
    for (plan, wanted) in [
        (json!({"operation": "sum", "column": "price"}), "65.6"),
        (json!({"operation": "count"}), "5"),
        (json!({"operation": "distinct", "column": "buyer"}), "4"),
        (json!({"operation": "average", "column": "price", "filter": "placed = 2026"}), "20.2"),
        (
            json!({"operation": "sum", "column": "price", "group_by": "team", "top": 2}),
            "Sales,50.5;R and D,10.1",
        ),
        (json!({"operation": "count", "group_by": "quarter"}), "2025-Q1,1;2026-Q1,3;2026-Q2,1"),
        (json!({"operation": "max", "column": "金额"}), "60,2,C2,Sales,2026-02-01,20.2,60"),
        (json!({"column": "price", "top": -1}), "5,C9,,2025-02-10,5,4"),
    ] {
        assert_eq!(cells(folder.plan(plan.clone())), wanted, "{plan}");
    }
    let plan = json!({"operation": "sum", "column": "price", "filter": "placed>=2026-03"});
    let working = folder.plan(plan.clone()).unwrap().working.unwrap();
    assert_eq!(
        (working.filter.unwrap().as_str(), working.rows_used, working.rows_without_value),
        ("Placed >= 2026-03", 1, 1)
    );
    assert!(
        cells(folder.ask(Ask::Plan(serde_json::from_value(plan).unwrap()), Show::RowsUsed))
            .starts_with("4,3,c1,")
    );
}

#[test]
fn a_mistake_is_refused_with_what_exists() {
    let folder = Folder::with("orders.csv", ORDERS);
    for (plan, part) in [
        (json!({"operation": "sum", "column": "revenue"}), "Order No, Buyer, Team"),
        (json!({"operation": "sum"}), "Price in EUR, 金额（万元）"),
        (json!({"operation": "sum", "column": "team"}), "does not hold figures"),
        (json!({"filter": "team = Sale"}), "Its values include: Sales"),
        (json!({"filter": "team = Sales and colour = red"}), "no column “colour”"),
        (json!({"filter": "placed = last month"}), "2026-03"),
        (json!({"filter": "everything"}), "Write the filter like"),
    ] {
        let advice = advice(folder.plan(plan));
        assert!(advice.contains(part), "{advice}");
    }
}

#[test]
fn a_join_finds_its_key_and_neither_loses_nor_doubles_a_row() {
    let folder = Folder::with("orders.csv", ORDERS).and("buyers.csv", "City,Code\nEly,C1\nRye,C2\nEly,C3\n");
    let answer = folder.plan(json!({"operation": "sum", "column": "金额", "group_by": "city"})).unwrap();
    let joined = answer.working.as_ref().unwrap().join.as_ref().unwrap();
    assert_eq!((joined.on.as_str(), joined.unmatched), ("Buyer = Code", 1));
    assert_eq!(cells(Ok(answer)), "Rye,60;Ely,6;,4");
    let folder = folder.and("buyers.csv", "City,Code\nEly,C1\nRye,C1\n");
    assert!(advice(folder.plan(json!({"operation": "count", "on": "Buyer = Code"}))).contains("count twice"));
}

#[test]
fn sheets_with_the_same_columns_can_be_taken_together() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, heading, cost) in [("Jan", "Cost", 1), ("Feb", "Cost", 2), ("Plan", "Limit", 40)] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        sheet
            .write_row(0, 0, ["Item", heading])
            .unwrap()
            .write_column(1, 0, ["pen", "Total"])
            .unwrap()
            .write_column(1, 1, [cost; 2])
            .unwrap();
    }
    let folder = Folder::with("a.xlsx", workbook.save_to_buffer().unwrap());
    assert!(folder.plan(json!({"operation": "sum"})).unwrap().tables[0].has_others_like_it);
    let all = folder.plan(json!({"operation": "sum", "sheet": "all", "filter": "item = pen"})).unwrap();
    assert_eq!(
        (&all.tables[0].others[..], all.tables[0].shape.left_out.len()),
        (&["Plan".to_owned()][..], 2)
    );
    assert_eq!(cells(Ok(all)), "3");
    assert_eq!(
        cells(folder.plan(json!({"operation": "sum", "sheet": "jan, feb", "group_by": "sheet"}))),
        "Feb,2;Jan,1"
    );
    assert!(advice(folder.plan(json!({"sheet": "Jan, Plan"}))).contains("same columns"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_filter_is_understood_or_explained_and_never_becomes_sql(filter in "(team|placed|金额| = | > | in |[()'\"“;]|--| and | or |1|sales|文){1,9}") {
        let plan = Plan { filter: Some(filter), ..Plan::default() };
        match Folder::with("orders.csv", ORDERS).ask(Ask::Plan(plan), Show::Result) {
            Ok(answer) => prop_assert_eq!(answer.columns.len(), 6),
            refusal => prop_assert!(!advice(refusal).contains("syntax")),
        }
    }
}
