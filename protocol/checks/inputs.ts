import type { Situation } from '../record/situation.ts';
import type { Request } from '../request.ts';

export interface CheckInputs {
  /** At the end of the record. */
  situation: Situation;
  /** At least those that `requestIdsOf` names. */
  requests: ReadonlyMap<string, Request>;
  /** Which of those already have their result in the record. */
  answered: ReadonlySet<string>;
}
