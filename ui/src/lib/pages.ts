import type { RouteLocationRaw } from 'vue-router'

/** The page of a turn, opened at one of its calls, or beside one of its reruns. */
export const turnPage = (id: number, query: { call?: number; compare?: number } = {}): RouteLocationRaw => ({ path: `/monitor/turn/${id}`, query })

/** Settings, opened at the models for each job. */
export const ROLES_PAGE: RouteLocationRaw = { path: '/settings', query: { show: 'roles' } }

/** The record id that a part of a route's query holds, if it holds one. */
export const idIn = (part: unknown) => (typeof part === 'string' && /^\d+$/.test(part) ? Number(part) : null)
