use deskhand_testkit::{call, say};
use serde_json::{Value, json};

use crate::desk::Desk;
use crate::mcp::{desk_with, server};

async fn findings(desk: &Desk, id: &str) -> Vec<String> {
    let checkup = desk.rpc("get_checkup", json!({})).await;
    let section = checkup["sections"].as_array().unwrap().iter().find(|section| section["id"] == id).unwrap();
    let line = |finding: &Value| {
        format!("{} {} {}", finding["name"]["en"], finding["value"]["en"], finding["verdict"])
            .replace('"', "")
    };
    section["findings"].as_array().unwrap().iter().map(line).collect()
}

#[tokio::test]
async fn the_test_sets_how_much_help_a_model_gets_and_runs_no_call() {
    let desk = Desk::new().await;
    let help = async || findings(&desk, "model").await.pop().unwrap();
    assert!(help().await.contains("plans for itself"));
    desk.rpc("test_model", json!({"job": "t"})).await;
    assert!(help().await.contains("Guided"));

    for step in [
        say("One, two"),
        say("On Friday."),
        say("在老周那里。"),
        say("9052"),
        call("calculate", json!({"expression": "48213 * 977"})),
        call("read_file", json!({"path": "门禁须知.txt"})),
        say("You are welcome."),
        call("write_file", json!({"path": "gate.txt", "content": "Bay 7 is closed"})),
        call("read_file", json!({"path": "visitors.txt", "from_line": "40"})),
    ] {
        desk.model.reply([step]);
    }
    desk.rpc("test_model", json!({"job": "t"})).await;
    let test = &desk.rpc("get_checkup", json!({})).await["test"];
    assert_eq!(["understanding", "decision", "format"].map(|layer| &test[layer]["passed"]), [2, 3, 1]);
    assert!(help().await.contains("plans for itself") && !desk.work("gate.txt").exists());
}

#[tokio::test]
async fn servers_skills_and_addresses_are_listed_with_what_is_wrong() {
    let desk = desk_with(json!({"crm": server("plain"), "erp": server("broken")})).await;
    let servers = findings(&desk, "servers").await;
    assert!(servers[0] == "crm Ready, with 7 tool(s) good" && servers[1].contains("stopped"), "{servers:?}");
    assert!(findings(&desk, "skills").await.iter().any(|line| line.contains("Off until")));

    for (address, place) in [
        ("http://10.0.0.9:81/w", "10.0.0.9:81: the intranet good"),
        ("https://w.example/?k=1", "w.example: outside warning"),
    ] {
        desk.rpc("save_skill_settings", json!({"id": "weather", "values": {"address": address}})).await;
        let addresses = findings(&desk, "addresses").await;
        assert!(addresses[0].ends_with("this PC good") && addresses[1].ends_with(place), "{addresses:?}");
    }
    assert_eq!(desk.model.requests("chat").len(), 0);
    desk.model.set(|setup| setup.models.clear());
    assert_eq!(desk.rpc("get_checkup", json!({})).await["verdict"], "bad");
}
