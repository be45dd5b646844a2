//! What the model is asked about a document's sentences, to tell which are requirements.

use deskhand_documents::sentences::Sentence;
use serde_json::{Value, json};

use super::mechanism::{Question, Task};

const INSTRUCTIONS: &str = "Label each numbered sentence of a specification.\n\
    feature: a requirement on what the new system does or lets people do\n\
    quality: a requirement on its speed, security, capacity, availability or ease of use\n\
    background: anything else, such as history, today's practice or remarks";
const EXAMPLES: &[(&str, &str)] = &[(
    "1. The canteen opened in 2009.\n\
    2. Staff shall be able to order lunch online.\n\
    3. Today orders are written on a board, which must be wiped daily.\n\
    4. The menu loads in under a second.\n\
    5. Cooks need a list of the day's orders.\n\
    6. The chef said that queues were long.\n\
    7. 订单数据须加密保存。\n\
    8. 本章介绍订餐流程。\n\
    9. 支持按部门统计餐费。",
    r#""1 background 2 feature 3 background 4 quality 5 feature 6 background 7 quality 8 background 9 feature""#,
)];

pub struct Labelling;

impl Task for Labelling {
    type Unit = Sentence;
    type Item = (Sentence, &'static str);

    fn question(&self, units: &[Sentence]) -> Question {
        let lines: Vec<String> =
            units.iter().zip(1..).map(|(one, number)| format!("{number}. {}", one.whole())).collect();
        let labels: Vec<String> =
            (1..=units.len()).map(|number| format!("{number} (background|feature|quality)")).collect();
        Question {
            instructions: INSTRUCTIONS.into(),
            examples: EXAMPLES,
            text: lines.join("\n"),
            schema: json!({"type": "string", "pattern": format!("^({})$", labels.join(" "))}),
            reply_tokens: 10 + 8 * units.len(),
        }
    }

    fn read(&self, units: &[Sentence], reply: &Value) -> std::result::Result<Vec<Self::Item>, String> {
        let said: Vec<&str> =
            reply.as_str().unwrap_or_default().split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let wrong = || format!("Give each of the {} sentences its number and one label.", units.len());
        if said.len() != 2 * units.len() {
            return Err(wrong());
        }
        let labelled =
            units.iter().zip(said.chunks(2)).zip(1..).filter_map(|((one, pair), number)| match pair[1] {
                _ if pair[0].parse() != Ok(number) => Some(Err(wrong())),
                "feature" => Some(Ok((one.clone(), "functional"))),
                "quality" => Some(Ok((one.clone(), "non_functional"))),
                "background" => None,
                _ => Some(Err(wrong())),
            });
        labelled.collect()
    }
}

/// Among its neighbours, a sentence on today's practice often passes for a requirement. So each one that
/// has no binding word is asked about alone. The items are those that are none.
pub struct SecondLook;

impl Task for SecondLook {
    type Unit = Sentence;
    type Item = Sentence;

    fn question(&self, units: &[Sentence]) -> Question {
        Question {
            instructions: "Does the sentence say what the software has to do or be like, or is it a story about people and their work?".into(),
            examples: &[
                ("The menu loads in under a second.", r#""software""#),
                ("The cook counts the trays at noon and rings the baker.", r#""story""#),
                ("Diners can cancel an order until ten.", r#""software""#),
                ("A survey last year found long queues.", r#""story""#),
                ("去年食堂一直靠手工登记。", r#""story""#),
                ("支持按部门统计餐费。", r#""software""#),
            ],
            text: units[0].whole(),
            schema: json!({"type": "string", "enum": ["software", "story"]}),
            reply_tokens: 10,
        }
    }

    fn read(&self, units: &[Sentence], reply: &Value) -> std::result::Result<Vec<Sentence>, String> {
        match reply.as_str() {
            Some("software") => Ok(Vec::new()),
            Some("story") => Ok(units.into()),
            _ => Err("Answer software or story.".into()),
        }
    }
}
