// The outer frame. It puts the page in a frame of its own, and relays messages between that and the host.
// What it adds to a message, the page can't forge: whether the user has just acted on the page.

/** How long a browser takes a click or a key for recent. */
const ACTIVATION_MS = 5000

const host = window.parent
const hostOrigin = new URL(location.href).origin
const tell = (note) => host.postMessage(note, hostOrigin)
// Acts elsewhere in the app never reach a frame of another origin.
const hasActed = () => navigator.userActivation.isActive

/** Runs first in the page's document, and keeps a page that means no harm from running into the sandbox's walls. */
function prelude() {
  // Chromium ends the frames' process over a connection that their allowlist forbids.
  delete window.RTCPeerConnection
  delete window.webkitRTCPeerConnection
  window.addEventListener('submit', (event) => {
    if (event.target instanceof HTMLFormElement && event.target.method !== 'dialog') event.preventDefault()
  })
  const ask = (method, params) => parent.postMessage({ jsonrpc: '2.0', method, params }, '*')
  window.addEventListener('keydown', ({ key, defaultPrevented }) => {
    if (key === 'Escape' && !defaultPrevented) ask('ui/request-display-mode', { mode: 'inline' })
  })
  window.addEventListener('click', (event) => {
    const link = event.composedPath().find((node) => node.localName === 'a' && node.hasAttribute('href'))
    const target = link?.getAttribute('href').trim()
    if (!link || event.defaultPrevented || /^javascript:/i.test(target)) return
    event.preventDefault()
    if (target.startsWith('#')) location.hash = target
    else ask('ui/open-link', { url: target })
  })
}

let frame

/** The browser has kept the page from going anywhere, and shows an error in its place. */
function stop() {
  frame.remove()
  tell({ type: 'left' })
}

function show({ html, title }) {
  frame = Object.assign(document.createElement('iframe'), { title, sandbox: 'allow-scripts allow-forms' })
  frame.style = 'display: block; width: 100%; height: 100%; border: 0'
  frame.srcdoc = `<script>(${prelude})()<\/script>${html}`
  let loads = 0
  frame.addEventListener('load', () => (++loads === 1 ? tell({ type: 'loaded' }) : stop()))
  document.addEventListener('securitypolicyviolation', stop)
  // In a shadow tree it is not among window.frames, so no other page can post to it.
  document.querySelector('div').attachShadow({ mode: 'open' }).append(frame)

  // The page has its copy of the policy now. This one says where its frame may go, which is nowhere.
  const tighter = { httpEquiv: 'Content-Security-Policy', content: "frame-src 'none'" }
  document.head.append(Object.assign(document.createElement('meta'), tighter))
}

let spentAt = -Infinity

/** Whether there is an act that has not been spent. A new one can only be told from the last once that has lapsed. */
async function spendAct() {
  const seen = spentAt
  if (!hasActed()) return false
  const wait = seen + ACTIVATION_MS + 50 - performance.now()
  if (wait > 0) await new Promise((resolve) => setTimeout(resolve, wait))
  if (spentAt !== seen || !hasActed()) return false
  spentAt = performance.now()
  return true
}

window.addEventListener('message', async ({ source, origin, data }) => {
  if (source && source === frame?.contentWindow) return tell({ type: 'message', message: data, acted: hasActed() })
  if (source !== host || origin !== hostOrigin) return
  if (data.type === 'show' && !frame) show(data)
  // Frames whose colour schemes differ get an opaque background.
  if (data.type === 'theme') document.documentElement.style.colorScheme = data.theme
  if (data.type === 'message') frame?.contentWindow?.postMessage(data.message, '*')
  if (data.type === 'active') tell({ type: 'answer', id: data.id, yes: hasActed() })
  if (data.type === 'spend') tell({ type: 'answer', id: data.id, yes: await spendAct() })
})
tell({ type: 'ready' })
