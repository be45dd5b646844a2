//! Imports a GGUF file into Ollama, with a chat template that works.
//!
//! Ollama mostly gives an imported file no tool calling, and often no chat format at all. So unless
//! it finds one with tools by itself, the model gets one derived from the template in the file.

mod gguf;
mod jinja;
mod template;

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use deskhand_protocol::{Code, Fault, JobStage, Model};
use futures_util::{Stream, TryStreamExt};
use reqwest::{Body, Method};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio_util::bytes::Bytes;
use tokio_util::io::ReaderStream;

use super::http::Http;
use super::library::run_job;
use super::{Progress, Server, ollama};
use crate::{Result, disk};

/// Returns the new model's name. Until the future ends, dropping it leaves no model behind.
pub async fn import(server: &Server, path: PathBuf, progress: &Progress) -> Result<String> {
    let http = server.ollama()?;
    let format = disk::blocking({
        let path = path.clone();
        move || chat_format(&path)
    });
    let format = format.await?;
    let mut files = json!({"model.gguf": upload(http, &path, progress).await?});
    if let Some(projector) = projector(&path) {
        files["mmproj.gguf"] = upload(http, &projector, progress).await?.into();
    }

    progress.report(JobStage::Finishing, 0, 0);
    let name = free_name(&path, &server.models().await?);
    // From here a model exists, so the work is finished or undone even if the user cancels.
    let creation = tokio::spawn(create(http.clone(), name.clone(), files, format, path));
    creation.await.map_err(|error| Fault::internal().because(error))??;
    Ok(name)
}

/// A vision model's second file, beside it. One whose name says of no model must have only one to belong to.
fn projector(model: &Path) -> Option<PathBuf> {
    let words = |path: &Path| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        stem.split(['-', '.', ' ']).map(String::from).collect::<Vec<_>>()
    };
    let beside =
        std::path::absolute(model).ok()?.parent()?.read_dir().ok()?.flatten().map(|entry| entry.path());
    let (projectors, models): (Vec<_>, Vec<_>) = beside
        .filter(|path| path.extension().is_some_and(|kind| kind == "gguf"))
        .partition(|path| words(path).contains(&"mmproj".into()));
    let belongs = |path: &PathBuf| {
        let mut own = words(path);
        own.retain(|word| !["mmproj", "model", "f16", "bf16", "f32", "q8_0"].contains(&&**word));
        if own.is_empty() { models.len() == 1 } else { own.iter().all(|word| words(model).contains(word)) }
    };
    projectors.into_iter().filter(belongs).min()
}

/// The fields of a create request that give the file's own chat format.
fn chat_format(path: &Path) -> Result<Option<Value>> {
    let file = File::open(path).map_err(|error| disk::fault(path.display(), error))?;
    let metadata =
        gguf::read(BufReader::new(file)).map_err(|error| Fault::not_gguf(path.display()).because(error))?;
    Ok(template::derive(&metadata))
}

async fn upload(http: &Http, path: &Path, progress: &Progress) -> Result<String> {
    let hash = |mut hasher: Sha256, chunk: Bytes| async move {
        hasher.update(&chunk);
        Ok(hasher)
    };
    let hasher = chunks(path, JobStage::Checking, progress).await?.try_fold(Sha256::new(), hash).await;
    let digest = format!(
        "sha256:{}",
        hex::encode(hasher.map_err(|error| disk::fault(path.display(), error))?.finalize())
    );

    let blob = format!("/api/blobs/{digest}");
    if http.send(http.request(Method::HEAD, &blob), "").await.is_err() {
        let body = Body::wrap_stream(chunks(path, JobStage::Copying, progress).await?);
        http.send(http.request(Method::POST, &blob).body(body), "").await?;
    }
    Ok(digest)
}

async fn chunks(
    path: &Path,
    stage: JobStage,
    progress: &Progress,
) -> Result<impl Stream<Item = std::io::Result<Bytes>> + use<>> {
    let fault = |error| disk::fault(path.display(), error);
    let file = tokio::fs::File::open(path).await.map_err(fault)?;
    let (progress, total, mut done) = (progress.clone(), file.metadata().await.map_err(fault)?.len(), 0);
    Ok(ReaderStream::with_capacity(file, 1 << 20).inspect_ok(move |chunk| {
        done += chunk.len() as u64;
        progress.report(stage, done, total);
    }))
}

async fn create(http: Http, name: String, files: Value, format: Option<Value>, path: PathBuf) -> Result<()> {
    let bare = json!({"model": name, "files": files});
    run_job(&http, "/api/create", bare.clone(), |_| {}).await.map_err(|fault| match fault.code {
        Code::DiskFull | Code::ServerUnreachable => fault,
        _ => Fault::not_gguf(path.display()).because(fault.detail.unwrap_or_default()),
    })?;
    let finish = async {
        let card = ollama::show(&http, &name).await?;
        match format {
            _ if ollama::can(&card, "tools") => Ok(()),
            Some(mut request) => {
                (request["model"], request["files"]) = (bare["model"].clone(), bare["files"].clone());
                run_job(&http, "/api/create", request, |_| {}).await
            }
            None if card["template"].as_str().is_some_and(|template| template.trim() != "{{ .Prompt }}") => {
                Ok(())
            }
            None => Err(Fault::no_chat_format(path.display())),
        }
    };
    let outcome = finish.await;
    if outcome.is_err() {
        http.send(http.request(Method::DELETE, "/api/delete").json(&json!({"model": name})), &name)
            .await
            .ok();
    }
    outcome
}

/// A name from the file's that Ollama accepts, and that replaces no installed model.
fn free_name(path: &Path, installed: &[Model]) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let words = stem.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.' && letter != '_');
    let joined: String =
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").chars().take(70).collect();
    let base = Some(joined.trim_matches(['.', '-'])).filter(|base| !base.is_empty()).unwrap_or("imported");
    let mut names =
        (1..).map(|number| if number == 1 { base.to_owned() } else { format!("{base}-{number}") });
    names.find(|name| !installed.iter().any(|model| ollama::same_name(&model.name, name))).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_projector_goes_only_with_its_own_model() {
        let folder = tempfile::tempdir().unwrap();
        let add =
            |name: &str| File::create(folder.path().join(name)).map(|_| folder.path().join(name)).unwrap();
        let (eye, unnamed) = (add("Eye-4B-Q4_K_M.gguf"), add("mmproj-F16.gguf"));
        assert_eq!(projector(&eye), Some(unnamed));
        let (plain, named) = (add("plain-4B.gguf"), add("mmproj-Eye-4B-F16.gguf"));
        assert_eq!((projector(&eye), projector(&plain)), (Some(named), None));
    }
}
