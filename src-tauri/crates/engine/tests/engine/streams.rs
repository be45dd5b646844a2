use std::time::{Duration, Instant};

use deskhand_protocol::{Code, TurnStatus};
use deskhand_testkit::{Step, say};

use crate::desk::{Desk, code, notices};

#[tokio::test]
async fn broken_streams_are_retried_and_leave_nothing_in_the_answer() {
    for suffix in ["", "/v1"] {
        let mut desk = Desk::with(|config| config.server.as_mut().unwrap().push_str(suffix)).await;
        desk.model.reply([say("lost"), Step::Cut]).reply([say("lost"), Step::Fail("runner crashed".into())]);
        desk.model.reply([Step::Refuse(503, "busy".into())]).reply([say("好的𠮷")]);
        let turn = desk.ask("Hello").await;

        assert_eq!(desk.answer(&turn).await, "好的𠮷");
        let causes: Vec<_> =
            desk.trace(&turn).await.model_requests.iter().map(|request| code(&request.error)).collect();
        assert_eq!(causes, [Some(Code::StreamCut), Some(Code::ServerError), Some(Code::ServerError), None]);
        assert_eq!(desk.outline().iter().filter(|event| *event == "Retrying").count(), 3);
    }
}

#[tokio::test]
async fn retries_give_up_within_five_seconds_and_keep_the_text() {
    let mut desk = Desk::with(|config| config.limits = Default::default()).await;
    desk.model.set(|setup| setup.default_reply = vec![say("So far"), Step::Cut]);
    let began = Instant::now();
    let turn = desk.ask("Hello").await;
    assert!(began.elapsed() < Duration::from_secs(5));
    assert_eq!((turn.status, code(&turn.error)), (TurnStatus::Failed, Some(Code::StreamCut)));
    assert_eq!(desk.answer(&turn).await, "So far");
}

#[tokio::test]
async fn silence_is_a_stall_only_after_the_first_token() {
    let mut desk = Desk::with(|config| config.limits.stall = Duration::from_millis(500)).await;
    desk.model.set(|setup| setup.loaded = false);
    desk.model.reply([Step::Pause(1200), say("Late")]).reply([say("Then"), Step::Gate]);
    assert_eq!(desk.ask("Slow").await.status, TurnStatus::Done);
    assert_eq!(desk.outline()[2..6], ["Preparing", "Loading", "Reading", "Writing"]);
    assert_eq!(desk.model.requests("generate")[0]["options"], desk.sent()["options"]);
    assert_eq!(code(&desk.ask("Stuck").await.error), Some(Code::Stalled));
}

#[tokio::test]
async fn a_call_that_the_server_holds_back_is_no_stall_and_shows_if_it_is_lost() {
    let mut desk = Desk::with(|config| config.limits.stall = Duration::from_millis(800)).await;
    let tokens = ["<tool_call>", "{", "oops", "}"].map(|token| [Step::Hold(token.into()), Step::Pause(300)]);
    desk.model.reply(tokens.concat());
    let error = desk.ask("Go").await.error.unwrap();
    assert_eq!((error.code, error.detail.unwrap().as_str()), (Code::EmptyReply, "<tool_call>{oops}"));
}

#[tokio::test]
async fn thinking_is_kept_apart_however_the_server_sends_it() {
    for suffix in ["", "/v1"] {
        let mut desk = Desk::with(|config| config.server.as_mut().unwrap().push_str(suffix)).await;
        desk.model.reply([Step::Think("想一想".into()), say("Yes")]).reply([
            say("<thi"),
            say("nk>想一想</th"),
            say("ink>\nYes"),
        ]);
        for _ in 0..2 {
            let turn = desk.ask("Well?").await;
            let message = desk.trace(&turn).await.messages.pop().unwrap();
            assert_eq!((&*message.thinking, &*message.content), ("想一想", "Yes"));
        }
    }
}

#[tokio::test]
async fn an_answer_cut_at_the_limit_says_so() {
    let mut desk = Desk::new().await;
    desk.model.reply([say("One, two,"), Step::Limit]);
    assert_eq!(notices(&desk.ask("Count").await), [Code::ReplyCut]);
}

#[tokio::test]
async fn failures_that_would_only_repeat_are_named_and_not_retried() {
    let mut desk = Desk::new().await;
    for (status, words, wanted) in [
        (500, "model requires more system memory (9.1 GiB) than is available (3.0 GiB)", Code::OutOfMemory),
        (400, "the input length exceeds the context length", Code::ContextOverflow),
        (404, "model 'tiny' not found", Code::ModelMissing),
        (401, "no", Code::KeyRefused),
        (400, "invalid tool", Code::RequestRefused),
    ] {
        desk.model.reply([Step::Refuse(status, words.into())]);
        let turn = desk.ask("Keep this").await;
        let trace = desk.trace(&turn).await;
        assert_eq!((code(&turn.error), trace.model_requests.len()), (Some(wanted), 1));
        assert_eq!(trace.messages[0].content, "Keep this");
    }
}
