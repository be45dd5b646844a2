//! HTTP to a model server, and what its failures mean.

use std::net::Ipv4Addr;
use std::time::Duration;

use deskhand_protocol::{Fault, Whereabouts};
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use reqwest::{Client, Method, RequestBuilder, Response, Url};
use serde_json::Value;
use tokio_util::codec::{FramedRead, LinesCodec};
use tokio_util::io::StreamReader;

use crate::{Result, net};

/// For questions that involve no model.
const ANSWER_TIME: Duration = Duration::from_secs(30);
const LINE_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub struct Http {
    pub address: String,
    client: Client,
    key: Option<String>,
}

/// Completes an address as people write it, such as `ollama-box` or `0.0.0.0:11434`.
pub fn normalise(written: &str) -> Result<String> {
    let written = written.trim();
    // Only what follows a password is repeated in the message.
    let bad = || Fault::bad_address(written.rsplit('@').next().unwrap_or_default());
    let has_scheme = written.contains("://");
    let mut url = Url::parse(&if has_scheme { written.into() } else { format!("http://{written}") })
        .map_err(|_| bad())?;
    let is_plain = url.username().is_empty() && url.password().is_none() && url.query().is_none();
    if !matches!(url.scheme(), "http" | "https") || !is_plain || url.fragment().is_some() {
        return Err(bad());
    }
    if !has_scheme
        && url.path() == "/"
        && url.port().is_none()
        && !written.trim_end_matches('/').ends_with(":80")
    {
        url.set_port(Some(11434)).map_err(|()| bad())?;
    }
    if url.host_str() == Some("0.0.0.0") {
        url.set_ip_host(Ipv4Addr::LOCALHOST.into()).map_err(|()| bad())?;
    }
    Ok(url.as_str().trim_end_matches('/').to_owned())
}

impl Http {
    pub fn new(address: String, key: Option<String>) -> Result<Self> {
        Ok(Self { client: net::client(&address)?, address, key })
    }

    pub fn is_loopback(&self) -> bool {
        net::whereabouts(&self.address) == Whereabouts::ThisPc
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, format!("{}{path}", self.address));
        self.key.iter().fold(request, RequestBuilder::bearer_auth)
    }

    pub async fn get(&self, path: &str) -> Result<Value> {
        self.json(self.request(Method::GET, path), "").await
    }

    /// Sends a request about `model`, for an answer that comes at once.
    pub async fn json(&self, request: RequestBuilder, model: &str) -> Result<Value> {
        let response = self.send(request.timeout(ANSWER_TIME), model).await?;
        let bytes = response.bytes().await.map_err(|error| self.unreachable(error))?;
        serde_json::from_slice(&bytes).map_err(|_| Fault::not_a_model_server(&self.address))
    }

    /// Posts `body` and gives the reply's lines. A character split between chunks arrives whole.
    pub async fn lines(&self, path: &str, body: &Value) -> Result<BoxStream<'static, Result<String>>> {
        let model = body["model"].as_str().unwrap_or_default();
        let response = self.send(self.request(Method::POST, path).json(body), model).await?;
        let bytes = StreamReader::new(response.bytes_stream().map_err(std::io::Error::other));
        let lines = FramedRead::new(bytes, LinesCodec::new_with_max_length(LINE_BYTES));
        Ok(lines.map_err(|error| Fault::stream_cut().because(error)).boxed())
    }

    pub async fn send(&self, request: RequestBuilder, model: &str) -> Result<Response> {
        let response = request.send().await.map_err(|error| self.unreachable(error))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let body = response.text().await.unwrap_or_default();
        let json = serde_json::from_str::<Value>(&body).ok();
        let words = self.redact(&json.as_ref().map_or(body, error_words));
        let fault = match status.as_u16() {
            401 | 403 => Fault::key_refused(),
            404 if json.is_some() && !model.is_empty() && words.contains("model") => {
                Fault::model_missing(model)
            }
            300..=399 | 404 | 405 => Fault::not_a_model_server(&self.address),
            413 => Fault::context_overflow(),
            408 | 429 | 500.. => recognise(&words).unwrap_or_else(Fault::server_error),
            _ => recognise(&words).unwrap_or_else(Fault::request_refused),
        };
        Err(fault.because(format!("{status}: {words}")))
    }

    /// The fault for an error that came inside a successful stream.
    pub fn stream_fault(&self, error: &Value) -> Fault {
        let words = self.redact(&error_words(error));
        recognise(&words).unwrap_or_else(Fault::server_error).because(words)
    }

    /// Servers quote a wrong key back, and faults are stored.
    fn redact(&self, words: &str) -> String {
        let words = self.key.iter().fold(words.to_owned(), |words, key| words.replace(key, "(key)"));
        words.chars().take(1000).collect()
    }

    fn unreachable(&self, error: reqwest::Error) -> Fault {
        let causes = net::causes(&error.without_url());
        if causes.contains("certificate") {
            Fault::server_untrusted(&self.address).because(causes)
        } else if causes.contains("header value") {
            Fault::key_refused()
        } else {
            Fault::server_unreachable(&self.address).because(causes)
        }
    }
}

fn error_words(body: &Value) -> String {
    let places = [&body["error"]["message"], &body["error"], &body["message"], &body["detail"]];
    places.iter().find_map(|place| place.as_str()).map_or_else(|| body.to_string(), str::to_owned)
}

/// Servers have no common codes for these, only wordings.
fn recognise(words: &str) -> Option<Fault> {
    let words = words.to_lowercase();
    let has = |any: &[&str]| any.iter().any(|part| words.contains(part));
    if has(&["out of memory", "more system memory", "to allocate", "cannot allocate", "insufficient memory"])
    {
        Some(Fault::out_of_memory())
    } else if has(&["no space left", "not enough space on the disk"]) {
        Some(Fault::disk_full())
    } else if has(&[
        "context length",
        "context size",
        "context window",
        "context_length",
        "prompt is too long",
    ]) {
        Some(Fault::context_overflow())
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_completed_as_ollama_would() {
        for (written, meant) in [
            ("box", "http://box:11434"),
            (" 0.0.0.0:9000/ ", "http://127.0.0.1:9000"),
            ("box:80", "http://box"),
            ("http://box", "http://box"),
            ("[::1]:8080/v1/", "http://[::1]:8080/v1"),
            ("https://ai.corp/llm/v1", "https://ai.corp/llm/v1"),
        ] {
            assert_eq!(normalise(written).unwrap(), meant);
        }
    }

    #[test]
    fn an_address_with_a_password_is_refused_without_repeating_it() {
        assert!(!normalise("http://ann:hunter2@box").unwrap_err().to_string().contains("hunter2"));
        for written in ["", "ftp://box", "http://", "box:port", "http://box/v1?key=1"] {
            assert!(normalise(written).is_err(), "{written}");
        }
    }
}
