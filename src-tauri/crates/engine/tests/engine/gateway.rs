use deskhand_protocol::{CallStatus, Code, Event};
use deskhand_testkit::{Step, call, say, until};
use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};

use crate::desk::{Desk, code, put, strings};

struct Caller {
    client: Client,
    root: String,
    token: String,
}

impl Caller {
    async fn of(desk: &Desk) -> Self {
        #[expect(deprecated, reason = "the provider that the engine uses")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let gateway = desk.status().await.gateway;
        let root = gateway.address.unwrap().trim_end_matches("/v1").into();
        let client =
            Client::builder().no_proxy().tls_certs_only([]).pool_max_idle_per_host(0).build().unwrap();
        Self { client, root, token: gateway.token.unwrap() }
    }

    fn bare(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.root))
    }

    fn get(&self, path: &str) -> RequestBuilder {
        self.bare(Method::GET, path).bearer_auth(&self.token)
    }

    /// `more` may replace the messages too.
    fn chat(&self, text: &str, more: Value) -> RequestBuilder {
        let mut body = json!({"model": "any", "messages": [{"role": "user", "content": text}]});
        body.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.bare(Method::POST, "/v1/chat/completions").bearer_auth(&self.token).json(&body)
    }
}

async fn serving() -> (Desk, Caller) {
    let desk = Desk::new().await;
    desk.engine.serve(Some(0)).unwrap();
    let caller = Caller::of(&desk).await;
    (desk, caller)
}

async fn body(request: RequestBuilder) -> Value {
    request.send().await.unwrap().json().await.unwrap()
}

async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

async fn message(request: RequestBuilder) -> Value {
    body(request).await["choices"][0]["message"].take()
}

/// One in each shape. The first has the parts of a schema that servers stumble over.
fn tools() -> Value {
    let schema = json!({
        "$defs": {"Place": {"type": "object", "properties": {"floor": {"type": "integer"}}}},
        "properties": {"place": {"$ref": "#/$defs/Place"}, "seats": {"type": ["integer", "null"]}, "tags": {"type": "array"}},
        "required": ["place"],
    });
    json!([{"type": "function", "function": {"name": "book", "parameters": schema}}, {"name": "ring", "input_schema": {}}])
}

#[tokio::test]
async fn only_a_local_caller_with_the_token_is_served() {
    let (desk, caller) = serving().await;
    assert_eq!(body(caller.bare(Method::GET, "/health")).await, json!({"status": "ok"}));
    assert_eq!(strings(&body(caller.get("/v1/models")).await["data"], "id"), ["tiny"]);
    assert_eq!(strings(&body(caller.get("/tools/list")).await, "name"), desk.tool_names().await);
    for (request, wanted) in [
        (caller.bare(Method::GET, "/tools/list"), 401),
        (caller.bare(Method::POST, "/chat/completions").bearer_auth("wrong"), 401),
        (caller.get("/health").header("host", "localhost.elsewhere.test"), 403),
        (caller.get("/v1/models").header("origin", "https://elsewhere.test"), 403),
        (caller.get("/v1/models").header("origin", "null"), 403),
        (caller.get("/v1/models").header("origin", "http://localhost:3000"), 200),
        (caller.get("/v1/embeddings"), 404),
        (caller.chat("Hi", json!({"messages": []})), 400),
        (caller.chat(" ", json!({})), 400),
        (caller.chat("Hi", json!({"tools": tools(), "tool_choice": "absent"})), 400),
    ] {
        assert_eq!(status(request).await, wanted);
    }
    assert!(desk.model.requests("chat").is_empty());
}

