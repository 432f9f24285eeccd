import { ApplicationFailure, Context } from '@temporalio/activity';
import type { Finding } from '../protocol/checks/findings.ts';
import type { Batch } from '../protocol/record/entry.ts';
import type { StepFact } from '../protocol/reducers/turn.ts';
import type { Move } from '../protocol/tally.ts';
import { awaitPerson, type PersonRequest } from './await-person.ts';
import type { ActivityCall, Answer, Declining } from './calls.ts';
import { type CheckRequest, check } from './check.ts';
import { Declined } from './decline.ts';
import type { Dependencies } from './dependencies.ts';
import { failureOf } from './failures.ts';
import { HEARTBEAT_MS, STEP_HEARTBEAT_MS, withHeartbeat } from './heartbeat.ts';
import { type ExchangeRequest, recordExchange } from './record-exchange.ts';
import { type StepRequest, takeStep } from './take-step.ts';
import { type DeadlineRequest, type DeadlineState, watchDeadline } from './watch-deadline.ts';

type CheckActivity = (request: CheckRequest) => Promise<Finding>;

/** Each check has a name of its own, to be told apart in a workflow's history. */
export interface Activities {
  assessEvidence: CheckActivity;
  prepareRound: CheckActivity;
  gatePlan: CheckActivity;
  weighDecision: CheckActivity;
  frameEscalation: CheckActivity;
  advanceTime: CheckActivity;
  findArrival: CheckActivity;
  concludeIncident: CheckActivity;
  takeStep(request: StepRequest): Promise<StepFact>;
  awaitPerson(request: PersonRequest): Promise<StepFact | { waitMs: number }>;
  recordExchange(request: ExchangeRequest): Promise<Move[] | null>;
  watchDeadline(request: DeadlineRequest): Promise<DeadlineState>;
  /** Gives the hash of the batch's last entry. */
  writeRecord(request: { incidentId: string; batch: Batch }): Promise<string>;
}

export function createActivities(dependencies: Dependencies, ofFeatures: object = {}): object {
  const runCheck: CheckActivity = (request) => withHeartbeat(HEARTBEAT_MS, () => check(dependencies, request));
  return answering({
    ...ofFeatures,
    assessEvidence: runCheck,
    prepareRound: runCheck,
    gatePlan: runCheck,
    weighDecision: runCheck,
    frameEscalation: runCheck,
    advanceTime: runCheck,
    findArrival: runCheck,
    concludeIncident: runCheck,
    takeStep: (request) => withHeartbeat(STEP_HEARTBEAT_MS, () => takeStep(dependencies, request)),
    awaitPerson: (request) => withHeartbeat(HEARTBEAT_MS, () => awaitPerson(dependencies, request)),
    recordExchange: (request) => withHeartbeat(HEARTBEAT_MS, () => recordExchange(dependencies, request)),
    watchDeadline: (request) => withHeartbeat(HEARTBEAT_MS, () => watchDeadline(dependencies, request)),
    async writeRecord({ incidentId, batch }) {
      const entries = await withHeartbeat(HEARTBEAT_MS, () => dependencies.store.records.append(incidentId, batch));
      return entries.at(-1)?.hash ?? '';
    },
  });
}

function answering(activities: Activities): object {
  const wrapped = Object.entries(activities).map(([name, activity]) => [
    name,
    async (given: ActivityCall<object> | undefined): Promise<Answer<unknown> | Declining> => {
      if (!given)
        throw ApplicationFailure.create({
          type: 'unsealed',
          message: 'Muster did not ask for this.',
          nonRetryable: true,
          category: 'BENIGN',
        });
      const { call, ...request } = given;
      try {
        const result = await activity(request);
        if (!Context.current().info.isLocal) return { call, result };
        const { round, exchange, agent, step } = request as Partial<StepRequest>;
        return { call, result, place: { round, exchange, agent, step } };
      } catch (error) {
        if (error instanceof Declined) return { call, declined: true };
        throw failureOf(error, call);
      }
    },
  ]);
  return Object.fromEntries(wrapped);
}
