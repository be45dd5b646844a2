use std::fs;

use deskhand_testkit::{call, say};
use serde_json::json;

use crate::desk::{Desk, guided, put};

fn rules(year: u16, limit: u16) -> String {
    format!(
        "# Parking rules\nValid from 1 May {year}.\nPark between the white lines and lock the cab.\nA permit costs {limit} a year.\n"
    )
}

#[tokio::test]
async fn every_prompt_starts_alike_so_that_the_cache_holds() {
    let mut desk = guided().await;
    put(desk.work("parking.md"), rules(2021, 140));
    desk.choosing(None, "what is a permit", &["ask(parking)", "It costs 140."]).await;
    desk.choosing(None, "17 * 1,200?", &["math", "17 * 1200"]).await;
    let sent = desk.model.requests("chat");
    let start = |body: &serde_json::Value| {
        let whole = body["messages"].to_string();
        whole[..whole.rfind("fill_template").unwrap()].to_owned()
    };
    assert!(sent.iter().all(|body| start(body) == start(&sent[0]) && body["tools"].is_null()));
    assert!(desk.told().last().unwrap().ends_with("17 * 1200?"));
}

#[tokio::test]
async fn the_version_in_force_is_read_unless_the_old_one_is_asked_for() {
    let mut desk = guided().await;
    put(desk.work("parking FINAL.md"), rules(2019, 90));
    put(desk.work("parking.md"), rules(2021, 140));
    let choices = ["ask(parking_final)", "See the text."];
    desk.choosing(None, "price of a permit?", &choices).await;
    assert!(desk.told().last().unwrap().contains("costs 140"));
    desk.choosing(None, "price of a permit in 2019?", &choices).await;
    assert!(desk.told().last().unwrap().contains("costs 90"));
}

#[tokio::test]
async fn a_figure_that_the_text_lacks_is_not_passed_on() {
    let mut desk = guided().await;
    put(desk.work("parking.md"), rules(2021, 140));
    let (_, answer) = desk
        .choosing(None, "停车罚款是多少", &["ask(parking)", "How much is the fine?", "罚款 200 元。"])
        .await;
    assert!(answer.starts_with("我在 parking.md 中没有找到"), "{answer}");
}

#[tokio::test]
async fn a_file_that_is_not_there_is_said_to_be_missing_at_once() {
    let (_, answer) = guided().await.choosing(None, "Translate rota.pdf", &[]).await;
    assert!(answer.starts_with("I could not find rota.pdf."), "{answer}");
}

#[tokio::test]
async fn a_line_is_changed_or_added_and_the_rest_stays() {
    let mut desk = guided().await;
    put(desk.work("site.txt"), "* Gate: 1180\r\n* Keys: drawer\r\n");
    desk.choosing(None, "gate is 7702", &["edit(site)", r#"{"old":"* Gate: 1180","new":"* Gate: 7702"}"#])
        .await;
    desk.choosing(None, "add bins", &["edit(site)", r#"{"add":"- Bins"}"#]).await;
    assert_eq!(
        fs::read_to_string(desk.work("site.txt")).unwrap(),
        "* Gate: 7702\r\n* Keys: drawer\r\n* Bins\r\n"
    );
}

#[tokio::test]
async fn a_draft_goes_to_no_address_that_was_made_up() {
    let mut desk = guided().await;
    desk.model
        .reply([say("\"email\"")])
        .reply([say("To: boss@example.org\nSubject: Keys\n\nWhere are they?")]);
    desk.ask("ask jo@example.org for the keys").await;
    let saved = fs::read_to_string(desk.work("Keys.eml")).unwrap();
    assert!(saved.contains("jo@example.org") && !saved.contains("boss"), "{saved}");
}

#[tokio::test]
async fn another_tool_is_left_to_the_model_which_is_offered_only_that() {
    let mut desk = guided().await;
    desk.model
        .reply([say("\"use(current_time)\"")])
        .reply([call("current_time", json!({}))])
        .reply([say("Noon.")]);
    let turn = desk.ask("what time is it").await;
    assert_eq!(desk.answer(&turn).await, "Noon.");
    assert_eq!(desk.sent()["tools"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_server_that_ignores_schemas_still_gets_the_work_done() {
    let mut desk = guided().await;
    desk.model
        .reply([say("Let me see.")])
        .reply([call("calculate", json!({"expression": "6*7"}))])
        .reply([say("42")]);
    let turn = desk.ask("6 times 7").await;
    assert_eq!(desk.answer(&turn).await, "42");
}

#[tokio::test]
async fn a_large_model_plans_freely_until_it_keeps_slipping() {
    let mut desk = Desk::new().await;
    desk.model.set(|setup| setup.parameters = Some(30_000_000_000));
    for name in ["aaa", "bbb", "ccc", "ddd"] {
        desk.model.reply([call(name, json!({}))]).reply([say("Sorry.")]);
        desk.ask("hello").await;
        assert!(desk.sent()["tools"].as_array().unwrap().len() > 10);
    }
    assert_eq!(desk.choosing(None, "6 times 7", &["math", "6 * 7"]).await.1, "6 × 7 = 42");
}
