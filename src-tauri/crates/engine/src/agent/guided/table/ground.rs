//! What ground the request gives for a value that the model put in a filter.

use super::named::Mention;
use super::view::{Field, View};
use crate::mentions::{periods, words};

pub enum Ground<'a> {
    /// Code had found it in the request too.
    Mentioned(&'a Mention),
    /// The request has it, and so has the table, in this spelling.
    Written(&'a str),
    /// The table has it among a few values, and the model was sure that it is meant.
    Implied(&'a str),
    /// It stands for one of the column's few values.
    Paraphrased,
    /// The request names it, and the table does not have it.
    Absent,
    None,
}

pub fn of<'a>(
    value: &str,
    field: &'a Field,
    view: &View,
    mentions: &'a [Mention],
    request: &str,
    may_infer: bool,
) -> Ground<'a> {
    let written = words::of(value);
    let fits = |known: &&String| known.eq_ignore_ascii_case(value) || words::of(known) == written;
    let is_meant = |mention: &&Mention| {
        mention.column == field.alias
            && (mention.values.iter().any(|known| fits(&known)) || words::of(&mention.words) == written)
    };
    if let Some(mention) = mentions.iter().find(is_meant) {
        return Ground::Mentioned(mention);
    }
    let is_asked = is_in(value, request);
    let is_translated = is_translated(value, field);
    let is_one_word = words::telling(value).len() <= 1;
    match field.values.iter().find(fits) {
        Some(known) if is_asked => Ground::Written(known),
        _ if is_misplaced(value, field, view, mentions, request) || !(may_infer || is_asked) => Ground::None,
        Some(known) if field.is_category(12) => Ground::Implied(known),
        Some(_) => Ground::None,
        None if value.is_empty() => Ground::Written(""),
        None if is_asked && !is_translated && is_a_name(value, field, request) => Ground::Absent,
        None if is_translated || (is_asked && is_one_word) => paraphrased(field, 20),
        None if !is_asked => paraphrased(field, 4),
        None => Ground::None,
    }
}

pub fn is_translated(value: &str, field: &Field) -> bool {
    field.values.iter().take(12).all(|known| known.is_ascii() != value.is_ascii())
}

fn paraphrased(field: &Field, most_values: usize) -> Ground<'static> {
    if field.is_category(most_values) { Ground::Paraphrased } else { Ground::None }
}

/// The model has put a word for the table, for another value or for a date in this column.
fn is_misplaced(value: &str, field: &Field, view: &View, mentions: &[Mention], request: &str) -> bool {
    let terms = words::telling(value);
    let is_of_table =
        is_in(value, &view.own_words()) && words::found_in(&terms, &field.column.name).is_empty();
    let is_taken = |mention: &Mention| {
        mention.column == field.alias || !words::found_in(&terms, &mention.words).is_empty()
    };
    let is_of_date = periods::without(value) != value
        || (is_in(value, request) && !is_in(value, &periods::without(request)));
    is_of_table || mentions.iter().any(is_taken) || is_of_date
}

/// In a column of a few states, a plain word is another way to say one of them.
fn is_a_name(value: &str, field: &Field, request: &str) -> bool {
    let count = words::telling(value).len();
    let looks_so =
        (count > 1 && value.is_ascii()) || (value.starts_with(char::is_uppercase) && request.contains(value));
    count <= 4 && value.split(' ').count() <= 4 && (looks_so || !field.is_category(4))
}

fn is_in(value: &str, text: &str) -> bool {
    let terms = words::telling(value);
    !terms.is_empty() && words::found_in(&terms, text).len() == terms.len()
}
