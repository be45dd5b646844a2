use deskhand_protocol::{Code, TurnStatus};
use deskhand_testkit::{Step, call, say};
use serde_json::json;

use crate::desk::{Desk, code, notices, put};

async fn small_desk() -> Desk {
    let desk = Desk::new().await;
    desk.model.set(|setup| setup.context = 4096);
    desk
}

#[tokio::test]
async fn the_server_is_told_never_to_cut() {
    let mut desk = small_desk().await;
    desk.ask("Hello").await;
    let sent = desk.sent();
    assert_eq!(
        json!([sent["truncate"], sent["shift"], sent["options"]["num_ctx"]]),
        json!([false, false, 4096])
    );
}

#[tokio::test]
async fn a_request_that_cannot_fit_is_refused_whole_and_spoils_no_later_turn() {
    let mut desk = small_desk().await;
    let long = format!("暗号是青鸟。{}", "文".repeat(20_000));
    let turn = desk.ask(&long).await;
    assert_eq!((code(&turn.error), desk.answer(&turn).await), (Some(Code::ContextOverflow), long));

    let next = desk.follow_up(&turn, "Hello").await;
    assert_eq!(notices(&next), [Code::HistoryLeftOut]);
    let [told] = &desk.told()[..] else { panic!() };
    assert!(told.contains("暗号是青鸟") && told.ends_with("\n\nHello") && told.len() < 600, "{told}");
}

#[tokio::test]
async fn old_exchanges_leave_in_bulk_with_a_notice() {
    let mut desk = small_desk().await;
    let mut turn = desk.ask("0").await;
    let mut starts = Vec::new();
    for number in 1..=40 {
        turn = desk.follow_up(&turn, &format!("{number} {}", "字".repeat(100))).await;
        let told = desk.told();
        assert_eq!(notices(&turn).is_empty(), told[0] == "0");
        assert!(told.len() >= 3 && told.concat().chars().count() < 3000);
        starts.push(told[0].clone());
    }
    starts.dedup();
    assert!((2..=6).contains(&starts.len()), "the prompt began in {} ways", starts.len());
}

#[tokio::test]
async fn when_the_server_counts_more_tokens_less_history_is_sent() {
    let mut desk = small_desk().await;
    let first = desk.ask(&"word ".repeat(500)).await;
    desk.model
        .reply([Step::Refuse(400, "request exceeds the available context size".into())])
        .reply([say("Fits")]);
    let turn = desk.follow_up(&first, "Next").await;
    assert_eq!((turn.status, notices(&turn)), (TurnStatus::Done, vec![Code::HistoryLeftOut]));
    let [told] = &desk.told()[..] else { panic!() };
    assert!(told.ends_with("Next") && told.len() < 600, "{told}");
}

#[tokio::test]
async fn a_long_file_is_read_in_parts_and_every_cut_is_told() {
    let mut desk = small_desk().await;
    put(desk.work("long.txt"), (1..=2000).map(|number| format!("第{number}条规定\n")).collect::<String>());
    let paths = ["long.txt", "a.txt", "b.txt", "c.txt"];
    paths[1..].iter().for_each(|path| put(desk.work(path), "字".repeat(20_000)));
    for path in paths {
        desk.model.reply([call("read_file", json!({"path": path}))]);
    }
    let turn = desk.ask("Read them").await;

    assert_eq!((turn.status, notices(&turn)), (TurnStatus::Done, vec![Code::PartlyRead, Code::ResultCut]));
    assert!(desk.told()[0] == "Read them" && desk.told().concat().chars().count() < 3000);
    let calls = desk.trace(&turn).await.tool_calls;
    let (part, advice) = calls[0].result.as_ref().unwrap().rsplit_once('\n').unwrap();
    let next = part.lines().count() + 1;
    assert!(advice.ends_with(&format!("from_line {next}.]")), "{advice}");
    let rest = desk.call("read_file", json!({"path": "long.txt", "from_line": next})).await.result.unwrap();
    assert_eq!(format!("{part}\n{rest}"), std::fs::read_to_string(desk.work("long.txt")).unwrap());
}

#[tokio::test]
async fn a_code_word_above_a_long_chinese_text_is_read_and_the_rest_is_told_as_unread() {
    let mut desk = small_desk().await;
    put(desk.work("长文.txt"), format!("暗号是青鸟。\n{}", "这是一行很普通的字。\n".repeat(2000)));
    desk.model.reply([call("read_file", json!({"path": "长文.txt"}))]);
    let turn = desk.ask("暗号是什么？").await;
    assert!(desk.told()[2].starts_with("暗号是青鸟。") && notices(&turn).contains(&Code::PartlyRead));
}

#[tokio::test]
async fn of_sixty_wordy_tools_few_are_described_and_the_right_one_is_called() {
    let mut desk = Desk::with(|config| {
        config.approver = deskhand_engine::Approver::AllowAll;
        let server = json!({"command": deskhand_testkit::puppet(), "args": ["mcp", "wordy"]});
        put(config.home.join("mcp.json"), json!({"mcpServers": {"crm": server}}).to_string());
    })
    .await;
    desk.model.reply([call("crm__cancel_shipment", json!({"text": "S-7"}))]);
    let turn = desk.ask("Please cancel shipment S-7").await;
    let offered = desk.sent()["tools"].to_string();
    assert!(offered.contains("crm__cancel_shipment") && offered.contains("read_file"));
    assert!(offered.matches("crm__").count() < 10 && turn.status == TurnStatus::Done);

    // No word of this request is in a description, but the tool is still named, and can be called.
    let unlisted = r#"<tool_call>{"name": "crm__approve_refund", "arguments": {"text": "R-9"}}</tool_call>"#;
    desk.model.reply([Step::Hold(unlisted.into())]);
    desk.ask("批准退款 R-9").await;
    assert!(desk.sent()["messages"][0].to_string().contains("crm__approve_refund"));
    assert_eq!(desk.told()[2], "R-9");
}
