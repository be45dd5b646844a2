import type { Model } from '@/backend/protocol'
import { t } from '@/i18n'
import { formatBytes } from '@/i18n/format'

/** What to know about a model besides its name. */
export function describeModel({ bytes, uses_tools }: Model): string {
  return [bytes && formatBytes(bytes), !uses_tools && t.value.models.noTools].filter(Boolean).join(' · ')
}
