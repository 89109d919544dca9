// Runs before the first paint, so that the wrong theme never flashes. src/ui/theme.ts takes over from here.
{
  const chosen = window.localStorage.getItem('planchat.theme')
  const dark = chosen === 'dark' || (chosen !== 'light' && window.matchMedia('(prefers-color-scheme: dark)').matches)
  document.documentElement.dataset.theme = dark ? 'dark' : 'light'
}
