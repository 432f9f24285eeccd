import type { Rule } from '../../protocol/agreement.ts';
import type { EvidenceResult, Observation } from '../../protocol/domain.ts';
import type { Deal, TableEvidence, TableScenario } from './schema.ts';

export interface Issue {
  id: string;
  options: string[];
  withdrawn: string[];
}

/** A party's secret. `scores` goes by issue and then option, in the scenario's order. */
export interface Position {
  party: string;
  threshold: number;
  scores: number[][];
}

export interface TableView {
  rule: Rule;
  issues: Issue[];
  parties: string[];
  /** The parties that never disclose. Everyone knows which they are. */
  private: string[];
  /** The positions that are known. */
  positions: Position[];
}

export interface TableWorld extends TableView {
  /** `revision` counts the changes to the threshold. */
  positions: (Position & { revision: number })[];
  /** The deal in force. */
  deal: Deal | null;
}

export function openTable({ rule, issues, parties }: TableScenario): TableWorld {
  return {
    rule,
    issues: issues.map(({ id, options }) => ({ id, options, withdrawn: [] })),
    parties: parties.map(({ id }) => id),
    private: parties.flatMap((party) => (party.private ? party.id : [])),
    positions: parties.map(({ id, threshold, scores }) => ({
      party: id,
      threshold,
      scores: issues.map((issue) => scores[issue.id] ?? []),
      revision: 1,
    })),
    deal: null,
  };
}

/** Utilities that a program worked out have many more digits than a reader needs. */
function briefly(score: number): number {
  return Number(Math.abs(score) < 1 ? score.toPrecision(3) : score.toFixed(3));
}

export function observationsOf(world: TableWorld): Observation<Position>[] {
  const { positions, issues } = world;
  return positions.map(({ revision, ...position }) => {
    const scores = issues.map(({ id }, index) => `${id} ${position.scores[index]?.map(briefly).join('/')}`).join(', ');
    return {
      id: `${position.party}:position:${revision}`,
      owner: position.party,
      text: `${position.party} needs ${position.threshold} and scores ${scores}.`,
      fact: position,
      ...(world.private.includes(position.party) && { private: true }),
    };
  });
}

export function applyEvidence(world: TableWorld, evidence: TableEvidence): EvidenceResult<TableWorld> {
  if (evidence.kind === 'threshold-changed') {
    const old = world.positions.find(({ party }) => party === evidence.party);
    if (!old) return { result: 'rejected', reason: `"${evidence.party}" is not one of: ${world.parties.join(', ')}.` };
    if (old.threshold === evidence.threshold) return { result: 'noted', reason: 'The threshold is already that.' };
    const changed = { ...old, threshold: evidence.threshold, revision: old.revision + 1 };
    const positions = world.positions.map((position) => (position === old ? changed : position));
    return { result: 'bumped', world: { ...world, positions, deal: null } };
  }

  const old = world.issues.find(({ id }) => id === evidence.issue);
  if (!old?.options.includes(evidence.option)) {
    return { result: 'rejected', reason: `No issue "${evidence.issue}" has an option "${evidence.option}".` };
  }
  if (old.withdrawn.includes(evidence.option)) return { result: 'noted', reason: 'The option is already withdrawn.' };
  const changed = { ...old, withdrawn: [...old.withdrawn, evidence.option] };
  const issues = world.issues.map((issue) => (issue === old ? changed : issue));
  return { result: 'bumped', world: { ...world, issues, deal: null } };
}
