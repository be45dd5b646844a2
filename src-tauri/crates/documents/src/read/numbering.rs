//! Word's automatic numbers. The file holds only their rules, so they are counted as it is read.

use std::collections::HashMap;

use super::numerals::numeral;

pub const LEVELS: usize = 9;

pub struct Numbering {
    lists: HashMap<u32, List>,
    /// Lists made from one definition continue each other's count.
    counters: HashMap<u32, [Option<u32>; LEVELS]>,
}

pub struct List {
    pub definition: u32,
    pub levels: [Level; LEVELS],
}

#[derive(Clone, Default)]
pub struct Level {
    pub start: u32,
    /// The list breaks off the shared count when it first reaches this level.
    pub starts_afresh: bool,
    pub format: String,
    /// Such as `第%1条` or `%1.%2`.
    pub pattern: String,
    /// Shows the levels above in digits, whatever their own format.
    pub legal: bool,
    /// How many of the top levels restart this one. By default, all those above it.
    pub restarted_by: Option<usize>,
}

impl Numbering {
    pub fn new(lists: HashMap<u32, List>) -> Self {
        Self { lists, counters: HashMap::new() }
    }

    /// Counts one paragraph, and gives its number, or a dash for a bullet.
    pub fn next(&mut self, list: u32, depth: usize) -> Option<String> {
        let List { definition, levels } = self.lists.get_mut(&list).filter(|_| depth < LEVELS)?;
        let counters = self.counters.entry(*definition).or_default();
        if std::mem::take(&mut levels[depth].starts_afresh) {
            counters[depth] = None;
        }
        for (index, (counter, level)) in counters.iter_mut().zip(&*levels).enumerate() {
            if index < depth {
                counter.get_or_insert(level.start);
            } else if index == depth {
                *counter = Some(counter.map_or(level.start, |count| count.saturating_add(1)));
            } else if level.restarted_by.is_none_or(|top| depth < top) {
                *counter = None;
            }
        }
        let own = &levels[depth];
        if own.format == "bullet" {
            return Some("-".into());
        }
        let mut label = own.pattern.clone();
        for (index, level) in levels.iter().enumerate().take(depth + 1) {
            let format = if own.legal { "decimal" } else { &level.format };
            label = label.replace(&format!("%{}", index + 1), &numeral(format, counters[index]?));
        }
        Some(label.trim().into())
    }
}
