import type { JsonValue } from '@/backend/protocol'

export const indented = (value: JsonValue) => JSON.stringify(value, null, 2)
