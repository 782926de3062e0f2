// Run from the repository's root, so that it reaches the template and the samples.

import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

export default defineConfig({ ignores: ['**/dist', 'missions-wit/typescript/src/host'] }, js.configs.recommended, {
  files: ['**/*.ts', '**/*.js'],
  extends: [ts.configs.strictTypeChecked],
  languageOptions: {
    parserOptions: { project: ['../tsconfig.json', 'tsconfig.json'], tsconfigRootDir: import.meta.dirname },
  },
  rules: {
    // The compiler checks this, in the JavaScript too.
    'no-undef': 'off',
    '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
  },
});
