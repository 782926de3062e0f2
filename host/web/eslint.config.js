import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const asText = 'Names and mission texts are shown as text: build nodes with `el`.';

export default defineConfig(
  { ignores: ['dist', 'src/**/wire.ts', 'src/backend/schema.ts'] },
  js.configs.recommended,
  {
    files: ['**/*.ts'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property, message: asText })),
      ],
    },
  },
  {
    files: ['src/client/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            { group: ['three', 'three/*', '**/pages/**'], message: 'The library has no renderer.' },
            {
              group: ['openapi-fetch', '**/backend/**'],
              message: "A player's browser loads nothing of the backend's client.",
            },
          ],
        },
      ],
    },
  },
);
