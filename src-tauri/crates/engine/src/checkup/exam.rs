//! Measures the chosen model and puts a few questions to it, unaided. No call that it makes is run.

use deskhand_protocol::{Fault, JobStage, Layer, ModelTest, Usage};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::agent::{Asking, Context, Written};
use crate::calls::Attempt;
use crate::engine::Core;
use crate::model::{ChatModel, Entry, Progress, Prompt};
use crate::tools::{Toolbox, built_in};
use crate::{Result, now};

const TOOLS: [&str; 3] = ["calculate", "read_file", "write_file"];
const SYSTEM: &str = "You are an office assistant. Answer briefly. Use a tool only when it is needed.";
const REPLY_TOKENS: usize = 80;
/// Tokens a second. A small model that reads slower than this is guided for speed's sake alone.
const QUICK_READING: f64 = 300.0;
/// A large model may miss this many and still plan for itself.
const MISSES_ALLOWED: u32 = 2;

#[derive(Deserialize)]
struct Question {
    layer: Layer,
    request: String,
    /// What an answer in words must hold, and must not.
    says: Option<String>,
    not: Option<String>,
    /// The tool that must be called. With arguments, they must be these, and need no repair.
    calls: Option<String>,
    with: Option<Map<String, Value>>,
}

pub async fn test(core: &Core, progress: Progress) -> Result<()> {
    let questions: Vec<Question> =
        serde_json::from_str(include_str!("exam.json")).map_err(|error| Fault::internal().because(error))?;
    let (address, total) = (core.settings.get().server, questions.len() as u64 + 1);
    let (server, model) = core.servers.chat_model().await?;
    let asking = Asking {
        core,
        turn: None,
        call_id: None,
        is_shown: false,
        cancel: &core.closing,
        is_second_try: false,
    };
    core.warmth.stop();
    progress.report(JobStage::Testing, 0, total);
    let usage = measure(&asking, &model).await?;
    let speed = |tokens: Option<u64>, ms: Option<u64>| {
        Some(tokens? as f64 * 1000.0 / ms.filter(|ms| *ms > 0)? as f64)
    };
    let (understanding, decision, format) = Default::default();
    let mut test = ModelTest {
        model: model.short_name().into(),
        at: now(),
        reading: speed(usage.prompt_tokens, usage.read_ms),
        writing: speed(usage.reply_tokens, usage.write_ms),
        on_gpu: server.on_gpu(&model).await,
        understanding,
        decision,
        format,
        guided: false,
    };

    let tools = built_in().iter().filter(|tool| TOOLS.contains(&&*tool.name)).cloned().collect();
    let (toolbox, mut misses) = (Toolbox { tools, disabled: Default::default() }, 0);
    for (question, done) in questions.iter().zip(1..) {
        progress.report(JobStage::Testing, done, total);
        let entries = vec![Entry::User(question.request.clone())];
        // With tools in sight, a wish to use one would be counted against understanding.
        let tools = if question.layer == Layer::Understanding { Vec::new() } else { toolbox.specs() };
        let prompt = Prompt { system: SYSTEM.into(), tools, entries, is_brief: true, ..Prompt::default() };
        let attempt = Attempt {
            asking: &asking,
            toolbox: &toolbox,
            request: &question.request,
            made: &[],
            must_call: false,
        };
        let is_right =
            question.is_met(&attempt.once(&mut Context::aside(model.clone(), prompt, REPLY_TOKENS)).await?);
        let score = match question.layer {
            Layer::Understanding => &mut test.understanding,
            Layer::Decision => &mut test.decision,
            _ => &mut test.format,
        };
        (score.passed, score.of, misses) =
            (score.passed + u32::from(is_right), score.of + 1, misses + u32::from(!is_right));
    }
    test.guided = match model.is_modest() {
        true => misses > 0 || test.reading.is_none_or(|speed| speed < QUICK_READING),
        false => misses > MISSES_ALLOWED,
    };
    core.store.save_model_test(address.as_deref(), &test).await
}

/// The prompt starts with something new, so that none of it is in the server's cache.
async fn measure(asking: &Asking<'_>, model: &ChatModel) -> Result<Usage> {
    let filler: String = (1..=20)
        .map(|shelf| format!("Shelf {shelf} holds the folders of the year {}. ", 1990 + shelf))
        .collect();
    let prompt = Prompt {
        system: format!("{}. {filler}", uuid::Uuid::new_v4().simple()),
        entries: vec![Entry::User("Count from one to fifty, in words.".into())],
        is_brief: true,
        ..Prompt::default()
    };
    let (written, outcome) = asking
        .reply(&mut Context::aside(ChatModel { thinks: false, ..model.clone() }, prompt, REPLY_TOKENS / 2))
        .await;
    outcome.map(|()| written.usage)
}

impl Question {
    fn is_met(&self, written: &Written) -> bool {
        let answer = written.content.to_lowercase();
        let fits = |call: &crate::model::Call| {
            let is_as_asked =
                |(name, value): (&String, &Value)| match (call.arguments[name].as_str(), value.as_str()) {
                    (Some(given), Some(wanted)) => given.trim().trim_end_matches('.') == wanted,
                    _ => call.arguments[name] == *value,
                };
            self.with.as_ref().is_none_or(|with| written.repairs.is_empty() && with.iter().all(is_as_asked))
        };
        match (&self.calls, &written.calls[..]) {
            (Some(tool), [call]) => call.name == *tool && fits(call),
            (None, []) => {
                !answer.trim().is_empty()
                    && self.says.iter().all(|word| answer.contains(word))
                    && !self.not.iter().any(|word| answer.contains(word))
            }
            _ => false,
        }
    }
}
