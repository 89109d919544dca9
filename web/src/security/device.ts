import { t } from './text'

type Marks = [name: string, mark: RegExp][]

// The first match wins, since most browsers and systems also claim to be those further down.
const browsers: Marks = [
  ['Edge', /\bEdg(A|iOS)?\//],
  ['Opera', /\bOPR\//],
  ['Samsung Internet', /\bSamsungBrowser\//],
  ['Firefox', /\b(Firefox|FxiOS)\//],
  ['Chrome', /(Chrome|Chromium|CriOS)\//],
  ['Safari', /\bSafari\//],
]
const systems: Marks = [
  ['iPhone', /\biPhone\b/],
  ['iPad', /\biPad\b/],
  ['Android', /\bAndroid\b/],
  ['ChromeOS', /\bCrOS\b/],
  ['Windows', /\bWindows\b/],
  ['macOS', /\bMacintosh\b/],
  ['Linux', /\bLinux\b/],
]

/** "Firefox on Linux". A program that is no browser goes by what it calls itself. */
export function deviceName(userAgent: string): string {
  const find = (marks: Marks) => marks.find(([, mark]) => mark.test(userAgent))?.[0]
  const [browser, system] = [find(browsers), find(systems)]
  if (browser && system) return t('sessions.device', { browser, system })
  return browser ?? system ?? (userAgent || t('sessions.unknownDevice'))
}
