//! New skills to start from. Each works as it is.

use deskhand_protocol::{Language, SkillDraft, SkillFile, SkillKind, text};
use serde_json::json;

use super::{Skills, instructions, routine};
use crate::disk;

impl Skills {
    pub fn draft(&self, kind: SkillKind, title: &str, description: &str) -> SkillDraft {
        let language = self.settings.language();
        let description = if description.trim().is_empty() { title } else { description };
        match kind {
            SkillKind::Instructions => {
                let steps = text!(
                    "1. Write here what to do, one step on each line.\n2. Say what the answer should look like.",
                    "1. 在这里写下要做的事，每行一步。\n2. 说明回答应该是什么样子。"
                );
                self.new_draft(title, description, steps.get(language), Vec::new())
            }
            SkillKind::Routine => {
                let yaml = match language {
                    Language::En => include_str!("starters/routine.yaml"),
                    Language::Zh => include_str!("starters/routine.zh.yaml"),
                };
                self.new_routine(title, description, yaml.into())
            }
            SkillKind::Script => {
                let id = self.free_id(title);
                let function =
                    Some(id.replace('-', "_")).filter(|name| name.starts_with(char::is_alphabetic));
                let function = function.unwrap_or_else(|| format!("run_{}", id.replace('-', "_")));
                let file = |kind: &str, text: &str| SkillFile {
                    path: format!("script.{kind}"),
                    text: text
                        .replace("FUNCTION", &function)
                        .replace("DESCRIPTION", &json!(description).to_string()),
                };
                let files = vec![
                    file("yaml", include_str!("starters/script.yaml")),
                    file("py", include_str!("starters/script.py.txt")),
                ];
                SkillDraft { id, is_new: true, files }
            }
        }
    }

    pub(super) fn new_routine(&self, title: &str, description: &str, yaml: String) -> SkillDraft {
        let body = text!("The steps are in routine.yaml.", "步骤写在 routine.yaml 中。");
        let steps = SkillFile { path: routine::FILE.into(), text: yaml };
        self.new_draft(title, description, body.get(self.settings.language()), vec![steps])
    }

    fn new_draft(&self, title: &str, description: &str, body: &str, mut files: Vec<SkillFile>) -> SkillDraft {
        let hint =
            text!("Typing one of these phrases starts the skill.", "输入其中任何一个短语都会启动此技能。");
        let (id, hint) = (self.free_id(title), hint.get(self.settings.language()));
        let (title, description) = (json!(title.trim()), json!(description.trim()));
        let text = format!(
            "---\nname: {}\ndescription: {description}\n# {hint}\ntriggers: [{title}]\nmetadata:\n  title: {title}\n---\n\n{body}\n",
            json!(id)
        );
        files.push(SkillFile { path: instructions::FILE.into(), text });
        SkillDraft { id, is_new: true, files }
    }

    fn free_id(&self, title: &str) -> String {
        let id = Some(disk::plain_name(&title.to_lowercase()))
            .filter(|id| !id.is_empty())
            .unwrap_or("skill".into());
        let numbered = (2..).map(|number| format!("{id}-{number}"));
        std::iter::once(id.clone()).chain(numbered).find(|id| !self.is_taken(id)).unwrap_or_default()
    }
}
