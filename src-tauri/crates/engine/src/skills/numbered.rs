//! Finds, in a skill's instructions, the numbered steps that plainly say to call a tool. A small model
//! that is left to itself often makes none of them, so it is asked for each in turn.

use std::sync::LazyLock;

use regex::Regex;

use crate::mentions::pattern;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)^(?:#+ *)?(?:\*\*)?(?:(?:step |步骤 ?)[0-9]{1,2}|[0-9]{1,2}[.、)）]|第[一二三四五六七八九0-9]步)",
    )
});
static CONDITION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u:\b)(?:if|when|unless|optional(?:ly)?|only|never|not|don't)(?-u:\b)|如果|若|如需|必要时|可选|不要|禁止",
    )
});
static ASKS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u:\b)(?:ask|confirm)(?-u:\b)|询问|问用户|请用户|确认"));

#[derive(Debug, PartialEq)]
pub struct Step {
    pub tool: String,
    pub text: String,
}

/// They end before the first step that needs the user, or that calls a tool only on some condition.
pub fn calls(instructions: &str, tools: &[String]) -> Vec<Step> {
    let starts: Vec<usize> = NUMBER.find_iter(instructions).map(|found| found.start()).collect();
    let mut steps = Vec::new();
    for (start, end) in starts.iter().zip(starts.iter().skip(1).chain([&instructions.len()])) {
        let text = instructions[*start..*end].split("\n#").next().unwrap_or_default();
        let text = text.split("\n[").next().unwrap_or_default().trim();
        let named = tools.iter().filter_map(|tool| Some((text.find(tool)?, tool))).min();
        match named {
            _ if ASKS.is_match(text) => break,
            Some((place, _)) if CONDITION.is_match(&text[..place]) => break,
            Some((_, tool)) => steps.push(Step { tool: tool.clone(), text: text.into() }),
            None => {}
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn tools_of(instructions: &str) -> Vec<String> {
        calls(instructions, &["look_up".into(), "keep".into()]).into_iter().map(|step| step.tool).collect()
    }

    #[test]
    fn only_steps_without_a_condition_or_a_question_are_taken() {
        assert_eq!(
            tools_of(
                "1. 用 look_up 查询\n2、计算\n### Step 3\nThen keep it.\n## Notes\nNever look_up twice."
            ),
            ["look_up", "keep"]
        );
        assert_eq!(tools_of("1. Use look_up.\n2. If they wish, keep it.\n3. Use look_up."), ["look_up"]);
        assert!(tools_of("1. Ask which van.\n2. Use look_up.").is_empty());
        assert!(tools_of("You may use look_up and keep.").is_empty());
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn each_step_is_a_piece_of_the_text_that_names_its_tool(text in "(1\\.|第二步|\n|#|keep|若| |甲){0,16}") {
            for step in calls(&text, &["keep".into()]) {
                prop_assert!(text.contains(&step.text) && step.text.contains("keep"));
            }
        }
    }
}
