use std::fs;

use deskhand_protocol::Code;
use deskhand_testkit::{call, say};
use serde_json::json;

use crate::desk::{Desk, guided, notices, put};

fn rules(year: u16, limit: u16) -> String {
    format!(
        "# Parking rules\nValid from 1 May {year}.\nPark between the white lines and lock the cab.\nA permit costs {limit} a year.\n"
    )
}

#[tokio::test]
async fn every_prompt_starts_alike_so_that_the_cache_holds() {
    let mut desk = guided().await;
    put(desk.work("parking.md"), rules(2021, 140));
    desk.choosing(None, "what is a permit", &["ask", "It costs 140."]).await;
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
    let choices = ["ask", "parking_final", "See the text."];
    desk.choosing(None, "price of a permit?", &choices).await;
    assert!(desk.told().last().unwrap().contains("costs 140"));
    desk.choosing(None, "price of a permit in 2019?", &choices).await;
    assert!(desk.told().last().unwrap().contains("costs 90"));
}

#[tokio::test]
async fn a_figure_that_the_text_lacks_is_not_passed_on() {
    let mut desk = guided().await;
    put(desk.work("parking.md"), rules(2021, 140));
    let (_, answer) = desk.choosing(None, "停车罚款是多少", &["ask", "罚款 200 元。"]).await;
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
    desk.choosing(None, "gate is 7702", &["edit", r#"{"old":"* Gate: 1180","new":"* Gate: 7702"}"#]).await;
    desk.choosing(None, "add bins", &["edit", r#"{"add":"- Bins"}"#]).await;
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
        .reply([say("\"use current_time\"")])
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

#[tokio::test]
async fn a_new_value_for_a_label_takes_the_place_of_the_old_unless_it_is_to_be_added() {
    let mut desk = guided().await;
    put(desk.work("site.txt"), "* Gate: 1180\n* Keys: drawer\n");
    desk.choosing(None, "gate is 7702", &["edit", r#"{"add":"* Gate: 7702"}"#]).await;
    desk.choosing(None, "add keys: safe", &["edit", r#"{"add":"* Keys: safe"}"#]).await;
    assert_eq!(
        fs::read_to_string(desk.work("site.txt")).unwrap(),
        "* Gate: 7702\n* Keys: drawer\n* Keys: safe\n"
    );
}

#[tokio::test]
async fn text_to_reword_is_not_looked_for_in_files() {
    let mut desk = guided().await;
    put(desk.work("parking.md"), rules(2021, 140));
    let (turn, answer) = desk.choosing(None, "reword: get a parking permit", &["Kindly get one."]).await;
    assert_eq!((answer.as_str(), desk.trace(&turn).await.tool_calls.len()), ("Kindly get one.", 0));
}

#[tokio::test]
async fn a_long_talk_is_compacted_and_keeps_how_it_began() {
    let mut desk = guided().await;
    let (mut turn, _) = desk.choosing(None, "叫我小周", &["reply", "好的"]).await;
    for _ in 0..8 {
        turn = desk.choosing(Some(&turn), &"字".repeat(300), &["reply", "嗯"]).await.0;
    }
    let told = desk.told().concat();
    assert_eq!(notices(&turn), [Code::HistoryLeftOut]);
    assert!(told.contains("User: 叫我小周") && told.matches('字').count() < 1900, "{told}");
}

#[tokio::test]
async fn a_section_is_chosen_by_its_heading_or_with_an_embedding_model_by_its_text() {
    let mut desk = guided().await;
    let section = |name: &str| format!("## {name}\n{}\n", format!("About {name}. ").repeat(40));
    let sections = ["Gates", "Keys", "Lodging", "Lunch", "Post"].map(section).concat();
    put(desk.work("site.md"), format!("# Site\n{sections}"));
    let only =
        |told: &str, name: &str| told.contains(&format!("## {name}")) && told.matches("## ").count() == 1;

    desk.choosing(None, "住宿怎么办", &["ask", "Lunch", "有。"]).await;
    assert!(only(desk.told().last().unwrap(), "Lunch"));
    desk.model.set(|setup| {
        setup.models.push("embedder".into());
        setup.meanings = vec![vec!["Lodging".into(), "住宿".into()], vec!["Lunch".into()]];
    });
    desk.choosing(None, "住宿怎么办", &["ask", "有。"]).await;
    assert!(only(desk.told().last().unwrap(), "Lodging"));
}

#[tokio::test]
async fn a_price_is_held_to_the_documents_limit() {
    let mut desk = guided().await;
    put(desk.work("rules.md"), "# Limits\n- Taxi ride: 30\n- Lunch: 15\n- Boots: 80\n");
    let request = "total refund for 3 taxi rides at $45 and 2 lunches";
    let (_, answer) = desk.choosing(None, request, &["ask", "3 * 45 + 2 * 15"]).await;
    assert_eq!(answer, "3 × min(45, 30) + 2 × 15 = 120\n- Taxi ride: 30");
    let (_, answer) = desk.choosing(None, request, &["ask", "3 * 45 * 30 / 45"]).await;
    assert!(answer.starts_with("I could not work this out"), "{answer}");
}

#[tokio::test]
async fn a_question_for_files_is_a_search_unless_it_has_nothing_to_search_for() {
    let mut desk = guided().await;
    put(desk.work("parking.md"), rules(2021, 140));
    let (_, answer) = desk.choosing(None, "which documents talk about permits", &[]).await;
    assert_eq!(answer, "The best matches for “permits” are in:\n- parking.md");
    assert_eq!(desk.choosing(None, "what files do I have", &["reply", "One."]).await.1, "One.");
}

#[tokio::test]
async fn a_reply_that_cites_an_unread_file_gives_way_to_reading_it() {
    let mut desk = guided().await;
    put(desk.work("yard report.txt"), "The gate was painted.");
    let choices = ["reply", "The yard_report file says there are 1,200.", "NONE"];
    let (_, answer) = desk.choosing(None, "How many cones have we?", &choices).await;
    assert!(answer.starts_with("I could not find this in yard report.txt"), "{answer}");
}
