use std::fs;

use deskhand_protocol::{CallStatus, Code, TurnStatus};
use deskhand_testkit::{call, say};
use jiff::{ToSpan, ZonedDateTime};
use serde_json::json;

use crate::desk::{Desk, code, put, trusting};
use crate::mcp::{desk_with, server};
use crate::skill_starts::put_skill;

/// The day that many days after this week's Monday.
pub fn day(offset: i64) -> jiff::civil::Date {
    let today = ZonedDateTime::now().date();
    today + (offset - i64::from(today.weekday().to_monday_zero_offset())).days()
}

fn put_routine(desk: &Desk, yaml: &str) {
    put_skill(desk, "job", "", "");
    put(desk.data("skills/job/routine.yaml"), yaml);
}

#[tokio::test]
async fn steps_pass_values_on_and_the_model_only_writes_the_prose() {
    let mut desk = desk_with(json!({"crm": server("")})).await;
    put_routine(
        &desk,
        "
steps:
- {name: sum, tool: calculate, with: {expression: 20 * 21}}
- {name: echo, tool: echo, with: {text: '{{ sum.value }} from {{ last_week.first }}'}}
- {name: never, when: sum.value == '1', tool: calculate, with: {expression: '1'}}
- {name: words, write: Say it kindly., from: '{{ echo.text }}'}
answer: '{{ words }}{{ never }}'",
    );
    desk.model.reply([say("We made 420. That is 999 more than hoped.")]);
    let turn = desk.ask("/job").await;
    assert_eq!(desk.answer(&turn).await, "We made 420.");
    assert_eq!(desk.model.requests("chat").len(), 1);
    assert!(desk.told()[0].contains(&format!("420 from {}", day(-7))) && desk.sent()["tools"].is_null());
}

#[tokio::test]
async fn a_denied_or_broken_step_ends_the_routine() {
    let mut desk = Desk::new().await;
    put(desk.work("a.txt"), "mine");
    put_routine(
        &desk,
        "steps:\n- {name: one, tool: write_file, with: {path: a.txt, content: new}}\n- {tool: write_file, with: {path: b.txt, content: '{{ one.rows[0] }}'}}",
    );
    for (decision, wanted) in [("deny", Code::Denied), ("once", Code::RoutineBroke)] {
        desk.send(None, "/job").await;
        let call_id = desk.question().await.id;
        desk.rpc("decide", json!({"call_id": call_id, "decision": decision})).await;
        assert_eq!(code(&desk.finished().await.error), Some(wanted));
        assert!(!desk.work("b.txt").exists());
    }
}

#[tokio::test]
async fn a_routine_gets_every_row_of_a_long_result() {
    let mut desk = trusting().await;
    put(
        desk.work("n.csv"),
        format!("Item,Size\n{}", (0..450).map(|row| format!("i{row},2\n")).collect::<String>()),
    );
    put_routine(
        &desk,
        "steps:\n- {name: all, tool: query_sqlite, with: {path: n.csv, sql: SELECT * FROM data}}\nanswer: \"{{ all.rows|map(attribute='Size')|sum }}\"",
    );
    let turn = desk.ask("/job").await;
    assert_eq!(desk.answer(&turn).await, "900");
}

#[tokio::test]
async fn a_chat_saved_as_a_routine_gives_fresh_figures_and_moving_dates() {
    let mut desk = trusting().await;
    put(desk.work("fuel.csv"), format!("Day,Fuel\n{},500\n{},120\n{},300\n", day(-1), day(0), day(6)));
    let sql = format!(
        "SELECT sum(Fuel) AS Fuel FROM data WHERE Day BETWEEN '{}' AND '{}' AND '{{{{' <> ''",
        day(0),
        day(6)
    );
    desk.model.reply([call("read_file", json!({"path": "gone.csv"}))]);
    desk.model.reply([call("query_sqlite", json!({"path": "fuel.csv", "sql": sql}))]);
    desk.model.reply([call("calculate", json!({"expression": "420 * 1.2"}))]);
    desk.model.reply([call(
        "write_file",
        json!({"path": format!("fuel {}.md", day(0)), "content": "Fuel: 420, with tax 504"}),
    )]);
    let turn = desk.ask("Save this week's fuel, times 1.2").await;

    let draft = desk.rpc("draft_routine", json!({"session_id": turn.session_id})).await;
    let yaml = draft["files"][0]["text"].as_str().unwrap();
    assert!(["420", "504", "gone.csv", &day(0).to_string()].iter().all(|old| !yaml.contains(old)), "{yaml}");
    desk.rpc("save_skill", json!({"draft": draft})).await;
    put(desk.work("fuel.csv"), format!("Day,Fuel\n{},500\n{},50\n", day(7), day(3)));
    let asked = desk.model.requests("chat").len();
    let again = desk.ask(&format!("/{}", draft["id"].as_str().unwrap())).await;
    assert_eq!((again.status, desk.model.requests("chat").len()), (TurnStatus::Done, asked), "{again:?}");
    assert_eq!(
        fs::read_to_string(desk.work(&format!("fuel {}.md", day(0)))).unwrap(),
        "| Fuel |\n|---|\n| 50 |\n\n60"
    );
    assert!(desk.trace(&again).await.tool_calls.iter().all(|call| call.status == CallStatus::Done));

    let talk = desk.ask("Hello").await;
    assert_eq!(
        desk.try_rpc("draft_routine", json!({"session_id": talk.session_id})).await.unwrap_err().code,
        Code::NothingToRepeat
    );
}
