import { DefaultFailureConverter } from '@temporalio/common';

/** An error's words can quote an agent's secrets. This moves them into a payload, which is then sealed. */
export const failureConverter = new DefaultFailureConverter({ encodeCommonAttributes: true });
