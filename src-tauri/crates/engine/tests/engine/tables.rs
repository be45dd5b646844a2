use std::fs;

use deskhand_protocol::{Chart, Code};
use serde_json::json;

use crate::desk::{Desk, put, trusting};

const COSTS: &str = "费用表（单位：万元）\n部门,日期,金额\n甲,2026/1/5,0.1\n甲,2026/2/5,0.2\n乙,2026/3/5,待定\n丙,2026/3/6,4\n合计,,4.3\n";

#[tokio::test]
async fn a_figure_comes_with_its_unit_its_working_and_its_rows() {
    let desk = Desk::new().await;
    put(desk.work("费用.csv"), COSTS);
    let call = desk
        .call(
            "query_table",
            json!({"path": "费用", "operation": "sum", "where": "部门 != 丙", "column": "", "top": 0}),
        )
        .await;
    let result = call.result.unwrap();
    for part in [
        "sum(金额) = 0.3 万元\n",
        "Filter: 部门 != 丙",
        "Rows used: 2",
        "1 row(s) with no value",
        "total or subtotal (row 7)",
        "“待定” in row 5",
    ] {
        assert!(result.contains(part), "{result}");
    }
    assert_eq!(call.query.unwrap().rows_left_out, 2);

    let rows = async |rows: &str| {
        desk.try_rpc("get_rows", json!({"call_id": call.id, "rows": rows, "offset": 0})).await
    };
    assert_eq!(
        rows("used").await.unwrap()["rows"],
        json!([[3, "甲", "2026-01-05", 0.1], [4, "甲", "2026-02-05", 0.2]])
    );
    assert_eq!(
        rows("left_out").await.unwrap()["rows"],
        json!([[7, "total or subtotal", "合计 | 4.3"], [5, "no value", "乙 | 2026-03-05 | 待定"]])
    );
    put(desk.work("费用.csv"), COSTS.replace("0.1", "0.9"));
    assert_eq!(rows("used").await.unwrap_err().code, Code::FileChanged);
}

#[tokio::test]
async fn a_result_gets_the_chart_that_suits_it_and_is_saved_whole() {
    let desk = trusting().await;
    put(desk.work("费用.csv"), COSTS);
    for (operation, group_by, wanted) in [
        ("sum", "month", Some(Chart::Line)),
        ("sum", "部门", Some(Chart::Bar)),
        ("count", "部门", Some(Chart::Pie)),
        ("list", "", None),
    ] {
        let call = desk
            .call("query_table", json!({"path": "费用.csv", "operation": operation, "group_by": group_by}))
            .await;
        assert_eq!(call.query.unwrap().chart, wanted);
    }

    let content = format!("id,text\n{}", (1..=500).map(|id| format!("{id:04},=A{id}\n")).collect::<String>());
    desk.call("write_file", json!({"path": "big.xlsx", "content": content})).await;
    let call = desk.call("query_sqlite", json!({"path": "big.xlsx", "sql": "SELECT * FROM data"})).await;
    let table = call.query.unwrap().table;
    assert_eq!((table.rows.len(), table.total), (200, 500));
    desk.rpc("save_table", json!({"call_id": call.id, "path": desk.work("out.csv")})).await;
    assert_eq!(fs::read_to_string(desk.work("out.csv")).unwrap().lines().last(), Some("0500,'=A500"));
}

#[tokio::test]
async fn files_are_joined_but_only_those_within_reach() {
    let desk = Desk::new().await;
    put(desk.work("费用.csv"), COSTS);
    put(desk.work("部门.csv"), "部门,城市\n甲,北京\n乙,上海\n丙,北京\n");
    let joined = desk
        .call(
            "query_table",
            json!({"path": "费用.csv", "operation": "sum", "where": "城市 = 北京", "join": "部门"}),
        )
        .await;
    assert!(joined.result.unwrap().starts_with("sum(金额) = 4.3 万元"));
    let sneaky = desk
        .call(
            "query_sqlite",
            json!({"path": "费用.csv", "with": [desk.data("deskhand.db")], "sql": "SELECT * FROM messages"}),
        )
        .await;
    assert_eq!(sneaky.error.unwrap().code, Code::OutsideWorkspace);
}
