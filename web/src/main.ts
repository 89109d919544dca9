import { createPinia } from 'pinia'
import { createApp } from 'vue'
import App from './App.vue'
import { router } from './router'
import './ui/style.css'
import { followTheme } from './ui/theme'

followTheme()
createApp(App).use(createPinia()).use(router).mount('#app')
