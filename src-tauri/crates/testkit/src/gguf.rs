//! The smallest file that has the shape of a model.

/// A GGUF file with one tensor, whose end token is `<end>`.
pub fn gguf(chat_template: Option<&str>) -> Vec<u8> {
    let (int, long) =
        (|number: u32| number.to_le_bytes().to_vec(), |number: u64| number.to_le_bytes().to_vec());
    let string = |text: &str| [long(text.len() as u64), text.into()].concat();
    let mut entries = vec![
        [string("general.architecture"), int(8), string("llama")].concat(),
        [string("tokenizer.ggml.tokens"), int(9), int(8), long(2), string("a"), string("<end>")].concat(),
        [string("tokenizer.ggml.token_type"), int(9), int(5), long(2), int(1), int(3)].concat(),
        [string("tokenizer.ggml.eos_token_id"), int(4), int(1)].concat(),
    ];
    entries.extend(
        chat_template.map(|template| [string("tokenizer.chat_template"), int(8), string(template)].concat()),
    );
    let tensor = [string("weight"), int(1), long(64), int(0), long(0)].concat();
    [b"GGUF".into(), int(3), long(1), long(entries.len() as u64), entries.concat(), tensor, vec![0; 8]]
        .concat()
}
