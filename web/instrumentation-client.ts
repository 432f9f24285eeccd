import { reportError } from './data/report-error.ts';

// An event without an error is the browser's own notice, such as that a ResizeObserver ran late.
addEventListener('error', ({ error }) => error && reportError(error));
addEventListener('unhandledrejection', ({ reason }) => reportError(reason));
