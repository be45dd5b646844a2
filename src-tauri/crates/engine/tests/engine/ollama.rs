//! Supervision, with a puppet in Ollama's place.

use std::fs;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use deskhand_engine::Engine;
use deskhand_protocol::{Code, ServiceState, TurnStatus};
use deskhand_testkit::{living, puppet, until};
use serde_json::{Value, json};

use crate::desk::{Desk, code, put, rpc};

async fn own(setup: Value) -> Desk {
    let desk = Desk::with(|config| (config.server, config.ollama) = (None, Some(puppet()))).await;
    put(desk.data("puppet.json"), setup.to_string());
    desk
}

fn signal(name: &str, id: u32) {
    let id = id.to_string();
    let status = match cfg!(windows) {
        true => Command::new("taskkill").args(["/F", "/PID", &id]).status(),
        false => Command::new("sh").args(["-c", "kill -$0 $1", name, &id]).status(),
    };
    assert!(status.unwrap().success());
}

#[tokio::test]
async fn it_runs_on_a_private_port_without_the_cloud_and_ends_with_the_app() {
    let mut desk = own(json!({})).await;
    assert_eq!(desk.ask("Hello").await.status, TurnStatus::Done);
    let (address, variables) = (
        desk.status().await.model_server.address.unwrap(),
        fs::read_to_string(desk.data("puppet.env")).unwrap(),
    );
    assert!(address.starts_with("http://127.0.0.1:") && !address.ends_with(":11434"));
    assert!(variables.contains("OLLAMA_NO_CLOUD=1\n"));

    let count = || ["serve", "grandchild"].map(|role| living(&desk.config.home, role).len());
    until("its runner runs", || count() == [1, 1]).await;
    desk.engine.close().await;
    until("both are gone", || count() == [0, 0]).await;
}

#[tokio::test]
async fn killed_during_an_answer_it_takes_its_runner_along_and_the_turn_recovers() {
    let mut desk = own(json!({"default_reply": [{"say": "Half"}, "gate"]})).await;
    let home = desk.config.home.clone();
    let turn = desk.send(None, "Hello").await;
    desk.wait_for("delta |Half").await;
    until("its runner runs", || living(&home, "grandchild").len() == 1).await;
    let runner = living(&home, "grandchild")[0];
    put(desk.data("puppet.json"), "{}");
    signal("KILL", living(&home, "serve")[0]);

    assert_eq!(desk.finished().await.status, TurnStatus::Done);
    assert_eq!(desk.answer(&turn).await, "Unscripted.");
    assert!(!living(&home, "grandchild").contains(&runner));
    assert_eq!(desk.status().await.model_server.service.restarts, 1);
}

#[cfg(unix)]
#[tokio::test]
async fn one_that_stops_answering_is_replaced() {
    let mut desk = own(json!({})).await;
    desk.config.limits.health_interval = Duration::from_millis(200);
    desk.reopen().await;
    desk.ask("Hello").await;
    let frozen = living(&desk.config.home, "serve")[0];
    signal("STOP", frozen);
    desk.status_when(|status| {
        status.model_server.service.restarts > 0 && status.model_server.address.is_some()
    })
    .await;
    assert!(!living(&desk.config.home, "serve").contains(&frozen));
}

#[tokio::test]
async fn a_stall_restarts_it_so_that_a_retry_cannot_hang() {
    let mut desk = own(json!({"default_reply": [{"say": "Half"}, "gate"]})).await;
    desk.config.limits.stall = Duration::from_millis(500);
    desk.reopen().await;
    desk.rpc("list_models", json!({})).await;
    put(desk.data("puppet.json"), "{}");
    assert_eq!(code(&desk.ask("Hello").await.error), Some(Code::Stalled));
    assert_eq!(desk.ask("Again").await.status, TurnStatus::Done);
}

#[tokio::test]
async fn one_that_cannot_start_is_given_up_with_its_last_words_until_the_user_asks() {
    let mut desk = own(json!("nonsense")).await;
    let error = desk.ask("Hello").await.error.unwrap();
    assert!(error.code == Code::OllamaStopped && error.to_string().contains("cannot start"), "{error}");
    assert_eq!(desk.status().await.model_server.service.state, ServiceState::Failed);

    put(desk.data("puppet.json"), "{}");
    assert_eq!(desk.ask("Again").await.status, TurnStatus::Done);
}

#[tokio::test]
async fn a_bundled_one_comes_before_an_installed_one_and_none_is_a_clear_fault() {
    let mut desk = Desk::with(|config| (config.server, config.search_path) = (None, Vec::new())).await;
    assert_eq!(code(&desk.ask("Hello").await.error), Some(Code::OllamaMissing));

    let [runtime, installed] = ["runtime", "installed"].map(|name| desk.folder.path().join(name));
    for folder in [runtime.join("bin"), installed.clone()] {
        fs::create_dir_all(&folder).unwrap();
        fs::copy(puppet(), folder.join(format!("ollama{}", std::env::consts::EXE_SUFFIX))).unwrap();
    }
    desk.config.search_path = vec![installed];
    desk.config.launcher = Arc::new(|program| {
        let mut command = Command::new(program);
        command.env("OLLAMA_BUNDLED", "1");
        command
    });
    for runtime in [None, Some(runtime)] {
        desk.config.runtime = runtime.clone();
        desk.reopen().await;
        assert_eq!(desk.ask("Hello").await.status, TurnStatus::Done);
        assert_eq!(
            fs::read_to_string(desk.data("puppet.env")).unwrap().contains("BUNDLED"),
            runtime.is_some()
        );
    }
}

#[tokio::test]
async fn a_second_chat_says_that_it_waits_for_the_model() {
    let mut desk = own(json!({"default_reply": [{"say": "Half"}, "gate"]})).await;
    let first = desk.send(None, "A").await;
    desk.wait_for("delta |Half").await;
    desk.send(None, "B").await;
    desk.wait_for("Waiting").await;
    desk.rpc("stop", json!({"session_id": first.session_id})).await;
    desk.wait_for("delta |Half").await;
}

#[tokio::test]
async fn the_command_line_borrows_the_windows_ollama() {
    let desk = own(json!({})).await;
    desk.engine.start();
    desk.rpc("list_models", json!({})).await;
    let command_line = Engine::open(desk.config.clone()).await.unwrap();
    rpc(&command_line, "list_models", json!({})).await.unwrap();
    assert_eq!(living(&desk.config.home, "serve").len(), 1);

    desk.engine.close().await;
    assert_eq!(rpc(&command_line, "list_models", json!({})).await.unwrap()["current"], "tiny");
}
