use std::fs;
use std::time::Duration;

use deskhand_protocol::{Code, Event, TurnStatus};
use deskhand_testkit::{Step, call, pdf, puppet, say, until};
use serde_json::json;

use crate::desk::{Desk, code, notices, put};

fn long_report(pages: usize) -> Vec<u8> {
    let pages: Vec<String> = (1..=pages)
        .map(|page| format!("Finding {page} is about the same long matter as ever.\n").repeat(30))
        .collect();
    pdf(&pages.iter().map(String::as_str).collect::<Vec<_>>())
}

#[tokio::test]
async fn a_document_is_read_by_page_or_section_and_a_source_opens() {
    let desk = Desk::new().await;
    put(desk.work("a.pdf"), pdf(&["One", "Two", "Three"]));
    put(desk.work("b.md"), "# Leave\nTen days.\n## Sick\nFive.\n# Travel\nBy train.\n");
    let pages = desk.call("read_file", json!({"path": "a.pdf", "page": "2-3"})).await;
    assert_eq!(pages.result.unwrap(), "[Page 2]\nTwo\n\n[Page 3]\nThree\n\n");
    let source = &pages.sources[1];
    let passage = desk.rpc("get_passage", json!({"path": source.path, "part": source.part})).await;
    assert_eq!((source.detail.zh.as_str(), passage["text"].as_str().unwrap().trim()), ("第 3 页", "Three"));
    assert_eq!(
        desk.call("read_file", json!({"path": "b.md", "page": "leave"})).await.result.unwrap(),
        "# Leave\nTen days.\n## Sick\nFive.\n"
    );
    assert_eq!(
        code(&desk.call("read_file", json!({"path": "a.pdf", "page": 9})).await.error),
        Some(Code::Unfit)
    );
}

#[tokio::test]
async fn the_user_is_told_which_pages_were_read_and_of_a_wrong_name() {
    let mut desk = Desk::new().await;
    put(desk.work("long.docx"), long_report(40));
    desk.model.reply([call("read_file", json!({"path": "long.docx"}))]);
    let turn = desk.ask("Read it").await;
    assert_eq!(notices(&turn), [Code::ReadAsOtherKind, Code::PartlyRead]);
    let last_page = desk.told()[2].matches("[Page ").count();
    assert!(turn.notices[1].message.en.contains(&format!("only p. 1–{last_page} of")), "{}", turn.notices[1]);
}

#[tokio::test]
async fn a_summary_covers_every_page_in_parts_with_progress() {
    let mut desk = Desk::new().await;
    put(desk.work("long.pdf"), long_report(40));
    desk.model.set(|setup| setup.default_reply = vec![say("A finding.")]);
    desk.model.reply([call("summarise_file", json!({"path": "long.pdf"}))]);
    let turn = desk.ask("Summarise it").await;

    let asides: Vec<String> = desk
        .model
        .requests("chat")
        .iter()
        .filter(|request| request["tools"].is_null())
        .map(ToString::to_string)
        .collect();
    assert!((1..=40).all(|page| asides.concat().matches(&format!("Finding {page} ")).count() == 30));
    assert!(
        desk.told()[2].starts_with("- (p. 1–") && desk.told()[2].contains("–40) A finding."),
        "{}",
        desk.told()[2]
    );
    let progress = desk
        .seen
        .iter()
        .filter(|event| matches!(event, Event::CallChanged { call } if call.progress.is_some()));
    assert_eq!(
        (progress.count(), desk.trace(&turn).await.model_requests.len()),
        (asides.len(), asides.len() + 2)
    );
    assert_eq!(desk.outline().iter().filter(|event| event.starts_with("delta")).count(), 1);
}

#[tokio::test]
async fn a_short_document_or_a_table_is_summarised_without_asking_the_model() {
    let mut desk = Desk::new().await;
    put(desk.work("short.pdf"), pdf(&["One", "Two"]));
    put(desk.work("long.csv"), format!("Team,Cost\n{}", "A,1\n".repeat(9000)));
    for (path, part) in
        [("short.pdf", "[Page 2]\nTwo"), ("long.csv", "9000 rows, columns: Team (A); Cost (1)")]
    {
        desk.model.reply([call("summarise_file", json!({"path": path, "sheet": "made up"}))]);
        let turn = desk.ask("Go").await;
        assert!(desk.told()[2].contains(part));
        assert_eq!(desk.trace(&turn).await.model_requests.len(), 2);
    }
}

#[tokio::test]
async fn stop_ends_a_summary_and_its_request() {
    let mut desk = Desk::new().await;
    put(desk.work("long.pdf"), long_report(10));
    desk.model.reply([call("summarise_file", json!({"path": "long.pdf"}))]).reply([Step::Gate]);
    let turn = desk.send(None, "Summarise it").await;
    until("a part is asked for", || desk.model.requests("chat").len() == 2).await;
    desk.rpc("stop", json!({"session_id": turn.session_id})).await;
    assert_eq!(desk.finished().await.status, TurnStatus::Cancelled);
    assert_eq!(desk.trace(&turn).await.model_requests[1].status, TurnStatus::Cancelled);
    until("the server sees it", || desk.model.open_streams() == 0).await;
}

#[tokio::test]
async fn a_parser_that_crashes_or_never_ends_costs_only_its_file() {
    let mut desk = Desk::with(|config| config.limits.reading = Duration::from_secs(2)).await;
    put(desk.work("a.pdf"), pdf(&["One"]));
    for (name, wanted) in [("crashing", Code::Damaged), ("endless", Code::TooHeavy)] {
        desk.config.reader = desk.folder.path().join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
        fs::copy(puppet(), &desk.config.reader).unwrap();
        desk.reopen().await;
        assert_eq!(code(&desk.call("read_file", json!({"path": "a.pdf"})).await.error), Some(wanted));
        assert_eq!(desk.ask("Still there?").await.status, TurnStatus::Done);
    }
}

#[tokio::test]
async fn a_file_past_the_limit_is_refused_unread() {
    let desk = Desk::new().await;
    put(desk.work("huge.csv"), "");
    fs::File::options().write(true).open(desk.work("huge.csv")).unwrap().set_len(301 << 20).unwrap();
    assert_eq!(
        code(&desk.call("query_table", json!({"path": "huge.csv", "operation": "count"})).await.error),
        Some(Code::FileTooLarge)
    );
}
