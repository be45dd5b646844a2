//! Takes secrets out of what is handed to others: those that Deskhand holds, wherever they appear, and
//! any value that stands under a name such as "password".

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::engine::Core;
use crate::mentions::pattern;
use crate::secrets::Hidden;
use crate::{Result, model};

pub const REMOVED: &str = "(removed)";
const NAMES: &str = r"(?:api|access|private|secret)[_ -]?key|[_-]key|secret|token|passw(?:or)?d|pwd|passphrase|authorization|cookie|credentials?|密码|口令|密钥";

static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?:{NAMES})$")));
/// In each, the first group stays.
static SHAPES: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    let value = r#"(?:(?:bearer|basic) +)?[^\s"'\\,;&，。；]+"#;
    [
        format!(r#"((?:{NAMES}|[?&](?:key|sig))(?:\\*["'])? *(?:[=:：]|是|为) *(?:\\*["'])?){value}"#),
        format!(r"(--[a-z-]*(?:{NAMES}) +){value}"),
        r"(bearer +)[a-z0-9._~+/=-]{8,}".into(),
        r"(://[^/\s:@]+:)[^/\s]+@".into(),
    ]
    .map(|shape| pattern(&shape))
});

pub struct Scrubber(Hidden);

impl Scrubber {
    pub async fn new(core: &Core) -> Result<Self> {
        let mut hidden = core.mcp.secrets().await;
        hidden.extend(core.skills.secrets().await?);
        let address = core.settings.get().server.and_then(|address| model::normalise(&address).ok());
        let key = core.servers.key_for(&address.unwrap_or_default()).await?;
        let stronger = core.servers.stronger_key().await?;
        for secret in [key, stronger, core.config.token.clone(), core.gateway.status().token].iter().flatten()
        {
            hidden.add("key", secret);
        }
        Ok(Self(hidden))
    }

    pub fn text(&self, text: &str) -> String {
        let remove = |text: String, shape: &Regex| {
            let stand_in = |found: &regex::Captures| {
                format!("{}{REMOVED}{}", &found[1], if found[0].ends_with('@') { "@" } else { "" })
            };
            shape.replace_all(&text, stand_in).into_owned()
        };
        SHAPES.iter().fold(self.0.redact(text), remove)
    }

    pub fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.text(text),
            Value::Array(items) => {
                let mut follows_a_flag = false;
                for item in items {
                    let is_flag =
                        item.as_str().is_some_and(|word| word.starts_with('-') && NAME.is_match(word));
                    self.field(item, std::mem::replace(&mut follows_a_flag, is_flag));
                }
            }
            Value::Object(fields) => {
                fields.iter_mut().for_each(|(name, field)| self.field(field, NAME.is_match(name)))
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    fn field(&self, value: &mut Value, is_secret: bool) {
        if is_secret && (value.is_string() || value.is_number()) {
            *value = REMOVED.into()
        } else {
            self.json(value)
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_secret_goes_in_every_usual_place_and_its_neighbours_stay(secret in "Z[a-zA-Z0-9_-]{8,20}") {
            let mut value = json!({
                "args": ["--api-key", secret, format!("--token={secret}"), format!("x --password {secret} kept")],
                "DB_PASSWORD": secret,
                "url": format!("postgres://ann:{secret}@box/kept?key={secret}&kept=1"),
                "said": format!("Authorization: Bearer {secret}，密码是 {secret}。kept"),
                "nested": json!({"text": json!({"token": secret, "kept": 1}).to_string()}).to_string(),
                "prompt_tokens": "kept",
            });
            Scrubber(Hidden::default()).json(&mut value);
            prop_assert!(!value.to_string().contains(&secret), "{}", value);
            prop_assert_eq!(value.to_string().matches("kept").count(), 6);
        }
    }
}
