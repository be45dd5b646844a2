import { computed } from 'vue'
import { locale, t } from '.'

const UNITS = ['B', 'KB', 'MB', 'GB', 'TB']

/** Counts in 1,024s, as Windows does. */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), UNITS.length - 1)
  const amount = bytes / 1024 ** power
  return `${Number(amount.toFixed(amount < 100 ? 1 : 0))} ${UNITS[power]}`
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return t.value.time.milliseconds(Math.max(0, milliseconds))
  if (milliseconds < 10_000) return t.value.time.seconds(Math.round(milliseconds / 100) / 10)
  return formatSeconds(Math.round(milliseconds / 1000))
}

export function formatSeconds(seconds: number): string {
  const { time } = t.value
  return seconds < 60 ? time.seconds(seconds) : time.minutes(Math.floor(seconds / 60), seconds % 60)
}

/** A count, or a rate to one decimal place. */
export const formatAmount = (amount: number) => amount.toLocaleString('en', { maximumFractionDigits: 1 })

const clock = computed(() => new Intl.DateTimeFormat(locale.value, { timeStyle: 'medium', hourCycle: 'h23' }))
const day = computed(() => new Intl.DateTimeFormat(locale.value, { month: 'short', day: 'numeric' }))
const date = computed(() => new Intl.DateTimeFormat(locale.value, { dateStyle: 'medium' }))

export const isToday = (moment: number) => new Date(moment).toDateString() === new Date().toDateString()

/** The time of day for today, else the day. */
export const formatWhen = (moment: number) => (isToday(moment) ? clock : day).value.format(moment)

export const formatMoment = (moment: number) => `${date.value.format(moment)} ${clock.value.format(moment)}`
