// How the API and the commands reach the log and Sentry.
export { reportFault, reportLastFault } from '../otel/faults.ts';
export { log, setDefaultLogLevel } from '../otel/log.ts';
export { UnreadableRecord } from '../simulator/faults.ts';
export { StoreUnavailable, throughOutages } from '../store/outage.ts';
