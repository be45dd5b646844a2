//! Words, compared as people type them: in any case, in the plural, or with a slip of the finger.

/// Words that are part of too many sentences to point to anything.
const EMPTY: &str = "a about all an and any are as at be been but by can could did do does file files for from \
    get had has have how i if in is it its just many me much my need no not of on one only or our please s \
    so tell that the their them there they this to up us was we were what whats when where which who will \
    with would you your";

/// In lower case. Each Chinese character is a word.
pub fn of(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut is_open = false;
    for character in text.chars() {
        let stands_alone = character >= '\u{2e80}';
        match words.last_mut() {
            _ if !character.is_alphanumeric() => {}
            Some(word) if is_open && !stands_alone => word.extend(character.to_lowercase()),
            _ => words.push(character.to_lowercase().collect()),
        }
        is_open = character.is_alphanumeric() && !stands_alone;
    }
    words
}

/// The words that could point to something. For Chinese they are pairs of characters.
pub fn telling(text: &str) -> Vec<String> {
    let mut telling: Vec<String> = Vec::new();
    for phrase in text.split(|character: char| !character.is_alphanumeric()) {
        let words = of(phrase);
        for (place, word) in words.iter().enumerate() {
            let term = match words.get(place + 1).filter(|next| is_spaceless(next)) {
                Some(next) if is_spaceless(word) => format!("{word}{next}"),
                _ if is_spaceless(word) || is_empty(word) => continue,
                _ => word.clone(),
            };
            if !telling.contains(&term) {
                telling.push(term);
            }
        }
    }
    telling
}

/// Those of the telling `terms` that `text` has.
pub fn found_in<'a>(terms: &'a [String], text: &str) -> Vec<&'a String> {
    let words = of(text);
    let is_there = |term: &&String| match is_spaceless(term) {
        true => text.contains(*term),
        false => words.iter().any(|word| are_alike(term, word)),
    };
    terms.iter().filter(is_there).collect()
}

pub fn has(text: &str, term: &String) -> bool {
    !found_in(std::slice::from_ref(term), text).is_empty()
}

/// Whether the text has the word with a capital, other than as its first.
pub fn is_capitalised(text: &str, word: &str) -> bool {
    let mut later = text.split(|sign: char| !sign.is_alphanumeric() || sign >= '\u{2e80}').skip(1);
    later.any(|one| one.starts_with(char::is_uppercase) && one.to_lowercase() == word)
}

pub fn is_spaceless(word: &str) -> bool {
    word.starts_with(|character| character >= '\u{2e80}')
}

pub fn is_empty(word: &str) -> bool {
    is_among(EMPTY, word)
}

/// The words of `list` are parted by spaces.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|one| one == word)
}

pub fn are_alike(one: &str, other: &str) -> bool {
    let (short, long) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    let is_wordy = short.chars().all(char::is_alphabetic) && !is_spaceless(short);
    let ending = long.strip_prefix(short).filter(|_| short.len() >= 3);
    short == long
        || (is_wordy && ending.is_some_and(|end| ["s", "es", "ly", "ed", "ing"].contains(&end)))
        || (is_wordy
            && short.len() >= 6
            && long.len() - short.len() <= 2
            && short.chars().next() == long.chars().next()
            && [long, long.trim_end_matches('s')].iter().any(|long| strsim::osa_distance(short, long) == 1))
}

/// How much of a value a request names.
#[derive(Clone, Debug, PartialEq)]
pub enum Named {
    Whole(std::ops::Range<usize>),
    /// A first name, or the start of a firm's.
    Part(std::ops::Range<usize>),
}

impl Named {
    /// The places of the request's words that name it.
    pub fn span(&self) -> &std::ops::Range<usize> {
        let (Self::Whole(span) | Self::Part(span)) = self;
        span
    }
}

