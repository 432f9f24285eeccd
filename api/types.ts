// What the console imports: types only. docs/api.md says which route takes and gives each.

export type { Escalation, Option } from '../protocol/escalation.ts';
export type { Forecast, Target, Violation } from '../protocol/forecast.ts';
export type { Envelope, MessageKind } from '../protocol/message.ts';
export type { DataOf, Entry, EntryType } from '../protocol/record/entry.ts';
export type { Status } from '../protocol/record/head.ts';
export type { Control } from '../protocol/request.ts';
export type { Score, Verdict } from '../protocol/score.ts';
export type { AgentView } from '../protocol/view.ts';
export type * from '../service/shapes/access.ts';
export type * from '../service/shapes/advisories.ts';
export type * from '../service/shapes/board.ts';
export type * from '../service/shapes/catalogue.ts';
export type * from '../service/shapes/entries.ts';
export type * from '../service/shapes/evaluation.ts';
export type * from '../service/shapes/health.ts';
export type * from '../service/shapes/history.ts';
export type * from '../service/shapes/list.ts';
export type * from '../service/shapes/pictures.ts';
export type * from '../service/shapes/problem.ts';
export type * from '../service/shapes/remote-agents.ts';
export type * from '../service/shapes/reports.ts';
export type * from '../service/shapes/spans.ts';
export type * from '../service/shapes/state.ts';
export type * from '../service/shapes/summary.ts';
export type * from '../service/shapes/turn.ts';
export type * from '../service/shapes/webhook.ts';
export type * from '../service/shapes/writes.ts';
