//! Routes each request of the protocol to the part that serves it.

use deskhand_protocol::{Event, Fault, JobStage, Reply, Request, RerunSetup, SettingChange};
use tokio_util::sync::CancellationToken;

use crate::engine::Core;
use crate::mcp::{bundle, clients, foreign, setup};
use crate::model::{self, Call, Progress};
use crate::monitor::{checks, support};
use crate::tools::{again, undo};
use crate::{Engine, Result, agent, checkup, disk, export, files, gateway, monitor};

impl Engine {
    pub async fn handle(&self, request: Request) -> Result<Reply> {
        Box::pin(self.route(request)).await
    }

    async fn route(&self, request: Request) -> Result<Reply> {
        let core = &self.core;
        let Core { config, store, settings, servers, mcp, skills, events, .. } = &**core;
        Ok(match request {
            Request::GetStatus {} => Reply::GetStatus(Box::new(core.status())),
            Request::ChangeSetting { change: change @ SettingChange::Gateway(_) } => {
                settings.change(change)?;
                gateway::follow_settings(core);
                events.touch_status();
                Reply::ChangeSetting(())
            }
            Request::ChangeSetting { change } => Reply::ChangeSetting(core.change_setting(change)?),

            Request::ListSessions { search: None } => Reply::ListSessions(store.sessions().await?),
            Request::ListSessions { search: Some(text) } => {
                Reply::ListSessions(store.search_sessions(&text).await?)
            }
            Request::GetChat { session_id, before } => Reply::GetChat(store.chat(&session_id, before).await?),
            Request::RenameSession { session_id, title } => {
                store.rename_session(&session_id, &title).await?;
                Reply::RenameSession(core.announce_session(&session_id).await?)
            }
            Request::PinSession { session_id, pinned } => {
                store.pin_session(&session_id, pinned).await?;
                Reply::PinSession(core.announce_session(&session_id).await?)
            }
            Request::DeleteSession { session_id } => {
                core.running.stop(&session_id);
                store.mark_deleted(&session_id, true).await?;
                events.emit(Event::SessionDeleted { session_id });
                Reply::DeleteSession(())
            }
            Request::RestoreSession { session_id } => {
                store.mark_deleted(&session_id, false).await?;
                Reply::RestoreSession(core.announce_session(&session_id).await?)
            }
            Request::ExportSession { session_id, path } => Reply::ExportSession(
                export::save(store.trace(&session_id).await?, path.into(), settings.language()).await?,
            ),

            Request::Send { session_id, text, replaces, attachments } => Reply::Send(
                agent::send(core, session_id, &text, attachments.unwrap_or_default(), replaces).await?,
            ),
            Request::Stop { session_id } => {
                core.running.stop(&session_id);
                Reply::Stop(())
            }
            Request::Decide { call_id, decision } => Reply::Decide(core.approvals.decide(call_id, decision)?),
            Request::FillForm { call_id, values } => {
                Reply::FillForm(core.approvals.fill_form(call_id, values)?)
            }
            Request::Warm {} => {
                core.in_background(|core| async move { agent::warm(&core).await });
                Reply::Warm(())
            }

            Request::KeepFile { name, base64 } => Reply::KeepFile(core.keep_pasted(name, base64).await?),
            Request::KeepClipboard { name } => Reply::KeepClipboard(core.keep_clipboard(name).await?),
            Request::FindFiles { text } => Reply::FindFiles(core.find_files(text).await?),
            Request::GetPassage { session_id, path, part } => {
                Reply::GetPassage(core.passage(session_id.as_deref(), &path, part).await?)
            }
            Request::GetRows { call_id, rows, offset } => {
                Reply::GetRows(again::rows(core, call_id, rows, offset).await?)
            }
            Request::SaveTable { call_id, path } => {
                Reply::SaveTable(again::save(core, call_id, path.into()).await?)
            }
            Request::SavePicture { path, base64 } => {
                Reply::SavePicture(files::save_picture(path.into(), base64).await?)
            }
            Request::Undo { call_id } => Reply::Undo(undo(core, call_id).await.map(drop)?),

            Request::ListNotes {} => Reply::ListNotes(store.notes().await?),
            Request::SaveNote { id, text } => Reply::SaveNote(core.save_note(id, &text).await?),
            Request::DeleteNote { id } => Reply::DeleteNote(core.delete_note(id).await?),

            Request::ListCalls { filter } => Reply::ListCalls(store.list_calls(filter).await?),
            Request::GetCall { call_id } => Reply::GetCall(Box::new(store.call(call_id).await?)),
            Request::GetPictures { call_id } => Reply::GetPictures(store.pictures(call_id).await?),
            Request::CallTool { job, name, arguments } => {
                let call =
                    core.cancellable(job, async |cancel| core.call(Call { name, arguments }, &cancel).await);
                Reply::CallTool(Box::new(core.tasks.track_future(call).await?.call))
            }
            Request::ListTools {} => Reply::ListTools(core.list_tools().await?),
            Request::SwitchTool { name, enabled } => {
                settings.switch_tool(&name, enabled)?;
                events.touch_status();
                Reply::SwitchTool(())
            }
            Request::RevokeTool { name } => Reply::RevokeTool(store.revoke(&name).await?),

            Request::ListTurns { only_failed, before } => {
                Reply::ListTurns(store.list_turns(only_failed, before).await?)
            }
            Request::InspectTurn { turn_id } => {
                Reply::InspectTurn(Box::new(monitor::inspect(core, turn_id).await?))
            }
            Request::InspectRequest { request_id } => {
                Reply::InspectRequest(Box::new(monitor::seen(core, request_id).await?))
            }
            Request::GetEvidence { call_id } => Reply::GetEvidence(store.evidence(call_id).await?.0),
            Request::Rerun { turn_id, setup } => Reply::Rerun(agent::rerun(core, turn_id, setup).await?),
            Request::ListChecks {} => Reply::ListChecks(store.checks().await?),
            Request::DraftCheck { turn_id } => Reply::DraftCheck(checks::draft(core, turn_id).await?),
            Request::SaveCheck { check } => Reply::SaveCheck(checks::save(core, check).await?),
            Request::DeleteCheck { turn_id } => Reply::DeleteCheck(checks::delete(core, turn_id).await?),
            Request::RunChecks { job, turn_ids, model, live } => {
                let setup = RerunSetup { model, live, ..RerunSetup::default() };
                Reply::RunChecks(
                    core.job(job, |progress| checks::run(core, turn_ids, setup, progress)).await?,
                )
            }
            Request::GetOverview { days } => {
                Reply::GetOverview(Box::new(monitor::overview(core, days).await?))
            }
            Request::ExportTurn { turn_id, form, path } => {
                Reply::ExportTurn(support::export(core, turn_id, form, path.into()).await?)
            }
            Request::PreviewSupport { turn_id } => {
                Reply::PreviewSupport(support::preview(core, turn_id).await?)
            }
            Request::SaveSupport { files, path } => {
                Reply::SaveSupport(support::save(files, path.into()).await?)
            }
            Request::GetCheckup {} => Reply::GetCheckup(Box::new(checkup::report(core).await?)),
            Request::TestModel { job } => {
                Reply::TestModel(core.job(job, |progress| checkup::test(core, progress)).await?)
            }

            Request::ListModels {} => {
                let models = async { model::overview(&servers.server().await?, settings.get()).await };
                Reply::ListModels(Box::new(servers.observe(models.await)?))
            }
            Request::ListServerModels { address, key } => {
                Reply::ListServerModels(servers.models_on(address.as_deref(), key).await?)
            }
            Request::ChooseStronger { stronger, key } => {
                servers.choose_stronger(stronger, key).await?;
                events.touch_status();
                Reply::ChooseStronger(())
            }
            Request::GetClientSetups {} => Reply::GetClientSetups(clients::setups(config)),
            Request::GetThumbnail { session_id, path } => {
                Reply::GetThumbnail(core.thumbnail(session_id.as_deref(), &path).await?)
            }
            Request::DownloadModel { job, name } => {
                let download = |progress| async move {
                    model::download(&servers.server().await?, &name, &progress).await
                };
                Reply::DownloadModel(core.choose_new_model(core.job(job, download).await?).await?)
            }
            Request::ImportModel { job, path } => {
                let import = |progress| async move {
                    model::import(&servers.server().await?, path.into(), &progress).await
                };
                Reply::ImportModel(core.choose_new_model(core.job(job, import).await?).await?)
            }
            Request::Connect { job, address, key } => {
                Reply::Connect(servers.switch(core.job(job, |_| servers.check(address, key)).await?).await?)
            }
            Request::CancelJob { job } => {
                core.jobs.lock().get(&job).inspect(|cancel| cancel.cancel());
                Reply::CancelJob(())
            }

            Request::RestartModelServer {} => {
                servers.restart();
                Reply::RestartModelServer(())
            }
            Request::GetLog { mcp_server: Some(name) } => Reply::GetLog(core.mcp.log(&name)?),
            Request::GetLog { mcp_server: None } => Reply::GetLog(servers.log()),

            Request::RestartServer { name } => Reply::RestartServer(mcp.restart(&name).await?),
            Request::SwitchServer { name, enabled } => {
                Reply::SwitchServer(mcp.edit(move |config| setup::switch(config, &name, enabled)).await?)
            }
            Request::GetServer { name } => Reply::GetServer(setup::get(config, &name)?),
            Request::SaveServer { setup, replaces } => {
                Reply::SaveServer(setup::save(core, setup, replaces).await?)
            }
            Request::RemoveServer { name } => {
                Reply::RemoveServer(mcp.edit(move |config| setup::remove(config, &name)).await?)
            }
            Request::ReadServers { text } => {
                Reply::ReadServers(foreign::read(&text, config, &settings.workspace())?)
            }
            Request::FindServers {} => Reply::FindServers(foreign::find(config, &settings.workspace())),
            Request::ReadBundle { path } => {
                let config = config.clone();
                Reply::ReadBundle(disk::blocking(move || bundle::read(&config, path.as_ref())).await?)
            }
            Request::InstallBundle { path, values } => Reply::InstallBundle(
                mcp.edit(move |config| bundle::install(config, path.as_ref(), &values)).await?,
            ),
            Request::ListResources { server } => Reply::ListResources(mcp.resources(&server).await?),
            Request::KeepResource { server, resource } => {
                let (name, bytes) = mcp.resource(&server, resource).await?;
                Reply::KeepResource(core.keep_file(name, bytes).await?)
            }
            Request::GetPrompt { server, name, values } => {
                Reply::GetPrompt(mcp.prompt(&server, name, values).await?)
            }

            Request::SwitchSkill { id, enabled } => Reply::SwitchSkill(skills.switch(&id, enabled).await?),
            Request::GetSkillSettings { id } => Reply::GetSkillSettings(skills.options(&id)),
            Request::SaveSkillSettings { id, values } => {
                Reply::SaveSkillSettings(skills.save_options(id, values).await?)
            }
            Request::OpenSkill { id } => Reply::OpenSkill(skills.open(&id)?),
            Request::DraftSkill { kind, title, description } => {
                Reply::DraftSkill(skills.draft(kind, &title, &description))
            }
            Request::DraftRoutine { session_id } => {
                Reply::DraftRoutine(skills.draft_routine(&store.history(&session_id).await?)?)
            }
            Request::CheckSkill { draft } => {
                Reply::CheckSkill(Box::new(skills.check(draft, &core.toolbox().await.0).await?))
            }
            Request::SaveSkill { draft } => Reply::SaveSkill(skills.save(draft).await?),
            Request::RemoveSkill { id } => Reply::RemoveSkill(skills.remove(id).await?),
            Request::PreviewSkills { path } => {
                Reply::PreviewSkills(skills.preview(path.into(), &core.toolbox().await.0).await?)
            }
            Request::ImportSkills { path, enabled } => {
                Reply::ImportSkills(skills.import(path.into(), enabled).await?)
            }
            Request::ExportSkill { id, path } => Reply::ExportSkill(skills.export(&id, path.into()).await?),
        })
    }
}

