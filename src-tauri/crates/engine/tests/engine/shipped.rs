//! The skills that come with Deskhand.

use std::fs;

use deskhand_protocol::{CallStatus, Code, Turn};
use deskhand_testkit::say;
use serde_json::json;

use crate::desk::{Desk, code, put, trusting};
use crate::routines::day;
use crate::skill_starts::skill_of;

/// Opened, status, owner and closed. The first and the last are outside the week.
fn tickets() -> Vec<[String; 4]> {
    let at = |offset: i64, time: &str| format!("{} {time}", day(offset));
    [
        [at(-1, "23:59:59"), "Closed".into(), "Ada".into(), at(0, "09:00:00")],
        [at(0, "00:00:00"), "Closed".into(), "Ada".into(), at(0, "03:00:00")],
        [at(1, "10:00:00"), "resolved".into(), "Bo|b".into(), at(2, "10:30:00")],
        [at(2, "10:00:00"), "Reopened".into(), "Ada".into(), at(2, "11:00:00")],
        [at(3, "10:00:00"), "Cancelled".into(), "".into(), at(5, "10:00:00")],
        [at(6, "23:59:59"), "closed".into(), "ada".into(), "".into()],
        [at(7, "00:00:00"), "Open".into(), "Cy".into(), "".into()],
    ]
    .into()
}

fn ticket_sheet(header: &str, gap: &str) -> String {
    let rows = tickets().into_iter().enumerate().map(|(id, row)| format!("T{id}{gap}{}\n", row.join(gap)));
    format!("{header}\n{}", rows.collect::<String>())
}

async fn said(desk: &mut Desk, request: &str) -> (Turn, String) {
    let turn = desk.ask(request).await;
    assert_eq!(turn.error, None, "{request}");
    let answer = desk.answer(&turn).await;
    (turn, answer)
}

async fn saved(desk: &Desk, turn: &Turn) -> String {
    let file = desk.trace(turn).await.tool_calls.pop().unwrap().saved.unwrap().file;
    assert!(file.starts_with("reports/"), "{file}");
    desk.call("read_file", json!({"path": file})).await.result.unwrap()
}

fn has_all(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part} is not in {text}"));
}

#[tokio::test]
async fn every_shipped_skill_loads_in_both_languages() {
    let desk = trusting().await;
    desk.tool_names().await;
    let skills = desk.status().await.skills;
    assert_eq!(skills.len(), 10);
    for skill in skills {
        assert_eq!(
            (&skill.errors[..], skill.enabled, &skill.name),
            (&[][..], skill.id != "weather", &skill.id)
        );
        assert!(!skill.title.zh.is_ascii() && !skill.description.zh.is_ascii() && skill.title.en.is_ascii());
    }
}

#[tokio::test]
async fn the_ticket_report_is_right_and_the_same_each_time_with_no_model_and_no_question() {
    let mut desk = Desk::new().await;
    put(desk.work("IT/tickets.csv"), ticket_sheet("ID,Created,Status,Assignee,Resolved at", ","));
    put(desk.work("projects.csv"), ticket_sheet("ID,Date,Status,Owner,Done", ","));
    let (turn, answer) = said(&mut desk, "make this week's ticket report").await;
    let figures =
        ["opened: 5", "Finished: 3 (Closed, resolved)", "13.75 hours, over 2 finished tickets; 1 more"];
    has_all(
        &answer,
        &[
            "| Closed | 2 |\n| Cancelled | 1 |",
            "| Ada | 3 | 2 |",
            "| (unassigned) | 1 | 0 |",
            r"| Bo\|b | 1 | 1 |",
        ],
    );
    has_all(&saved(&desk, &turn).await, &figures);
    assert_eq!(said(&mut desk, "Please run the weekly ticket report").await.1, answer);

    let (turn, _) = said(&mut desk, "生成本周工单报告").await;
    has_all(&saved(&desk, &turn).await, &["工单总数：5", "13.75 小时", &format!("{} 至 {}", day(0), day(6))]);
    has_all(&said(&mut desk, "生成上周的工单周报").await.1, &["工单总数：1", "9 小时"]);
    assert!(desk.model.requests("chat").is_empty());
}

