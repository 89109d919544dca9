/** Made by runtime.plugin.ts: the script that runs inside pages, fit to stand in a script element. */
declare module 'virtual:page-runtime' {
  const source: string
  export default source
}
