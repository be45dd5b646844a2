//! Installs `.mcpb` bundles: a zip file with a server and a `manifest.json`.
//!
//! Each install gets a folder of its own, since a running server may hold the files of the last.

use std::path::{MAIN_SEPARATOR_STR, Path};

use deskhand_documents::query::shown;
use deskhand_protocol::{Bundle, Fault};
use serde_json::{Map, Value, json};

use super::config::{self, Entry};
use crate::tools::Schema;
use crate::{Config, Result, archive, disk};

const PLATFORM: &str = if cfg!(windows) {
    "win32"
} else if cfg!(target_os = "macos") {
    "darwin"
} else {
    "linux"
};

pub fn read(config: &Config, file: &Path) -> Result<Bundle> {
    let (manifest, launch) = manifest(config, file)?;
    let name = disk::plain_name(&shown(&manifest["name"]));
    Ok(Bundle {
        title: manifest["display_name"].as_str().unwrap_or(&name).into(),
        version: shown(&manifest["version"]),
        author: shown(&manifest["author"]["name"]),
        description: shown(&manifest["description"]),
        runs: Entry::parse(&name, &launch)?.place().replace("${__dirname}", "…"),
        form: form(&manifest),
        replaces: config::read(&config.mcp_file())?["mcpServers"].get(&name).is_some(),
        name,
    })
}

pub fn install(config: &Config, file: &Path, values: &Value) -> Result<()> {
    let Bundle { name, form, .. } = read(config, file)?;
    let (manifest, mut launch) = manifest(config, file)?;
    let mut values = Schema::new(form).complete(values)?;
    let unpacked = disk::scratch(&config.bundles_folder())?;
    archive::unzip(file, unpacked.path())?;
    let folder = config.bundles_folder().join(format!("{name}-{}", crate::now()));
    disk::rename(unpacked.path(), &folder)?;

    let settings = manifest["user_config"].as_object().cloned().unwrap_or_default();
    for (key, _) in settings.iter().filter(|(_, setting)| setting["sensitive"] == true) {
        if let Some(secret) = values.get_mut(key) {
            *secret = config::keep_secret(config, &shown(secret))?.into();
        }
    }
    let placeholder = |key: &String| format!("${{user_config.{key}}}");
    let fill = |text: &Value| {
        let text = shown(text).replace("${__dirname}", &folder.to_string_lossy());
        settings
            .keys()
            .fold(text, |text, key| text.replace(&placeholder(key), &words(&values[key]).join(",")))
    };
    // A setting that stands alone gives an argument for each of its values, and none if it has none.
    let arguments = launch["args"].as_array().into_iter().flatten().flat_map(|word| {
        settings
            .keys()
            .find(|key| *word == placeholder(key))
            .map_or_else(|| vec![fill(word)], |key| words(&values[key]))
    });
    let variables =
        launch["env"].as_object().into_iter().flatten().map(|(key, value)| (key.clone(), fill(value).into()));
    let mut command = fill(&launch["command"]);
    if folder.join(&command).is_file() {
        command = folder.join(&command).display().to_string();
        // A zip file made on Windows cannot mark its programs.
        #[cfg(unix)]
        if Path::new(&command).starts_with(&folder) {
            std::fs::set_permissions(&command, std::os::unix::fs::PermissionsExt::from_mode(0o755)).ok();
        }
    }
    launch = json!({
        "command": command,
        "args": arguments.collect::<Vec<_>>(),
        "env": variables.collect::<Map<_, _>>(),
        "cwd": folder,
    });
    config::edit(config, |entries| {
        entries.insert(name, launch);
        Ok(())
    })
}

/// Call it once the servers that were removed have stopped.
pub fn remove_unused(config: &Config) -> Result<()> {
    let entries = config::read(&config.mcp_file())?.to_string();
    for folder in config.bundles_folder().read_dir().into_iter().flatten().flatten() {
        let name = folder.file_name().to_string_lossy().into_owned();
        let is_ours =
            name.rsplit_once('-').is_some_and(|(_, time)| time.len() >= 13 && time.parse::<i64>().is_ok());
        if is_ours && !entries.contains(&name) {
            std::fs::remove_dir_all(folder.path()).ok();
        }
    }
    Ok(())
}

/// The manifest, and how its server is started on this system.
fn manifest(config: &Config, file: &Path) -> Result<(Value, Value)> {
    let bad = |cause: &str| Fault::bad_bundle(file.display()).because(cause);
    let mut text = archive::peek(file, "manifest.json")?.ok_or_else(|| bad("It has no manifest.json."))?;
    let user = &config.user_folder;
    let known = [
        ("HOME", user.clone()),
        ("DESKTOP", dirs::desktop_dir().unwrap_or_else(|| user.join("Desktop"))),
        ("DOCUMENTS", dirs::document_dir().unwrap_or_else(|| user.join("Documents"))),
        ("DOWNLOADS", dirs::download_dir().unwrap_or_else(|| user.join("Downloads"))),
        ("/", MAIN_SEPARATOR_STR.into()),
        ("pathSeparator", MAIN_SEPARATOR_STR.into()),
    ];
    for (name, path) in known {
        text = text
            .replace(&format!("${{{name}}}"), json!(path.to_string_lossy()).to_string().trim_matches('"'));
    }
    let manifest: Value =
        serde_json::from_str(&text).map_err(|error| bad(&format!("manifest.json: {error}")))?;
    if manifest["compatibility"]["platforms"].as_array().is_some_and(|list| !list.contains(&PLATFORM.into()))
    {
        return Err(bad(&format!("It is made for {}.", manifest["compatibility"]["platforms"])));
    }
    let mut launch = manifest["server"]["mcp_config"].as_object().cloned().unwrap_or_default();
    let overrides = &manifest["server"]["mcp_config"]["platform_overrides"][PLATFORM];
    for (key, value) in overrides.as_object().into_iter().flatten() {
        match (launch.get_mut(key), value) {
            (Some(Value::Object(all)), Value::Object(more)) => all.extend(more.clone()),
            _ => drop(launch.insert(key.clone(), value.clone())),
        }
    }
    if !launch.contains_key("command") || disk::plain_name(&shown(&manifest["name"])).is_empty() {
        return Err(bad("Its manifest lacks a name, or a command under server.mcp_config."));
    }
    Ok((manifest, launch.into()))
}

fn form(manifest: &Value) -> Value {
    let settings = manifest["user_config"].as_object().into_iter().flatten();
    let property = |(key, setting): (&String, &Value)| {
        let mut property = match setting["type"].as_str() {
            Some(kind @ ("number" | "boolean")) => json!({"type": kind}),
            Some(kind @ ("directory" | "file")) => json!({"type": "string", "format": kind}),
            _ if setting["sensitive"] == true => json!({"type": "string", "format": "password"}),
            _ => json!({"type": "string"}),
        };
        if setting["multiple"] == true {
            property = json!({"type": "array", "items": property, "minItems": u8::from(setting["required"] == true)});
        }
        let same = ["title", "description", "default"].map(|key| (key, key));
        for (theirs, ours) in same.into_iter().chain([("min", "minimum"), ("max", "maximum")]) {
            setting.get(theirs).inspect(|value| property[ours] = (*value).clone());
        }
        (key.clone(), property)
    };
    let required = settings.clone().filter(|(_, setting)| setting["required"] == true).map(|(key, _)| key);
    json!({"type": "object", "properties": settings.map(property).collect::<Map<_, _>>(), "required": required.collect::<Vec<_>>()})
}

fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(values) => values.iter().map(shown).collect(),
        value => vec![shown(value)],
    }
}
