// All that the package exports. Programs are written against these, so nothing here may be removed or changed.

/** Muster's own copy, so that your schemas and its are of one version. */
export { z } from 'zod';
export type { Domain, Observation } from '../protocol/domain.ts';
export type { Forecast, Target, Violation } from '../protocol/forecast.ts';
export type { Verification } from '../protocol/verify/verify.ts';
export type { Summary } from '../service/summary.ts';
export { checkDomain } from './check-domain.ts';
export { type Client, createClient, ServiceError } from './client.ts';
export { defineAgent, type Turn } from './define-agent.ts';
export { defineDomain } from './define-domain.ts';
export { verifyRecord } from './verify-record.ts';
