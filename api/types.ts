// What the console imports: types only. The OpenAPI document says which route takes and gives each.

import type { Audiences } from '../features/advisories/shapes.ts';
import type { StateAtEntry } from '../service/shapes/state.ts';

export type IncidentState = StateAtEntry & Audiences;

export type * from '../domains/dispatch/scoreboard.ts';
export type * from '../features/access/shapes.ts';
export type * from '../features/advisories/shapes.ts';
export type { TurnBody as ConversationBody, TurnReply as ConversationReply } from '../features/dispatcher/shapes.ts';
export type { Score, Verdict } from '../features/evaluation/score.ts';
export type * from '../features/evaluation/shapes.ts';
export type * from '../features/health/shapes.ts';
export type * from '../features/history/shapes.ts';
export type * from '../features/memory/shapes.ts';
export type * from '../features/review/diff/shapes.ts';
export type * from '../features/review/shapes.ts';
export type * from '../features/review/why/shapes.ts';
export type * from '../features/webhook/shapes.ts';
export type { Escalation, Option } from '../protocol/escalation.ts';
export type { Forecast, Target, Violation } from '../protocol/forecast.ts';
export type { Envelope, MessageKind, Speech } from '../protocol/message.ts';
export type { DataOf, Entry, EntryType } from '../protocol/record/entry.ts';
export type { Status } from '../protocol/record/head.ts';
export type { Control } from '../protocol/request.ts';
export type { AgentView } from '../protocol/view.ts';
export type * from '../service/shapes/board.ts';
export type * from '../service/shapes/catalogue.ts';
export type * from '../service/shapes/entries.ts';
export type * from '../service/shapes/forks.ts';
export type * from '../service/shapes/list.ts';
export type * from '../service/shapes/problem.ts';
export type * from '../service/shapes/remote-agents.ts';
export type * from '../service/shapes/reports.ts';
export type * from '../service/shapes/seats.ts';
export type * from '../service/shapes/simulators.ts';
export type * from '../service/shapes/spans.ts';
export type * from '../service/shapes/state.ts';
export type * from '../service/shapes/summary.ts';
export type * from '../service/shapes/turn.ts';
export type * from '../service/shapes/writes.ts';
export type * from './pictures.ts';
