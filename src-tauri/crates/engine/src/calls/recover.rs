//! Takes the calls out of a reply, wherever the model put them, and leaves alone those that it only shows.

use serde_json::{Deserializer, Value, json};

use super::printed::{self, OPENING_TAG, Printed};
use super::{Attempt, intent, repair, spelled};
use crate::agent::{Context, Written};
use crate::model::Call;

/// An answer with more braces than this is showing code or data.
const BRACES_TRIED: usize = 8;

#[derive(Default)]
pub struct Found {
    /// The model began a call that cannot be read.
    pub is_garbled: bool,
    /// It said, in the form that it was asked for, that no tool fits.
    pub has_declined: bool,
}

impl Attempt<'_> {
    pub(super) fn recover(&self, context: &Context, written: &mut Written) -> Found {
        let (given, mut found) = (context.given(), Found::default());
        if let Some(answer) = spelled::after_no_call(&written.content).filter(|_| context.spells_tools()) {
            (written.content, found.has_declined) = (answer.into(), true);
            found.is_garbled = written.is_silent();
        }
        let is_example = !self.must_call && intent::wants_example(self.request);
        // Ollama drops a tagged call that it cannot read, without a word, but passes on its tokens.
        let raw = written.raw.rsplit_once("</think>").map_or(&*written.raw, |(_, after)| after);
        let raw = raw.strip_prefix(&written.thinking).unwrap_or(raw).trim().to_owned();
        let tags = if written.content.contains(OPENING_TAG) { 0 } else { raw.matches(OPENING_TAG).count() };
        if is_example && tags > 0 && self.made.is_empty() {
            (written.content, written.calls) = (raw, Vec::new());
        } else if tags > written.calls.len() && !written.has_looped {
            let mut calls = self.printed(&raw, written.at_limit);
            // A character that took several tokens may not have survived.
            calls.retain(|printed| !raw[printed.span.clone()].contains(char::REPLACEMENT_CHARACTER));
            found.is_garbled = calls.len() < tags && !written.at_limit;
            if calls.len() > written.calls.len() {
                adopt(calls, &raw, "the model's raw tokens", written);
            }
        } else if written.calls.is_empty() && !is_example {
            found.is_garbled |= self.recover_from_text(context, &given, written);
        }
        for call in &mut written.calls {
            repair::call(call, self.toolbox, &given, &mut written.repairs);
        }
        found
    }

    /// Tells whether a call was begun that cannot be read.
    fn recover_from_text(&self, context: &Context, given: &str, written: &mut Written) -> bool {
        let text = written.content.clone();
        let mut calls = self.printed(&text, written.at_limit);
        let prose = printed::without(&text, &calls);
        let is_as_asked = context.spells_tools() && spelled::begins_a_call(&text);
        let unread = self.toolbox.enabled().any(|tool| prose.contains(&format!("{}(", tool.name)));
        let is_garbled =
            (is_as_asked || text.trim_start().starts_with(OPENING_TAG)) && (calls.is_empty() || unread);
        calls.retain(|printed| is_as_asked || self.is_meant(printed, &text, &prose, given));
        if let Some(first) = calls.first() {
            // What follows a call can only guess at its result.
            written.content =
                if first.stands_alone { text[..first.span.start].trim().into() } else { String::new() };
            adopt(calls, &text, if is_as_asked { "" } else { "the text of the reply" }, written);
        } else if let Some(call) = self.bare_arguments(&text) {
            let what = format!("{}: took the object beside its name as its arguments", call.name);
            written.repairs.push(repair(what, &text, json!(call)));
            (written.content, written.calls) = (String::new(), vec![call]);
        } else if is_garbled {
            written.content.clear();
        }
        is_garbled && !written.at_limit
    }

    /// Whether a call printed in `text` is to be made, and is not quoted, mentioned or shown.
    fn is_meant(
        &self,
        Printed { call, span, stands_alone, .. }: &Printed,
        text: &str,
        prose: &str,
        given: &str,
    ) -> bool {
        if !self.must_call && intent::is_shown(prose, self.request, &call.name) {
            return false;
        }
        let is_quoted = given.contains(&text[span.clone()]) || self.made.contains(call);
        let is_harmless = repair::tool(&call.name, self.toolbox).is_some_and(|tool| tool.is_harmless());
        // A user who names the tool may be asking for an example, in any language.
        let signs = [*stands_alone, is_harmless, !intent::names(self.request, &call.name)];
        prose.is_empty() || (!is_quoted && signs.iter().filter(|sign| **sign).count() >= 2)
    }

    /// A call that was cut short at the length limit may lack more than its brackets.
    fn printed(&self, text: &str, at_limit: bool) -> Vec<Printed> {
        let mut calls = printed::find(text, |name| repair::tool(name, self.toolbox).is_some());
        calls.retain(|printed| !(at_limit && printed.slips.contains(&super::literal::UNCLOSED)));
        calls
    }

    /// "Use calculate with: {…}". That is a guess at what was meant, so the tool must be harmless.
    fn bare_arguments(&self, reply: &str) -> Option<Call> {
        let is_named = |name: &str| {
            reply.contains(name)
                && !self.request.contains(name)
                && !intent::is_shown(reply, self.request, name)
        };
        // Any object fits a tool that requires nothing.
        let mut tools = self.toolbox.enabled().filter(|tool| {
            tool.is_harmless() && is_named(&tool.name) && tool.input.json.get("required").is_some()
        });
        tools.find_map(|tool| {
            reply.match_indices('{').take(BRACES_TRIED).find_map(|(start, _)| {
                let object: Value = Deserializer::from_str(&reply[start..]).into_iter().next()?.ok()?;
                let call = Call { name: tool.name.clone(), arguments: tool.input.check(&object).ok()? };
                Some(call).filter(|call| !self.made.contains(call))
            })
        })
    }
}

/// `place` is empty where the calls were meant to be.
fn adopt(calls: Vec<Printed>, text: &str, place: &str, written: &mut Written) {
    written.calls.clear();
    for Printed { call, slips, span, .. } in calls {
        let recovered = (!place.is_empty()).then(|| format!("recovered from {place}"));
        let notes: Vec<String> = recovered.into_iter().chain(slips.into_iter().map(String::from)).collect();
        if !notes.is_empty() {
            written.repairs.push(repair(
                format!("{}: {}", call.name, notes.join("; ")),
                &text[span],
                json!(call),
            ));
        }
        written.calls.push(call);
    }
}
