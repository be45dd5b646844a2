//! Binary Word and PowerPoint files.

use deskhand_documents::Error;
use proptest::prelude::*;

use crate::build::{compound, open, seeded, text_of};

const TEXT_AT: usize = 1024;
const FORMATS_AT: usize = 1536;

fn put(stream: &mut [u8], at: usize, number: usize) {
    stream[at..at + 4].copy_from_slice(&(number as u32).to_le_bytes());
}

fn numbers(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|number| (*number as u32).to_le_bytes()).collect()
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The main and table streams of three paragraphs, of which the first and last are in one list.
fn contract() -> (Vec<u8>, Vec<u8>) {
    let text = utf16("付款。\r说明。\r交货。\r");
    let mut main = vec![0; 4096];
    main[..4].copy_from_slice(&[0xEC, 0xA5, 0xC1, 0]);
    (main[0x20], main[0x3E], main[0x98]) = (14, 22, 93);
    put(&mut main, 0x4C, text.len() / 2);
    main[TEXT_AT..][..text.len()].copy_from_slice(&text);

    let page = &mut main[FORMATS_AT..][..512];
    page[..16].copy_from_slice(&numbers(&[0, 8, 16, 24].map(|offset| TEXT_AT + offset)));
    (page[16], page[42], page[511]) = (100, 100, 3);
    page[200..208].copy_from_slice(&[0, 3, 0, 0, 0x0B, 0x46, 1, 0]);

    let place = [&[0, 0], &numbers(&[TEXT_AT])[..], &[0, 0]].concat();
    let pieces = [vec![2], numbers(&[16, 0, text.len() / 2]), place].concat();
    let formats = numbers(&[TEXT_AT, TEXT_AT + text.len(), FORMATS_AT / 512]);
    let list = numbers(&[7, 0, 0, 0, 0, 0, 1 << 16]);
    let level = [numbers(&[1, 39, 0, 0, 0, 0, 0]), utf16("\u{3}第\0条")].concat();
    let definitions = [vec![1, 0], list, level].concat();
    let mut tables = Vec::new();
    for (index, table) in [(33, pieces), (13, formats), (73, definitions), (74, numbers(&[1, 7, 0, 0, 0, 0]))]
    {
        put(&mut main, 0x9A + 8 * index, tables.len());
        put(&mut main, 0x9E + 8 * index, table.len());
        tables.extend(table);
    }
    (main, tables)
}

fn doc(main: &[u8], tables: &[u8]) -> Vec<u8> {
    compound(&[("WordDocument", main), ("0Table", tables)])
}

#[test]
fn clause_numbers_keep_their_format_and_their_count() {
    let (main, tables) = contract();
    assert_eq!(text_of("a.doc", doc(&main, &tables)), "第一条 付款。\n说明。\n第二条 交货。");
}

#[test]
fn an_encrypted_file_is_password_protected() {
    let (mut main, tables) = contract();
    main[0x0B] |= 1;
    assert_eq!(open("a.doc", &doc(&main, &tables)), Err(Error::PasswordProtected));
}

#[test]
fn an_encrypted_deck_is_password_protected() {
    let user = numbers(&[0x0FF6_0000, 24, 20, 0xF3D1_C4DF, 0, 0x03F4_0000, 3, 8]);
    let deck = compound(&[("Current User", &user), ("PowerPoint Document", &[0x5A; 64])]);
    assert_eq!(open("a.ppt", &deck), Err(Error::PasswordProtected));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn spoiled_list_tables_never_cost_the_text(at in 33..123_usize, byte: u8) {
        let (main, mut tables) = contract();
        tables[at] = byte;
        prop_assert!(text_of("a.doc", doc(&main, &tables)).contains("交货。"));
    }
}