impl Core {
    fn change_setting(&self, change: SettingChange) -> Result<()> {
        self.settings.change(change)?;
        self.index.folders_changed.notify_one();
        self.events.touch_status();
        Ok(())
    }

    async fn announce_session(&self, session_id: &str) -> Result<()> {
        self.events.emit(Event::SessionChanged { session: self.store.session(session_id).await? });
        Ok(())
    }

    /// Runs work that reports its progress and that `cancel_job` can stop.
    async fn job<T, F: Future<Output = Result<T>>>(
        &self,
        job: String,
        work: impl FnOnce(Progress) -> F,
    ) -> Result<T> {
        let progress = Progress::new(job.clone(), self.events.clone());
        let work = |cancel: CancellationToken| {
            progress.report(JobStage::Connecting, 0, 0);
            cancel.run_until_cancelled_owned(work(progress))
        };
        self.cancellable(job, work).await.unwrap_or_else(|| Err(Fault::cancelled()))
    }

    /// Gives the work the token that `cancel_job` cancels.
    async fn cancellable<F: Future>(
        &self,
        job: String,
        work: impl FnOnce(CancellationToken) -> F,
    ) -> F::Output {
        let cancel = self.closing.child_token();
        self.jobs.lock().insert(job.clone(), cancel.clone());
        let outcome = work(cancel).await;
        self.jobs.lock().remove(&job);
        outcome
    }

    /// One that sees becomes the vision model, unless it is the only model.
    async fn choose_new_model(&self, name: String) -> Result<String> {
        let installed = self.servers.server().await?.models().await?;
        if installed.len() > 1 && installed.iter().any(|one| one.name == name && one.sees == Some(true)) {
            self.change_setting(SettingChange::VisionModel(Some(name.clone())))?;
        } else if self.settings.check_changeable("model").is_ok() {
            self.change_setting(SettingChange::Model(Some(name.clone())))?;
        }
        Ok(name)
    }
}
