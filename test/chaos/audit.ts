import { checkRecord } from '../simulation/checker.ts';

// Like the checker that it builds on, this must import nothing from protocol/.

const APPLIED = ['state.bumped', 'evidence.noted', 'escalation.decided'];

/** What is wrong with one incident's record, given the `answers` to its operator's writes and the last summary `seen`. */
export function auditIncident(entries, { answers, seen }) {
  const taken = answers.filter(({ status }) => status < 300);
  const idsOf = (...kinds) => new Set(taken.filter(({ kind }) => kinds.includes(kind)).map(({ id }) => id));
  return [
    ...checkRecord(entries, { evidence: idsOf('evidence'), decisions: idsOf('decisions') }),
    ...auditControls(entries, idsOf('pause', 'resume', 'close', 'clock', 'advance')),
    ...auditRefusals(entries, answers),
    ...(seen && seen.seq > entries.length ? [`lost: entry ${seen.seq} was served, and is not in the record`] : []),
    ...(endOf(entries) ? [] : ['unfinished: it is neither closed nor waiting for a person']),
    ...entries.flatMap(({ type, data }) =>
      type === 'escalation.raised' && data.cause === 'fault' ? [`fault: ${data.reason}`] : [],
    ),
  ];
}

/** `closed`, `waiting` or, if the incident has work left, null. */
export function endOf(entries) {
  const count = (type) => entries.filter((entry) => entry.type === type).length;
  if (count('incident.closed') > 0) return 'closed';
  const open = count('escalation.raised') - count('escalation.decided') - count('escalation.withdrawn');
  return open > 0 && count('round.started') === count('round.ended') ? 'waiting' : null;
}

/** A control that meets the close has nothing left to do, and gets no entry. */
function auditControls(entries, ids) {
  return [...ids].flatMap((id) => {
    const results = entries.filter(({ data }) => data.requestId === id).length;
    if (results > 1) return [`twice: ${id} has ${results} results`];
    return results === 0 && endOf(entries) !== 'closed' ? [`lost: ${id} has 0 results`] : [];
  });
}

function auditRefusals(entries, answers) {
  const applied = entries.flatMap(({ type, data }) =>
    APPLIED.includes(type) ? [data.decisionId ?? data.evidence.id] : [],
  );
  return answers.flatMap(({ id, status }) =>
    [409, 422].includes(status) && applied.includes(id) ? [`refused: ${id} got a ${status}, and took effect`] : [],
  );
}

/** What the run as a whole fell short of. */
export function auditRun({ incidents, faults, kinds, model, decisions, bumps }, target) {
  return [
    incidents < target.incidents && `too few incidents: ${incidents} of ${target.incidents}`,
    faults.length < target.faults && `too few faults: ${faults.length} of ${target.faults}`,
    ...kinds.map((kind) => !faults.includes(kind) && `too few faults: no ${kind}`),
    model.failed < Math.max(1, Math.floor(model.calls / 5)) &&
      `too few model faults: ${model.failed} of ${model.calls}`,
    decisions === 0 && 'too few decisions: none took effect',
    bumps === 0 && 'too little evidence: none moved a state version',
  ].filter(Boolean);
}
