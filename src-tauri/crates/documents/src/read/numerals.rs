//! Writes a list's counter as Word shows it.

const SMALL: (&str, &str) = ("零一二三四五六七八九", "十百千");
const LEGAL: (&str, &str) = ("零壹贰叁肆伍陆柒捌玖", "拾佰仟");

/// The format is one of Word's `numFmt` names. An unknown one, or a number beyond it, gives digits.
pub fn numeral(format: &str, number: u32) -> String {
    let nth = |symbols: &str| Some(symbols.chars().nth(number.checked_sub(1)? as usize)?.to_string());
    let written = match format {
        "none" => Some(String::new()),
        "decimalZero" => Some(format!("{number:02}")),
        "lowerLetter" => letters(number),
        "upperLetter" => letters(number).map(|text| text.to_uppercase()),
        "lowerRoman" => roman(number),
        "upperRoman" => roman(number).map(|text| text.to_uppercase()),
        "chineseCounting"
        | "chineseCountingThousand"
        | "taiwaneseCounting"
        | "taiwaneseCountingThousand"
        | "japaneseCounting" => chinese(number, SMALL),
        "chineseLegalSimplified" | "ideographLegalTraditional" => chinese(number, LEGAL),
        "ideographDigital" | "taiwaneseDigital" => number
            .to_string()
            .bytes()
            .map(|d| "〇一二三四五六七八九".chars().nth(usize::from(d - b'0')))
            .collect(),
        "ideographTraditional" => nth("甲乙丙丁戊己庚辛壬癸"),
        "ideographZodiac" => nth("子丑寅卯辰巳午未申酉戌亥"),
        "decimalEnclosedCircle" | "decimalEnclosedCircleChinese" => nth("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
        "decimalEnclosedParen" => Some(format!("({number})")),
        "decimalEnclosedFullstop" => Some(format!("{number}.")),
        _ => None,
    };
    written.unwrap_or_else(|| number.to_string())
}

/// After z come aa, bb and so on.
fn letters(number: u32) -> Option<String> {
    let index = (1..=780).contains(&number).then(|| number as usize - 1)?;
    Some(char::from(b'a' + (index % 26) as u8).to_string().repeat(index / 26 + 1))
}

fn roman(number: u32) -> Option<String> {
    let mut rest = (1..4000).contains(&number).then_some(number as usize)?;
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let mut text = String::new();
    for (value, symbol) in values.into_iter().zip("m cm d cd c xc l xl x ix v iv i".split(' ')) {
        text.push_str(&symbol.repeat(rest / value));
        rest %= value;
    }
    Some(text)
}

fn chinese(number: u32, (digits, units): (&str, &str)) -> Option<String> {
    let number = (1..10_000).contains(&number).then_some(number as usize)?;
    let mut text = String::new();
    let mut skipped = false;
    for (place, value) in [1, 10, 100, 1000].into_iter().enumerate().rev() {
        let digit = number / value % 10;
        if digit == 0 {
            skipped = !text.is_empty();
            continue;
        }
        if std::mem::take(&mut skipped) {
            text.push('零');
        }
        text.extend(digits.chars().nth(digit));
        text.extend(place.checked_sub(1).and_then(|unit| units.chars().nth(unit)));
    }
    Some(if text.starts_with("一十") { text.replacen('一', "", 1) } else { text })
}

#[cfg(test)]
mod tests {
    use super::numeral;

    #[test]
    fn numbers_are_written_as_word_shows_them() {
        let chinese = [3, 10, 12, 20, 105, 110, 1001].map(|number| numeral("chineseCounting", number));
        assert_eq!(chinese, ["三", "十", "十二", "二十", "一百零五", "一百一十", "一千零一"]);
        assert_eq!(numeral("upperRoman", 1949), "MCMXLIX");
        assert_eq!(numeral("lowerLetter", 28), "bb");
        assert_eq!(numeral("decimalEnclosedCircle", 2), "②");
        assert_eq!(numeral("decimalEnclosedCircle", 21), "21");
        assert_eq!(numeral("lowerLetter", 0), "0");
    }
}
