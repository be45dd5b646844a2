const MARGIN = 20
const SHARPNESS = 2
/** Web views refuse a canvas with a side much longer than this. */
const LONGEST_SIDE = 16_000

/** A chart as a PNG in base64: dark on white whatever the theme, for pasting into a document. */
export async function toPicture(chart: SVGSVGElement): Promise<string> {
  const [width, height] = [Number(chart.getAttribute('width')), Number(chart.getAttribute('height'))]
  // On its own the chart inherits nothing from the page, so its text is black, and needs its font named.
  const copy = chart.cloneNode(true) as SVGSVGElement
  copy.setAttribute('font-family', getComputedStyle(chart).fontFamily)
  // Control characters from a cell are fine in the page, but make XML unreadable.
  const markup = new XMLSerializer().serializeToString(copy).replace(/[\p{Cc}\p{Cs}]/gu, ' ')
  const image = new Image()
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(markup)}`
  await image.decode()

  const zoom = Math.min(SHARPNESS, LONGEST_SIDE / (height + 2 * MARGIN))
  const canvas = document.createElement('canvas')
  canvas.width = (width + 2 * MARGIN) * zoom
  canvas.height = (height + 2 * MARGIN) * zoom
  const context = canvas.getContext('2d')
  if (!context) throw new Error('The web view gave no canvas to draw on.')
  context.fillStyle = '#fff'
  context.fillRect(0, 0, canvas.width, canvas.height)
  context.drawImage(image, MARGIN * zoom, MARGIN * zoom, width * zoom, height * zoom)
  return canvas.toDataURL('image/png').replace(/^[^,]*,/, '')
}