#[tokio::test]
async fn the_ticket_report_reads_a_database_and_a_sheet_as_people_save_it() {
    let mut desk = trusting().await;
    let messy = format!(
        "服务台导出\n\n{}",
        ticket_sheet("工单号;创建时间;状态;处理人;完成时间", ";").replace('-', "/")
    );
    put(desk.work("导出.csv"), encoding_rs::GBK.encode(&messy).0);
    has_all(&said(&mut desk, "/weekly-ticket-report").await.1, &["opened: 5", "13.75 hours", "导出.csv"]);

    let database = rusqlite::Connection::open(desk.work("desk.db")).unwrap();
    database.execute_batch("CREATE TABLE users (name); CREATE TABLE tickets (created_by, created_at, status, owner, closed_by, closed_at)").unwrap();
    let instant = |local: &str| {
        Some(
            local
                .parse::<jiff::civil::DateTime>()
                .ok()?
                .to_zoned_datetime(jiff::tz::TimeZone::system())
                .unwrap()
                .timestamp(),
        )
    };
    for [opened, status, owner, closed] in tickets() {
        let opened = instant(&opened).unwrap().display_with_offset(jiff::tz::offset(8)).to_string();
        let row = (opened, status, owner, instant(&closed).map(|time| time.as_second()));
        database.execute("INSERT INTO tickets VALUES ('Jo', ?, ?, ?, 'Li', ?)", row).unwrap();
    }
    database.execute("INSERT INTO tickets (created_at) VALUES ('soon')", []).unwrap();
    let (turn, answer) = said(&mut desk, "ticket report").await;
    assert!(
        answer.starts_with("Which table has the tickets?") && turn.skill.as_ref().unwrap().offers.len() == 2
    );
    let turn = desk.follow_up(&turn, "desk.db").await;
    has_all(&desk.answer(&turn).await, &["opened: 5", "13.75 hours", "desk.db (tickets)", "Left out: 1 row"]);
}

#[tokio::test]
async fn the_ticket_report_says_when_there_are_none_and_what_it_cannot_use() {
    let mut desk = trusting().await;
    assert!(said(&mut desk, "ticket report").await.1.starts_with("Which table"));
    put(
        desk.work("tickets.csv"),
        format!("Date,Status,Owner,Hours\n{},Done,Ada,2.5\n{},Open,Ada,40\n", day(-3), day(-2)),
    );
    let (turn, _) = said(&mut desk, "make the ticket report").await;
    has_all(&saved(&desk, &turn).await, &["no tickets this week"]);
    has_all(
        &said(&mut desk, "make last week's ticket report").await.1,
        &["2.5 (from “Hours”), over 1 finished ticket\n"],
    );
    assert_eq!(
        code(&desk.ask("make the ticket report from tikets.csv").await.error),
        Some(Code::FileMissing)
    );

    put(desk.work("tickets.csv"), "Date,Status,Owner\n03/04/2031,Done,Ada\n");
    assert!(desk.ask("ticket report").await.error.unwrap().to_string().contains("day/month or month/day"));
    put(desk.work("tickets.csv"), "Date,Status,Person\n2031-03-04,Done,Ada\n");
    has_all(&said(&mut desk, "ticket report").await.1, &["no column like “owner”", "Date, Status, Person"]);
}

#[tokio::test]
async fn two_sheets_are_compared_by_their_key_in_any_order() {
    let mut desk = trusting().await;
    put(desk.work("old.csv"), "No,Van,Fuel,Note\n1,KX1,12,a*b\n2,KX2,30,\n3,KX3,7.50,\n4,KX4,9,\n");
    put(
        desk.work("new.csv"),
        "No;Fuel;Van;Note;Depot\n1;7,5;KX3;;Hull\n2;12;KX1;$5_;Hull\n3;31;KX2;;Hull\n4;1;KX9;;Hull\n",
    );
    let (turn, answer) = said(&mut desk, "Compare old.csv with new.csv").await;
    has_all(
        &answer,
        &[
            "| Column added |  | Depot |",
            "| Changed | KX2 | Fuel | 30 | 31 |",
            "| Row removed | KX4 |",
            "| Row added | KX9 |",
        ],
    );
    assert!(!answer.contains("| KX3 | Fuel"));
    has_all(&saved(&desk, &turn).await, &["a*b", "$5_"]);

    fs::copy(desk.work("old.csv"), desk.work("copy.csv")).unwrap();
    assert_eq!(said(&mut desk, "对比 old.csv 和 copy.csv").await.1, "old.csv 和 copy.csv 的内容相同。");
    assert_eq!(skill_of(&desk.ask("Compare the fuel in old.csv with last year").await), None);
}

