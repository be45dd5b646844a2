//! Renders a model's Jinja chat template as its makers' library would.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, Serde};
use minijinja::{Environment, Error, ErrorKind};
use serde_json::{Value, json};

/// Stands for today's date, so that the day of the import is not frozen into the template.
pub const TODAY: &str = "QQtodayQQ";
/// The template comes from a file that anyone may have made, so its running time is bounded.
const FUEL: u64 = 200_000;

pub struct Jinja {
    environment: Environment<'static>,
    end_token: String,
}

impl Jinja {
    pub fn new(source: &str, end_token: &str) -> Option<Self> {
        let mut environment = Environment::new();
        environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build().ok()?);
        environment.set_fuel(Some(FUEL));
        environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.add_function("strftime_now", |_format: String| TODAY);
        environment.add_function("raise_exception", |cause: String| -> Result<(), Error> {
            Err(Error::new(ErrorKind::InvalidOperation, cause))
        });
        environment.add_filter("tojson", |value: minijinja::Value, _layout: Kwargs| json!(value).to_string());

        // A `generation` block only marks text for training.
        let mut source = source.to_owned();
        for opening in ["{% ", "{%- "] {
            source = source.replace(&format!("{opening}generation "), &format!("{opening}if true "));
            source = source.replace(&format!("{opening}endgeneration "), &format!("{opening}endif "));
        }
        environment.add_template_owned("chat", source).ok()?;
        Some(Self { environment, end_token: end_token.into() })
    }

    /// The prompt that asks for the next reply, with thinking off where the model has the choice.
    pub fn render(&self, messages: &[Value], tools: &[Value]) -> Option<String> {
        let mut context = json!({
            "messages": messages,
            "add_generation_prompt": true,
            "enable_thinking": false,
            // Ollama adds the first token by itself.
            "bos_token": "",
            "eos_token": self.end_token,
        });
        if !tools.is_empty() {
            context["tools"] = tools.into();
        }
        self.environment.get_template("chat").ok()?.render(Serde(context)).ok()
    }
}
