use deskhand_testkit::{Step, call, say, until};
use serde_json::json;

use crate::desk::{Desk, strings};

#[tokio::test]
async fn a_check_passes_only_while_the_tools_and_figures_hold() {
    let mut desk = Desk::new().await;
    let sum = [call("calculate", json!({"expression": "250 * 5"}))];
    desk.model.reply(sum.clone()).reply([say("5 crates cost 1,250.")]);
    let turn = desk.ask("5 crates at 250?").await;
    let check = desk.rpc("draft_check", json!({"turn_id": turn.id})).await;
    assert_eq!((&check["tools"], &check["words"]), (&json!(["calculate"]), &json!(["1250"])));
    desk.rpc("save_check", json!({"check": check})).await;
    desk.reopen().await;

    let problems = async || {
        let checks = desk.rpc("run_checks", json!({"job": "j", "live": false})).await;
        strings(&checks[0]["last"]["problems"], "en")
    };
    desk.model.reply(sum.clone()).reply([say("That is 1250.00 in all.")]);
    assert_eq!(problems().await, [""; 0]);
    desk.model.reply([say("That is 12500.")]);
    assert_eq!(problems().await, ["calculate was not used successfully.", "“1250” is not in the answer."]);

    desk.model.reply([Step::Gate]);
    let cancel = async {
        until("the model is asked", || desk.model.open_streams() == 1).await;
        desk.rpc("cancel_job", json!({"job": "j"})).await;
        until("the rerun has stopped", || desk.model.open_streams() == 0).await;
    };
    assert!(tokio::join!(desk.try_rpc("run_checks", json!({"job": "j", "live": false})), cancel).0.is_err());

    desk.rpc("delete_check", json!({"turn_id": turn.id})).await;
    assert_eq!(desk.rpc("list_checks", json!({})).await, json!([]));
}
