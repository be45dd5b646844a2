//! The models beside the chat model: for pictures, and the stronger one, which may be on another server.

use deskhand_protocol::{Fault, Model, Stronger};

use super::{ChatModel, Server, Servers, catalogue, http};
use crate::settings::key;
use crate::{Result, disk};

impl Servers {
    pub async fn vision_model(&self) -> Result<ChatModel> {
        let name = match self.settings.get().vision_model {
            None => catalogue::overview(&self.server().await?, self.settings.get()).await?.vision,
            chosen => chosen,
        };
        let name = name.ok_or_else(|| Fault::no_vision_model(catalogue::vision_suggestion().name))?;
        Ok(self.model(Some(name)).await?.1)
    }

    pub async fn stronger_model(&self) -> Result<ChatModel> {
        let name = self.settings.get().stronger_model.ok_or_else(Fault::no_model)?;
        let model = self.stronger_server().await?.chat_model(Some(name), None).await?;
        Ok(ChatModel { is_stronger: true, ..model })
    }

    /// The server that a model is on, if that is not the one in use.
    pub async fn other_server(&self, model: &ChatModel) -> Result<Option<Server>> {
        let is_elsewhere = model.is_stronger && self.settings.get().stronger_server.is_some();
        if is_elsewhere { self.stronger_server().await.map(Some) } else { Ok(None) }
    }

    pub async fn models_on(&self, address: Option<&str>, key: Option<String>) -> Result<Vec<Model>> {
        let Some(address) = address else { return self.server().await?.models().await };
        let address = http::normalise(address)?;
        let key = match key {
            Some(key) => Some(key.trim().to_owned()).filter(|key| !key.is_empty()),
            None => self.saved_key(address.clone()).await?,
        };
        Server::new(address, key, false)?.models().await
    }

    /// Nothing is changed unless the server has the model.
    pub async fn choose_stronger(&self, mut stronger: Option<Stronger>, key: Option<String>) -> Result<()> {
        if let Some(Stronger { server, model }) = &mut stronger {
            *server = server.as_deref().map(http::normalise).transpose()?;
            if self
                .models_on(server.as_deref(), key.clone())
                .await?
                .iter()
                .all(|listed| listed.name != *model)
            {
                return Err(Fault::model_missing(model));
            }
        }
        let (config, settings) = (self.config.clone(), self.settings.clone());
        disk::blocking(move || {
            let address = stronger.as_ref().and_then(|stronger| stronger.server.as_ref());
            match (address, key.as_deref().map(str::trim)) {
                (Some(address), Some(key)) if !key.is_empty() => key::STRONGER.save(&config, address, key)?,
                (Some(_), None) if address == settings.get().stronger_server.as_ref() => {}
                _ => key::STRONGER.remove(&config)?,
            }
            settings.change_stronger(stronger)
        })
        .await?;
        *self.latest_stronger.lock() = None;
        Ok(())
    }

    pub async fn stronger_key(&self) -> Result<Option<String>> {
        let Some(address) = self.settings.get().stronger_server else { return Ok(None) };
        self.saved_key(http::normalise(&address).unwrap_or_default()).await
    }

    async fn stronger_server(&self) -> Result<Server> {
        let Some(address) = self.settings.get().stronger_server else { return self.server().await };
        let address = http::normalise(&address)?;
        if let Some(server) = self.latest_stronger.lock().clone().filter(|server| server.address() == address)
        {
            return Ok(server);
        }
        let server = Server::new(address, self.stronger_key().await?, false)?;
        *self.latest_stronger.lock() = Some(server.clone());
        Ok(server)
    }

    async fn saved_key(&self, address: String) -> Result<Option<String>> {
        let config = self.config.clone();
        disk::blocking(move || key::STRONGER.load(&config, &address)).await
    }
}
