import { fileURLToPath } from 'node:url'
import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  plugins: [vue({ features: { optionsAPI: false } })],
  cacheDir: '../node_modules/.vite',
  resolve: { alias: { '@': fileURLToPath(new URL('src', import.meta.url)) } },
  build: {
    // One style sheet keeps the cascade the same whichever page loads first.
    cssCodeSplit: false,
    modulePreload: { polyfill: false },
  },
  test: {
    environment: 'jsdom',
    setupFiles: ['src/testing/setup.ts'],
    // Node cannot import the style sheets that these modules name.
    server: { deps: { inline: [/element-plus\/.*\/style\//] } },
    // A spec's first test also compiles the pages, which is slow while Rust builds beside it.
    testTimeout: 30_000,
  },
})
