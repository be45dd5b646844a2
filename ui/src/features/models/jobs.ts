// Downloads, imports, connections and tests. They live outside any page, so leaving one does not lose them.

import { shallowReactive } from 'vue'
import { toFault, type Backend } from '@/backend'
import type { Event, Fault, JobStage } from '@/backend/protocol'

const FIRST_STAGES = {
  download: 'connecting',
  import: 'checking',
  connect: 'connecting',
  checks: 'testing',
  test: 'testing',
} satisfies Record<string, JobStage>

export type JobKind = keyof typeof FIRST_STAGES

/** The jobs that bring a model. */
export const WAYS = ['download', 'import', 'connect'] as const satisfies JobKind[]

export interface Job {
  id: string
  /** The model, file, address or check. */
  subject: string
  stage: JobStage
  done: number
  total: number
}

export function createJobs(backend: Backend, afterSuccess: () => Promise<void>) {
  const running = shallowReactive(new Map<JobKind, Job>())
  const faults = shallowReactive(new Map<JobKind, Fault>())

  /** Resolves to whether the job succeeded. One that was cancelled leaves no fault. */
  async function run(kind: JobKind, subject: string, request: (id: string) => Promise<unknown>): Promise<boolean> {
    if (running.has(kind)) return false
    const id = `${kind}-${Date.now()}`
    faults.delete(kind)
    running.set(kind, { id, subject, stage: FIRST_STAGES[kind], done: 0, total: 0 })
    try {
      await request(id)
      void afterSuccess()
      return true
    } catch (thrown) {
      const fault = toFault(thrown)
      if (fault.code !== 'cancelled') faults.set(kind, fault)
      return false
    } finally {
      running.delete(kind)
    }
  }

  function apply(event: Event) {
    if (event.type !== 'job_progress') return
    const { stage, done, total } = event
    for (const [kind, job] of running) {
      if (job.id === event.job) running.set(kind, { ...job, stage, done, total })
    }
  }

  return { running, faults, run, apply }
}
