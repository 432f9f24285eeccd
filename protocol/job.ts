/**
 * Work that calls a domain's methods, and so may take long. It is named by its module, so that another thread can load
 * and run it. Its input and output are copied between threads, and so must be plain data.
 */
export interface Job<Subject, Input, Output> {
  module: string;
  name: string;
  run(subject: Subject, input: Input): Output | Promise<Output>;
}

/** `module` is `import.meta.url`, and that module must export the job. Every thread loads it, so keep its imports few. */
export function defineJob<Subject, Input, Output>(
  module: string,
  run: (subject: Subject, input: Input) => Output | Promise<Output>,
): Job<Subject, Input, Output> {
  return { module, name: run.name, run };
}
