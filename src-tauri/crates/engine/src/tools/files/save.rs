//! Every change to a file goes through here: it is approved as shown, recorded before it is made,
//! written whole, and can be undone for as long as nobody has changed the file again.

use std::path::{Path, PathBuf};

use deskhand_documents::edit::Edited;
use deskhand_documents::{bytes_of, file_name, version};
use deskhand_protocol::{Change, Event, Fault, Question, Saved, text};

use crate::documents::wording;
use crate::engine::Core;
use crate::reach::Place;
use crate::store::{FileChange, abridge};
use crate::tools::{Output, Scope, Step, Work};
use crate::{Result, disk};

/// Kinds that do nothing when opened. A list of the dangerous ones could never be complete.
const HARMLESS: [&str; 10] = ["txt", "md", "markdown", "csv", "tsv", "json", "log", "eml", "docx", "xlsx"];
const CHANGES_SHOWN: usize = 100;

pub struct Save {
    file: Place,
    /// Not set when the file is new.
    before: Option<Vec<u8>>,
    after: Vec<u8>,
}

/// Checks that a file could be saved here, and gives what it holds now.
pub fn current(file: &Place) -> Result<Option<Vec<u8>>> {
    if !file.real.exists() {
        return if file.shown.split('/').all(is_portable) {
            Ok(None)
        } else {
            Err(Fault::bad_file_name(&file.shown))
        };
    }
    if !file.real.is_file() {
        return Err(Fault::not_a_file(&file.shown));
    }
    check_closed(&file.real, &file.shown)?;
    bytes_of(&file.real).map(Some).map_err(|error| wording::fault(&file.shown, error))
}

/// Saves new content. Only a new document, or one that stays as it is, needs no approval.
pub fn whole(file: Place, after: Vec<u8>) -> Result<Step<'static>> {
    let (before, path) = (current(&file)?, &file.shown);
    // Other programs take their settings, and so their commands, from hidden files and folders.
    let is_hidden = path.split('/').any(|part| part.starts_with('.'));
    let question = if before.as_ref() == Some(&after) {
        None
    } else if before.is_some() {
        Some(text!("Replace everything in {path}?", "要替换 {path} 的全部内容吗？"))
    } else if is_hidden || !HARMLESS.contains(&&*file.extension()) {
        Some(text!(
            "Create {path}? A file of this kind may run commands.",
            "要创建 {path} 吗？这类文件可能会执行命令。"
        ))
    } else {
        None
    };
    Ok(Step { question: question.map(Into::into), work: Work::Save(Save { file, before, after }) })
}

/// Saves what a running tool has made, in the work folder or below it, under a name that is free.
pub async fn new_file(scope: &Scope, wanted: &str, extension: &str, after: Vec<u8>) -> Result<Output> {
    let reach = scope.reach().await?;
    let place = reach.resolve(wanted)?;
    let name = file_name(&place.real);
    let stem = name.strip_suffix(&format!(".{extension}")).unwrap_or(&name);
    let file = reach.place(free_path(place.real.parent().unwrap_or(&place.real), stem, extension));
    // Resolved again, since the folder of the work folder itself is out of reach.
    let file = reach.resolve(&file.whole())?;
    current(&file)?;
    Save { file, before: None, after }.commit(scope).await
}

/// Changes part of a file, after showing what will change.
pub fn part(file: Place, before: Vec<u8>, edited: Edited) -> Step<'static> {
    let (path, count) = (&file.shown, edited.changes.len());
    let shown = edited.changes.into_iter().take(CHANGES_SHOWN);
    let mut changes: Vec<Change> = shown
        .map(|change| Change { place: change.place, before: change.before, after: change.after })
        .collect();
    changes.extend((count > CHANGES_SHOWN).then(|| Change {
        place: "…".into(),
        before: String::new(),
        after: format!("+{}", count - CHANGES_SHOWN),
    }));
    let question = Question { changes, ..Question::from(text!("Change {path}?", "要修改 {path} 吗？")) };
    Step {
        question: Some(question),
        work: Work::Save(Save { file, before: Some(before), after: edited.bytes }),
    }
}

impl Save {
    pub async fn commit(self, scope: &Scope) -> Result<Output> {
        let receipt = self.receipt();
        let Self { file: target, before, after } = self;
        let change =
            FileChange { path: target.real.display().to_string(), before, after_version: version(&after) };
        scope.core.store.add_change(scope.call_id, &change).await?;
        let written = disk::blocking(move || {
            // The user approved a change to the file as it was, and may have been a while about it.
            if current(&target)? != change.before {
                return Err(Fault::file_changed(&target.shown));
            }
            target.real.parent().map(disk::create_folder).transpose()?;
            disk::write(
                &target.real,
                &after,
                if change.before.is_some() { disk::Mode::Replace } else { disk::Mode::Create },
            )
        });
        if let Err(fault) = written.await {
            scope.core.store.remove_change(scope.call_id).await?;
            return Err(fault);
        }
        Ok(receipt)
    }

