import type { ComponentType } from 'react';
import type { IncidentState } from '../../api/types.ts';
import type { EvidenceDraft } from '../incident/context.ts';
import type { Choice } from '../ui/field.tsx';

export interface IncidentTab {
  /** Its name in the address. */
  value: string;
  label: string;
  /** Reads the incident with `useIncident`. It gets the height that is left, so it usually starts with `Scroll`. */
  Body: ComponentType;
}

export interface WorldProps {
  /** What the domain's `picture` method gave, for the plan that the viewer asked to see. */
  picture: unknown;
}

/** What a domain adds to the console. One that adds nothing still has every tab, and its picture as tables. */
export interface DomainView {
  /** `useIncident` gives it the rest of the state, and `report` to open the evidence form filled in. */
  World?: ComponentType<WorldProps>;
  /** The world alone, with no forecast and no controls, for two branches side by side. Without it, `World` is used. */
  Still?: ComponentType<WorldProps>;
  /** Goes beside the world, above the agents' cards. */
  Aside?: ComponentType<WorldProps>;
  /** They show the world as it really is, so only a role that may read secrets has them. */
  tabs?: IncidentTab[];
  /** By the name of a text field in the evidence form, the values to choose from. `draft` is the form so far. */
  choices?(state: IncidentState, draft: EvidenceDraft): Record<string, Choice[] | undefined>;
}
