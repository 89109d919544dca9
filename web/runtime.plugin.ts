import { fileURLToPath } from 'node:url'
import vue from '@vitejs/plugin-vue'
import { build, type Plugin } from 'vite'

const moduleId = 'virtual:page-runtime'
const entry = fileURLToPath(new URL('./src/artifacts/runtime/main.ts', import.meta.url))

/** Offers the script that runs inside pages as one string, since a page may load nothing. */
export function pageRuntime(): Plugin {
  return {
    name: 'page-runtime',
    resolveId: (id) => (id === moduleId ? `\0${id}` : undefined),
    async load(id) {
      if (id !== `\0${moduleId}`) return
      const built = await build({
        configFile: false,
        publicDir: false,
        logLevel: 'warn',
        plugins: [vue({ features: { optionsAPI: false, customElement: true } })],
        define: { 'process.env.NODE_ENV': '"production"' },
        build: {
          write: false,
          cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
          lib: { entry, formats: ['iife'], name: 'runtime' },
          rolldownOptions: { checks: { bundlerTimings: false } },
        },
      })
      const [chunk] = [built].flat().flatMap((result) => ('output' in result ? result.output : []))
      if (chunk?.type !== 'chunk') throw new Error('The runtime of pages did not build to one script.')
      for (const file of chunk.moduleIds) if (/\/src\/[^?]*$/.test(file)) this.addWatchFile(file)
      // Either of these would change where the script element around it ends.
      return `export default ${JSON.stringify(chunk.code.replace(/<(?=\/script|!--)/gi, '\\x3C'))}`
    },
  }
}