#[tokio::test]
async fn the_callers_tools_are_called_mended_and_handed_over_and_their_results_are_read() {
    let (desk, caller) = serving().await;
    desk.model.reply([
        call("book", json!({"place": {"floor": "2"}, "seats": null, "tags": ["a"]})),
        call("absent", json!({})),
    ]);
    let reply = body(caller.chat("Book it", json!({"tools": tools()}))).await;
    let (choice, made) = (&reply["choices"][0], &reply["choices"][0]["message"]["tool_calls"]);
    let function = json!({"name": "book", "arguments": r#"{"place":{"floor":2},"seats":null,"tags":["a"]}"#});
    assert_eq!(made, &json!([{"id": made[0]["id"], "type": "function", "function": function}]));
    assert_eq!(
        json!([choice["finish_reason"], reply["model"], reply["usage"]["prompt_tokens"]]),
        json!(["tool_calls", "tiny", 41])
    );
    assert!(!desk.sent()["tools"].to_string().contains("$ref"));

    let result = json!({"role": "tool", "tool_call_id": made[0]["id"], "content": "Room 7"});
    let messages = json!([{"role": "system", "content": "Be kind."}, {"role": "user", "content": "Book it"}, choice["message"], result]);
    let answer = message(caller.chat("", json!({"tools": tools(), "messages": messages}))).await;
    assert_eq!(answer, json!({"role": "assistant", "content": "Unscripted."}));
    assert_eq!(strings(&desk.sent()["messages"], "content"), ["Be kind.", "Book it", "", "Room 7"]);
    let listed = desk.rpc("list_calls", json!({"filter": {"statuses": []}})).await;
    assert_eq!(strings(&listed["calls"], "name"), ["chat_completions", "absent", "book", "chat_completions"]);
}

#[tokio::test]
async fn tool_choice_is_honoured() {
    let (desk, caller) = serving().await;
    let choosing = |choice: Value| caller.chat("Hello", json!({"tools": tools(), "tool_choice": choice}));
    let ring = || [say(r#"{"tool_calls": [{"name": "ring", "arguments": {}}]}"#)];

    desk.model.reply([say("Hello!")]).reply(ring());
    assert_eq!(message(choosing(json!("required"))).await["tool_calls"][0]["function"]["name"], "ring");
    assert_eq!(desk.sent()["format"]["properties"]["tool_calls"]["minItems"], 1);

    desk.model.reply([call("book", json!({"place": {}}))]).reply(ring());
    let named = message(choosing(json!({"type": "function", "function": {"name": "ring"}}))).await;
    assert_eq!(named["tool_calls"][0]["function"]["name"], "ring");
    assert!(!desk.sent().to_string().contains("book"));

    desk.model.reply([call("ring", json!({}))]);
    assert_eq!(
        message(choosing(json!("none"))).await,
        json!({"role": "assistant", "content": "Unscripted."})
    );
    assert!(desk.sent().get("tools").is_none());

    assert_eq!(body(choosing(json!("required"))).await["error"]["code"], "no_valid_call");
}

#[tokio::test]
async fn a_small_model_reads_signatures_after_a_start_that_never_changes() {
    let (desk, caller) = serving().await;
    desk.model.set(|setup| setup.parameters = Some(3_000_000_000));
    desk.model.reply([say("[book(place={'floor': 1}), ring()]")]).reply([say("[] I can't `ring` for that.")]);
    let both = message(caller.chat("Do both", json!({"tools": tools()}))).await;
    assert_eq!(both["tool_calls"].as_array().unwrap().len(), 2);
    let mut first = desk.told();
    assert!(
        first.pop().unwrap().ends_with("tags?: list)\nring()\n\nDo both")
            && desk.sent().get("tools").is_none()
    );

    let declined = message(caller.chat("Sing", json!({"tools": [tools()[1]]}))).await;
    assert_eq!(declined["content"], "I can't `ring` for that.");
    assert!(desk.told().starts_with(&first) && desk.model.requests("chat").len() == 2);

    desk.model.reply([say("[] I don't have access to a phone to ring.")]).reply([say("[ring()]")]);
    let insisted = message(caller.chat("Call them", json!({"tools": tools()}))).await;
    assert_eq!(insisted["tool_calls"][0]["function"]["name"], "ring");
}

#[tokio::test]
async fn a_stream_has_the_words_as_they_come_and_a_printed_call_only_as_a_call() {
    let (desk, caller) = serving().await;
    desk.model.reply([say("One moment.\n"), Step::Gate, say("ri"), say("ng()")]);
    let mut response = caller.chat("Ring", json!({"tools": tools(), "stream": true})).send().await.unwrap();
    let mut text = String::new();
    while !text.contains("One moment.") {
        text += str::from_utf8(&response.chunk().await.unwrap().unwrap()).unwrap();
    }
    desk.model.release();
    text += &response.text().await.unwrap();

    let data =
        text.strip_suffix("data: [DONE]\n\n").unwrap().lines().filter_map(|line| line.strip_prefix("data: "));
    let choices: Vec<Value> =
        data.map(|line| serde_json::from_str::<Value>(line).unwrap()["choices"][0].take()).collect();
    let words: String = choices.iter().filter_map(|choice| choice["delta"]["content"].as_str()).collect();
    assert_eq!((&*words, choices.len()), ("One moment.", 4));
    assert_eq!(choices[2]["delta"]["tool_calls"][0]["function"]["name"], "ring");
    assert_eq!(choices[3]["finish_reason"], "tool_calls");
}

#[tokio::test]
async fn without_tools_a_whole_turn_runs_asks_nobody_and_can_be_continued() {
    let (desk, caller) = serving().await;
    desk.model
        .reply([call("remember", json!({"note": "x"})), call("calculate", json!({"expression": "6*7"}))])
        .reply([say("42")]);
    let messages = [("system", "Be kind."), ("user", "Hi"), ("assistant", "Hello"), ("user", "Six sevens?")]
        .map(|(role, content)| json!({"role": role, "content": content}));
    let reply = body(caller.chat("", json!({"messages": messages}))).await;
    assert_eq!(reply["choices"][0]["message"], json!({"role": "assistant", "content": "42"}));
    assert_eq!(desk.told()[..3], ["Hi", "Hello", "Be kind.\n\nSix sevens?"]);
    assert!(desk.told()[4].contains("--allow remember"));

    body(caller.chat("Twice that?", json!({"session_id": reply["session_id"]}))).await;
    assert_eq!(desk.told()[5..], ["42", "42", "Twice that?"]);
}

#[tokio::test]
async fn requests_wait_their_turn_and_a_dropped_one_is_cancelled_waiting_or_running() {
    let (mut desk, caller) = serving().await;
    desk.model.reply([Step::Gate]);
    let reaches = |wanted| {
        move |event: &Event| {
            matches!(event, Event::CallChanged { call } if call.status == wanted).then_some(())
        }
    };
    let mut clients = Vec::new();
    for (text, stream) in [("first", false), ("second", false), ("third", true), ("fourth", true)] {
        let request = caller.chat(text, json!({"stream": stream}));
        clients.push(tokio::spawn(async { request.send().await.unwrap().text().await.unwrap() }));
        desk.wait(reaches(CallStatus::Pending)).await;
    }
    until("the first is asked", || desk.model.open_streams() == 1).await;
    for dropped in [2, 0] {
        clients.remove(dropped).abort();
        desk.wait(reaches(CallStatus::Cancelled)).await;
    }
    for client in clients {
        assert!(client.await.unwrap().contains("Unscripted."));
    }
    let asked: Value =
        desk.model.requests("chat").iter().map(|body| body["messages"][1]["content"].clone()).collect();
    assert_eq!(asked, json!(["first", "second", "fourth"]));
    until("the model is left alone", || desk.model.open_streams() == 0).await;
}

#[tokio::test]
async fn in_the_window_it_is_off_until_switched_on_and_keeps_its_token() {
    let mut desk = Desk::with(|config| put(config.home.join("settings.toml"), "gateway_port = 0")).await;
    let switch = |on: bool| json!({"change": {"setting": "gateway", "value": on}});
    desk.engine.start();
    assert_eq!(desk.status().await.gateway.address, None);
    desk.rpc("change_setting", switch(true)).await;
    let token = Caller::of(&desk).await.token;

    desk.reopen().await;
    desk.engine.start();
    let caller = Caller::of(&desk).await;
    assert_eq!((status(caller.get("/v1/models")).await, &caller.token), (200, &token));
    desk.rpc("change_setting", switch(false)).await;
    assert!(caller.get("/health").send().await.is_err());

    let taken = desk.model.address.rsplit(':').next().unwrap();
    put(desk.data("settings.toml"), format!("gateway_port = {taken}"));
    desk.rpc("change_setting", switch(true)).await;
    assert_eq!(code(&desk.status().await.gateway.error), Some(Code::PortTaken));
}
