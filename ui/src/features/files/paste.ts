import { computed, ref } from 'vue'
import type { Fault } from '@/backend/protocol'
import { useDesk } from '@/desk'
import { t } from '@/i18n'
import { en } from '@/i18n/en'
import { zh } from '@/i18n/zh'
import { extensionOf, isPicture } from './pictures'

/** A pasted file has no path, so all of it crosses to the engine in one message. */
const MOST_MEGABYTES = 100

/** Attaches pasted files to the chat that was open at the paste. */
export function usePaste(sessionId: () => string | null) {
  const { attachments, backend, toasts } = useDesk()
  const pending = ref(0)

  async function onPaste(event: ClipboardEvent) {
    const files = [...(event.clipboardData?.files ?? [])]
    // Excel and Word put a picture of the selection beside its text, and the text is what was meant.
    if (event.clipboardData?.getData('text/plain') && files.every(({ type }) => type.startsWith('image/'))) return
    event.preventDefault()

    const to = sessionId()
    pending.value++
    for (const file of files) await toasts.attempt(() => keep(file, to))
    if (files.length === 0) await toasts.attempt(() => keepClipboard(to))
    pending.value--
  }

  /** WebKitGTK passes a paste on without its picture. */
  async function keepClipboard(to: string | null) {
    const path = await backend.call('keep_clipboard', { name: t.value.files.pastedPicture })
    if (path) attachments.add(to, [path])
  }

  async function keep(file: File, to: string | null) {
    const name = nameOf(file)
    if (file.size > MOST_MEGABYTES * 2 ** 20) return toasts.show(tooLarge(name))
    attachments.add(to, [await backend.call('keep_file', { name, base64: await toBase64(file) })])
  }

  return { keeping: computed(() => pending.value > 0), onPaste }
}

/** The engine knows a picture by its extension, and a screenshot may come without one, or without any name. */
function nameOf({ name, type }: File): string {
  const extension = extensionOf(type)
  return extension && !isPicture(name) ? `${name || t.value.files.pastedPicture}.${extension}` : name
}

function tooLarge(name: string): Fault {
  const message = { en: en.files.tooLarge(name, MOST_MEGABYTES), zh: zh.files.tooLarge(name, MOST_MEGABYTES) }
  return { code: 'file_too_large', message, detail: null }
}

function toBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => {
      const address = String(reader.result)
      // An empty file's address may end before the comma.
      resolve(address.includes(',') ? address.slice(address.lastIndexOf(',') + 1) : '')
    }
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(file)
  })
}
