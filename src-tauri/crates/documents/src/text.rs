//! The one place where bytes become text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, WINDOWS_1252};

/// Decodes UTF-8, UTF-16 with a byte-order mark, and legacy encodings such as GBK.
pub fn decode(bytes: &[u8]) -> String {
    encoding_of(bytes).decode(bytes).0.into_owned()
}

/// Like [`decode`], but gives nothing for a binary file.
pub fn decode_plain(bytes: &[u8]) -> Option<String> {
    Some(decode(bytes)).filter(|text| !text.contains('\0'))
}

pub(crate) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return marked;
    }
    // The detector would say the same, a hundred times more slowly.
    if str::from_utf8(bytes).is_ok() || is_flawed_utf8(bytes) {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A few GBK characters also read as Korean or as EUC-JP. Naming Singapore as the region settles
    // such ties for Chinese and leaves room for Big5, but it would rule out these two as well.
    let is_distinct = [SHIFT_JIS, WINDOWS_1252].contains(&detector.guess(None, Utf8Detection::Allow));
    detector.guess((!is_distinct).then_some(b"sg"), Utf8Detection::Allow)
}

/// One stray byte makes the detector rule out UTF-8, though legacy text seldom forms its longer
/// sequences by chance.
fn is_flawed_utf8(bytes: &[u8]) -> bool {
    let (mut long, mut flaws) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        long += chunk.valid().bytes().filter(|&byte| byte >= 0xe0).count();
        flaws += usize::from(!chunk.invalid().is_empty());
    }
    long >= 4 * flaws
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, GBK};

    use super::*;

    #[test]
    fn text_reads_the_same_however_it_was_saved() {
        for (text, encoding) in [
            ("姓名,金额\n张三,120\n", GBK),
            ("你好", GBK),
            ("売上の合計を計算してください", SHIFT_JIS),
            ("name\nMüller\n", WINDOWS_1252),
            ("系统找不到指定的路径。", GBK),
            ("本公司員工請假辦法，自即日起實施。", BIG5),
            ("Café Müller, Zürich: 12 €", WINDOWS_1252),
            ("name,city\n李雷,北京\n", GBK),
            ("合同 𠮷 😀", UTF_8),
        ] {
            assert_eq!(decode(&encoding.encode(text).0), text);
        }
    }

    #[test]
    fn byte_order_marks_are_followed_and_dropped() {
        let utf16: Vec<u8> = "\u{feff}合同 A".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode_plain(&utf16).unwrap(), "合同 A");
        assert_eq!(decode_plain("\u{feff}合同".as_bytes()).unwrap(), "合同");
    }

    #[test]
    fn binary_files_are_not_text() {
        assert_eq!(decode_plain(b"PK\x03\x04\x14\0\0\0"), None);
    }
}
