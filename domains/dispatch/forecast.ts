import type { Forecast, Target, Violation } from '../../protocol/forecast.ts';
import { UNIT_KINDS, type UnitKind } from './kinds.ts';
import { assign, bidOf, etaOf, isImpossible, lacking, metresFromBase, WEIGHTS } from './planning.ts';
import { REGION_METRES } from './scenario.ts';
import type { Order, Plan } from './schema.ts';
import type { DispatchView, Opening } from './view.ts';

export const SERVICE_TARGETS: Record<UnitKind, { id: string; label: string }> = {
  ambulance: { id: 'patient-wait', label: 'Weighted wait for an ambulance (s)' },
  engine: { id: 'fire-wait', label: 'Weighted wait for an engine (s)' },
  police: { id: 'scene-wait', label: 'Weighted wait for police (s)' },
};

const IMPOSSIBLE_BIDS = 'impossible-bids';

/** What a need is taken to wait when the plan sends it nobody. */
const UNSERVED_SECONDS = 3_600;

function ordersFor({ orders }: Plan, opening: Opening): Order[] {
  return orders.filter(({ call, need }) => call === opening.call && need === opening.need);
}

function violationsOf(view: DispatchView, plan: Plan): Violation[] {
  return plan.orders.flatMap(({ unit, call, need }, index): Violation[] => {
    const opening = view.openings.find((open) => open.call === call && open.need === need);
    if (!opening) return [{ code: 'no-such-need', message: `${call} has no open need of the kind ${need}` }];
    if (!opening.candidates.some((candidate) => candidate.unit === unit))
      return [{ code: 'unit-unavailable', message: `${unit} is not among the units that can go to ${call}` }];
    if (plan.orders.findIndex((order) => order.unit === unit) < index)
      return [{ code: 'two-orders', message: `${unit} has more than one order` }];
    if (ordersFor(plan, opening).length > opening.count)
      return [{ code: 'too-many-units', message: `${unit} is one of over ${opening.count} sent to that need` }];
    if (bidOf(view, unit)?.inService === false)
      return [{ code: 'out-of-service', message: `${unit} says that it is out of service` }];
    return [];
  });
}

function waitFor(view: DispatchView, plan: Plan, kind: UnitKind): number {
  const waits = view.openings
    .filter((opening) => opening.need === kind && lacking(view, opening) > 0)
    .map((opening) => {
      const etas = ordersFor(plan, opening).map(({ unit }) => etaOf(view, opening, unit));
      const severity = view.calls.find(({ id }) => id === opening.call)?.severity ?? 'routine';
      return Math.min(UNSERVED_SECONDS, ...etas) * (opening.purpose === 'respond' ? WEIGHTS[severity] : 1);
    });
  return waits.reduce((sum, wait) => sum + wait, 0);
}

/** The needs that the plan leaves with nobody, though a unit that it leaves idle could go. */
function neglected(view: DispatchView, plan: Plan): number {
  const isIdle = (unit: string): boolean =>
    !plan.orders.some((order) => order.unit === unit) &&
    bidOf(view, unit)?.inService !== false &&
    !isImpossible(view, unit);
  return view.openings.filter(
    (opening) =>
      lacking(view, opening) > 0 &&
      ordersFor(plan, opening).length === 0 &&
      opening.candidates.some(({ unit }) => isIdle(unit)),
  ).length;
}

const benchmarks = new WeakMap<DispatchView, Plan>();

export function forecastPlan(view: DispatchView, plan: Plan): Forecast {
  const benchmark = benchmarks.get(view) ?? assign(view);
  benchmarks.set(view, benchmark);
  const lower = { agent: null, better: 'lower', hard: false } as const;
  const never = { ...lower, aspiration: 0, floor: 0, hard: true };
  const services = UNIT_KINDS.filter((kind) => view.openings.some(({ need }) => need === kind)).map(
    (kind): Target => ({
      ...{ ...lower, ...SERVICE_TARGETS[kind] },
      value: waitFor(view, plan, kind),
      aspiration: waitFor(view, benchmark, kind),
      floor: UNSERVED_SECONDS * WEIGHTS['life-threatening'] * view.openings.length,
    }),
  );
  const sent = view.units.flatMap(({ id }) => plan.orders.find(({ unit }) => unit === id) ?? []);
  const districts = sent.map(
    (order): Target => ({
      ...{ ...lower, id: `district:${order.unit}`, label: `Distance of ${order.unit} from its base (m)` },
      ...{ agent: order.unit, aspiration: view.districtMetres, floor: 2 * REGION_METRES },
      value: metresFromBase(view, order),
    }),
  );
  const impossible = sent.filter(({ unit }) => isImpossible(view, unit)).length;
  return {
    violations: violationsOf(view, plan),
    metrics: {
      unitsSent: sent.length,
      diversions: view.units.filter(({ id, call }) => call && sent.some(({ unit }) => unit === id)).length,
    },
    targets: [
      {
        ...never,
        id: 'neglected-needs',
        label: 'Needs left waiting beside an idle unit',
        value: neglected(view, plan),
      },
      { ...never, id: IMPOSSIBLE_BIDS, label: 'Orders that rest on an impossible bid', value: impossible },
      ...services,
      ...districts,
    ],
  };
}
