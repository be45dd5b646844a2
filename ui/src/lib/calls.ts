import type { CallStatus, Provider, ToolCall } from '@/backend/protocol'
import { t } from '@/i18n'

export type Tone = 'quiet' | 'busy' | 'good' | 'warning' | 'bad'

const FINISHED = 3
const STATUSES: Record<CallStatus, { progress: number; tone: Tone }> = {
  pending: { progress: 0, tone: 'quiet' },
  awaiting_approval: { progress: 1, tone: 'warning' },
  running: { progress: 2, tone: 'busy' },
  done: { progress: FINISHED, tone: 'good' },
  failed: { progress: FINISHED, tone: 'bad' },
  timed_out: { progress: FINISHED, tone: 'bad' },
  denied: { progress: FINISHED, tone: 'quiet' },
  cancelled: { progress: FINISHED, tone: 'quiet' },
  interrupted: { progress: FINISHED, tone: 'quiet' },
}

export const toneOf = (status: CallStatus) => STATUSES[status].tone
export const hasEnded = (call: ToolCall) => STATUSES[call.status].progress === FINISHED

/** Of two records of one call, the one that is further along, whichever arrived first. */
export function laterCall(known: ToolCall | undefined, incoming: ToolCall): ToolCall {
  if (!known) return incoming
  if (STATUSES[known.status].progress > STATUSES[incoming.status].progress) return known
  // Undo changes a finished call once more, and for good.
  if (known.saved?.undone && !incoming.saved?.undone) return known
  // Progress is not stored, so a fetched record lacks it.
  return incoming.status === 'running' && !incoming.progress ? { ...incoming, progress: known.progress } : incoming
}

export function providerName(provider: Provider): string {
  const names = t.value.provider
  return 'name' in provider ? names[provider.kind](provider.name) : names[provider.kind]
}
