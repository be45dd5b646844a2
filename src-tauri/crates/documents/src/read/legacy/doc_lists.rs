//! The automatic numbers of a binary Word file. The library that reads its text drops their format
//! and restarts their count, so they are counted here and matched to paragraphs by their words.

use std::collections::{HashMap, VecDeque};

use super::doc_file::{DocFile, number, take};
use crate::read::numbering::{LEVELS, Level, List, Numbering};

/// Places in the file header's index of tables.
const DEFINITIONS: usize = 73;
const LISTS: usize = 74;

/// For each wording, the markers of the paragraphs that have it, in order.
#[derive(Default)]
pub struct Markers(HashMap<String, VecDeque<Option<String>>>);

impl Markers {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let file = DocFile::open(bytes)?;
        let mut numbering = Numbering::new(lists(&file)?);
        let mut markers = Self::default();
        for paragraph in file.paragraphs()? {
            let marker = numbering.next(paragraph.list as u32, paragraph.depth);
            markers.0.entry(wording(&paragraph.text)).or_default().push_back(marker);
        }
        markers.0.remove("");
        Some(markers)
    }

    pub fn take(&mut self, text: &str) -> Option<String> {
        self.0.get_mut(&wording(text))?.pop_front()?
    }
}

fn wording(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn lists(file: &DocFile) -> Option<HashMap<u32, List>> {
    let definitions = definitions(file)?;
    let (table, _) = file.table(LISTS)?;
    let (heads, mut rest) = table.get(4..)?.split_at_checked(number(table, 0, 4)?.checked_mul(16)?)?;
    let mut lists = HashMap::new();
    for (head, id) in heads.chunks(16).zip(1..) {
        let definition = number(head, 0, 4)? as u32;
        let mut levels = definitions.get(&definition).cloned().unwrap_or_default();
        take(&mut rest, 4)?;
        for _ in 0..head[12] {
            let change = take(&mut rest, 8)?;
            let changed = levels.get_mut(usize::from(change[4] & 0x0F))?;
            changed.starts_afresh = change[4] & 0x10 != 0;
            if change[4] & 0x20 != 0 {
                *changed = Level { starts_afresh: changed.starts_afresh, ..level(&mut rest)? };
            } else if changed.starts_afresh {
                changed.start = number(change, 0, 4)? as u32;
            }
        }
        lists.insert(id, List { definition, levels });
    }
    Some(lists)
}

fn definitions(file: &DocFile) -> Option<HashMap<u32, [Level; LEVELS]>> {
    let (table, _) = file.table(DEFINITIONS)?;
    let (heads, mut rest) = table.get(2..)?.split_at_checked(28 * number(table, 0, 2)?)?;
    let definitions = heads.chunks(28).map(|head| {
        let mut levels: [Level; LEVELS] = Default::default();
        for slot in levels.iter_mut().take(if head[26] & 1 == 1 { 1 } else { LEVELS }) {
            *slot = level(&mut rest)?;
        }
        Some((number(head, 0, 4)? as u32, levels))
    });
    definitions.collect()
}

fn level(rest: &mut &[u8]) -> Option<Level> {
    let head = take(rest, 28)?;
    take(rest, usize::from(head[24]) + usize::from(head[25]))?;
    let length = number(take(rest, 2)?, 0, 2)?;
    let units = take(rest, 2 * length)?.chunks(2).filter_map(|unit| number(unit, 0, 2));
    let pattern = units.filter_map(|unit| match unit {
        0..LEVELS => Some(format!("%{}", unit + 1)),
        _ => char::from_u32(unit as u32).map(String::from),
    });
    Some(Level {
        start: number(head, 0, 4)? as u32,
        starts_afresh: false,
        format: format(head[4]).into(),
        pattern: pattern.collect(),
        legal: head[5] & 0x04 != 0,
        restarted_by: (head[5] & 0x08 != 0).then_some(head[26].into()),
    })
}

fn format(code: u8) -> &'static str {
    match code {
        1 => "upperRoman",
        2 => "lowerRoman",
        3 => "upperLetter",
        4 => "lowerLetter",
        10 | 36 => "ideographDigital",
        11 | 33 | 35 | 37 | 39 => "chineseCounting",
        18 | 28 => "decimalEnclosedCircle",
        22 => "decimalZero",
        23 => "bullet",
        26 => "decimalEnclosedFullstop",
        27 => "decimalEnclosedParen",
        30 => "ideographTraditional",
        31 => "ideographZodiac",
        34 | 38 => "chineseLegalSimplified",
        255 => "none",
        _ => "decimal",
    }
}
