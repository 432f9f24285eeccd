import type { ToolJob, UseTools } from '../agents/toolbox.ts';
import { traceTools } from '../otel/tool-span.ts';
import type { JobOptions, Simulators } from './pool.ts';
import { type Seat, toolsJob } from './tools.ts';

/** Gives an agent its tools in the pool. `options.at` must be fixed, so that every use has the same view. */
export function toolsInPool(
  simulators: Simulators,
  incidentId: string,
  seat: Seat & { secret: string },
  options: JobOptions,
): UseTools {
  return async <Input, Output>({ module, name }: ToolJob<Input, Output>, input: Input) => {
    const { output, calls } = await simulators.run(
      toolsJob,
      incidentId,
      { ...seat, job: { module, name }, input },
      options,
    );
    traceTools(calls);
    return output as Output;
  };
}
