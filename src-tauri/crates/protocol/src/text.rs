//! Wording for people. It always carries both languages, so stored records follow a later change
//! of language and the front ends need no second catalogue.

wire! {
    #[derive(Copy, Eq)]
    pub enum Language {
        En,
        Zh,
    }

    pub struct Text {
        pub en: String,
        pub zh: String,
    }
}

impl Text {
    /// Text that reads the same in both languages, such as a number or a name.
    pub fn verbatim(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { en: text.clone(), zh: text }
    }

    pub fn get(&self, language: Language) -> &str {
        match language {
            Language::En => &self.en,
            Language::Zh => &self.zh,
        }
    }
}

/// Builds a [`Text`] from an English and a Chinese format string.
#[macro_export]
macro_rules! text {
    ($en:literal, $zh:literal $(,)?) => {
        $crate::Text { en: format!($en), zh: format!($zh) }
    };
}
