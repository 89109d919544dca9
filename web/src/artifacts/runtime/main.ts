// The script that runs inside every page, before the page's own.
import { defineCustomElement, type DefineComponent } from 'vue'
import sharedStyle from './elements/shared.css?inline'
import { report, watchForErrors } from './errors'
import { followLook } from './look'
import { page } from './page'

watchForErrors()
followLook()
Object.assign(window, { page })

// elements/StatElement.vue is <ui-stat>.
const elements = import.meta.glob<DefineComponent & { styles?: string[] }>('./elements/*Element.vue', {
  eager: true,
  import: 'default',
})
for (const [path, component] of Object.entries(elements)) {
  const element = defineCustomElement(Object.assign(component, { inheritAttrs: false }) as DefineComponent, {
    styles: [sharedStyle + (component.styles ?? []).join('')],
    configureApp: (app) => (app.config.errorHandler = report),
  })
  customElements.define(path.replace(/^.*\/(\w+)Element\.vue$/, 'ui-$1').toLowerCase(), element)
}
