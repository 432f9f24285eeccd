// All that the package exports. Programs are written against these, so nothing here may be removed or changed.

/** Muster's own copy, so that your schemas and its are of one version. */
export { z } from 'zod';
export type { Describing } from '../agents/model/capability.ts';
export type { Speaking } from '../agents/rules/capability.ts';
export type { Measure } from '../domains/kit/measures.ts';
export { mergeReport } from '../domains/kit/reports/events.ts';
export type { ReportReader } from '../domains/kit/reports/reader.ts';
export type { Sketch } from '../domains/kit/sketch.ts';
export { replan, type Task, taskUpdateSchema, updateTask } from '../domains/kit/tasks.ts';
export type { Tamper } from '../domains/kit/wire.ts';
export type { Advising } from '../features/advisories/capability.ts';
export type { Comparison } from '../features/compare/capability.ts';
export type { Concern } from '../features/review/capability.ts';
export type { Domain, Observation } from '../protocol/domain.ts';
export type { Forecast, Target, Violation } from '../protocol/forecast.ts';
export type { Recallable } from '../protocol/recall.ts';
export type { Verification } from '../protocol/verify/verify.ts';
export type { Summary } from '../service/incidents/summary.ts';
export type { Turn } from './agent-definition.ts';
export { checkDomain } from './check-domain.ts';
export { type Client, createClient, ServiceError } from './client.ts';
export { defineAgent } from './define-agent.ts';
export { defineDomain } from './define-domain.ts';
export { verifyRecord } from './verify-record.ts';
