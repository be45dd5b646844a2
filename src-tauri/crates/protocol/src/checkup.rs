//! Whether Deskhand will work on this PC.

use crate::{Language, Text};

wire! {
    pub struct Checkup {
        pub sections: Vec<CheckupSection>,
        /// The worst of the findings.
        pub verdict: Verdict,
        /// The answer in one sentence.
        pub summary: Text,
        /// The latest test of the chosen model, if there has been one.
        pub test: Option<ModelTest>,
    }

    pub struct CheckupSection {
        /// `pc`, `model`, `test`, `sizes`, `servers`, `skills` or `addresses`.
        pub id: String,
        pub title: Text,
        pub note: Option<Text>,
        pub findings: Vec<Finding>,
    }

    pub struct Finding {
        pub name: Text,
        pub value: Text,
        pub verdict: Verdict,
        pub advice: Option<Text>,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Verdict {
        /// Neither good nor bad.
        Info,
        Good,
        Warning,
        Bad,
    }

    pub struct ModelTest {
        pub model: String,
        pub at: i64,
        /// Tokens per second.
        pub reading: Option<f64>,
        pub writing: Option<f64>,
        /// How much of the model was in the GPU's memory, from 0 to 1, where the server says.
        pub on_gpu: Option<f64>,
        pub understanding: Score,
        pub decision: Score,
        pub format: Score,
        /// What the result means for a `help` setting of `auto`.
        pub guided: bool,
    }

    #[derive(Default, Copy, Eq)]
    pub struct Score {
        pub passed: u32,
        pub of: u32,
    }
}

impl Checkup {
    /// As plain text.
    pub fn describe(&self, language: Language) -> String {
        let mut lines = Vec::new();
        for CheckupSection { title, note, findings, .. } in &self.sections {
            lines.push(title.get(language).to_owned());
            lines.extend(note.iter().map(|note| format!("    {}", note.get(language))));
            for Finding { name, value, verdict, advice } in findings {
                let mark = match verdict {
                    Verdict::Info => ' ',
                    Verdict::Good => '+',
                    Verdict::Warning => '!',
                    Verdict::Bad => 'x',
                };
                lines.push(format!("  {mark} {}: {}", name.get(language), value.get(language)));
                lines.extend(advice.iter().map(|advice| format!("      {}", advice.get(language))));
            }
            lines.push(String::new());
        }
        lines.push(self.summary.get(language).into());
        lines.join("\n")
    }
}

impl Finding {
    pub fn new(name: Text, value: Text, verdict: Verdict) -> Self {
        Self { name, value, verdict, advice: None }
    }

    /// The advice is kept only where something is amiss.
    #[must_use]
    pub fn or_else(self, advice: Text) -> Self {
        Self { advice: (self.verdict > Verdict::Good).then_some(advice), ..self }
    }
}
