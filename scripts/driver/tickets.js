/** Five tickets of this week, three of them finished after 5 hours on average, and one of the week before. */
export function tickets(header, [closed, open]) {
  const at = (days, hour) => {
    const day = new Date()
    day.setDate(day.getDate() - ((day.getDay() + 6) % 7) + days)
    return `${day.getFullYear()}/${day.getMonth() + 1}/${day.getDate()} ${hour}:00`
  }
  const rows = [
    [at(-1, 23), closed, 'Ada', at(0, 9)],
    [at(0, 8), closed, 'Ada', at(0, 10)],
    [at(1, 9), closed, '王芳', at(1, 13)],
    [at(2, 9), closed, 'Ada', at(2, 18)],
    [at(4, 9), open, '王芳', ''],
    [at(6, 23), open, '', ''],
  ]
  return [header, ...rows.map((row, number) => `T${number},${row}`)].join('\n')
}
