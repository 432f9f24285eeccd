import type { TablePicture } from '../../../api/types.ts';
import type { DomainView } from '../view.ts';
import { TableWorld } from './world.tsx';

export const tableView: DomainView = {
  World: TableWorld,
  choices({ picture, agents }, draft) {
    const { issues } = picture as TablePicture;
    const issue = issues.find(({ id }) => id === draft.issue);
    const open = issue?.options.filter((option) => !issue.withdrawn.includes(option)) ?? [];
    return {
      party: agents.map(({ id, name }) => ({ value: id, label: name })),
      issue: issues.map(({ id }) => ({ value: id, label: id })),
      option: open.map((option) => ({ value: option, label: option })),
    };
  },
};
