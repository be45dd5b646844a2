//! The gateway's paths, and who may use them.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use deskhand_protocol::{Code, Fault, ToolInfo};
use serde_json::{Value, json};
use subtle::ConstantTimeEq;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::completion;
use super::wanted::Wanted;
use crate::engine::Core;

const BODY_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub struct Shared {
    pub core: Arc<Core>,
    /// Lets one request in at a time, in the order of their coming.
    pub queue: Arc<Semaphore>,
    pub stop: CancellationToken,
    token: Arc<str>,
}

/// A fault as OpenAI's clients expect it.
pub struct Refusal(pub Fault);

pub fn router(core: Arc<Core>, token: String, stop: CancellationToken) -> Router {
    let shared = Shared { core, queue: Arc::new(Semaphore::new(1)), stop, token: token.into() };
    let unknown = async |uri: Uri| {
        (StatusCode::NOT_FOUND, Refusal(Fault::bad_request(format!("there is nothing at {}", uri.path()))))
    };
    Router::new()
        .route("/health", get(async || Json(json!({"status": "ok"}))))
        .route("/tools/list", get(tools).post(tools))
        .route("/v1/models", get(models))
        .route("/models", get(models))
        .route("/v1/chat/completions", post(chat))
        .route("/chat/completions", post(chat))
        .fallback(unknown)
        .layer(DefaultBodyLimit::max(BODY_BYTES))
        .layer(middleware::from_fn_with_state(shared.clone(), admit))
        .with_state(shared)
}

async fn admit(State(shared): State<Shared>, request: Request, next: Next) -> Result<Response, Refusal> {
    if !is_local(request.headers()) {
        return Err(Fault::foreign_caller().into());
    }
    let credentials = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let has_token = credentials.and_then(|value| value.split_once(' ')).is_some_and(|(scheme, token)| {
        scheme.eq_ignore_ascii_case("bearer")
            && bool::from(token.trim().as_bytes().ct_eq(shared.token.as_bytes()))
    });
    if !has_token && request.uri().path() != "/health" {
        return Err(Fault::token_refused().into());
    }
    Ok(next.run(request).await)
}

/// A web page can reach loopback too, from its own origin or by pointing its own name here.
fn is_local(headers: &HeaderMap) -> bool {
    let is_loopback = |value: &axum::http::HeaderValue| {
        Uri::try_from(value.as_bytes()).is_ok_and(|uri| {
            matches!(uri.host().map(str::to_lowercase).as_deref(), Some("127.0.0.1" | "localhost" | "[::1]"))
        })
    };
    headers.contains_key(header::HOST)
        && [header::HOST, header::ORIGIN].iter().flat_map(|name| headers.get_all(name)).all(is_loopback)
}

async fn tools(State(shared): State<Shared>) -> Result<Json<Value>, Refusal> {
    Ok(Json(shared.core.list_tools().await?.iter().map(ToolInfo::definition).collect()))
}

async fn models(State(shared): State<Shared>) -> Result<Json<Value>, Refusal> {
    let installed = shared.core.servers.server().await?.models().await?;
    let listed = installed
        .iter()
        .map(|model| json!({"id": model.name, "object": "model", "created": 0, "owned_by": "deskhand"}));
    Ok(Json(json!({"object": "list", "data": listed.collect::<Value>()})))
}

async fn chat(State(shared): State<Shared>, body: Bytes) -> Result<Response, Refusal> {
    completion::respond(shared, Wanted::read(&body)?).await
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self(fault)
    }
}

impl Refusal {
    pub fn body(&self) -> Value {
        let kind = if self.status().is_client_error() { "invalid_request_error" } else { "server_error" };
        json!({"error": {"message": self.0.to_string(), "type": kind, "code": self.0.code}})
    }

    fn status(&self) -> StatusCode {
        match self.0.code {
            Code::BadRequest | Code::EmptyMessage | Code::ContextOverflow | Code::TooManyTools => {
                StatusCode::BAD_REQUEST
            }
            Code::TokenRefused => StatusCode::UNAUTHORIZED,
            Code::ForeignCaller => StatusCode::FORBIDDEN,
            Code::NotFound | Code::ModelMissing | Code::NoModel => StatusCode::NOT_FOUND,
            Code::ChatBusy => StatusCode::CONFLICT,
            Code::Internal | Code::DatabaseUnusable | Code::DiskFull => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_GATEWAY,
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        // OpenAI's clients would send it again by themselves, and a failed turn may have changed files.
        (self.status(), [("x-should-retry", "false")], Json(self.body())).into_response()
    }
}
