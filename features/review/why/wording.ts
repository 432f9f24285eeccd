import type { Setting } from '../../../protocol/record/situation.ts';

const LIST = new Intl.ListFormat('en-GB');

export const planName = (planHash: string): string => `plan ${planHash.slice(0, 7)}`;

export function namesOf({ opening }: Setting, agents: string[]): string {
  return LIST.format(
    agents.map((id) => {
      const { name = id, person } = opening.agents.find((agent) => agent.id === id) ?? {};
      return person ? `${person} (${name})` : name;
    }),
  );
}

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.!?]$/.test(text) ? '' : '.'}`;
}
