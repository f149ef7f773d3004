import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error', 'no-var': 'error' } },
  { files: ['stage/**', 'page/**', 'editor/**', 'example/**'], languageOptions: { globals: globals.browser } },
  // A browser test passes functions to the page, so it has both sets of names.
  { files: ['test/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
