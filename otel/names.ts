// Names only, and no imports, so that workflow code can use them. Stored spans and dashboards hold these names.

/** The values of `gen_ai.operation.name`. A span is named `${operation} ${subject}`. */
export const OPERATION = {
  round: 'invoke_workflow',
  turn: 'invoke_agent',
  chat: 'chat',
  tool: 'execute_tool',
} as const;

/** From OpenTelemetry's GenAI conventions, 1.41, which are still changing. */
export const GEN_AI = {
  operation: 'gen_ai.operation.name',
  provider: 'gen_ai.provider.name',
  /** The incident's id. */
  conversationId: 'gen_ai.conversation.id',
  workflowName: 'gen_ai.workflow.name',
  agentId: 'gen_ai.agent.id',
  agentName: 'gen_ai.agent.name',
  toolName: 'gen_ai.tool.name',
  toolType: 'gen_ai.tool.type',
  requestModel: 'gen_ai.request.model',
  requestMaxTokens: 'gen_ai.request.max_tokens',
  responseModel: 'gen_ai.response.model',
  responseId: 'gen_ai.response.id',
  finishReasons: 'gen_ai.response.finish_reasons',
  /** Cache reads and writes included. */
  inputTokens: 'gen_ai.usage.input_tokens',
  outputTokens: 'gen_ai.usage.output_tokens',
  cacheReadTokens: 'gen_ai.usage.cache_read.input_tokens',
  cacheWriteTokens: 'gen_ai.usage.cache_creation.input_tokens',
} as const;

/** Prompts and replies, as JSON text. Set them freely: they are taken off every span that leaves without the opt-in. */
export const CONTENT = {
  systemInstructions: 'gen_ai.system_instructions',
  inputMessages: 'gen_ai.input.messages',
  outputMessages: 'gen_ai.output.messages',
  toolArguments: 'gen_ai.tool.call.arguments',
  toolResult: 'gen_ai.tool.call.result',
} as const;

/** A verdict: an event, parented to the span that was judged. */
export const EVALUATION = {
  event: 'gen_ai.evaluation.result',
  name: 'gen_ai.evaluation.name',
  score: 'gen_ai.evaluation.score.value',
  label: 'gen_ai.evaluation.score.label',
  explanation: 'gen_ai.evaluation.explanation',
} as const;

export const MUSTER = {
  round: 'muster.round',
  exchange: 'muster.exchange',
  step: 'muster.step',
  stateVersion: 'muster.state_version',
  agentKind: 'muster.agent.kind',
  activity: 'muster.activity.type',
  attempt: 'muster.attempt',
  planHash: 'muster.plan.hash',
  promptHash: 'muster.prompt.hash',
  build: 'muster.build',
  policy: 'muster.evaluation.policy',
  judge: 'muster.evaluation.judge',
  /** How a round, a turn or a step ended. */
  outcome: 'muster.outcome',
  evidenceId: 'muster.evidence.id',
  /** The ids of the evidence that caused a round. */
  causedBy: 'muster.caused_by',
  /** On a step: its calls of tools that got no span of their own. */
  untracedToolCalls: 'muster.tool_calls.untraced',
} as const;

/** A short class from a small set, on every span that failed. */
export const ERROR_TYPE = 'error.type';

export const METRIC = {
  rounds: 'muster_rounds_total',
  roundSeconds: 'muster_round_duration_seconds',
  agreementSeconds: 'muster_time_to_agreement_seconds',
  voidedAcceptances: 'muster_voided_acceptances_total',
  droppedMessages: 'muster_dropped_messages_total',
  escalations: 'muster_escalations_total',
  failedTurns: 'muster_failed_turns_total',
  attempts: 'muster_attempts_total',
  failedAttempts: 'muster_failed_attempts_total',
  exhaustedRetries: 'muster_exhausted_retries_total',
  modelCalls: 'muster_model_calls_total',
  failedModelCalls: 'muster_failed_model_calls_total',
  failingModelCalls: 'muster_model_calls_failing',
  objectiveEvents: 'muster_objective_events_total',
  workers: 'muster_workers',
  tokens: 'muster_tokens_total',
  discardedTokens: 'muster_discarded_tokens_total',
  tokenPrice: 'muster_token_price_usd',
  cost: 'muster_estimated_cost_usd',
  unpricedTokens: 'muster_unpriced_tokens',
  incidents: 'muster_open_incidents',
  stuckRoundAge: 'muster_oldest_stuck_round_age_seconds',
  escalationAge: 'muster_oldest_open_escalation_age_seconds',
  timeWithoutPlan: 'muster_longest_time_without_plan_seconds',
  exportFailures: 'muster_export_failures_total',
  evaluations: 'muster_evaluations_total',
  unjudgedRounds: 'muster_unjudged_rounds',
  unjudgedAge: 'muster_oldest_unjudged_round_age_seconds',
} as const;

export type MetricName = (typeof METRIC)[keyof typeof METRIC];

/** The upper bounds of every histogram's buckets. Stored counts are named after them, so none may be taken away. */
export const BUCKETS_SECONDS = [0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900, 3600];
