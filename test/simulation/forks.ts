import { isDeepStrictEqual } from 'node:util';
import { pastLength } from '../../protocol/fork/start.ts';
import { disclosedIn, latestWorld, openSituation, situationAfter } from '../../protocol/record/situation.ts';
import { parentProblem } from '../../protocol/verify/parent.ts';

const takes = ({ type, data }) => (type === 'state.bumped' || type === 'evidence.noted') && data.source !== 'system';
const isResult = ({ type }) => ['state.bumped', 'evidence.noted', 'evidence.rejected'].includes(type);
const isClosing = ({ type }) => type === 'incident.closing' || type === 'incident.closed';

/** A fork after any entry. Half of them add evidence, leave some out, or choose for an escalation that was open. */
export function drawFork({ entries, deployment }, { drawEvidence }, random) {
  const { incidentId } = entries[0].data;
  const seq = random.int(1, entries.length - 1);
  // The parent may have been open still, with a shorter record.
  const record = entries.slice(0, random.chance(0.2) ? random.int(seq, entries.length - 1) : -1);
  const describe = (changes) => deployment.parts.describeFork(record, seq, changes);
  const changes = { evidence: [], without: [] };
  const unchanged = describe(changes);
  const forkedFrom = { incidentId, seq, hash: entries[seq - 1].hash };
  if (random.chance(0.5)) return { forkedFrom, fork: unchanged };

  const { timeSeconds, escalation } = unchanged.start;
  changes.evidence = random.times(0, 2, (index) => ({
    ...(random.chance(0.5) && { atSeconds: timeSeconds + random.int(0, 60) }),
    evidence: drawEvidence(`${incidentId}-added-${index}`),
  }));
  changes.without = unchanged.arrivals.flatMap(({ id, evidence }) => (evidence && random.chance(0.3) ? id : []));
  if (escalation && record[seq - 1].type === 'escalation.raised' && record[seq - 1].data.subject === null)
    changes.choose = { option: random.pick(record[seq - 1].data.options).id, reason: 'Drawn.' };
  return { forkedFrom, fork: describe(changes) };
}

/** What is wrong with a fork that has closed, given its parent. */
export function checkFork(fork, parent) {
  const opening = fork.entries[0].data;
  const record = parent.entries.slice(0, opening.fork.parentSeq);
  const unrelated = parentProblem(opening, parent.entries);
  const length = pastLength(record, opening.forkedFrom.seq);
  return [
    ...(unrelated ? [`verify: ${unrelated}`] : []),
    ...checkStart(opening, record.slice(0, length), parent.deployment.domain).map((problem) => `checker: ${problem}`),
    ...checkCourse(fork.entries, record, length).map((problem) => `checker: ${problem}`),
  ];
}

/** The fork builds its world from the past in its opening, and the parent built its own from entries. */
function checkStart(opening, [first, ...past], domain) {
  const theirs = past.reduce(situationAfter, openSituation(domain, first.data));
  const ours = openSituation(domain, opening);
  const [a, b] = [ours, theirs].map((at) => [latestWorld(at), at.timeSeconds, disclosedIn(at, latestWorld(at))]);
  return isDeepStrictEqual(a, b) ? [] : ['another world: the fork does not start where its parent stood'];
}

/** A fork meets the evidence that its parent met later, once and at the same time, unless it was left out. */
function checkCourse(entries, record, length) {
  const { changes } = entries[0].data.fork;
  const [met, parentMet] = [resultsIn(entries), resultsIn(record)];
  const closing = entries.find(isClosing);
  const isCutShort = closing?.type === 'incident.closing' && closing.data.requestId !== 'fork:close';
  const parentEnd = record.find(isClosing)?.seq ?? Infinity;
  const end = closing?.seq ?? Infinity;
  return record.filter(takes).flatMap(
    ({
      seq,
      data: {
        evidence: { id },
        source,
      },
    }) => {
      const own = met.get(id);
      if (seq <= length) return own ? `twice: ${id} came in the fork's past, and again` : [];
      if (changes.without.includes(id)) return own ? `left out: ${id} came all the same` : [];
      if (source === 'script' || seq > parentEnd) return [];
      if (!own) return isCutShort ? [] : `lost: the fork never met ${id}`;
      const [ours, theirs] = [own.atSeconds, parentMet.get(id).atSeconds];
      return ours === theirs || own.seq > end
        ? []
        : `another time: ${id} came at ${ours} s, and to the parent at ${theirs} s`;
    },
  );
}

/** By id, where and when each piece of evidence had its result. */
function resultsIn(entries) {
  let atSeconds = entries[0].data.fork?.start.timeSeconds ?? 0;
  const results = new Map();
  for (const entry of entries) {
    if (entry.type === 'time.advanced') atSeconds = entry.data.toSeconds;
    if (isResult(entry)) results.set(entry.data.evidence.id, { seq: entry.seq, atSeconds });
  }
  return results;
}
