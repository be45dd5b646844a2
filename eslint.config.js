import js from '@eslint/js'
import { defineConfig, globalIgnores } from 'eslint/config'
import vue from 'eslint-plugin-vue'
import globals from 'globals'
import typescript from 'typescript-eslint'

export default defineConfig(
  globalIgnores(['**/target/', 'src-tauri/gen/', 'ui/dist/', 'ui/src/backend/protocol.ts']),
  js.configs.recommended,
  {
    files: ['**/*.{js,mjs,cjs}'],
    languageOptions: { globals: globals.node },
  },
  {
    files: ['ui/**/*.{ts,vue}'],
    extends: [typescript.configs.strict, vue.configs['flat/recommended'], vue.configs['no-layout-rules']],
    languageOptions: { globals: globals.browser, parserOptions: { parser: typescript.parser } },
    rules: {
      eqeqeq: 'error',
      'vue/no-undef-components': 'error',
      // Optional props are typed as possibly undefined, so they need no default.
      'vue/require-default-prop': 'off',
      'vue/no-static-inline-styles': 'error',
      'no-restricted-properties': [
        'error',
        { object: 'navigator', property: 'onLine', message: 'It is false on an intranet, where everything works.' },
      ],
    },
  },
  {
    files: ['ui/**/*.{ts,vue}'],
    ignores: ['ui/src/backend/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ group: ['@tauri-apps/*'], message: 'Only ui/src/backend talks to Tauri.' }] },
      ],
    },
  },
)