    pub fn name(&self) -> &str {
        &self.file.shown
    }

    /// What the call gives once the file is written.
    pub fn receipt(&self) -> Output {
        let (file, summary) = (&self.file, text!("saved", "已保存"));
        let saved = Saved {
            file: file.shown.clone(),
            path: file.whole(),
            created: self.before.is_none(),
            undone: false,
        };
        let sources = vec![wording::source(file, summary.clone(), 0)];
        Output { saved: Some(saved), sources, ..Output::new(format!("Saved {}", file.shown), summary) }
    }
}

/// Takes back what a call did to a file.
pub async fn undo(core: &Core, call_id: i64) -> Result<Saved> {
    let mut call = core.store.call(call_id).await?;
    let change = core.store.change(call_id).await?.ok_or_else(Fault::nothing_to_undo)?;
    let (path, created) = (PathBuf::from(&change.path), change.before.is_none());
    // A call that was cut off by a crash has no receipt, but its change can be undone all the same.
    let receipt = call.saved.take().unwrap_or_else(|| Saved {
        file: file_name(&path),
        path: change.path.clone(),
        created,
        undone: false,
    });
    let shown = receipt.file.clone();
    disk::blocking(move || {
        check_closed(&path, &shown)?;
        let now = if path.exists() {
            Some(bytes_of(&path).map_err(|error| wording::fault(&shown, error))?)
        } else {
            None
        };
        let is_ours = now.as_ref().is_some_and(|now| version(now) == change.after_version)
            && path.canonicalize().is_ok_and(|real| real == path);
        match &change.before {
            before if *before == now => Ok(()),
            _ if !is_ours => Err(Fault::file_changed(shown)),
            Some(before) => disk::write(&path, before, disk::Mode::Replace),
            None => std::fs::remove_file(&path).map_err(|error| disk::fault(shown, error)),
        }
    })
    .await?;
    let receipt = Saved { undone: true, ..receipt };
    call.result_for_model = Some(format!("Saved {}, but the user has undone that.", receipt.file));
    (call.saved, call.summary) = (Some(receipt.clone()), Some(text!("undone", "已撤销")));
    core.store.save_call(&call).await?;
    core.store.remove_change(call_id).await?;
    core.events.emit(Event::CallChanged { call: abridge(call) });
    Ok(receipt)
}

/// On Windows the program's own lock refuses the write, and a lock file left by a crash means nothing.
/// Elsewhere the lock file is all there is. Word's drops up to two letters of the name.
fn check_closed(path: &Path, shown: &str) -> Result<()> {
    let name = file_name(path);
    let shortened = name
        .char_indices()
        .take(if name.ends_with(".docx") { 3 } else { 1 })
        .map(|(start, _)| format!("~${}", &name[start..]));
    let is_open = match cfg!(windows) {
        true => std::fs::File::options().append(true).open(path).is_err_and(|error| disk::is_in_use(&error)),
        false => shortened.chain([format!(".~lock.{name}#")]).any(|lock| path.with_file_name(lock).exists()),
    };
    if is_open { Err(Fault::file_open(shown)) } else { Ok(()) }
}

/// Windows' rules hold everywhere, because files travel.
fn is_portable(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_port =
        matches!(stem.as_bytes(), [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']);
    !is_port
        && !["CON", "PRN", "AUX", "NUL"].contains(&&*stem)
        && !name.ends_with(['.', ' '])
        && !name.contains(is_barred)
}

/// A mark that reverses the writing direction could disguise a name in the question.
fn is_barred(sign: char) -> bool {
    sign.is_control() || "<>:\"|?*/\\".contains(sign) || ('\u{202a}'..='\u{202e}').contains(&sign)
}

/// The nearest thing to `wanted` that can be a file's name.
pub fn file_stem(wanted: &str) -> String {
    let words =
        wanted.split(|sign: char| is_barred(sign) || sign.is_whitespace()).filter(|word| !word.is_empty());
    let stem: String = words.collect::<Vec<_>>().join(" ").chars().take(60).collect();
    Some(stem.trim_matches(['.', ' ']))
        .filter(|stem| !stem.is_empty() && is_portable(stem))
        .unwrap_or("untitled")
        .into()
}

/// A path in `folder` that is not taken, with a name like `wanted`.
pub fn free_path(folder: &Path, wanted: &str, extension: &str) -> PathBuf {
    let stem = file_stem(wanted);
    let numbered = |number| {
        folder.join(if number == 1 {
            format!("{stem}.{extension}")
        } else {
            format!("{stem} ({number}).{extension}")
        })
    };
    (1..).map(numbered).find(|path| !path.exists()).unwrap_or_default()
}