/// `request` is the request's words.
pub fn names(request: &[String], value: &str) -> Option<Named> {
    let value = of(value);
    by_words(request, &value).or_else(|| by_surname(request, &value))
}

/// Chinese colleagues go by their surname, with a familiar word before it or a title after.
fn by_surname(request: &[String], name: &[String]) -> Option<Named> {
    const SURNAMES: &str = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向常汤高";
    let surname = name
        .first()
        .filter(|first| (2..=3).contains(&name.len()) && is_spaceless(first) && SURNAMES.contains(*first))?;
    let at = (0..request.len().saturating_sub(1)).find(|at| {
        let (pair, title) =
            (&request[*at..at + 2], request[at + 1..].iter().take(2).cloned().collect::<String>());
        // Many surnames are ordinary words too, as in 上周 and 最小金额.
        let is_word =
            request[..*at].last().is_some_and(|before| is_among("上 下 本 这 每 一 大 最 很 较 太", before));
        let is_titled = is_among("姐 哥", &pair[1]) || is_among("经理 师傅 老师 主任", &title);
        !is_word
            && ((pair[1] == *surname && is_among("小 老 阿", &pair[0])) || (pair[0] == *surname && is_titled))
    })?;
    Some(Named::Part(at..at + 2))
}

fn by_words(request: &[String], value: &[String]) -> Option<Named> {
    let run = |at: usize, from: usize| {
        let pairs = request[at..].iter().zip(&value[from..]);
        at..at + pairs.take_while(|(one, other)| are_alike(one, other)).count()
    };
    let is_telling = |span: &std::ops::Range<usize>| match &request[span.clone()] {
        [] => false,
        [only] => only.chars().count() >= 2 && !is_empty(only) && only.parse::<u16>().is_err(),
        several => !several.iter().all(|word| is_empty(word)),
    };
    // A longer value is a remark, of which any sentence would share some word.
    let is_name = value.len() <= if value.iter().any(|word| is_spaceless(word)) { 14 } else { 4 };
    let starts = if is_name { value.len() } else { 1.min(value.len()) };
    let runs = (0..request.len()).flat_map(|at| (0..starts).map(move |from| (at, from)));
    let longest = runs.map(|(at, from)| run(at, from)).filter(is_telling).max_by_key(|span| span.len())?;
    match &request[longest.clone()] {
        all if all.len() == value.len() => Some(Named::Whole(longest)),
        // A later word of a name is mostly a common noun, of which near forms are everywhere.
        [only] if only.len() < 3 || !(value.contains(only) || are_alike(only, &value[0])) => None,
        _ => is_name.then_some(Named::Part(longest)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn values_are_named_as_people_type_them() {
        let named = |request: &str, value: &str| names(&of(request), value);
        assert_eq!(named("how many trolleys", "Trolley"), Some(Named::Whole(2..3)));
        assert_eq!(named("Imogen's van", "Imogen Thorne"), Some(Named::Part(0..1)));
        assert_eq!(named("paid to kingfihser ltd", "Kingfisher Ltd"), Some(Named::Whole(2..4)));
        assert_eq!(named("后勤花了多少", "后勤部"), Some(Named::Part(0..2)));
        assert_eq!(named("老刘开哪辆车", "刘建国"), Some(Named::Part(0..2)));
        assert_eq!([named("上周总金额", "周明"), named("最小金额", "金伟")], [None, None]);
        assert_eq!(named("小车有几辆", "车队"), None);
        assert_eq!(named("is it in the van", "In"), None);
        assert_eq!(named("van KX-1204", "KX-1205").as_ref().map(Named::span), None);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_value_that_is_written_out_is_named_whole(before in "[a-z 合同,]{0,12}", value in "[g-m]{5,8}( [g-m]{5,8})?|[部门仓库]{2,5}") {
            let named = names(&of(&format!("{before} {value}?")), &value);
            prop_assert!(matches!(named, Some(Named::Whole(_))));
        }
    }
}
