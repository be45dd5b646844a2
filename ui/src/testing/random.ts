/** Repeatable choices for property tests, from a linear congruential generator. */
export function seeded(seed: number) {
  let state = seed

  function below(limit: number) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor((state / 2 ** 32) * limit)
  }

  const pick = <T>(choices: readonly T[]) => choices[below(choices.length)] as T
  const text = (parts: readonly string[], most: number) => Array.from({ length: below(most + 1) }, () => pick(parts)).join('')

  return { below, pick, text }
}
