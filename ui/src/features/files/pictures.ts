import { shallowRef, watch } from 'vue'
import { useDesk } from '@/desk'

const EXTENSIONS: Partial<Record<string, string>> = {
  'image/png': 'png',
  'image/jpeg': 'jpg',
  'image/gif': 'gif',
  'image/bmp': 'bmp',
  'image/webp': 'webp',
  'image/tiff': 'tiff',
}

export const isPicture = (path: string) => /\.(png|jpe?g|gif|bmp|webp|tiff?)$/i.test(path)

/** The extension for a media type, if it is a picture that the engine reads. */
export const extensionOf = (type: string) => EXTENSIONS[type]

/** A small copy of a picture. It stays null for any other file, and when none can be made. */
export function useThumbnail(sessionId: () => string | null, path: () => string) {
  const { backend } = useDesk()
  const thumbnail = shallowRef<string | null>(null)

  watch(
    [sessionId, path],
    async ([session_id, path], _, onCleanup) => {
      let wanted = true
      onCleanup(() => (wanted = false))
      thumbnail.value = null
      if (!isPicture(path)) return
      // Whatever is wrong with the file is reported by the turn that reads it.
      const address = await backend.call('get_thumbnail', { session_id, path }).catch(() => null)
      if (wanted && address?.startsWith('data:image/')) thumbnail.value = address
    },
    { immediate: true },
  )

  return thumbnail
}
