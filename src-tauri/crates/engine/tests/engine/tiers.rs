//! Review by a stronger model, and delegation from it.

use deskhand_protocol::{CallStatus, Code};
use deskhand_testkit::{ScriptedModel, call, say};
use serde_json::json;

use crate::desk::{Desk, code, put, trusting};
use crate::workers::{self, LABELS, json_of};

const FINE: &str = r#"{"issues": [], "required_repairs": []}"#;

async fn add_stronger(desk: &Desk, tier: &str) -> ScriptedModel {
    let stronger = ScriptedModel::start().await;
    stronger.set(|setup| (setup.models, setup.key) = (vec!["vast".into()], Some("key-90ab12".into())));
    let choice = json!({"server": stronger.address, "model": "vast"});
    assert_eq!(
        desk.try_rpc("choose_stronger", json!({"stronger": choice})).await.unwrap_err().code,
        Code::KeyRefused
    );
    desk.rpc("choose_stronger", json!({"stronger": choice, "key": "key-90ab12"})).await;
    desk.rpc("change_setting", json!({"change": {"setting": "tier", "value": tier}})).await;
    stronger
}

#[tokio::test]
async fn at_l1_nothing_goes_to_the_stronger_model_even_if_the_local_one_calls_for_it() {
    let mut desk = trusting().await;
    let stronger = add_stronger(&desk, "l1").await;
    desk.model.reply([
        call("review_answer", json!({"task": "a", "answer": "b"})),
        call("delegate", json!({"task": "a", "returns": {"x": "text"}})),
    ]);
    let turn = desk.ask("Hello").await;
    assert_eq!((stronger.requests("chat").len(), turn.sent), (0, vec![]));
    assert!(!std::fs::read_to_string(desk.data("settings.toml")).unwrap().contains("90ab12"));

    desk.rpc("change_setting", json!({"change": {"setting": "tier", "value": "l3"}})).await;
    desk.rpc("choose_stronger", json!({"stronger": {"model": "tiny"}})).await;
    assert_eq!(json!(desk.status().await.settings.roles.tier), "l1");
}

#[tokio::test]
async fn at_l2_the_stronger_model_reviews_and_the_local_one_repairs() {
    let mut desk = trusting().await;
    let stronger = add_stronger(&desk, "l2").await;
    desk.model
        .reply([call("calculate", json!({"expression": "6*7"}))])
        .reply([say("Seven.")])
        .reply([say("It is 42.")]);
    stronger.reply([say(r#"{"issues": ["Wrong figure"], "required_repairs": ["Give the tool's figure"]}"#)]);
    let turn = desk.ask("Six sevens?").await;
    assert_eq!(desk.answer(&turn).await, "It is 42.");
    assert!(desk.told().last().unwrap().contains("- Give the tool's figure"));
    assert!(stronger.requests("chat")[0].to_string().contains("gave:\\n42"));
    assert_eq!(
        turn.sent.iter().map(|sent| (&*sent.model, &sent.address)).collect::<Vec<_>>(),
        [("vast", &stronger.address)]
    );

    stronger.reply([say(FINE)]).reply([say(FINE)]);
    let first = desk.ask("Hello").await;
    desk.follow_up(&first, "More").await;
    assert_eq!(desk.told(), ["Hello", "Unscripted.", "More"]);
}

#[tokio::test]
async fn at_l2_a_workers_chunk_is_reviewed_too_and_stands_if_the_reviewer_fails() {
    let desk = workers::desk().await;
    let stronger = add_stronger(&desk, "l2").await;
    let count = async || {
        json_of(&desk, "extract_requirements", json!({"path": "spec.md"})).await["requirements"]
            .as_array()
            .unwrap()
            .len()
    };
    desk.model.reply([say("\"1 background 2 background 3 quality\"")]);
    assert_eq!(count().await, 1);
    desk.model.reply([say("\"1 background 2 background 3 quality\"")]).reply([say(LABELS)]);
    stronger.reply([say(r#"{"issues": ["2 is missed"], "required_repairs": ["Label 2 feature"]}"#)]);
    assert_eq!(count().await, 2);

    put(desk.work("spec.md"), "Gates must lock.");
    desk.model.reply([say("\"1 feature\"")]).reply([say("?")]);
    stronger.reply([say(r#"{"issues": ["Wrong kind"], "required_repairs": ["Label 1 quality"]}"#)]);
    assert_eq!(count().await, 1);
}

#[tokio::test]
async fn at_l3_a_sub_task_that_drops_a_field_is_split_then_escalated_and_never_passes_as_whole() {
    let mut desk = trusting().await;
    let stronger = add_stronger(&desk, "l3").await;
    put(desk.work("note.txt"), "Orla pays 310 on Friday.");
    let delegate = |task: &str| {
        [call(
            "delegate",
            json!({"task": task, "path": "note.txt", "returns": {"payer": "quote", "sum": "number"}}),
        )]
    };
    for reply in [
        r#"{"payer": "Orla"}"#,
        r#"{"payer": "Orla", "sum": 999}"#,
        r#"{"payer": "Orla"}"#,
        "{}",
        r#"{"sum": null}"#,
    ] {
        desk.model.reply([say(reply)]);
    }
    stronger.reply(delegate("Read the note")).reply([say(r#"{"sum": 310}"#)]);
    let turn = desk.ask("The secret plan").await;
    assert_eq!(
        desk.trace(&turn).await.tool_calls[0].result.as_deref(),
        Some(r#"{"payer":"Orla","sum":310}"#)
    );
    assert!(!json!(desk.model.requests("chat")).to_string().contains("secret plan"));
    let inspection = desk.rpc("inspect_turn", json!({"turn_id": turn.id})).await;
    assert_eq!([&inspection["tiers"][0]["requests"], &inspection["tiers"][1]["requests"]], [5, 3]);
    let nested = inspection["spans"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|span| span["is_nested"] == true && span["stage"] == "reading");
    assert_eq!(nested.count(), 6);

    stronger.reply(delegate("Read it again"));
    let turn = desk.ask("Again").await;
    let call = &desk.trace(&turn).await.tool_calls[0];
    assert_eq!((call.status, code(&call.error)), (CallStatus::Failed, Some(Code::ContractBroken)));
}
