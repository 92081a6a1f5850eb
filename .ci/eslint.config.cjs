const { configs } = require('@eslint/js');

module.exports = [
  configs.recommended,
  {
    languageOptions: { sourceType: 'commonjs' },
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['**/exports/js/*.js'],
    languageOptions: { sourceType: 'script' },
    // It runs in a browser, and tsc checks its globals against the DOM's.
    rules: { 'no-undef': 'off' },
  },
];
