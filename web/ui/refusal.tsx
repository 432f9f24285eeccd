import { createContext, type ReactNode } from 'react';
import { RequestError } from '../data/request.ts';
import styles from './field.module.css';
import { Callout } from './states.tsx';

/** Why the server refused the form that is inside. Each `Field` looks here for a sentence about itself. */
export const RefusalContext = createContext<Error | null>(null);

export function problemsIn(error: Error | null): RequestError['problems'] {
  return error instanceof RequestError ? error.problems : [];
}

/** The error of a form's request. It gives way to a field that shows the whole of it. */
export function Refusal({ error }: { error: Error | null }): ReactNode {
  if (!error) return null;
  return (
    <div className={styles.refusal} data-single={problemsIn(error).length === 1}>
      <Callout tone="bad">{error.message}</Callout>
    </div>
  );
}
