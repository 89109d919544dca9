import { execSync } from 'node:child_process'
import { defineConfig } from '@playwright/test'

// The headless shell is the same engine without the browser around it, and opens pages sooner.
const chromium =
  process.env.CHROMIUM_PATH ??
  execSync('command -v chromium-headless-shell || command -v chromium || command -v chromium-browser || true', {
    encoding: 'utf8',
  }).trim()

// Workers inherit it, so each run has a folder of its own and several can go on at once.
process.env.PLANCHAT_E2E_RUN ??= String(process.pid)

export default defineConfig({
  testDir: 'e2e',
  outputDir: `test-results/${process.env.PLANCHAT_E2E_RUN}`,
  globalSetup: './e2e/setup.ts',
  fullyParallel: true,
  workers: 2,
  forbidOnly: !!process.env.CI,
  reporter: 'list',
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    // Without an installed Chromium, Playwright uses the one it downloaded.
    launchOptions: { executablePath: chromium || undefined },
    actionTimeout: 15_000,
    locale: 'en-US',
    viewport: { width: 1280, height: 800 },
    permissions: ['clipboard-read', 'clipboard-write'],
    contextOptions: { reducedMotion: 'reduce' },
    screenshot: 'only-on-failure',
  },
})
