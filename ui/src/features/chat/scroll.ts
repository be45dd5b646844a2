import { nextTick, onMounted, onScopeDispose, ref, type Ref } from 'vue'

/** How near the end, in pixels, scrolling down resumes following. */
const NEAR_END = 32

/** Keeps the end of `content` in view as it grows, unless the user has scrolled up. */
export function useFollowing(scroller: Readonly<Ref<HTMLElement | null>>, content: Readonly<Ref<HTMLElement | null>>) {
  const following = ref(true)
  let lastTop = 0

  const distanceToEnd = (box: HTMLElement) => box.scrollHeight - box.scrollTop - box.clientHeight

  function toEnd() {
    following.value = true
    if (!scroller.value) return
    scroller.value.scrollTop = scroller.value.scrollHeight
    lastTop = scroller.value.scrollTop
  }

  function onScroll() {
    const box = scroller.value
    if (!box) return
    // Content that shrinks also lowers `scrollTop`, but leaves the view at the end.
    if (box.scrollTop < lastTop && distanceToEnd(box) > 2) following.value = false
    else if (distanceToEnd(box) < NEAR_END) following.value = true
    lastTop = box.scrollTop
  }

  const observer = new ResizeObserver(() => {
    if (following.value || (scroller.value && distanceToEnd(scroller.value) <= 2)) toEnd()
  })
  onMounted(() => [scroller.value, content.value].forEach((element) => element && observer.observe(element)))
  onScopeDispose(() => observer.disconnect())

  /** Holds `anchor` still while `change` adds content above it. WebKit does not do this by itself. */
  async function holding(anchor: Element | null | undefined, change: () => Promise<unknown>) {
    following.value = false
    const before = anchor?.getBoundingClientRect().top ?? 0
    await change()
    await nextTick()
    if (scroller.value && anchor) scroller.value.scrollTop += anchor.getBoundingClientRect().top - before
  }

  return { following, toEnd, onScroll, holding }
}
