import { useQueryState } from 'nuqs';

/** The unit that stands out on the map and in the list. Picking it again lets it go. */
export function usePickedUnit(): [picked: string | null, toggle: (unit: string) => void] {
  const [picked, setPicked] = useQueryState('unit');
  return [picked, (unit) => void setPicked(unit === picked ? null : unit)];
}
