use deskhand_protocol::{Code, ServerKind, ServiceState, TurnStatus};
use deskhand_testkit::{Step, gguf, until};
use serde_json::json;

use crate::desk::{Desk, code, put, strings};

const TEMPLATE: &str =
    "{% for m in messages %}<{{ m.role }}>{{ m.content }}{{ eos_token }}{% endfor %}<assistant>";

#[tokio::test]
async fn without_a_usable_model_the_fault_says_which_and_nothing_is_sent() {
    for (chosen, wanted) in [
        (None, Code::NoModel),
        (Some("absent"), Code::ModelMissing),
        (Some("big:120b-cloud"), Code::CloudModel),
    ] {
        let mut desk = Desk::with(|config| config.model = chosen.map(Into::into)).await;
        desk.model.set(|setup| setup.models.clear());
        assert_eq!(
            (code(&desk.ask("Hello").await.error), desk.model.requests("chat")),
            (Some(wanted), vec![])
        );
    }
    let mut desk = Desk::new().await;
    desk.model.set(|setup| setup.remote_host = Some("https://cloud.invalid".into()));
    assert_eq!(
        (code(&desk.ask("Hello").await.error), desk.model.requests("chat")),
        (Some(Code::CloudModel), vec![])
    );
}

#[tokio::test]
async fn a_download_reports_progress_and_becomes_the_chosen_model() {
    let mut desk = Desk::new().await;
    assert_eq!(desk.rpc("download_model", json!({"job": "a", "name": "fresh"})).await, "fresh");
    desk.wait_for("Downloading 40").await;
    assert_eq!(desk.rpc("list_models", json!({})).await["current"], "fresh");

    desk.model.reply([Step::Fail("pull model manifest: no such host".into())]);
    assert_eq!(
        desk.try_rpc("download_model", json!({"job": "b", "name": "other"})).await.unwrap_err().code,
        Code::DownloadFailed
    );
}

#[tokio::test]
async fn a_cancelled_download_stops_and_changes_nothing() {
    let desk = Desk::new().await;
    desk.model.reply([Step::Gate]);
    let (download, _) =
        tokio::join!(desk.try_rpc("download_model", json!({"job": "a", "name": "fresh"})), async {
            until("it runs", || desk.model.open_streams() == 1).await;
            desk.rpc("cancel_job", json!({"job": "a"})).await
        });
    assert_eq!((download.unwrap_err().code, desk.status().await.settings.model), (Code::Cancelled, None));
    until("the server sees it", || desk.model.open_streams() == 0).await;
}

#[tokio::test]
async fn an_import_gets_a_template_and_a_name_of_its_own() {
    let desk = Desk::new().await;
    desk.model.set(|setup| setup.capabilities = vec!["completion".into()]);
    put(desk.work("模型 Tiny.gguf"), gguf(Some(TEMPLATE)));
    assert_eq!(
        desk.rpc("import_model", json!({"job": "a", "path": desk.work("模型 Tiny.gguf")})).await,
        "tiny-2"
    );
    let created = desk.model.requests("create").pop().unwrap();
    assert!(created["template"].as_str().unwrap().ends_with("<end><assistant>{{ end }}"));
    assert_eq!(created["parameters"]["stop"], json!(["<end>"]));
    assert_eq!(desk.model.requests(created["files"]["model.gguf"].as_str().unwrap()).len(), 2);
}

#[tokio::test]
async fn a_file_that_is_no_chat_model_leaves_nothing_behind() {
    let desk = Desk::new().await;
    desk.model.set(|setup| setup.capabilities = vec!["completion".into()]);
    for (content, wanted) in [(b"<html>".to_vec(), Code::NotGguf), (gguf(None), Code::NoChatFormat)] {
        put(desk.work("x.gguf"), content);
        assert_eq!(
            desk.try_rpc("import_model", json!({"job": "a", "path": desk.work("x.gguf")}))
                .await
                .unwrap_err()
                .code,
            wanted
        );
    }
    assert_eq!(strings(&desk.rpc("list_models", json!({})).await["installed"], "name"), ["tiny"]);
}

#[tokio::test]
async fn a_key_works_after_a_restart_and_is_kept_from_other_files_and_servers() {
    let mut desk = Desk::with(|config| config.server = None).await;
    desk.model.set(|setup| setup.key = Some("sk-7d41e".into()));
    let address = format!("{}/v1", desk.model.address.replace("127.0.0.1", "localhost"));
    let wrong = desk
        .try_rpc("connect", json!({"job": "a", "address": address, "key": "sk-wrong"}))
        .await
        .unwrap_err();
    assert!(wrong.code == Code::KeyRefused && !wrong.to_string().contains("sk-wrong"), "{wrong}");
    assert_eq!(desk.status().await.settings.server, None);

    desk.rpc("connect", json!({"job": "b", "address": address, "key": " sk-7d41e "})).await;
    desk.reopen().await;
    assert_eq!(desk.ask("Hello").await.status, TurnStatus::Done);
    assert_eq!(desk.status().await.model_server.kind, ServerKind::OpenAi);
    let elsewhere = desk.try_rpc("connect", json!({"job": "c", "address": desk.model.address})).await;
    assert_eq!(elsewhere.unwrap_err().code, Code::KeyRefused);

    desk.engine.close().await;
    for file in ["deskhand.db", "settings.toml"] {
        assert!(!String::from_utf8_lossy(&std::fs::read(desk.data(file)).unwrap()).contains("sk-7d41e"));
    }
    desk.reopen().await;
    desk.rpc("connect", json!({"job": "d"})).await;
    assert_eq!(std::fs::read_dir(desk.data("secrets")).unwrap().count(), 0);
}

#[tokio::test]
async fn a_wrong_address_is_named_for_what_it_is() {
    let mut desk = Desk::with(|config| config.server = None).await;
    // Bound but not listening, so it refuses connections and nobody else can take it.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let closed = socket.local_addr().unwrap().to_string();
    let web_page = format!("{}/wiki", desk.model.address);
    for (address, wanted) in [
        ("ftp://box", Code::BadAddress),
        (&closed, Code::ServerUnreachable),
        (&web_page, Code::NotAModelServer),
    ] {
        assert_eq!(
            desk.try_rpc("connect", json!({"job": "a", "address": address})).await.unwrap_err().code,
            wanted
        );
    }
    desk.config.server = Some(closed);
    desk.reopen().await;
    assert_eq!(code(&desk.ask("Hello").await.error), Some(Code::ServerUnreachable));
    assert_eq!(desk.status().await.model_server.service.state, ServiceState::Failed);
}
