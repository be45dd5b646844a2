import { useDesk } from '@/desk'
import { t } from '@/i18n'

/** Downloads a model as a job, and says when it is ready. */
export function useDownload() {
  const { backend, jobs, toasts } = useDesk()

  return async (name: string, title = name) => {
    const done = name && (await jobs.run('download', title, (job) => backend.call('download_model', { job, name })))
    if (done) toasts.show(t.value.models.ready(title))
  }
}
