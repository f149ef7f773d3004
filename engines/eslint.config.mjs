export { default } from '../web/eslint.config.mjs';