#[tokio::test]
async fn minutes_ask_for_the_notes_and_keep_only_names_and_dates_that_are_in_them() {
    let mut desk = trusting().await;
    let (turn, answer) = said(&mut desk, "/meeting-minutes").await;
    assert!(answer.starts_with("Paste the meeting notes"));
    let actions = json!([{"what": "Order paint", "who": "Ada", "by_when": "Friday"}, {"what": "Call the roofer", "who": "Max", "by_when": "1 May"}]);
    let found = json!({"subject": "Depot: repairs", "date": "today", "present": ["Ada", "Max"], "decisions": ["Spend 900.", "Spend 7000."], "actions": actions});
    desk.model.reply([say(&found.to_string())]);
    let turn = desk
        .follow_up(&turn, "Agreed to spend 900. Ada orders paint by Friday. Someone calls the roofer.")
        .await;
    let answer = desk.answer(&turn).await;
    has_all(
        &answer,
        &[
            "- Present: Ada\n",
            "- Spend 900.\n\n",
            "| Order paint | Ada | Friday |",
            "| Call the roofer |  |  |",
        ],
    );
    has_all(&saved(&desk, &turn).await, &["Order paint"]);
}

#[tokio::test]
async fn the_work_report_the_summary_and_the_email_are_saved() {
    let mut desk = trusting().await;
    put(desk.work("log.txt"), "Painted the gate, which took most of Tuesday because of the rain. ".repeat(4));
    desk.model.reply([say(r#"{"done": ["粉刷了大门"], "under_way": [], "problems": [], "plans": []}"#)]);
    let (turn, _) = said(&mut desk, "根据 log.txt 写一份周报").await;
    has_all(&saved(&desk, &turn).await, &["本周完成", "粉刷了大门"]);
    desk.model.reply([say("The gate was painted.")]);
    let (turn, _) = said(&mut desk, "/document-summary log.txt").await;
    has_all(&saved(&desk, &turn).await, &["Summary of log", "The gate was painted."]);
    desk.model.reply([say(r#"{"subject": "Gate", "body": "Dear Jo, it is dry."}"#)]);
    said(&mut desk, "/email-draft tell jo@example.com the gate is dry").await;
    has_all(&fs::read_to_string(desk.work("Gate.eml")).unwrap(), &["jo@example.com", "it is dry"]);
}

#[tokio::test]
async fn the_weather_is_off_until_it_has_a_service_and_then_outlasts_it() {
    let desk = trusting().await;
    assert!(!desk.tool_names().await.contains(&"get_weather".into()));
    let now = json!({"current_condition": [{"temp_C": "-3", "humidity": "40", "weatherDesc": [{"value": "Snow"}]}]});
    let routes = axum::Router::new().route("/{city}", axum::routing::get(async move || axum::Json(now)));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let service = tokio::spawn(axum::serve(listener, routes).into_future());
    desk.rpc("save_skill_settings", json!({"id": "weather", "values": {"address": address}})).await;
    has_all(
        &desk.call("get_weather", json!({"city": "哈尔滨"})).await.result.unwrap(),
        &["哈尔滨", "-3", "Snow"],
    );

    service.abort();
    service.await.ok();
    let old = desk.call("get_weather", json!({"city": "哈尔滨"})).await;
    assert_eq!((old.status, code(&old.fallback)), (CallStatus::Done, Some(Code::OldResult)));
    assert!(
        desk.call("get_weather", json!({"city": "Hull"}))
            .await
            .error
            .unwrap()
            .message
            .zh
            .contains("暂时无法获取天气")
    );
}
