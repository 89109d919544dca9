import { defineConfig } from '@playwright/test'
import base from './playwright.config'

/** The browser tests of `make test-interop`. Each starts the servers that it needs. */
export default defineConfig({ ...base, testMatch: '*.interop.ts', globalSetup: undefined })
