//! How much of a turn each tier did, and what went where.

use deskhand_protocol::{ModelRequest, Sending, TierTokens, Whereabouts, text};

use crate::net::whereabouts;
use crate::store::Records;

pub fn tokens(records: &Records) -> Vec<TierTokens> {
    let tier = |is_stronger: bool| {
        let requests =
            || records.model_requests.iter().filter(move |request| request.is_stronger == is_stronger);
        TierTokens {
            is_stronger,
            requests: requests().count() as u32,
            read: requests().map(read).sum(),
            written: requests().filter_map(|request| request.usage.reply_tokens).sum(),
        }
    };
    [false, true].map(tier).into_iter().filter(|tier| tier.requests > 0).collect()
}

pub fn sent(records: &Records) -> Vec<Sending> {
    let mut all: Vec<Sending> = Vec::new();
    for request in &records.model_requests {
        let place = whereabouts(&request.server);
        if place == Whereabouts::ThisPc && !request.is_stronger {
            continue;
        }
        let call = records.tool_calls.iter().find(|call| Some(call.id) == request.call_id);
        let what = call.map_or(text!("This chat and its results", "本对话及其中的结果"), |call| {
            call.label.clone()
        });
        let (model, address) = (request.model.clone(), request.server.clone());
        match all.iter_mut().find(|one| (&one.what, &one.model, &one.address) == (&what, &model, &address)) {
            Some(same) => same.tokens += read(request),
            None => all.push(Sending { what, model, address, place, tokens: read(request) }),
        }
    }
    all
}

/// By the server's count, or else by our own.
pub fn read(request: &ModelRequest) -> u64 {
    let filling = &request.filling;
    let estimate = filling.instructions + filling.tools + filling.history + filling.request + filling.results;
    request.usage.prompt_tokens.unwrap_or(estimate.into())
}
