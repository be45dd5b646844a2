//! Skills: how they are listed, edited, and used in a turn.

use serde_json::Value;

use crate::{Fault, Text};

wire! {
    pub struct Skill {
        /// Its folder's name.
        pub id: String,
        /// What follows the slash that starts it.
        pub name: String,
        pub title: Text,
        pub description: Text,
        pub kind: SkillKind,
        pub origin: SkillOrigin,
        pub enabled: bool,
        pub triggers: Vec<String>,
        /// The tools that it names. Not set: it may use any.
        pub tools: Option<Vec<String>>,
        pub scripts: Vec<SkillScript>,
        /// Files in its folder that are programs, beside its scripts.
        pub programs: Vec<String>,
        /// A JSON Schema of its settings, if it has any.
        pub settings: Option<Value>,
        /// It stays off until its settings are filled in.
        pub needs_settings: bool,
        /// Why it cannot be used. A mistake names its file, line and cause.
        pub errors: Vec<Fault>,
    }

    pub struct SkillScript {
        /// The name of its tool.
        pub name: String,
        /// The file or the command line that it runs.
        pub runs: String,
        pub input_schema: Value,
    }

    #[derive(Copy, Eq)]
    pub enum SkillKind {
        Instructions,
        Routine,
        Script,
    }

    #[derive(Copy, Eq)]
    pub enum SkillOrigin {
        Own,
        Shipped,
        /// The user's copy, which stands in for a shipped skill.
        Edited,
    }

    /// The text files of a skill, as they are being edited.
    pub struct SkillDraft {
        pub id: String,
        pub is_new: bool,
        pub files: Vec<SkillFile>,
    }

    pub struct SkillFile {
        /// Within the skill's folder, with forward slashes.
        pub path: String,
        pub text: String,
    }

    /// A skill in a folder or a zip file that has not been imported yet.
    pub struct SkillPreview {
        pub skill: Skill,
        /// A skill of that name is there already.
        pub replaces: bool,
    }

    /// The part that skills play in a turn.
    #[derive(Default)]
    pub struct SkillUse {
        /// Not set while it is unclear which skill is meant.
        pub name: Option<String>,
        pub title: Option<Text>,
        pub is_routine: bool,
        /// The request, if the turn ended by asking for more.
        pub waiting: Option<String>,
        /// The answers that the user can pick from.
        pub offers: Vec<Offer>,
    }

    pub struct Offer {
        pub label: Text,
        /// The whole request that picking it stands for.
        pub request: String,
    }
}
